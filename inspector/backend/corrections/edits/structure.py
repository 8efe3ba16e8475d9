"""Splitting, merging, inserting and deleting segments and words."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.text import spread, storable
from inspector.backend.corrections.entries import Change, Entry, EntryWord, Status, TimingName
from inspector.backend.corrections.notes import joined_notes
from inspector.backend.corrections.slots import gap_before, is_gap, segment_of, segment_up_to, slot_of
from inspector.backend.text.characters import Span, spans_in
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.tiers import NO_ROW, SECOND, Timing

PLACEHOLDER = "…"  # a segment cannot be empty, so this stands in a new one until something is typed
# The length of a new segment.
_SHORTEST = SECOND // 5
_USUAL = 3 * SECOND
_LONGEST = 15 * SECOND


def spans_of(entry: Entry) -> list[Span]:
    """Where each of an entry's words stands in its text."""
    return spans_in(entry.text, [word.text for word in entry.words])


def reach(slot: int, entry: Entry) -> int:
    """The last slot that an entry has taken words from."""
    return slot if entry.through is None else max(slot, slot_of(entry.through))


def split_segment(transcript: Corrected, row: int, position: int) -> Change:
    """Split a segment at a position in its text. A word that the position is in is cut too."""
    entry = transcript.full_entry(row)
    left = entry.text[:position].strip()
    right = entry.text[position:].strip()
    if not left or not right:
        raise InspectorError("There must be text on both sides of the place where a segment is split.")
    before: list[EntryWord] = []
    after: list[EntryWord] = []
    for word, (start, end) in zip(entry.words, spans_of(entry), strict=True):
        if start < position < end:
            head, tail = _cut(word, [entry.text[start:position].strip(), entry.text[position:end].strip()])
            before.append(head)
            after.append(tail)
        elif end <= position:
            before.append(word)
        else:
            after.append(word)
    if not before or not after:
        raise InspectorError("There must be a word on both sides of the place where a segment is split.")
    first = replace(entry, text=left, words=tuple(before), end_us=before[-1].end_us, timing=_weakest(entry, before[-1]))
    second = replace(
        entry, text=right, words=tuple(after), start_us=after[0].start_us, timing=_weakest(entry, after[0]), notes=()
    )
    return transcript.rewritten(range(row, row + 1), [first, second])


def split_before_words(entry: Entry, cuts: Sequence[int]) -> list[Entry]:
    """The parts of an entry that is cut before each of these words. The first keeps its notes."""
    spans = spans_of(entry)
    parts = []
    for first, stop in pairwise([0, *cuts, len(entry.words)]):
        words = entry.words[first:stop]
        is_last = stop == len(entry.words)
        text = entry.text[spans[first][0] if first else 0 : None if is_last else spans[stop][0]]
        part = replace(entry, text=text.strip(), words=words)
        if first:
            part = replace(part, start_us=words[0].start_us, timing=_weakest(part, words[0]), notes=())
        if not is_last:
            part = replace(part, end_us=words[-1].end_us, timing=_weakest(part, words[-1]))
        parts.append(part)
    return parts


def merge_segments(transcript: Corrected, first: int, last: int) -> Change:
    """Make one segment of the rows `first` to `last`."""
    if first < 0 or last >= len(transcript.segments):
        raise InspectorError("There is no segment on that side to merge with.")
    rows = range(first, last + 1)
    entries = [transcript.full_entry(row) for row in rows]
    slots = [transcript.slot(row) for row in rows]
    if len({(entry.recording, entry.timing == "none") for entry in entries}) > 1:
        raise InspectorError("These segments are in different recordings, so they cannot be merged.")
    home = next((slot for slot in slots if not is_gap(slot)), slots[0])
    through = segment_up_to(max(map(reach, slots, entries)))
    merged = replace(
        entries[0],
        text=join_words(entry.text for entry in entries),
        start_us=min(entry.start_us for entry in entries),
        end_us=max(entry.end_us for entry in entries),
        timing=_weakest(*entries),
        speaker=next((entry.speaker for entry in entries if entry.speaker), None),
        status=_merged_status(entries),
        notes=joined_notes(entry.notes for entry in entries),
        through=through if slot_of(through) > home else None,
        words=tuple(word for entry in entries for word in entry.words),
    )
    return transcript.rewritten(rows, [merged], home)


def _merged_status(entries: Sequence[Entry]) -> Status | None:
    """Doubtful if any part is, and checked only if all are."""
    statuses = {entry.status for entry in entries}
    if "doubtful" in statuses:
        return "doubtful"
    return "checked" if statuses == {"checked"} else None


def row_for(transcript: Corrected, start: int, recording: int) -> int:
    """The row that a segment starting at this time would get."""
    segments = transcript.segments
    mine = np.flatnonzero(segments.recording == recording)
    earlier = mine[(segments.timing[mine] != Timing.NONE) & (segments.start[mine] <= start)]
    if len(earlier):
        return int(earlier[-1]) + 1
    return int(mine[0]) if len(mine) else len(segments)


def insert_segment(
    transcript: Corrected, row: int, span: tuple[int, int] | None, recording: int = NO_ROW, text: str = PLACEHOLDER
) -> Change:
    """Add a segment before a row, with the speaker of the one beside it. Without a span it is untimed."""
    texts = storable(text).split()
    beside = min(max(row - 1, 0), len(transcript.segments) - 1)
    if not texts:
        return Change()
    start, end = span or (0, 0)
    entry = Entry(
        text=storable(text).strip(),
        start_us=start,
        end_us=end,
        timing="edited" if span else "none",
        speaker=transcript.speaker(beside) if beside >= 0 else None,
        recording=None if recording == NO_ROW else transcript.recordings[recording],
        words=tuple(spread(texts, start, end) if span else map(EntryWord, texts)),
    )
    return transcript.rewritten(range(row, row), [entry], _slot_before(transcript, row, start))


def _slot_before(transcript: Corrected, row: int, start: int) -> int:
    """The slot for a new segment: a gap if there is one. Among deleted segments it goes by time, as they may return."""
    source = transcript.source.segments
    low = reach(transcript.slot(row - 1), transcript.stored_entry(row - 1)) if row else 0
    high = transcript.slot(row) if row < len(transcript.segments) else gap_before(len(source))
    first = segment_up_to(low) + 1
    stop = segment_of(high)
    if first > stop:  # both neighbours come from one segment of the recogniser's
        return high
    deleted_earlier = int(np.count_nonzero(source.start[first:stop] <= start))
    return gap_before(first + deleted_earlier)


def delete_segments(transcript: Corrected, rows: Sequence[int]) -> Change:
    """Delete segments, with their notes."""
    return transcript.revised(dict.fromkeys(rows))


def delete_words(transcript: Corrected, words: range) -> Change:
    """Delete a run of words. A segment that loses all its words goes too."""
    entries: dict[int, Entry | None] = {}
    for row in range(transcript.words.segment[words[0]], transcript.words.segment[words[-1]] + 1):
        own = transcript.words_of(row)
        first = max(words.start, own.start) - own.start
        stop = min(words.stop, own.stop) - own.start
        entries[row] = None if stop - first == len(own) else with_words(transcript.full_entry(row), first, stop, ())
    return transcript.revised(entries)


def merge_words(transcript: Corrected, words: range) -> Change:
    """Make one word of neighbouring ones."""
    row = int(transcript.words.segment[words[0]])
    own = transcript.words_of(row)
    if len(words) < 2 or words.stop > own.stop:
        raise InspectorError("Only neighbouring words of one segment can be merged.")
    entry = transcript.full_entry(row)
    first = words.start - own.start
    stop = words.stop - own.start
    parts = entry.words[first:stop]
    merged = EntryWord("".join(word.text for word in parts), parts[0].start_us, parts[-1].end_us, _weakest(*parts))
    return transcript.revised({row: with_words(entry, first, stop, [merged])})


def with_words(entry: Entry, first: int, stop: int, words: Sequence[EntryWord]) -> Entry:
    """The entry with others in the place of some of its words, and the rest of its text as it was."""
    spans = spans_of(entry)
    head = entry.text[: spans[first - 1][1]] if first else ""
    tail = entry.text[spans[stop][0] :] if stop < len(spans) else ""
    text = join_words([head, *(word.text for word in words), tail])
    return replace(entry, text=text, words=(*entry.words[:first], *words, *entry.words[stop:]))


def _cut(word: EntryWord, texts: list[str]) -> list[EntryWord]:
    return list(map(EntryWord, texts)) if word.timing == "none" else spread(texts, word.start_us, word.end_us)


def _weakest(*items: Entry | EntryWord) -> TimingName:
    """The least certain of the items' timings."""
    timings: list[TimingName] = ["none", "estimated", "edited", "source"]
    return min((item.timing for item in items), key=timings.index)


def room_for_segment(transcript: Corrected, start: int, recording: int) -> tuple[int, int]:
    """The span for a new segment, from a time up to the next one. With no pause there it overlaps that one."""
    segments = transcript.segments
    later = segments.start[(segments.recording == recording) & (segments.start >= start)]
    room = int(later.min()) - start if len(later) else _USUAL
    if room > _LONGEST:
        return start, start + _USUAL
    if room < _SHORTEST:
        return start, start + SECOND
    return start, start + room

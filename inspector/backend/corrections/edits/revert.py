"""Going back to what the recogniser wrote. Speakers, notes and marks stay, as they are the user's own."""

import numpy as np
from msgspec.structs import replace

from inspector.backend.corrections.corrected import Corrected, original_words, source_entry
from inspector.backend.corrections.edits.structure import reach, with_words
from inspector.backend.corrections.edits.text import holding
from inspector.backend.corrections.entries import Change, Entries, Entry
from inspector.backend.corrections.notes import joined_notes, without_ending
from inspector.backend.corrections.slots import is_gap, segment_of, segment_up_to, segments_between, slot_of
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.selection import ORIGINAL, SEGMENTS, TOKENS, WORDS, Selection
from inspector.backend.transcript.tiers import NO_ROW, rows_under

_LOOK_BACK = 2000  # rows; an earlier segment reaches this far only if a merged one was split as many times


def revert(transcript: Corrected, selection: Selection) -> Change:
    """Put back what the recogniser wrote at a selection, be it of segments, words, replaced words or tokens."""
    if selection.tier == TOKENS:
        own = transcript.source.tokens.word[selection.first : selection.last + 1]
        own = own[own != NO_ROW]
        return _bring_back(transcript, int(own[0]), int(own[-1])) if len(own) else Change()
    if selection.tier == ORIGINAL:
        return _bring_back(transcript, selection.first, selection.last)
    if selection.tier == WORDS:
        first = int(transcript.words.segment[selection.first])
        last = int(transcript.words.segment[selection.last])
        if first == last:
            return _revert_words(transcript, first, selection.rows)
        return _revert_segments(transcript, first, last)
    if selection.tier == SEGMENTS:
        return _revert_segments(transcript, selection.first, selection.last)
    return Change()


def replaced_at(transcript: Corrected, words: range) -> range:
    """The recogniser's words that some words of one segment stand in place of, with the typed ones around them."""
    row = int(transcript.words.segment[words[0]])
    if _is_insertion(transcript, row):
        return range(0)
    low, high = _tied(transcript, transcript.slot(row), transcript.slot(row))
    own = _original_words_in(transcript.source, low, high)
    around = _words_in(transcript, low, high)
    before = transcript.words.row_id[around.start : words.start]
    after = transcript.words.row_id[words.stop : around.stop]
    start = max([own.start, *(before[before != NO_ROW] + 1).tolist()])
    stop = min([own.stop, *after[after != NO_ROW].tolist()])
    return range(start, stop)


def _words_in(transcript: Corrected, low: int, high: int) -> range:
    """The words that stand in the slots `low` to `high`."""
    rows = rows_under(transcript.segments.slot, low, high)
    return rows_under(transcript.words.segment, rows.start, rows.stop - 1)


def _original_words_in(source: Transcript, low: int, high: int) -> range:
    """The recogniser's words that the slots `low` to `high` began with."""
    return rows_under(source.words.segment, segment_of(low), segment_up_to(high))


def _is_insertion(transcript: Corrected, row: int) -> bool:
    return is_gap(transcript.slot(row))


def _tied(transcript: Corrected, low: int, high: int) -> tuple[int, int]:
    """The first and last slot that merging has tied to the slots `low` to `high`."""
    slots = transcript.segments.slot
    rows = rows_under(slots, low, high)
    for row in range(rows.start - 1, max(rows.start - _LOOK_BACK, 0) - 1, -1):
        if (entry := transcript.segments.entry[row]) is None:
            break
        if reach(transcript.slot(row), entry) >= low:
            low = transcript.slot(row)
    row = rows_under(slots, low, high).start
    while row < len(slots) and slots[row] <= high:
        high = max(high, reach(transcript.slot(row), transcript.stored_entry(row)))
        row += 1
    return low, high


def _revert_segments(transcript: Corrected, first: int, last: int) -> Change:
    if first == last and _is_insertion(transcript, first):
        return transcript.revised({first: None})
    return _revert_slots(transcript, transcript.slot(first), transcript.slot(last))


def _revert_slots(transcript: Corrected, low: int, high: int) -> Change:
    """Bring back the recogniser's segments in these slots, and in those that are tied to them."""
    low, high = _tied(transcript, low, high)
    slots: dict[int, Entries | None] = dict.fromkeys(range(low, high + 1))
    inserted: list[Entry] = []  # typed into a gap; their notes go to the segment that follows
    for slot in range(low, high + 1):
        entries = [transcript.stored_entry(row) for row in transcript.rows_in(slot)]
        if is_gap(slot):
            inserted = entries
            continue
        marks = _surviving_marks(transcript.source, slot, entries)
        notes = joined_notes(entry.notes for entry in [*inserted, marks])
        slots[slot] = transcript.canonical(slot, [replace(marks, notes=notes)])
    return Change(slots)


def _surviving_marks(source: Transcript, slot: int, entries: list[Entry]) -> Entry:
    """The speaker, status and notes that a segment of the recogniser's has when it takes the place of these entries."""
    own = source_entry(source, segment_of(slot))
    if not entries:
        return own
    first = entries[0]
    if not first.text:
        return first
    # Segments that were merged into it come back too, and take the source's notes and marks with them.
    last_slot = max(reach(slot, entry) for entry in entries)
    merged = [source.remark(segment) for segment in segments_between(slot + 1, last_slot)]
    notes = joined_notes(entry.notes for entry in entries)
    for remark in reversed(merged):
        notes = without_ending(notes, remark.notes)
    is_doubted = first.status == "doubtful" and all(remark.status != "doubtful" for remark in merged)
    # A check vouched for the corrected text, and not for the recogniser's.
    return Entry(speaker=first.speaker, status="doubtful" if is_doubted else own.status, notes=notes)


def _revert_words(transcript: Corrected, row: int, words: range) -> Change:
    """Revert some words of one segment, and the typed ones that touch them."""
    own = transcript.words_of(row)
    originals = transcript.words.row_id
    first = words.start
    stop = words.stop
    if not _is_insertion(transcript, row):
        while first > own.start and originals[first - 1] == NO_ROW:
            first -= 1
        while stop < own.stop and originals[stop] == NO_ROW:
            stop += 1
    return _restore(transcript, row, first, stop, replaced_at(transcript, range(first, stop)))


def _restore(transcript: Corrected, row: int, first: int, stop: int, originals: range) -> Change:
    """Put some of the recogniser's words in the place of the words from `first` up to `stop` of a segment."""
    offset = transcript.words_of(row).start
    restored = original_words(transcript.source, originals)
    entry = with_words(transcript.full_entry(row), first - offset, stop - offset, restored)
    slot = transcript.slot(row)
    source = transcript.source
    is_alone = not is_gap(slot) and len(transcript.rows_in(slot)) == 1 and _tied(transcript, slot, slot) == (slot, slot)
    may_be_whole = is_alone and entry.timing != "edited"
    if may_be_whole and entry.words == original_words(source, source.words_of(segment_of(slot))):
        return _revert_slots(transcript, slot, slot)  # which also brings back its spacing and its times
    return transcript.revised({row: holding(entry, restored) if entry.words else None})


def _bring_back(transcript: Corrected, first: int, last: int) -> Change:
    """Restore the recogniser's words `first` to `last`.

    They go beside the nearest word before them that still stands, or else the nearest after. With neither, or where
    they reach over several segments, those segments come back whole.
    """
    source = transcript.source
    words = transcript.words
    first_slot = slot_of(int(source.words.segment[first]))
    last_slot = slot_of(int(source.words.segment[last]))
    low, high = _tied(transcript, first_slot, last_slot)
    around = _words_in(transcript, low, high)
    originals = words.row_id[around.start : around.stop]
    before = np.flatnonzero((originals != NO_ROW) & (originals < first)) + around.start
    after = np.flatnonzero(originals > last) + around.start
    if first_slot != last_slot or not (len(before) or len(after)):
        return _revert_slots(transcript, low, high)

    # The words between those two neighbours give way.
    start = int(before[-1]) + 1 if len(before) else around.start
    stop = int(after[0]) if len(after) else around.stop
    segments = set(words.segment[start:stop].tolist())
    neighbour = before[-1] if len(before) else after[0]
    row = min(segments, default=int(words.segment[neighbour]))
    if len(segments) > 1 or _is_insertion(transcript, row):
        return _revert_slots(transcript, low, high)

    own = _original_words_in(source, low, high)
    wanted_start = int(words.row_id[before[-1]]) + 1 if len(before) else own.start
    wanted_stop = int(words.row_id[after[0]]) if len(after) else own.stop
    return _restore(transcript, row, start, stop, range(wanted_start, wanted_stop))

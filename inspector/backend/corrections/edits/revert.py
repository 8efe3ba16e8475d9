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
    source = transcript.source
    words = transcript.words
    if selection.tier == TOKENS:
        own = source.tokens.word[selection.first : selection.last + 1]
        own = own[own != NO_ROW]
        return revert(transcript, Selection(ORIGINAL, int(own[0]), int(own[-1]))) if len(own) else Change()
    if selection.tier == ORIGINAL:
        return _bring_back(transcript, selection)
    if selection.tier == WORDS:
        row = int(words.segment[selection.first])
        last = int(words.segment[selection.last])
        if row == last:
            return _revert_words(transcript, row, selection.rows)
        selection = Selection(SEGMENTS, row, last)
    if selection.tier != SEGMENTS:
        return Change()
    if selection.first == selection.last and _is_insertion(transcript, selection.first):
        return transcript.revised({selection.first: None})
    return _revert_slots(transcript, transcript.slot(selection.first), transcript.slot(selection.last))


def replaced_at(transcript: Corrected, words: range) -> range:
    """The recogniser's words that some words of one segment stand in place of, with the typed ones around them."""
    row = int(transcript.words.segment[words[0]])
    if _is_insertion(transcript, row):
        return range(0)
    low, high = _tied(transcript, transcript.slot(row), transcript.slot(row))
    own = _original_words_in(transcript.source, low, high)
    rows = rows_under(transcript.segments.slot, low, high)
    around = rows_under(transcript.words.segment, rows[0], rows[-1])
    before, after = (transcript.words.row_id[a:b] for a, b in ((around.start, words.start), (words.stop, around.stop)))
    return range(max([own.start, *(before + 1).tolist()]), min([own.stop, *after[after != NO_ROW].tolist()]))


def _original_words_in(source: Transcript, low: int, high: int) -> range:
    return rows_under(source.words.segment, segment_of(low), segment_up_to(high))


def _is_insertion(transcript: Corrected, row: int) -> bool:
    return is_gap(transcript.slot(row))


def _tied(transcript: Corrected, low: int, high: int) -> tuple[int, int]:
    """The slots that merging has tied to these."""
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
        row = row + 1
    return low, high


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
    offset = transcript.words_of(row).start
    restored = original_words(transcript.source, originals)
    entry = with_words(transcript.full_entry(row), first - offset, stop - offset, restored)
    slot = transcript.slot(row)
    source = transcript.source
    alone = not is_gap(slot) and len(transcript.rows_in(slot)) == 1 and _tied(transcript, slot, slot) == (slot, slot)
    if alone and entry.timing != "edited" and entry.words == original_words(source, source.words_of(segment_of(slot))):
        return _revert_slots(transcript, slot, slot)  # which also brings back its spacing and its times
    return transcript.revised({row: holding(entry, restored) if entry.words else None})


def _bring_back(transcript: Corrected, selection: Selection) -> Change:
    """Beside the nearest word before it that still stands, or else the nearest after, or else with its segment."""
    first, last = (slot_of(int(transcript.source.words.segment[row])) for row in (selection.first, selection.last))
    low, high = _tied(transcript, first, last)
    rows = rows_under(transcript.segments.slot, low, high)
    around = rows_under(transcript.words.segment, rows.start, rows.stop - 1)
    originals = transcript.words.row_id[around.start : around.stop]
    before = np.flatnonzero((originals != NO_ROW) & (originals < selection.first)) + around.start
    after = np.flatnonzero(originals > selection.last) + around.start
    start, stop = int(before[-1]) + 1 if len(before) else around.start, int(after[0]) if len(after) else around.stop
    if first != last or not (len(before) or len(after)):
        return _revert_slots(transcript, low, high)
    segments = {int(transcript.words.segment[word]) for word in range(start, stop)}
    row = min(segments, default=int(transcript.words.segment[start - 1 if len(before) else stop]))
    if len(segments) > 1 or _is_insertion(transcript, row):
        return _revert_slots(transcript, low, high)
    own = _original_words_in(transcript.source, low, high)
    edges = transcript.words.row_id
    wanted = range(
        int(edges[start - 1]) + 1 if len(before) else own.start, int(edges[stop]) if len(after) else own.stop
    )
    return _restore(transcript, row, start, stop, wanted)

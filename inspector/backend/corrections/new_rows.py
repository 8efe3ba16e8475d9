"""The entries of a change, written out as rows of segments and words."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.corrections.corrected import STATUSES, TIMINGS, Corrected, source_entry
from inspector.backend.corrections.entries import Change, Entry, EntryWord
from inspector.backend.corrections.slots import are_gaps, is_gap, segment_of
from inspector.backend.corrections.splicing import Columns
from inspector.backend.transcript.build.draft import Pool
from inspector.backend.transcript.tiers import NO_ROW, NO_TIME, Indexes, Tier, Timing

_BLANKS = {"f": np.nan, "i": NO_ROW}  # by the kind of column; any other gets 0
_TIMING_NUMBERS = {name: number for number, name in enumerate(TIMINGS)}


class RowGroups(NamedTuple):
    """New rows for one tier, in groups."""

    columns: Columns
    labels: list[str]  # to go after those that the tier has
    edges: NDArray[np.int64]  # where each group starts, and where the last stops


class NewRows(NamedTuple):
    """All that a change puts into a transcript."""

    segments: RowGroups  # a group for each slot
    words: RowGroups  # a group for each segment
    speakers: list[str]  # the transcript's, and then any new ones


def new_rows(transcript: Corrected, change: Change, slots: Indexes) -> NewRows:
    """The rows that a change's slots, given in order, hold after it."""
    groups = [_entries_in(change, slot) for slot in slots.tolist()]
    edges = np.cumsum([0, *map(len, groups)])
    entries = [entry for group in groups for entry in group]
    entry_slots = slots.repeat(np.diff(edges))
    speakers = Pool[str]((name, at) for at, name in enumerate(transcript.speakers))
    columns, labels = _segment_columns(transcript, entries, entry_slots, speakers)
    words = _word_rows(transcript, entries, entry_slots, columns["status"])
    return NewRows(RowGroups(columns, labels, edges), words, list(speakers))


def _entries_in(change: Change, slot: int) -> Sequence[Entry | None]:
    """What a slot holds after a change. None stands for the recogniser's own segment, of which a gap has none."""
    entries = change.slots[slot]
    if entries is not None:
        return entries
    return [] if is_gap(slot) else [None]


def _segment_columns(
    transcript: Corrected, entries: list[Entry | None], slots: Indexes, speakers: Pool[str]
) -> tuple[Columns, list[str]]:
    """A row for each entry: the recogniser's segment, with what the entry says written over it."""
    source = transcript.source
    columns = _copied(source.segments, np.where(are_gaps(slots), NO_ROW, segment_of(slots)))
    columns["slot"] = slots
    columns["entry"] = np.fromiter(entries, object, len(entries))

    with_text = {at: entry for at, entry in enumerate(entries) if entry and entry.text}
    places = list(with_text)
    recordings = {name: at for at, name in enumerate(source.recordings)}
    _write_times(columns, places, list(with_text.values()))
    columns["label"][places] = len(transcript.segments.labels) + np.arange(len(places))
    columns["confidence"][places] = np.nan
    columns["recording"][places] = [recordings.get(entry.recording or "", NO_ROW) for entry in with_text.values()]

    pairs = zip(entries, slots.tolist(), strict=True)
    marks = [entry or source_entry(source, segment_of(slot)) for entry, slot in pairs]
    columns["speaker"][:] = [speakers[each.speaker] if each.speaker else NO_ROW for each in marks]
    columns["status"] = np.array([STATUSES.index(each.status) for each in marks], np.uint8)
    return columns, [entry.text for entry in with_text.values()]


def _word_rows(
    transcript: Corrected, entries: list[Entry | None], slots: Indexes, status: NDArray[np.uint8]
) -> RowGroups:
    """The words of each entry: its own if it has a text, and otherwise the recogniser's."""
    source = transcript.source
    first = source.words.segment.searchsorted(segment_of(slots), "left").tolist()
    stop = source.words.segment.searchsorted(segment_of(slots), "right").tolist()
    source_rows: list[int] = []
    listed: list[EntryWord] = []
    is_listed = []  # for each entry
    edges = [0]
    for at, entry in enumerate(entries):
        is_listed.append(bool(entry and entry.text))
        if entry and entry.text:
            listed += entry.words
            source_rows += [NO_ROW if word.original is None else word.original for word in entry.words]
        else:
            source_rows += range(first[at], stop[at])
        edges.append(len(source_rows))

    originals = np.array(source_rows, np.int32)
    places = np.flatnonzero(np.array(is_listed, bool).repeat(np.diff(edges)))
    columns = _copied(source.words, originals)
    _write_times(columns, places, listed)
    typed = np.flatnonzero(originals[places] == NO_ROW)
    columns["label"][places[typed]] = len(transcript.words.labels) + np.arange(len(typed))

    is_checked = (status == STATUSES.index("checked")).repeat(np.diff(edges))
    may_be_unsure = (originals != NO_ROW) & ~is_checked
    columns["unsure"] = np.zeros(len(originals), bool)
    columns["unsure"][may_be_unsure] = source.unsure[originals[may_be_unsure]]
    return RowGroups(columns, [listed[at].text for at in typed.tolist()], np.array(edges))


def _copied(tier: Tier, rows: Indexes) -> Columns:
    """Copies of a tier's rows, and blank ones where the row is NO_ROW."""
    found = rows != NO_ROW
    columns = {}
    for name, column in tier.columns().items():
        columns[name] = np.full(len(rows), _BLANKS.get(column.dtype.kind, 0), column.dtype)
        columns[name][found] = column[rows[found]]
    return columns


def _write_times(columns: Columns, places: list[int] | NDArray[np.intp], items: Sequence[Entry | EntryWord]) -> None:
    """Give rows the times of the entries or words that they stand for."""
    timing = np.fromiter(map(_TIMING_NUMBERS.__getitem__, map(attrgetter("timing"), items)), np.uint8, len(items))
    start = np.fromiter(map(attrgetter("start_us"), items), np.int64, len(items))
    end = np.fromiter(map(attrgetter("end_us"), items), np.int64, len(items))
    columns["timing"][places] = timing
    columns["start"][places] = np.where(timing == Timing.NONE, NO_TIME, start)
    columns["end"][places] = np.where(timing == Timing.NONE, NO_TIME, end)

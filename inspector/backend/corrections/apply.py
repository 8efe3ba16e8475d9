"""Working a change into a transcript's columns. Only the changed rows are visited; the rest are copied in slices."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from inspector.backend.corrections.corrected import STATUSES, TIMINGS, Corrected, source_entry
from inspector.backend.corrections.entries import Change, Entry, EntryWord
from inspector.backend.corrections.slots import are_gaps, is_gap, segment_of, segment_up_to, slot_of
from inspector.backend.transcript.build.draft import Pool
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, NO_TIME, Indexes, Splice, Tier, Timing, Tokens, rows_under

T = TypeVar("T", bound=Tier)
Columns = dict[str, NDArray[Any]]
Cuts = list[tuple[int, int, int, int]]  # the rows that go, from and to; the added rows that come, from and to


def applied(transcript: Corrected, change: Change) -> tuple[Corrected, Splice]:
    if change.tiers is not None:
        transcript = replace(transcript, own_tiers=change.tiers)
    if change.dismissed is not None:
        transcript = replace(transcript, dismissed=change.dismissed)
    if change.conflicts is not None:
        transcript = replace(transcript, conflicts=change.conflicts)
    if not change.slots:
        return transcript, Splice()
    source = transcript.source
    segments = transcript.segments
    words = transcript.words
    slots = np.array(sorted(change.slots), np.int32)
    groups = [_entries_in(change, slot) for slot in slots.tolist()]
    entries = [entry for group in groups for entry in group]
    edges = np.cumsum([0, *map(len, groups)])
    entry_slots = slots.repeat(np.diff(edges))
    speakers = Pool[str]((name, at) for at, name in enumerate(transcript.speakers))
    new_segments, segment_texts = _segment_columns(transcript, entries, entry_slots, speakers)
    new_words, word_texts, word_edges = _word_columns(transcript, entries, entry_slots, new_segments["status"])

    first, stop = (segments.slot.searchsorted(slots, side).astype(np.int32) for side in ("left", "right"))
    first_word = words.segment.searchsorted(first)
    stop_word = words.segment.searchsorted(stop)
    cuts = _cuts(first, stop, edges)
    word_cuts = _cuts(first_word, stop_word, word_edges[edges])
    growth = np.cumsum(np.diff(edges) - (stop - first))
    rows = np.arange(len(entries)) + (stop + growth - edges[1:]).repeat(np.diff(edges))
    new_words["segment"] = rows.repeat(np.diff(word_edges)).astype(np.int32)

    segments = _spliced(segments, new_segments, segment_texts, cuts)
    words = _spliced(words, new_words, word_texts, word_cuts, {"segment": growth.tolist()})
    segments = _without_stale_labels(segments, len(source.segments.labels))
    words = _without_stale_labels(words, len(source.words.labels))
    splice = Splice(
        *_hull(cuts, len(segments) - len(transcript.segments)), *_hull(word_cuts, len(words) - len(transcript.words))
    )
    names, speaker = _speakers_in_use(list(speakers), segments.speaker)
    result = replace(transcript, segments=replace(segments, speaker=speaker), words=words, speakers=names)
    changed = rows_under(source.tokens.segment, segment_of(int(slots[0])), segment_up_to(int(slots[-1])))
    result = replace(result, tokens=_relinked(transcript.tokens, result, splice, changed))
    result.carry_over(transcript, splice)
    return result, splice


def _entries_in(change: Change, slot: int) -> Sequence[Entry | None]:
    """What a slot holds after a change. None stands for the recogniser's own segment, of which a gap has none."""
    entries = change.slots[slot]
    if entries is not None:
        return entries
    return [] if is_gap(slot) else [None]


def _without_stale_labels(tier: T, source_labels: int) -> T:
    """The tier without the typed labels that no row has any more, once they outnumber those in use."""
    is_typed = tier.label >= source_labels
    in_use = int(np.count_nonzero(is_typed))
    stale = len(tier.labels) - source_labels - in_use
    if stale <= in_use:
        return tier
    typed = tuple(tier.labels[each] for each in tier.label[is_typed].tolist())
    label = tier.label.copy()
    label[is_typed] = source_labels + np.arange(in_use)
    return replace(tier, label=label, labels=tier.labels[:source_labels] + typed)


def _cuts(first: NDArray[Any], stop: NDArray[Any], edges: NDArray[Any]) -> Cuts:
    return list(zip(first.tolist(), stop.tolist(), edges[:-1].tolist(), edges[1:].tolist(), strict=True))


def _hull(cuts: Cuts, growth: int) -> tuple[range, range]:
    return range(cuts[0][0], cuts[-1][1]), range(cuts[0][0], cuts[-1][1] + growth)


def _taken(tier: Tier, rows: Indexes) -> Columns:
    """The recogniser's rows, and blank ones where the row is NO_ROW."""
    found = rows != NO_ROW
    columns = {}
    for name, column in tier.columns().items():
        blank = {"f": np.nan, "i": NO_ROW}.get(column.dtype.kind, 0)
        columns[name] = np.full(len(rows), blank, column.dtype)
        columns[name][found] = column[rows[found]]
    return columns


def _write_times(columns: Columns, places: list[int], items: Sequence[Entry | EntryWord]) -> None:
    timing = np.array([TIMINGS.index(item.timing) for item in items], np.uint8)
    columns["timing"][places] = timing
    columns["start"][places] = np.where(
        timing == Timing.NONE, NO_TIME, np.array([each.start_us for each in items], int)
    )
    columns["end"][places] = np.where(timing == Timing.NONE, NO_TIME, np.array([each.end_us for each in items], int))


def _segment_columns(
    transcript: Corrected, entries: list[Entry | None], slots: Indexes, speakers: Pool[str]
) -> tuple[Columns, list[str]]:
    source = transcript.source
    columns = _taken(source.segments, np.where(are_gaps(slots), NO_ROW, segment_of(slots)))
    written = {at: entry for at, entry in enumerate(entries) if entry and entry.text}
    places = list(written)
    recordings = {name: at for at, name in enumerate(source.recordings)}
    _write_times(columns, places, list(written.values()))
    columns["label"][places] = len(transcript.segments.labels) + np.arange(len(places))
    columns["confidence"][places] = np.nan
    columns["recording"][places] = [recordings.get(entry.recording or "", NO_ROW) for entry in written.values()]
    marks = [
        entry or source_entry(source, segment_of(slot)) for entry, slot in zip(entries, slots.tolist(), strict=True)
    ]
    columns["speaker"][:] = [speakers[each.speaker] if each.speaker else NO_ROW for each in marks]
    columns["slot"] = slots
    columns["status"] = np.array([STATUSES.index(each.status) for each in marks], np.uint8)
    columns["entry"] = np.fromiter(entries, object, len(entries))
    return columns, [entry.text for entry in written.values()]


def _word_columns(
    transcript: Corrected, entries: list[Entry | None], slots: Indexes, status: NDArray[np.uint8]
) -> tuple[Columns, list[str], NDArray[np.int64]]:
    source = transcript.source
    first, stop = (source.words.segment.searchsorted(segment_of(slots), side).tolist() for side in ("left", "right"))
    rows: list[int] = []
    written: dict[int, EntryWord] = {}
    edges = [0]
    for at, entry in enumerate(entries):
        if entry and entry.text:
            written.update(enumerate(entry.words, len(rows)))
            rows += [NO_ROW if word.original is None else word.original for word in entry.words]
        else:
            rows += range(first[at], stop[at])
        edges.append(len(rows))
    originals = np.array(rows, np.int32)
    columns = _taken(source.words, originals)
    _write_times(columns, list(written), list(written.values()))
    typed = {at: word.text for at, word in written.items() if word.original is None}
    columns["label"][list(typed)] = len(transcript.words.labels) + np.arange(len(typed))
    columns["unsure"] = originals != NO_ROW
    columns["unsure"][originals != NO_ROW] = source.unsure[originals[originals != NO_ROW]]
    columns["unsure"] &= (status != STATUSES.index("checked")).repeat(np.diff(edges))
    return columns, list(typed.values()), np.array(edges)


def _spliced(tier: T, added: Columns, labels: list[str], cuts: Cuts, shifts: dict[str, list[int]] | None = None) -> T:
    """`shifts` gives, for a column that counts rows of another tier, how much it grows after each cut."""
    changes: dict[str, Any] = {"labels": tier.labels + tuple(labels) if labels else tier.labels}
    resumes = [*(cut[0] for cut in cuts[1:]), len(tier)]
    for name, column in tier.columns().items():
        shift = (shifts or {}).get(name, ())
        new = added[name]
        if not any(shift) and all(column[a:b].tobytes() == new[c:d].tobytes() for a, b, c, d in cuts):
            continue  # most edits leave most columns alone
        parts = [column[: cuts[0][0]]]
        for at, ((_, stop, first, last), resume) in enumerate(zip(cuts, resumes, strict=True)):
            kept = column[stop:resume]
            parts += [new[first:last], kept + shift[at] if shift and shift[at] else kept]
        changes[name] = np.concatenate(parts)
    return replace(tier, **changes)


def _speakers_in_use(names: list[str], speaker: Indexes) -> tuple[tuple[str, ...], Indexes]:
    used = np.bincount(speaker + 1, minlength=len(names) + 1)[1:] > 0
    if used.all():
        return tuple(names), speaker
    numbers = np.append(np.cumsum(used) - 1, NO_ROW).astype(np.int32)
    return tuple(name for name, kept in zip(names, used, strict=True) if kept), numbers[speaker]


def _relinked(tokens: Tokens, transcript: Corrected, splice: Splice, changed: range) -> Tokens:
    """Tokens near the splice find their words again, and those after it only count differently."""
    source = transcript.source
    if len(tokens) != len(source.tokens):  # some were left out for an export
        word, segment = _links(source, transcript, range(len(source.tokens)), 0, len(transcript.segments) - 1)
        blank = np.zeros(len(source.tokens), np.int32)
        return replace(source.tokens, word=(blank + word).astype(np.int32), segment=(blank + segment).astype(np.int32))
    if not len(tokens):
        return tokens
    growth = len(splice.new_segments) - len(splice.old_segments)
    low, high = splice.old_segments.start - 1, splice.old_segments.stop
    if changed:
        low, high = min(low, int(tokens.segment[changed[0]])), max(high, int(tokens.segment[changed[-1]]))
    near = rows_under(tokens.segment, low, high)
    count = len(transcript.segments)
    low, high = min(max(low, 0), count - 1), min(high + growth, count - 1)
    word = tokens.word.copy()
    segment = tokens.segment.copy()
    word[near.start : near.stop], segment[near.start : near.stop] = _links(
        transcript.source, transcript, near, low, high
    )
    segment[near.stop :] += growth
    if word_growth := len(splice.new_words) - len(splice.old_words):
        later = word[near.stop :]
        later += (later != NO_ROW) * np.int32(word_growth)
    return replace(tokens, word=word, segment=segment)


def _links(source: Transcript, transcript: Corrected, tokens: range, low: int, high: int) -> tuple[Any, Any]:
    """A token with no word stays in its own slot or, where that is empty, with the segment before."""
    if high < 0:
        return NO_ROW, NO_ROW
    words = transcript.words
    slots = transcript.segments.slot
    rows = np.array(rows_under(words.segment, low, high), np.int32)
    rows = np.append(rows[words.row_id[rows] != NO_ROW], NO_ROW)
    originals = words.row_id[rows[:-1]]
    wanted = source.tokens.word[tokens.start : tokens.stop]
    places = originals.searchsorted(wanted)
    linked = (np.append(originals, NO_ROW)[places] == wanted) & (wanted != NO_ROW)
    word = np.where(linked, rows[places], NO_ROW)
    own = slot_of(source.tokens.segment[tokens.start : tokens.stop])
    home = np.minimum(slots.searchsorted(own), slots.searchsorted(own, "right") - 1)
    before = np.maximum.accumulate(np.where(linked, words.segment[word], low))
    after = np.minimum.accumulate(np.where(linked, words.segment[word], high)[::-1])[::-1]
    return word, np.clip(home, before, after)

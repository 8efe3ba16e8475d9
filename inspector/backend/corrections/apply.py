"""Working a change into a transcript's columns. Only the changed rows are visited; the rest are copied in slices.

Say that the segments are "a b", "c d" and "e", and that a change splits the second, by giving its slot two entries.

1. `new_rows` writes out those entries as two rows of segments and two of words.
2. A `Cut` says where they go: in place of segment 1, and of words 2 and 3.
3. `spliced` joins what stood before the cut, the new rows, and what stood after it. The word "e" is now in segment 3.
4. `relinked_tokens` does the same renumbering for the tokens, which all stay in their rows.

A change to several slots has a cut for each.
"""

from dataclasses import replace

import numpy as np

from inspector.backend.corrections.corrected import Corrected, CorrectedSegments, CorrectedWords
from inspector.backend.corrections.entries import Change
from inspector.backend.corrections.new_rows import NewRows, new_rows
from inspector.backend.corrections.slots import segments_between
from inspector.backend.corrections.splicing import Cut, cuts_at, rows_spanned, spliced, without_stale_labels
from inspector.backend.corrections.token_links import relinked_tokens
from inspector.backend.transcript.lookup import values_at
from inspector.backend.transcript.tiers import NO_ROW, Indexes, Splice


def applied(transcript: Corrected, change: Change) -> tuple[Corrected, Splice]:
    """The transcript after a change, and the rows that differ from before."""
    if change.tiers is not None:
        transcript = replace(transcript, own_tiers=change.tiers)
    if change.dismissed is not None:
        transcript = replace(transcript, dismissed=change.dismissed)
    if change.conflicts is not None:
        transcript = replace(transcript, conflicts=change.conflicts)
    if change.heard is not None:
        transcript = replace(transcript, heard=change.heard)
    if change.outside is not None:
        transcript = replace(transcript, outside_tiers=change.outside.tiers)
    if change.model_scores:
        transcript = replace(transcript, model_scores=transcript.model_scores.plus(change.model_scores))
    if not change.slots:
        return transcript, Splice()

    slots = np.array(sorted(change.slots), np.int32)
    new = new_rows(transcript, change, slots)
    segments, words, splice = _with_rows(transcript, slots, new)
    speakers, speaker = _speakers_in_use(new.speakers, segments.speaker)
    result = replace(transcript, segments=replace(segments, speaker=speaker), words=words, speakers=speakers)
    changed = segments_between(int(slots[0]), int(slots[-1]))
    result = replace(result, tokens=relinked_tokens(result, splice, changed))
    result.carry_over(transcript, splice)
    return result, splice


def _with_rows(transcript: Corrected, slots: Indexes, new: NewRows) -> tuple[CorrectedSegments, CorrectedWords, Splice]:
    """The segments and words, with the new rows in place of those that these slots held."""
    first = transcript.segments.slot.searchsorted(slots, "left").astype(np.int32)
    stop = transcript.segments.slot.searchsorted(slots, "right").astype(np.int32)
    cuts = cuts_at(first, stop, new.segments.edges)
    first_word = transcript.words.segment.searchsorted(first)
    stop_word = transcript.words.segment.searchsorted(stop)
    word_cuts = cuts_at(first_word, stop_word, new.words.edges[new.segments.edges])

    rows, growth = _rows_after(cuts)
    segment_of_word = np.array(rows, np.int32).repeat(np.diff(new.words.edges))
    word_columns = new.words.columns | {"segment": segment_of_word}
    segments = spliced(transcript.segments, new.segments.columns, new.segments.labels, cuts)
    words = spliced(transcript.words, word_columns, new.words.labels, word_cuts, shifts={"segment": growth})

    segments = without_stale_labels(segments, len(transcript.source.segments.labels))
    words = without_stale_labels(words, len(transcript.source.words.labels))
    return segments, words, Splice(*rows_spanned(cuts), *rows_spanned(word_cuts))


def _rows_after(cuts: list[Cut]) -> tuple[list[int], list[int]]:
    """The row that each new segment gets, and by how many rows the tier has grown after each cut."""
    rows: list[int] = []
    growth = []
    grown = 0
    for cut in cuts:
        rows += range(cut.start + grown, cut.stop + grown + cut.growth)
        grown += cut.growth
        growth.append(grown)
    return rows, growth


def _speakers_in_use(names: list[str], speaker: Indexes) -> tuple[tuple[str, ...], Indexes]:
    """The names that some segment still has, and the speaker column numbered after them."""
    uses = np.bincount(speaker + 1, minlength=len(names) + 1)[1:]  # the first place counts NO_ROW
    used = uses > 0
    if used.all():
        return tuple(names), speaker
    numbers = (np.cumsum(used) - 1).astype(np.int32)
    kept = tuple(name for name, is_used in zip(names, used, strict=True) if is_used)
    return kept, values_at(numbers, speaker, default=NO_ROW)

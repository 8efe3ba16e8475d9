"""What became of each of the source's segments: which of the corrected ones have its words or its place."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from rapidfuzz.distance import Indel

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.export.in_place.branches import shared_time
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW

_LEAST_LIKENESS = 0.6  # of a tier's letters to the speech, for it to be the same words


def heirs_of(transcript: Transcript) -> list[list[int]]:
    """For each of the source's segments, the rows that it became: several if it was split, and none if deleted."""
    source = transcript.original
    found: list[set[int]] = [set() for _ in range(len(source.segments))]
    kept = transcript.words.row_id != NO_ROW
    pairs = np.column_stack((source.words.segment[transcript.words.row_id[kept]], transcript.words.segment[kept]))
    for segment, row in np.unique(pairs, axis=0).tolist():
        found[segment].add(row)
    before = source.segments.spans()
    for row, span in enumerate(transcript.segments.spans()):  # what was retyped whole has none of the old words
        first = int(transcript.segments.row_id[row])
        if first == NO_ROW:
            continue
        entry = transcript.segments.entry[row] if isinstance(transcript, Corrected) else None
        last = entry.through if entry and entry.through is not None else first
        for segment in range(first, last + 1):
            is_only_heir = segment == first and not found[segment]
            if is_only_heir or (_has_typed_words(transcript, row) and shared_time(before[segment], span) > 0):
                found[segment].add(row)
    return [sorted(rows) for rows in found]


def _has_typed_words(transcript: Transcript, row: int) -> bool:
    words = transcript.words_of(row)
    return bool((transcript.words.row_id[words.start : words.stop] == NO_ROW).any())


def shares_by_spelling(parts: Sequence[str], whole: str, texts: Sequence[str]) -> list[int] | None:
    """For each part of a text, such as its words, which of the texts that it became has that part.

    None if the parts do not spell the text, as gestures or codes do not.
    """
    spelt = list(map(letters, parts))
    old = "".join(spelt)
    if not old or Indel.normalized_similarity(old, letters(whole)) < _LEAST_LIKENESS:
        return None
    new = list(map(letters, texts))
    ends = list(accumulate(map(len, new)))
    places: list[int] = []  # in the new texts, of each of the old letters
    for block in Indel.opcodes(old, "".join(new)):
        last = max(block.dest_end - 1, 0)
        places += (min(block.dest_start + step, last) for step in range(block.src_end - block.src_start))
    found = []
    done = 0
    for part in spelt:
        place = places[max(done + (len(part) - 1) // 2, 0)]  # a mark with no letters goes with the part before it
        found.append(min(bisect_right(ends, place), len(texts) - 1))
        done += len(part)
    return list(accumulate(found, max))

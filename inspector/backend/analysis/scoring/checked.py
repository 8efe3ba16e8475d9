"""The part of a transcript that the user has checked, and what the recogniser had written there."""

from collections import defaultdict

import numpy as np

from inspector.backend.analysis.scoring.pairing import Kept
from inspector.backend.analysis.words import checked_segments
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.transcript.tiers import NO_ROW, Timing


def checked_words(transcript: Corrected) -> Kept:
    """A segment that was deleted whole counts as checked. Leaving out invented text would flatter the recogniser."""
    checked = checked_segments(transcript)
    words = transcript.words
    original = transcript.original
    kept = np.zeros(len(original.words), bool)
    heirs = _heirs(transcript)
    home = np.full(len(original.words) + 1, NO_ROW)
    home[words.row_id] = words.segment
    kept[~transcript.replaced] = checked[home[:-1][~transcript.replaced]]
    for word in np.flatnonzero(transcript.replaced).tolist():
        if not (rows := heirs[int(original.words.segment[word])]):
            kept[word] = checked.any()
            continue
        if original.words.timing[word] == Timing.NONE:  # it goes with the word before it
            home[word] = min(max(home[word - 1] if word else 0, rows[0]), rows[-1])
        else:
            middle = (original.words.start[word] + original.words.end[word]) // 2
            segments = transcript.segments
            home[word] = rows[int(np.maximum(segments.start[rows] - middle, middle - segments.end[rows]).argmin())]
        kept[word] = checked[home[word]]
    return checked[words.segment], kept


def _heirs(transcript: Corrected) -> dict[int, list[int]]:
    """For each of the recogniser's segments, those that stand in its place after splitting and merging."""
    heirs = defaultdict[int, list[int]](list)
    for row, (slot, entry) in enumerate(zip(transcript.segments.slot.tolist(), transcript.segments.entry, strict=True)):
        last = (slot - 1) // 2 if entry is None or entry.through is None else entry.through
        for segment in range(slot // 2, last + 1):
            heirs[segment].append(row)
    return heirs

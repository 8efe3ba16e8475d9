"""The part of a transcript that the user has checked, and what the recogniser had written there."""

from collections import defaultdict

import numpy as np

from inspector.backend.analysis.scoring.pairing import Kept
from inspector.backend.analysis.words import checked_segments
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.slots import segment_of, segment_up_to
from inspector.backend.transcript.tiers import NO_ROW, Timing

BIAS_WARNING = (
    "Segments checked because they looked wrong are a biased sample. For a rate to report, use Findings, "
    "Check a random sample, or the estimate command."
)


def is_partly_checked(transcript: Corrected) -> bool:
    """Whether some segments are not checked, so that the rate of the others need not be that of the whole."""
    return transcript.count("checked") < len(transcript.segments)


def checked_words(transcript: Corrected) -> Kept:
    """Which words to score: those of the checked segments, and the recogniser's words that stood there.

    A segment that was deleted whole counts as checked. Leaving out invented text would flatter the recogniser.
    """
    checked = checked_segments(transcript)
    words = transcript.words
    original = transcript.original
    kept = np.zeros(len(original.words), bool)
    heirs = _heirs(transcript)
    # The segment in which each of the recogniser's words now stands, or would. Typed words land in the last place.
    home = np.full(len(original.words) + 1, NO_ROW)
    home[words.row_id] = words.segment
    kept[~transcript.replaced] = checked[home[:-1][~transcript.replaced]]
    for word in np.flatnonzero(transcript.replaced).tolist():
        rows = heirs[int(original.words.segment[word])]
        if not rows:
            kept[word] = checked.any()
            continue
        if original.words.timing[word] == Timing.NONE:  # it goes with the word before it
            previous = home[word - 1] if word else 0
            home[word] = min(max(previous, rows[0]), rows[-1])
        else:  # it goes to the nearest in time
            middle = (original.words.start[word] + original.words.end[word]) // 2
            segments = transcript.segments
            distances = np.maximum(segments.start[rows] - middle, middle - segments.end[rows])
            home[word] = rows[int(distances.argmin())]
        kept[word] = checked[home[word]]
    return checked[words.segment], kept


def _heirs(transcript: Corrected) -> dict[int, list[int]]:
    """For each of the recogniser's segments, those that stand in its place after splitting and merging."""
    heirs = defaultdict[int, list[int]](list)
    for row, (slot, entry) in enumerate(zip(transcript.segments.slot.tolist(), transcript.segments.entry, strict=True)):
        last = segment_up_to(slot) if entry is None or entry.through is None else entry.through
        for segment in range(segment_of(slot), last + 1):
            heirs[segment].append(row)
    return heirs

"""Transcripts from a line of text."""

import inspector
from inspector.backend.analysis.scoring.comparison import Comparison
from tests.support import written


def opened(folder, reference, hypothesis, suffixes=("txt", "txt")):
    sides = zip(("reference", "hypothesis"), suffixes, (reference, hypothesis), strict=True)
    return [inspector.open_transcript(written(folder, f"{name}.{suffix}", text)) for name, suffix, text in sides]


def scored(folder, reference, hypothesis, suffixes=("txt", "txt"), **options):
    return inspector.score_transcript(*opened(folder, reference, hypothesis, suffixes), **options)


def compared(folder, reference, hypothesis, suffixes=("txt", "txt")):
    return Comparison.of(*opened(folder, reference, hypothesis, suffixes))


def counts(score):
    return score.correct, score.substitutions, score.deletions, score.insertions


def ctm(text, recording="a", start=0):
    """A word a second."""
    return "".join(f"{recording} 1 {at} 1 {word}\n" for at, word in enumerate(text.split(), start))

"""Scoring many parts of one pair of transcripts, each aligned by itself."""

from typing import NamedTuple

import numpy as np

from inspector.backend.analysis.scoring.alignment import Verdict, align
from inspector.backend.analysis.scoring.pairing import Pairing, WordOrder, pair
from inspector.backend.analysis.scoring.score import Score
from inspector.backend.analysis.scoring.units import Units, graphemes_of, paired_words
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, Indexes


class PartScores(NamedTuple):
    """The score of each part in words and in graphemes."""

    words: list[Score]
    characters: list[Score]
    warnings: list[str]


def score_parts(
    reference: Transcript, hypothesis: Transcript, parts: tuple[Indexes, Indexes], count: int, keep_punctuation: bool
) -> PartScores:
    """Score `count` parts. `parts` gives the part of each word of the two sides, or NO_ROW to leave it out."""
    whole = pair(reference, hypothesis, (parts[0] != NO_ROW, parts[1] != NO_ROW))
    runs = _by_part(whole.runs[0], parts[0]), _by_part(whole.runs[1], parts[1])
    words = paired_words(reference, hypothesis, keep_punctuation, Pairing([None] * count, runs, []))
    return PartScores(_scores(words, count), _scores(graphemes_of(words), count), words.all_warnings)


def _by_part(words: WordOrder, part: Indexes) -> WordOrder:
    rows = words.row[np.argsort(part[words.row], kind="stable")]
    return WordOrder(rows, part[rows])


def _scores(units: Units, count: int) -> list[Score]:
    columns = align(units)
    counts = np.bincount(columns.group * len(Verdict) + columns.verdict, minlength=count * len(Verdict))
    rows = counts.reshape(count, len(Verdict)).tolist()
    return [Score(right, wrong, deleted, inserted) for right, wrong, deleted, inserted in rows]

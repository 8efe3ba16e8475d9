"""Word and character error rates."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

from inspector.backend.analysis.scoring.alignment import edits
from inspector.backend.analysis.scoring.units import graphemes_of, words_of
from inspector.backend.base.errors import InspectorError
from inspector.backend.transcript.model import Transcript


@dataclass(frozen=True)
class Score:
    """The words or graphemes that a hypothesis got right and wrong, as `score_transcript` gives them.

    `warnings` tells of anything that affected the count, such as a recording that only one side has. Scores add up,
    which gives the rate over several files:

        total = Score(correct=8, substitutions=1, deletions=1) + Score(correct=10, insertions=1)
        total.error_rate  # 0.15
    """

    correct: int = 0
    substitutions: int = 0
    deletions: int = 0
    insertions: int = 0
    warnings: tuple[str, ...] = field(default=(), compare=False)

    @property
    def reference_units(self) -> int:
        """The number of words or graphemes in the reference."""
        return self.correct + self.substitutions + self.deletions

    @property
    def errors(self) -> int:
        """Substitutions, deletions and insertions together."""
        return self.substitutions + self.deletions + self.insertions

    @property
    def error_rate(self) -> float:
        """Errors for each unit of the reference. It can pass 1, and is infinite for text against no reference."""
        if self.reference_units:
            return self.errors / self.reference_units
        return math.inf if self.errors else 0.0

    def __add__(self, other: "Score") -> "Score":
        return Score(
            self.correct + other.correct,
            self.substitutions + other.substitutions,
            self.deletions + other.deletions,
            self.insertions + other.insertions,
            tuple(dict.fromkeys(self.warnings + other.warnings)),
        )

    def to_dict(self) -> dict[str, Any]:
        """The counts and the rate as plain values, for JSON. An infinite rate is None."""
        counts = ("reference_units", "correct", "substitutions", "deletions", "insertions")
        rate = self.error_rate if math.isfinite(self.error_rate) else None
        return {name: getattr(self, name) for name in counts} | {"error_rate": rate}


def score_transcript(
    reference: Transcript,
    hypothesis: Transcript,
    unit: Literal["word", "character"] = "word",
    keep_punctuation: bool = False,
) -> Score:
    """Count the fewest edits between two transcripts, in words or in graphemes.

    Case is ignored, and NFC equals NFD. Marks, tone letters, apostrophes and hyphens inside words count. Recordings
    are paired by name, and a reference's `{ a / b }` accepts either.

        score = score_transcript(open_transcript("said.txt"), open_transcript("talk.json"))
        print(f"{score.error_rate:.1%} of {score.reference_units} words")
    """
    if unit not in ("word", "character"):
        raise InspectorError(f"There is no unit “{unit}”. Use “word” or “character”.")
    for each in (reference, hypothesis):
        if not isinstance(each, Transcript):
            raise InspectorError(f"Scoring takes two transcripts, not a {type(each).__name__}. Use open_transcript.")
    units = words_of(reference, hypothesis, keep_punctuation)
    if unit == "character":
        units = graphemes_of(units)
    deleted, inserted, substitutions = edits(units)
    correct = len(units.reference) - substitutions - len(deleted)
    return Score(correct, substitutions, len(deleted), len(inserted), tuple(units.all_warnings))

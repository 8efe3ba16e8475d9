"""Word and character error rates."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

from inspector.backend.analysis.scoring.alignment import edits
from inspector.backend.analysis.scoring.units import BY_GRAPHEME, graphemes_of, words_of
from inspector.backend.base.errors import InspectorError
from inspector.backend.transcript.model import Transcript


@dataclass(frozen=True)
class Score:
    correct: int = 0
    substitutions: int = 0
    deletions: int = 0
    insertions: int = 0
    warnings: tuple[str, ...] = field(default=(), compare=False)

    @property
    def reference_units(self) -> int:
        return self.correct + self.substitutions + self.deletions

    @property
    def errors(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def error_rate(self) -> float:
        """Infinite for text against an empty reference."""
        return self.errors / self.reference_units if self.reference_units else math.inf if self.errors else 0.0

    def __add__(self, other: "Score") -> "Score":
        return Score(
            self.correct + other.correct,
            self.substitutions + other.substitutions,
            self.deletions + other.deletions,
            self.insertions + other.insertions,
            tuple(dict.fromkeys(self.warnings + other.warnings)),
        )

    def to_dict(self) -> dict[str, Any]:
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
    """
    if unit not in ("word", "character"):
        raise InspectorError(f"There is no unit “{unit}”. Use “word” or “character”.")
    for each in (reference, hypothesis):
        if not isinstance(each, Transcript):
            raise InspectorError(f"Scoring takes two transcripts, not a {type(each).__name__}. Use open_transcript.")
    units = words_of(reference, hypothesis, keep_punctuation)
    units = units if unit == "word" else graphemes_of(units)
    deleted, inserted, substitutions = edits(units)
    warnings = tuple(each for each in units.warnings if unit == "word" or each != BY_GRAPHEME)
    return Score(
        len(units.reference) - substitutions - len(deleted), substitutions, len(deleted), len(inserted), warnings
    )

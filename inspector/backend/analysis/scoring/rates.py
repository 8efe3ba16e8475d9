"""The figures of a comparison, which add up over files."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from inspector.backend.analysis.scoring.byte_cuts import ByteCuts
from inspector.backend.analysis.scoring.orthography import differ_in_marks
from inspector.backend.analysis.scoring.score import Score
from inspector.backend.analysis.scoring.word_costs import WordCosts

Confused = tuple[str, str]  # the reference's unit and the hypothesis's, of which one may be empty


@dataclass(frozen=True)
class Rates:
    """The word and character scores of one file, speaker or recording."""

    words: Score = field(default_factory=Score)
    characters: Score = field(default_factory=Score)
    marks_only: int = 0  # word errors of tone or diacritics alone

    def __add__(self, other: "Rates") -> "Rates":
        return Rates(self.words + other.words, self.characters + other.characters, self.marks_only + other.marks_only)

    def to_dict(self) -> dict[str, Any]:
        words = self.words.to_dict() | {"marks_only": self.marks_only}
        return {"words": words, "characters": self.characters.to_dict()}


class Confusion(NamedTuple):
    """What the reference has, what the hypothesis has in its place, and how often."""

    reference: str
    hypothesis: str
    times: int

    @property
    def marks_only(self) -> bool:
        return differ_in_marks(self.reference, self.hypothesis)

    def to_dict(self) -> dict[str, Any]:
        sides = {"reference": self.reference or None, "hypothesis": self.hypothesis or None}
        return sides | {"count": self.times, "marks_only": self.marks_only}


@dataclass
class Report:
    """All the figures for one pair of files, or for many added up."""

    total: Rates = field(default_factory=Rates)
    speakers: dict[str | None, Rates] = field(default_factory=dict)  # empty if nobody is named
    recordings: dict[str | None, Rates] = field(default_factory=dict)  # empty unless they were paired
    words: Counter[Confused] = field(default_factory=Counter)
    graphemes: Counter[Confused] = field(default_factory=Counter)
    byte_cuts: ByteCuts | None = None
    warnings: list[str] = field(default_factory=list)
    word_costs: WordCosts = field(default_factory=WordCosts)  # empty without a tokenizer

    def add(self, other: "Report") -> None:
        """Add another file's figures. Speakers of one name are one person; recordings and warnings are not added."""
        self.total += other.total
        speakers = other.speakers or {None: other.total}
        for name, rates in speakers.items():
            self.speakers[name] = self.speakers.get(name, Rates()) + rates
        self.words.update(other.words)
        self.graphemes.update(other.graphemes)
        self.word_costs += other.word_costs
        if other.byte_cuts is not None:
            self.byte_cuts = ByteCuts(*map(sum, zip(self.byte_cuts or ByteCuts(), other.byte_cuts, strict=True)))

    def to_dict(self) -> dict[str, Any]:
        return self.total.to_dict() | {
            "speakers": _named("speaker", self.speakers),
            "byte_cuts": self.byte_cuts and self.byte_cuts.to_dict(),
            **self.word_costs.to_dict(),
        }

    def recordings_to_list(self) -> list[dict[str, Any]]:
        return _named("recording", self.recordings)


def _named(kind: str, rates: dict[str | None, Rates]) -> list[dict[str, Any]]:
    if not any(rates):  # none has a name
        return []
    return [{kind: name} | each.to_dict() for name, each in rates.items()]


def commonest(counts: Counter[Confused]) -> list[Confusion]:
    """Confusions, commonest first. Of those that are as common, substitutions lead, as they say more."""
    found: Iterable[Confusion] = (Confusion(*pair, times) for pair, times in counts.items())
    return sorted(found, key=lambda each: (-each.times, not (each.reference and each.hypothesis)))


def percent(score: Score) -> str:
    """An error rate as `12.5%`, or a dash where the reference is empty."""
    return f"{score.error_rate:.1%}" if score.reference_units and math.isfinite(score.error_rate) else "–"

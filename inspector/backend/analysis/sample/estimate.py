"""The error rates of a file or a corpus, from as much of its random order as has been checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any

from inspector.backend.analysis.sample.interval import FEWEST, interval
from inspector.backend.analysis.sample.method import method_of
from inspector.backend.analysis.sample.stretches import Stretch
from inspector.backend.analysis.sample.tally import Counts, Tally
from inspector.backend.analysis.scoring.score import Score
from inspector.backend.text.wording import counted, listed
from inspector.backend.transcript.tiers import SECOND


@dataclass(frozen=True)
class EstimatedRate:
    """An error rate with the limits of its 95% interval, and the `score` of the sample that it comes from.

    The limits are None while the sample is too small, and the rate is while it has no words.
    """

    score: Score
    low: float | None = None
    high: float | None = None

    @property
    def error_rate(self) -> float | None:
        return self.score.error_rate if self.score.reference_units else None

    def to_dict(self) -> dict[str, Any]:
        return self.score.to_dict() | {"error_rate": self.error_rate, "low": self.low, "high": self.high}


@dataclass(frozen=True)
class Estimate:
    """How good the recogniser was, going by a random sample, as `estimate_error_rate` gives it."""

    words: EstimatedRate
    characters: EstimatedRate
    checked: int  # the stretches in the sample
    stretches: int  # that it is drawn from
    needed: int  # at least this many more must be checked before there is an interval
    checked_seconds: float
    seconds: float
    files: int
    untimed: int  # the stretches that have no times
    keep_punctuation: bool
    to_check: tuple[Stretch, ...]  # the next ones, in their order
    warnings: tuple[str, ...]
    errors: tuple[str, ...] = ()  # why files of a folder were left out

    @property
    def is_exact(self) -> bool:
        """Whether every stretch has been checked."""
        return self.checked == self.stretches

    @property
    def method(self) -> str | None:
        """The result and how it was reached, to copy into a paper. None until there is an interval."""
        return method_of(self)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as `token-inspector estimate --json` prints them."""
        plain = ("checked", "stretches", "needed", "checked_seconds", "seconds", "files", "method")
        return {
            "words": self.words.to_dict(),
            "characters": self.characters.to_dict(),
            **{name: getattr(self, name) for name in plain},
            "to_check": [each.to_dict() for each in self.to_check],
            "warnings": list(self.warnings),
            "errors": list(self.errors),
        }


def estimate(tallies: Sequence[Tally], keep_punctuation: bool = False, ahead: int = FEWEST) -> Estimate:
    """The rates from the longest start of the random order that is wholly checked, and the next `ahead` to check.

    A stretch that was checked out of turn waits for it. If one could be passed over, the hard ones would be.
    """
    order = [pair for each in tallies for pair in zip(each.stretches, each.counts, strict=True)]
    order.sort(key=lambda pair: pair[0].lot)
    drawn = list(takewhile(lambda pair: pair[1] is not None, order))
    sample = [counts for _, counts in drawn if counts]
    with_speech = sum(1 for each in sample if each.words.reference_units)
    needed = min(max(FEWEST - with_speech, 0), len(order) - len(sample))
    return Estimate(
        words=_rate([each.words for each in sample], len(order), needed),
        characters=_rate([each.characters for each in sample], len(order), needed),
        checked=len(sample),
        stretches=len(order),
        needed=needed,
        checked_seconds=sum(stretch.end_us - stretch.start_us for stretch, _ in drawn) / SECOND,
        seconds=sum(stretch.end_us - stretch.start_us for stretch, _ in order) / SECOND,
        files=len(tallies),
        untimed=sum(1 for stretch, _ in order if not stretch.is_timed),
        keep_punctuation=keep_punctuation,
        to_check=tuple(islice((stretch for stretch, counts in order if counts is None), ahead)),
        warnings=tuple(_warnings(tallies, sample)),
    )


def _rate(scores: list[Score], population: int, needed: int) -> EstimatedRate:
    total = sum(scores, Score())
    if needed or not total.reference_units:
        return EstimatedRate(total)
    errors = [each.errors for each in scores]
    lengths = [each.reference_units for each in scores]
    return EstimatedRate(total, *interval(errors, lengths, population))


def _warnings(tallies: Sequence[Tally], sample: list[Counts]) -> list[str]:
    found = list(dict.fromkeys(warning for each in tallies for warning in each.warnings))
    if silent := [each.name for each in tallies if each.lacks_sound]:
        found.append(
            f"The recording of {listed(silent, 3)} is missing or not yet decoded, so any speech after the last text "
            "is left out."
        )
    if untimed := [each.name for each in tallies if not all(stretch.is_timed for stretch in each.stretches)]:
        found.append(
            f"There are no times in {listed(untimed, 3)}, so the text is sampled and not the sound. Skipped speech "
            "counts only if you listen on to the next segment, and type it."
        )
    if doubtful := sum(1 for each in sample if each.is_doubtful):
        found.append(f"Text marked as doubtful is taken as it stands, in {counted(doubtful, 'stretch', 'stretches')}.")
    return found

"""One verdict for a transcript: worth correcting, or quicker to type afresh."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from inspector.backend.analysis.findings.model import Finding
from inspector.backend.analysis.words import checked_segments
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW

Advice = Literal["correct", "retype"]
TITLES: dict[Advice, str] = {"correct": "Worth correcting", "retype": "Quicker to type afresh"}

_WORDS_PER_SECOND = 2.5
_MOST = 0.5


class Verdict(NamedTuple):
    """What to do with a transcript."""

    advice: Advice
    lost: float  # the share of its words that failed, were invented or were skipped

    @property
    def title(self) -> str:
        """The advice as the user reads it."""
        return TITLES[self.advice]

    @property
    def reason(self) -> str:
        """The evidence, as a sentence."""
        if self.lost < 0.005:
            return "There is little or no sign that the recogniser failed anywhere."
        return f"The recogniser failed on, invented or skipped about {self.lost:.0%} of the words."

    def to_dict(self) -> dict[str, str | float]:
        """The verdict as plain values."""
        return {"advice": self.advice, "lost": round(self.lost, 3), "reason": self.reason}


def verdict_of(transcript: Transcript, findings: Iterable[Finding]) -> Verdict | None:
    """The verdict from the recogniser's scores and the serious findings.

    It is about the recogniser's whole output, so it does not swing as the good or the bad part gets checked. None
    where nothing is left to check, or there is nothing to judge by: without scores, fluent nonsense looks like good
    text, so the findings can condemn a file but cannot clear it.
    """
    from inspector.backend.analysis.findings.checks.failed import decoding_of

    original = transcript.original
    decoding = decoding_of(original)
    is_lost = decoding.failed[original.words.segment]
    missing = 0.0
    for each in findings:
        if each.severity == "high" and each.kind == "no_text":
            missing += each.weight * _WORDS_PER_SECOND
        elif each.severity == "high":
            rows = transcript.words.row_id[each.words.start : each.words.stop]
            is_lost[rows[rows != NO_ROW]] = True
    if not missing and (not len(is_lost) or checked_segments(transcript).all()):
        return None
    lost = float((np.count_nonzero(is_lost) + missing) / (len(is_lost) + missing))
    if lost > _MOST:
        return Verdict("retype", lost)
    is_judged = np.count_nonzero(decoding.known[original.words.segment]) > _MOST * len(is_lost)
    return Verdict("correct", lost) if is_judged else None

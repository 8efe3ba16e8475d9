"""A transcript's agenda: its serious findings, and then the stretches of its plan that lie outside them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from inspector.backend.analysis.agenda.spans import Rows, Span, covered, equal_to, on_one_clock, overlapping
from inspector.backend.analysis.findings.model import SEVERITIES
from inspector.backend.analysis.findings.packed import PackedFindings
from inspector.backend.analysis.plan.model import CAUSES, ROW, SHORTEST, Plan, Stretch
from inspector.backend.transcript.tiers import SECOND

MINUTE = 60 * SECOND
RESERVE = 3  # times as many stretches as fit are kept, to stand in for those that drop out


class Stop(NamedTuple):
    """One place to listen at."""

    stretch: Stretch
    span: Span  # on the timeline
    cost_us: int
    is_serious: bool

    @property
    def reason(self) -> str:
        """Why it is worth hearing, as a sentence."""
        return "There is a serious finding here." if self.is_serious else self.stretch.reason

    def to_dict(self) -> dict[str, Any]:
        """The stop as `token-inspector check --plan` prints it."""
        return {**self.stretch.to_dict(), "serious": self.is_serious}


@dataclass(frozen=True, eq=False)
class Agenda:
    """The places to listen at in one transcript, in order."""

    serious: Plan = field(default_factory=Plan)  # in the order of the queue
    stretches: Plan = field(default_factory=Plan)
    errors_left_out: float = 0  # expected in what there was no time for
    listened: bool = False  # the recording's speech was known

    def __len__(self) -> int:
        return len(self.serious) + len(self.stretches)

    def __iter__(self) -> Iterator[Stop]:
        for plan in (self.serious, self.stretches):
            yield from (self._stop(plan, row) for row in range(len(plan)))

    def serious_at(self, span: Span) -> Stop | None:
        """The serious finding with just this span, if there is one."""
        rows = np.flatnonzero(equal_to(self.serious.rows, span))
        return self._stop(self.serious, int(rows[0])) if len(rows) else None

    def _stop(self, plan: Plan, row: int) -> Stop:
        span = (plan.recording(row), *plan.span(row))
        return Stop(plan[row], span, int(plan.rows["cost"][row]), plan is self.serious)

    @property
    def expected_errors(self) -> float:
        """The errors that are expected at its stops."""
        return self.serious.expected_errors + self.stretches.expected_errors

    @cached_property
    def all_errors(self) -> float:
        """The errors that are expected at its stops, and in what was left out of it."""
        return self.expected_errors + self.errors_left_out

    def without(self, heard: Rows) -> Self:
        """The agenda less what has been heard.

        An edit cuts the stretches around it anew, so a stretch goes if it has any part in what was heard.
        """
        if not len(heard):
            return self
        serious = self.serious.take(~covered(self.serious.rows, heard))
        stretches = self.stretches.take(~overlapping(self.stretches.rows, heard))
        return replace(self, serious=serious, stretches=stretches)

    def shortlist(self, time_us: int) -> Self:
        """The agenda with only those stretches that have a chance of being reached in so much time."""
        return self.narrowed(self.serious, self.stretches.best(RESERVE * time_us / MINUTE))

    def narrowed(self, serious: Plan, stretches: Plan) -> Self:
        """The agenda with only some of its stops."""
        dropped = self.expected_errors - serious.expected_errors - stretches.expected_errors
        return replace(self, serious=serious, stretches=stretches, errors_left_out=self.errors_left_out + dropped)


def agenda_of(findings: PackedFindings, plan: Plan, listened: bool) -> Agenda:
    """A serious finding takes the place of the stretches that it overlaps, and the errors expected in them."""
    high = findings.rows[findings.rows["severity"] == SEVERITIES.index("high")]
    rows = np.zeros(len(high), ROW)
    for name in ("recording", "start", "end"):
        rows[name] = high[name]
    rows["cause"] = CAUSES.index("finding")
    for row in range(len(high)):  # they stand first in the queue
        finding = findings[row]
        rows["timed"][row] = finding.start_us is not None
        rows["first_word"][row] = finding.words.start
        rows["stop_word"][row] = finding.words.stop
    rows["cost"] = np.where(rows["timed"], np.maximum(rows["end"] - rows["start"], SHORTEST), SHORTEST)

    inside = overlapping(plan.rows, rows)
    starts = on_one_clock(rows)[0]
    by_time = np.argsort(starts)
    owner = by_time[starts[by_time].searchsorted(on_one_clock(plan.rows[inside])[1]) - 1]
    rows["expected_errors"] = np.bincount(owner, plan.rows["expected_errors"][inside], len(rows))
    return Agenda(replace(plan, rows=rows), plan.take(~inside), listened=listened)

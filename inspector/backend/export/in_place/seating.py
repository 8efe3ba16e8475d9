"""Which speaker's tiers each corrected segment goes to, and the times that it can have there."""

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from inspector.backend.export.in_place.branches import at_time, shared_time
from inspector.backend.export.in_place.families import Families, Family
from inspector.backend.export.in_place.plan import DoesNotFitError, Plan
from inspector.backend.export.repair import MILLISECOND
from inspector.backend.text.wording import shortened
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tier_links import Span

_TOLERATED_OVERLAP = 250 * MILLISECOND  # beyond this, two segments are really spoken at once
_MOST_LANES = 8


class Origin(NamedTuple):
    """Where a corrected segment stood in the source."""

    family: Family
    span: Span


class Seating:
    """The corrected segments, by the family that they go to. Those that have not moved are seated first."""

    def __init__(self, plan: Plan, families: Families, transcript: Transcript, origins: dict[int, Origin]) -> None:
        self._plan = plan
        self._families = families
        self._transcript = transcript
        self._origins = origins
        self._seated: dict[Family, list[tuple[Span, int]]] = {}
        self.spans: list[Span] = []  # for each row
        self.family_of: dict[int, Family] = {}

    def seat(self, resolution: int) -> None:
        """Find every segment its place."""
        moved = []
        for row, span in enumerate(self._transcript.segments.spans()):
            origin = self._origins.get(row)
            if origin and origin.span == span and origin.family.speaker == self._transcript.speaker(row):
                self.spans.append(span)
                self._seated.setdefault(origin.family, []).append((span, row))
                self.family_of[row] = origin.family
            else:
                start, end = (rounded_time(time, resolution) for time in span)
                self.spans.append((start, max(end, start + MILLISECOND)))
                moved.append(row)
        for seated in self._seated.values():
            seated.sort()
        for row in moved:
            family = self.family_of[row] = self._family_for(row)
            seated = self._seated.setdefault(family, [])
            seated.insert(bisect_left(seated, (self.spans[row], row)), (self.spans[row], row))
        for family in self._seated:
            for before, after in pairwise(self.rows_of(family)):
                self._part(before, after)

    def rows_of(self, family: Family) -> list[int]:
        """A family's segments, in the order of their times."""
        return [row for _, row in self._seated.get(family, ())]

    def _family_for(self, row: int) -> Family:
        speaker = self._transcript.speaker(row)
        home = self._origins[row].family if row in self._origins else None
        theirs = [family for family in self._families.all if family.speaker == speaker]
        for family in sorted(theirs, key=lambda each: each is not home):
            if self._has_room(family, self.spans[row]):
                return family
        where = f"“{shortened(self._transcript.segments.text(row))}” at {at_time(self.spans[row][0])}"
        if len(theirs) >= _MOST_LANES:
            raise DoesNotFitError(f"{where} overlaps too many of its speaker's segments")
        family = self._families.copy(theirs[0] if theirs else home or self._families.all[0], speaker, len(theirs))
        if theirs:
            self._plan.messages.append(
                f"{where} overlaps another of its speaker's segments. A tier cannot hold that, so it went to "
                f"“{family.speech.name}”."
            )
        return family

    def _has_room(self, family: Family, span: Span) -> bool:
        """Whether a span overlaps its neighbours so little that one of them can be shortened."""
        seated = self._seated.get(family, [])
        at = bisect_left(seated, (span, 0))
        for other, _ in seated[max(at - 1, 0) : at + 1]:
            shortest = min(span[1] - span[0], other[1] - other[0])
            if shared_time(span, other) > min(_TOLERATED_OVERLAP, shortest // 3):
                return False
        return True

    def _part(self, before: int, after: int) -> None:
        """End an overlap. The edge that the user has set stays."""
        start, end = self.spans[before]
        next_start, next_end = self.spans[after]
        if end <= next_start:
            return
        is_end_set = before not in self._origins or self._origins[before].span[1] != end
        row = after if is_end_set else before
        self.spans[row] = (end, next_end) if is_end_set else (start, next_start)
        now = "–".join(map(at_time, self.spans[row]))
        text = shortened(self._transcript.segments.text(row))
        self._plan.messages.append(f"Segment “{text}” clashed with a neighbour on its tier, and is now {now}.")


def rounded_time(time: int, resolution: int) -> int:
    """A time at the nearest step of `resolution`, and not below 0."""
    return (max(time, 0) + resolution // 2) // resolution * resolution

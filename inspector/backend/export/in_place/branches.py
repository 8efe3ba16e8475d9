"""Annotations with all that depends on them, so that they can be moved, cut and joined as a whole."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from inspector.backend.export.in_place.plan import Annotation, DoesNotFitError, Plan, PlannedTier
from inspector.backend.text.wording import clock
from inspector.backend.transcript.tier_links import Home, Span
from inspector.backend.transcript.tiers import SECOND, Timing


@dataclass(eq=False)
class Branch:
    """One annotation, and those that depend on it."""

    tier: PlannedTier
    span: Span
    text: str = ""
    home: Home | None = None  # where it stood in the source
    is_estimated: bool = False  # the file does not give both of its times
    below: dict[PlannedTier, list["Branch"]] = field(default_factory=dict)

    def walk(self) -> Iterator["Branch"]:
        """Itself and all that depends on it."""
        yield self
        for children in self.below.values():
            for child in children:
                yield from child.walk()

    def find(self, path: Iterable[PlannedTier]) -> "Branch | None":
        """The annotation that is reached by taking the first child on each of these tiers."""
        found = self
        for tier in path:
            if not found.below.get(tier):
                return None
            found = found.below[tier][0]
        return found

    def reach(self, path: Iterable[PlannedTier]) -> "Branch":
        """As `find`, but an annotation that is missing on the way is added, with no text."""
        found = self
        for tier in path:
            if not found.below.get(tier):
                found.below[tier] = [Branch(tier, found.span)]
            found = found.below[tier][0]
        return found

    def absorb(self, other: "Branch", whole: set[PlannedTier]) -> None:
        """Take over what depends on another annotation. On the `whole` tiers there is room for one child only."""
        for tier, theirs in other.below.items():
            mine = self.below.setdefault(tier, [])
            if mine and theirs and (tier in whole or tier.info.relation == "associated"):
                if tier not in whole:
                    ordered = sorted([mine[0], theirs[0]], key=start_of)
                    mine[0].text = " ".join(each.text for each in ordered if each.text.strip())
                mine[0].absorb(theirs[0], whole)
            else:
                mine[:] = sorted([*mine, *theirs], key=start_of)


def start_of(branch: Branch) -> int:
    return branch.span[0]


def middle(span: Span) -> int:
    return (span[0] + span[1]) // 2


def shared_time(first: Span, second: Span) -> int:
    """How long two spans overlap. It is negative by the length of the gap if they do not."""
    return min(first[1], second[1]) - max(first[0], second[0])


def at_time(time: int) -> str:
    """A time as messages give it."""
    return clock(time / SECOND, 3)


class Forest:
    """The annotations of some of a plan's tiers. An annotation's parent is the one that lies around it."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._parents: dict[Branch, Branch] = {}  # in the source
        self.on: dict[PlannedTier, list[Branch]] = {}  # as the source has them, row for row
        self.roots: dict[PlannedTier, list[Branch]] = {}  # as they are to be written

    def add(self, root: PlannedTier) -> None:
        """Take in an independent tier and all below it."""
        self.roots[root] = list(self._read(root))

    def _read(self, tier: PlannedTier) -> list[Branch]:
        branches = self.on[tier] = _branches_of(tier)
        starts = list(map(start_of, branches))
        for child_tier in self._plan.children(tier):
            for child in self._read(child_tier):
                at = bisect_right(starts, middle(child.span)) - 1
                if at < 0 or branches[at].span[1] < middle(child.span):
                    raise DoesNotFitError(
                        f"an annotation of “{child_tier.name}” at {at_time(child.span[0])} lies outside its parent"
                    )
                branches[at].below.setdefault(child_tier, []).append(child)
                self._parents[child] = branches[at]
        return branches

    def write(self) -> None:
        """Give the plan's tiers the items that they have here."""
        found: dict[PlannedTier, list[Branch]] = {tier: [] for tier in self.on}
        parents: dict[Branch, Branch] = {}
        for roots in self.roots.values():
            for root in roots:
                for branch in root.walk():
                    found.setdefault(branch.tier, []).append(branch)
                    parents.update((child, branch) for children in branch.below.values() for child in children)
        for tier, branches in found.items():
            tier.put(map(_as_item, branches))
            tier.is_rehung = True
            tier.unaligned = {
                after.span[0] for before, after in pairwise(branches) if before.is_estimated and after.is_estimated
            }
        for tier, branches in found.items():  # an annotation can get another parent and keep its times
            if tier.items is None and any(self._parents.get(each) is not parents.get(each) for each in branches):
                tier.items = list(map(_as_item, branches))


def _branches_of(tier: PlannedTier) -> list[Branch]:
    if tier.source is None or tier.place is None:
        return []
    if (tier.source.timing == Timing.NONE).any():
        raise DoesNotFitError(f"“{tier.name}” has annotations with no times")
    estimated = (tier.source.timing == Timing.ESTIMATED).tolist()
    branches = [
        Branch(tier, item.span, item.text, Home(tier.place, row), estimated[row])
        for row, item in enumerate(tier.source_items())
    ]
    reached = branches[0].span[0] if branches else 0
    for branch in branches:
        start, end = branch.span
        if start < reached or end <= start:
            raise DoesNotFitError(
                f"an annotation of “{tier.name}” at {at_time(start)} overlaps another or has no length"
            )
        reached = end
    return branches


def _as_item(branch: Branch) -> Annotation:
    if branch.home and branch.home.place == branch.tier.place:
        return Annotation(branch.span, branch.text, branch.home.row)
    return Annotation(branch.span, branch.text, moved_from=branch.home)

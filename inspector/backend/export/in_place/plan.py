"""A file's tiers as they are to be written: which stay as they were, which get other items, and which are new."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, count
from typing import NamedTuple

import numpy as np

from inspector.backend.transcript.build.draft import Pool
from inspector.backend.transcript.tier_links import Home, Span
from inspector.backend.transcript.tier_names import superseded_name
from inspector.backend.transcript.tiers import NO_ROW, NamedTier, TierInfo, Timing

SYMBOLIC = ("associated", "symbolic_subdivision")  # the relations of tiers that have no times of their own


class DoesNotFitError(Exception):
    """The corrections cannot go into a file's own tiers. The message is a clause that follows "because"."""


class Annotation(NamedTuple):
    """One item of a tier that is to be written."""

    span: Span
    text: str
    was: int | None = None  # the row that it continues in the source's tier, whose id and dependents it keeps
    moved_from: Home | None = None  # the same, if it comes from another tier


@dataclass(eq=False)
class PlannedTier:
    """One tier of the file that is to be written."""

    info: TierInfo
    source: NamedTier | None = None  # None for a new tier
    place: int | None = None  # of `source`, among the file's tiers
    items: list[Annotation] | None = None  # None while they are the source's
    has_new_parent: bool = False
    points: bool = False  # it is a new tier of points
    is_rehung: bool = False  # its items may lie under other annotations of its parent than they did
    like: int | None = None  # the place of the tier whose type and language a new one has
    unaligned: set[int] = field(default_factory=set)  # the boundaries in a subdivision that are only estimates

    @property
    def name(self) -> str:
        return self.info.name

    @property
    def is_changed(self) -> bool:
        """Whether it differs from the source's tier in any way."""
        return self.source is None or self.items is not None or self.info != self.source.info

    def source_items(self) -> list[Annotation]:
        """The items that it had in the source."""
        if self.source is None:
            return []
        return list(map(Annotation, self.source.spans(), self.source.texts(), count()))

    def put(self, items: Iterable[Annotation]) -> None:
        """Make these its items."""
        ordered = sorted(items, key=lambda item: item.span[0])
        is_as_before = self.source is not None and not self.has_new_parent and set(ordered) == set(self.source_items())
        self.items = None if is_as_before else ordered

    def count_changes(self) -> int:
        """How many of its items were added, removed, retyped or moved."""
        if self.items is None:
            return 0
        before = self.source_items()
        continued = sum(item.was is not None for item in self.items)
        if self.info.relation in SYMBOLIC:  # their times only follow their parents'
            changed = sum(item.was is None or item.text != before[item.was].text for item in self.items)
        else:
            changed = len(set(self.items) - set(before))
        return changed + len(before) - continued

    def as_named_tier(self) -> NamedTier:
        """The tier as a transcript would hold it."""
        if self.items is None and self.source is not None:
            return replace(self.source, info=self.info)
        items = self.items or []
        spans = np.array([item.span for item in items], np.int64).reshape(-1, 2)
        timing = np.full(len(items), Timing.EDITED, np.uint8)
        pool = Pool[str]()
        label = pool.numbers(item.text for item in items)
        return NamedTier(
            row_id=np.full(len(items), NO_ROW, np.int32),
            start=spans[:, 0],
            end=spans[:, 1],
            timing=timing,
            confidence=np.full(len(items), np.nan),
            label=label,
            labels=tuple(pool),
            info=self.info,
            points=self.points,
        )


class Plan:
    """All the tiers that are to be written, and a sentence for each thing that the user should know about them."""

    def __init__(self, tiers: Sequence[NamedTier]) -> None:
        self.own = [PlannedTier(tier.info, tier, place) for place, tier in enumerate(tiers)]
        self.new_speech: list[PlannedTier] = []
        self.new_copies: list[PlannedTier] = []  # made like the file's own, as for a new speaker
        self.new_notes: list[PlannedTier] = []
        self.messages: list[str] = []
        self.loses_text = False  # carrying it out would drop an annotation that the user never saw as a note

    @property
    def tiers(self) -> list[PlannedTier]:
        """In the order to write them. New speech comes first, and new notes last."""
        return [*self.new_speech, *self.own, *self.new_copies, *self.new_notes]

    def children(self, parent: PlannedTier) -> list[PlannedTier]:
        """The tiers that depend directly on one."""
        return [tier for tier in self.tiers if tier.info.parent == parent.name and tier is not parent]

    def descendants(self, top: PlannedTier) -> list[PlannedTier]:
        """A tier and all that depend on it, each after its parent."""
        found = [top]
        for tier in found:
            found += [child for child in self.children(tier) if child not in found]
        return found

    def free_name(self, name: str) -> str:
        """The name or, if a tier has it already, the name with a number."""
        taken = {tier.name for tier in self.tiers}
        numbered = (f"{name} {number}" for number in count(2))
        return next(each for each in chain([name], numbered) if each not in taken)

    def add(self, info: TierInfo, is_speech: bool = False) -> PlannedTier:
        """A tier to fill: an empty one of that name if it suits, or else a new one, for which others make way."""
        for tier in self.tiers:
            if tier.name == info.name:
                if _is_vacant(tier, info):
                    return tier
                self.supersede(tier)
        tier = PlannedTier(info, items=[])
        (self.new_speech if is_speech else self.new_notes).append(tier)
        return tier

    def supersede(self, tier: PlannedTier) -> None:
        """Rename a tier so that it is not read as speech or notes again."""
        taken = {each.name for each in self.tiers}
        names = (superseded_name(tier.name, number) for number in count(1))
        self.rename(tier, next(name for name in names if name not in taken))

    def claim(self, tier: PlannedTier, name: str) -> None:
        """Give a tier another name, even if one that has it must make way."""
        for other in self.tiers:
            if other.name == name and other is not tier:
                self.supersede(other)
        self.rename(tier, name)

    def rename(self, tier: PlannedTier, name: str) -> None:
        """Give a tier another name, and keep its children with it."""
        self.messages.append(f"The tier “{tier.name}” is now “{name}”.")
        for child in self.children(tier):
            child.info = child.info._replace(parent=name)
        tier.info = tier.info._replace(name=name)

    def strands_annotations(self) -> bool:
        """Whether a tier that stays as it was has an annotation whose parent would go, or move from around it."""
        for parent in self.own:
            if parent.items is None:
                continue
            for child in self.children(parent):
                if child.source is not None and child.items is None and _is_stranded(child.source, parent):
                    return True
        return False


class Stretches:
    """Spans of time, for asking what lies in them."""

    def __init__(self, spans: Iterable[Span]) -> None:
        ordered = sorted(spans)
        self._starts = [start for start, _ in ordered]
        self._reach = list(accumulate((end for _, end in ordered), max))

    def overlap(self, span: Span) -> bool:
        """Whether any of them shares some time with a span."""
        before_end = bisect_left(self._starts, span[1])
        return before_end > 0 and self._reach[before_end - 1] > span[0]

    def hold(self, span: Span) -> bool:
        """Whether a span lies wholly in one of them."""
        up_to_start = bisect_right(self._starts, span[0])
        return up_to_start > 0 and self._reach[up_to_start - 1] >= span[1]


def _is_vacant(tier: PlannedTier, wanted: TierInfo) -> bool:
    if tier.source is None or tier.source.points or len(tier.source) or tier.items:
        return False
    return tier.info.relation == "root" or (tier.info.parent, tier.info.relation) == (wanted.parent, wanted.relation)


def _is_stranded(child: NamedTier, parent: PlannedTier) -> bool:
    now = {item.was: item.span for item in parent.items or ()}
    before = parent.source_items()
    gone = [item.span for item in before if item.was not in now]
    moved = [item.span for item in before if item.was in now and now[item.was] != item.span]
    if child.info.relation == "included":  # it belongs to whichever annotation lies around it
        changed = Stretches(gone + moved)
        around = Stretches(item.span for item in parent.items or ())
        return any(changed.hold(span) and not around.hold(span) for span in child.spans())
    lost = Stretches(gone + moved if child.info.relation == "time_subdivision" else gone)
    return any(map(lost.hold, child.spans()))

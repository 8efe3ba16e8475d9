"""Changing someone's own TextGrid to match a plan, with all else in it left as it is."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from inspector.backend.export.in_place.plan import PlannedTier
from inspector.backend.formats.exchange.textgrid import Grid, GridTier
from inspector.backend.formats.exchange.trigraphs import from_trigraphs
from inspector.backend.transcript.tiers import SECOND

Interval = tuple[float, float, str]


def rewritten(grid: Grid, tiers: list[PlannedTier], label: Callable[[str], str]) -> Grid:
    """A TextGrid with these tiers. `label` spells a new text for Praat; the others keep their spelling."""
    changed = [tier for tier in tiers if tier.items is not None]
    exact = _exact_times(grid) if changed else {}
    intervals = {tier: _intervals(grid, tier, exact, label) for tier in changed}
    start = min([grid.start, *(each[0][0] for each in intervals.values() if each)])
    end = max([grid.end, *(each[-1][1] for each in intervals.values() if each)])
    written = []
    for tier in tiers:
        own = None if tier.place is None else grid.tiers[tier.place]
        if own and tier not in intervals:
            written.append(own._replace(name=tier.name))
        elif own and own.points:
            written.append(own._replace(name=tier.name, items=intervals[tier]))
        elif tier.points:
            written.append(GridTier(tier.name, True, start, end, intervals[tier]))
        else:
            written.append(with_gaps(tier.name, intervals[tier], start, end, _bare_boundaries(own) if own else ()))
    return Grid(start, end, written)


def with_gaps(
    name: str, intervals: Iterable[Interval], first: float, last: float, boundaries: Sequence[float] = ()
) -> GridTier:
    """A tier whose intervals touch and span the file, as Praat's must. Gaps are filled, and cut at `boundaries`."""
    items: list[Interval] = []
    reached = first
    waiting = sorted(boundaries, reverse=True)
    for start, end, text in [*intervals, (last, last, "")]:
        while waiting and waiting[-1] < start:
            if (boundary := waiting.pop()) > reached:
                items.append((reached, boundary, ""))
                reached = boundary
        if start > reached:
            items.append((reached, start, ""))
        items.append((start, end, text))
        reached = end
    items.pop()  # the one at `last` only closed the final gap
    return GridTier(name, False, first, max(items[-1][1], last) if items else last, items)


def _exact_times(grid: Grid) -> dict[int, float]:
    """The file's own figure for each time in microseconds, so that boundaries which matched still do."""
    return {round(time * SECOND): time for tier in grid.tiers for item in tier.items for time in item[:2]}


def _intervals(grid: Grid, tier: PlannedTier, exact: dict[int, float], label: Callable[[str], str]) -> list[Interval]:
    own = [] if tier.place is None else grid.tiers[tier.place].items
    spelt = {from_trigraphs(text): text for _, _, text in own}
    return [
        (exact.get(start, start / SECOND), exact.get(end, end / SECOND), spelt.get(text) or label(text))
        for (start, end), text, *_ in tier.items or ()
    ]


def _bare_boundaries(tier: GridTier) -> list[float]:
    """The boundaries between two empty intervals, such as a user sets before typing."""
    return [after[0] for before, after in pairwise(tier.items) if not before[2].strip() and not after[2].strip()]

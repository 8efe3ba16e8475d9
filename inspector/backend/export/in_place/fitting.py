"""Times that keep ELAN's rules: no overlap in a tier, children within their parent, subdivisions with no gaps."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from inspector.backend.export.in_place.branches import Branch, at_time, shared_time, start_of
from inspector.backend.export.in_place.plan import DoesNotFitError, PlannedTier
from inspector.backend.export.repair import MILLISECOND
from inspector.backend.transcript.pause_labels import is_pause
from inspector.backend.transcript.tier_links import Span

_ROUNDING = 2  # microseconds by which the reader's equal shares may differ from ours
_VISIBLE = 20 * MILLISECOND  # what an annotation is given if it has no length left


def fit(branch: Branch, whole: set[PlannedTier], resolution: int) -> None:
    """Bring all that depends on an annotation inside it. On the `whole` tiers, a child has just its parent's times."""
    for tier, children in branch.below.items():
        if not children:
            continue
        spans = [child.span for child in children]
        if tier in whole or tier.info.relation == "associated":
            spans = [branch.span]
        elif tier.info.relation == "symbolic_subdivision":
            spans = _equal_shares(branch.span, spans)
        else:
            spans = inside(branch.span, spans, resolution)
            if tier.info.relation == "time_subdivision":
                spans = list(pairwise([branch.span[0], *(start for start, _ in spans[1:]), branch.span[1]]))
        for child, span in zip(children, spans, strict=True):
            child.span = span
            fit(child, whole, resolution)


def _equal_shares(parent: Span, spans: list[Span]) -> list[Span]:
    start, end = parent
    shares = list(pairwise(start + (end - start) * at // len(spans) for at in range(len(spans) + 1)))
    drift = (abs(old - new) for pair in zip(spans, shares, strict=True) for old, new in zip(*pair, strict=True))
    return spans if max(drift) <= _ROUNDING else shares


def inside(parent: Span, spans: list[Span], resolution: int) -> list[Span]:
    """The spans in their order within a parent, each with a length. Those that are so already do not move."""
    edges = [parent[0], *(edge for span in spans for edge in span), parent[1]]
    if edges == sorted(edges) and all(start < end for start, end in spans):
        return spans
    share = (parent[1] - parent[0]) // len(spans)
    if share < resolution:
        raise DoesNotFitError(f"the segment at {at_time(parent[0])} is too short for the annotations under it")
    if 2 * sum(shared_time(parent, span) < 0 for span in spans) > len(spans):
        spans = _scaled(spans, parent, resolution)
    least = min(_VISIBLE, share - share % resolution)
    lengths = [min(end - start, least) if end > start else least for start, end in spans]
    starts = []
    earliest = parent[0]
    for (start, _), length in zip(spans, lengths, strict=True):
        starts.append(max(start, earliest))
        earliest = starts[-1] + length
    found = []
    latest = parent[1]
    for start, (_, end), length in reversed(list(zip(starts, spans, lengths, strict=True))):
        end = min(max(end, start + length), latest)
        latest = min(start, end - length)
        found.append((latest, end))
    return found[::-1]


def _scaled(spans: list[Span], parent: Span, resolution: int) -> list[Span]:
    """The spans stretched over a parent that has moved away from them."""
    first = min(start for start, _ in spans)
    length = max(max(end for _, end in spans) - first, 1)

    def moved(time: int) -> int:
        return parent[0] + (time - first) * (parent[1] - parent[0]) // length // resolution * resolution

    return [(moved(start), moved(end)) for start, end in spans]


def settled(wanted: list[Branch], others: list[Branch], whole: set[PlannedTier], resolution: int) -> list[Branch]:
    """One tier's annotations. Those `wanted` follow one another, and the others keep what time is left to them.

    One with no time left hands what depends on it to the annotation that has taken its place.
    """
    starts = list(map(start_of, wanted))
    ends = [each.span[1] for each in wanted]
    kept = []
    for other in others:
        in_the_way = wanted[bisect_right(ends, other.span[0]) : bisect_left(starts, other.span[1])]
        if not in_the_way:
            kept.append(other)
            continue
        edges = [other.span[0], *(edge for each in in_the_way for edge in each.span), other.span[1]]
        start, end = max(zip(edges[::2], edges[1::2], strict=True), key=lambda gap: gap[1] - gap[0])
        if end - start >= _VISIBLE:
            other.span = (start, end)
            fit(other, whole, resolution)
            kept.append(other)
        elif holds_text(other):
            in_the_way[0].absorb(other, whole)
            fit(in_the_way[0], whole, resolution)
    return sorted([*wanted, *kept], key=start_of)


def holds_text(branch: Branch, apart_from: set[PlannedTier] | None = None) -> bool:
    """Whether an annotation or one below it says anything, on other tiers than these."""
    said = (each for each in branch.walk() if each.text.strip() and not is_pause(each.text))
    return any(each.tier not in (apart_from or ()) for each in said)

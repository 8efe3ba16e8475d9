"""Choosing from each `{ a / b }` the option that leaves the fewest errors."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from inspector.backend.transcript.tiers import Indexes, Mask

Bounds = Sequence[int]  # option `n` has the words from `bounds[n]` up to `bounds[n + 1]`
_EXACT = 4_000_000  # cells of the table; a longer text is cut first
_PART = 400  # words


def first_options(size: int, alternations: Sequence[Bounds]) -> Mask:
    kept = np.ones(size, bool)
    for bounds in alternations:
        kept[bounds[1] : bounds[-1]] = False
    return kept


def best_options(reference: Indexes, alternations: Sequence[Bounds], hypothesis: Indexes, keys: Sequence[str]) -> Mask:
    """Which words of the reference remain."""
    kept = np.ones(len(reference), bool)
    starts = [bounds[0] for bounds in alternations]
    for (first, low), (stop, high) in pairwise(_cuts(reference, alternations, hypothesis)):
        if inside := alternations[bisect_left(starts, first) : bisect_left(starts, stop)]:
            shifted = [[edge - first for edge in bounds] for bounds in inside]
            kept[first:stop] = _solve(reference[first:stop], shifted, hypothesis[low:high], keys)
    return kept


def _cuts(reference: Indexes, alternations: Sequence[Bounds], hypothesis: Indexes) -> Iterator[tuple[int, int]]:
    """In the middle of the longest stretches where the two agree, which no choice of options is likely to move."""
    yield 0, 0
    if len(reference) * len(hypothesis) > _EXACT:
        places = np.flatnonzero(first_options(len(reference), alternations))
        free = np.ones(len(reference), bool)
        for bounds in alternations:
            free[bounds[0] : bounds[-1]] = False
        partner, worth = np.zeros((2, len(places)), np.int64)
        for tag, first, stop, low, high in Levenshtein.opcodes(
            reference[places].tolist(), hypothesis.tolist(), score_hint=len(places) // 8
        ).as_list():
            steps = np.arange(stop - first)
            partner[first:stop] = low + steps * (high > low)
            worth[first:stop] = 1 + np.minimum(steps + 1, stop - first - steps) * (tag == "equal")
        worth *= free[places]
        for start in range(_PART // 2, len(places), _PART):
            if worth[at := start + int(worth[start : start + _PART].argmax())]:
                yield int(places[at]), int(partner[at])
    yield len(reference), len(hypothesis)


def _advanced(costs: NDArray[np.int64], words: Indexes, hypothesis: Indexes) -> NDArray[np.int64]:
    """The edit distance to each prefix of the hypothesis, after these further words."""
    steps = np.arange(len(costs))
    for word in words.tolist():
        row = costs + 1
        np.minimum(row[1:], costs[:-1] + (hypothesis != word), out=row[1:])
        costs = np.minimum.accumulate(row - steps) + steps
    return costs


def _solve(reference: Indexes, alternations: Sequence[Bounds], hypothesis: Indexes, keys: Sequence[str]) -> Mask:
    """Forwards for the best cost up to each alternation, and then backwards, choosing."""
    costs = np.arange(len(hypothesis) + 1)
    before: list[NDArray[np.int64]] = []
    done = 0
    for bounds in alternations:
        before.append(costs := _advanced(costs, reference[done : bounds[0]], hypothesis))
        costs = np.min([_advanced(costs, reference[a:b], hypothesis) for a, b in pairwise(bounds)], axis=0)
        done = bounds[-1]
    kept = np.ones(len(reference), bool)
    backwards = hypothesis[::-1]
    rest = np.arange(len(hypothesis) + 1)
    done = len(reference)
    for bounds, costs in zip(alternations[::-1], before[::-1], strict=True):
        rest = _advanced(rest, reference[bounds[-1] : done][::-1], backwards)
        ranked = []
        for at, (a, b) in enumerate(pairwise(bounds)):
            after = _advanced(rest, reference[a:b][::-1], backwards)
            place = int((totals := costs + after[::-1]).argmin())
            # Of options that are equally wrong, the nearest in spelling was most likely meant.
            spelt = (" ".join(keys[key] for key in each) for each in (reference[a:b], hypothesis[place:][: b - a]))
            ranked.append((int(totals[place]), Levenshtein.distance(*spelt), at, after))
        _, _, at, rest = min(ranked)
        kept[bounds[0] : bounds[at]] = kept[bounds[at + 1] : bounds[-1]] = False
        done = bounds[0]
    return kept

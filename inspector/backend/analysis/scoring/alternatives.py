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
    """Which of `size` words remain if each alternation takes its first option."""
    kept = np.ones(size, bool)
    for bounds in alternations:
        kept[bounds[1] : bounds[-1]] = False
    return kept


def best_options(reference: Indexes, alternations: Sequence[Bounds], hypothesis: Indexes, keys: Sequence[str]) -> Mask:
    """Which words of the reference remain if each alternation takes the option that best fits the hypothesis."""
    kept = np.ones(len(reference), bool)
    starts = [bounds[0] for bounds in alternations]
    for (first, low), (stop, high) in pairwise(_cuts(reference, alternations, hypothesis)):
        if inside := alternations[bisect_left(starts, first) : bisect_left(starts, stop)]:
            shifted = [[edge - first for edge in bounds] for bounds in inside]
            kept[first:stop] = _solve(reference[first:stop], shifted, hypothesis[low:high], keys)
    return kept


def _cuts(reference: Indexes, alternations: Sequence[Bounds], hypothesis: Indexes) -> Iterator[tuple[int, int]]:
    """Places in the reference and in the hypothesis that part them into pieces small enough to solve exactly."""
    yield 0, 0
    if len(reference) * len(hypothesis) > _EXACT:
        yield from _inner_cuts(reference, alternations, hypothesis)
    yield len(reference), len(hypothesis)


def _inner_cuts(reference: Indexes, alternations: Sequence[Bounds], hypothesis: Indexes) -> Iterator[tuple[int, int]]:
    """In the middle of the longest stretches where the two agree, which no choice of options is likely to move."""
    places = np.flatnonzero(first_options(len(reference), alternations))
    partner = np.zeros(len(places), np.int64)  # the place in the hypothesis that each word faces
    safety = np.ones(len(places), np.int64)  # greater the deeper a word lies in agreement, and 0 for no cut
    blocks = Levenshtein.opcodes(reference[places].tolist(), hypothesis.tolist(), score_hint=len(places) // 8)
    for tag, first, stop, low, high in blocks.as_list():
        steps = np.arange(stop - first)
        partner[first:stop] = low + steps if high > low else low
        if tag == "equal":
            safety[first:stop] += np.minimum(steps + 1, stop - first - steps)
    in_alternation = np.zeros(len(reference), bool)
    for bounds in alternations:
        in_alternation[bounds[0] : bounds[-1]] = True
    safety[in_alternation[places]] = 0
    for start in range(_PART // 2, len(places), _PART):
        best = start + int(safety[start : start + _PART].argmax())
        if safety[best]:
            yield int(places[best]), int(partner[best])


def _advanced(costs: NDArray[np.int64], words: Indexes, hypothesis: Indexes) -> NDArray[np.int64]:
    """The edit distance to each prefix of the hypothesis, after these further words."""
    steps = np.arange(len(costs))
    for word in words.tolist():
        row = costs + 1  # the word is deleted
        paired = np.where(hypothesis == word, costs[:-1], costs[:-1] + 1)
        np.minimum(row[1:], paired, out=row[1:])  # or paired with one of the hypothesis
        costs = np.minimum.accumulate(row - steps) + steps  # and others are inserted after it
    return costs


def _solve(reference: Indexes, alternations: Sequence[Bounds], hypothesis: Indexes, keys: Sequence[str]) -> Mask:
    """Forwards for the best cost up to each alternation, and then backwards, choosing."""
    costs = np.arange(len(hypothesis) + 1)
    before: list[NDArray[np.int64]] = []
    done = 0
    for bounds in alternations:
        costs = _advanced(costs, reference[done : bounds[0]], hypothesis)
        before.append(costs)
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
            totals = costs + after[::-1]
            place = int(totals.argmin())
            # Of options that are equally wrong, the nearest in spelling was most likely meant.
            option = " ".join(keys[key] for key in reference[a:b])
            facing = " ".join(keys[key] for key in hypothesis[place : place + b - a])
            ranked.append((int(totals[place]), Levenshtein.distance(option, facing), at, after))
        _, _, at, rest = min(ranked)
        kept[bounds[0] : bounds[at]] = False
        kept[bounds[at + 1] : bounds[-1]] = False
        done = bounds[0]
    return kept

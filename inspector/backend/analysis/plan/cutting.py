"""Cutting a recording into stretches, so that the errors which lie close together are heard together."""

import numpy as np
from numpy.typing import NDArray

from inspector.backend.analysis.arrays import nearest_places
from inspector.backend.analysis.plan.expected import Expected
from inspector.backend.analysis.plan.model import CAUSES, ROW, SHORTEST
from inspector.backend.audio.speech import Stretches
from inspector.backend.base.sums import sums_before
from inspector.backend.transcript.tiers import NO_ROW, SECOND, Floats, Mask, Times

Rows = NDArray[np.intp]

_LONGEST_OVERLAP = 8 * SECOND  # words that overlap without end, as in rolling captions, are cut after this long
_AIM = SHORTEST + 2 * SECOND // 5  # the most that a candidate lasts: with whole words, most then last about SHORTEST
_ROUNDS = 8  # real files need fewer; scores that only ever rise would need one for each stretch
_MOST_UNITS = 24  # in one stretch, which bounds the work where a file crams many words into a moment


def stretches_of(expected: Expected, settled: Stretches) -> NDArray[np.void]:
    """Plan rows in order of time, on the clock of `expected`. None reaches across a pause that is `settled`."""
    if not len(expected.start):
        return np.zeros(0, ROW)
    expected = expected.take(np.argsort(expected.start, kind="stable"))
    first_item, start, end = _units(expected)
    opens = np.append(True, settled.within(end[:-1], start[1:]) > 0)
    first = _best_cuts(start, end, np.add.reduceat(expected.errors, first_item), opens)
    last = np.append(first[1:], len(start)) - 1

    rows = np.zeros(len(first), ROW)
    rows["start"] = start[first]
    rows["end"] = end[last]
    rows["cost"] = np.maximum(end[last] - start[first], SHORTEST)
    _describe(rows, expected, first_item[first])
    return rows


def _units(expected: Expected) -> tuple[Rows, Times, Times]:
    """What no cut may part: a word, or words that overlap. Gives each one's first item, its start and its end."""
    start = expected.start
    reach = np.maximum.accumulate(expected.end)
    opens = np.append(True, start[1:] >= reach[:-1])
    since_open = (start - start[nearest_places(opens)[0]]) // _LONGEST_OVERLAP
    opens[1:] |= since_open[1:] != since_open[:-1]
    opens[1:] &= start[1:] > start[:-1]  # a word of no length goes with the next
    first = np.flatnonzero(opens)
    end = np.maximum.reduceat(expected.end, first)
    # Where nothing follows at once, such a word gets a moment of its own.
    end = np.maximum(end, start[first] + SECOND // 10)
    end[:-1] = np.minimum(end[:-1], start[first[1:]])
    return first, start[first], end


def _best_cuts(start: Times, end: Times, errors: Floats, opens: Mask) -> Rows:
    """The first unit of each stretch.

    Every unit starts a candidate of about the shortest length. The best is taken, then the best of what is left, and
    so on. One round takes all candidates at once that are better than each of those they overlap.
    """
    free = np.arange(len(start))
    errors_before = sums_before(errors)
    fitting = np.clip(end.searchsorted(start + _AIM, "right"), free + 1, free + _MOST_UNITS)
    cuts = np.append(opens, True)
    for _ in range(_ROUNDS):
        if not len(free):
            break
        edges = np.flatnonzero(cuts)
        stop = np.minimum(fitting[free], edges[edges.searchsorted(free, "right")])
        worth = (errors_before[stop] - errors_before[free]) / np.maximum(end[stop - 1] - start[free], SHORTEST)
        wins = _beats_its_rivals(free, stop, worth)
        cuts[free[wins]] = True
        cuts[stop[wins]] = True
        taken_until = np.maximum.accumulate(np.where(wins, stop, 0))
        free = free[free >= taken_until]
    # Whatever is left is cut by the clock.
    cuts[free[np.diff(start[free] // SHORTEST, prepend=-1) != 0]] = True
    return np.flatnonzero(cuts[:-1])


def _beats_its_rivals(first: Rows, stop: Rows, worth: Floats) -> Mask:
    """For each candidate, whether it is worth more than all that it overlaps. Of equal ones, the earlier wins."""
    wins = np.ones(len(first), bool)
    earlier = np.arange(len(first))
    step = 0
    while len(earlier):
        step += 1
        earlier = earlier[earlier + step < len(first)]
        earlier = earlier[first[earlier + step] < stop[earlier]]
        later_is_better = worth[earlier + step] > worth[earlier]
        wins[np.where(later_is_better, earlier, earlier + step)] = False
    return wins


def _describe(rows: NDArray[np.void], expected: Expected, first_item: Rows) -> None:
    """Fill in each stretch's errors, their main cause and its words."""
    owner = np.arange(len(rows)).repeat(np.diff(first_item, append=len(expected.start)))
    by_cause = np.bincount(owner * len(CAUSES) + expected.cause, expected.errors, len(rows) * len(CAUSES))
    by_cause = by_cause.reshape(len(rows), len(CAUSES))
    rows["expected_errors"] = by_cause.sum(axis=1)
    rows["cause"] = by_cause.argmax(axis=1)
    stop_word = np.maximum.reduceat(expected.word, first_item) + 1
    first_word = np.minimum.reduceat(np.where(expected.word == NO_ROW, stop_word[owner], expected.word), first_item)
    rows["first_word"] = first_word
    rows["stop_word"] = stop_word

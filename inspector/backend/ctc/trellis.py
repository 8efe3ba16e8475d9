"""All the ways in which frames can spell a text: their total probability, and the likeliest one.

A path goes through the states blank, first piece, blank, second piece and so on, one step or none in each frame. It
may leap over a blank, except between two equal pieces, which would then merge.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from inspector.backend.ctc.frames import Scores

MAX_CELLS = 50_000_000  # frames times states, which is over three minutes of fluent speech


def log_probability(frames: Scores, columns: Sequence[int], blank: int) -> float:
    """Of these pieces over all these frames of log-probabilities. It is -inf if there are too few frames."""
    states, leap_cost = _states(columns, blank)
    reached = _before_first_frame(len(states))
    for frame in frames:
        stay, step, leap = _ways_in(reached, leap_cost)
        reached[2:] = np.logaddexp(np.logaddexp(stay, step), leap) + frame[states]
    return float(np.logaddexp(reached[-1], reached[-2]))


def forced_alignment(frames: Scores, columns: Sequence[int], blank: int) -> NDArray[np.intp] | None:
    """For each piece, its first frame and the one after its last on the likeliest path. None if there is no path."""
    states, leap_cost = _states(columns, blank)
    reached = _before_first_frame(len(states))
    moves = np.empty((len(frames), len(states)), np.int8)  # how many states the best way in came forward
    for at, frame in enumerate(frames):
        ways = np.stack(_ways_in(reached, leap_cost))
        moves[at] = ways.argmax(axis=0)
        reached[2:] = ways.max(axis=0) + frame[states]
    if max(reached[-2:]) == -np.inf:
        return None
    state = len(states) - (1 if reached[-1] >= reached[-2] else 2)
    path = np.empty(len(frames), np.intp)
    for at in reversed(range(len(frames))):
        path[at] = state
        state -= int(moves[at, state])
    pieces = np.arange(1, len(states), 2)
    return np.column_stack((path.searchsorted(pieces, "left"), path.searchsorted(pieces, "right")))


def _states(columns: Sequence[int], blank: int) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The column of each state, and 0 or -inf for whether it can be reached by a leap."""
    states = np.full(2 * len(columns) + 1, blank)
    states[1::2] = columns
    leap_cost = np.full(len(states), -np.inf)
    leap_cost[2:][states[2:] != states[:-2]] = 0
    return states, leap_cost


def _before_first_frame(states: int) -> NDArray[np.float64]:
    """The log-probability of each state, after two that are never reached, so that every state has two before it."""
    reached = np.full(states + 2, -np.inf)
    reached[2] = 0
    return reached


def _ways_in(reached: NDArray[np.float64], leap_cost: NDArray[np.float64]) -> tuple[NDArray[np.float64], ...]:
    return reached[2:], reached[1:-1], reached[:-2] + leap_cost

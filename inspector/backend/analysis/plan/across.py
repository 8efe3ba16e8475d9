"""One plan for many transcripts: the best 30 minutes of these 20 hours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.analysis.plan.model import ROW, Plan, count_within, errors_per_second


class Picks(NamedTuple):
    """Stretches of several plans, best first. Number `n` is `plans[plan[n]][row[n]]`."""

    plan: NDArray[np.intp]
    row: NDArray[np.intp]
    cost_us: int
    expected_errors: float


def best_across(plans: Sequence[Plan], minutes: float) -> Picks:
    """The best stretches of all these plans that can be heard in so many minutes.

    Each plan may first be cut down to its own `best(minutes)`, which spares memory.
    """
    rows = np.concatenate([np.zeros(0, ROW), *(plan.rows for plan in plans)])
    owner = np.arange(len(plans)).repeat([len(plan) for plan in plans])
    order = np.argsort(-errors_per_second(rows), kind="stable")
    order = order[: count_within(rows["cost"][order], minutes)]
    picked = Plan(rows[order])
    own_row = order - owner.searchsorted(owner[order])
    return Picks(owner[order], own_row, picked.cost_us, picked.expected_errors)

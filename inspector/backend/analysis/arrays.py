"""Names for the array idioms that findings and scoring share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspector.backend.transcript.tiers import NO_ROW, Mask


def looked_up(column: NDArray[Any], rows: NDArray[Any], missing: Any = NO_ROW) -> NDArray[Any]:
    """`column[rows]`, with `missing` wherever the row is NO_ROW, which as an index means the last place."""
    values: NDArray[Any] = np.append(column, missing)[rows]
    return values


def nearest_places(mask: Mask) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each place, the last true one up to it, or else -1, and the first true one from it on, or else the length."""
    places = np.arange(len(mask))
    before = np.maximum.accumulate(np.where(mask, places, -1))
    after = np.minimum.accumulate(np.where(mask, places, len(mask))[::-1])[::-1]
    return before, after


def runs(mask: Mask, opens: Mask | None = None) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first row of each run of true rows, and the row after its last. A run also ends where `opens` starts one."""
    continues = np.zeros(len(mask) + 1, bool)
    continues[1:-1] = mask[1:] & mask[:-1]
    if opens is not None:
        continues[1:-1] &= ~opens[1:]
    first = np.flatnonzero(mask & ~continues[:-1])
    last = np.flatnonzero(mask & ~continues[1:])
    return first, last + 1


def ranges(mask: Mask, opens: Mask | None = None) -> list[range]:
    """As `runs`, with a range for each run."""
    first, stop = runs(mask, opens)
    return list(map(range, first.tolist(), stop.tolist()))

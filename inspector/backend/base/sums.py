"""Running totals, from which the sum of any stretch is one subtraction."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def sums_before(values: NDArray[Any]) -> NDArray[Any]:
    """Running totals from 0, so that `values[a:b]` adds up to `sums[b] - sums[a]`."""
    return np.concatenate(([0], np.cumsum(values)))

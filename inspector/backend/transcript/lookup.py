"""Following a column of row numbers, some of which point nowhere."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def values_at(column: NDArray[Any], rows: NDArray[Any], default: float) -> NDArray[Any]:
    """The column's value in each of these rows, and the default where the row is NO_ROW.

    NO_ROW is -1, so it picks the default once that has been put after the last value.
    """
    values: NDArray[Any] = np.append(column, np.array(default, column.dtype))[rows]
    return values

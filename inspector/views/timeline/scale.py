"""The arithmetic between times and pixels."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from inspector.backend.text.wording import clock
from inspector.backend.transcript.tiers import SECOND, Times

GUTTER = 96  # for the lanes' names
MARGIN = 12
_STEPS_S = (
    0.001,
    0.002,
    0.005,
    0.01,
    0.02,
    0.05,
    0.1,
    0.2,
    0.5,
    1,
    2,
    5,
    10,
    15,
    30,
    60,
    120,
    300,
    600,
    900,
    1800,
    3600,
)


class Scale(NamedTuple):
    """A stretch of time, laid over a width in pixels."""

    start: int
    end: int
    width: int  # of the stretch right of the gutter

    @classmethod
    def across(cls, start: int, end: int, widget_width: int) -> "Scale":
        return cls(start, end, max(widget_width - GUTTER - MARGIN, 1))

    @property
    def per_pixel(self) -> float:
        return (self.end - self.start) / self.width

    @property
    def right(self) -> int:
        return GUTTER + self.width

    def x(self, time: Any) -> Any:
        """For a time or an array of them. Held just outside the view, because Qt's coordinates overflow."""
        return np.minimum(np.maximum((time - self.start) / self.per_pixel, -8), self.width + 8) + GUTTER

    def time(self, x: float) -> int:
        return round(self.start + (x - GUTTER) * self.per_pixel)

    def pixel_edges(self) -> Times:
        return np.linspace(self.start, self.end, self.width + 1).astype(np.int64)

    def ticks(self, timed: bool, spacing: int = 96) -> Iterator[tuple[float, str]]:
        least = self.per_pixel * spacing / SECOND
        if timed and least <= _STEPS_S[-1]:
            step = next(each for each in _STEPS_S if each >= least)
        else:
            unit = 3600 if timed else 1
            power = 10 ** max(math.floor(math.log10(least / unit)), 0)
            step = next(each * power * unit for each in (1, 2, 5, 10) if each * power * unit >= least)
        decimals = max(math.ceil(-math.log10(step)), 0)
        for number in range(math.ceil(self.start / SECOND / step), math.floor(self.end / SECOND / step) + 1):
            seconds = number * step
            yield float(self.x(seconds * SECOND)), clock(seconds, decimals) if timed else f"{seconds + 1:,}"

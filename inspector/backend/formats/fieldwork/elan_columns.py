"""Which columns of ELAN's tab-delimited export hold which times.

A row has up to two names (tier and participant), then its times, then its texts. The times are any of begin, end and
duration, in that order, each written in the same choice of up to four notations.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from inspector.backend.formats.delimited import Row
from inspector.backend.text.wording import parse_clock

NTSC = 30  # frames in a second of its time code, which drops some to keep up with the clock
# In the order in which ELAN writes them.
_NOTATIONS = {
    "clock": re.compile(r"(?:\d{1,4}:)?\d{1,2}:\d\d(?:[.,]\d{1,6})?", re.ASCII),
    "seconds": re.compile(r"\d{1,9}(?:[.,]\d{1,20})?(?:[eE][-+]?\d\d?)?", re.ASCII),
    "milliseconds": re.compile(r"\d{1,12}", re.ASCII),
    "frames": re.compile(r"\d{1,4}:\d\d:\d\d[:;]\d\d", re.ASCII),
}
_EXACT_FIRST = ("milliseconds", "seconds", "clock", "frames")
_TOLERANCE_S = 0.16  # a spreadsheet rounds each of three clock times to a tenth
_FRAME_TOLERANCE_S = 1.1  # while the frame rate is unknown


class Columns(NamedTuple):
    """The layout of a row, up to its texts."""

    names: int
    notations: tuple[str, ...]
    times: int  # how many of begin, end and duration there are
    frame_rate: int = 25

    @property
    def first_text(self) -> int:
        """The column after the times."""
        return self.names + self.times * len(self.notations)

    def read(self, row: Row) -> list[float] | None:
        """A row's times in seconds, or None if its cells are not times that agree with one another."""
        tolerance = _FRAME_TOLERANCE_S if "frames" in self.notations else _TOLERANCE_S
        found = []
        for first in range(self.names, self.first_text, len(self.notations)):
            values = {}
            for column, notation in enumerate(self.notations, first):
                if not _NOTATIONS[notation].fullmatch(row.cell(column)):
                    return None
                values[notation] = self._seconds(row.cell(column), notation)
            if max(values.values()) - min(values.values()) > tolerance:
                return None
            found.append(next(values[notation] for notation in _EXACT_FIRST if notation in values))
        if len(found) == 3 and abs(found[1] - found[0] - found[2]) > tolerance:
            return None
        return found

    def _seconds(self, cell: str, notation: str) -> float:
        if notation == "milliseconds":
            return int(cell) / 1000
        if notation == "seconds":
            return float(cell.replace(",", "."))
        if notation == "clock":
            return parse_clock(cell) or 0
        hours, minutes, seconds, frames = map(int, re.split("[:;]", cell))
        minutes += 60 * hours
        frames += (60 * minutes + seconds) * self.frame_rate
        if self.frame_rate == NTSC:
            return round((frames - 2 * (minutes - minutes // 10)) * 1.001 / NTSC, 3)
        return frames / self.frame_rate


def is_time(cell: str) -> bool:
    """Whether a cell could be a time in any of the notations."""
    return any(pattern.fullmatch(cell) for pattern in _NOTATIONS.values())


def find_columns(rows: Sequence[Row], names: Sequence[int] = (0, 1, 2), width: int | None = None) -> Columns | None:
    """The layout with the most time columns that most of these rows fit. `width` is their number, if known."""
    for columns in sorted(_layouts(names), key=lambda each: each.names - each.first_text):
        if width in (None, columns.first_text - columns.names) and _fits(columns, rows):
            return columns
    return None


def _layouts(names: Sequence[int]) -> Iterator[Columns]:
    # Whole numbers alone are milliseconds, since ELAN writes seconds with a fraction.
    choices: list[tuple[str, ...]] = [("milliseconds",)]
    choices += [each for size in range(1, len(_NOTATIONS) + 1) for each in combinations(_NOTATIONS, size)]
    for count in sorted(names, reverse=True):  # a name may be a number
        for notations in dict.fromkeys(choices):
            for times in (3, 2, 1):
                yield Columns(count, notations, times)


def _fits(columns: Columns, rows: Sequence[Row]) -> bool:
    """Half of the rows may be faulty: reading then names one, where a shorter layout would take times for text."""
    faulty = 0
    for row in rows:
        if columns.read(row) is None:
            faulty += 1
            if 2 * faulty > len(rows):
                return False
    return bool(rows)

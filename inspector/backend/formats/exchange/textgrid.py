"""Praat's TextGrid, long and short. praatio is not used: it renames repeated tiers and refuses overlaps."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_ROWS, MAX_TIERS, check_count, check_time
from inspector.backend.formats.exchange.annotation_tiers import Item, SourceTier, draft_from_tiers
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.draft import Draft
from inspector.backend.transcript.tiers import TierInfo

# Both forms are the same values in the same order. The rest is labels, indexes in brackets, and comments.
_VALUE = re.compile(r'"((?:[^"]++|"")*+)"|\[[^\[\]\n"]*\]|![^\n]*|(?<![^\s=])([-+]?\.?\d[^\s"]*|<exists>|<absent>)')


class GridTier(NamedTuple):
    """One tier as Praat keeps it, timed in seconds. A point starts and ends at once."""

    name: str
    points: bool
    start: float
    end: float
    items: list[tuple[float, float, str]]  # the empty intervals too


class Grid(NamedTuple):
    """A TextGrid whole, kept so that it can be written again with nothing lost."""

    start: float
    end: float
    tiers: list[GridTier]


def recognises(source: SourceFile) -> bool:
    return bool(re.search(r'(?is)"ooTextFile[^"]*".{0,80}?"TextGrid"', source.head[:600]))


class _Values:
    """A TextGrid's values, taken one at a time, with a message for each that is not of the kind expected."""

    def __init__(self, source: SourceFile) -> None:
        self._source = source
        self._text = source.text.replace("\r\n", "\n").replace("\r", "\n")
        start = re.search(r'(?i)"TextGrid"', self._text)
        self._matches: Iterator[re.Match[str]] = (
            each for each in _VALUE.finditer(self._text, start.end() if start else 0) if each.lastindex
        )

    def _next(self, group: int, wanted: str) -> re.Match[str]:
        if (match := next(self._matches, None)) is None:
            raise InspectorError(
                f"{self._source.name} is cut off: it ends where {wanted} should follow. Save it again in Praat."
            )
        if match[group] is None:
            raise self._error(match, wanted)
        return match

    def _error(self, match: re.Match[str], wanted: str) -> InspectorError:
        return self._source.line_error(
            self._text.count("\n", 0, match.start()),
            f"{match[0][:30]} stands where {wanted} should. A count may be wrong, or a quotation mark missing.",
        )

    def text(self) -> str:
        return self._next(1, "a label")[1].replace('""', '"')

    def flag(self) -> bool:
        return self._next(2, "<exists>")[2] == "<exists>"

    def time(self) -> float:
        check_time(seconds := self._number(), self._source.name)
        return seconds

    def count(self, what: str, limit: int) -> int:
        check_count(count := self._number(), what, self._source.name, limit)
        return int(max(count, 0))

    def _number(self) -> float:
        match = self._next(2, "a number")
        try:
            return float(match[2].replace(",", "."))
        except ValueError:
            raise self._error(match, "a number") from None

    def finish(self) -> None:
        if extra := next(self._matches, None):
            raise self._error(extra, "the end of the file")


def read(source: SourceFile) -> Draft:
    values = _Values(source)
    grid = Grid(values.time(), values.time(), [])
    count = values.count("tiers", MAX_TIERS) if values.flag() else 0
    for _ in range(count):
        points = values.text().lower() == "texttier"
        tier = GridTier(values.text(), points, values.time(), values.time(), [])
        for _ in range(values.count("intervals in a tier", MAX_ROWS)):
            start = values.time()
            end = start if points else values.time()
            tier.items.append((start, end, values.text()))
        grid.tiers.append(tier)
    values.finish()
    tiers = list(map(_source_tier, grid.tiers))
    draft = draft_from_tiers(source, "textgrid", tiers, grid)
    draft.duration = grid.end
    return draft


def _source_tier(tier: GridTier) -> SourceTier:
    items = [Item(text, start, end) for start, end, text in tier.items if text.strip() or tier.points]
    return SourceTier(TierInfo(tier.name), items, aligned=not tier.points, points=tier.points)

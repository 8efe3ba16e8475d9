"""Praat's TextGrid in any of its forms. praatio is not used: it renames repeated tiers and refuses overlaps."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_ROWS, MAX_TIERS, check_count, check_time
from inspector.backend.formats.exchange.source_tier import Item, SourceTier
from inspector.backend.formats.exchange.trigraphs import from_trigraphs
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.draft import Draft
from inspector.backend.transcript.tiers import TierInfo

# The long and short forms are the same values in the same order. The rest is labels, indexes and comments.
_VALUE = re.compile(r'"((?:[^"]++|"")*+)"|\[[^\[\]\n"]*\]|![^\n]*|(?<![^\s=])([-+]?\.?\d[^\s"!]*|<exists>|<absent>)')
_HEADER = re.compile(
    r'(?is)"ooTextFile[^"]*".{0,80}?"TextGrid"|(?P<chronological>"Praat chronological TextGrid text file")'
)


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
    return bool(_HEADER.search(source.head[:600]))


class _Values:
    """A TextGrid's values, taken one at a time, with a message for each that is not of the kind expected."""

    def __init__(self, source: SourceFile) -> None:
        self._source = source
        self._text = source.text.replace("\r\n", "\n").replace("\r", "\n")
        start = _HEADER.search(self._text)
        self.is_chronological = bool(start and start["chronological"])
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

    def tier_numbers(self, count: int) -> Iterator[int]:
        """The number that opens each item of a chronological file, up to its end."""
        for match in self._matches:
            number = match[2] or ""
            if not (number.isdecimal() and len(number) < 10 and 1 <= int(number) <= count):
                raise self._error(match, "the number of a tier")
            yield int(number)

    def finish(self) -> None:
        if extra := next(self._matches, None):
            raise self._error(extra, "the end of the file")


def read(source: SourceFile) -> Draft:
    from inspector.backend.formats.exchange.annotation_tiers import draft_from_tiers

    values = _Values(source)
    grid = Grid(values.time(), values.time(), [])
    grid.tiers.extend(_tiers_by_time(values, source.name) if values.is_chronological else _tiers_in_turn(values))
    tiers = list(map(_source_tier, grid.tiers))
    draft = draft_from_tiers(source, "textgrid", tiers, grid)
    draft.duration = grid.end
    return draft


def _tiers_in_turn(values: _Values) -> Iterator[GridTier]:
    """The long and short forms give each tier whole."""
    count = values.count("tiers", MAX_TIERS) if values.flag() else 0
    for _ in range(count):
        tier = _empty_tier(values)
        for _ in range(values.count("intervals in a tier", MAX_ROWS)):
            _add_item(values, tier)
        yield tier
    values.finish()


def _tiers_by_time(values: _Values, file: str) -> list[GridTier]:
    """The chronological form names all the tiers, and then gives their items mixed."""
    tiers = [_empty_tier(values) for _ in range(values.count("tiers", MAX_TIERS))]
    for number in values.tier_numbers(len(tiers)):
        tier = tiers[number - 1]
        _add_item(values, tier)
        check_count(len(tier.items), "intervals in a tier", file)
    return tiers


def _empty_tier(values: _Values) -> GridTier:
    points = values.text().lower() == "texttier"
    return GridTier(values.text(), points, values.time(), values.time(), [])


def _add_item(values: _Values, tier: GridTier) -> None:
    start = values.time()
    end = start if tier.points else values.time()
    tier.items.append((start, end, values.text()))


def _source_tier(tier: GridTier) -> SourceTier:
    items = [Item(from_trigraphs(text), start, end) for start, end, text in tier.items if text.strip() or tier.points]
    return SourceTier(TierInfo(tier.name), items, aligned=not tier.points, points=tier.points)

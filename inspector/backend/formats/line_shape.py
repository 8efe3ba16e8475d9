"""Formats in which every line has the same fields, and no header names them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted, shortened

NUMBER = r"[-+]?(?:\d+(?:\.\d*|,\d+)?|[.,]\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(NUMBER)
_FRACTION = re.compile(r"\d[.,]\d|^[.,]\d")
_MOST_TITLE_LINES = 3
_LONGEST_TITLE = 1000  # no more of a line is searched for times, since one line can be a whole file

Rows = list[re.Match[str]]


def number(text: str) -> float | None:
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def has_fraction(*fields: str) -> bool:
    """Whole numbers in a line are as likely to be somebody counting as to be times."""
    return any(map(_FRACTION.search, fields))


class LineShape(NamedTuple):
    """The pattern that each line of such a format must fit."""

    format: str
    fields: str  # for people
    pattern: re.Pattern[str]
    comment: str | None = None  # opens a line that holds no speech

    def fitting_rows(self, source: SourceFile) -> Rows | None:
        """The rows, if the whole file fits. A title must be shorter than what stands below it."""
        rows, title, misfit = self._scan(source)
        return None if misfit is not None or (title and len(title) >= len(rows)) else rows

    def near_miss(self, source: SourceFile) -> int | None:
        """The number of the first line that does not fit, if most lines do."""
        fits = [bool(self.pattern.fullmatch(line)) for _, line in self._content(source)]
        return self._scan(source)[2] if fits.count(True) > fits.count(False) else None

    def rows(self, source: SourceFile) -> tuple[Rows, list[str]]:
        """The rows, and a warning for a title above them. Any other line is refused."""
        rows, title, misfit = self._scan(source)
        if misfit is not None:
            raise source.line_error(misfit, self.complaint(source.lines[misfit]))
        return rows, title_warnings([source.lines[at] for at in title])

    def complaint(self, line: str) -> str:
        return f"“{shortened(line.strip())}” is not a line of {self.format}, which has: {self.fields}."

    def _scan(self, source: SourceFile) -> tuple[Rows, list[int], int | None]:
        rows: Rows = []
        title: list[int] = []
        for at, line in self._content(source):
            if match := self.pattern.fullmatch(line):
                rows.append(match)
            elif rows or _holds_a_time(line):
                return rows, title, at
            elif len(title) == _MOST_TITLE_LINES:
                break
            else:
                title.append(at)
        return rows, title, title[0] if title and not rows else None

    def _content(self, source: SourceFile) -> Iterator[tuple[int, str]]:
        for at, line in enumerate(source.lines):
            line = line.strip()
            if line and not (self.comment and line.startswith(self.comment)):
                yield at, line


def _holds_a_time(line: str) -> bool:
    """Such a line is a damaged row, and not a title."""
    return any(_NUMBER.fullmatch(field) and has_fraction(field) for field in line[:_LONGEST_TITLE].split())


def title_warnings(lines: list[str]) -> list[str]:
    if not lines:
        return []
    more = f" and {counted(len(lines) - 1, 'more line')}" if len(lines) > 1 else ""
    return [f"“{shortened(lines[0].strip())}”{more} at the top was taken for a title, and left out."]

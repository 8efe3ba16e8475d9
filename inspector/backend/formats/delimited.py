"""The cells of a table in a text file, as a program writes it or a spreadsheet saves it again."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from inspector.backend.formats.source_file import SourceFile

DELIMITERS = "\t,;"
_FIRST_LINES = 60
_CELL = r'(?:"(?:[^"]|"")*+"|[^"\t]*+)'
_WELL_QUOTED = re.compile(rf"{_CELL}(?:\t{_CELL})*+")


class Row(NamedTuple):
    """A row that has any text, without the empty cells at its end."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """A cell's text, which is empty past the end of the row."""
        return self.cells[column] if column < len(self.cells) else ""


def first_rows(source: SourceFile, delimiter: str) -> list[Row]:
    """Enough rows to recognise a table by."""
    lines = source.head.split("\n", _FIRST_LINES)[:_FIRST_LINES]
    if not any(delimiter in line for line in lines):
        return []
    try:
        return list(_rows(lines, delimiter, strict=False))
    except csv.Error:
        return []


def all_rows(source: SourceFile, delimiter: str) -> list[Row]:
    """Every row of the file."""
    rows: list[Row] = []
    try:
        for row in _rows(source.lines, delimiter, strict=True):
            rows.append(row)  # one by one, so that an error can name the line after the last
    except csv.Error as error:
        line = rows[-1].line + 1 if rows else 0
        raise source.line_error(line, f"a quotation mark is out of place ({error}).") from None
    return rows


def are_tabs_quoted(lines: Sequence[str]) -> bool:
    """Whether every quotation mark between tabs is as a spreadsheet would write it. If not, all of them are text.

    A cell must end on its own line, or a quotation that runs over several rows would swallow them.
    """
    return all(_WELL_QUOTED.fullmatch(line) for line in lines if '"' in line)


def allow_long_cells(lines: Sequence[str]) -> None:
    """Raise the `csv` module's limit, since one cell may be a whole recording's text."""
    length = sum(map(len, lines)) + len(lines)
    csv.field_size_limit(max(csv.field_size_limit(), min(length, 2**31 - 1)))


def _rows(lines: Sequence[str], delimiter: str, strict: bool) -> Iterator[Row]:
    is_quoted = delimiter != "\t" or are_tabs_quoted(lines)
    allow_long_cells(lines)
    reader = csv.reader(
        (line + "\n" for line in lines),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    for row in reader:
        found = [cell.strip() for cell in row]
        while found and not found[-1]:
            found.pop()
        if found:
            yield Row(reader.line_num - 1, found)

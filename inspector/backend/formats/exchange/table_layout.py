"""The header and the rows of a CSV or TSV table."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from inspector.backend.formats.delimited import allow_long_cells, are_tabs_quoted
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.spreadsheets import unguarded

NOTES_PREFIX = "tier: "  # before the name of a tier of notes, in the header of its column
MISSING = ("", "NA", "N/A", "NULL", "NONE", "NAN", "-")
_TIME = re.compile(r"(start|end)(?:[ _]?time)?(?:[ _]?\(?(s|ms)\)?)?")
# What people call the column of speech, the likeliest first. They count only where none is called text or word.
_SPEECH = ("transcription", "transcript", "orthography", "tx", "utterance", "sentence", "speech", "content")
_NEVER_SPEECH = ("", "start", "end", "speaker", "segment", "recording", "confidence", "timing")


class Header(NamedTuple):
    line: int
    delimiter: str
    titles: list[str]  # as they were typed
    names: list[str]
    units: dict[str, str]  # "s" or "ms" under "start" and "end", where the header says

    def note_tiers(self) -> tuple[str, ...]:
        return tuple(name.removeprefix(NOTES_PREFIX) for name in self.names if name.startswith(NOTES_PREFIX))


class Row(NamedTuple):
    line: int
    cells: dict[str, str]

    def get(self, name: str) -> str:
        return self.cells.get(name, "").strip()


def find_header(source: SourceFile) -> Header | None:
    """The first line that names a start, an end and a text, whatever stands above it."""
    return next((each for each in _timed_headers(source) if {"text", "word"} & set(each.names)), None)


def columns_beside_times(source: SourceFile) -> list[str]:
    """The titles that may stand over the speech, in a table whose header names only its start and end as we do."""
    for header in _timed_headers(source):
        columns = zip(header.titles, header.names, strict=True)
        return [title for title, name in columns if name not in _NEVER_SPEECH]
    return []


def _timed_headers(source: SourceFile) -> Iterator[Header]:
    for number, line in enumerate(source.head.split("\n")[:30]):
        if "start" not in line[:2000].lower():
            continue
        for delimiter in "\t,;|":
            cells = _header_cells(line, delimiter)
            names = _with_text(list(map(_column_name, cells)))
            if {"start", "end"} <= set(names):
                yield Header(number, delimiter, cells, names, _units(cells))


def _with_text(names: list[str]) -> list[str]:
    """The names, with `text` in the place of another usual name for the speech."""
    speech = next((name for name in ("text", "word", *_SPEECH) if name in names), "word")
    return names if speech == "word" else ["text" if name == speech else name for name in names]


def _units(cells: list[str]) -> dict[str, str]:
    """A unit that is named for one of the two times holds for both."""
    times = (_TIME.fullmatch(cell.lower()) for cell in cells)
    named = {time[1]: time[2] for time in times if time and time[2]}
    return dict.fromkeys(("start", "end"), next(iter(named.values()))) | named if named else {}


def _header_cells(line: str, delimiter: str) -> list[str]:
    if NOTES_PREFIX in line.lower():  # a tier's name may hold the delimiter, or a quotation mark
        with suppress(csv.Error):
            return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    return [cell.strip().strip('"').strip() for cell in line.split(delimiter)]


def _column_name(cell: str) -> str:
    """One spelling for each column that we know. A tier's name stays as it is."""
    if cell.lower().startswith(NOTES_PREFIX):
        return NOTES_PREFIX + cell[len(NOTES_PREFIX) :].strip()
    time = _TIME.fullmatch(cell.lower())
    return time[1] if time else cell.lower().replace(" ", "_")


def rows_under(source: SourceFile, header: Header) -> Iterator[Row]:
    """The rows under the header, less the empty ones and those that repeat it."""
    body = source.lines[header.line + 1 :]
    ours = header.units.get("start") == "s"
    # Whisper's TSV quotes nothing, so a quotation mark there is text, unless a spreadsheet has saved it since.
    unquoted = header.delimiter == "\t" and not ours and not are_tabs_quoted(body)
    text = "\n".join(body)
    if header.names[-1] == "text" and not ours and header.delimiter == ",":
        text = re.sub(r'\\"(?=.)', '""', text)  # how older whisper.cpp escapes a quotation mark
    reader = csv.reader(
        io.StringIO(text),
        delimiter=header.delimiter,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        strict=True,
    )
    header_start = source.lines[header.line].lower().split(header.delimiter)[:2]
    allow_long_cells(body)
    try:
        for cells in reader:
            line = header.line + reader.line_num
            repeats_header = [cell.strip().lower() for cell in cells[:2]] == header_start
            if repeats_header or not any(map(str.strip, cells)):
                continue
            if any(map(str.strip, cells[len(header.names) :])):
                raise source.line_error(
                    line,
                    f"there are {len(cells)} cells, and the header has {len(header.names)}. Put quotation marks around "
                    "a text or number that holds the separator.",
                )
            yield Row(line, dict(zip(header.names, map(unguarded, cells), strict=False)))
    except csv.Error as error:
        raise source.line_error(header.line + reader.line_num, f"a quotation mark is out of place ({error}).") from None

"""CSV and TSV: Whisper's, whisper.cpp's, and ours by segment, word or token."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.formats.engines.whisper_cpp import join_pieces
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.spreadsheets import unguarded
from inspector.backend.text.wording import parse_clock, shortened
from inspector.backend.transcript.build.draft import Draft, Segment, Token, Word
from inspector.backend.transcript.build.segments import segments_from
from inspector.backend.transcript.tiers import TokenKind, TokenType

_TIME = re.compile(r"(start|end)(?:[ _]?time)?(?:[ _]?\(?(s|ms)\)?)?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:[,.' \u00a0\u202f]\d{3})+")
_MISSING = ("", "NA", "N/A", "NULL", "NONE", "NAN", "-")
# Characters a second. Outside these, the times cannot be in the unit that their figures suggest.
_SLOWEST = 0.04
_FASTEST = 200


class _Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]
    unit: str | None


class _Row(NamedTuple):
    line: int
    cells: dict[str, str]

    def get(self, name: str) -> str:
        return self.cells.get(name, "").strip()


def _header(source: SourceFile) -> _Header | None:
    """The first line that names a start, an end and a text, whatever stands above it."""
    for number, line in enumerate(source.head.split("\n")[:30]):
        for delimiter in "\t,;|" if "start" in line[:2000].lower() else "":
            cells = [cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)]
            times = [_TIME.fullmatch(cell) for cell in cells]
            names = [time[1] if time else cell.replace(" ", "_") for cell, time in zip(cells, times, strict=True)]
            if {"start", "end"} <= set(names) and {"text", "word"} & set(names):
                return _Header(number, delimiter, names, next((time[2] for time in times if time and time[2]), None))
    return None


def recognises(source: SourceFile) -> bool:
    return _header(source) is not None


def read(source: SourceFile) -> Draft:
    header = _header(source)
    assert header
    if twice := [name for name in header.names if name and header.names.count(name) > 1]:
        raise source.line_error(header.line, f"there are two columns called {twice[0]}. Rename or remove one.")
    rows = list(_rows(source, header))
    times = _Times(source, header, rows)
    warnings = []
    if rows and not any(row.get("text") or row.get("word") or row.get("kind") for row in rows):
        warnings.append(f"The column “{'word' if 'word' in header.names else 'text'}” is empty in every row.")
    if "word" not in header.names:
        segments = [
            Segment(
                row.cells.get("text", ""),
                *times.span(row),
                speaker=_speaker(row),
                recording=_text(row, "recording"),
                confidence=times.number(row, "confidence"),
                estimated=_estimated(row),
            )
            for row in rows
        ]
        return Draft.gather("table", join_pieces(segments, needs_spaces=True), times_some_words=True, warnings=warnings)
    found: list[Segment] = []
    for (number, recording, speaker), group in groupby(
        rows, lambda row: (row.get("segment"), _text(row, "recording"), _speaker(row))
    ):
        part = list(group)
        if "piece" in header.names:
            words = [
                Word(next(same).get("word"))
                for key, same in groupby((row for row in part if row.get("word")), lambda row: row.get("word_number"))
            ]
            tokens = [
                Token(_type(source, row), *times.span(row), times.number(row, "confidence"), _estimated(row))
                for row in part
                if row.get("kind")
            ]
            found.append(Segment(None, words=words, tokens=tokens, speaker=speaker, recording=recording))
        else:
            words = [
                Word(row.get("word"), *times.span(row), times.number(row, "confidence"), speaker, _estimated(row))
                for row in part
            ]
            found += (
                [Segment(words=words, speaker=speaker, recording=recording)]
                if number
                else segments_from(words, recording)
            )
    return Draft.gather("table", found, warnings=warnings)


def _rows(source: SourceFile, header: _Header) -> Iterator[_Row]:
    body = source.lines[header.line + 1 :]
    ours = header.unit == "s"
    # Whisper's TSV quotes nothing, so a quotation mark there is text, unless a spreadsheet has saved it since.
    unquoted = (
        header.delimiter == "\t"
        and not ours
        and not all(re.fullmatch(r'[^"]*|"(?:[^"]|"")*"', cell) for line in body for cell in line.split("\t"))
    )
    text = "\n".join(body)
    if header.names[-1] == "text" and not ours and header.delimiter == ",":
        text = re.sub(r'\\"(?=.)', '""', text)  # how older whisper.cpp escapes a quotation mark
    reader = csv.reader(
        io.StringIO(text),
        delimiter=header.delimiter,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        strict=True,
    )
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    try:
        for cells in reader:
            line = header.line + reader.line_num
            if (
                not any(map(str.strip, cells))
                or [cell.strip().lower() for cell in cells[:2]]
                == source.lines[header.line].lower().split(header.delimiter)[:2]
            ):
                continue
            if any(map(str.strip, cells[len(header.names) :])):
                raise source.line_error(
                    line,
                    f"there are {len(cells)} cells, and the header has {len(header.names)}. Put quotation marks around "
                    "a text or number that holds the separator.",
                )
            yield _Row(line, dict(zip(header.names, map(unguarded, cells), strict=False)))
    except csv.Error as error:
        raise source.line_error(header.line + reader.line_num, f"a quotation mark is out of place ({error}).") from None


class _Times:
    """Whisper writes whole milliseconds, and people write seconds. The header or the figures must say which."""

    def __init__(self, source: SourceFile, header: _Header, rows: list[_Row]) -> None:
        self._source = source
        values = [
            value for row in rows for name in ("start", "end") if (value := row.get(name)).upper() not in _MISSING
        ]
        # 10,500 is the same time in both units, so only the plain figures beside it decide.
        grouped = any(map(_GROUPED.fullmatch, values)) and all(
            _GROUPED.fullmatch(value) or re.fullmatch(r"-?\d{1,3}", value) for value in values
        )
        self._in_ms = header.unit == "ms" or (header.unit is None and (grouped or all(map(_is_whole, values))))
        self._grouped = self._in_ms and grouped
        if header.unit is None and not any(":" in value for value in values):
            self._check_pace(rows)

    def _check_pace(self, rows: list[_Row]) -> None:
        characters = 0
        seconds = 0.0
        for row in rows:
            (start, end), text = self.span(row), row.get("text") or row.get("word")
            if text and start is not None and end is not None:
                characters = characters + len(text)
                seconds = seconds + abs(end - start)
        if self._in_ms and characters > _FASTEST * seconds > 0:
            fault = "too short for its text as milliseconds, which is what Whisper writes"
        elif not self._in_ms and characters < _SLOWEST * seconds:
            fault = "too long for its text as seconds, which is what their decimals suggest"
        else:
            return
        raise InspectorError(
            f"{self._source.name} has times that are {fault}. "
            "Name the unit in the header: start_s and end_s, or start_ms and end_ms."
        )

    def span(self, row: _Row) -> tuple[float | None, float | None]:
        return self._seconds(row, "start"), self._seconds(row, "end")

    def _seconds(self, row: _Row, name: str) -> float | None:
        value = row.get(name)
        if ":" in value and (seconds := parse_clock(value)) is not None:
            return seconds
        grouped = self._grouped and _GROUPED.fullmatch(value)
        found = float(re.sub(r"[^-\d]", "", value)) if grouped else self.number(row, name)
        return found / 1000 if found is not None and self._in_ms else found

    def number(self, row: _Row, name: str) -> float | None:
        value = row.get(name).replace("−", "-")
        if value.upper() in _MISSING:
            return None
        if not re.fullmatch(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?", value):
            raise self._source.line_error(
                row.line,
                f"{name} is “{shortened(value, 20)}”, which is not a plain number. Write it as 1234.5, or remove the "
                "line.",
            )
        return float(value.replace(",", "."))


def _is_whole(value: str) -> bool:
    """Also as a spreadsheet or pandas rewrites it: 5380.0 or 5.38E+03."""
    try:
        return float(value.replace(",", ".").replace("−", "-")).is_integer()
    except ValueError:
        return False


def _text(row: _Row, name: str) -> str | None:
    return row.get(name) or None


def _speaker(row: _Row) -> str | None:
    return row.get("speaker").strip("?") or None


def _estimated(row: _Row) -> bool:
    return row.get("timing").lower() == "estimated"


def _type(source: SourceFile, row: _Row) -> TokenType:
    try:
        kind = TokenKind(row.get("kind").lower())
        data = bytes.fromhex(row.get("bytes").replace("0x", "")) if row.get("piece") or row.get("bytes") else None
        id = re.sub(r"[.,]0$", "", row.get("id"))  # pandas makes floats of a column with gaps
        return TokenType(int(id) if id else None, row.cells.get("piece") or None, data, kind)
    except ValueError:
        raise source.line_error(row.line, "its id, bytes or kind is not as it was exported.") from None

"""CSV and TSV: Whisper's, whisper.cpp's, and ours by segment, word or token."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.formats.engines.whisper_cpp import join_pieces
from inspector.backend.formats.line_shape import title_warnings
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.spreadsheets import unguarded
from inspector.backend.text.wording import listed, parse_clock, shortened
from inspector.backend.transcript.build.draft import Draft, Segment, Token, Word
from inspector.backend.transcript.build.segments import segments_from
from inspector.backend.transcript.model import Remark, Status
from inspector.backend.transcript.tier_links import MARKS
from inspector.backend.transcript.tier_names import STATUS
from inspector.backend.transcript.tiers import TokenKind, TokenType

NOTES_PREFIX = "tier: "  # before the name of a tier of notes, in the header of its column
_TIME = re.compile(r"(start|end)(?:[ _]?time)?(?:[ _]?\(?(s|ms)\)?)?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:[,.' \u00a0\u202f]\d{3})+")
_MISSING = ("", "NA", "N/A", "NULL", "NONE", "NAN", "-")
_ALWAYS_READ = ("start", "end", "segment", "recording", "speaker", "confidence", "timing", STATUS)
_OF_TOKENS = ("word_number", "id", "piece", "bytes", "kind")
_NEARLY_ALL = 0.9
# Characters a second. Outside these, the times cannot be in the unit that their figures suggest.
_SLOWEST = 0.04
_FASTEST = 200


class _Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]
    units: dict[str, str]  # "s" or "ms" under "start" and "end", where the header says

    def note_tiers(self) -> tuple[str, ...]:
        return tuple(name.removeprefix(NOTES_PREFIX) for name in self.names if name.startswith(NOTES_PREFIX))


class _Row(NamedTuple):
    line: int
    cells: dict[str, str]

    def get(self, name: str) -> str:
        return self.cells.get(name, "").strip()


def _header(source: SourceFile) -> _Header | None:
    """The first line that names a start, an end and a text, whatever stands above it."""
    for number, line in enumerate(source.head.split("\n")[:30]):
        if "start" not in line[:2000].lower():
            continue
        for delimiter in "\t,;|":
            cells = _header_cells(line, delimiter)
            names = list(map(_column_name, cells))
            if {"start", "end"} <= set(names) and {"text", "word"} & set(names):
                return _Header(number, delimiter, names, _units(cells))
    return None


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


def recognises(source: SourceFile) -> bool:
    return _header(source) is not None


def read(source: SourceFile) -> Draft:
    header = _header(source)
    assert header
    if twice := [name for name in header.names if name and header.names.count(name) > 1]:
        raise source.line_error(header.line, f"there are two columns called {twice[0]}. Rename or remove one.")
    rows = list(_rows(source, header))
    by_word = _is_by_word(header, rows)
    times = _Times(source, header, rows, "word" if by_word else "text")
    warnings = title_warnings([line for line in source.lines[: header.line] if _is_title(line, header)])
    if unread := _unread_columns(header, rows, by_word):
        warnings.append(f"Left out: the {'column' if len(unread) == 1 else 'columns'} {listed(unread, most=12)}.")
    if rows and not any(row.get("text") or row.get("word") or row.get("kind") for row in rows):
        warnings.append(f"The column “{'word' if 'word' in header.names else 'text'}” is empty in every row.")
    segments = _from_words(source, header, rows, times) if by_word else _from_segments(header, rows, times)
    if STATUS in header.names:
        _warn_about_marks(rows, warnings)
    return Draft.gather(
        "table", segments, times_some_words=not by_word, warnings=warnings, note_tiers=header.note_tiers()
    )


def _is_title(line: str, header: _Header) -> bool:
    """Excel's `sep=;` and an empty row are none."""
    return bool(line.replace(header.delimiter, "").strip('" ')) and not line.lower().startswith("sep=")


def _is_by_word(header: _Header, rows: list[_Row]) -> bool:
    """With both columns, rows are words if they repeat their sentence. Otherwise `word` picks one out of `text`."""
    if "word" not in header.names or "text" not in header.names:
        return "word" in header.names
    if "piece" in header.names:
        return True
    if not any(row.get("word") for row in rows):
        return False
    words = sum(len(row.get("word").split()) for row in rows)
    in_texts = sum(len(text.split()) for text, _ in groupby(row.get("text") for row in rows))
    return words >= _NEARLY_ALL * in_texts


def _unread_columns(header: _Header, rows: list[_Row], by_word: bool) -> list[str]:
    known = {*_ALWAYS_READ, "word" if by_word else "text", *(_OF_TOKENS if "piece" in header.names else ())}
    others = (name for name in dict.fromkeys(header.names) if name not in known and not name.startswith(NOTES_PREFIX))
    filled = (name for name in others if any(row.get(name) for row in rows))
    return [f"“{shortened(name)}”" if name else "with no name" for name in filled]


def _from_segments(header: _Header, rows: list[_Row], times: "_Times") -> Iterator[Segment]:
    """The segments of a table with a row for each."""
    has_remarks = STATUS in header.names or header.note_tiers()
    segments = [
        Segment(
            row.cells.get("text", ""),
            *times.span(row),
            speaker=_speaker(row),
            recording=_text(row, "recording"),
            confidence=times.number(row, "confidence"),
            estimated=_estimated(row),
            remark=_remark(header, [row]) if has_remarks else None,
        )
        for row in rows
    ]
    return join_pieces(segments, needs_spaces=True)


def _from_words(source: SourceFile, header: _Header, rows: list[_Row], times: "_Times") -> Iterator[Segment]:
    """The segments of a table with a row for each word or token."""
    has_remarks = STATUS in header.names or header.note_tiers()
    for (number, recording, speaker), group in groupby(rows, _segment_key):
        part = list(group)
        if "piece" in header.names:
            tokens = [_token(source, row, times) for row in part if row.get("kind")]
            segments = [Segment(words=_words_of_tokens(part), tokens=tokens, speaker=speaker, recording=recording)]
        elif number:
            segments = [Segment(words=_words(part, speaker, times), speaker=speaker, recording=recording)]
        else:
            segments = segments_from(_words(part, speaker, times), recording)
        if has_remarks:
            _add_remarks(header, segments, part)
        yield from segments


def _segment_key(row: _Row) -> tuple[str, str | None, str | None]:
    return row.get("segment"), _text(row, "recording"), _speaker(row)


def _words(rows: list[_Row], speaker: str | None, times: "_Times") -> list[Word]:
    return [
        Word(row.get("word"), *times.span(row), times.number(row, "confidence"), speaker, _estimated(row))
        for row in rows
    ]


def _words_of_tokens(rows: list[_Row]) -> list[Word]:
    """Each of a word's tokens repeats the word."""
    with_word = (row for row in rows if row.get("word"))
    return [Word(next(same).get("word")) for _, same in groupby(with_word, lambda row: row.get("word_number"))]


def _token(source: SourceFile, row: _Row, times: "_Times") -> Token:
    return Token(_type(source, row), *times.span(row), times.number(row, "confidence"), _estimated(row))


def _add_remarks(header: _Header, segments: list[Segment], rows: list[_Row]) -> None:
    """Give each segment the remark in its rows. Where there are several segments, each row is a word."""
    first = 0
    for segment in segments:
        stop = first + len(segment.words) if len(segments) > 1 else len(rows)
        segment.remark = _remark(header, rows[first:stop])
        first = stop


def _remark(header: _Header, rows: list[_Row]) -> Remark:
    """The mark and notes in one segment's rows. Our exports repeat them on each row, and each text counts once."""

    def text_in(column: str) -> str:
        return " ".join(dict.fromkeys(filter(None, (row.get(column) for row in rows))))

    marks = {MARKS.get(row.get(STATUS).lower()) for row in rows}
    status: Status | None = None
    if "doubtful" in marks:
        status = "doubtful"
    elif "checked" in marks:
        status = "checked"
    return Remark.of(status, {tier: text_in(NOTES_PREFIX + tier) for tier in header.note_tiers()})


def _warn_about_marks(rows: list[_Row], warnings: list[str]) -> None:
    unknown = (row.get(STATUS) for row in rows if row.get(STATUS) and row.get(STATUS).lower() not in MARKS)
    if first := next(unknown, None):
        warnings.append(
            f"In the column “status”, only “checked” and “doubtful” were read, and not “{shortened(first)}”."
        )


def _rows(source: SourceFile, header: _Header) -> Iterator[_Row]:
    """The rows under the header, less the empty ones and those that repeat it."""
    body = source.lines[header.line + 1 :]
    ours = header.units.get("start") == "s"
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
    header_start = source.lines[header.line].lower().split(header.delimiter)[:2]
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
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
            yield _Row(line, dict(zip(header.names, map(unguarded, cells), strict=False)))
    except csv.Error as error:
        raise source.line_error(header.line + reader.line_num, f"a quotation mark is out of place ({error}).") from None


class _Times:
    """A table's times in seconds.

    Whisper writes whole milliseconds, and people write seconds. The header or the figures must say which.
    """

    def __init__(self, source: SourceFile, header: _Header, rows: list[_Row], speech: str) -> None:
        self._source = source
        columns = {
            name: [value for row in rows if (value := row.get(name)).upper() not in _MISSING]
            for name in ("start", "end")
        }
        values = [value for column in columns.values() for value in column]
        self._grouped = _are_grouped(
            [value for name, column in columns.items() if header.units.get(name) != "s" for value in column]
        )
        guessed = "ms" if self._grouped or all(map(_is_whole, values)) else "s"
        self._units = header.units or {"start": guessed, "end": guessed}
        if not header.units and not any(":" in value for value in values):
            self._check_pace(rows, speech, in_ms=guessed == "ms")

    def _check_pace(self, rows: list[_Row], speech: str, in_ms: bool) -> None:
        characters = 0
        seconds = 0.0
        for row in rows:
            start, end = self.span(row)
            text = row.get(speech)
            if text and start is not None and end is not None:
                characters += len(text)
                seconds += abs(end - start)
        if in_ms and characters > _FASTEST * seconds > 0:
            fault = "too short for its text as milliseconds, which is what Whisper writes"
        elif not in_ms and characters < _SLOWEST * seconds:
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
        in_ms = self._units[name] == "ms"
        grouped = in_ms and self._grouped and _GROUPED.fullmatch(value)
        found = float(re.sub(r"[^-\d]", "", value)) if grouped else self.number(row, name)
        return found / 1000 if found is not None and in_ms else found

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


def _are_grouped(values: list[str]) -> bool:
    """Whether thousands are set apart. 10,500 is the same time in both units, so only the plain figures decide."""
    return any(map(_GROUPED.fullmatch, values)) and all(
        _GROUPED.fullmatch(value) or re.fullmatch(r"-?\d{1,3}", value) for value in values
    )


def _is_whole(value: str) -> bool:
    """Whether a number is whole, also as a spreadsheet or pandas rewrites it: 5380.0 or 5.38E+03."""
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

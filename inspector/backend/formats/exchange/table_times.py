"""The times of a CSV or TSV table, and the unit that they are in."""

import re

from inspector.backend.base.errors import InspectorError
from inspector.backend.formats.exchange.table_layout import MISSING, Header, Row
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import parse_clock, shortened

_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:[,.' \u00a0\u202f]\d{3})+")
_MINUTES_SECONDS = re.compile(r"(\d{1,4})(?:[.,]([0-5]\d?))?")  # a spreadsheet saves 1.10 as 1.1
# Characters a second. Outside these, the times cannot be in the unit that their figures suggest.
_SLOWEST = 0.04
_FASTEST = 200
# Outside these, they are unlikely to be. A few short words say too little about the pace.
_SLOW = 0.5
_FAST = 50
_FEWEST_CHARACTERS = 20


class Times:
    """A table's times in seconds.

    Whisper writes whole milliseconds, and people write seconds. The header or the figures must say which.
    """

    def __init__(self, source: SourceFile, header: Header, rows: list[Row], speech: str) -> None:
        self._source = source
        columns = {
            name: [value for row in rows if (value := row.get(name)).upper() not in MISSING]
            for name in ("start", "end")
        }
        values = [value for column in columns.values() for value in column]
        self._grouped = _are_grouped(
            [value for name, column in columns.items() if header.units.get(name) != "s" for value in column]
        )
        guessed = "ms" if self._grouped or all(map(_is_whole, values)) else "s"
        self._units = header.units or {"start": guessed, "end": guessed}
        self._as_minutes = False
        self.warnings: list[str] = []
        if header.units:
            return
        characters, seconds = self._amounts(rows, speech)
        if not any(":" in value for value in values):
            self._check_unit(characters, seconds, in_ms=guessed == "ms")
        if characters < _FEWEST_CHARACTERS or speech == "word":
            return
        if characters > _FAST * seconds > 0:
            self._as_minutes = guessed == "s" and all(map(_MINUTES_SECONDS.fullmatch, values))
            self.warnings.append(self._too_fast(values))
        elif characters < _SLOW * seconds and all(re.fullmatch(r"\d+:\d\d:00", value) for value in values):
            self.warnings.append(
                f"Times such as {values[-1]} were read as hours, minutes and seconds, which makes the speech very "
                "slow. A spreadsheet turns 5:12 into 05:12:00. If that happened, write them as 0:05:12."
            )

    def _too_fast(self, values: list[str]) -> str:
        if self._as_minutes:
            return (
                f"Times such as {values[-1]} were read as minutes and seconds, since nobody speaks as fast as seconds "
                "would mean. If they are seconds, head the columns start_s and end_s."
            )
        return (
            "The times are too short for the text: nobody speaks so fast. If they are minutes, write them as 1:05 "
            "or in seconds."
        )

    def _amounts(self, rows: list[Row], speech: str) -> tuple[int, float]:
        """The characters and the seconds of the rows that have both."""
        characters = 0
        seconds = 0.0
        for row in rows:
            start, end = self.span(row)
            text = row.get(speech)
            if text and start is not None and end is not None:
                characters += len(text)
                seconds += abs(end - start)
        return characters, seconds

    def _check_unit(self, characters: int, seconds: float, in_ms: bool) -> None:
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

    def span(self, row: Row) -> tuple[float | None, float | None]:
        return self._seconds(row, "start"), self._seconds(row, "end")

    def _seconds(self, row: Row, name: str) -> float | None:
        value = row.get(name)
        if ":" in value and (seconds := parse_clock(value)) is not None:
            return seconds
        if self._as_minutes and (parts := _MINUTES_SECONDS.fullmatch(value)):
            return 60 * int(parts[1]) + int((parts[2] or "").ljust(2, "0"))
        in_ms = self._units[name] == "ms"
        grouped = in_ms and self._grouped and _GROUPED.fullmatch(value)
        found = float(re.sub(r"[^-\d]", "", value)) if grouped else self.number(row, name)
        return found / 1000 if found is not None and in_ms else found

    def number(self, row: Row, name: str) -> float | None:
        value = row.get(name).replace("−", "-")
        if value.upper() in MISSING:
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

"""The fields of one JSON object, looked up by what they mean."""

import math
import re
from functools import lru_cache
from typing import Any, NamedTuple

from inspector.backend.formats.engines.timed_json import keys
from inspector.backend.formats.json_tree import Json
from inspector.backend.text.wording import parse_clock, shortened

_RANGE = re.compile(r"\[?(\d[\d:.,]{0,30})s? {0,3}(?:-->|->|-|–) {0,3}(\d[\d:.,]{0,30})s?\]?")
_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d")
_NUMBER = (int, float)
_MOST_CACHED_KEYS = 50
_among = lru_cache(maxsize=2000)(keys.among)


class Stretch(NamedTuple):
    """When something was said."""

    start: float | None = None
    end: float | None = None
    bare: bool = False  # the file does not say that these are seconds


class Fields:
    """An object's fields. It remembers which were taken, so that the others can be mentioned."""

    def __init__(self, node: Json) -> None:
        self.node = node
        self.taken: set[str] = set()
        self._keys = tuple(node.keys())

    def named(self, names: tuple[str, ...]) -> list[str]:
        """The object's keys that have one of the names, the best first."""
        if len(self._keys) > _MOST_CACHED_KEYS:
            return keys.among(self._keys, names)
        return _among(self._keys, names)

    def take(self, names: tuple[str, ...], *types: type) -> Any:
        """The value of the best field that has one of the names and one of the types, or None."""
        for key in self.named(names):
            if type(value := self.node[key].value) in types:
                self.taken.add(key)
                return value
        return None

    def speaker(self) -> str | int | None:
        """A name or number, which may be given inside an object of its own."""
        for key in self.named(keys.SPEAKER):
            field = self.node[key]
            for name in (field.value, field["name"].value, field["id"].value):
                if type(name) is float and name.is_integer():  # as pandas writes a column with gaps
                    name = int(name)
                if type(name) in (str, int) and name != "":
                    self.taken.update(self.named(keys.SPEAKER))
                    return name  # type: ignore[no-any-return]
        return None

    def confidence(self) -> float | None:
        """A probability. A score on another scale is not one."""
        if (logarithm := self.take(keys.LOG_CONFIDENCE, *_NUMBER)) is not None:
            return math.exp(max(min(logarithm, 0), -1000))
        stated = self.take(keys.CONFIDENCE, *_NUMBER)
        return stated if stated is not None and 0 <= stated <= 1 else None

    def error(self) -> str | None:
        """What a failed result says of its failure."""
        for key in self.named(keys.ERROR):
            field = self.node[key]
            if field.value and isinstance(field.value, str | dict):
                self.taken.add(key)
                return error_message(field)
        return None

    @property
    def is_timed(self) -> bool:
        """Whether it has a start. Unlike `span`, this refuses nothing."""
        return self._span_key() is not None or self._time_key(keys.START) is not None

    @property
    def is_bounded(self) -> bool:
        """Whether its time is that of speech. A lone `time` at the top of a file says when or how fast it was made."""
        return bool(self._span_key() or self._time_key(keys.END) or self.named(("start", "offset")))

    def span(self) -> Stretch:
        """The start and end, from whichever fields give them."""
        start_key = self._time_key(keys.START)
        if start_key is None and (key := self._span_key()):
            self.taken.add(key)
            return both_ends(self.node[key], key)
        start = self._time(start_key)
        end = self._time(self._time_key(keys.END))
        if start.start is not None and (length_key := self._time_key(keys.LENGTH)):
            length = self._time(length_key)
            if end.start is None and length.start is not None:
                return Stretch(start.start, start.start + length.start, start.bare)
        return Stretch(start.start, end.start, start.bare or end.bare)

    def _time(self, key: str | None) -> Stretch:
        if key is None:
            return Stretch()
        self.taken.add(key)
        return instant(self.node[key], key)

    def _time_key(self, names: tuple[str, ...]) -> str | None:
        return next((key for key in self.named(names) if _may_be_time(key, self.node[key].value)), None)

    def _span_key(self) -> str | None:
        return next((key for key in self.named(keys.SPAN) if _is_span(self.node[key])), None)


def error_message(error: Json) -> str:
    """The text of an error, which is a string or an object with a message."""
    message = error["message"].value or error.value
    text = message if isinstance(message, str) else "no reason given"
    return shortened(text.encode(errors="replace").decode(), 200)


def instant(field: Json, key: str = "") -> Stretch:
    """A number, a number in quotes or a clock string, as the start of a span."""
    value = field.value
    if value is None or value == "":
        return Stretch()
    if isinstance(value, str):
        number = parse_clock(value.strip().removesuffix("s"))
        if number is None:
            raise field.refusal(f'expected a time such as 1.5 or "00:01.500", got {value!r:.30}')
        if ":" in value or value.endswith("s"):
            return Stretch(number)
    else:
        number = value if type(value) is float else field.read(float)
    if not math.isfinite(number):
        return Stretch()
    unit = keys.stated_unit(key)
    return Stretch(number / (unit or 1), bare=unit is None)


def _may_be_time(key: str, value: object) -> bool:
    """A `timestamp` may also be a span or a date. A `start` or `end` that is no time is refused later."""
    name = keys.plain(key)
    if isinstance(value, str):
        return parse_clock(value) is not None if name in keys.SPAN else not _DATE.match(value)
    return type(value) in _NUMBER or name in ("start", "end", "starttime", "endtime")


def _is_span(field: Json) -> bool:
    if isinstance(field.value, str):
        return bool(_RANGE.fullmatch(field.value))
    if field.is_list:
        return len(field) == 2 and not isinstance(field[0].value, list | dict)
    return field.has("start", "end") or field.has("from", "to")


def both_ends(field: Json, key: str = "") -> Stretch:
    """A start and an end that one field holds: as a pair, an object or a range in quotes."""
    if isinstance(field.value, str) and (match := _RANGE.fullmatch(field.value)):
        return Stretch(parse_clock(match[1]), parse_clock(match[2]), ":" not in field.value)
    if not field.is_list:
        return Fields(field).span()
    start = instant(field[0], key)
    end = instant(field[1], key)
    return Stretch(start.start, end.start, start.bare or end.bare)

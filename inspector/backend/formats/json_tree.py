"""JSON that is parsed only as far as it is read, so that a long dump is never held whole as Python objects."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, TypeVar, overload

import msgspec

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import check_count, too_deep

T = TypeVar("T")
_LEVEL = msgspec.json.Decoder(dict[str, msgspec.Raw] | list[msgspec.Raw] | str | float | bool | None)
# Python's writers emit NaN and Infinity, and whisper.cpp raw control characters. Only this parser takes them.
_LENIENT = json.JSONDecoder(strict=False)
_UNFINISHED = (msgspec.Raw, list)
_SPACE = re.compile(r"\s*")


class Json:
    """A value in a JSON file, which knows its place there."""

    def __init__(self, node: Any, file: str, place: str = "") -> None:
        self._node = node
        self._file = file
        self._place = place
        self._members: dict[str, Json] | None = None if place else {}
        if not isinstance(node, _UNFINISHED):
            self._level = node  # nothing is left to parse or count

    @classmethod
    def parse(cls, text: str, file: str) -> "Json":
        """One document, or several in a row as in JSON lines, which are read as a list."""
        try:
            try:
                return cls(_LEVEL.decode(text), file)
            except (msgspec.DecodeError, UnicodeError):
                documents = list(_documents(text))
        except json.JSONDecodeError as error:
            rest = text[error.pos :].strip()  # at a cut, no more than the start of a word such as "false"
            if error.msg.startswith("Unterminated") or (len(rest) < 6 and not rest.endswith(("}", "]"))):
                problem = f"is cut off: its JSON stops early, at line {error.lineno}. Copy or save the file again."
            else:
                problem = f"is damaged: its JSON breaks at line {error.lineno}, column {error.colno} ({error.msg})."
            raise InspectorError(f"{file} {problem}") from None
        except RecursionError:
            raise too_deep(file) from None
        except ValueError:
            raise InspectorError(f"{file} is not a transcript: its JSON has a number of thousands of digits.") from None
        return cls(documents[0] if len(documents) == 1 else documents, file)

    @cached_property
    def _level(self) -> Any:
        level = self._node
        if isinstance(level, msgspec.Raw):
            try:
                level = _LEVEL.decode(level)
            except (msgspec.DecodeError, RecursionError):
                level = self._leniently()
        if isinstance(level, list):
            check_count(len(level), "items in one list", self._file)
        return level

    @property
    def is_list(self) -> bool:
        return isinstance(self._level, list)

    @property
    def is_null(self) -> bool:
        return self._level is None

    @property
    def is_number(self) -> bool:
        return type(self._level) in (int, float)

    @property
    def value(self) -> Any:
        """A string, number, truth value or None. Of a list or an object, only its type and length mean anything."""
        if type(self._level) is float and isinstance(self._node, msgspec.Raw):
            return self.read(Any)  # so that a whole number stays one
        return self._level

    def is_text(self, *texts: str) -> bool:
        return isinstance(self._level, str) and self._level in texts

    def keys(self) -> list[str]:
        return list(self._level) if isinstance(self._level, dict) else []

    def has(self, *keys: str) -> bool:
        return isinstance(self._level, dict) and all(key in self._level for key in keys)

    def __getitem__(self, key: str | int) -> "Json":
        """A member or an item. One that is not there is null, so that shapes can be probed in one expression."""
        if isinstance(key, int):
            present = self.is_list and -len(self._level) <= key < len(self._level)
            return Json(self._level[key] if present else None, self._file, f"{self._place}[{key}]")
        if self._members and key in self._members:
            return self._members[key]
        level = self._level
        member = Json(level.get(key) if isinstance(level, dict) else None, self._file, f"{self._place}.{key}")
        if self._members is not None:  # many readers probe the top, and each would scan its long lists again
            self._members[key] = member
        return member

    def __len__(self) -> int:
        return len(self._level) if self.is_list else 0

    def __iter__(self) -> Iterator["Json"]:
        items = self._level if self.is_list else ()
        return (Json(item, self._file, f"{self._place}[{index}]") for index, item in enumerate(items))

    def items(self) -> Iterator["Json"]:
        """Unlike plain iteration, this refuses what is neither a list nor absent."""
        if not self.is_list and not self.is_null:
            raise self.refusal("expected a list")
        return iter(self)

    def as_list(self) -> "Json":
        """JSON lines with one line look like a single object."""
        return self if self.is_list else _OneLine([self._node], self._file, self._place)

    @overload
    def read(self, shape: type[T]) -> T: ...
    @overload
    def read(self, shape: Any) -> Any: ...
    def read(self, shape: Any) -> Any:
        """The value as the given type. A value that its writer would never produce is refused."""
        try:
            if isinstance(self._node, msgspec.Raw):
                try:
                    return msgspec.json.decode(self._node, type=shape)
                except msgspec.ValidationError:
                    raise
                except msgspec.DecodeError:
                    return msgspec.convert(self._leniently(), shape)
            if _holds_raw(self._node):
                return Json(msgspec.Raw(msgspec.json.encode(self._node)), self._file, self._place).read(shape)
            return msgspec.convert(self._node, shape)
        except RecursionError:
            raise too_deep(self._file) from None
        except (msgspec.ValidationError, UnicodeError) as error:
            cause, _, inner = str(error).replace("`", "").partition(" - at $")
            raise self.refusal(cause[:1].lower() + cause[1:], inner) from None

    def number(self) -> float | None:
        """Cloud services write some numbers as strings."""
        value = self.read(float | str | None)
        try:
            return None if value in (None, "") else float(value)
        except ValueError:
            raise self.refusal(f"expected a number, got {value!r:.30}") from None

    def parsed(self) -> "Json":
        """The same value, parsed to the bottom at once, which is quicker when all of it will be looked at."""
        return Json(self.read(Any), self._file, self._place)

    def with_plain_keys(self) -> "Json":
        """With keys in lower case and without underscores, for services whose clients spell them in several ways."""
        try:
            return Json(_plain_keys(self.read(Any)), self._file, self._place)
        except RecursionError:
            raise too_deep(self._file) from None

    def each(self, shape: type[T]) -> Iterator[T]:
        """Every item of a list as the given type."""
        items = self.items()
        if len(self) and isinstance(self._level[0], msgspec.Raw):
            return self._each_unparsed(shape)
        return (item.read(shape) for item in items)

    def _each_unparsed(self, shape: type[T]) -> Iterator[T]:
        decode = msgspec.json.Decoder(shape).decode
        for index, item in enumerate(self._level):
            try:
                yield decode(item)
            except (msgspec.DecodeError, RecursionError, UnicodeError):
                yield self[index].read(shape)  # which is lenient, or else says where the fault is

    def refusal(self, cause: str, inner: str = "") -> InspectorError:
        place = (self._place + inner).removeprefix(".") or "the top"
        return InspectorError(f"{self._file} is not as its recogniser writes it: at {place}, {cause}.")

    def _leniently(self) -> Any:
        try:
            return _LENIENT.decode(bytes(self._node).decode())
        except RecursionError:
            raise too_deep(self._file) from None
        except ValueError as error:
            raise self.refusal(str(error)) from None


class _OneLine(Json):
    """A lone value read as a list. The file has no list, so a refusal must not name a place in one."""

    def __getitem__(self, key: str | int) -> Json:
        return Json(self._node[0] if key in (0, -1) else None, self._file, self._place)

    def __iter__(self) -> Iterator[Json]:
        return iter([self[0]])


def _plain_keys(node: Any) -> Any:
    if isinstance(node, dict):
        return {key.lower().replace("_", ""): _plain_keys(value) for key, value in node.items()}
    return list(map(_plain_keys, node)) if isinstance(node, list) else node


def _holds_raw(node: Any) -> bool:
    items = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    first = next(iter(items), None)
    return isinstance(first, msgspec.Raw) or (isinstance(node, list) and isinstance(first, dict) and _holds_raw(first))


def _documents(text: str) -> Iterator[Any]:
    at = 0
    while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        document, at = _LENIENT.raw_decode(text, at)
        yield document


def embedded_objects(text: str, opening: re.Pattern[str], file: str) -> Iterator[tuple[str, Json]]:
    """The objects that a program printed among its log lines, each with the lines before it."""
    done = 0
    while match := opening.search(text, done):
        before = text[done : match.start()]
        try:
            value, done = _LENIENT.raw_decode(text, match.start())
        except (RecursionError, ValueError):
            line = text.count("\n", 0, match.start()) + 1
            raise InspectorError(f"{file} is damaged or cut off: the result at line {line} is not whole.") from None
        yield before, Json(value, file)

"""Praat's binary TextGrid. It has the values of the short text form in the same order, so it is turned into that."""

import io
import math
import struct
from collections.abc import Iterator
from typing import Any

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_TIERS, check_count

START = b"ooBinaryFile\x08TextGrid"
_TIMES_OF_AN_ITEM = {"IntervalTier": 2, "TextTier": 1}
_IN_UTF16 = 0xFFFF  # stands in the place of a label's length, which then follows
_OPENS_PAIR = range(0xD8, 0xDC)  # the first byte of a character that takes four


def as_text(data: bytes, name: str) -> str:
    """The TextGrid as Praat would save it in a short text file."""
    file = io.BytesIO(data)
    file.seek(len(START))
    try:
        text = "\n".join(['"ooTextFile" "TextGrid"', *map(str, _values(file, name))])
    except (struct.error, ValueError):
        raise InspectorError(f"{name} is damaged or cut off. Save it again in Praat.") from None
    if file.read(1):
        raise InspectorError(f"{name} is damaged: it goes on after its last tier. Save it again in Praat.")
    return text


def _values(file: io.BytesIO, name: str) -> Iterator[object]:
    yield from _times(file, 2)
    if _take(file, "?") == (False,):
        yield "<absent>"
        return
    (tiers,) = _take(file, "I")
    check_count(tiers, "tiers", name, MAX_TIERS)
    yield from ("<exists>", tiers)
    for _ in range(tiers):
        yield from _tier_values(file, name)


def _tier_values(file: io.BytesIO, name: str) -> Iterator[object]:
    (length,) = _take(file, "B")
    kind = file.read(length).decode("ascii")
    if kind not in _TIMES_OF_AN_ITEM:
        raise ValueError(kind)
    yield from (f'"{kind}"', _label(file), *_times(file, 2))
    (items,) = _take(file, "I")
    check_count(items, "intervals in a tier", name)
    yield items
    for _ in range(items):
        yield from _times(file, _TIMES_OF_AN_ITEM[kind])
        yield _label(file)


def _times(file: io.BytesIO, count: int) -> tuple[float, ...]:
    times = _take(file, f"{count}d")
    if not all(map(math.isfinite, times)):
        raise ValueError(times)
    return times


def _label(file: io.BytesIO) -> str:
    """A label or a tier's name, in quotation marks. Its length counts characters."""
    (length,) = _take(file, "H")
    if length == _IN_UTF16:
        (length,) = _take(file, "H")
        text = b"".join(_character(file) for _ in range(length)).decode("utf-16-be")
    else:
        text = _take(file, f"{length}s")[0].decode("latin-1")
    return '"' + text.replace('"', '""') + '"'


def _character(file: io.BytesIO) -> bytes:
    first: bytes = _take(file, "2s")[0]
    return first + file.read(2) if first[0] in _OPENS_PAIR else first


def _take(file: io.BytesIO, layout: str) -> tuple[Any, ...]:
    """The next values, which are big-endian."""
    return struct.unpack(f">{layout}", file.read(struct.calcsize(f">{layout}")))

"""Searching a file of any size, and stepping over its tags."""

import re
from typing import BinaryIO

_BLOCK = 1 << 14
_LONGEST_MATCH = 16
ID3 = rb"ID3[\x02-\x04]\x00.[\x00-\x7f]{4}"
_ID3 = re.compile(ID3, re.DOTALL)
_ID3_HEADER = 10
_ID3_HAS_FOOTER = 0x10


def bytes_at(file: BinaryIO, at: int, count: int) -> bytes:
    """That many bytes, or fewer at the file's end."""
    file.seek(at)
    return file.read(count)


def find(file: BinaryIO, pattern: re.Pattern[bytes], at: int, stop: int) -> int | None:
    """Where a short pattern next starts, from `at` up to `stop`."""
    for first in range(at, stop, _BLOCK):
        found = pattern.search(bytes_at(file, first, _BLOCK + _LONGEST_MATCH))
        if found and first + found.start() < stop:
            return first + found.start()
    return None


def after_id3(file: BinaryIO, at: int) -> int:
    """The place after any ID3 tags that start here. A picture in one can look like sound."""
    while _ID3.match(header := bytes_at(file, at, _ID3_HEADER)):
        size = 0
        for byte in header[6:]:
            size = size << 7 | byte
        at += _ID3_HEADER + size
        if header[5] & _ID3_HAS_FOOTER:
            at += _ID3_HEADER
    return at

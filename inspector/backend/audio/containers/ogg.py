"""Ogg: a row of pages. A chained file holds several whole streams, one after another."""

import re
import struct
from typing import BinaryIO

from inspector.backend.audio.containers.excerpt import Excerpt
from inspector.backend.audio.containers.scanning import bytes_at, find

MAGIC = b"OggS\0"
_PAGE_START = re.compile(re.escape(MAGIC))
_PAGE = struct.Struct("<5sBq12xB")  # the magic, flags, the time at its end, and the number of segments
_OPENS_STREAM = 2
_MOST_SEGMENTS = 255


def links(file: BinaryIO, start: int, stop: int) -> list[Excerpt]:
    """The streams of a chain that hold any sound, each up to its last whole page."""
    found: list[Excerpt] = []
    link_start = start
    was_opening = False
    at: int | None = start
    while at is not None:
        page = bytes_at(file, at, _PAGE.size + _MOST_SEGMENTS)
        if len(page) < _PAGE.size:
            break
        _, flags, time, segments = _PAGE.unpack_from(page)
        is_opening = bool(flags & _OPENS_STREAM)
        if is_opening and not was_opening:  # streams that play together all open at once
            link_start = at
        was_opening = is_opening
        end = at + _PAGE.size + segments + sum(page[_PAGE.size : _PAGE.size + segments])
        if end <= stop and bytes_at(file, end, len(MAGIC)) == MAGIC:
            following: int | None = end
        else:  # this page may be cut short, by the file's end or by the next link
            following = find(file, _PAGE_START, at + 1, stop)
        if time > 0 and end <= (following or stop):
            if found and found[-1].start == link_start:
                found.pop()
            found.append(Excerpt(link_start, end))
        at = following
    return found

"""WAV: chunks that state their sizes. A recorder that is stopped badly leaves the sound's size too small, or zero."""

import re
import struct
from typing import BinaryIO, NamedTuple

from inspector.backend.audio.containers.excerpt import Excerpt
from inspector.backend.audio.containers.scanning import after_id3, bytes_at

START = re.compile(rb"(RIFF|RF64)....WAVE", re.DOTALL)
_START_BYTES = 12
_CHUNK = struct.Struct("<4sI")
_CHUNK_NAME = re.compile(rb"[\w ]{4}")
_FORMAT = struct.Struct("<H6xI")  # the encoding, and the bytes in a second
_MPEG = (0x50, 0x55)
_LONGEST_FORMAT = 1024  # bytes
_MOST_CHUNKS = 1000
_UNKNOWN_SIZE = 0x7FFF0000  # from here up are the sizes that programs write when they cannot go back to the header
_LARGEST_RIFF = 0xFFFFFFFF
_ID3_V1_BYTES = 128


class Wave(NamedTuple):
    """The sound of one WAV. A file holds several if they were joined byte for byte."""

    format_chunk: bytes
    start: int
    size: int  # in bytes
    stated_size: int

    @property
    def is_mpeg(self) -> bool:
        return _FORMAT.unpack_from(self.format_chunk)[0] in _MPEG

    @property
    def missing_seconds(self) -> float:
        """How much more sound the header promises than there is."""
        per_second: int = _FORMAT.unpack_from(self.format_chunk)[1]
        if self.stated_size >= _UNKNOWN_SIZE or not per_second:
            return 0
        return max(self.stated_size - self.size, 0) / per_second

    def excerpt(self) -> Excerpt:
        """The sound, behind a header with its true size."""
        format = _CHUNK.pack(b"fmt ", len(self.format_chunk)) + self.format_chunk
        whole = len(b"WAVE") + len(format) + _CHUNK.size + self.size
        if whole <= _LARGEST_RIFF:
            header = _CHUNK.pack(b"RIFF", whole) + b"WAVE" + format + _CHUNK.pack(b"data", self.size)
        else:
            sizes = struct.pack("<4sIQQQI", b"ds64", 28, whole + 36, self.size, 0, 0)
            header = _CHUNK.pack(b"RF64", _LARGEST_RIFF) + b"WAVE" + sizes + format
            header += _CHUNK.pack(b"data", _LARGEST_RIFF)
        return Excerpt(self.start, self.start + self.size, header)


def waves(file: BinaryIO, at: int, stop: int) -> list[Wave]:
    """Each WAV in a file, with the size that it really has."""
    found: list[Wave] = []
    while START.match(bytes_at(file, at, _START_BYTES)) and (wave := _as_stated(file, at, stop)):
        end = wave.start + wave.stated_size
        at = _after_chunks(file, end, stop)
        if end > stop or (at == end and _is_sound(file, end, stop)):
            return [*found, wave._replace(size=stop - wave.start)]
        found.append(wave)
    return found


def _as_stated(file: BinaryIO, at: int, stop: int) -> Wave | None:
    at += _START_BYTES
    format = b""
    long_size = None
    for _ in range(_MOST_CHUNKS):
        if at + _CHUNK.size > stop:
            break
        name, size = _CHUNK.unpack(bytes_at(file, at, _CHUNK.size))
        at += _CHUNK.size
        if name == b"fmt ":
            format = file.read(min(size + size % 2, _LONGEST_FORMAT))
        elif name == b"ds64":
            long_size = int.from_bytes(file.read(16)[8:], "little")
        elif name == b"data" and len(format) >= _FORMAT.size:
            stated = size if long_size is None else long_size
            return Wave(format, at, stated, stated)
        at += size + size % 2
    return None


def _after_chunks(file: BinaryIO, at: int, stop: int) -> int:
    """The place after the markers, notes and tags that follow the sound."""
    for _ in range(_MOST_CHUNKS):
        # A chunk of odd size should have a zero after it, but not every program writes one.
        start = at + 1 if at < stop and bytes_at(file, at, 1) == b"\0" else at
        start = min(start, stop)
        head = bytes_at(file, start, _START_BYTES)
        if START.match(head):
            return start
        if (after := after_id3(file, start)) > start:
            at = after
        elif _is_chunk(head, stop - start):
            at = start + _CHUNK.size + _CHUNK.unpack_from(head)[1]
        else:
            break
    return at


def _is_chunk(head: bytes, room: int) -> bool:
    if len(head) < _CHUNK.size or not _CHUNK_NAME.match(head):
        return False
    name, size = _CHUNK.unpack_from(head)
    return name == b"LIST" or bool(_CHUNK.size + size <= room)  # the commonest is known even when it is cut off


def _is_sound(file: BinaryIO, at: int, stop: int) -> bool:
    """Whether bytes that are no chunk are more than padding, an old ID3 tag or the next WAV."""
    return stop - at > _ID3_V1_BYTES + 1 and not START.match(bytes_at(file, at, _START_BYTES))

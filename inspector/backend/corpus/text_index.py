"""The cache that spares reading a corpus for each search: a `FileText` for each transcript, kept as MessagePack.

An entry is used only while all that it was made from is unchanged. One that is missing or damaged is made again.
"""

import hashlib
import os
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import msgspec
import numpy as np

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.folders import cache_folder
from inspector.backend.base.version import VERSION
from inspector.backend.corpus.file_text import FileText
from inspector.backend.corpus.members import Member, finder_for, is_read_as_listed, open_member
from inspector.backend.formats.edition import EDITION
from inspector.backend.storage.review import OpenReview
from inspector.backend.storage.store import Finder
from inspector.backend.tokenizer.hub.cache import cached_folder
from inspector.backend.tokenizer.loading import TokenizerSpec

CAP_BYTES = 1 << 30
KEPT_S = 90 * 24 * 3600  # so that the text of a corpus that is gone does not stay for ever
_LAYOUT = 1  # another number once a field of `FileText` means something else
_TRIM_AFTER_BYTES = 32 << 20
_INDEXED_PER_REPORT = 200  # these pass so quickly that a report for each would flood the window


class _Entry(msgspec.Struct):
    stamp: str
    tokenizer: str  # the source of the one that the file was read with, or lacked
    tokenizer_stamp: str
    text: FileText


def folder() -> Path:
    """Where the index is kept."""
    return cache_folder() / "text-index"


def texts_of(
    members: Sequence[Member], activity: str = "", unread: dict[str, str] | None = None
) -> Iterator[tuple[int, FileText]]:
    """Each member's place and text. `unread` is given the name of each that cannot be read, and the cause."""
    index = TextIndex()
    finder = finder_for(members)
    for place, member in enumerate(members):
        stamp = stamp_of(member)
        text = index.get(member, stamp)
        if activity and (text is None or place % _INDEXED_PER_REPORT == 0):
            progress.report(activity, place / len(members))
        try:
            text = text or index.add(member, stamp, open_member(member, finder), finder)
        except InspectorError as error:
            if unread is not None:
                unread[member.group.name] = str(error)
            continue
        yield place, text


def stamp_of(member: Member) -> str:
    """Take it before the file is read, so that a change made meanwhile shows next time."""
    states = []
    for path in member.group.files:
        with suppress(OSError, ValueError):
            status = path.stat()
            # A program that puts a file's date back cannot put back its `ctime`, except on Windows.
            states.append((status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return ascii([VERSION, EDITION, _LAYOUT, member.stamp, states])


class TextIndex:
    """The index, for one pass over a corpus. It looks at each tokenizer only once."""

    _bytes_until_trim: ClassVar[int] = 0  # in this process

    def __init__(self) -> None:
        self._folder = folder()
        self._tokenizer_stamp = cache(_tokenizer_stamp)

    def get(self, member: Member, stamp: str) -> FileText | None:
        """The member's text, if it was stored under this stamp."""
        place = self._place(member)
        try:
            entry = _decoded(place.read_bytes())
        except (OSError, ValueError):
            return None
        if entry.stamp != stamp or entry.tokenizer_stamp != self._tokenizer_stamp(entry.tokenizer):
            return None
        with suppress(OSError):
            os.utime(place)  # the entry that was used longest ago goes first
        return entry.text

    def add(self, member: Member, stamp: str, review: OpenReview, finder: Finder | None) -> FileText:
        """The text of a member that has just been opened, which is stored for the next time."""
        text = FileText.of(review.transcript, review.warnings())
        if finder and is_read_as_listed(member, review, finder):
            choice = review.transcript.choice
            tokenizer = choice.spec.source if choice else ""
            with suppress(OSError, UnicodeError, OverflowError):  # a cache that cannot be written only costs time
                self._write(member, _encoded(_Entry(stamp, tokenizer, self._tokenizer_stamp(tokenizer), text)))
        return text

    def _write(self, member: Member, data: bytes) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # the text may be confidential
        self._place(member).write_bytes(data)
        TextIndex._bytes_until_trim -= len(data)
        if TextIndex._bytes_until_trim < 0:
            TextIndex._bytes_until_trim = _TRIM_AFTER_BYTES
            trim()

    def _place(self, member: Member) -> Path:
        name = hashlib.sha256(os.fsencode(member.request.path.absolute())).hexdigest()[:32]
        return self._folder / f"{name}.msgpack"


def trim() -> None:
    """Delete the entries that have not been used for long, and the oldest of those that are over the limit."""
    entries = []
    for path in folder().glob("*.msgpack"):
        with suppress(OSError):
            status = path.stat()
            entries.append((time.time() - status.st_mtime, status.st_size, path))
    total = 0
    for unused_s, size, path in sorted(entries):
        total += size
        if total > CAP_BYTES or unused_s > KEPT_S:
            with suppress(OSError):
                path.unlink()


def _tokenizer_stamp(source: str) -> str:
    """It changes once a missing tokenizer has been fetched, or a local one edited."""
    return source and ascii([cached_folder(source), sorted(TokenizerSpec(source).stamped().stamps)])


def _encoded(entry: _Entry) -> bytes:
    body = msgspec.msgpack.encode(entry, enc_hook=lambda column: (column.dtype.char, column.tobytes()))
    return _checksum(body) + body


def _decoded(data: bytes) -> _Entry:
    body = memoryview(data)[4:]
    if data[:4] != _checksum(body):
        raise ValueError("The entry is damaged, or is still being written.")
    return _DECODER.decode(body)


def _checksum(body: bytes | memoryview) -> bytes:
    return zlib.crc32(body).to_bytes(4)


def _column(_: type, stored: Any) -> Any:
    """NumPy refuses to make Python objects from a buffer, so this can only be numbers."""
    kind, data = stored
    return np.frombuffer(data, kind)


_DECODER = msgspec.msgpack.Decoder(_Entry, dec_hook=_column)

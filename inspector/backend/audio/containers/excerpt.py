"""Some of a file's bytes, which libsndfile can open as if they were a file of their own."""

import io
import os
from pathlib import Path
from typing import Any, NamedTuple


class Excerpt(NamedTuple):
    """The bytes from `start` up to `stop`, with a corrected header in front if they need one."""

    start: int
    stop: int
    header: bytes = b""


class ExcerptFile(io.RawIOBase):
    """An excerpt, open for reading."""

    def __init__(self, path: Path, excerpt: Excerpt) -> None:
        self._file = path.open("rb")
        self._excerpt = excerpt
        self._size = len(excerpt.header) + excerpt.stop - excerpt.start
        self._at = 0
        self.failed = False  # an exception cannot pass through libsndfile, so its caller must ask

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        base = {os.SEEK_SET: 0, os.SEEK_CUR: self._at, os.SEEK_END: self._size}[whence]
        self._at = max(base + offset, 0)
        return self._at

    def readinto(self, buffer: Any) -> int:
        start, _, header = self._excerpt
        count = max(min(len(buffer), self._size - self._at), 0)
        data = header[self._at : self._at + count]
        if len(data) < count:
            try:
                self._file.seek(start + max(self._at - len(header), 0))
                data += self._file.read(count - len(data))
            except OSError:
                self.failed = True
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)

    def close(self) -> None:
        if hasattr(self, "_file"):  # Python also closes one that failed to open
            self._file.close()
        super().close()

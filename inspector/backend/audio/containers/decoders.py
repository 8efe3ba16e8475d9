"""libsndfile, set to read one part of a file."""

import io
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspector.backend.audio.containers import mpeg
from inspector.backend.audio.containers.excerpt import Excerpt, ExcerptFile

Source = Excerpt | mpeg.Run | None  # None is the whole file, as it is
FAILURES = (RuntimeError, OSError)  # libsndfile's errors are the former
_RUN_UP = 8192  # frames: an MP3 packet borrows bits from those before it, so the first few after a seek are wrong
_LONGEST_VORBIS_PAGE = 255 * 2048  # frames


class FileDecoder:
    """A whole file or an excerpt, whose header is true."""

    def __init__(self, path: Path, excerpt: Excerpt | None) -> None:
        self._excerpt = ExcerptFile(path, excerpt) if excerpt else None
        name = path if os.name == "nt" else os.fsencode(path)  # a name need not be UTF-8
        try:
            self.file = _sound_file(self._excerpt or name)
        except BaseException:
            self._close_excerpt()
            raise
        self.can_seek = bool(self.file.seekable())
        _stop_seeking_after_reads(self.file)
        self._at = 0

    def read(self, first: int, out: NDArray[Any]) -> int:
        """Fill `out` with the frames from `first` on. Gives how many there were."""
        self._seek(first)
        count = len(self.file.read(out=out))
        self._at += count
        if self._excerpt and self._excerpt.failed:
            raise OSError("the file cannot be read")
        if self.file.subtype in ("FLOAT", "DOUBLE"):
            np.nan_to_num(out, copy=False, posinf=1, neginf=-1)
        return count

    def close(self) -> None:
        self.file.close()
        self._close_excerpt()

    def _close_excerpt(self) -> None:
        if self._excerpt:
            self._excerpt.close()

    def _seek(self, frame: int) -> None:
        """Seek to a place that libsndfile finds rightly, and read on from there."""
        if frame == self._at:
            return
        landing = frame - _RUN_UP if self.file.format in ("MP3", "OGG") else frame
        is_vorbis = self.file.subtype == "VORBIS"
        if is_vorbis:  # libsndfile 1.2 takes the last page for a full one, and so misses any place in it
            landing = min(landing, self.file.frames - _LONGEST_VORBIS_PAGE)
        landing = max(landing, 0)
        if not landing <= self._at < frame:
            if is_vorbis:
                self.file.seek(0)  # it also misses by up to 256 frames on a short step forward
            self.file.seek(landing)
            self._at = landing
        self.file.read(frame - self._at, "float32")
        self._at = frame


class PacketDecoder:
    """A run of MPEG packets that no true header describes. Each read decodes only the packets that it needs."""

    def __init__(self, path: Path, run: mpeg.Run) -> None:
        self._path = path
        self._run = run

    def read(self, first: int, out: NDArray[Any]) -> int:
        """Fill `out` with the frames from `first` on. Gives how many there were."""
        with self._path.open("rb") as file:
            data, run_up = mpeg.small_file(file, self._run, first, first + len(out))
        with _sound_file(io.BytesIO(data)) as sound:
            _stop_seeking_after_reads(sound)
            sound.read(run_up, "float32")
            return len(sound.read(out=out))

    def close(self) -> None:
        """Nothing stays open between reads."""


Decoder = FileDecoder | PacketDecoder


def decoder_for(path: Path, source: Source) -> Decoder:
    """Open one part of a file."""
    return PacketDecoder(path, source) if isinstance(source, mpeg.Run) else FileDecoder(path, source)


def _sound_file(source: object) -> Any:
    import soundfile  # on first use, so that it does not delay the window

    return soundfile.SoundFile(source)


def _stop_seeking_after_reads(file: Any) -> None:
    """soundfile seeks after every read of a seekable file, which is slow in FLAC and garbles MP3."""
    file.seekable = lambda: False

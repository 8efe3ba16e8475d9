"""A recording's samples, a stretch at a time."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from inspector.backend.audio.find_recording import is_recording
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import cause_of
from inspector.backend.base.folders import cache_folder
from inspector.backend.base.limits import MAX_CHANNELS, MAX_RATE, MIN_RATE
from inspector.backend.text.wording import counted
from inspector.backend.transcript.tiers import SECOND

Samples = NDArray[np.float32]
BLOCK = 1 << 16  # frames
_UNKNOWN_LENGTH = 1 << 62  # libsndfile gives the largest number that it has
_RUN_UP = 8192  # frames: an MP3 frame borrows bits from those before it, so the first few after a seek are wrong


class DecodingNeededError(InspectorError):
    """A recording is in a format that only QtMultimedia can decode: see `inspector.media.decoding`."""


class AudioInfo(NamedTuple):
    rate: int
    channels: int
    frames: int
    duration_us: int


class Recording(NamedTuple):
    """A readable file, placed on the transcript's clock."""

    path: Path
    info: AudioInfo
    origin_us: int = 0  # the time in the file at which that clock starts

    @property
    def end_us(self) -> int:
        return max(self.info.duration_us - self.origin_us, 0)

    def frame(self, time: float) -> int:
        return round((time + self.origin_us) * self.info.rate / SECOND)

    def time(self, frame: float) -> float:
        return frame * SECOND / self.info.rate - self.origin_us


def decoded_folder() -> Path:
    """Where decoded copies of recordings are kept."""
    return cache_folder() / "audio"


class AudioReader:
    """An open recording, for one thread at a time. Worth keeping: an MP3 is indexed as it is read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = _open(path)
        self._at = 0
        rate = self._file.samplerate
        frames = self._file.frames
        self.info = AudioInfo(rate, self._file.channels, frames, round(frames * SECOND / rate))
        self.subtype: str = self._file.subtype

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def read(self, first: int, stop: int, dtype: str = "float32") -> NDArray[Any]:
        """Frames by channels, with silence for whatever lies outside the recording."""
        frames = np.zeros((max(stop - first, 0), self.info.channels), dtype)
        low, high = max(first, 0), min(stop, self.info.frames)
        if low < high:
            try:
                self._seek(low)
                self._at += len(self._file.read(out=frames[low - first : high - first]))
            except RuntimeError:
                raise self._damage() from None
        if self.subtype in ("FLOAT", "DOUBLE"):
            np.nan_to_num(frames, copy=False, posinf=1, neginf=-1)
        return frames

    def stream(self, first: int, stop: int, size: int = BLOCK) -> Iterator[Samples]:
        for at in range(first, stop, size):
            yield self.read(at, min(at + size, stop))

    def mono(self, first: int, stop: int, channel: int | None) -> Samples:
        parts = [one_channel(block, channel) for block in self.stream(first, stop)]
        return np.concatenate(parts) if parts else np.zeros(0, np.float32)

    def _seek(self, frame: int) -> None:
        if frame != self._at:
            run_up = min(frame, _RUN_UP) if self._file.format in ("MP3", "OGG") else 0
            if self.subtype == "VORBIS":
                self._file.seek(0)  # libsndfile 1.2 misses by up to 256 frames on a short step forward
            self._file.seek(frame - run_up)
            self._file.read(run_up, "float32")
            self._at = frame

    def _damage(self) -> InspectorError:
        if self.path.parent == decoded_folder():
            self._file.close()
            with suppress(OSError):
                self.path.unlink()
            return InspectorError("The decoded copy of the recording was damaged. Open it again to make a new one.")
        fresh = _open(self.path)  # after an error libsndfile refuses the sound parts of the file too
        self._file.close()
        self._file = fresh
        self._at = 0
        return InspectorError(
            f"{self.path.name} is damaged or cut off, and part of it cannot be read. Use another copy."
        )


class AudioSource:
    """One thread's way to a recording. It opens nothing until that thread asks."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._reader: AudioReader | None = None

    def reader(self) -> AudioReader:
        check_present(self.recording.path)
        self._reader = self._reader or AudioReader(self.recording.path)
        return self._reader


def probe(path: Path) -> AudioInfo:
    with AudioReader(path) as reader:
        return reader.info


def blocks(path: Path, rate: int, channel: int | None = None) -> Iterator[Samples]:
    """The whole recording in mono at this rate. Channels count from 0, and None mixes them."""
    with AudioReader(path) as reader:
        if channel is not None and not 0 <= channel < reader.info.channels:
            raise InspectorError(f"{path.name} has no channel {channel + 1}: it has {reader.info.channels}.")
        mono = (one_channel(block, channel) for block in reader.stream(0, reader.info.frames))
        yield from resampled(mono, reader.info.rate, rate)


def one_channel(frames: Samples, channel: int | None) -> Samples:
    count = frames.shape[1]
    if channel is None and count > 1:
        return frames @ np.full(count, 1 / count, np.float32)  # far quicker than `mean` along a short axis
    return np.ascontiguousarray(frames[:, channel or 0])


def resampled(source: Iterable[Samples], rate: int, to_rate: int) -> Iterator[Samples]:
    if rate == to_rate:
        yield from source
        return
    import soxr

    converter = None
    for block in source:
        converter = converter or soxr.ResampleStream(rate, to_rate, block.shape[1] if block.ndim > 1 else 1)
        if len(converted := converter.resample_chunk(block)):
            yield converted
    if converter and len(converted := converter.resample_chunk(block[:0], last=True)):
        yield converted


def check_present(path: Path) -> None:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InspectorError(f"{path} is not a file. Choose a recording.")
        if not status.st_size:
            raise InspectorError(f"{path.name} is empty. Choose another recording.")
        path.open("rb").close()
    except FileNotFoundError:
        raise InspectorError(f"{path} does not exist. It may have been moved, or its drive unplugged.") from None
    except (OSError, ValueError) as error:
        raise InspectorError(f"{path} cannot be read: {cause_of(error)}.") from None


def _open(path: Path) -> Any:
    import soundfile  # on first use, so that it does not delay the window

    check_present(path)
    try:
        file = soundfile.SoundFile(path if os.name == "nt" else os.fsencode(path))  # a name need not be UTF-8
    except (soundfile.SoundFileError, TypeError):
        if is_recording(path):
            raise DecodingNeededError(
                f"{path.name} is damaged, or in a format that must be decoded first. Convert it to WAV or FLAC."
            ) from None
        raise InspectorError(f"{path.name} is not a recording in a known format. Convert it to WAV or FLAC.") from None
    if not file.frames:
        file.close()
        raise InspectorError(f"{path.name} holds no sound. Choose another recording.")
    if not MIN_RATE <= file.samplerate <= MAX_RATE or file.channels > MAX_CHANNELS:
        file.close()
        raise InspectorError(
            f"{path.name} claims {counted(file.channels, 'channel')} at {file.samplerate:,} Hz, past the limit of "
            f"{MAX_CHANNELS} channels at {MIN_RATE:,} to {MAX_RATE:,} Hz. Use another copy, or convert it."
        )
    if file.frames >= _UNKNOWN_LENGTH or not file.seekable():
        file.close()
        raise DecodingNeededError(f"{path.name} can only be read from its start. Convert it to WAV or FLAC.")
    # soundfile seeks after every read of a seekable file, which is slow in FLAC and garbles MP3.
    file.seekable = lambda: False
    return file

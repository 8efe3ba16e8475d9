"""A recording's samples, a stretch at a time."""

import math
import stat
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from inspector.backend.audio.containers.decoders import FAILURES, Decoder, decoder_for
from inspector.backend.audio.containers.layout import Layout, Part, layout_of
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import cause_of
from inspector.backend.base.folders import cache_folder
from inspector.backend.base.limits import MAX_CHANNELS, MAX_RATE, MIN_RATE
from inspector.backend.base.media_files import is_recording
from inspector.backend.text.wording import counted
from inspector.backend.transcript.tiers import SECOND

Samples = NDArray[np.float32]
BLOCK = 1 << 16  # frames
_FILTER_REACH = 512  # frames on each side that resampling looks at


class DecodingNeededError(InspectorError):
    """A recording is in a format that only FFmpeg can decode: see `inspector.media.decoding`."""


class AudioInfo(NamedTuple):
    """A recording's format and true length. One whose format changes has its highest rate and its most channels."""

    rate: int
    channels: int
    frames: int
    duration_us: int
    missing_us: int = 0  # what a cut-off file's header promises beyond that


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
        layout = _checked_layout(path)
        self._parts = layout.parts
        rate = max(part.rate for part in self._parts)
        channels = max(part.channels for part in self._parts)
        ends = accumulate(part.frames * rate / part.rate for part in self._parts)
        self._edges = [0, *map(round, ends)]  # the frame at which each part starts and, last, the length
        frames = self._edges[-1]
        missing_us = round(layout.missing_seconds * SECOND)
        self.info = AudioInfo(rate, channels, frames, round(frames * SECOND / rate), missing_us)
        formats = {(part.rate, part.channels, part.subtype) for part in self._parts}
        self.subtype = self._parts[0].subtype if len(formats) == 1 else "MIXED"
        self._open: tuple[Part, Decoder] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._open:
            self._open[1].close()
            self._open = None

    def read(self, first: int, stop: int, dtype: str = "float32") -> NDArray[Any]:
        """Frames by channels, with silence for whatever lies outside the recording."""
        frames = np.zeros((max(stop - first, 0), self.info.channels), dtype)
        at = max(first, 0)
        while at < min(stop, self.info.frames):
            number = bisect_right(self._edges, at) - 1
            end = min(stop, self._edges[number + 1])
            try:
                self._read_part(self._parts[number], at - self._edges[number], frames[at - first : end - first])
            except FAILURES:
                raise self._damage() from None
            at = end
        return frames

    def stream(self, first: int, stop: int, size: int = BLOCK) -> Iterator[Samples]:
        for at in range(first, stop, size):
            yield self.read(at, min(at + size, stop))

    def mono(self, first: int, stop: int, channel: int | None) -> Samples:
        parts = [one_channel(block, channel) for block in self.stream(first, stop)]
        return np.concatenate(parts) if parts else np.zeros(0, np.float32)

    def _read_part(self, part: Part, first: int, out: NDArray[Any]) -> None:
        if part.rate != self.info.rate:
            frames = self._at_our_rate(part, first, len(out))
            out[: len(frames)] = with_channels(frames, self.info.channels)
        elif part.channels != self.info.channels:
            out[:] = with_channels(self._as_stored(part, first, first + len(out)), self.info.channels)
        else:
            self._decoder(part).read(first, out)

    def _as_stored(self, part: Part, first: int, stop: int) -> Samples:
        frames = np.zeros((stop - first, part.channels), np.float32)
        self._decoder(part).read(first, frames[: part.frames - first])
        return frames

    def _at_our_rate(self, part: Part, first: int, count: int) -> Samples:
        """Resampled from a moment at which both rates have a frame, so that separate reads fit together."""
        import soxr

        common = math.gcd(part.rate, self.info.rate)
        theirs = part.rate // common  # frames from one such moment to the next
        ours = self.info.rate // common
        moment = max(first * theirs // ours - _FILTER_REACH, 0) // theirs
        stop = (first + count) * theirs // ours + _FILTER_REACH
        frames: Samples = soxr.resample(self._as_stored(part, moment * theirs, stop), part.rate, self.info.rate)
        return frames[first - moment * ours :][:count]

    def _decoder(self, part: Part) -> Decoder:
        if not self._open or self._open[0] is not part:
            self.close()
            self._open = (part, decoder_for(self.path, part.source))
        return self._open[1]

    def _damage(self) -> InspectorError:
        self.close()  # after an error libsndfile refuses the sound parts of the file too
        if self.path.parent == decoded_folder():
            with suppress(OSError):
                self.path.unlink()
            return InspectorError("The decoded copy of the recording was damaged. Open it again to make a new one.")
        check_present(self.path)
        return InspectorError(f"{self.path.name} is damaged, and part of it cannot be read. Use another copy.")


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
    """A recording's format and length."""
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
    """One channel of some frames or, for None, the mix of all."""
    count = frames.shape[1]
    if channel is None and count > 1:
        return frames @ np.full(count, 1 / count, np.float32)  # far quicker than `mean` along a short axis
    return np.ascontiguousarray(frames[:, channel or 0])


def with_channels(frames: Samples, count: int) -> Samples:
    """Frames with this many channels. Too few are repeated, and too many are mixed, so that no voice is lost."""
    if frames.shape[1] == count:
        return frames
    if frames.shape[1] > count:
        frames = one_channel(frames, None)[:, None]
    return frames[:, np.arange(count) % frames.shape[1]]


def resampled(source: Iterable[Samples], rate: int, to_rate: int) -> Iterator[Samples]:
    """Consecutive blocks of sound at another rate."""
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
    """Refuse a path that is no readable file, and say why."""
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


def _checked_layout(path: Path) -> Layout:
    """The parts that hold sound, if all can be read directly and are within the limits."""
    check_present(path)
    try:
        layout = layout_of(path)
    except OSError as error:
        raise InspectorError(f"{path} cannot be read: {cause_of(error)}.") from None
    except (RuntimeError, TypeError):  # soundfile wants more arguments for a name that ends in .raw
        if is_recording(path):
            raise DecodingNeededError(
                f"{path.name} is damaged, or in a format that must be decoded first. Convert it to WAV or FLAC."
            ) from None
        raise InspectorError(f"{path.name} is not a recording in a known format. Convert it to WAV or FLAC.") from None
    parts = [part for part in layout.parts if part.frames]
    if not parts:
        raise InspectorError(f"{path.name} holds no sound. Choose another recording.")
    for part in parts:
        check_format(path, part.rate, part.channels)
        if not part.can_seek:
            raise DecodingNeededError(f"{path.name} can only be read from its start. Convert it to WAV or FLAC.")
    return layout._replace(parts=parts)


def check_format(path: Path, rate: int, channels: int) -> None:
    """Refuse a rate or a number of channels that is past the limits."""
    if not MIN_RATE <= rate <= MAX_RATE or channels > MAX_CHANNELS:
        raise InspectorError(
            f"{path.name} claims {counted(channels, 'channel')} at {rate:,} Hz, past the limit of "
            f"{MAX_CHANNELS} channels at {MIN_RATE:,} to {MAX_RATE:,} Hz. Use another copy, or convert it."
        )

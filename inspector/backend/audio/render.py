"""What is sent to the loudspeaker, and which moment of the recording each part of it is."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from inspector.backend.audio.samples import AudioSource, Samples, one_channel, resampled
from inspector.backend.audio.time_stretch import stretched
from inspector.backend.transcript.tiers import SECOND

_PAUSE_S = 0.35  # between the rounds of a loop
_FADE_S = 0.002  # takes the click off a cut
_BLOCK_S = 0.1


class Passage(NamedTuple):
    """A stretch of the recording, and how it is to be played."""

    start: int
    end: int
    resume: int  # where the first round starts
    speed: float = 1
    loop: bool = False
    channel: int | None = None


class Rendering:
    """A passage at the device's rate. One thread takes the sound, and any may ask what a frame of it is."""

    def __init__(self, source: AudioSource, passage: Passage, rate: int) -> None:
        self.passage = passage
        self._source = source
        self._rate = rate
        self._first_round = self._length(passage.resume)
        self._pause = round(_PAUSE_S * rate)
        self._blocks = self._rounds()
        self._left: list[Samples] = []

    def is_over(self, frame: int) -> bool:
        return not self.passage.loop and frame >= self._first_round

    def time_at(self, frame: int) -> int:
        start = self.passage.resume
        passage = self.passage
        if passage.loop and frame >= self._first_round + self._pause:
            start = passage.start
            frame = (frame - self._first_round - self._pause) % (self._length(start) + self._pause)
        return min(start + round(frame * passage.speed * SECOND / self._rate), passage.end)

    def take(self, count: int) -> Samples:
        """The next frames, in stereo. Silence follows the passage, to push its end through the device."""
        while sum(map(len, self._left)) < count:
            block = next(self._blocks, None)
            block = np.zeros((count, 1), np.float32) if block is None else block
            self._left.append(np.broadcast_to(block, (len(block), 2)))
        joined = np.concatenate(self._left)
        self._left = [joined[count:]]
        return joined[:count]

    def _frames(self, start: int) -> tuple[int, int, int]:
        """The first frame and the stop in the recording, and how many that makes at the device's rate."""
        recording = self._source.recording
        first = recording.frame(start)
        stop = recording.frame(self.passage.end)
        return first, stop, round(max(stop - first, 0) * self._rate / recording.info.rate)

    def _length(self, start: int) -> int:
        return round(self._frames(start)[2] / self.passage.speed)

    def _rounds(self) -> Iterator[Samples]:
        yield from self._round(self.passage.resume)
        while self.passage.loop:
            yield np.zeros((self._pause, 1), np.float32)
            yield from self._round(self.passage.start)

    def _round(self, start: int) -> Iterator[Samples]:
        info = self._source.recording.info
        channel = self.passage.channel
        first, stop, frames = self._frames(start)
        stereo = info.channels == 2 and channel is None
        blocks = (
            block if stereo else one_channel(block, channel)[:, None]
            for block in self._source.reader().stream(first, stop, max(round(_BLOCK_S * info.rate), 1))
        )
        converted = resampled(blocks, info.rate, self._rate)
        done = 0
        total = self._length(start)
        for block in stretched(converted, frames, 2 if stereo else 1, self._rate, self.passage.speed):
            places = np.arange(done, min(done + len(block), total))
            gain = np.minimum(np.minimum(places + 1, total - places) / (_FADE_S * self._rate), 1)
            yield block[: len(places)] * gain.astype(np.float32)[:, None]
            done += len(places)
        yield np.zeros((total - done, 1), np.float32)  # a resampler may round the other way


def prepare(source: AudioSource) -> None:
    """Do now what would delay the first sound. Reading the end of an MP3 indexes all of it."""
    reader = source.reader()
    last = reader.read(reader.info.frames - 64, reader.info.frames)
    list(resampled([last], reader.info.rate, reader.info.rate + 1))

"""The picture of a video at any time of the transcript.

QMediaPlayer keeps a clock of its own, which would have to be dragged after ours. Here a picture is asked for by time.
"""

import weakref
from collections.abc import Iterator
from contextlib import ExitStack
from threading import Event
from typing import NamedTuple

from PySide6.QtGui import QImage

from inspector.backend.audio.find_recording import Video
from inspector.backend.transcript.tiers import SECOND
from inspector.media.video_track import Decoded, StoppedError, VideoTrack

_FOREVER = 2**62
_NEAR_US = SECOND // 2  # up to here, decoding on is likely to be quicker than starting again at a key frame
_FAR_US = 12 * SECOND  # beyond this, an index that shows no key frame is likely to be incomplete
_SHORTEST_US = 15_000  # slow motion has more pictures than a screen can show
_EARLY_US = 80_000  # the first picture is shown this early, since the sound often starts just before it
_LAST_US = SECOND // 2  # how long the last picture stays, since the sound often runs a little longer


class Frame(NamedTuple):
    """What is seen during a stretch of the transcript's time."""

    start: int
    end: int
    image: QImage | None  # None before the video starts, after it ends, and where it is damaged
    is_damaged: bool = False


class VideoReader:
    """An open video, for one thread at a time. It blocks, and is quickest when it is read in order."""

    def __init__(self, video: Video) -> None:
        cleanup = ExitStack()
        self.close = weakref.finalize(self, cleanup.close)
        self.close.atexit = False  # a thread may still be reading
        track = self._track = VideoTrack(video.path, cleanup)
        self._offset = video.origin_us + (track.sound_start if video.counts_from_sound else track.file_start)
        self._pictures: Iterator[Decoded] | None = None
        self._current: Decoded | None = None
        self._next: Decoded | None = None

    def read(self, start: int, end: int, longest_side: int, stop: Event | None = None) -> list[Frame]:
        """The frames from the one that is seen at `start` to the one at `end`. Setting `stop` ends it with an error."""
        self._track.stop = stop or Event()
        try:
            frames = [self._frame_at(start, longest_side)]
            while frames[-1].end <= end:
                frames.append(self._frame_at(frames[-1].end, longest_side))
        except StoppedError:
            self._pictures = None
            raise
        return frames

    def _frame_at(self, time: int, longest_side: int) -> Frame:
        in_file = time + self._offset
        self._go_to(in_file)
        current = self._current
        if not current:
            if not self._next:  # nothing could be read, as past the end of a file that is cut off
                return Frame(time, time + SECOND, None)
            first = self._next.time - self._offset
            if first - time > _EARLY_US:
                return Frame(time, first - _EARLY_US, None)
            return self._frame_at(first, longest_side)._replace(start=time)
        start = current.time - self._offset
        end = max(self._next.time - self._offset, start + _SHORTEST_US) if self._next else start + _LAST_US
        if time >= end:
            return Frame(end, _FOREVER, None)
        image = self._track.image(current.frame, longest_side) if current.frame else None
        return Frame(start, end, image, is_damaged=image is None)

    def _go_to(self, time: int) -> None:
        """Make current the last picture that starts at or before this time of the file."""
        self._track.wanted = time
        is_behind = not self._current or time < self._current.time
        if not self._pictures or is_behind or self._is_seeking_quicker(time):
            self._pictures = self._track.pictures_from(time)
            self._current = None
            self._next = next(self._pictures, None)
        while self._next and self._next.time <= time:
            self._current = self._next
            self._next = next(self._pictures, None)

    def _is_seeking_quicker(self, time: int) -> bool:
        """Than decoding on to this later time."""
        if not self._next or time <= self._next.time + _NEAR_US:
            return False
        key_frame = self._track.key_frame_before(time)
        return key_frame is None or key_frame > self._next.time or time > self._next.time + _FAR_US

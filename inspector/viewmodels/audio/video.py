"""The picture that goes with the sound."""

from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from inspector.backend.audio.find_recording import Video, find_video
from inspector.backend.base.errors import InspectorError
from inspector.backend.transcript.tiers import SECOND
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.review.state import ReviewState

if TYPE_CHECKING:
    from inspector.media.video_reader import Frame, VideoReader

_KEY = "video"  # of its jobs, and of the notice about it
_AHEAD_US = 3 * SECOND // 2  # time enough to go back to a key frame before a loop starts again
_BATCH_US = SECOND // 4
_IN_STEP_US = SECOND // 10
_PATIENCE_MS = 150  # a shorter wait would only flicker
_MOST_BYTES = 64 * 2**20  # of pictures that are kept in case a stretch is played again
_MOST_FRAMES = 500
_SIDES = (320, 480, 640, 960)  # in steps, so that resizing the pane seldom decodes anything


class VideoState(QObject):
    """Holds the frame at the player's position, and while playing decodes those that come next.

    It has no clock of its own, so it cannot drift from the sound. While it is hidden, no video is open.
    """

    changed = Signal()  # whether there is a picture, whether it is wanted, or its shape
    frame_changed = Signal()

    def __init__(
        self,
        review: ReviewState,
        sound: RecordingState,
        player: Player,
        jobs: Jobs,
        notices: Notices,
        preferences: Preferences,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._sound = sound
        self._player = player
        self._jobs = jobs
        self._notices = notices
        self._preferences = preferences
        self.wanted = preferences.text("show/video") != "no"
        self.video: Video | None = None
        self.frame: Frame | None = None
        self.aspect: float | None = None  # width over height, once there is something to show
        self._reader: VideoReader | None = None
        self._frames: list[Frame] = []  # the oldest first
        self._side = _SIDES[1]
        self._has_decoded = False
        self._asked: int | None = None  # the time from which frames are being read
        self._followed = 0
        self.is_late = False  # the frame is from elsewhere, and the right one is slow to come
        self._patience = QTimer(self, interval=_PATIENCE_MS, singleShot=True)
        self._patience.timeout.connect(partial(self._set_late, True))
        self._stop = Event()
        self._told: set[Path] = set()
        sound.changed.connect(self._find)
        player.moved.connect(self._follow)
        player.changed.connect(self._follow)

    @property
    def is_visible(self) -> bool:
        return self.aspect is not None

    def toggle(self) -> None:
        self.wanted = not self.wanted
        self._preferences.put("show/video", "yes" if self.wanted else "no")
        self._use(self.video) if self.video else self._find()

    def set_longest_side(self, pixels: int) -> None:
        """Say how large the picture is drawn."""
        side = next((each for each in _SIDES if each >= pixels), _SIDES[-1])
        is_larger = side > self._side
        self._side = side
        if is_larger and self._reader:
            self._cancel()
            self._frames.clear()
            self._follow()

    def close(self) -> None:
        self._cancel()
        if self._reader:  # on its own thread, once that has stopped reading
            self._jobs.submit(Queue.VIDEO, "close video", self._reader.close, done=lambda _: None)
        self._reader = None
        self._frames.clear()
        self._patience.stop()
        self.is_late = False

    def _cancel(self) -> None:
        self._stop.set()
        self._asked = None
        if self._jobs.is_pending(_KEY):
            self._jobs.cancel(_KEY)

    def _find(self) -> None:
        self._notices.dismiss(_KEY)
        self._use(None)
        if self._sound.path:
            work = partial(find_video, self._review.transcript, self._sound.path)
            self._jobs.submit(Queue.PICTURES, _KEY, work, done=self._use)

    def _use(self, video: Video | None) -> None:
        self.close()
        self.video = video
        self.frame = self.aspect = None
        self._has_decoded = False
        if video and self.wanted:
            self._jobs.submit(Queue.VIDEO, _KEY, _open, video, done=self._opened, failed=self._failed)
        self.changed.emit()

    def _opened(self, reader: "VideoReader | None") -> None:
        self._reader = reader
        self._follow() if reader else self._use(None)

    def _follow(self) -> None:
        if not self._reader:
            return
        position = self._player.position
        if frame := self._frame_at(position):
            self._show(frame)
        elif self._asked is not None and (position < self._asked or position > self._followed + 2 * _AHEAD_US):
            self._cancel()  # the cursor has jumped away from what is being read
        self._followed = position
        self._note_lateness()
        if self._asked is None:
            self._read_on(self._reader)

    def _note_lateness(self) -> None:
        if self.frame and self.frame.start - _IN_STEP_US <= self._player.position <= self.frame.end + _IN_STEP_US:
            self._patience.stop()
            self._set_late(False)
        elif not (self.is_late or self._patience.isActive()):
            self._patience.start()

    def _set_late(self, is_late: bool) -> None:
        if is_late != self.is_late:
            self.is_late = is_late
            self.frame_changed.emit()

    def _coming(self) -> list[tuple[int, int]]:
        """The stretches that will be seen next, in order."""
        position = self._player.position
        passage = self._player.passage
        if not passage:
            return [(position, position)]
        until = position + round(_AHEAD_US * max(passage.speed, 1))
        stretches = [(position, min(until, passage.end))]
        if passage.loop and until > passage.end:
            stretches.append((passage.start, min(passage.start + until - passage.end, passage.end)))
        return stretches

    def _read_on(self, reader: "VideoReader") -> None:
        """Ask for the first frames that are missing: few if they are needed at once, and otherwise a batch."""
        lead = 0
        for start, end in self._coming():
            time = start
            while time <= end and (frame := self._frame_at(time)):
                time = frame.end
            lead += min(time, end) - start
            if time <= end:
                self._asked = time
                self._stop = Event()
                work = partial(reader.read, time, time + min(lead, _BATCH_US), self._side, self._stop)
                self._jobs.submit(Queue.VIDEO, _KEY, work, done=self._arrived, failed=self._failed)
                return

    def _arrived(self, frames: "list[Frame]") -> None:
        self._asked = None
        self._frames += frames
        self._forget_old()
        position = self._player.position
        if frames[-1].end <= position < frames[-1].end + _AHEAD_US and not self._frame_at(position):
            self._show(frames[-1])  # a computer that cannot keep up shows a late picture, and not a frozen one
        self._follow()

    def _forget_old(self) -> None:
        coming = self._coming()
        size = sum(map(_bytes_of, self._frames))
        count = len(self._frames)
        kept = []
        for frame in self._frames:
            is_over = size > _MOST_BYTES or count > _MOST_FRAMES
            if is_over and not any(frame.start <= end + _BATCH_US and start < frame.end for start, end in coming):
                size -= _bytes_of(frame)
                count -= 1
            else:
                kept.append(frame)
        self._frames = kept

    def _frame_at(self, time: int) -> "Frame | None":
        return next((frame for frame in reversed(self._frames) if frame.start <= time < frame.end), None)

    def _show(self, frame: "Frame") -> None:
        if frame is self.frame:
            return
        self.frame = frame
        aspect = self.aspect
        if frame.image is not None:
            aspect = frame.image.width() / frame.image.height()
            self._has_decoded = True
        elif frame.is_damaged:
            aspect = aspect if self._has_decoded else None
            self._tell(self.tr("The picture of {} is damaged or in an unknown format here. The sound still plays."))
        else:
            aspect = aspect or 16 / 9
        if aspect != self.aspect:
            self.aspect = aspect
            self.changed.emit()
        self.frame_changed.emit()

    def _failed(self, error: InspectorError) -> None:
        self._tell(self.tr("The picture of {} cannot be shown, because {} The sound still plays."), error)
        self._use(None)

    def _tell(self, text: str, cause: InspectorError | None = None) -> None:
        """Once for each file."""
        if self.video and self.video.path not in self._told:
            self._told.add(self.video.path)
            self._notices.post(_KEY, Notice("warning", (text.format(self.video.path.name, cause),), page="review"))


def _bytes_of(frame: "Frame") -> int:
    return 0 if frame.image is None else frame.image.sizeInBytes()


def _open(video: Video) -> "VideoReader | None":
    """None if the file holds only sound."""
    from inspector.media.video_reader import VideoReader
    from inspector.media.video_track import NoPictureError

    try:
        return VideoReader(video)
    except NoPictureError:
        return None

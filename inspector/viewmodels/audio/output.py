"""One passage on its way to the sound device, and how far it has been heard."""

from contextlib import suppress

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from inspector.backend.audio import render
from inspector.backend.audio.render import Passage, Rendering
from inspector.backend.audio.samples import AudioSource, Samples
from inspector.backend.base.errors import InspectorError
from inspector.media.output_device import OutputDevice
from inspector.viewmodels.common.jobs import Jobs, Queue

_TICK_MS = 30  # each move of the cursor repaints a sliver of every lane
_FIRST_S = 0.2  # little, so that the sound starts at once
_REFILL_S = 0.4
_LINGER_MS = 600  # the device holds the end of a passage a little longer than it says


class AudioOutput(QObject):
    heard = Signal(object)  # a time
    ended = Signal()
    silenced = Signal(object)  # the device's error
    failed = Signal(object)  # the recording's

    def __init__(self, jobs: Jobs, parent: QObject, key: str = "play") -> None:
        """`key` is that of its jobs, and differs for each output."""
        super().__init__(parent)
        self._key = key
        self._jobs = jobs
        self._rate = 0
        self._speaker: OutputDevice | None = None
        self._rendering: Rendering | None = None
        self._ticker = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._ticker.timeout.connect(self.tick)
        self._linger = QTimer(self, interval=_LINGER_MS, singleShot=True)
        self._linger.timeout.connect(self.stop)

    @property
    def passage(self) -> Passage | None:
        return self._rendering.passage if self._rendering else None

    def prepare(self, source: AudioSource) -> None:
        """Whatever fails here is told when the user asks for sound."""
        if not self._speaker:
            with suppress(InspectorError):
                self._choose_device()
        if not self._rendering:
            self._jobs.submit(Queue.PLAYING, "prepare", render.prepare, source, done=_ignore, failed=_ignore)

    def start(self, source: AudioSource, passage: Passage) -> None:
        self.stop()
        try:
            self._choose_device()
        except InspectorError as error:
            self.silenced.emit(error)
            return
        self._rendering = Rendering(source, passage, self._rate)
        self._render(self._rendering, _FIRST_S)
        self._ticker.start()

    def stop(self) -> None:
        self._end()
        self._linger.stop()
        if self._speaker:
            self._speaker.stop()

    def tick(self) -> None:
        if not (self._speaker and (rendering := self._rendering)):
            return
        try:
            played = self._speaker.played()
        except InspectorError as error:
            self._silence(error)
            return
        if rendering.is_over(played):
            self._end()
            self._linger.start()
            self.ended.emit()
            return
        if self._speaker.room() > _REFILL_S * self._rate and not self._jobs.is_pending(self._key):
            self._render(rendering, _REFILL_S)
        self.heard.emit(rendering.time_at(played))

    def _choose_device(self) -> None:
        self._speaker = self._speaker or OutputDevice(self)
        self._rate = self._speaker.choose_device()

    def _render(self, rendering: Rendering, seconds: float) -> None:
        frames = int(seconds * self._rate)
        self._jobs.submit(Queue.PLAYING, self._key, rendering.take, frames, done=self._write, failed=self._fail)

    def _write(self, frames: Samples) -> None:
        assert self._speaker, "it is chosen before anything is rendered"
        try:
            self._speaker.write(frames)
        except InspectorError as error:
            self._silence(error)

    def _end(self) -> None:
        if self._rendering:
            self._rendering = None
            self._ticker.stop()
            self._jobs.cancel(self._key)

    def _silence(self, error: InspectorError) -> None:
        self.stop()
        self.silenced.emit(error)

    def _fail(self, error: InspectorError) -> None:
        self.stop()
        self.failed.emit(error)


def _ignore(_: object) -> None:
    """For a job whose result nobody needs."""

"""Hearing a word of any transcript without opening it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inspector.backend.audio.render import Passage
from inspector.backend.audio.samples import AudioSource, Recording
from inspector.backend.base.errors import InspectorError
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.tasks import open_recording
from inspector.backend.tasks.open_recording import Located
from inspector.backend.transcript.tiers import SECOND
from inspector.media.decoding import decoded
from inspector.viewmodels.audio.output import AudioOutput
from inspector.viewmodels.audio.player import CONTEXT, Player
from inspector.viewmodels.audio.recording_choices import RecordingChoices
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.navigation import Navigation
from inspector.viewmodels.common.preferences import Preferences

_KEY = "audition"
_Subject = tuple[Path, str | None]  # a transcript, and which of its recordings


class Audition(QObject):
    """Plays a stretch with its context, and leaves the open transcript's cursor where it is."""

    silent = Signal(str)  # why nothing is heard

    def __init__(self, player: Player, navigation: Navigation, jobs: Jobs, preferences: Preferences) -> None:
        super().__init__(player)
        self._player = player
        self._jobs = jobs
        self._choices = RecordingChoices(preferences)
        self._last: tuple[_Subject, Recording] | None = None
        self.output = AudioOutput(jobs, self, key="audition sound")
        self.output.silenced.connect(lambda error: self._tell(self.tr("There is no sound, because {}").format(error)))
        self.output.failed.connect(self._tell)
        navigation.changed.connect(self._forget)
        player.changed.connect(self._give_way)

    def play(self, request: OpenRequest, recording: str | None, seconds: tuple[float, float] | None) -> None:
        self.stop()
        self._player.pause()
        subject = request.path, recording
        if not seconds:
            self._tell(self.tr("This transcript has no times, so the place cannot be played."))
        elif self._last and self._last[0] == subject:
            self._start(subject, seconds, self._last[1])
        else:
            work = partial(open_recording.locate_for, request, recording, self._choices.chosen(*subject))
            self._jobs.submit(Queue.SEARCH, _KEY, work, done=partial(self._found, subject, seconds), failed=self._tell)

    def stop(self) -> None:
        self._jobs.cancel(_KEY, at_once=False)
        self.output.stop()

    def _give_way(self) -> None:
        if self._player.is_playing:
            self.stop()

    def _forget(self) -> None:
        self.stop()
        self._last = None

    def _found(self, subject: _Subject, seconds: tuple[float, float], found: Located | None) -> None:
        if not found:
            self._tell(self.tr("No recording was found for {}.").format(subject[0].name))
        elif found.recording:
            self._start(subject, seconds, found.recording)
        else:
            self._jobs.submit(
                Queue.DECODING,
                _KEY,
                partial(decoded, found.path, found.origin_us),
                done=partial(self._start, subject, seconds),
                failed=self._tell,
                activity=self.tr("Decoding the sound of {}").format(found.path.name),
            )

    def _start(self, subject: _Subject, seconds: tuple[float, float], recording: Recording) -> None:
        self._last = subject, recording
        start = max(round(seconds[0] * SECOND) - CONTEXT, 0)
        end = min(round(seconds[1] * SECOND) + CONTEXT, recording.end_us)
        if end <= start:
            self._tell(self.tr("There is nothing to hear there: it lies outside the recording."))
        else:
            self.output.start(AudioSource(recording), Passage(start, end, start, self._player.speed, False, None))

    def _tell(self, cause: str | InspectorError) -> None:
        self.silent.emit(str(cause))

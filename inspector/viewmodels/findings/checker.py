"""Keeps the findings and the plan up to date with the transcript, its recording and the settings, in the background."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from inspector.backend.analysis.agenda.assessment import Assessment, assess
from inspector.backend.analysis.findings import report
from inspector.backend.analysis.findings.model import Finding
from inspector.backend.audio.samples import Recording
from inspector.backend.audio.speech import Speech, find_speech, remembered_speech
from inspector.backend.base.folders import home_folder
from inspector.backend.corrections.document import Outcome
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.compare.state import Comparer
from inspector.viewmodels.findings.settings import FindingSettings
from inspector.viewmodels.review.state import ReviewState

_CHECK = "findings"
_LISTEN = "speech"
_AFTER_EDIT_MS = 400  # longer than the pause between two keys
_SHORT_WORDS = 10_000  # about an hour of speech


class Checker(QObject):
    """A result that an edit has overtaken is never delivered."""

    found = Signal(object)  # an Assessment
    heard = Signal()  # for the first time in this file
    changed = Signal()

    def __init__(
        self,
        review: ReviewState,
        sound: RecordingState,
        comparer: Comparer,
        settings: FindingSettings,
        jobs: Jobs,
        notices: Notices,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._sound = sound
        self._comparer = comparer
        self._settings = settings
        self._jobs = jobs
        self._notices = notices
        self.rows_hold = False  # the last findings' rows are those of the open transcript
        self._compared_rows_hold = True
        self._speech: dict[int, tuple[Recording, Speech]] = {}
        self._subject: Path | None = None
        self._was_listening = False
        self._timer = QTimer(self, interval=_AFTER_EDIT_MS, singleShot=True)
        self._timer.timeout.connect(self.check)
        review.about_to_open.connect(self.stop)
        review.opened.connect(self._on_opened)
        review.edited.connect(self._on_edited)
        review.amended.connect(self._soon)
        sound.changed.connect(self.listen)
        comparer.findings_changed.connect(self._on_compared)
        settings.changed.connect(self._soon)
        jobs.changed.connect(self._on_jobs)

    @property
    def is_checking(self) -> bool:
        return self._timer.isActive() or self._jobs.is_pending(_CHECK)

    @property
    def is_listening(self) -> bool:
        return self._jobs.is_pending(_LISTEN)

    @property
    def has_heard(self) -> bool:
        return self._review.lanes.recording in self._speech

    @property
    def speech(self) -> Speech | None:
        """Of the recording that the timeline shows."""
        return self._heard().get(self._review.lanes.recording)

    @property
    def could_listen(self) -> bool:
        """As it can after the user has cancelled."""
        return bool(self._sound.recording) and self._review.lanes.timed and not (self.has_heard or self.is_listening)

    def stop(self) -> None:
        self.rows_hold = False
        self._timer.stop()
        self._jobs.cancel(_CHECK, at_once=False)

    def check(self) -> None:
        self._timer.stop()
        if self._review.file:
            self._jobs.cancel(_CHECK, at_once=False)
            arguments = self._review.transcript, self._heard(), self._settings.value, self._compared()
            self._jobs.submit(self._queue(), _CHECK, assess, *arguments, done=self._checked)

    def listen(self) -> None:
        self._forget_other_file()
        number = self._review.lanes.recording
        path = self._sound.path
        recording = self._sound.recording
        self._jobs.cancel(_LISTEN)
        if path and recording and number in self._speech and self._speech[number][0] != recording:
            del self._speech[number]
            self.check()
        if path and recording and self._review.file and self.could_listen:
            done = partial(self._looked_up, number, path, recording)
            failed = self._sound.report
            self._jobs.submit(
                Queue.LISTING, _LISTEN, remembered_speech, path, recording.origin_us, done=done, failed=failed
            )
        self.changed.emit()

    def _looked_up(self, number: int, path: Path, recording: Recording, speech: Speech | None) -> None:
        if speech:
            self._listened(number, recording, speech)
            return
        self._jobs.submit(
            Queue.SPEECH,
            _LISTEN,
            find_speech,
            path,
            recording.origin_us,
            done=partial(self._listened, number, recording),
            failed=self._sound.report,
            activity=self.tr("Listening for speech in {}").format(path.name),
        )

    def suggested_report(self) -> Path:
        file = self._review.file
        assert file, "only asked for while a file is open"
        # Nothing is written inside the installation.
        folder = home_folder() if file.is_demo else file.request.path.parent
        return folder / f"{self._review.transcript.original.path.stem}.findings.html"

    def save_report(self, path: Path) -> None:
        if self._review.file:
            told = Notice("info", (self.tr("The report was saved as {}.").format(path),))
            arguments = path, self._review.transcript, self._heard(), self._settings.value, self._compared()
            self._jobs.submit(
                Queue.WRITES,
                "findings report",
                report.report_on,
                *arguments,
                done=lambda _: self._notices.post("done", told),
                activity=self.tr("Saving {}").format(path.name),
            )

    def _queue(self) -> Queue:
        """The worker that opened a short transcript checks it sooner than another could start."""
        is_short = len(self._review.transcript.words) <= _SHORT_WORDS
        return Queue.BATCH if is_short and self._jobs.is_free(Queue.BATCH) else Queue.FINDINGS

    def _heard(self) -> dict[int, Speech]:
        return {number: speech for number, (_, speech) in self._speech.items()}

    def _compared(self) -> list[Finding]:
        """After an edit only their times still hold, until the comparison is made again."""
        if self._compared_rows_hold:
            return list(self._comparer.findings)
        return [
            replace(each, words=range(0), fix=None) for each in self._comparer.findings if each.start_us is not None
        ]

    def _soon(self) -> None:
        self._jobs.cancel(_CHECK, at_once=False)
        self._timer.start()

    def _forget_other_file(self) -> None:
        subject = self._review.transcript.original.path if self._review.file else None
        if subject != self._subject:
            self._subject = subject
            self._speech = {}

    def _on_opened(self) -> None:
        self._compared_rows_hold = not self._comparer.findings
        if self._review.file:
            self._settings.refresh()
        self.listen()
        self.check()

    def _on_edited(self, outcome: Outcome) -> None:
        if outcome.change.slots:
            self.rows_hold = False
            self._compared_rows_hold = False
        self._soon()

    def _on_compared(self) -> None:
        self._compared_rows_hold = True
        self._soon()

    def _on_jobs(self) -> None:
        if self._was_listening != self.is_listening:
            self._was_listening = self.is_listening
            self.changed.emit()

    def _checked(self, assessment: Assessment) -> None:
        self.rows_hold = True
        self.found.emit(assessment)

    def _listened(self, number: int, recording: Recording, speech: Speech) -> None:
        self._speech[number] = recording, speech
        if len(self._speech) == 1:
            self.heard.emit()
        self.check()

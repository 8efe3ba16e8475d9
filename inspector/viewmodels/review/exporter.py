"""Exporting the open transcript."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject

from inspector.backend.export import registry
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import FORMATS, Format
from inspector.backend.text.wording import counted
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.review.state import ReviewState


class Exporter(QObject):
    def __init__(
        self, review: ReviewState, sound: RecordingState, jobs: Jobs, notices: Notices, preferences: Preferences
    ) -> None:
        super().__init__(review)
        self._review = review
        self._jobs = jobs
        self._notices = notices
        self._preferences = preferences
        self._sound = sound
        self.options = ExportOptions()  # as last chosen

    @property
    def format(self) -> Format:
        return FORMATS.get(self._preferences.text("export format"), FORMATS["eaf"])

    def recording_for(self, format: Format) -> str | None:
        """A format with a single clock gets the recording that the timeline shows."""
        transcript = self._review.transcript
        several = format.one_recording and len(transcript.recordings) > 1
        return transcript.recordings[self._review.lanes.recording] if several else None

    def suggested_path(self, format: Format) -> Path:
        file = self._review.file
        assert file
        folder = Path.home() if file.is_demo else file.request.path.parent  # nothing is written inside the installation
        return folder / registry.free_name(
            file.request.path, self.recording_for(format), format.suffix, {file.request.path.name.casefold()}
        )

    def export(self, path: Path, format: Format, options: ExportOptions) -> None:
        """The save dialog has already asked about replacing a file."""

        def done(repairs: list[str]) -> None:
            told = self.tr("Exported to {}.").format(path)
            if len(repairs) > 1:
                needed = self.tr("The format needed {}.").format(counted(len(repairs), "adjustment"))
                lines = f"{told} {needed}", *repairs
            else:
                lines = (" ".join([told, *repairs]),)
            self._notices.post("done", Notice("info", lines, more=self.tr("List them…")))

        self.options = options
        self._preferences.put("export format", next(key for key, each in FORMATS.items() if each is format))
        self._notices.dismiss("error", "done")
        transcript = self._review.transcript
        transcript = replace(
            transcript, audio=self._sound.path, duration_us=self._sound.duration_us or transcript.duration_us
        )
        arguments = transcript, path, format, replace(options, recording=self.recording_for(format)), True
        self._jobs.submit(Queue.WRITES, "export", registry.export, *arguments, done=done, activity=self.tr("Exporting"))

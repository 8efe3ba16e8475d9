"""Exporting the open transcript."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QObject

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.folders import home_folder
from inspector.backend.export import registry
from inspector.backend.export.flex import stated_language
from inspector.backend.export.options import ExportOptions, Level
from inspector.backend.export.registry import FORMATS, Format
from inspector.backend.text.wording import counted
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.review.state import ReviewState


@dataclass(frozen=True, kw_only=True)
class ExportChoices:
    """What the export dialog's controls are set to, including those that the chosen format hides."""

    format: Format
    level: Level
    keep_own_tiers: bool
    for_aligner: bool
    ticked_tiers: set[str]  # roles from TIER_ROLES
    tier_names: dict[str, str]  # by role, as typed
    whole_corpus: bool
    labels: bool = False
    translations: bool = False
    ticked_notes: tuple[str, ...] = ()
    language: str = ""  # as typed
    translation_language: str = ""
    template: str | None = None
    add_to: str | None = None

    @property
    def takes_project_file(self) -> bool:
        """Whether the export could fill an ELAN template, or be added to an EAF."""
        return self.lays_out_tiers and self.format is FORMATS["eaf"]

    @property
    def lays_out_tiers(self) -> bool:
        """Whether the ticked tiers and their names count."""
        return self.format.has_tiers and not self.keep_own_tiers

    @property
    def suits_aligner(self) -> bool:
        """Whether the export could be made for Montreal Forced Aligner."""
        return self.lays_out_tiers and self.format is FORMATS["textgrid"]

    @property
    def preset(self) -> Literal["mfa"] | None:
        return "mfa" if self.for_aligner and self.suits_aligner else None

    @property
    def problem(self) -> str:
        """What stands in the way of an export, if anything does."""
        try:
            self.options()
        except InspectorError as error:
            return str(error)
        return ""

    def options(self) -> ExportOptions:
        """The choices that count for this format."""
        if self.format.has_writing_systems:
            return ExportOptions(
                language=self.language.strip() or None,
                translation_language=self.translation_language.strip() or ExportOptions.translation_language,
            )
        if self.format.takes_notes:
            labels = self.labels and self.format.takes_labels
            return ExportOptions(labels=labels, translations=self.translations, notes=self.ticked_notes)
        if not self.lays_out_tiers:
            return ExportOptions(self.level)
        names = {role: name.strip() or role for role, name in self.tier_names.items()}
        if self.whole_corpus:  # so that, with nothing chosen, its TextGrids and EAFs keep their own tiers
            names = {role: name for role, name in names.items() if name != role}
        return ExportOptions(
            self.level,
            words="words" in self.ticked_tiers,
            tokens="tokens" in self.ticked_tiers,
            confidence="confidence" in self.ticked_tiers,
            original="original" in self.ticked_tiers,
            tier_names=tuple(names.items()),
            preset=self.preset,
            template=self.template if self.takes_project_file else None,
            add_to=self.add_to if self.takes_project_file else None,
        )


class Exporter(QObject):
    """Writes the corrected transcript in another format, in the background, and remembers the choices."""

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

    @property
    def has_tokens(self) -> bool:
        return len(self._review.transcript.tokens) > 0

    @property
    def has_own_tiers(self) -> bool:
        """Whether the source is a tiered file, such as a TextGrid or an EAF."""
        return bool(self._review.transcript.tiers)

    @property
    def note_tiers(self) -> tuple[str, ...]:
        return self._review.transcript.note_tiers

    @property
    def stated_language(self) -> str | None:
        return stated_language(self._review.transcript)

    def recording_for(self, format: Format) -> str | None:
        """A format with a single clock gets the recording that the timeline shows."""
        transcript = self._review.transcript
        several = format.one_recording and len(transcript.recordings) > 1
        return transcript.recordings[self._review.lanes.recording] if several else None

    def suggested_path(self, format: Format) -> Path:
        file = self._review.file
        assert file
        # Nothing is written inside the installation.
        folder = home_folder() if file.is_demo else file.request.path.parent
        return folder / registry.free_name(
            file.request.path, self.recording_for(format), format.suffix, {file.request.path.name.casefold()}
        )

    def export(self, path: Path, format: Format, options: ExportOptions) -> None:
        """Write the open transcript to a file. The save dialog has already asked about replacing one."""
        file = self._review.file
        assert file, "only asked for while a file is open"
        self.options = options
        self._preferences.put("export format", next(key for key, each in FORMATS.items() if each is format))
        self._notices.dismiss("error", "done")
        try:
            registry.check_suffix(path, format)
        except InspectorError as error:
            self._notices.post("error", Notice("error", (str(error),)))
            return
        transcript = self._review.transcript
        duration_us = self._sound.duration_us or transcript.duration_us
        transcript = replace(transcript, audio=self._sound.path, duration_us=duration_us)
        options = replace(options, recording=self.recording_for(format))
        self._jobs.submit(
            Queue.WRITES,
            "export",
            partial(registry.export, transcript, path, format, options, overwrite=True),
            done=partial(self._exported, path, file.review.warnings()),
            activity=self.tr("Exporting"),
        )

    def _exported(self, path: Path, warnings: list[str], repairs: list[str]) -> None:
        """Say where it went. The warnings are never folded away, since the export may lack some corrections."""
        told = [self.tr("Exported to {}.").format(path), *warnings]
        if len(repairs) > 1:
            told.append(self.tr("The format needed {}.").format(counted(len(repairs), "adjustment")))
            lines = (" ".join(told), *repairs)
        else:
            lines = (" ".join([*told, *repairs]),)
        self._notices.post("done", Notice("warning" if warnings else "info", lines, more=self.tr("List them…")))

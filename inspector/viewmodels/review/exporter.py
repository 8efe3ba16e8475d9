"""Exporting the open transcript."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from PySide6.QtCore import QObject

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.folders import home_folder
from inspector.backend.export import registry
from inspector.backend.export.flex import stated_language
from inspector.backend.export.options import ExportOptions, Level
from inspector.backend.export.registry import FORMATS, Format
from inspector.backend.sharing.merging import MergeResult
from inspector.backend.sharing.outside_changes import OutsideChange
from inspector.backend.sharing.sending import Sent
from inspector.backend.tasks.bring_back import export_unless_changed
from inspector.backend.text.wording import counted
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.common.notices import Notice, Notices, Offer
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.merging.export_notices import ExportNotices
from inspector.viewmodels.merging.merger import Merger
from inspector.viewmodels.merging.watch import Watch
from inspector.viewmodels.review.save_status import SaveStatus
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


class _Order(NamedTuple):
    """An export that the user has asked for."""

    path: Path
    format: Format
    options: ExportOptions
    given_up: OutsideChange | None = None  # changes in that file that it may overwrite
    merged: str = ""  # what was merged from that file just before


class Exporter(QObject):
    """Writes the corrected transcript in another format, in the background, and remembers the choices."""

    def __init__(
        self,
        review: ReviewState,
        sound: RecordingState,
        save_status: SaveStatus,
        merger: Merger,
        watch: Watch,
        jobs: Jobs,
        notices: Notices,
        messages: Messages,
        preferences: Preferences,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._save_status = save_status
        self._merger = merger
        self._watch = watch
        self._changed_exports = ExportNotices(review, watch, merger, notices)
        self._messages = messages
        self._jobs = jobs
        self._notices = notices
        self._preferences = preferences
        self._sound = sound
        self.options = ExportOptions()  # as last chosen
        self._has_exported = False  # the open transcript
        review.opened.connect(self._on_opened)

    @property
    def format(self) -> Format:
        """The last one chosen. Between EAF and TextGrid, the source's own comes first, as it keeps everything."""
        last = FORMATS.get(self._preferences.text("export format"), FORMATS["eaf"])
        own = FORMATS.get(self._review.transcript.format) if self._review.file else None
        return own if own and own.has_tiers and last.has_tiers and not self._has_exported else last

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
        self.options = options
        self._has_exported = True
        self._preferences.put("export format", next(key for key, each in FORMATS.items() if each is format))
        self._notices.dismiss("error", "done")
        try:
            registry.check_suffix(path, format)
        except InspectorError as error:
            self._notices.post("error", Notice("error", (str(error),)))
            return
        self._send(_Order(path, format, replace(options, recording=self.recording_for(format))))

    def _on_opened(self) -> None:
        self._has_exported = False

    def _send(self, order: _Order) -> None:
        work = self._save_status.work()
        duration_us = self._sound.duration_us or work.transcript.duration_us
        work = work._replace(transcript=replace(work.transcript, audio=self._sound.path, duration_us=duration_us))
        self._save_status.begin_export()
        self._jobs.submit(
            Queue.WRITES,
            "export",
            partial(export_unless_changed, work, order.path, order.format, order.options, order.given_up),
            done=partial(self._answered, order, self._lacking()),
            failed=self._failed,
            activity=self.tr("Exporting"),
        )

    def _lacking(self) -> list[str]:
        """The corrections that an export made now would not have."""
        assert self._review.file, "only asked for while a file is open"
        warnings = self._review.file.review.warnings(self._watch.others)
        if conflicts := self._review.transcript.conflicts:
            warnings.append(
                self.tr("It has your side of {} still to settle.").format(counted(len(conflicts), "conflict"))
            )
        return warnings

    def _failed(self, error: InspectorError) -> None:
        self._save_status.end_export(None)
        self._messages.report(error)

    def _answered(self, order: _Order, warnings: list[str], answer: Sent | OutsideChange) -> None:
        if isinstance(answer, OutsideChange):
            self._save_status.end_export(None)
            self._ask(order, answer)
            return
        self._save_status.end_export(answer.export)
        self._changed_exports.forget(order.path)
        self._watch.look()
        self._exported(order, warnings, answer.repairs)

    def _ask(self, order: _Order, change: OutsideChange) -> None:
        offers: list[Offer] = [(self.tr("Overwrite it"), partial(self._send, order._replace(given_up=change)))]
        if change.can_merge:
            merge = partial(self._merger.merge, order.path, then=partial(self._send_merged, order))
            offers.insert(0, (self.tr("Merge, then export"), merge))
        self._changed_exports.stop_export(change, tuple(offers))

    def _send_merged(self, order: _Order, merged: MergeResult) -> None:
        """With conflicts the file stays as it is, so that their side is not overwritten before it is heard."""
        if not merged.conflicts:
            self._send(order._replace(merged=merged.sentence))
            return
        text = self.tr("{} Nothing was exported: settle first, and then export again.").format(merged.sentence)
        self._notices.post("done", self._notices.by_key["done"]._replace(lines=(text,)))

    def _exported(self, order: _Order, warnings: list[str], repairs: list[str]) -> None:
        """Say where it went. The warnings are never folded away, since the export may lack some corrections."""
        told = [order.merged] if order.merged else []
        told += [self.tr("Exported to {}.").format(order.path), *warnings]
        if len(repairs) > 1:
            told.append(self.tr("There are {} on it.").format(counted(len(repairs), "remark")))
            lines = (" ".join(told), *repairs)
        else:
            lines = (" ".join([*told, *repairs]),)
        self._notices.post("done", Notice("warning" if warnings else "info", lines, more=self.tr("List them…")))

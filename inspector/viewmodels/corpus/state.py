"""The open folder, and the ways from it into a transcript."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.corpus import concordance, export_all, frequencies
from inspector.backend.corpus.concordance import Line
from inspector.backend.corpus.members import Member
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import Exported, Format
from inspector.backend.text.wording import counted
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Level, Notice, Notices
from inspector.viewmodels.corpus.recordings import CorpusTable
from inspector.viewmodels.corpus.search import ConcordanceModel, FrequencyModel
from inspector.viewmodels.review.state import ReviewState


class CorpusState(QObject):
    open_wanted = Signal(object)  # an OpenRequest
    review_wanted = Signal()

    def __init__(
        self,
        review: ReviewState,
        sound: RecordingState,
        player: Player,
        jobs: Jobs,
        notices: Notices,
        settings: Callable[[], CheckSettings],
    ) -> None:
        super().__init__(review)
        self._review = review
        self._sound = sound
        self._player = player
        self._jobs = jobs
        self._notices = notices
        self.table = CorpusTable(jobs, settings, self)
        self.concordance = ConcordanceModel(self.table, jobs)
        self.frequencies = FrequencyModel(self.table, jobs)
        self.active = False
        self._awaited: tuple[Member, Line] | None = None  # to be shown once its file is open
        self._to_play: object = None  # the selection to play once its recording is ready
        self._is_read_otherwise = False  # the folder's choice of reading has changed since the transcript was opened
        self.table.reading_chosen.connect(self._on_reading_chosen)
        review.opened.connect(self._on_opened)
        sound.changed.connect(self._play)

    def refresh(self) -> None:
        if self.active:
            self.table.reread()

    @property
    def open_row(self) -> int | None:
        """Of the transcript that is under review."""
        return self.table.row_of(self._review.file.request.path) if self._review.file else None

    def open_file(self, row: int) -> None:
        self._open(self.table.member(row))

    def step(self, by: int) -> None:
        """To the next recording, as the table is sorted."""
        row = 0 if self.open_row is None else self.open_row + by
        if 0 <= row < self.table.size():
            self.open_file(row)

    def open_line(self, row: int) -> None:
        if corpus := self.concordance.corpus:
            line = self.concordance.lines[row]
            self._awaited = corpus.members[line.member], line
            if not self._open(self._awaited[0]):
                self._on_opened()

    def export(self, folder: Path, format: Format, options: ExportOptions) -> None:
        def done(results: list[Exported]) -> None:
            errors = [each.error for each in results if each.error]
            told = self.tr("{} exported to {}.").format(counted(len(results) - len(errors), "file"), folder)
            if errors:
                told += " " + self.tr("{} could not be.").format(len(errors))
            repairs = [f"{each.path.name}: {line}" for each in results if each.path for line in each.repairs]
            warnings = list(dict.fromkeys(line for each in results for line in each.warnings))
            if len(warnings) == 1:
                told += " " + warnings[0]
            elif count := len({each.source for each in results if each.warnings}):
                told += " " + self.tr("For {}, there may be corrections that are left out.").format(
                    counted(count, "recording")
                )
            details = warnings if len(warnings) > 1 else []
            level: Level = "warning" if errors or warnings else "info"
            self._notices.post("done", Notice(level, (told, *errors, *details, *repairs), more=self.tr("Details…")))

        assert self.table.corpus, "only offered while a corpus is open"
        work = partial(export_all.export_corpus, self.table.corpus, folder, format, options)
        self._jobs.submit(Queue.CORPUS, "export corpus", work, done=done, activity=self.tr("Exporting the corpus"))

    def save_concordance(self, path: Path) -> None:
        if corpus := self.concordance.corpus:
            self._save(partial(concordance.save_concordance, corpus, self.concordance.lines), path)

    def save_frequencies(self, path: Path) -> None:
        self._save(partial(frequencies.save_frequencies, self.frequencies.rows), path)

    def _save(self, write: Callable[[Path], None], path: Path) -> None:
        told = Notice("info", (self.tr("Saved as {}.").format(path),), page="corpus")
        self._jobs.submit(Queue.WRITES, "save", write, path, done=lambda _: self._notices.post("done", told))

    def _is_open(self, member: Member) -> bool:
        return self._review.file is not None and self._review.file.request.path in member.group.files

    def _open(self, member: Member) -> bool:
        """False if it is open already."""
        if self._is_open(member) and not self._is_read_otherwise:
            self.review_wanted.emit()
            return False
        self.open_wanted.emit(member.request)
        return True

    def _on_reading_chosen(self) -> None:
        self._is_read_otherwise = True

    def _on_opened(self) -> None:
        self._is_read_otherwise = False
        awaited = self._awaited
        self._awaited = None
        self._to_play = None
        if not awaited or not self._is_open(awaited[0]):
            return
        review = self._review
        line = awaited[1]
        if selection := concordance.selection_of(review.transcript, line):
            review.jump_to(selection)
        elif line.seconds is not None:
            review.go_to(line.seconds)
        self._to_play = review.selection
        self._play()

    def _play(self) -> None:
        if self._sound.recording:
            wanted = self._to_play
            self._to_play = None
            if wanted and wanted == self._review.selection and self._review.span:
                self._player.play_span(*self._review.span, context=True)

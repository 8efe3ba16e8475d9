"""A folder of recogniser output scored against a folder of references."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal

from inspector.backend.analysis.scoring.batch import Pair
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.faults import UnexpectedError
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.tasks.compare_folders import FileRates, FolderRequest, FolderScores, score_folders
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.common.table import Column, TableModel, Tone
from inspector.viewmodels.compare.tables import Breakdown, rate_cells, shown
from inspector.viewmodels.review.state import ReviewState

NAME, WER, CER, WORDS, MARKS, NOTE = range(6)
_KEY = "compare folders"


class Visit(NamedTuple):
    """One of the files, to be opened and set beside its reference."""

    path: Path
    reference: Path | None  # None for its checked segments
    column: int | None


class FilesModel(TableModel):
    """The scored files, one to a row, with their rates."""

    def __init__(self, parent: QObject) -> None:
        super().__init__((), parent)
        self.columns = [
            Column(self.tr("File")),
            Column.of_amounts(self.tr("WER"), self.tr("Word error rate")),
            Column.of_amounts(self.tr("CER"), self.tr("Character error rate, counted in graphemes")),
            Column.of_amounts(self.tr("Words"), self.tr("The number of words in the reference")),
            Column.of_amounts(self.tr("Tone, diacritics"), self.tr("Words that differ in tone or diacritics alone")),
            Column(self.tr("Note")),
        ]
        self.rows: list[FileRates] = []
        self._files: list[FileRates] = []
        self._sorting = NAME, Qt.SortOrder.AscendingOrder

    def show(self, files: list[FileRates]) -> None:
        self._files = files
        self.sort(*self._sorting)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Order the files by a column. Those with no rate come last either way."""
        self._sorting = column, order
        rows = list(self._files)
        if column == NOTE:
            rows.sort(key=lambda each: each.note)
        elif column > NAME:
            rows.sort(key=lambda each: _figures(each)[column - WER])
        rows = rows[::-1] if order == Qt.SortOrder.DescendingOrder else rows
        with self.resetting():
            self.rows = sorted(rows, key=lambda each: NAME < column < NOTE and not _figures(each)[WORDS - WER])

    def size(self) -> int:
        return len(self.rows)

    def cell(self, row: int, column: int) -> str:
        pair, rates, note = self.rows[row]
        if column in (NAME, NOTE) or not rates:
            return {NAME: shown(pair.name), NOTE: note}.get(column, "")
        return rate_cells(rates)[column - WER]

    def tip(self, row: int, column: int) -> str:
        return "\n".join(map(str, self.rows[row].pair[1:])) if column == NAME else self.cell(row, column)

    def tone(self, row: int, column: int) -> Tone:
        return None if column != NOTE else "muted" if self.rows[row].rates else "alert"


def _figures(file: FileRates) -> tuple[float, ...]:
    if not (rates := file.rates):
        return 0, 0, 0, 0
    return rates.words.error_rate, rates.characters.error_rate, rates.words.reference_units, rates.marks_only


class FolderComparer(QObject):
    """Scores the two folders in the background, and opens the file that an example is from."""

    changed = Signal()
    about_to_read = Signal()  # corrections that are waiting should be written now
    open_wanted = Signal(object)
    page_wanted = Signal()
    arrived = Signal(object)  # the Visit whose file is now open

    def __init__(self, review: ReviewState, jobs: Jobs, notices: Notices, preferences: Preferences) -> None:
        super().__init__(review)
        self._review = review
        self._jobs = jobs
        self._notices = notices
        self._preferences = preferences
        self.scores: FolderScores | None = None
        self.in_view = False
        self.is_busy = False
        self._keep_punctuation = False
        self.files = FilesModel(self)
        self.breakdown = Breakdown(self)
        self._visit: Visit | None = None
        self.breakdown.example_chosen.connect(self._open_example)
        review.opened.connect(self._on_opened)
        jobs.changed.connect(self._on_jobs)

    def compare(self, references: Path, hypotheses: Path) -> None:
        self._notices.dismiss(_KEY)
        self.about_to_read.emit()
        request = FolderRequest(references, hypotheses, self._preferences.store, self._keep_punctuation)
        self.is_busy = False
        self._jobs.submit(
            Queue.COMPARING,
            _KEY,
            score_folders,
            request,
            done=self._show,
            failed=self._on_failure,
            activity=self.tr("Scoring {}").format(hypotheses.name),
            worker_number=1,
        )
        self.is_busy = True
        self.changed.emit()

    def again(self) -> None:
        if self.scores:
            self.compare(self.scores.request.references, self.scores.request.hypotheses)

    def set_keep_punctuation(self, keep: bool) -> None:
        self._keep_punctuation = keep
        self.set_in_view(self.in_view)

    def set_in_view(self, in_view: bool) -> None:
        self.in_view = in_view and bool(self.scores)
        if self.in_view and self.scores and self.scores.request.keep_punctuation != self._keep_punctuation:
            self.again()
        self.changed.emit()

    def close(self) -> None:
        self._jobs.cancel(_KEY)
        self.scores = None
        self.files.show([])
        self.breakdown.clear()
        self.set_in_view(False)

    def open_row(self, row: int) -> None:
        self._open(self.files.rows[row].pair)

    def _open_example(self, place: int) -> None:
        if self.scores:
            example = self.scores.examples[place]
            self._open(next(each.pair for each in self.scores.files if each.pair.name == example.file), example.column)

    def _open(self, pair: Pair, column: int | None = None) -> None:
        assert self.scores
        self._visit = Visit(pair.hypothesis, None if self.scores.request.checked else pair.reference, column)
        if self._review.file and self._review.file.request.path == pair.hypothesis:
            self._on_opened()
        else:
            self.open_wanted.emit(OpenRequest(pair.hypothesis))
            self.page_wanted.emit()

    def _on_opened(self) -> None:
        visit = self._visit
        self._visit = None
        if visit and self._review.file and self._review.file.request.path == visit.path:
            self.arrived.emit(visit)

    def _show(self, scores: FolderScores) -> None:
        self.scores = scores
        self.is_busy = False
        titles = self.tr("Reference"), self.tr("Transcript")
        titles = (self.tr("Corrected"), self.tr("Recognised")) if scores.request.checked else titles
        self.files.show(scores.files)
        self.breakdown.show(scores.report, scores.tables, scores.examples.__getitem__, titles, self.tr("File"))
        self.set_in_view(True)

    def _on_failure(self, error: InspectorError) -> None:
        if isinstance(error, UnexpectedError):
            self._jobs.failed.emit(error)
        else:
            self._notices.post(_KEY, Notice("error", (str(error),), page="compare"))

    def _on_jobs(self) -> None:
        if self.is_busy and not self._jobs.is_pending(_KEY):  # it failed, or the user pressed Cancel
            self.is_busy = False
            self.changed.emit()

"""The open transcript set beside another."""

from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from inspector.backend.analysis.findings.model import Finding
from inspector.backend.analysis.scoring.examples import Example
from inspector.backend.base.errors import EncodingNeededError, InspectorError
from inspector.backend.base.faults import UnexpectedError
from inspector.backend.corrections.document import Outcome
from inspector.backend.display.lanes import Lane
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.tasks.compare_file import Answer, Beside, Mode, Other, OtherReading, Request, set_beside
from inspector.backend.transcript.selection import WORDS, Selection
from inspector.backend.transcript.tiers import NO_ROW
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.common.reading_menu import ReadingMenu, format_offers
from inspector.viewmodels.compare.folders import FolderComparer, Visit
from inspector.viewmodels.compare.tables import Breakdown, LinesModel
from inspector.viewmodels.review.state import ReviewState

_PAUSE_MS = 700
_KEY = "compare"
Choice = tuple[Mode | None, Other | None]
_NOTHING: Choice = None, None


class Comparer(QObject):
    """The Compare page's state: the other text, their alignment, and the user's place in it."""

    changed = Signal()
    moved = Signal()  # to another column
    findings_changed = Signal()
    review_wanted = Signal()  # show the Review page
    encoding_wanted = Signal(object)  # carries the function that takes the answer

    def __init__(
        self, review: ReviewState, player: Player, jobs: Jobs, notices: Notices, preferences: Preferences
    ) -> None:
        super().__init__(review)
        self.review = review
        self._player = player
        self._jobs = jobs
        self._notices = notices
        self._preferences = preferences
        self._readings = count()
        self.active = False  # its page is in view
        self.findings: list[Finding] = []  # where another recogniser disagrees with the open transcript
        self.mode: Mode | None = None
        self.other: Other | None = None
        self.other_is_corrected = False
        self._other_reading: OtherReading | None = None
        self.keep_punctuation = False
        self.is_busy = False
        self.beside: Beside | None = None
        self.column: int | None = None
        self.lines = LinesModel(self)
        self.breakdown = Breakdown(self)
        self.breakdown.example_listed.connect(lambda column: self.go_to(column, play=False))
        self.breakdown.example_chosen.connect(self.go_to)
        self.breakdown.recording_chosen.connect(self._go_to_recording)
        self.folders = FolderComparer(review, jobs, notices, preferences)
        self.folders.changed.connect(self.changed)
        self.folders.arrived.connect(self._visit)
        self._first_column: int | None = None  # to go to, once there is a result
        self._wanted = _NOTHING
        self._lanes: dict[int, list[Lane]] = {}
        self._loose: tuple[Finding, ...] | None = None  # to stand in for findings whose rows an edit has moved
        self._findings_are_stale = False
        self._page_is_stale = False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.refresh)
        review.about_to_open.connect(self.close)
        review.opened.connect(self.changed)
        review.selection_changed.connect(self._follow_selection)
        review.edited.connect(self._on_edit)
        jobs.changed.connect(self._on_jobs)

    @property
    def titles(self) -> tuple[str, str]:
        """Of the upper and the lower text."""
        if self.mode == "recogniser":
            return self.tr("The other"), self.tr("Transcript")
        if self.mode == "reference":
            return self.tr("Reference"), self.tr("Transcript")
        return self.tr("Corrected"), self.tr("Recognised")

    @property
    def lanes(self) -> list[Lane]:
        """The two texts in the recording that the timeline shows."""
        recording = self.review.lanes.recording
        if self.beside and recording not in self._lanes:
            self._lanes = {recording: self.beside.columns.lanes(recording)}
        return self._lanes.get(recording, [])

    # Choosing

    def open_other(self, path: Path, mode: Mode | None = None, choice: ReadingChoice = NO_CHOICE) -> None:
        """Without a mode, as for a file dropped on the page, one with tokens or scores is another recogniser's."""
        if not (file := self.review.file):
            return
        own = {file.request.path, file.review.saved.path, self.review.transcript.original.path}
        if path.resolve() in map(Path.resolve, own):
            self.use("corrections")
        else:
            self._choose((mode, Other(path, self._preferences.store, choice, next(self._readings))))

    def reading_menu(self) -> ReadingMenu | None:
        """The other ways to read the file that the transcript is set beside."""
        if not (self.other and (reading := self._other_reading)):
            return None
        read_as = partial(self._read_other_as, reading.source, self.mode, reading.choice.stated())
        return ReadingMenu(reading.choice, reading.tiers, read_as)

    def use(self, mode: Mode) -> None:
        """The user's corrections, or the same file in another role."""
        self._choose((mode, self.other if mode in ("reference", "recogniser") else None))

    def set_keep_punctuation(self, keep: bool) -> None:
        if keep != self.keep_punctuation:
            self.keep_punctuation = keep
            self._findings_are_stale = True
            self._page_is_stale = True
            self.folders.set_keep_punctuation(keep)
            self.refresh()

    def close(self) -> None:
        self._pause.stop()
        self._wanted = self.mode, self.other = _NOTHING
        self._jobs.cancel(_KEY, at_once=False)
        self._notices.dismiss(_KEY)
        self._set_findings((), ())
        self._show(None)

    def _read_other_as(self, path: Path, mode: Mode | None, before: ReadingChoice, choice: ReadingChoice) -> None:
        self.open_other(path, mode, choice.over(before))

    def _visit(self, visit: Visit) -> None:
        if visit.reference:
            self.open_other(visit.reference, "reference")
        else:
            self.use("checked")
        self._first_column = visit.column

    def _choose(self, choice: Choice) -> None:
        self._notices.dismiss(_KEY)
        self.folders.set_in_view(False)
        self._first_column = None
        self._wanted = choice
        self._findings_are_stale = True
        self._page_is_stale = True
        self.refresh()

    # Working

    def refresh(self) -> None:
        """Out of view, only another recogniser's disagreements are kept up."""
        mode, other = self._wanted
        has_findings = bool(other) and mode != "reference"
        is_due = self._page_is_stale if self.active else self._findings_are_stale and has_findings
        if self._wanted == _NOTHING or not (file := self.review.file) or not is_due:
            return
        self._pause.stop()
        tokenizer = file.tokenizer.spec if file.tokenizer else None
        warnings = tuple(file.review.warnings())
        request = Request(self.review.transcript, mode, other, self.keep_punctuation, tokenizer, self.active, warnings)
        self.is_busy = False
        self._jobs.submit(
            Queue.COMPARING,
            _KEY,
            set_beside,
            request,
            done=self._on_answer,
            failed=self._on_failure,
            activity=self.tr("Comparing") if self.active else "",
        )
        self.is_busy = True
        self.changed.emit()

    def _on_edit(self, outcome: Outcome) -> None:
        if self._wanted == _NOTHING or not outcome.change.slots:
            return
        self._findings_are_stale = True
        self._page_is_stale = True
        if self.is_busy:
            self.is_busy = False
            self._jobs.cancel(_KEY, at_once=False)
        if self._loose is not None and len(outcome.splice.old_words) != len(outcome.splice.new_words):
            self._set_findings(self._loose, None)
        self._pause.start()

    def _on_jobs(self) -> None:
        if self.is_busy and not self._jobs.is_pending(_KEY):  # the user pressed Cancel
            self._give_up()

    def _give_up(self) -> None:
        self.is_busy = False
        self._wanted = (self.mode, self.other)
        self.changed.emit()

    def _on_answer(self, answer: Answer) -> None:
        self._wanted = self.mode, self.other = answer.mode, self._wanted[1]
        self.other_is_corrected = answer.other_is_corrected
        self._other_reading = answer.other_reading
        self.is_busy = False
        self._findings_are_stale = False
        self._set_findings(answer.findings, answer.loose_findings)
        if answer.beside:
            self._page_is_stale = False
            self._show(answer.beside)
            column = self._first_column
            self._first_column = None
            if column is not None and column < len(answer.beside.columns):
                self.go_to(column, play=False)
            else:
                self._follow_selection()

    def _on_failure(self, error: InspectorError) -> None:
        mode, other = self._wanted
        offers = []
        self._give_up()
        if isinstance(error, UnexpectedError):
            self._jobs.failed.emit(error)
            return
        if other:
            read_as = partial(self._read_other_as, other.path, mode, other.choice)
            offers = format_offers(error, read_as)
            if isinstance(error, EncodingNeededError):
                ask = partial(self.encoding_wanted.emit, lambda encoding: read_as(ReadingChoice(encoding=encoding)))
                offers.append((self.tr("Choose the encoding…"), ask))
        self._notices.post(_KEY, Notice("error", (str(error),), tuple(offers)))

    def _set_findings(self, findings: tuple[Finding, ...], loose: tuple[Finding, ...] | None) -> None:
        self._loose = loose if findings else None
        if findings or self.findings:
            self.findings = list(findings)
            self.findings_changed.emit()

    def _show(self, beside: Beside | None) -> None:
        self.beside = beside
        self.column = None
        self._lanes = {}
        self.lines.show(beside and beside.columns, self.titles)
        if beside:
            where = ""
            if beside.columns.timed:
                where = self.tr("Time")
            elif beside.report.recordings:
                where = self.tr("Recording")
            self.breakdown.show(beside.report, beside.tables, partial(Example.at, beside.columns), self.titles, where)
        else:
            self.breakdown.clear()
        self.changed.emit()

    # Going to a place

    def go_to(self, column: int, play: bool = True) -> None:
        """Selects the place for every page. Where the transcript has no word, that is a stretch of time."""
        if not self.beside:
            return
        columns = self.beside.columns
        review = self.review
        self.column = column
        self.moved.emit()
        near = int(columns.near[column])
        span = columns.span(column)
        if self._page_is_stale or (near == NO_ROW and columns.recording[column] != review.lanes.recording):
            return
        if near != NO_ROW:
            review.jump_to(Selection.of(WORDS, near))
        if span and columns.timed:
            if columns.row[column] == NO_ROW:
                review.select_stretch(*span)
                review.viewport.reveal(*span)
            if play:
                self._player.play_span(*span, context=True)

    def _follow_selection(self) -> None:
        """So that the place survives a visit to the Review page, and a correction made there."""
        if not self.beside or self._page_is_stale or not (words := self.review.related(WORDS)):
            return
        columns = self.beside.columns
        if self.column is None or columns.near[self.column] != words[0]:
            found = np.flatnonzero(columns.row == words[0])
            self.column = int(found[0]) if len(found) else None
            self.moved.emit()

    def step(self, by: int) -> None:
        """To the next or previous difference, going round at the ends."""
        if self.beside and len(wrong := np.flatnonzero(self.beside.columns.verdict)):
            here = -1 if self.column is None else self.column
            place = wrong.searchsorted(here, "right") if by > 0 else wrong.searchsorted(here) - 1
            self.go_to(int(wrong[place % len(wrong)]))

    def go_to_line(self, row: int) -> None:
        """Its first difference, if it has one."""
        if self.beside and self.column not in (line := self.lines.line(row)):
            self.go_to(line.start + int((self.beside.columns.verdict[line.start : line.stop] > 0).argmax()), play=False)

    def _go_to_recording(self, name: str | None) -> None:
        if self.beside:
            columns = self.beside.columns
            self.go_to(int(columns.group.searchsorted(columns.names.index(name))), play=False)

    def play_or_stop(self) -> None:
        if self._player.is_playing:
            self._player.stop()
        elif self.column is not None:
            self.go_to(self.column)
        else:
            self._player.toggle()

"""Making and undoing a run of replacements from the window."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus.replacing import applying, runs, undoing
from inspector.backend.corpus.replacing.applying import Report, State, Step
from inspector.backend.corpus.replacing.proposals import Proposal
from inspector.backend.corpus.replacing.runs import Run
from inspector.backend.storage.catalogue import absolute
from inspector.backend.text.wording import counted
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Level, Notice, Notices, Offer
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.corpus.recordings import CorpusTable
from inspector.viewmodels.merging.author import author_in
from inspector.viewmodels.review.save_status import SaveStatus
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput

T = TypeVar("T")


class Replacer(QObject):
    """Changes the open transcript through its own document, and then has a worker change the others on the disk.

    No transcript is opened or closed meanwhile, so none can be shown in one state and written in another.
    """

    changed = Signal()  # `is_busy` or `last`
    finished = Signal()

    def __init__(
        self,
        review: ReviewState,
        text_input: TextInput,
        save_status: SaveStatus,
        table: CorpusTable,
        jobs: Jobs,
        notices: Notices,
        preferences: Preferences,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._text_input = text_input
        self._save_status = save_status
        self._table = table
        self._jobs = jobs
        self._notices = notices
        self._preferences = preferences
        self._store = preferences.store
        self.last: Run | None = None  # the latest that can be undone in the open corpus
        self._is_running = False
        self._waiting: Callable[[], object] | None = None  # a run, for the transcript that is being opened
        self._postponed: Callable[[], object] | None = None
        table.listed.connect(self._look_for_last)
        jobs.changed.connect(self._start_waiting)

    @property
    def is_busy(self) -> bool:
        return self._is_running or self._waiting is not None

    def postpones(self, action: Callable[[], object]) -> bool:
        """Whether a run is under way. If so, the action is taken once it is over."""
        if self._is_running:
            self._postponed = action
        return self._is_running

    def apply(self, title: str, proposals: Sequence[Proposal]) -> None:
        begin = partial(applying.begin, self._store, title, proposals)
        self._start(partial(self._write, self.tr("Replacing"), begin, partial(self._apply_to_open, proposals)))

    def undo(self, run: Run) -> None:
        """In all the transcripts that it changed, whether they are in the open corpus or not."""
        self._start(partial(self._write, self.tr("Undoing"), partial(runs.reloaded, run), self._undo_in_open))

    def undo_last(self) -> None:
        if self.last:
            self.undo(self.last)

    def _apply_to_open(self, proposals: Sequence[Proposal], run: Run) -> None:
        source = self._open_source()
        own = [each for each in proposals if each.target.source == source]
        others = [each for each in proposals if each.target.source != source]

        def apply_to_others(report: Report | None) -> None:
            work = partial(applying.apply_proposals, run, others, author_in(self._preferences))
            self._write(self.tr("Replacing"), work, partial(self._applied, run, report or Report()))

        if own:
            plan = partial(applying.recorded_step, run, proposals=own)
            self._change_open(self.tr("replacing"), plan, apply_to_others)
        else:
            apply_to_others(None)

    def _undo_in_open(self, run: Run) -> None:
        source = self._open_source()

        def undo_in_others(report: Report | None) -> None:
            is_settled = bool(report and (report.files or report.left))
            others = [each for each in run.names if not (is_settled and each == source)]
            # The record may go only once the open transcript is on a disk without the run's changes.
            saved = [source] if source and is_settled and self._save_status.flush() else []
            work = partial(undoing.undo_in_files, run, self._store, others, saved)
            self._write(self.tr("Undoing"), work, partial(self._undone, run, report or Report()))

        if source in run.names:
            self._change_open(self.tr("taking a replacement back"), partial(undoing.undoing_step, run), undo_in_others)
        else:
            undo_in_others(None)

    def _change_open(
        self, name: str, plan: Callable[[State], Step | None], then: Callable[[Report | None], None]
    ) -> None:
        assert self._review.file, "it is not closed during a run"
        state = State.of(self._review.file.review)

        def done(step: Step | None) -> None:
            if state.transcript is not self._review.transcript:  # the user has typed since
                self._change_open(name, plan, then)
                return
            if step and (outcome := self._review.document.edit(name, lambda _: step.change, keep_authors=True)):
                self._review.take(outcome)
                self._save_status.flush()
            then(step.report if step else None)

        self._write(self.tr("Replacing"), partial(plan, state), done)

    def _open_source(self) -> Path | None:
        return absolute(self._review.file.review.source) if self._review.file else None

    def _write(self, activity: str, work: Callable[[], T], done: Callable[[T], object]) -> None:
        self._jobs.submit(Queue.WRITES, "replacing", work, done=done, failed=self._failed, activity=activity)

    def _start(self, run: Callable[[], object]) -> None:
        if not self.is_busy:
            self._waiting = run
            self.changed.emit()
            self._start_waiting()

    def _start_waiting(self) -> None:
        if (run := self._waiting) and not self._jobs.is_pending("open"):
            self._waiting = None
            self._is_running = True
            self._text_input.finish()
            self._notices.dismiss("error", "done")
            run()

    def _applied(self, run: Run, report: Report, more: Report) -> None:
        report.add(more)
        offers = ((self.tr("Undo"), partial(self.undo, run)),) if report.files else ()
        self._tell(report.sentence(), report, offers)

    def _undone(self, run: Run, report: Report, more: Report) -> None:
        report.add(more)
        self._tell(undoing.undo_sentence(run, report), report)

    def _tell(self, told: str, report: Report, offers: tuple[Offer, ...] = ()) -> None:
        details = (*report.failures, *report.left, *report.warnings)
        if len(details) == 1:
            told += " " + details[0]
        elif details:
            told += " " + self.tr("There are {} to read.").format(counted(len(details), "warning"))
        level: Level = "warning" if details else "info"
        lines = (told, *details) if len(details) > 1 else (told,)
        self._notices.post("done", Notice(level, lines, offers, more=self.tr("Details…")))
        self._finish()

    def _failed(self, error: InspectorError) -> None:
        self._jobs.failed.emit(error)
        self._finish()

    def _finish(self) -> None:
        postponed = self._postponed
        self._postponed = None
        self._is_running = False
        self.last = None
        self.changed.emit()
        self.finished.emit()
        self._look_for_last()
        if postponed:
            postponed()

    def _look_for_last(self) -> None:
        if corpus := self._table.corpus:
            work = partial(runs.last_run, self._store, [corpus.folder])
            self._jobs.submit(Queue.LISTING, "last replacement", work, done=self._take_last)

    def _take_last(self, run: Run | None) -> None:
        self.last = run
        self.changed.emit()

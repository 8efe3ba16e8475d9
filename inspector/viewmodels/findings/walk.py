"""Where F11 goes: through the pieces of a stretch that is being typed, the conflicts, and the plan or the findings."""

from PySide6.QtCore import QObject, Signal

from inspector.backend.analysis.agenda.model import Stop
from inspector.backend.analysis.agenda.places import words_at
from inspector.backend.transcript.selection import WORDS, Selection
from inspector.backend.transcript.tiers import NO_ROW
from inspector.viewmodels.common.jobs import Jobs
from inspector.viewmodels.common.navigation import Navigation
from inspector.viewmodels.findings.planner import Planner
from inspector.viewmodels.findings.queue import FindingsModel
from inspector.viewmodels.merging.conflicts import Conflicts
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput


class Walk(QObject):
    """In a plan, the next stop is the best that is not heard yet. No row marks the place, so edits cannot shift it."""

    changed = Signal()
    visited = Signal()  # a stretch of the plan
    open_wanted = Signal(object)  # an OpenRequest

    def __init__(
        self,
        review: ReviewState,
        editor: Editor,
        text_input: TextInput,
        findings: FindingsModel,
        conflicts: Conflicts,
        planner: Planner,
        navigation: Navigation,
        jobs: Jobs,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._editor = editor
        self._text_input = text_input
        self._findings = findings
        self._navigation = navigation
        self._jobs = jobs
        self.conflicts = conflicts
        self.planner = planner
        self._trail: list[tuple[str, Stop]] = []  # for going back, each with its file's name
        self._place = -1  # in the trail
        self._current: Stop | None = None
        self._awaited: tuple[str, Stop] | None = None  # its file is being opened
        planner.began.connect(self._start_over)
        planner.changed.connect(self.changed)
        review.opened.connect(self._on_opened)
        findings.visited.connect(self._on_finding)
        findings.checker.found.connect(self._mark_finding)
        for signal in (findings.changed, findings.current_changed, findings.pieces.changed, conflicts.changed):
            signal.connect(self.changed)

    @property
    def follows_plan(self) -> bool:
        if self._navigation.page == "corpus":
            return self.planner.is_for_corpus
        return self.planner.open_name is not None

    @property
    def is_in_corpus(self) -> bool:
        """Whether a new plan would be for the corpus: on its page, or in the course of its plan."""
        return self._navigation.page == "corpus" or (self.follows_plan and self.planner.is_for_corpus)

    @property
    def can_step(self) -> bool:
        return bool(self._findings.size() or self._findings.pieces.spans or self.conflicts.items or self.follows_plan)

    @property
    def summary(self) -> str:
        """What there is to say about the place that the user is at."""
        if self.conflicts.current:
            return self.conflicts.summary
        if self._findings.pieces.spans:
            return self._findings.pieces.summary
        if self._current and not self._findings.current and not self._current.is_serious:
            return self._current.reason
        return self._findings.summary

    def step(self, by: int) -> None:
        pieces = self._findings.pieces
        if pieces.spans and self._navigation.page == "review" and pieces.step(by):
            return
        if self._navigation.page == "review" and self._step_in_conflicts(by):
            return
        if self.follows_plan:
            self._step_in_plan(by)
        else:
            self._findings.step(by)

    def check_piece(self) -> bool:
        """Mark what was typed in a piece as checked, and go to the next piece. False if the user is not at one."""
        pieces = self._findings.pieces
        if not pieces.holds_selection:
            return False
        self._text_input.finish()
        if pieces.holds_selection:  # a segment that was left empty has gone, and another is selected
            self._editor.check()
        self.step(1)
        return True

    def dismiss(self) -> None:
        """Dismiss the current finding, and go on."""
        if self._findings.dismiss(go_on=not self.follows_plan) and self.follows_plan:
            self._step_in_plan(1)

    def _step_in_conflicts(self, by: int) -> bool:
        """They stand before the first finding. False if the step leads past them."""
        conflicts = self.conflicts
        findings = self._findings
        if not conflicts.items:
            return False
        was_at_conflict = conflicts.current is not None
        if was_at_conflict and conflicts.step(by):
            return True
        if conflicts.is_due and by > 0:
            conflicts.begin()
            return True
        last_row = findings.size() - 1 if by > 0 else 0
        goes_round = not findings.size() or findings.row == last_row
        if goes_round and not self.follows_plan:
            conflicts.go_to(0 if by > 0 else len(conflicts.items) - 1)
            return True
        return False

    def _step_in_plan(self, by: int) -> None:
        if self._awaited and self._jobs.is_pending("open"):
            return
        if self._awaited:
            self.planner.leave_out(self._awaited[0])
            self._awaited = None
        self._text_input.finish()
        if 0 <= self._place + by < len(self._trail):
            self._place += by
            self._go_to(*self._trail[self._place])
        elif by < 0:
            self._editor.refused.emit(self.tr("There is no earlier stretch to go back to."))
        elif not self.planner.is_ready:
            self.planner.carry_on()
            self._editor.refused.emit(self.tr("The plan is being worked out. Try again in a moment."))
        elif found := self.planner.next_stop():
            self._go_to(*found)
        else:
            self._editor.refused.emit(self.tr("The plan is done. Under “Plan”, give it more time or end it."))

    def _go_to(self, name: str, stop: Stop) -> None:
        if name == self.planner.open_name:
            if self._navigation.page != "review":
                self._navigation.show("review")
            self._visit(name, stop)
        elif member := self.planner.member(name):
            self._awaited = name, stop
            self.open_wanted.emit(member.request)

    def _visit(self, name: str, stop: Stop) -> None:
        self._count(name, stop)
        if stop.is_serious and (row := self._findings.serious_row(stop.span)) is not None:
            self._findings.go_to(row)
            return
        review = self._review
        recording, start, end = stop.span
        self._findings.mark(-1)
        if recording not in (review.lanes.recording, NO_ROW):
            review.choose_recording(recording)
        if words := words_at(review.transcript, stop.span, stop.stretch.start_us is not None):
            review.select(Selection(WORDS, words[0], words[-1]))
        else:
            review.select_stretch(start, end)
        self._findings.hearing.present(start, end)
        self._current = stop
        self.changed.emit()
        self.visited.emit()

    def _count(self, name: str, stop: Stop) -> None:
        if (name, stop) not in self._trail:
            self._trail.append((name, stop))
            self._place = len(self._trail) - 1
            self.planner.hear(name, stop)

    def _on_finding(self) -> None:
        """A serious finding that the user has clicked on is heard too."""
        self._current = None
        name = self.planner.open_name
        if name is None:
            return
        items = self._findings.items
        span = (items.recording(self._findings.row), *items.span(self._findings.row))
        if stop := self.planner.ahead_in(name).serious_at(span):
            self._count(name, stop)

    def _mark_finding(self) -> None:
        """In a file that has just been opened, a serious stop is played before its finding is known."""
        stop = self._current
        if stop and stop.is_serious and (row := self._findings.serious_row(stop.span)) is not None:
            self._current = None
            self._findings.mark(row)

    def _on_opened(self) -> None:
        awaited = self._awaited
        self._awaited = None
        self._current = None
        if awaited and awaited[0] == self.planner.open_name:
            self._visit(*awaited)
        else:  # the user chose this file, so the way forward starts here and not where they had gone back to
            self._place = len(self._trail) - 1

    def _start_over(self) -> None:
        self._trail = []
        self._place = -1
        self._current = None
        self._awaited = None
        self.changed.emit()

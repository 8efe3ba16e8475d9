"""The conflicts that merges have left, which stand at the top of the queue."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import Change, Conflict
from inspector.backend.corrections.merge import settle
from inspector.backend.display.conflict_sides import Side, disputed, sides_of
from inspector.backend.text.wording import clock, counted
from inspector.backend.transcript.selection import SEGMENTS
from inspector.viewmodels.findings.queue import FindingsModel
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput


class Conflicts(QObject):
    """The open transcript's conflicts, and the one that the user is at."""

    changed = Signal()
    visited = Signal()

    def __init__(self, review: ReviewState, editor: Editor, text_input: TextInput, findings: FindingsModel) -> None:
        super().__init__(review)
        self._review = review
        self._editor = editor
        self._text_input = text_input
        self._findings = findings
        self.items: tuple[Conflict, ...] = ()
        self.current: Conflict | None = None
        self._due: Conflict | None = None  # where “Next finding” goes first: a new one, or one that was left midway
        review.opened.connect(self._on_opened)
        review.edited.connect(self._follow)
        review.moved_on.connect(self._on_moved)
        findings.visited.connect(self.leave)

    @property
    def is_due(self) -> bool:
        return self._due is not None

    @property
    def summary(self) -> str:
        if self.current:
            return self.tr("Conflict {:,} of {:,}").format(self._row + 1, len(self.items))
        return self.tr("{} to settle").format(counted(len(self.items), "conflict"))

    @property
    def subject(self) -> str:
        """What the current conflict is about, and where."""
        assert self.current
        conflict = self.current
        kinds = {"times": self.tr("The times"), "speaker": self.tr("The speaker"), "status": self.tr("The mark")}
        text = self.tr("The tier “{}”").format(conflict.tier) if conflict.tier else self.tr("The text")
        what = kinds.get(conflict.kind, text)
        return self.tr("{} at {}").format(what, clock(conflict.start)) if self._review.lanes.timed else what

    @property
    def their_origin(self) -> str:
        """Who wrote the other side of the current conflict, and in which file."""
        assert self.current
        return " · ".join(filter(None, (self.current.author, self.current.came_from)))

    @property
    def sides(self) -> tuple[Side, Side]:
        """Mine and theirs, of the current conflict."""
        assert self.current
        return sides_of(self._review.transcript, self.current)

    def begin(self) -> None:
        """Go to the one that is due, or else to the first."""
        self.go_to(self.items.index(self._due) if self._due else 0)

    def step(self, by: int) -> bool:
        """From the current one. False, and none is current, if there is no other on that side."""
        row = self._row + by
        if 0 <= row < len(self.items):
            self.go_to(row)
            return True
        self.leave()
        return False

    def go_to(self, row: int) -> None:
        """Select it, bring it into sight and play it with context."""
        if not 0 <= row < len(self.items):
            return
        conflict = self.items[row]
        review = self._review
        self._text_input.finish()
        self._findings.mark(-1)
        recordings = review.transcript.recordings
        if selection := disputed(review.transcript, conflict):
            review.select(selection)
        else:
            if conflict.recording in recordings:
                review.choose_recording(recordings.index(conflict.recording))
            review.select_stretch(conflict.start_us, conflict.end_us)
        self.current = conflict
        self._due = None
        self.changed.emit()
        span = (conflict.start_us, conflict.end_us) if conflict.kind == "times" else review.span
        if span and review.lanes.timed:
            self._findings.hearing.present(*span)
        self.visited.emit()

    def leave(self) -> None:
        """Put them off until the queue comes round again."""
        if self.current or self._due:
            self.current = None
            self._due = None
            self.changed.emit()

    def keep_mine(self) -> None:
        self._settle(self.tr("keeping mine"), settle.keep_mine)

    def keep_theirs(self) -> None:
        self._settle(self.tr("keeping theirs"), settle.keep_theirs)

    @property
    def _row(self) -> int:
        assert self.current
        return self.items.index(self.current)

    def _settle(self, name: str, keep: Callable[[Corrected, Conflict], Change]) -> None:
        """And go on to the next. A conflict that is not on show is only shown, so that none is settled unseen."""
        self._text_input.finish()
        if not self.current:
            self.begin()
            return
        row = self._row
        conflict = self.current
        self._editor.apply(name, lambda transcript: keep(transcript, conflict), keep_authors=True)
        if self.items and conflict not in self.items:
            self.go_to(row % len(self.items))

    def _follow(self) -> None:
        items = self._review.transcript.conflicts if self._review.file else ()
        if items is not self.items:
            known = set(self.items)
            new = next((each for each in items if each not in known), None)
            self.items = items
            self._due = new or (self._due if self._due in items else None)
            if new or self.current not in items:
                self.current = None
        elif not self.current:
            return
        self.changed.emit()

    def _on_moved(self) -> None:
        """Within its segments the user may be typing a third version, so the conflict stays on show."""
        if not self.current:
            return
        rows = self._review.related(SEGMENTS)
        if not rows or rows[0] not in settle.rows_of(self._review.transcript, self.current):
            self._due = self.current
            self.current = None
            self.changed.emit()

    def _on_opened(self) -> None:
        self.items = ()
        self.current = None
        self._due = None
        self._follow()
        self.changed.emit()

"""The queue of findings in the open transcript, and the user's place in it."""

from bisect import bisect_left
from functools import partial

import numpy as np
from PySide6.QtCore import Signal

from inspector.backend.analysis.agenda.assessment import Assessment
from inspector.backend.analysis.agenda.places import words_at
from inspector.backend.analysis.agenda.profile import ErrorProfile
from inspector.backend.analysis.agenda.spans import Span, equal_to
from inspector.backend.analysis.findings.dismissals import dismiss
from inspector.backend.analysis.findings.fixes import apply_fix
from inspector.backend.analysis.findings.labels import isolated, place_of, tally, title_of
from inspector.backend.analysis.findings.model import Finding, rank
from inspector.backend.analysis.findings.packed import PackedFindings
from inspector.backend.analysis.findings.typing_spans import is_worth_cutting, spans_to_type
from inspector.backend.analysis.findings.verdict import Verdict
from inspector.backend.corrections.entries import Change
from inspector.backend.display.lanes import Lane
from inspector.backend.transcript.selection import WORDS, Selection
from inspector.backend.transcript.tiers import NO_ROW, NO_TIME
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.jobs import Jobs
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.common.table import Column, TableModel
from inspector.viewmodels.compare.state import Comparer
from inspector.viewmodels.findings.checker import Checker
from inspector.viewmodels.findings.hearing import Hearing
from inspector.viewmodels.findings.pieces import Pieces
from inspector.viewmodels.findings.settings import FindingSettings
from inspector.viewmodels.review.editor import Choose, Editor
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput

_UNHEARD = "unheard"
_DELETING = ("delete", "shorten")  # the fixes that take text away


class FindingsModel(TableModel):
    changed = Signal()  # the findings, or what there is to say about them
    current_changed = Signal()
    visited = Signal()

    def __init__(
        self,
        review: ReviewState,
        editor: Editor,
        text_input: TextInput,
        player: Player,
        sound: RecordingState,
        comparer: Comparer,
        jobs: Jobs,
        notices: Notices,
        preferences: Preferences,
    ) -> None:
        super().__init__(parent=review)
        self.columns = [Column(self.tr("Finding"))]
        self._review = review
        self._editor = editor
        self._text_input = text_input
        self._notices = notices
        self.hearing = Hearing(review, player, sound)
        self.pieces = Pieces(review, text_input, player, self.hearing)
        self.settings = FindingSettings(jobs, notices, preferences, self)
        self.checker = Checker(review, sound, comparer, self.settings, jobs, notices)
        self.items = PackedFindings()
        self.verdict: Verdict | None = None
        self.profile = ErrorProfile()
        self.row = -1  # of the current one
        self._last: Finding | None = None  # the one visited last, which marks the place even after it has gone
        self._fix_wanted: Finding | None = None  # asked for while the findings were out of date
        self._is_cut_wanted = False  # asked for before the recording had been listened to
        self._lanes: tuple[int, list[Lane]] | None = None
        self.checker.found.connect(self._on_found)
        self.checker.heard.connect(self._start_over)
        self.checker.changed.connect(self.changed)
        review.about_to_open.connect(self._clear)
        for signal in (review.edited, review.moved_on):
            signal.connect(self._drop_wishes)

    def size(self) -> int:
        return len(self.items)

    def cell(self, row: int, column: int) -> str:
        finding = self.items[row]
        return f"{title_of(finding)}, {finding.severity}, {self.place(finding)}: {isolated(finding.reason)}"

    def tip(self, row: int, column: int) -> str:
        finding = self.items[row]
        return f"{title_of(finding)} ({finding.severity})\n{isolated(finding.reason)}"

    def place(self, finding: Finding) -> str:
        return place_of(finding, len(self._review.transcript.recordings) > 1)

    @property
    def current(self) -> Finding | None:
        return self.items[self.row] if self.row >= 0 else None

    @property
    def lanes(self) -> list[Lane]:
        """For the recording that the timeline shows: one for each severity, the worst first."""
        if not self._lanes or self._lanes[0] != self._review.lanes.recording:
            self._lanes = self._review.lanes.recording, self.items.lanes(self._review.lanes.recording)
        return self._lanes[1]

    @property
    def summary(self) -> str:
        if self.checker.is_listening:
            return self.tr("Listening…")
        if not self.size() and self.checker.is_checking:
            return self.tr("Checking…")
        counts = tally(self.items.counts())
        return counts if self.checker.has_heard else self.tr("{} · without the sound").format(counts)

    @property
    def fix_name(self) -> str:
        """What the current finding's fix would do, or nothing if it has none."""
        if self._can_cut:
            return self.tr("Type it in pieces")
        if not (finding := self.current) or not (fix := finding.fix):
            return ""
        if self.must_listen:
            return self.tr("Listen first") if self.hearing.is_possible else self.tr("Delete unheard…")
        if fix.keeps_one:
            return self.tr("Keep one copy")
        return {
            "delete": self.tr("Delete the text"),
            "type": self.tr("Type what was said"),
            "start": self.tr("Move the start"),
            "end": self.tr("Move the end"),
            "respell": self.tr("Respell it"),
        }.get(fix.action, self.tr("Fix it"))

    @property
    def must_listen(self) -> bool:
        """The current finding's fix deletes text, and its stretch has not been played yet."""
        if not (finding := self.current) or not finding.fix or finding.fix.action not in _DELETING:
            return False
        return not (self._is_in_view and self.hearing.has_played(*self.items.span(self.row)))

    @property
    def _is_in_view(self) -> bool:
        """The current finding is in the recording that the timeline shows, which is the one that sounds."""
        return self.items.recording(self.row) in (self._review.lanes.recording, NO_ROW)

    @property
    def _can_cut(self) -> bool:
        finding = self.current
        has_pauses = self.checker.has_heard or self.checker.is_listening  # or will have
        return finding is not None and is_worth_cutting(finding) and self._is_in_view and has_pauses

    @property
    def dismissed(self) -> int:
        return len(self._review.transcript.dismissed) if self._review.file else 0

    def step(self, by: int) -> None:
        """Going round at the ends."""
        if not self.size():
            self._editor.refused.emit(self.summary)
            return
        first = self.row + by if self.row >= 0 else (self._row_from(self._last) if self._last else 0) + min(by, 0)
        rows = ((first + further * by) % self.size() for further in range(self.size()))
        if (row := next((each for each in rows if not self._was_just_typed(each)), None)) is not None:
            self.go_to(row)

    def _was_just_typed(self, row: int) -> bool:
        """Whether a skipped stretch has got words since the findings were worked out."""
        finding = self.items[row]
        is_bare = finding.kind == "no_text" and not finding.words
        if self.checker.rows_hold or not is_bare:
            return False
        words = self._words_now(row)
        return bool(np.any(self._review.transcript.words.row_id[words.start : words.stop] == NO_ROW))

    def go_to(self, row: int) -> None:
        """Selects it, brings it into sight and plays it with context."""
        if not 0 <= row < self.size():
            return
        self._text_input.finish()
        review = self._review
        finding = self.items[row]
        span = self.items.span(row)
        if self.items.recording(row) != review.lanes.recording and finding.recording:
            review.choose_recording(self.items.recording(row))
        if finding.words and self.checker.rows_hold:
            review.select(Selection(WORDS, finding.words[0], finding.words[-1]))
        elif finding.words and span[0] != NO_TIME and (words := self._words_now(row)):
            review.select(Selection(WORDS, words[0], words[-1]))
        elif span[0] != NO_TIME:
            review.select_stretch(*span)
        self.mark(row)
        if span[0] != NO_TIME:
            self.hearing.present(*span)
        self.visited.emit()

    def _words_now(self, row: int) -> range:
        """A finding's words while its rows are out of date. Typing on a bare stretch would add a segment over them."""
        return words_at(self._review.transcript, (self.items.recording(row), *self.items.span(row)), timed=True)

    def mark(self, row: int) -> None:
        """Make a finding the current one or, with -1, none, and leave the selection and the sound as they are."""
        self.pieces.end()
        self._is_cut_wanted = False
        self._last = self.items[row] if row >= 0 else None
        self._set_row(row)

    def serious_row(self, span: Span) -> int | None:
        """Of the serious finding with just this span."""
        rows = np.flatnonzero(equal_to(self.items.rows[: self.items.counts()[0]], span))
        return int(rows[0]) if len(rows) else None

    def fix(self) -> None:
        if not (finding := self.current):
            return
        if self._can_cut and (speech := self.checker.speech):
            span = self.items.span(self.row)
            self.pieces.begin(spans_to_type(speech.stretches, *span) or [span])
        elif self._can_cut:
            self._is_cut_wanted = True
            self._editor.refused.emit(self.tr("It will be cut into pieces as soon as its pauses are found."))
        elif not finding.fix:
            self._editor.refused.emit(self.tr("This finding has no obvious fix. Listen, and type what was said."))
        elif self.must_listen:
            self._ask_to_listen()
        else:
            self._apply_fix()

    def _ask_to_listen(self) -> None:
        """Where nothing can be played, the user may still say outright that the words are to go."""
        if not self._is_in_view:
            self.go_to(self.row)
            return
        if self.hearing.is_possible and not self.hearing.is_playing:
            self.hearing.present(*self.items.span(self.row))
        if self.hearing.is_possible and self.hearing.is_playing:
            self._editor.refused.emit(self.tr("Listen first, to its end: these words may really have been said."))
        else:
            text = self.tr("Listen first: these words may really have been said. They cannot be played here.")
            offer = self.tr("Delete them unheard"), self._apply_fix
            self._notices.post(_UNHEARD, Notice("warning", (text,), (offer,), "review"))

    def _apply_fix(self) -> None:
        self._notices.dismiss(_UNHEARD)
        if not (finding := self.current) or not finding.fix:
            return
        self._text_input.finish()
        if not self.checker.rows_hold:
            self._fix_wanted = finding
            self.checker.check()
        elif finding.fix.action == "type":
            self._review.select_stretch(*self.items.span(self.row))
            self._drop_current()
            self._text_input.insert()
        elif self._editor.apply(self.tr("the fix"), partial(apply_fix, fix=finding.fix), self._after_fix(finding)):
            self._drop_current()

    def dismiss(self, go_on: bool = True) -> bool:
        """And go on to the next, unless that would start the queue again. False if nothing was dismissed."""
        if not (finding := self.current):
            return False
        self._text_input.finish()
        if finding.start_us is None and not self.checker.rows_hold:  # with no times, only its rows say where it is
            self._editor.refused.emit(self.tr("The findings are being brought up to date. Try again in a moment."))
            return False
        row = self.row
        self._editor.apply(self.tr("dismissing"), partial(dismiss, finding=finding))
        self._drop_current()
        self.pieces.end()
        if go_on:
            self.go_to(row)
        return True

    def restore_dismissed(self) -> None:
        if self._review.file:
            self._editor.apply(self.tr("bringing back findings"), lambda _: Change(dismissed=()))

    def _after_fix(self, finding: Finding) -> Choose | None:
        """Once words are deleted nothing is selected, so that the next key cannot change their neighbours."""
        return (lambda: None) if finding.fix and finding.fix.action == "delete" else None

    def _row_from(self, finding: Finding) -> int:
        """Where it stands, or would."""
        return bisect_left(range(self.size()), rank(finding), key=lambda row: rank(self.items[row]))

    def _row_of(self, finding: Finding | None) -> int:
        row = self._row_from(finding) if finding else self.size()
        return row if finding and row < self.size() and rank(self.items[row]) == rank(finding) else -1

    def _on_found(self, assessment: Assessment) -> None:
        wanted = self._fix_wanted
        self._fix_wanted = None
        self.verdict = assessment.verdict
        self.profile = assessment.profile
        self._show(assessment.findings)
        if wanted and (current := self.current) and current.reason == wanted.reason:
            self._apply_fix()
        elif wanted:
            self._editor.refused.emit(self.tr("Your correction changed that finding, so nothing was fixed."))

    def _show(self, findings: PackedFindings) -> None:
        with self.resetting():
            self.items = findings
            self._lanes = None
            self.row = -1
        self._set_row(self._row_of(self._last))
        self.changed.emit()

    def _drop_current(self) -> None:
        """At once, without waiting for the next check."""
        if self.row >= 0:
            self._show(self.items.without(self.row))

    def _set_row(self, row: int) -> None:
        self.row = row
        self._notices.dismiss(_UNHEARD)  # it offers to delete the words of the one before
        self.current_changed.emit()

    def _start_over(self) -> None:
        """The sound brings worse findings than the text did, so the queue begins again unless the user is waiting."""
        if self._is_cut_wanted and self._can_cut:
            self.fix()
        else:
            self._last = None
        self._is_cut_wanted = False

    def _drop_wishes(self) -> None:
        self._notices.dismiss(_UNHEARD)
        self._fix_wanted = None
        self._is_cut_wanted = False

    def _clear(self) -> None:
        self._last = None
        self._drop_wishes()
        self.verdict = None
        self.profile = ErrorProfile()
        self._show(PackedFindings())

"""For a corrected word, the section of Details that says how likely its spelling was."""

from functools import partial

from PySide6.QtCore import QObject

from inspector.backend.analysis.right_spelling.answer import answer
from inspector.backend.analysis.right_spelling.question import Question, question_about
from inspector.backend.analysis.right_spelling.scorers import Scorer
from inspector.backend.text.facts import Fact
from inspector.backend.transcript.selection import WORDS
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.review.state import ReviewState

_KEY = "right spelling"


class RightSpelling(QObject):
    """Asks a worker while Details is in view, and puts the answer at its top."""

    def __init__(self, review: ReviewState, jobs: Jobs) -> None:
        super().__init__(review)
        self._review = review
        self._jobs = jobs
        self._scorers: tuple[Scorer, ...] = ()
        self._is_in_view = False
        self._is_shown = False  # Details has the answer for this selection
        self._latest: tuple[Question, Fact | None] | None = None
        review.selection_changed.connect(self._follow_selection)

    def set_in_view(self, is_in_view: bool) -> None:
        self._is_in_view = is_in_view
        self._ask()

    def set_scorers(self, *scorers: Scorer) -> None:
        """Those to hear beside the file's own evidence, from the next selection on."""
        self._scorers = scorers
        self._latest = None

    def _follow_selection(self) -> None:
        self._is_shown = False
        if self._jobs.is_pending(_KEY):
            self._jobs.cancel(_KEY, at_once=False)
        self._ask()

    def _ask(self) -> None:
        selection = self._review.selection
        if self._is_shown or not self._is_in_view or not selection:
            return
        is_one_word = selection.tier == WORDS and len(selection.rows) == 1
        question = question_about(self._review.transcript, selection.first) if is_one_word else None
        if not question or not (question.tokenizer or question.tokens or self._scorers):
            return
        if self._latest and self._latest[0] == question:
            self._show(*self._latest)
        else:
            queue = Queue.MODEL if self._scorers else Queue.WEIGHING  # or the model would be loaded twice
            self._jobs.submit(queue, _KEY, answer, question, self._scorers, done=partial(self._show, question))

    def _show(self, question: Question, section: Fact | None) -> None:
        self._latest = question, section
        self._is_shown = True
        if section:
            self._review.details.put_first(section)

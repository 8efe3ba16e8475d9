"""Applying a file of speaker turns to the open transcript."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.edits.turns import apply_turns
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.turns import Turns
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput


class SpeakerTurns(QObject):
    """Reads an RTTM file in the background, and makes its turns one step to undo."""

    def __init__(
        self,
        review: ReviewState,
        editor: Editor,
        text_input: TextInput,
        jobs: Jobs,
        notices: Notices,
        messages: Messages,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._editor = editor
        self._text_input = text_input
        self._jobs = jobs
        self._notices = notices
        self._messages = messages

    def offer(self, path: Path) -> None:
        """Ask whether to apply a file that was opened or dropped as if it were a transcript."""
        question = self.tr("{} holds speaker turns, and no words. Apply them to {}?")
        text = question.format(path.name, self._review.transcript.path.name)
        button = (self.tr("Apply the turns"), partial(self.apply, path))
        self._notices.post("turns", Notice("info", (text,), (button,), "review"))

    def apply(self, path: Path, encoding: str | None = None) -> None:
        from inspector.backend.formats.exchange.rttm import read_turns

        self._notices.dismiss("turns", "error", "done")
        if not self._review.file:
            return
        self._jobs.submit(
            Queue.BATCH,
            "turns",
            read_turns,
            path,
            encoding,
            done=partial(self._apply, self._review.transcript.original),
            failed=partial(self._not_read, path),
            activity=self.tr("Reading {}").format(path.name),
        )

    def _apply(self, meant_for: Transcript, turns: Turns) -> None:
        if not self._review.file or self._review.transcript.original is not meant_for:
            return
        self._text_input.finish()
        try:
            change, report = apply_turns(self._review.transcript, turns)
        except InspectorError as error:
            self._messages.report(error)
            return
        if not self._editor.apply(self.tr("applying speaker turns"), lambda _: change):
            report = [self.tr("The speakers already agree with {}.").format(turns.file)]
        self._notices.post("done", Notice("info", (" ".join(report),), page="review"))

    def _not_read(self, path: Path, error: InspectorError) -> None:
        self._messages.report(error, self._messages.encoding_offers(error, partial(self.apply, path)))

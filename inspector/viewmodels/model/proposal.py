"""Text that the local model proposes for the selection, which the user accepts or not."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.edits.proposal import Place, place_for, row_of, take_proposal
from inspector.backend.corrections.entries import Entry
from inspector.backend.model.passes import WINDOW_US
from inspector.backend.tasks.ask_model import propose
from inspector.backend.text.wording import clock
from inspector.backend.transcript.selection import SEGMENTS, WORDS, Selection
from inspector.backend.transcript.tiers import SECOND
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.model.choice import LocalModel
from inspector.viewmodels.model.timing import WordTiming, recording_for_command
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput


class Proposal(QObject):
    """One proposal at a time. The transcript does not change until it is accepted."""

    began = Signal()
    arrived = Signal(str)
    ended = Signal()

    def __init__(
        self,
        review: ReviewState,
        sound: RecordingState,
        player: Player,
        editor: Editor,
        text_input: TextInput,
        model: LocalModel,
        timing: WordTiming,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._sound = sound
        self._player = player
        self._editor = editor
        self._text_input = text_input
        self._model = model
        self._timing = timing
        self.place: Place | None = None
        review.edited.connect(self._on_edited)
        review.about_to_open.connect(self.end)

    @property
    def where(self) -> str:
        return "–".join(clock(time / SECOND) for time in self.place.span) if self.place else ""

    def begin(self) -> None:
        """Ask the model, and play the stretch meanwhile."""
        review = self._review
        self._text_input.finish()
        if not self._model.is_chosen_for(self.tr("Proposing text")):
            return
        if not (recording := recording_for_command(review, self._sound, self._editor)) or not review.span:
            return
        if (length := review.span[1] - review.span[0]) > WINDOW_US:
            text = self.tr("Text is proposed for up to {} s, and the selection has {:.1f} s. Select less.")
            self._editor.refused.emit(text.format(WINDOW_US // SECOND, length / SECOND))
            return
        try:
            self.place = place_for(review.transcript, review.span, review.lanes.recording, review.related(WORDS))
        except InspectorError as error:
            self._editor.refused.emit(str(error))
            return
        self.began.emit()
        self.play()
        done = partial(self._arrived, self.place)
        self._model.ask("proposal", propose, self._model.choice, recording, review.span, done=done, failed=self._failed)

    def play(self) -> None:
        if self.place:
            self._player.play_span(*self.place.span)

    def accept(self, text: str) -> None:
        """Put the text, which the user may have mended, into the transcript as one step to undo."""
        place = self.place
        self.end()
        if not place or not text.strip():
            return
        review = self._review
        before = review.transcript.full_entry(row_of(review.transcript, place)) if place.words else Entry()

        def segment() -> Selection:
            return Selection.of(SEGMENTS, row_of(review.transcript, place))

        edit = partial(take_proposal, place=place, text=" ".join(text.split()))
        if self._editor.apply(self.tr("accepting the proposal"), edit, segment):
            self._timing.follow_up(before, segment().first)

    def end(self) -> None:
        if self.place:
            self.place = None
            self.ended.emit()

    def _arrived(self, place: Place, text: str) -> None:
        self._model.has_worked()
        if place is self.place:
            self.arrived.emit(text)

    def _failed(self, error: InspectorError) -> None:
        self.end()
        self._model.report(error)

    def _on_edited(self) -> None:
        """Work that ends in the background, such as a merge, may have put other words into the place."""
        if self.place and not self.place.holds_in(self._review.transcript):
            self.end()

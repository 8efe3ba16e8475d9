"""What the local model says of the selected word: in Details, and in the list of other readings."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.edits.other_readings import WordReading
from inspector.backend.display.model_details import ModelToken, ModelView, heard_section, saved_section
from inspector.backend.model.sentence import Sentence
from inspector.backend.tasks.ask_model import AskedWord, SpellingScorer, readings_of, view_of
from inspector.backend.transcript.selection import TOKENS, WORDS
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.model.choice import LONGEST_UNASKED, LocalModel
from inspector.viewmodels.review.other_readings import OtherReadings
from inspector.viewmodels.review.right_spelling import RightSpelling
from inspector.viewmodels.review.state import ReviewState

_AFTER_MOVE_MS = 250  # the selection follows the caret, and the arrow keys repeat


class ModelOpinion(QObject):
    """Asks only while Details or the list is in view."""

    def __init__(
        self,
        review: ReviewState,
        sound: RecordingState,
        model: LocalModel,
        readings: OtherReadings,
        right_spelling: RightSpelling,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._sound = sound
        self._model = model
        self._readings = readings
        self._right_spelling = right_spelling
        self._is_in_view = False
        self._wanted: AskedWord | None = None
        self._latest: tuple[AskedWord, ModelView] | None = None
        self._pause = QTimer(self, interval=_AFTER_MOVE_MS, singleShot=True)
        self._pause.timeout.connect(self._ask)
        review.selection_changed.connect(self._follow_selection)
        review.details.followed.connect(self._follow_link)
        readings.asked.connect(self._ask_for_readings)
        for signal in (model.changed, sound.changed, review.opened):
            signal.connect(self._renew)

    def set_in_view(self, is_in_view: bool) -> None:
        self._is_in_view = is_in_view
        self._pause.start()

    def _renew(self) -> None:
        choice = self._model.working
        recording = self._sound.recording
        self._right_spelling.set_scorers(*([SpellingScorer(choice, recording)] if choice and recording else []))
        self._latest = None
        self._follow_selection()

    def _follow_selection(self) -> None:
        self._wanted = None
        selection = self._review.selection
        if not selection or selection.tier not in (WORDS, TOKENS) or selection.first != selection.last:
            return
        if not (words := self._review.related(WORDS)):
            return
        if section := saved_section(self._review.transcript, words[0]):
            self._review.details.put_after_bars(section)
        self._wanted = self._asked(words[0], selection.first if selection.tier == TOKENS else None)
        if self._latest and self._latest[0] == self._wanted:
            self._show(*self._latest)
        elif self._wanted:
            self._pause.start()

    def _follow_link(self, link: object) -> None:
        if isinstance(link, ModelToken) and self._wanted:
            self._wanted = self._wanted._replace(token=link.at)
            self._ask()

    def _asked(self, word: int, token: int | None = None) -> AskedWord | None:
        """None if there is no model or no sound to ask."""
        transcript = self._review.transcript
        segment = int(transcript.words.segment[word])
        length = int(transcript.segments.end[segment]) - int(transcript.segments.start[segment])
        if not (self._model.working and self._sound.recording and 0 < length <= LONGEST_UNASKED):
            return None
        offset = None
        if token is not None:
            earlier = (
                transcript.tokens.type(row).data or b"" for row in transcript.tokens_of_word(word) if row < token
            )
            offset = len(b"".join(earlier).strip())
        return AskedWord(Sentence.of(transcript, segment), word - transcript.words_of(segment).start, offset=offset)

    def _ask(self) -> None:
        asked = self._wanted
        is_answered = self._latest and self._latest[0] == asked
        if asked and self._is_in_view and not is_answered:
            arguments = self._model.working, self._sound.recording, asked
            self._model.ask("model's view", view_of, *arguments, done=partial(self._show, asked))

    def _show(self, asked: AskedWord, view: ModelView | None) -> None:
        if view and asked == self._wanted:
            self._latest = asked, view
            self._review.details.put_after_bars(heard_section(view))

    def _ask_for_readings(self, word: int) -> None:
        if not (asked := self._asked(word)):
            return

        def add(found: list[WordReading]) -> None:
            if self._readings.word == word and self._asked(word) == asked:  # and not another text in the same row
                self._readings.add(word, found)

        def failed(error: InspectorError) -> None:
            self._readings.add(word, [])
            self._model.report(error)

        self._readings.wait(self.tr("The local model is listening…"))
        arguments = self._model.working, self._sound.recording, asked, range(word, word + 1)
        self._model.ask("model's readings", readings_of, *arguments, done=add, failed=failed)

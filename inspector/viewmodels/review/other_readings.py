"""The list of a word's other readings, from which one can be taken."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, Signal

from inspector.backend.corrections.edits.other_readings import (
    WordReading,
    least_sure,
    ranked,
    readings_of_word,
    take_reading,
    text_at,
)
from inspector.backend.text.characters import visible
from inspector.backend.text.wording import percentage, shortened
from inspector.backend.transcript.selection import WORDS, Selection
from inspector.viewmodels.common.table import BAR_ROLE, Column, Index, TableModel, Tone
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput

KEY, TEXT, ABOUT = range(3)


class OtherReadings(TableModel):
    """A row for each reading of one word, for as long as the list is open.

    Whatever has readings of its own hears `asked`. It calls `wait` if they will take time, and then `add`.
    """

    asked = Signal(int)  # the word
    opened = Signal()
    closed = Signal()

    def __init__(self, review: ReviewState, editor: Editor, text_input: TextInput, parent: QObject) -> None:
        super().__init__([Column(self.tr("Key")), Column(self.tr("Reading")), Column(self.tr("Likelihood"))], parent)
        self._review = review
        self._editor = editor
        self._text_input = text_input
        self.word: int | None = None
        self.readings: list[WordReading] = []
        self.waiting = ""  # says what is still to come
        review.selection_changed.connect(self.close)  # as it does after every edit

    def open(self) -> None:
        """For the selected word or, of several, the one that the recogniser was least sure of."""
        transcript = self._review.transcript
        if not (words := self._review.related(WORDS)):
            return
        if len(words) > 1:
            word = least_sure(transcript, words)
            self._review.follow(Selection.of(WORDS, word))
        else:
            word = words[0]
        self.word = word
        self.waiting = ""
        with self.resetting():
            self.readings = readings_of_word(transcript, word)
        self.asked.emit(word)
        if self.readings or self.waiting:
            self.opened.emit()
        else:
            self.word = None
            self._editor.refused.emit(self._why_none(word))

    def wait(self, text: str) -> None:
        """Say that more readings are on their way, so that the list opens even if it is empty."""
        with self.resetting():
            self.waiting = text

    def add(self, word: int, readings: Iterable[WordReading]) -> None:
        """Further readings, which are dropped if the list has moved on."""
        if word == self.word:
            with self.resetting():
                self.waiting = ""
                self.readings = ranked(self._review.transcript, [*self.readings, *readings])

    def close(self) -> None:
        if self.word is not None:
            self.word = None
            with self.resetting():
                self.readings = []
            self.closed.emit()

    def take(self, row: int) -> None:
        """As one step to undo. Typing that was under way goes on after the new text."""
        if not 0 <= row < len(self.readings):
            return
        reading = self.readings[row]
        transcript = self._review.transcript
        segment = int(transcript.words.segment[reading.words.start])
        start = transcript.word_spans(segment)[reading.words.start - transcript.words_of(segment).start][0]
        field = self._text_input.field
        self.close()
        edit = partial(take_reading, reading=reading)
        self._editor.apply(self.tr("taking a reading"), edit, partial(self._word_at, reading.words.start))
        if field and len(self._review.transcript.segments) == len(transcript.segments):
            self._text_input.start_at(field, start + len(reading.text))

    @property
    def title(self) -> str:
        text = "" if self.word is None else self._review.transcript.words.text(self.word)
        return self.tr("Other readings of “\u2068{}\u2069”").format(shortened(text))

    def size(self) -> int:
        return len(self.readings)

    def cell(self, row: int, column: int) -> str:
        reading = self.readings[row]
        if column == KEY:
            return str(row + 1)
        if column == TEXT:
            return visible(reading.text, spaces=False, joiners=False) or self.tr("(nothing)")
        parts = [] if reading.probability is None else [percentage(reading.probability)]
        origins = {
            "written": self.tr("as the recogniser wrote it"),
            "list": self.tr("n-best list"),
            "model": self.tr("local model"),
        }
        if reading.origin in origins:
            parts.append(origins[reading.origin])
        if len(reading.words) > 1:
            old = shortened(text_at(self._review.transcript, reading.words), 30)
            parts.append(self.tr("for “\u2068{}\u2069”").format(old))
        return " · ".join(parts)

    def tone(self, row: int, column: int) -> Tone:
        return None if column == TEXT else "muted"

    def data(self, index: Index, role: int = 0) -> object:
        if role == BAR_ROLE:
            return self.readings[index.row()].probability if index.column() == ABOUT else None
        return super().data(index, role)

    def _word_at(self, row: int) -> Selection | None:
        count = len(self._review.transcript.words)
        return Selection.of(WORDS, min(row, count - 1)) if count else None

    def _why_none(self, word: int) -> str:
        transcript = self._review.transcript
        if len(transcript.token_alternatives) or len(transcript.readings):
            text = shortened(transcript.words.text(word))
            return self.tr("The recogniser weighed no other reading of “\u2068{}\u2069”.").format(text)
        return self.tr("This file holds only what the recogniser wrote, and no other readings.")

"""Typing into the transcript. Each key press is a correction at once, so that none waits to be confirmed."""

from bisect import bisect_right
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from rapidfuzz.distance import Postfix, Prefix

from inspector.backend.corpus.settings.reading import composed
from inspector.backend.corrections.edits import marks, structure
from inspector.backend.corrections.edits.text import retype
from inspector.backend.corrections.edits.type_over import type_over
from inspector.backend.text.paragraphs import LONGEST, paragraphs
from inspector.backend.transcript.selection import SEGMENTS, WORDS, Selection
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.state import ReviewState

_LONGEST_RUN = 2000  # characters


class Field(NamedTuple):
    """A line that can be typed in: one tier of one segment."""

    row: int
    tier: str | None = None  # one of the user's own, or None for the speech


class TextInput(QObject):
    """The field in which the user is typing, with its text and its caret.

    Positions count code points in the text as it was typed, outer spaces included. Of a very long text, only the
    paragraphs that hold the caret and the selection are open, which is to say in the widget that takes the keys.
    """

    started = Signal(int, int)  # the stretch of the field's text to select
    ended = Signal()
    wrote = Signal()  # a key changed the text
    caret_moved = Signal()
    tiers_changed = Signal()

    def __init__(self, review: ReviewState, editor: Editor, player: Player) -> None:
        super().__init__(review)
        self._review = review
        self._editor = editor
        self._player = player
        self.field: Field | None = None
        self.text = ""
        self.typed_over: tuple[int, int] | None = None  # a new segment here replaces the recogniser's words
        self._corpus_tiers: tuple[str, ...] = ()
        self._caret = 0
        self._above: tuple[str, ...] = ()  # the paragraphs before the open part,
        self._below: tuple[str, ...] = ()  # and those after it
        self._run = object()
        self._before_run = ""  # the text when this step to undo began
        self._is_new = False  # the segment was inserted for this, and nothing has been typed in it
        self._busy = False
        self._resumable: tuple[Field, str] | None = None  # where the latest edit interrupted typing
        review.moved_on.connect(self.finish)
        review.edited.connect(self._on_edited)
        editor.stepped.connect(self._on_stepped)

    @property
    def caret(self) -> int:
        return self._caret

    @property
    def open_part(self) -> slice:
        return slice(sum(map(len, self._above)), len(self.text) - sum(map(len, self._below)))

    @property
    def paragraphs(self) -> tuple[tuple[str, ...], int]:
        """The text as it is shown, and which of these is the open part."""
        return (*self._above, self.text[self.open_part], *self._below), len(self._above)

    @property
    def leading_spaces(self) -> int:
        """How many were typed before the text. They are not stored."""
        return len(self.text) - len(self.text.lstrip())

    @property
    def is_new(self) -> bool:
        """Whether the segment was inserted for this, and goes again if nothing is typed in it."""
        return self._is_new

    @property
    def tiers(self) -> tuple[str, ...]:
        """The tiers of notes to type in. One of the corpus's joins the transcript only with its first text."""
        transcript = self._review.transcript
        written = {composed(name): name for name in transcript.note_tiers}
        of_corpus = (written.get(name, name) for name in self._corpus_tiers)
        return tuple(dict.fromkeys((*transcript.source_note_tiers, *of_corpus, *transcript.note_tiers)))

    def use_corpus_tiers(self, names: tuple[str, ...]) -> None:
        if names != self._corpus_tiers:
            self._corpus_tiers = names
            if self.field and self.field.tier not in (None, *self.tiers):
                self.finish()
            self.tiers_changed.emit()

    def start(self) -> None:
        """On the selected words, at the end of the selected segment, or in a new one for a stretch of time."""
        review = self._review
        if self.field:
            self._open(self._caret, self._caret)
        elif not (rows := review.related(SEGMENTS)):
            self._start_outside_speech()
        elif review.selection and review.selection.tier != SEGMENTS and (words := review.related(WORDS)):
            span_of = review.transcript.span_of_word
            last = min(words[-1], review.transcript.words_of(rows[0])[-1])
            self.start_at(Field(rows[0]), span_of(words[0])[0], span_of(last)[1])
        else:
            self.start_at(Field(rows[0]))

    def _start_outside_speech(self) -> None:
        review = self._review
        if review.selection and isinstance(review.selection.tier, int):
            text = self.tr("“{}” does not have one text for each segment, so edit it in ELAN or Praat.")
            self._editor.refused.emit(text.format(review.transcript.tiers[review.selection.tier].name))
        elif review.selection:
            self._editor.refused.emit(self.tr("Select a word, a segment or a stretch of time to type there."))
        elif review.span or not len(review.transcript.segments):
            self.insert()
        else:
            self.start_at(
                Field(max(structure.row_for(review.transcript, review.cursor, review.lanes.recording) - 1, 0))
            )

    def start_at(self, field: Field, start: int | None = None, end: int | None = None) -> None:
        """With no position, at the end."""
        count = len(self._review.transcript.segments)
        left = self.field
        self.finish()
        if left and field.row > left.row:  # finishing deletes a segment that was left empty
            field = field._replace(row=field.row + len(self._review.transcript.segments) - count)
        if not 0 <= field.row < len(self._review.transcript.segments):
            return
        self.field = field
        self.text = self._stored(field)
        self._start_run()
        start = len(self.text) if start is None else start
        self._caret = start if end is None else end
        self._open(start, self._caret)
        if field.row not in self._review.related(SEGMENTS) or start == self._caret:
            self._review.follow(self._at_caret())
        self._reveal()

    def insert(self) -> None:
        """In the selected stretch of time, or else in the pause after the selection or at the cursor."""
        self.finish()
        review = self._review
        lanes = self._review.lanes
        rows = review.related(SEGMENTS)
        if review.span and review.span == self.typed_over and not review.selection:
            self._type_over(review.span)
            return
        span = None
        if not lanes.timed:
            row = rows[-1] + 1 if rows else len(review.transcript.segments)
        else:
            start = int(review.transcript.segments.end[rows[-1]]) if rows else review.cursor
            span = review.span if review.span and not review.selection else None
            span = span or structure.room_for_segment(review.transcript, max(start, 0), lanes.recording)
            row = rows[-1] + 1 if rows else structure.row_for(review.transcript, span[0], lanes.recording)
        edit = partial(structure.insert_segment, row=row, span=span, recording=lanes.recording)
        if self._editor.apply(self.tr("new segment"), edit, lambda: Selection.of(SEGMENTS, row)):
            self.start_at(Field(row), 0, len(structure.PLACEHOLDER))
            self._is_new = True

    def _type_over(self, span: tuple[int, int]) -> None:
        recording = self._review.lanes.recording

        def new_segment() -> Selection:
            return Selection.of(SEGMENTS, structure.row_for(self._review.transcript, span[0], recording) - 1)

        if self._editor.apply(self.tr("new segment"), partial(type_over, span=span, recording=recording), new_segment):
            self.start_at(Field(new_segment().first), 0, len(structure.PLACEHOLDER))
            self._is_new = True

    def finish(self) -> None:
        field = self.field
        is_new = self._is_new
        if not field:
            return
        self.field = None
        self._is_new = False
        self.ended.emit()
        if is_new and (outcome := self._review.document.withdraw()):
            self._review.take(outcome)
        elif field.tier is None and not self.text.strip():
            self._editor.apply(self.tr("delete"), partial(retype, row=field.row, text=""), run=self._run)
        self._review.document.end_run()

    def typed(self, text: str, caret: int) -> None:
        """An emptied segment keeps its text until it is left, as the user is probably about to type it anew."""
        if not (field := self.field) or text == self.text:
            return
        self.text = text
        self._caret = caret
        if field.tier is not None:
            edit = partial(marks.type_note, row=field.row, tier=field.tier, text=text)
        elif text.strip():
            edit = partial(retype, row=field.row, text=text)
        else:
            return
        self._busy = True
        try:
            self._is_new &= not self._editor.apply(self.tr("typing"), edit, self._at_caret, self._run)
        finally:
            self._busy = False
        if _length_of_change(self._before_run, text) > _LONGEST_RUN:
            self._start_run()  # each key of a run works all of it out again
        if len(text.strip()) != len(self._stored(field)):  # it was refused
            self.start_at(field)
        else:
            self.wrote.emit()

    def put_before_caret(self, length: int, new: str) -> None:
        """Replace so many characters, as a step of its own to undo."""
        start = self._caret - length
        self._start_run()
        self.typed(self.text[:start] + new + self.text[self._caret :], start + len(new))
        self._start_run()
        self._open(self._caret, self._caret)

    def select(self, anchor: int, caret: int) -> None:
        """Select a stretch of the text, wherever it lies."""
        self._open(anchor, caret)
        self.moved(caret)

    def turn(self, by: int, anchor: int | None = None) -> bool:
        """Open the paragraph before or after the open part, if there is one. With an anchor, the selection stays."""
        if not (self._below if by > 0 else self._above):
            return False
        edge = self.open_part.stop if by > 0 else self.open_part.start
        beyond = edge if by > 0 else edge - 1
        if anchor is None:
            self._open(edge, edge, [beyond])
            self.moved(edge)
        else:
            self._open(anchor, self._caret, [anchor, self._caret, beyond])
        return True

    def narrow(self) -> None:
        """After a long paste or a wide selection, leave open only the caret's paragraph, or each key would be slow."""
        if self.field and self.open_part.stop - self.open_part.start > 2 * LONGEST:
            self._open(self._caret, self._caret)

    def _open(self, anchor: int, caret: int, characters: list[int] | None = None) -> None:
        """Open the paragraphs that hold some characters, by default the selected ones, and select in them."""
        low, high = sorted((anchor, caret))
        characters = characters or [low, max(low, high - 1)]
        parts = paragraphs(self.text)
        cuts = list(accumulate(map(len, parts[:-1])))
        self._above = parts[: bisect_right(cuts, min(characters))]
        self._below = parts[bisect_right(cuts, max(characters)) + 1 :]
        self.started.emit(anchor, caret)

    def moved(self, caret: int) -> None:
        """What is typed somewhere else is another step to undo."""
        if self.field and caret != self._caret:
            self._caret = caret
            self._start_run()
            self.caret_moved.emit()
            if (selection := self._at_caret()) != self._review.selection:
                self._review.follow(selection)
                self._reveal()

    def go(self, by: int, at_end: bool) -> None:
        """To the same tier in the next or previous segment."""
        if self.field and 0 <= self.field.row + by < len(self._review.transcript.segments):
            self.start_at(self.field._replace(row=self.field.row + by), None if at_end else 0)

    def next_field(self, by: int) -> None:
        if self.field:
            tiers = [None, *self.tiers]
            row, tier = divmod(self.field.row * len(tiers) + tiers.index(self.field.tier) + by, len(tiers))
            if 0 <= row < len(self._review.transcript.segments):
                self.start_at(Field(row, tiers[tier]))

    def split(self) -> None:
        if not (field := self.field):
            self._editor.split()
            return

        def first_word() -> Selection:
            return Selection.of(WORDS, self._review.transcript.words_of(field.row + 1).start)

        if field.tier is None and self.text.strip() and self._editor.split_at(field.row, self._place, first_word):
            self.start_at(Field(field.row + 1), 0)

    def merge(self) -> None:
        """While typing, the word at the caret is selected, but it is the segment that is meant."""
        if not self.field:
            self._editor.merge()
        elif self.field.tier is None and self.field.row + 1 < len(self._review.transcript.segments):
            self.join(1)
        else:
            self._editor.refused.emit(self.tr("There is no segment on that side to merge with."))

    def add_tier(self, name: str) -> None:
        """And begin to fill it in."""
        self._editor.add_tier(name)
        if name in self._review.transcript.note_tiers:
            self.start_at(Field((self._review.related(SEGMENTS) or [0])[0], name))

    def join(self, by: int) -> None:
        """Backspace at the start of a segment, or Delete at its end."""
        if not (field := self.field) or field.tier is not None:
            return
        first = min(field.row, field.row + by)
        if self._is_new or not self.text.strip():
            self.go(by, at_end=by < 0)
        elif 0 <= first < len(self._review.transcript.segments) - 1:
            seam = len(self._review.transcript.segments.text(first))
            if self._editor.merge_rows(first, first + 1):
                self.start_at(Field(first), seam)

    def check_and_go_on(self) -> None:
        field = self.field
        count = len(self._review.transcript.segments)
        self.finish()
        if len(self._review.transcript.segments) == count:  # or it would check a segment that nobody has read
            self._editor.check_and_go_on()
        if field and (rows := self._review.related(SEGMENTS)) and rows[0] != field.row:
            self.start_at(field._replace(row=rows[0]), 0 if field.tier is None else None)

    @property
    def _place(self) -> int:
        """The caret in the stored text, which has no outer spaces."""
        return max(self._caret - self.leading_spaces, 0)

    def _start_run(self) -> None:
        """What is typed from here on is another step to undo."""
        self._run = object()
        self._before_run = self.text

    def _stored(self, field: Field) -> str:
        transcript = self._review.transcript
        return transcript.segments.text(field.row) if field.tier is None else transcript.note(field.row, field.tier)

    def _at_caret(self) -> Selection | None:
        if not (field := self.field):
            return self._review.selection
        if field.tier is not None:
            return Selection.of(SEGMENTS, field.row)
        return Selection.of(WORDS, self._review.transcript.word_at(field.row, self._place))

    def _reveal(self) -> None:
        if (span := self._review.span) and not self._player.is_playing:
            self._review.viewport.reveal(*span)
            self._review.set_cursor(span[0])

    def _on_edited(self) -> None:
        """A command may have changed or removed the very segment that is being typed in."""
        self._resumable = None
        if self._busy or not (field := self.field):
            return
        self._is_new = False
        self._start_run()
        transcript = self._review.transcript
        is_there = field.row < len(transcript.segments) and field.tier in (None, *self.tiers)
        if not is_there or self._stored(field) != self.text.strip():
            self._resumable = field, self.text
            self.field = None
            self.ended.emit()

    def _on_stepped(self) -> None:
        """After Undo, typing goes on where the text changed."""
        if self.field and self.field.row not in self._review.related(SEGMENTS):
            self.finish()
        resumable = self._resumable
        self._resumable = None
        if resumable and resumable[0].row in self._review.related(SEGMENTS):
            field, before = resumable
            if field.tier in (None, *self.tiers):
                after = self._stored(field)
                self.start_at(field, len(after) - Postfix.similarity(before, after))


def _length_of_change(old: str, new: str) -> int:
    same_start = Prefix.similarity(old, new)
    same_end = Postfix.similarity(old[same_start:], new[same_start:])
    return max(len(old), len(new)) - same_start - same_end

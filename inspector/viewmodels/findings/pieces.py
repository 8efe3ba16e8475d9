"""A long skipped or failed stretch, cut at its pauses, to hear and type one piece after another."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from inspector.backend.analysis.agenda.places import words_at
from inspector.backend.transcript.selection import WORDS, Selection
from inspector.backend.transcript.tiers import NO_ROW
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.findings.hearing import Hearing
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput


class Pieces(QObject):
    """A piece becomes a segment when something is typed in it, so one that is passed over changes nothing."""

    changed = Signal()

    def __init__(self, review: ReviewState, text_input: TextInput, player: Player, hearing: Hearing) -> None:
        super().__init__(review)
        self._review = review
        self._text_input = text_input
        self._hearing = hearing
        self.spans: list[tuple[int, int]] = []
        self.place = 0
        self._recording = NO_ROW
        review.about_to_open.connect(self.end)
        review.lanes_changed.connect(self._on_lanes)
        player.changed.connect(self._allow_typing_over)
        hearing.advanced.connect(self._allow_typing_over)

    @property
    def summary(self) -> str:
        return self.tr("Piece {:,} of {:,} · type it, then go on").format(self.place + 1, len(self.spans))

    @property
    def holds_selection(self) -> bool:
        """Whether the user is at the current piece, and has not gone elsewhere."""
        if not self.spans or not (span := self._review.span):
            return False
        start, end = self.spans[self.place]
        return span[0] < end and span[1] > start

    def begin(self, spans: list[tuple[int, int]]) -> None:
        """In the recording that the timeline shows."""
        self.spans = spans
        self._recording = self._review.lanes.recording
        self.go_to(0)

    def end(self) -> None:
        if self.spans:
            self.spans = []
            self._allow_typing_over()
            self.changed.emit()

    def step(self, by: int) -> bool:
        """False, once it has gone past the last piece."""
        if self.place + by < len(self.spans):
            self.go_to(max(self.place + by, 0))
        else:
            self.end()
        return bool(self.spans)

    def go_to_time(self, time: int) -> None:
        """To the piece at this time, if there is one."""
        for place, (start, end) in enumerate(self.spans):
            if start <= time < end:
                self.go_to(place)

    def go_to(self, place: int) -> None:
        """Select a piece and play it, with no context: what is heard is what is to be typed."""
        self._text_input.finish()
        self.place = place
        start, end = self.spans[place]
        transcript = self._review.transcript
        words = words_at(transcript, (self._recording, start, end), timed=True)
        if np.any(transcript.words.row_id[words.start : words.stop] == NO_ROW):  # it has been typed already
            self._review.select(Selection(WORDS, words[0], words[-1]))
        else:
            self._review.select_stretch(start, end)
        self._hearing.present(start, end, context=False)
        self._allow_typing_over()
        self.changed.emit()

    def _allow_typing_over(self) -> None:
        """The recogniser's words give way only in a piece that has been heard, or is being heard."""
        span = self.spans[self.place] if self.spans else None
        is_heard = span and (self._hearing.is_playing or self._hearing.has_played(*span))
        self._text_input.typed_over = span if is_heard else None

    def _on_lanes(self) -> None:
        if self._review.lanes.recording != self._recording:
            self.end()

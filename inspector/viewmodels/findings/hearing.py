"""Playing the places that F11 goes to, and knowing what has been played."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from inspector.backend.audio.speech import Stretches
from inspector.backend.transcript.tiers import SECOND
from inspector.viewmodels.audio.player import CONTEXT, Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.viewport import AT_FIRST

_SLACK = SECOND // 10  # a loop turns round between two reports of the player


class Hearing(QObject):
    """What has sounded of the recording in use, by whatever command it was played."""

    advanced = Signal()  # more has been played

    def __init__(self, review: ReviewState, player: Player, sound: RecordingState) -> None:
        super().__init__(review)
        self._review = review
        self._player = player
        self._sound = sound
        self._played = Stretches.none()
        self._waiting: tuple[int, int, bool] | None = None  # to be played once its recording is open
        player.played.connect(self._on_played)
        sound.changed.connect(self._on_sound)
        review.about_to_open.connect(self._forget)
        for signal in (review.edited, review.moved_on, review.about_to_open):
            signal.connect(self._stop_waiting)

    @property
    def is_possible(self) -> bool:
        """Whether there is a recording, and times to find a place in it by."""
        return bool(self._sound.recording) and self._review.lanes.timed

    @property
    def is_playing(self) -> bool:
        return self._player.is_playing

    def has_played(self, start: int, end: int) -> bool:
        """Whether all of a span has sounded. What lies outside the recording has nothing to hear."""
        if not self.is_possible:
            return False
        start = max(start, 0)
        end = min(end, self._sound.duration_us or 0)
        if end <= start:
            return True
        played = self._played.within(start, end)
        return bool(played and played >= end - start - _SLACK)

    def present(self, start: int, end: int, context: bool = True) -> None:
        """Bring a span into sight, and play it."""
        viewport = self._review.viewport
        needed = end - start + 2 * CONTEXT
        if not needed <= viewport.length <= max(3 * AT_FIRST, 2 * needed):
            margin = (max(needed, AT_FIRST) - (end - start)) // 2
            viewport.show(start - margin, end + margin)
        viewport.reveal(start - CONTEXT, end + CONTEXT)
        self._play(start, end, context)

    def _play(self, start: int, end: int, context: bool) -> None:
        self._waiting = None if self._sound.recording else (start, end, context)
        if start - CONTEXT < (self._sound.duration_us or 0):
            self._player.play_span(start, end, context)

    def _on_played(self, start: int, end: int) -> None:
        self._played = Stretches.of(np.append(self._played.start, start), np.append(self._played.end, end))
        self.advanced.emit()

    def _on_sound(self) -> None:
        self._forget()
        if self._waiting and self._sound.recording:
            start, end, context = self._waiting
            if not self._review.selection:  # the timeline only now reaches past the last text
                self._review.select_stretch(start, end)
            self.present(start, end, context)

    def _forget(self) -> None:
        self._played = Stretches.none()
        self.advanced.emit()

    def _stop_waiting(self) -> None:
        self._waiting = None

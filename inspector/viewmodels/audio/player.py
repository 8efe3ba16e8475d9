"""What is being played."""

from PySide6.QtCore import QObject, QTimer, Signal

from inspector.backend.audio.render import Passage
from inspector.backend.audio.samples import AudioSource
from inspector.backend.base.errors import InspectorError
from inspector.backend.transcript.selection import SEGMENTS, Selection
from inspector.backend.transcript.tiers import SECOND
from inspector.viewmodels.audio.output import AudioOutput
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.jobs import Jobs
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.review.state import ReviewState

SPEEDS = (0.5, 0.6, 0.75, 0.9, 1.0, 1.25, 1.5, 2.0)
CONTEXT = SECOND
STEP = 2 * SECOND
_PREPARE_AFTER_MS = 400  # once the pictures are up
_KEY = "silence"


class Player(QObject):
    """Plays the recording, or a stretch of it, at the chosen speed."""

    changed = Signal()
    moved = Signal()
    played = Signal(object, object)  # the start and end of what has just sounded

    def __init__(
        self, review: ReviewState, sound: RecordingState, jobs: Jobs, notices: Notices, preferences: Preferences
    ) -> None:
        super().__init__(review)
        self._review = review
        self._sound = sound
        self._notices = notices
        self._preferences = preferences
        self.is_playing = False
        self.loop = False
        self.speed = next((each for each in SPEEDS if str(each) == preferences.text("speed")), 1.0)
        self.position = 0  # the cursor, unless the transcript has no times and so no place for one
        self._source: AudioSource | None = None
        self._span: tuple[int, int] | None = None  # what was asked for, without context; None plays to the end
        self._home = 0
        self._until = 0  # the end of what is being played, with its context
        self._moving = False
        self._stream = AudioOutput(jobs, self)
        self._stream.heard.connect(self._on_heard)
        self._stream.ended.connect(self._on_ended)
        self._stream.silenced.connect(self._on_silenced)
        self._stream.failed.connect(self._on_failed)
        self._preparer = QTimer(self, interval=_PREPARE_AFTER_MS, singleShot=True)
        self._preparer.timeout.connect(lambda: self._source and self._stream.prepare(self._source))
        sound.changed.connect(self._on_sound)
        sound.channel_changed.connect(self._carry_on)
        review.cursor_changed.connect(self._on_cursor)

    @property
    def passage(self) -> Passage | None:
        """What is being played."""
        return self._stream.passage

    def close(self) -> None:
        self._preparer.stop()
        self._stream.stop()
        self._source = None
        self.is_playing = False

    def toggle(self) -> None:
        span = self._selected()
        if self.is_playing:
            self.pause()
        elif self.loop and span and span[0] <= self.position < span[1]:
            self._play(span, *span, resume=self.position)
        else:
            self._play_on(self.position if self.position < self._length else 0)

    def pause(self) -> None:
        self._stream.tick()
        self._stream.stop()
        self._settle()

    def stop(self) -> None:
        """Unlike a pause, it goes back to where playing began."""
        if self.is_playing:
            self.pause()
            self._go(self._home)

    def play_span(self, start: int, end: int, context: bool = False) -> None:
        """Something with no length, such as a timestamp, can only be heard in context."""
        if self._review.lanes.timed:
            margin = CONTEXT if context or end <= start else 0
            self._play((start, end), start - margin, end + margin)

    def play_selection(self, context: bool = False) -> None:
        """With nothing selected it plays what is visible, as Praat does."""
        viewport = self._review.viewport
        self._play_or_explain(self._selected() or (viewport.start, viewport.end), context)

    def play_segment(self) -> None:
        """The selection's, or the one at the cursor once that has left the selection."""
        review = self._review
        span = self._selected()
        if span and span[0] <= self.position <= span[1] and (rows := review.related(SEGMENTS)):
            self._play_or_explain(review.lanes.span(Selection(SEGMENTS, rows[0], rows[-1])) or span)
            return
        places = [(lane, lane.place_near(self.position)) for lane in review.lanes.lanes if lane.role == "segments"]
        if spans := [(int(lane.start[place]), int(lane.end[place])) for lane, place in places]:
            self._play_or_explain(min(spans, key=lambda each: max(each[0] - self.position, self.position - each[1])))

    def skip(self, by: int) -> None:
        time = min(max(self.position + by, 0), self._length)
        passage = self._stream.passage
        if passage and self._span and time < passage.end:
            self._play(self._span, passage.start, passage.end, resume=max(time, passage.start))
        elif passage and time < self._length:
            self._play_on(time)
        else:
            self.pause()
            self._go(time)

    def toggle_loop(self) -> None:
        self.loop = not self.loop
        self._carry_on()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._preferences.put("speed", str(speed))
        self._carry_on()

    def step_speed(self, by: int) -> None:
        if 0 <= (at := SPEEDS.index(self.speed) + by) < len(SPEEDS):
            self.set_speed(SPEEDS[at])

    @property
    def _length(self) -> int:
        return self._sound.duration_us or 0

    def _selected(self) -> tuple[int, int] | None:
        return self._review.span if self._review.lanes.timed else None

    def _play_or_explain(self, span: tuple[int, int], context: bool = False) -> None:
        if not self._review.lanes.timed:
            self._tell(self.tr("This transcript has no times, so only the whole recording can be played."))
        self.play_span(*span, context)

    def _play_on(self, time: int) -> None:
        self._play(None, time, self._length)

    def _play(self, span: tuple[int, int] | None, start: int, end: int, resume: int | None = None) -> None:
        if not self._source:
            return
        start = max(start, 0)
        end = min(end, self._length)
        if end <= start:
            self.pause()
            self._tell(self.tr("There is nothing to hear there: it lies outside the recording."))
            return
        self._notices.dismiss(_KEY)
        self._span = span
        self._until = end
        self._home = span[0] if span else start
        resume = start if resume is None else min(max(resume, start), end)
        passage = Passage(start, end, resume, self.speed, self.loop and bool(span), self._sound.channel)
        self._stream.start(self._source, passage)
        if self._stream.passage:
            self._go(resume)
        self._settle()

    def _carry_on(self) -> None:
        """From the same place, with the new speed, channel or loop."""
        self._stream.tick()
        if passage := self._stream.passage:
            self._play(self._span, passage.start, passage.end, self.position)
        self.changed.emit()

    def _settle(self) -> None:
        if self.is_playing != bool(self._stream.passage):
            self.is_playing = not self.is_playing
            self.changed.emit()

    def _go(self, time: int, reveal: bool = True) -> None:
        viewport = self._review.viewport
        span = self._span if self._stream.passage else None
        self.position = time
        if self._review.lanes.timed:
            self._moving = True
            try:
                self._review.set_cursor(time)
            finally:
                self._moving = False
            framed = span and viewport.start <= span[0] and span[1] <= viewport.end  # context must not turn the page
            if reveal and not framed and not viewport.start <= time <= viewport.end:
                viewport.pan(time - viewport.start - viewport.length // 20)
        self.moved.emit()

    def _on_heard(self, time: int) -> None:
        """The page turns only if the cursor was on it, so that the user can look elsewhere while listening."""
        viewport = self._review.viewport
        if time > self.position:
            self.played.emit(self.position, time)
        self._go(time, reveal=viewport.start <= self.position <= viewport.end or time < self.position)

    def _on_ended(self) -> None:
        self.played.emit(min(self.position, self._until), self._until)
        self._settle()
        self._go(self._home if self._span else self._length, reveal=False)

    def _on_cursor(self) -> None:
        if self._moving or not self._review.lanes.timed:
            return
        time = self._review.cursor
        selected = self._selected()
        is_selection = selected is not None and selected[0] == time
        if self.is_playing and is_selection and selected == self._span:
            return  # selected again, as after an edit
        self.position = time
        if self.is_playing and self.loop and selected and is_selection:
            self.play_span(*selected)
        elif self.is_playing and not self._span and time < self._length:
            self._play_on(time)
        elif self.is_playing:
            self._stream.stop()
            self._settle()
        self.moved.emit()

    def _on_sound(self) -> None:
        self._stream.stop()
        self._notices.dismiss(_KEY)
        self._source = AudioSource(self._sound.recording) if self._sound.recording else None
        self.position = self._review.cursor if self._review.lanes.timed else 0
        self._preparer.start() if self._source else self._preparer.stop()
        self._settle()
        self.moved.emit()

    def _on_silenced(self, error: InspectorError) -> None:
        self._settle()
        self._tell(self.tr("There is no sound, because {}").format(error))

    def _on_failed(self, error: InspectorError) -> None:
        self._settle()
        self._sound.report(error)

    def _tell(self, text: str) -> None:
        self._notices.post(_KEY, Notice("warning", (text,)))

"""Timing words in the background: on command, and by itself after a sentence is retyped."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer

from inspector.backend.alignment.retyped import Retyped
from inspector.backend.audio.samples import Recording
from inspector.backend.corrections.document import Document
from inspector.backend.corrections.entries import Entry
from inspector.backend.corrections.new_times import take_times
from inspector.backend.tasks.time_words import Timed, time_retyped, time_segments
from inspector.backend.text.wording import counted
from inspector.backend.transcript.selection import SEGMENTS
from inspector.backend.transcript.tiers import SECOND
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.model.choice import LONGEST_UNASKED, LocalModel
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.other_readings import OtherReadings
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput

_KEY = "time words"
_AFTER_KEY_MS = 700
_RETRY_MS = 200
_AT_ONCE = 100  # segments whose new times are taken in before the window gets a turn
_SHORT = 60 * SECOND  # more sound than this gets a worker of its own, or questions about one word would wait for it


class WordTiming(QObject):
    """Times that arrive for a segment that has been changed meanwhile are dropped."""

    def __init__(
        self,
        review: ReviewState,
        sound: RecordingState,
        editor: Editor,
        text_input: TextInput,
        readings: OtherReadings,
        model: LocalModel,
        jobs: Jobs,
        messages: Messages,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._sound = sound
        self._editor = editor
        self._text_input = text_input
        self._readings = readings
        self._model = model
        self._jobs = jobs
        self._messages = messages
        self._before: Entry | None = None  # the segment in which the user is typing, as it was at first
        self._typed: tuple[int, Retyped] | None = None  # and its slot and latest state, until they are sent off
        self._taking: list[Timed] = []  # that have arrived, and are not all in the transcript yet
        self._warned = ""  # of this file, so that not every sentence repeats it
        self._pause = QTimer(self, interval=_AFTER_KEY_MS, singleShot=True)
        self._pause.timeout.connect(self._time_typed)
        text_input.started.connect(self._on_started)
        text_input.wrote.connect(self._on_wrote)
        text_input.ended.connect(self._on_ended)
        model.listening_wanted.connect(self.time_all)
        editor.stepped.connect(self._stop_taking)
        review.about_to_open.connect(self._stop)

    # On command

    def time_selection(self) -> None:
        """The selected segments, or those that reach into a selected stretch of time."""
        review = self._review
        rows: Sequence[int] = review.related(SEGMENTS)
        if review.span and not rows:
            segments = review.transcript.segments
            rows = np.flatnonzero((segments.start < review.span[1]) & (segments.end > review.span[0])).tolist()
        self._time(rows)

    def time_all(self) -> None:
        """All the segments of the recording in view."""
        self._time(range(len(self._review.transcript.segments)))

    def _time(self, rows: Sequence[int]) -> None:
        if not self._review.file:
            return
        if not (recording := recording_for_command(self._review, self._sound, self._editor)):
            return
        transcript = self._review.transcript
        segments = transcript.segments
        chosen = np.array(rows, np.intp)
        is_heard = (segments.recording == self._review.lanes.recording) & (segments.start < recording.end_us)
        chosen = chosen[(is_heard & (segments.end > segments.start))[chosen]]
        if not len(chosen):
            self._editor.refused.emit(self.tr("There are no words here that lie in the recording."))
            return
        is_short = (segments.end[chosen] - segments.start[chosen]).sum() <= _SHORT
        model = self._model.choice
        self._jobs.submit(
            Queue.MODEL if is_short else Queue.ALIGNING,
            f"{_KEY} {is_short}",
            time_segments,
            transcript,
            chosen.tolist(),
            recording,
            model,
            done=partial(self._when_free, self._review.document, self._take),
            failed=self._model.report if model else None,
            activity=self.tr("Timing the words"),
        )

    def _take(self, timed: Timed) -> None:
        self._keep_scores(timed)
        self._taking.append(timed)
        self._take_from(0, 0, timed)

    def _take_from(self, first: int, taken: int, timed: Timed) -> None:
        """Hours of new times would stall the window, so they come a part at a time, as one step to undo."""
        if not any(each is timed for each in self._taking):
            return
        review = self._review
        stop = first + _AT_ONCE
        current = [each for each in timed.times[first:stop] if each.row_in(review.transcript) is not None]
        edit = partial(take_times, found=current)
        self._editor.apply(
            self.tr("timing the words"), edit, run=(_KEY, id(timed)), replaces_previous=False, keep_authors=True
        )
        taken += len(current)
        if stop < len(timed.times):
            rest = partial(self._take_from, stop, taken)
            QTimer.singleShot(0, self, partial(self._when_free, review.document, rest, timed))
            return
        if taken:
            review.document.end_run()
        self._taking = [each for each in self._taking if each is not timed]
        self._tell_of(timed, taken)

    def _stop_taking(self) -> None:
        """After an undo, the next part would put back some of what the user has just taken back."""
        self._taking = []

    def _tell_of(self, timed: Timed, taken: int) -> None:
        if taken:
            news = [self.tr("The words of {} have new times.").format(counted(taken, "segment"))]
        elif not timed.times:
            news = [self.tr("No word moved. Times that you set or that the file gives are kept.")]
        else:
            news = []
        if changed := len(timed.times) - taken:
            news.append(self.tr("Left out: {} that you changed meanwhile.").format(counted(changed, "segment")))
        if timed.scores:
            scored = counted(sum(len(each.text) for each in timed.scores), "word")
            news.append(self.tr("The model {} scored {}.").format(timed.scores[0].model, scored))
            news.append(self.tr("“Plan your listening” leads to those that it doubts."))
        self._messages.tell(" ".join([*news, timed.warning]).strip())

    # After typing

    def follow_up(self, before: Entry, row: int) -> None:
        """Time a segment that has just been given another text in some other way than by typing."""
        self._note(before, row)
        self._time_typed()

    def _on_started(self) -> None:
        field = self._text_input.field
        if field and field.tier is None and not self._before:
            self._before = self._review.transcript.full_entry(field.row)
            if self._sound.recording:
                self._model.warm_up()

    def _on_wrote(self) -> None:
        if self._before and (field := self._text_input.field):
            self._note(self._before, field.row)
            self._pause.start()

    def _on_ended(self) -> None:
        self._before = None
        self._time_typed()

    def _note(self, before: Entry, row: int) -> None:
        transcript = self._review.transcript
        after = transcript.stored_entry(row)
        is_timed_and_new = after.timing != "none" and after.text != before.text
        self._typed = (transcript.slot(row), Retyped(before, after)) if is_timed_and_new else None

    def _time_typed(self) -> None:
        self._pause.stop()
        typed, self._typed = self._typed, None
        if not typed or not self._review.file:
            return
        slot, retyped = typed
        logits = self._review.transcript.logits
        recording = self._sound.recording if retyped.after.recording == self._recording_in_view() else None
        is_short = retyped.after.end_us - retyped.after.start_us <= LONGEST_UNASKED
        model = self._model.working if recording and is_short else None
        if model or (logits and any(retyped.guessed())) or (recording and any(retyped.unmatched())):
            done = partial(self._when_free, self._review.document, self._amend)
            self._model.ask(
                f"time retyped {slot} {retyped.after.start_us}",
                time_retyped,
                slot,
                retyped,
                logits,
                recording,
                model,
                done=done,
            )

    def _recording_in_view(self) -> str | None:
        names = self._review.transcript.recordings
        return names[self._review.lanes.recording] if names and self._review.lanes.recording >= 0 else None

    def _amend(self, timed: Timed) -> None:
        for times in timed.times:
            if outcome := self._review.document.amend(times):
                self._review.take_amendment(outcome)
        self._keep_scores(timed)
        if timed.warning and timed.warning != self._warned:
            self._warned = timed.warning
            self._messages.tell(timed.warning)

    # Both

    def _keep_scores(self, timed: Timed) -> None:
        if timed.scores:
            self._model.has_worked()
        if outcome := self._review.document.add_scores(timed.scores):
            self._review.take_amendment(outcome)

    def _when_free(self, document: Document, take: Callable[[Timed], None], timed: Timed) -> None:
        """A change would close the list of other readings, and keep a new segment in which nothing is typed."""
        if not self._review.file or self._review.document is not document:
            return
        if self._readings.word is not None or (take != self._amend and self._text_input.is_new):
            QTimer.singleShot(_RETRY_MS, self, partial(self._when_free, document, take, timed))
        else:
            take(timed)

    def _stop(self) -> None:
        self._pause.stop()
        self._before = None
        self._typed = None
        self._warned = ""
        self._stop_taking()
        for is_short in (True, False):
            self._jobs.cancel(f"{_KEY} {is_short}", at_once=not is_short)


def recording_for_command(review: ReviewState, sound: RecordingState, editor: Editor) -> Recording | None:
    """The recording to listen to. If there is none, or nothing to find a place in it by, the user is told."""
    if not review.lanes.timed:
        editor.refused.emit(editor.tr("This file has no times, so its text cannot be found in a recording."))
    elif not sound.recording:
        editor.refused.emit(editor.tr("This needs the recording. Drop it on the window."))
    return sound.recording if review.lanes.timed else None

"""Walking through the random sample, and the error rates that it gives."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from inspector.backend.analysis.sample.estimate import Estimate
from inspector.backend.analysis.sample.marking import mark_checked, rows_in
from inspector.backend.analysis.sample.stretches import Stretch
from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.document import Outcome
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.reading_choice import NO_CHOICE
from inspector.backend.tasks.sample import estimate_sample
from inspector.backend.transcript.selection import SEGMENTS, Selection
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.navigation import Navigation
from inspector.viewmodels.corpus.state import CorpusState
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput

_KEY = "sample"
_AFTER_TYPING_MS = 600


class Sampler(QObject):
    """The estimate for the open file or its folder, and the stretch that is being checked.

    It works only while its pane is in view. Leaving the pane ends the walk, so that a key which checks a whole stretch
    never does so unseen.
    """

    changed = Signal()
    pane_wanted = Signal()
    visited = Signal()  # a stretch has come into view
    open_wanted = Signal(object)  # an OpenRequest

    def __init__(
        self,
        review: ReviewState,
        editor: Editor,
        text_input: TextInput,
        player: Player,
        sound: RecordingState,
        corpus: CorpusState,
        navigation: Navigation,
        jobs: Jobs,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._editor = editor
        self._text_input = text_input
        self._player = player
        self._sound = sound
        self._corpus = corpus
        self._navigation = navigation
        self._jobs = jobs
        self.estimate: Estimate | None = None
        self.problem = ""  # why there is none
        self.current: Stretch | None = None
        self.keep_punctuation = False
        self._folder: OpenRequest | None = None  # None while the sample is of the open file alone
        self._prefers_folder = True
        self._active = False
        self._going_on = False  # to the next stretch, once the estimate says which that is
        self._awaited: Stretch | None = None  # to be shown once its file is open
        self._to_play = False  # once the recording is ready
        self._timer = QTimer(self, interval=_AFTER_TYPING_MS, singleShot=True)
        self._timer.timeout.connect(self._refresh)
        review.about_to_open.connect(self._on_leaving)
        review.opened.connect(self._on_opened)
        review.edited.connect(self._on_edited)
        review.lanes_changed.connect(self._show_bounds)
        navigation.changed.connect(self._show_bounds)
        sound.changed.connect(self._on_sound)
        corpus.table.listed.connect(self._on_listed)
        jobs.changed.connect(self._on_jobs, Qt.ConnectionType.QueuedConnection)  # once a result has been handled

    @property
    def is_walking(self) -> bool:
        """Whether a stretch is being checked, or the next is on its way."""
        return bool(self.current or self._going_on or self._awaited)

    @property
    def folder(self) -> Path | None:
        """The corpus that the sample is drawn from, or None if it is drawn from the open file."""
        return self._folder.path if self._folder else None

    @property
    def offered_folder(self) -> Path | None:
        """The corpus that the sample is, or could be, drawn from."""
        offered = self._folder or self._corpus_of_file()
        return offered.path if offered else None

    def current_texts(self) -> list[str]:
        """The segments of the stretch that is being checked, as they stand."""
        if not self.current:
            return []
        transcript = self._review.transcript
        return [transcript.segments.text(row) for row in rows_in(transcript, self.current)]

    def set_active(self, active: bool) -> None:
        """Say whether the pane is in view."""
        if active != self._active:
            self._active = active
            self._stop()
            self._refresh()

    def set_whole_folder(self, wanted: bool) -> None:
        if wanted != bool(self._folder):
            self._prefers_folder = wanted
            self._start_over()

    def set_keep_punctuation(self, keep: bool) -> None:
        self.keep_punctuation = keep
        self._refresh()

    def go(self) -> None:
        """Show and play the stretch that is to be checked. On the Corpus page, the sample is of the whole folder."""
        if self._navigation.page == "corpus" and (folder := self._corpus_request()) not in (None, self._folder):
            self._stop()
            self._prefers_folder = True
            self._folder = folder
            self.estimate = None
        if not (self._review.file or self._folder):
            return
        self.pane_wanted.emit()
        if self.current:
            self._show(self.current)
        elif not self.is_walking:
            self._go_on()

    def check_and_go_on(self) -> None:
        """Mark the stretch as checked and go to the next. Outside the walk, it does that with the selected segment."""
        if not self.is_walking:
            self._text_input.check_and_go_on()
        elif stretch := self.current:
            self._text_input.finish()
            self.current = None
            self._editor.apply(self.tr("checking the stretch"), partial(mark_checked, stretch=stretch))
            self._go_on()

    def _corpus_request(self) -> OpenRequest | None:
        corpus = self._corpus.table.corpus
        if not corpus or not corpus.members:
            return None
        return replace(corpus.members[0].request, path=corpus.folder, choice=NO_CHOICE)  # the folder remembers it

    def _corpus_of_file(self) -> OpenRequest | None:
        return None if self._corpus.open_row is None else self._corpus_request()

    def _start_over(self) -> None:
        self._stop()
        self._folder = self._corpus_of_file() if self._prefers_folder else None
        self.estimate = None
        self.problem = ""
        self._refresh()

    def _stop(self) -> None:
        self._jobs.cancel(_KEY, at_once=False)
        self.current = None
        self._going_on = False
        self._awaited = None
        self._to_play = False
        self._show_bounds()

    def _go_on(self) -> None:
        self._stop()
        self._player.pause()
        self._refresh()
        self._going_on = self._jobs.is_pending(_KEY)
        self.changed.emit()

    def _refresh(self) -> None:
        self._timer.stop()
        if self._active and (self._folder or self._review.file):
            self._jobs.submit(
                Queue.CORPUS if self._folder else Queue.COMPARING,
                _KEY,
                estimate_sample,
                self._folder,
                self._opened(),
                self.keep_punctuation,
                done=self._estimated,
                failed=self._failed,
            )
        self.changed.emit()

    def _opened(self) -> dict[Path, Corrected]:
        """The open transcript with its recording. The disk may not have its latest edit yet."""
        if not (file := self._review.file):
            return {}
        transcript = self._review.transcript
        return {file.request.path: replace(transcript, audio=self._sound.path or transcript.audio)}

    def _estimated(self, estimate: Estimate) -> None:
        self.estimate = estimate
        self.problem = ""
        going_on = self._going_on
        self._going_on = False
        if going_on and estimate.to_check:
            self._visit(estimate.to_check[0])
        elif going_on:
            self._navigation.show("review" if self._review.file else "corpus")
        self.changed.emit()

    def _failed(self, error: InspectorError) -> None:
        self._stop()
        self.estimate = None
        self.problem = str(error)
        if self._navigation.page != "review":
            self._jobs.failed.emit(error)
        self.changed.emit()

    def _is_open(self, stretch: Stretch) -> bool:
        file = self._review.file
        return file is not None and (not self._folder or file.request.path == stretch.path)

    def _visit(self, stretch: Stretch) -> None:
        if self._is_open(stretch):
            self._show(stretch)
        elif self._folder:
            self.open_wanted.emit(replace(self._folder, path=stretch.path))
            self._awaited = stretch if self._jobs.is_pending("open") else None

    def _show(self, stretch: Stretch) -> None:
        review = self._review
        self._text_input.finish()
        self._navigation.show("review")
        self.current = stretch
        rows = rows_in(review.transcript, stretch)
        if rows:
            are_together = rows[-1] - rows[0] < len(rows)  # not so where a file lists one speaker at a time
            review.jump_to(Selection(SEGMENTS, rows[0], rows[-1] if are_together else rows[0]))
        elif stretch.recording in review.transcript.recordings:
            review.choose_recording(review.transcript.recordings.index(stretch.recording))
        self._to_play = True
        self._frame(stretch)
        self._show_bounds()
        self._play()
        self.visited.emit()
        self.changed.emit()

    def _frame(self, stretch: Stretch) -> None:
        """Where there is no text the sound itself is selected, so that typing fills it."""
        if not rows_in(self._review.transcript, stretch):
            self._review.select_stretch(stretch.start_us, stretch.end_us)
        if stretch.is_timed:
            self._review.viewport.frame(stretch.start_us, stretch.end_us)

    def _play(self) -> None:
        if self._to_play and self.current and self._sound.recording:
            self._to_play = False
            self._player.play_span(self.current.start_us, self.current.end_us)

    def _show_bounds(self) -> None:
        review = self._review
        stretch = self.current
        bounds = None
        if stretch and stretch.is_timed and review.file and self._navigation.page == "review":
            names = dict(enumerate(review.transcript.recordings))
            if names.get(review.lanes.recording) == stretch.recording:
                bounds = stretch.start_us, stretch.end_us
        review.set_bounds(bounds)

    def _on_leaving(self) -> None:
        self.current = None

    def _on_opened(self) -> None:
        awaited = self._awaited
        self._awaited = None
        if awaited and self._is_open(awaited):
            self._show(awaited)
        else:
            self._start_over()

    def _on_listed(self) -> None:
        if not self.is_walking or self._folder not in (None, self._corpus_request()):
            self._start_over()

    def _on_sound(self) -> None:
        if self._to_play and self.current:
            self._frame(self.current)  # the timeline only now reaches past the last text
            self._play()
        if not self._awaited and not self._jobs.is_pending("open"):
            self._refresh()

    def _on_edited(self, outcome: Outcome) -> None:
        if self.current and outcome.change.heard is not None:  # undo or redo has moved the walk
            self._go_on()
        elif self.current:
            self.changed.emit()  # the rates wait until the stretch is checked
        elif self._active:
            self._timer.start()

    def _on_jobs(self) -> None:
        """The walk ends if the user cancels what it waits for, or the next file cannot be opened."""
        is_stuck = self._going_on and not self._jobs.is_pending(_KEY)
        if is_stuck or (self._awaited and not self._jobs.is_pending("open")):
            self._going_on = False
            self._awaited = None
            self.changed.emit()

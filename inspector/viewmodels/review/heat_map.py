"""The heat map of the logits of what is visible."""

from collections.abc import Callable
from functools import partial

from inspector.backend.base.errors import InspectorError
from inspector.backend.ctc.heat_map import HeatMap
from inspector.backend.tasks.look_at_logits import look_at_logits
from inspector.backend.transcript.logits_file import LogitsFile
from inspector.backend.transcript.tiers import NO_ROW
from inspector.viewmodels.audio.pictures import Picture, View
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.review.state import ReviewState


class HeatMapPicture(Picture[HeatMap | None]):
    """The probabilities of letters against time, for a transcript that was read from logits."""

    QUEUE = Queue.WEIGHING  # a process, since it needs the tokenizer

    def __init__(self, review: ReviewState, jobs: Jobs, preferences: Preferences) -> None:
        super().__init__("heat-map", review, jobs, preferences)
        self._review = review
        self._subject: tuple[LogitsFile, str | None] | None = None  # and which of its recordings
        self._rows = 1
        self.problem = ""  # why there is no picture
        review.lanes_changed.connect(self._follow_file)

    @property
    def has_source(self) -> bool:
        return self._subject is not None

    def set_rows(self, rows: int) -> None:
        """How many pieces there is room for."""
        if rows != self._rows:
            self._rows = rows
            self._asked = None
            self._refresh()

    def _follow_file(self) -> None:
        review = self._review
        subject = None
        if review.file and (logits := review.transcript.logits):
            number = review.lanes.recording
            subject = logits, None if number == NO_ROW else review.transcript.recordings[number]
        if subject != self._subject:
            self._subject = subject
            self.latest = None
            self.problem = ""
            self.visibility_changed.emit()
            self._start_again()

    def _work(self, view: View) -> Callable[[], HeatMap | None] | None:
        return self._subject and partial(look_at_logits, *self._subject, *view, self._rows)

    def _done(self, picture: HeatMap | None) -> None:
        self.problem = "" if picture else self.tr("Zoom in to see the probabilities.")
        super()._done(picture)

    def _failed(self, error: InspectorError) -> None:
        self.latest = None
        self.problem = str(error)
        self._refresh()
        self.changed.emit()

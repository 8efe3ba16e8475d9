"""The cursor: a thin widget over the timeline, so that moving it repaints only a sliver."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.review.state import ReviewState
from inspector.views.common.theme import colour
from inspector.views.timeline.track import Track

_HALF = 4


class Cursor(QWidget):
    def __init__(self, review: ReviewState, sound: RecordingState, ruler: Track, parent: QWidget) -> None:
        super().__init__(parent)
        self._review = review
        self._sound = sound
        self._ruler = ruler
        self._over = parent
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        for signal in (self._review.cursor_changed, self._review.viewport.changed, self._sound.changed):
            signal.connect(self.place)

    def place(self) -> None:
        review = self._review
        scale = self._ruler.scale
        top = self._ruler.y()
        shown = bool(self._sound.recording) and review.lanes.timed and scale.start <= review.cursor <= scale.end
        if shown:
            x = self._ruler.x() + round(float(scale.x(review.cursor)))
            self.setGeometry(x - _HALF, top, 2 * _HALF + 1, self._over.height() - top)
        self.setVisible(shown)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(_HALF, 0, 1, self.height(), colour("alert"))
            for row in range(_HALF):
                painter.fillRect(row, row, self.width() - 2 * row, 1, colour("alert"))

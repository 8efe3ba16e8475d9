"""Resizing a lane by its lower edge."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from inspector.viewmodels.review.arrangement import Arrangement
from inspector.views.timeline.scale import GUTTER

Edge = tuple[str, int, int]  # a lane's key, its height, and where it ends
_REACH = 5  # pixels


class HeightGrip(QObject):
    """Lets the edges under a track's names be dragged. Beside the names, a drag means something else."""

    def __init__(self, track: QWidget, arrangement: Arrangement, edges: Callable[[], list[Edge]]) -> None:
        super().__init__(track)
        self._track = track
        self._arrangement = arrangement
        self._edges = edges
        self._usual_cursor = track.cursor()
        self._held: tuple[str, int] | None = None  # the lane's key, and its top on the screen
        track.setMouseTracking(True)
        track.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        y = round(event.globalPosition().y())
        if self._held:
            key, top = self._held
            if event.type() == QEvent.Type.MouseMove:
                self._arrangement.set_heights({key: y - top})
            else:
                self._held = None
            return True
        edge = self._edge_at(event)
        if edge and event.type() == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
            self._held = edge[0], y - edge[1]
            return True
        if event.type() == QEvent.Type.MouseMove and not event.buttons():
            self._track.setCursor(Qt.CursorShape.SplitVCursor if edge else self._usual_cursor)
            return bool(edge)
        return False

    def _edge_at(self, event: QMouseEvent) -> Edge | None:
        point = event.position()
        if point.x() >= GUTTER - _REACH:
            return None
        return next((edge for edge in self._edges() if abs(edge[2] - point.y()) <= _REACH), None)

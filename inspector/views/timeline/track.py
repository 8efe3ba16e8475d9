"""What every strip on the timeline's clock shares: its scale, and zooming and panning by pointer."""

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from inspector.viewmodels.review.state import ReviewState
from inspector.views.common.theme import THEME, colour
from inspector.views.timeline.scale import GUTTER, Scale

_NAME_WIDTH = GUTTER - 18


class Track(QWidget):
    def __init__(self, review: ReviewState, name: str) -> None:
        super().__init__()
        self.review = review
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._pressed_at: float | None = None
        self._dragging = False
        for signal in (review.viewport.changed, review.selection_changed, review.bounds_changed, THEME.changed):
            signal.connect(self.update)

    @property
    def scale(self) -> Scale:
        return Scale.across(self.review.viewport.start, self.review.viewport.end, self.width())

    def time_at(self, event: QMouseEvent) -> int:
        """Held within the view."""
        scale = self.scale
        return min(max(scale.time(event.position().x()), scale.start), scale.end)

    def short_name(self, name: str) -> str:
        """As much of it as fits the gutter."""
        return self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _NAME_WIDTH)

    def paint_name(self, painter: QPainter, name: str, top: int, height: int, ink: str = "muted") -> None:
        painter.setPen(colour(ink))
        flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
        painter.drawText(QRect(12, top, _NAME_WIDTH, height), flags, self.short_name(name))

    def paint_selection(self, painter: QPainter, scale: Scale, alpha: int = 26) -> None:
        if bounds := self.review.bounds:  # what lies outside is greyed
            left, right = (round(float(scale.x(min(max(time, scale.start), scale.end)))) for time in bounds)
            painter.fillRect(GUTTER, 0, left - GUTTER, self.height(), colour("muted", 60))
            painter.fillRect(right, 0, self.width() - right, self.height(), colour("muted", 60))
        if span := self.review.span:
            left, right = (round(float(scale.x(time))) for time in span)
            painter.fillRect(left, 0, max(right - left, 2), self.height(), colour("accent", alpha))

    def clicked(self, event: QMouseEvent) -> None:
        """A press and release with no drag between."""

    def dragged(self, pixels: float, event: QMouseEvent) -> None:
        self.review.viewport.pan(-pixels * self.scale.per_pixel)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._pressed_at = event.position().x()
            self._dragging = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            return
        moved = event.position().x() - self._pressed_at
        if self._dragging or abs(moved) >= QApplication.startDragDistance():
            self._pressed_at = event.position().x()
            self._dragging = True
            self.dragged(moved, event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None and not self._dragging and event.button() == Qt.MouseButton.LeftButton:
            self.clicked(event)
        self._pressed_at = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoom(1.3 ** (turn.y() / 120), event.position().x())
        else:
            notches = max(turn.x(), turn.y(), key=abs) / 120
            self.review.viewport.pan(-notches * self.review.viewport.length / 10)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self._zoom(max(1 + event.value(), 0.1), event.position().x())
            return True
        return super().event(event)

    def _zoom(self, factor: float, x: float) -> None:
        viewport = self.review.viewport
        viewport.zoom(factor, min(max(self.scale.time(x), viewport.start), viewport.end))

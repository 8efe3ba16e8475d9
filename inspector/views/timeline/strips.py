"""The overview of the whole recording, and the ruler."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent

from inspector.viewmodels.findings.queue import FindingsModel
from inspector.viewmodels.review.state import ReviewState
from inspector.views.common.theme import colour, scaled_font
from inspector.views.timeline.findings import paint_marks
from inspector.views.timeline.painting import paint_shades, paint_strip
from inspector.views.timeline.scale import GUTTER, Scale
from inspector.views.timeline.track import Track


class WholeRecording(Track):
    """A strip that shows all of it, with a frame around what is in view."""

    def __init__(self, review: ReviewState, name: str, tip: str) -> None:
        super().__init__(review, name)
        self.setFixedHeight(28)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tip)

    def paint_content(self, painter: QPainter, scale: Scale) -> None:
        raise NotImplementedError

    @property
    def scale(self) -> Scale:
        return Scale.across(self.review.viewport.low, self.review.viewport.high, self.width())

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = self.scale
        viewport = self.review.viewport
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("base"))
            self.paint_name(painter, self.tr("Overview"), 0, self.height())
            painter.fillRect(GUTTER, 6, scale.width, 17, colour("window"))
            self.paint_content(painter, scale)
            left = float(scale.x(viewport.start))
            right = float(scale.x(viewport.end))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour("accent"))
            painter.setBrush(colour("accent", 30))
            painter.drawRoundedRect(QRectF(round(left) + 0.5, 3.5, max(round(right - left) - 1, 4), 22), 3, 3)

    def clicked(self, event: QMouseEvent) -> None:
        self.review.viewport.centre(self.scale.time(event.position().x()))

    def dragged(self, pixels: float, event: QMouseEvent) -> None:
        self.clicked(event)


class Overview(WholeRecording):
    """The whole transcript in one strip, with a frame round what is visible."""

    def __init__(self, review: ReviewState, findings: FindingsModel) -> None:
        tip = self.tr(
            "The whole recording. Bars are text, and marks above are findings. "
            "The band below is strongest where the most errors are expected."
        )
        super().__init__(review, self.tr("Overview"), tip)
        self._findings = findings
        findings.changed.connect(self.update)

    def paint_content(self, painter: QPainter, scale: Scale) -> None:
        edges = scale.pixel_edges()
        for lane in self.review.lanes.lanes:
            if lane.role == "segments":
                paint_strip(painter, lane.covered(edges), "outline", 9, 7)
        paint_shades(painter, self._findings.profile.strengths(edges, self.review.lanes.recording), "warning", 17, 6)
        for lane in self._findings.lanes[1::-1]:  # low ones would cover a long recording
            paint_marks(painter, lane, scale, 6, 10)
        if span := self.review.span:
            painter.fillRect(round(float(scale.x(span[0]))), 6, 2, 17, colour("accent"))


class Ruler(Track):
    """The ticks and times of the visible stretch."""

    def __init__(self, review: ReviewState) -> None:
        super().__init__(review, self.tr("Ruler"))
        self.setFont(scaled_font(0.9))
        self.setFixedHeight(self.fontMetrics().height() + 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = self.scale
        timed = self.review.lanes.timed
        height = self.height()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("base"))
            painter.fillRect(0, height - 1, self.width(), 1, colour("line"))
            self.paint_name(painter, "" if timed else self.tr("Word number"), 0, height)
            painter.setClipRect(GUTTER, 0, scale.width + 1, height)
            self.paint_selection(painter, scale)
            for x, text in scale.ticks(timed):
                painter.fillRect(round(x), height - 9, 1, 9, colour("item_edge"))
                if x + 4 + self.fontMetrics().horizontalAdvance(text) < scale.right:
                    painter.drawText(QPointF(x + 4, height - 6), text)

    def clicked(self, event: QMouseEvent) -> None:
        """Moves the cursor, and keeps even a selected stretch."""
        self.review.set_cursor(self.time_at(event))

"""The two texts on the timeline's clock."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from inspector.backend.display.lanes import Lane
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.compare.state import Comparer
from inspector.views.common.theme import THEME, colour, reading_font
from inspector.views.common.widgets import column
from inspector.views.timeline.cursor import Cursor
from inspector.views.timeline.painting import occupied, paint_lane, paint_strip
from inspector.views.timeline.scale import GUTTER, Scale
from inspector.views.timeline.strips import Ruler, WholeRecording
from inspector.views.timeline.track import Track

_SLACK = 3  # pixels


class PairOverview(WholeRecording):
    """The comparison over the whole recording."""

    def __init__(self, comparer: Comparer) -> None:
        tip = self.tr("The whole recording. Ticks are differences. Click or drag to move.")
        super().__init__(comparer.review, self.tr("Overview of the differences"), tip)
        self._comparer = comparer
        comparer.changed.connect(self.update)

    def paint_content(self, painter: QPainter, scale: Scale) -> None:
        edges = scale.pixel_edges()
        for lane in filter(len, self._comparer.lanes):
            paint_strip(painter, lane.covered(edges), "outline", 9, 7)
            paint_strip(painter, occupied(lane.flagged, edges), "warning", 16, 6)


class PairLanes(Track):
    """The two texts in the visible stretch, one above the other."""

    def __init__(self, comparer: Comparer) -> None:
        super().__init__(comparer.review, self.tr("The two texts in time"))
        self._comparer = comparer
        self._take_font()
        THEME.changed.connect(self._take_font)
        for signal in (comparer.changed, comparer.moved):
            signal.connect(self.update)

    def _take_font(self) -> None:
        self._font = reading_font()
        self._font.setPointSizeF(self._font.pointSizeF() * 0.88)
        self._height = QFontMetrics(self._font).height() + 14
        self.setFixedHeight(2 * self._height + 6)

    def lane_area(self, number: int) -> QRect:
        return QRect(GUTTER, 2 + number * self._height, self.scale.width, self._height)

    def paintEvent(self, event: QPaintEvent) -> None:
        comparer = self._comparer
        scale = self.scale
        lit = range(0) if comparer.column is None else range(comparer.column, comparer.column + 1)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("base"))
            painter.fillRect(0, self.height() - 1, self.width(), 1, colour("line"))
            for number, title in enumerate(comparer.titles):
                self.paint_name(painter, title, self.lane_area(number).top(), self._height)
            painter.setClipRect(GUTTER, 0, scale.width + 1, self.height() - 1)
            self.paint_selection(painter, scale)
            painter.setFont(self._font)
            for number, lane in enumerate(comparer.lanes):
                if comparer.beside and len(lane):
                    paint_lane(
                        painter, lane, comparer.beside.columns.sides[number], scale, self.lane_area(number), lit, True
                    )

    def clicked(self, event: QMouseEvent) -> None:
        lanes: list[Lane] = self._comparer.lanes[int(event.position().y() > self.height() / 2) :]
        place = lanes[0].place_at(self.time_at(event), round(_SLACK * self.scale.per_pixel)) if lanes else None
        if place is not None:
            self._comparer.go_to(int(lanes[0].rows[place]))


class PairTimeline(QWidget):
    """The Compare page's strips, stacked on one clock."""

    def __init__(self, comparer: Comparer, sound: RecordingState) -> None:
        super().__init__()
        self.overview = PairOverview(comparer)
        self.lanes = PairLanes(comparer)
        ruler = Ruler(comparer.review)
        self.setLayout(column(self.overview, ruler, self.lanes))
        self._cursor = Cursor(comparer.review, sound, ruler, self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._cursor.place()

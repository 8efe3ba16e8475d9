"""The strip that marks the findings."""

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip

from inspector.backend.analysis.findings.labels import title_of
from inspector.backend.display.lanes import Lane
from inspector.viewmodels.findings.queue import FindingsModel
from inspector.viewmodels.review.state import ReviewState
from inspector.views.common.theme import colour, icon, scaled_font
from inspector.views.timeline.painting import occupied, paint_strip
from inspector.views.timeline.scale import GUTTER, Scale
from inspector.views.timeline.track import Track

INKS = {"high": "alert", "medium": "warning", "low": "muted"}
_FILLS = {"high": "alert_fill", "medium": "unsure", "low": "item"}
_HEIGHTS = {"high": 1, "medium": 0.6, "low": 0.3}  # so that colour is not the only difference
_ICON = 14
_REACH = 4


def paint_marks(painter: QPainter, lane: Lane, scale: Scale, top: int, height: int) -> None:
    """Any number of one severity's findings, a pixel column at a time."""
    if len(lane):
        edges = scale.pixel_edges()
        own = round(height * _HEIGHTS[str(lane.owner)])
        paint_strip(painter, lane.covered(edges) | occupied(lane.start, edges), INKS[str(lane.owner)], top, own)


class FindingsTrack(Track):
    def __init__(self, review: ReviewState, model: FindingsModel) -> None:
        super().__init__(review, self.tr("Findings"))
        self._model = model
        self._small = scaled_font(0.9)
        self.setFixedHeight(self.fontMetrics().height() + 5)
        for signal in (model.changed, model.current_changed, model.pieces.changed):
            signal.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = self.scale
        lanes = self._model.lanes[::-1]
        is_crowded = sum(lane.count_starting(scale.start, scale.end) for lane in lanes) * _ICON > scale.width
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("base"))
            self.paint_name(painter, self.tr("Findings"), 0, self.height())
            painter.setClipRect(GUTTER, 0, scale.width + 1, self.height())
            painter.setFont(self._small)
            self.paint_selection(painter, scale)
            if self._model.pieces.spans:
                self._paint_pieces(painter, scale)
                return
            for lane in lanes:
                if is_crowded:
                    paint_marks(painter, lane, scale, 2, self.height() - 4)
                else:
                    for place in lane.between(scale.start, scale.end)[-scale.width :].tolist():
                        self._paint_one(painter, lane, place, scale)

    def _paint_pieces(self, painter: QPainter, scale: Scale) -> None:
        """While a stretch is typed in pieces, they stand in place of the findings."""
        pieces = self._model.pieces
        for place, (start, end) in enumerate(pieces.spans):
            if end < scale.start or start > scale.end:
                continue
            left = round(float(scale.x(start)))
            area = QRect(left, 2, max(round(float(scale.x(end))) - left - 2, 1), self.height() - 5)
            painter.setBrush(colour("selected" if place == pieces.place else "base"))
            painter.setPen(QPen(colour("accent"), 1, Qt.PenStyle.DashLine))
            painter.drawRect(area)
            title = self.tr("Piece {}").format(place + 1)
            if painter.fontMetrics().horizontalAdvance(title) + 8 < area.width():
                painter.setPen(colour("text"))
                painter.drawText(area.adjusted(5, 1, 0, 0), Qt.AlignmentFlag.AlignVCenter, title)

    def _paint_one(self, painter: QPainter, lane: Lane, place: int, scale: Scale) -> None:
        left, right = (round(float(scale.x(each[place]))) for each in (lane.start, lane.end))
        row = int(lane.rows[place])
        severity = str(lane.owner)
        area = QRect(left, 2, max(right - left - 1, 3), self.height() - 5)
        painter.setBrush(colour(_FILLS[severity]))
        painter.setPen(colour("accent" if row == self._model.row else INKS[severity].replace("muted", "item_edge")))
        painter.drawRect(area)
        area.setLeft(max(left, GUTTER))
        if area.width() >= _ICON:
            x = area.left() + min(3, (area.width() - _ICON + 1) // 2)
            icon(f"severity-{severity}", INKS[severity]).paint(painter, QRect(x, area.top() + 1, _ICON, area.height()))
        title = title_of(self._model.items[row]) if area.width() > 3 * _ICON else ""
        end = area.left() + painter.fontMetrics().horizontalAdvance(title) + _ICON + 8
        if title and end < area.right() and not self._is_covered(int(lane.start[place]), scale.time(end)):
            painter.setPen(colour("text"))
            painter.drawText(area.adjusted(_ICON + 6, 1, 0, 0), Qt.AlignmentFlag.AlignVCenter, title)

    def _is_covered(self, start: int, end: int) -> bool:
        """Whether another finding begins over a title."""
        return any(lane.count_starting(start + 1, end) for lane in self._model.lanes)

    def row_at(self, point: QPoint) -> int:
        """Of the worst finding there."""
        scale = self.scale
        for lane in self._model.lanes if point.x() >= GUTTER and not self._model.pieces.spans else ():
            if (place := lane.place_at(scale.time(point.x()), round(_REACH * scale.per_pixel))) is not None:
                return int(lane.rows[place])
        return -1

    def clicked(self, event: QMouseEvent) -> None:
        if self._model.pieces.spans:
            self._model.pieces.go_to_time(self.time_at(event))
        else:
            self._model.go_to(self.row_at(event.position().toPoint()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            tip = self._model.index(self.row_at(event.pos()), 0).data(Qt.ItemDataRole.ToolTipRole)
            QToolTip.showText(event.globalPos(), tip or "", self)
            return True
        return super().event(event)

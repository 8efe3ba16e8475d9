"""The lanes of segments, words, tokens and marks."""

from itertools import pairwise

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFont,
    QFontMetrics,
    QHelpEvent,
    QInputMethodEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from inspector.backend.corrections.edits.boundaries import Side
from inspector.backend.display.lane_order import distinct_short_names
from inspector.backend.transcript.selection import Selection
from inspector.viewmodels.review.lane_model import LaneModel
from inspector.views.common.theme import THEME, colour, reading_font, scaled_font
from inspector.views.review.keys import is_typing, navigate
from inspector.views.timeline.height_grip import Edge, HeightGrip
from inspector.views.timeline.painting import paint_lane, paint_window_starts
from inspector.views.timeline.scale import GUTTER
from inspector.views.timeline.track import Track

_REACH = 4  # pixels
_MOST_ROOMY = 5  # any more lanes are drawn slim


class LanesView(Track):
    typed = Signal(object)  # the event, for the transcript to start typing with
    edge_dragged = Signal(object, str, object, object)  # the item, its side, the time, and which drag this is

    def __init__(self, model: LaneModel) -> None:
        super().__init__(model.review, self.tr("Timeline"))
        self.model = model
        self._rows: dict[int, tuple[int, int]] = {}  # the top and the height of each lane that is shown
        self._names: dict[int, str] = {}
        self._fonts: dict[str, QFont] = {}
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        self.setMouseTracking(True)
        self._grip: QPoint | None = None  # where the button went down, if on a boundary
        self._drag: tuple[Selection, Side, object] | None = None
        HeightGrip(self, model.arrangement, self._lower_edges)
        model.modelReset.connect(self._lay_out)
        THEME.changed.connect(self._lay_out)

    def lane_area(self, number: int) -> QRect:
        """Of no height, if the lane is hidden."""
        top, height = self._rows.get(number, (0, 0))
        return QRect(GUTTER, top, self.scale.width, height)

    def lane_height(self, number: int) -> int:
        """As the user set it, but never too low for its text."""
        least = self.least_height(number)
        is_slim = self.model.arrangement.purpose == "correcting" or len(self.model.shown) > _MOST_ROOMY
        is_slim = is_slim or self.model.lanes[number].role in ("marks", "original")
        return max(self.model.arrangement.height(self.model.keys[number]) or least + (2 if is_slim else 10), least)

    def least_height(self, number: int) -> int:
        return QFontMetrics(self._font_of(number)).height() + 4

    def item_at(self, point: QPoint) -> Selection | None:
        number = self._lane_at(point)
        scale = self.scale
        if number is None or point.x() < GUTTER - _REACH:
            return None
        return self.model.item_at(number, scale.time(point.x()), round(_REACH * scale.per_pixel))

    def _edge_at(self, point: QPoint, leftwards: bool = False) -> tuple[Selection, Side] | None:
        number = self._lane_at(point)
        scale = self.scale
        if number is None or point.x() < GUTTER - _REACH:
            return None
        return self.model.edge_at(number, scale.time(point.x()), round(_REACH * scale.per_pixel), leftwards)

    def _lane_at(self, point: QPoint) -> int | None:
        return next((number for number, (top, height) in self._rows.items() if 0 <= point.y() - top < height), None)

    def _lower_edges(self) -> list[Edge]:
        return [(self.model.keys[number], height, top + height) for number, (top, height) in self._rows.items()]

    def _font_of(self, number: int) -> QFont:
        return self._fonts.get(self.model.lanes[number].role, self._fonts["item"])

    def _lay_out(self) -> None:
        self._fonts = {"marks": scaled_font(0.9), "original": reading_font(1), "item": reading_font(1.1)}
        self._rows = {}
        top = 2
        for number in self.model.shown:
            self._rows[number] = top, self.lane_height(number)
            top += self._rows[number][1]
        names = [self.model.owner_of(number) or self.model.index(number).data() for number in self._rows]
        self._names = dict(zip(self._rows, distinct_short_names(names, self.short_name), strict=True))
        self.setMinimumHeight(top + 2)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = self.scale
        review = self.review
        shown = [at for at in self._rows if self.lane_area(at).intersects(event.rect().adjusted(0, 0, GUTTER, 0))]
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour("base"))
            self._paint_gutter(painter, shown)
            painter.setClipRect(GUTTER - _REACH - 1, 0, scale.width + 2 * _REACH + 2, self.height())
            self.paint_selection(painter, scale)
            marks = [top for at, (top, _) in self._rows.items() if self.model.lanes[at].role == "marks"]
            if review.lanes.windows is not None:
                paint_window_starts(painter, review.lanes.windows, scale, self.height(), marks[0] - 1 if marks else 0)
            for at in shown:
                lane = self.model.lanes[at]
                painter.setFont(self._font_of(at))
                selected = bool(review.selection and review.selection.tier == lane.tier)
                lit = review.related(lane.tier) if selected or lane.role != "segments" else range(0)
                paint_lane(
                    painter, lane, self.model.tier(lane), scale, self.lane_area(at), lit, selected, self.model.is_weak
                )

    def _paint_gutter(self, painter: QPainter, shown: list[int]) -> None:
        """The names, and a rule above each speaker and each group of lanes."""
        roles = {below: self.model.lanes[above].role for above, below in pairwise(self._rows)}
        for at in shown:
            lane = self.model.lanes[at]
            top, height = self._rows[at]
            is_apart = bool(self.model.owner_of(at))
            opens_group = lane.role == "segments" or ((is_apart or lane.role == "tier") and roles.get(at) != lane.role)
            if opens_group and at in roles:
                painter.fillRect(0, top, self.width(), 1, colour("line"))
            if is_apart:
                painter.setFont(scaled_font(0.75))
                self.paint_name(painter, self.model.index(at).data(), top, height // 2 + 2)
                self.paint_name(painter, self._names[at], top + height // 2 - 2, height // 2 + 2)
                painter.setFont(self.font())
            else:
                ink = "text" if lane.role == "segments" and lane.owner else "muted"
                self.paint_name(painter, self._names[at], top, height, ink)

    def clicked(self, event: QMouseEvent) -> None:
        extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self.review.pick(self.item_at(event.position().toPoint()), extend)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self.item_at(event.position().toPoint())
        if event.button() == Qt.MouseButton.RightButton and item and item.first not in self.review.related(item.tier):
            self.review.select(item)
        point = event.position().toPoint()
        self._grip = point if event.button() == Qt.MouseButton.LeftButton and self._edge_at(point) else None
        self._drag = None
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            on_edge = self._edge_at(event.position().toPoint())
            self.setCursor(Qt.CursorShape.SplitHCursor if on_edge else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def dragged(self, pixels: float, event: QMouseEvent) -> None:
        if self._grip and not self._drag and (edge := self._edge_at(self._grip, leftwards=pixels < 0)):
            self._drag = *edge, object()
        if self._drag:
            self.edge_dragged.emit(*self._drag[:2], self.time_at(event), self._drag[2])
        else:
            super().dragged(pixels, event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.review.zoom_to_selection()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Where the lanes do not all fit, the wheel scrolls them."""
        parent = self.parentWidget()
        turn = event.angleDelta()
        if parent and parent.height() < self.height() and abs(turn.y()) > abs(turn.x()) and not event.modifiers():
            event.ignore()
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_typing(event):
            self.typed.emit(event)
        elif not navigate(self.review, event, vertical=lambda by, _: self.review.climb(by)):
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if is_typing(event):
            self.typed.emit(event)

    def event(self, event: QEvent) -> bool:
        is_click = isinstance(event, QContextMenuEvent) and event.reason() == QContextMenuEvent.Reason.Mouse
        if isinstance(event, QContextMenuEvent) and is_click and event.x() < GUTTER:
            event.ignore()  # the timeline lists the lanes
            return False
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            item = self.item_at(event.pos())
            number = self._lane_at(event.pos())
            on_name = number is not None and event.pos().x() < GUTTER
            tip = (
                self.model.item_tip(item)
                if item
                else self.model.index(number or 0).data(Qt.ItemDataRole.ToolTipRole)
                if on_name
                else ""
            )
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().event(event)

"""The transcript as flowing text in which a word can be clicked."""

from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import (
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QTextCharFormat,
    QTextLayout,
    QTextLine,
    QTextOption,
)
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem

from inspector.backend.characters import is_right_to_left
from inspector.backend.transcript.selection import SEGMENTS, Selection
from inspector.viewmodels.table import Index
from inspector.viewmodels.transcript_model import TEXT, WHEN, TranscriptModel
from inspector.views.review.keys import navigate
from inspector.views.theme import colour, reading_font, scaled_font
from inspector.views.widgets import Table

_INSET = QPoint(8, 4)


class SegmentDelegate(QStyledItemDelegate):
    def __init__(self, model: TranscriptModel, view: Table) -> None:
        super().__init__(view)
        self._model, self._view = model, view
        self._font, self._heading_font = reading_font(), scaled_font(0.95, bold=True)

    def heading_height(self, row: int) -> int:
        return QFontMetrics(self._heading_font).height() + 4 if self._model.heading(row) else 0

    def layout(self, row: int) -> QTextLayout:
        """Laid out whole and coloured afterwards, so that Arabic letters join and marks keep their place."""
        text = self._model.cell(row, TEXT)
        layout, option = QTextLayout(text.replace("\n", "\u2028"), self._font), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        if is_right_to_left(text):
            option.setTextDirection(Qt.LayoutDirection.RightToLeft)
            option.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
        layout.setTextOption(option)
        layout.beginLayout()
        top = float(self.heading_height(row))
        while (line := layout.createLine()).isValid():
            line.setLineWidth(max(self._view.columnWidth(TEXT) - 3 * _INSET.x(), 40))
            line.setPosition(QPointF(0, top))
            top += line.height() + 1
        layout.endLayout()
        return layout

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(
            0, round(self.layout(index.row()).boundingRect().bottom()) + 2 * _INSET.y() if index.column() == TEXT else 0
        )

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, review, area = index.row(), self._model.review, option.rect
        if row in review.related(SEGMENTS):
            whole = review.selection and review.selection.tier == SEGMENTS
            painter.fillRect(area, colour("selected" if whole else "window"))
        if index.column() == WHEN:
            painter.setFont(option.font)
            painter.setPen(colour("muted"))
            line = area.adjusted(0, _INSET.y() + self.heading_height(row), -6, 0)
            line.setHeight(QFontMetrics(self._font).height() + 2)
            painter.drawText(line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, index.data())
            return
        if heading := self._model.heading(row):
            painter.setFont(self._heading_font)
            painter.setPen(colour("accent"))
            painter.drawText(area.adjusted(_INSET.x(), _INSET.y() + 2, 0, 0), Qt.TextFlag.TextSingleLine, heading)
        painter.setPen(colour("text"))
        layout = self.layout(row)
        origin = QPointF(area.topLeft() + _INSET)
        layout.draw(painter, origin, [_range(*each) for each in self._model.stretches(row)])

    def position_at(self, row: int, point: QPoint) -> int | None:
        layout, point = self.layout(row), point - _INSET
        for line in map(layout.lineAt, range(layout.lineCount())):
            if line.naturalTextRect().adjusted(-2, -1, 2, 1).contains(point):
                return line.xToCursor(point.x(), QTextLine.CursorPosition.CursorOnCharacter)
        return None


def _range(start: int, length: int, style: str) -> QTextLayout.FormatRange:
    look, found = QTextCharFormat(), QTextLayout.FormatRange()
    look.setBackground(colour(style))
    look.setForeground(colour("text"))
    if style == "unsure":
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
        look.setUnderlineColor(colour("warning"))
    found.start, found.length, found.format = start, length, look
    return found


class TranscriptView(Table):
    def __init__(self, model: TranscriptModel) -> None:
        super().__init__(model, self.tr("Transcript"), [9])
        self.segments, self.review = model, model.review
        self.delegate = SegmentDelegate(model, self)
        self.setItemDelegate(self.delegate)
        self.horizontalHeader().hide()
        self.setViewportMargins(0, 6, 0, 0)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        # Always there, so that the text does not rewrap when it comes; hidden by the theme while it has no use.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().rangeChanged.connect(lambda _, most: self.verticalScrollBar().setEnabled(most > 0))
        self.verticalScrollBar().setEnabled(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAutoScroll(False)
        self.verticalHeader().setMaximumSectionSize(1_000_000)
        self.verticalScrollBar().valueChanged.connect(self._measure_visible)
        self.horizontalHeader().sectionResized.connect(self._measure_visible)
        model.modelReset.connect(self._measure_visible)
        self.review.selection_changed.connect(self._follow)

    def item_at(self, point: QPoint) -> Selection | None:
        index = self.indexAt(point)
        if not index.isValid():
            return None
        inside = point - self.visualRect(index).topLeft()
        position = self.delegate.position_at(index.row(), inside) if index.column() == TEXT else None
        return self.segments.item_at(index.row(), position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self.item_at(event.position().toPoint())
        if event.button() != Qt.MouseButton.RightButton or not (item and item.first in self.review.related(item.tier)):
            self.review.pick(item, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        item, selection = self.item_at(event.position().toPoint()), self.review.selection
        if event.buttons() & Qt.MouseButton.LeftButton and item and selection and item.tier == selection.tier:
            self.review.select(item, extend=True)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.review.zoom_to_selection()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows = self.review.related(SEGMENTS)
        mirrored = bool(rows) and is_right_to_left(self.segments.cell(rows[0], TEXT))
        if not navigate(self.review, event, self.review.step_segment, mirrored):
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._measure_visible()

    def _measure_visible(self) -> None:
        """Only the rows in sight get their true height: measuring a hundred hours of them would take seconds."""
        row = max(self.rowAt(0), 0)
        while row < self.segments.size() and self.rowViewportPosition(row) < self.viewport().height():
            self._measure(row)
            row += 1

    def _measure(self, row: int) -> None:
        self.setRowHeight(row, self.delegate.sizeHint(QStyleOptionViewItem(), self.segments.index(row, TEXT)).height())

    def _follow(self) -> None:
        if rows := self.review.related(SEGMENTS):
            area = self.visualRect(self.segments.index(rows[0], TEXT))
            if (
                len(rows) == 1
                and not self.viewport().rect().contains(area)
                and area.height() < self.viewport().height()
            ):
                for row in range(max(rows[0] - 12, 0), rows[0] + 1):
                    self._measure(row)
                self.scrollTo(self.segments.index(rows[0], TEXT), QAbstractItemView.ScrollHint.PositionAtCenter)
            elif not self.viewport().rect().intersects(area) and len(rows) == 1:
                self.scrollTo(self.segments.index(rows[0], TEXT), QAbstractItemView.ScrollHint.PositionAtTop)
        self.viewport().update()

"""The two texts, word above word. Each word is shaped whole, so Arabic letters join and marks keep their place."""

import math

from PySide6.QtCore import QPoint, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from inspector.viewmodels.common.table import Index
from inspector.viewmodels.compare.state import Comparer
from inspector.viewmodels.compare.tables import TEXT, WHEN, AlignedCell, Look
from inspector.views.common.theme import THEME, colour, reading_font, scaled_font
from inspector.views.common.widgets import Table

_INSET = 6
_PADDING = 3
_NARROWEST = 14
_ONE_LINE = Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip


def _paint_look(painter: QPainter, box: QRectF, look: Look, has_text: bool) -> None:
    """Each has a shape of its own: a line below, a box, or an empty frame where its partner would be.

    Dots below would be taken for Yoruba's.
    """
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if look == "other":
        painter.fillRect(box, colour("unsure"))
        painter.fillRect(QRectF(box.left(), box.bottom() - 2, box.width(), 2), colour("warning"))
    elif look == "marks":
        painter.fillRect(box, QColor(THEME.colours.tints[2]))  # not blue, which is the selection's
        painter.setPen(colour("item_edge"))
        painter.drawRect(box.adjusted(0, 0, -1, -1))
    elif has_text:
        painter.fillRect(box, colour("alert_fill"))
    else:
        painter.setPen(QPen(colour("alert"), 1, Qt.PenStyle.DashLine))
        painter.drawRect(box.adjusted(0, 3, -1, -4))


class Swatch(QWidget):
    """One entry of the legend."""

    def __init__(self, look: Look, text: str) -> None:
        super().__init__()
        self._look = look
        self._text = text
        self.setAccessibleName(text)
        self.setFont(scaled_font(0.9))

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self._text) + 30, 20)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            tall = 20 if self._look == "alone" else 14
            box = QRectF(0, (self.height() - tall) // 2, 18, tall)
            _paint_look(painter, box, self._look, self._look != "alone")
            painter.setPen(colour("muted"))
            painter.drawText(self.rect().adjusted(23, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self._text)


class LineDelegate(QStyledItemDelegate):
    """Draws one line of the two texts."""

    def __init__(self, comparer: Comparer, view: Table) -> None:
        super().__init__(view)
        self._comparer = comparer
        self.measure()

    def measure(self) -> None:
        self._font = reading_font()
        self._metrics = QFontMetricsF(self._font)
        self._padding = round(_PADDING * max(THEME.text_scale, 1))
        self.line_height = round(self._metrics.height()) + 5
        self.letter_width = self._metrics.horizontalAdvance("the quick brown fox") / 19 * 1.08

    def boxes(self, row: int, area: QRectF) -> tuple[list[tuple[AlignedCell, QRectF]], float, bool]:
        """Each cell's place, how far a line that was underestimated is squeezed, and whether it runs leftwards."""
        cells, leftwards = self._comparer.lines.cells(row)
        area = area.adjusted(_INSET, _INSET, -_INSET, 0)
        gaps = [0 if cell.tight else 2 for cell in cells]
        widths = []
        for cell in cells:
            narrowest = _NARROWEST if cell.look == "alone" else 0
            text_width = max(*map(self._metrics.horizontalAdvance, cell.texts), narrowest)
            padding = 1 if cell.tight else self._padding
            widths.append(math.ceil(text_width) + 2 * padding)
        squeeze = min(max(area.width(), 1) / (sum(widths) + sum(gaps)), 1)
        done = 0.0
        found = []
        for cell, width, gap in zip(cells, widths, gaps, strict=True):
            left = area.right() - done - width * squeeze if leftwards else area.left() + done
            found.append((cell, QRectF(round(left), area.top(), round(width * squeeze), 2 * self.line_height)))
            done += (width + gap) * squeeze
        return found, squeeze, leftwards

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area = QRectF(option.rect)
        row = index.row()
        painter.save()
        painter.fillRect(QRectF(area.left(), area.bottom() - 1, area.width(), 1), colour("line"))
        painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)
        if index.column() == WHEN:
            painter.setFont(option.font)
            painter.setPen(colour("muted"))
            for at, text in enumerate((index.data(), self._comparer.lines.recording(row))):
                line = QRectF(
                    area.left() + 9, area.top() + _INSET + at * self.line_height, area.width() - 14, self.line_height
                )
                shown = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideLeft, round(line.width()))
                painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, shown)
        else:
            boxes, squeeze, leftwards = self.boxes(row, area)
            painter.setFont(self._font)
            for cell, box in boxes:
                self._paint_cell(painter, cell, box, squeeze, leftwards)
            painter.setPen(QPen(colour("accent"), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for cell, box in boxes:
                if cell.column == self._comparer.column:
                    painter.drawRect(box.adjusted(-1, -2, 1, 1))
        painter.restore()

    def _paint_cell(self, painter: QPainter, cell: AlignedCell, box: QRectF, squeeze: float, leftwards: bool) -> None:
        """Partners start at one edge, so that their letters stand above each other whatever punctuation follows."""
        edge = Qt.AlignmentFlag.AlignRight if leftwards else Qt.AlignmentFlag.AlignLeft
        flags = edge | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter | _ONE_LINE
        padding = 1 if cell.tight else self._padding
        for at, text in enumerate(cell.texts):
            half = QRectF(box.left(), box.top() + at * self.line_height, box.width(), self.line_height - 1)
            if cell.look != "same":
                _paint_look(painter, half, cell.look, bool(text))
            painter.setPen(colour("muted" if at and cell.look == "same" else "text"))
            painter.save()
            painter.translate(half.topLeft())
            painter.scale(squeeze, 1)
            painter.drawText(QRectF(padding, 0, half.width() / squeeze - 2 * padding, half.height()), flags, text)
            painter.restore()


class AlignedView(Table):
    """The aligned texts, a line to a row."""

    def __init__(self, comparer: Comparer) -> None:
        super().__init__(comparer.lines, "")
        self.setAccessibleName(self.tr("The two texts aligned"))
        self.setAccessibleDescription(self.tr("Left and Right go to each difference, and Space plays or stops."))
        self._comparer = comparer
        self.delegate = LineDelegate(comparer, self)
        self.setItemDelegate(self.delegate)
        self.setSelectionMode(Table.SelectionMode.NoSelection)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setSectionResizeMode(WHEN, QHeaderView.ResizeMode.Fixed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setColumnWidth(WHEN, round(90 * THEME.text_scale))
        self._resizer = QTimer(self, singleShot=True, interval=0)
        self._resizer.timeout.connect(self._rewrap)
        comparer.moved.connect(self._follow)
        comparer.lines.modelReset.connect(self._take_side)
        comparer.lines.modelReset.connect(self._follow)
        THEME.changed.connect(self._take_font)
        self._take_font()

    def _take_font(self) -> None:
        self.delegate.measure()
        self.verticalHeader().setDefaultSectionSize(2 * self.delegate.line_height + 2 * _INSET + 1)
        self._resizer.start()

    def _take_side(self) -> None:
        """The times stand on the side where the lines start."""
        direction = Qt.LayoutDirection
        is_mirrored = self._comparer.lines.runs_right_to_left
        self.setLayoutDirection(direction.RightToLeft if is_mirrored else direction.LeftToRight)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._resizer.start()

    def _rewrap(self) -> None:
        """By the view's width, which a scroll bar does not change. The first line in sight stays there."""
        lines = self._comparer.lines
        top = self.rowAt(0)
        first = lines.line(top).start if top >= 0 else 0
        room = (self.width() - self.columnWidth(WHEN) - 2 * _INSET - 12) / self.delegate.letter_width
        lines.set_room(max(int(room) // 4 * 4, 12))
        if (row := lines.row_of(first)) is not None and row != self.rowAt(0):
            self.scrollTo(lines.index(row, TEXT), Table.ScrollHint.PositionAtTop)

    def _follow(self) -> None:
        column = self._comparer.column
        if column is not None and (row := self._comparer.lines.row_of(column)) is not None:
            self.go_to_row(row)
        self.viewport().update()

    def boxes(self, row: int) -> list[tuple[AlignedCell, QRectF]]:
        return self.delegate.boxes(row, QRectF(self.visualRect(self.model().index(row, TEXT))))[0]

    def _column_at(self, point: QPoint) -> int | None:
        boxes = self.boxes(row) if (row := self.rowAt(point.y())) >= 0 else []
        return next((cell.column for cell, box in boxes if box.left() - 1 <= point.x() <= box.right() + 1), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (
            event.button() == Qt.MouseButton.LeftButton
            and (at := self._column_at(event.position().toPoint())) is not None
        ):
            self._comparer.go_to(at)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._column_at(event.position().toPoint()) is not None:
            self._comparer.review_wanted.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._comparer.step(1 if event.key() == Qt.Key.Key_Right else -1)
        elif event.key() == Qt.Key.Key_Space:
            self._comparer.play_or_stop()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._comparer.review_wanted.emit()
        elif event.matches(QKeySequence.StandardKey.Copy):
            QApplication.clipboard().setText(self.currentIndex().siblingAtColumn(TEXT).data() or "")
        elif not event.text():  # letters would start a search through every line
            before = self.currentIndex().row()
            super().keyPressEvent(event)
            if self.currentIndex().row() not in (before, -1):
                self._comparer.go_to_line(self.currentIndex().row())

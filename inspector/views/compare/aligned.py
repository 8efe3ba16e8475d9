"""The two texts, word above word. Each word is shaped whole, so Arabic letters join and marks keep their place."""

from PySide6.QtCore import QLineF, QPoint, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QFontMetricsF,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from inspector.viewmodels.compare_models import TEXT, WHEN, Cell, Look
from inspector.viewmodels.comparer import Comparer
from inspector.viewmodels.table import Index
from inspector.views.theme import colour, reading_font, scaled_font
from inspector.views.widgets import Table

_INSET, _PADDING, _NARROWEST = 6, 3, 14
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip
_LOOKS: dict[Look, tuple[str, str, Qt.PenStyle]] = {
    "other": ("unsure", "warning", Qt.PenStyle.SolidLine),
    "marks": ("related", "accent", Qt.PenStyle.DotLine),
    "alone": ("alert_fill", "alert", Qt.PenStyle.NoPen),
}


def _paint_look(painter: QPainter, box: QRectF, look: Look, has_text: bool) -> None:
    """Each has a shape of its own: a line under it, dots under it, or an empty frame where its partner would be."""
    fill, ink, line = _LOOKS[look]
    if has_text:
        painter.fillRect(box, colour(fill))
        painter.setPen(QPen(colour(ink), 2, line, Qt.PenCapStyle.FlatCap))
        painter.drawLine(QLineF(box.left(), box.bottom() - 1, box.right(), box.bottom() - 1))
    else:
        painter.setPen(QPen(colour(ink), 1, Qt.PenStyle.DashLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box.adjusted(0, 3, -1, -4))


class Swatch(QWidget):
    """One entry of the legend."""

    def __init__(self, look: Look, text: str) -> None:
        super().__init__()
        self._look, self._text = look, text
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
    def __init__(self, comparer: Comparer, view: Table) -> None:
        super().__init__(view)
        self._comparer, self._font = comparer, reading_font()
        self._metrics = QFontMetricsF(self._font)
        self.line_height = round(self._metrics.height()) + 4
        self.letter_width = self._metrics.horizontalAdvance("the quick brown fox") / 19 * 1.06

    def boxes(self, row: int, area: QRectF) -> tuple[list[tuple[Cell, QRectF]], float]:
        """Each cell's place, and how far the line is squeezed where its length was underestimated."""
        cells, leftwards = self._comparer.lines.cells(row)
        area, gaps = area.adjusted(_INSET, _INSET, -_INSET, 0), [0 if cell.tight else 2 for cell in cells]
        widths = [
            max(*map(self._metrics.horizontalAdvance, cell.texts), _NARROWEST * (cell.look == "alone"))
            + (2 if cell.tight else 2 * _PADDING)
            for cell in cells
        ]
        squeeze, done, found = min(max(area.width(), 1) / (sum(widths) + sum(gaps)), 1), 0.0, []
        for cell, width, gap in zip(cells, widths, gaps, strict=True):
            left = area.right() - done - width * squeeze if leftwards else area.left() + done
            found.append((cell, QRectF(round(left), area.top(), round(width * squeeze), 2 * self.line_height)))
            done += (width + gap) * squeeze
        return found, squeeze

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, row = QRectF(option.rect), index.row()
        painter.save()
        painter.fillRect(QRectF(area.left(), area.bottom() - 1, area.width(), 1), colour("line"))
        painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)
        if index.column() == WHEN:
            painter.setPen(colour("muted"))
            for at, text in enumerate((index.data(), self._comparer.lines.recording(row))):
                line = QRectF(
                    area.left() + 12, area.top() + _INSET + at * self.line_height, area.width() - 14, self.line_height
                )
                shown = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideLeft, round(line.width()))
                painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, shown)
        else:
            boxes, squeeze = self.boxes(row, area)
            painter.setFont(self._font)
            for cell, box in boxes:
                self._paint_cell(painter, cell, box, squeeze)
        painter.restore()

    def _paint_cell(self, painter: QPainter, cell: Cell, box: QRectF, squeeze: float) -> None:
        for at, text in enumerate(cell.texts):
            half = QRectF(box.left(), box.top() + at * self.line_height, box.width(), self.line_height - 1)
            if cell.look != "same":
                _paint_look(painter, half, cell.look, bool(text))
            painter.setPen(colour("muted" if at and cell.look == "same" else "text"))
            painter.save()
            painter.translate(half.center())
            painter.scale(squeeze, 1)
            painter.drawText(half.translated(-half.center()), _CENTRED, text)
            painter.restore()
        if cell.column == self._comparer.column:
            painter.setPen(QPen(colour("accent"), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box.adjusted(-1, -2, 1, 1))


class AlignedView(Table):
    def __init__(self, comparer: Comparer) -> None:
        super().__init__(comparer.lines, "")
        self.setAccessibleName(self.tr("The two texts aligned"))
        self.setAccessibleDescription(self.tr("Left and Right go to each difference, and Space plays or stops."))
        self._comparer, self.delegate = comparer, LineDelegate(comparer, self)
        self.setItemDelegate(self.delegate)
        self.setSelectionMode(Table.SelectionMode.NoSelection)
        self.horizontalHeader().hide()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().setDefaultSectionSize(2 * self.delegate.line_height + 2 * _INSET + 1)
        self.setColumnWidth(WHEN, 90)
        self._resizer = QTimer(self, singleShot=True, interval=0)
        self._resizer.timeout.connect(self._rewrap)
        comparer.moved.connect(self._follow)
        comparer.lines.modelReset.connect(self._follow)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._resizer.start()

    def _rewrap(self) -> None:
        """By the view's width, which a scroll bar does not change. The first line in sight stays there."""
        lines, top = self._comparer.lines, self.rowAt(0)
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

    def boxes(self, row: int) -> list[tuple[Cell, QRectF]]:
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
        if self._comparer.column is not None:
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

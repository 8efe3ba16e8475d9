"""Marks on a stretch of text that keep clear of its letters. An underline would run through Yoruba's underdots."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QTextLayout

_BAR = 2  # pixels


def boxes(layout: QTextLayout, start: int, length: int, origin: QPointF) -> Iterator[QRectF]:
    """A box as tall as its line for each line that a stretch is on. `start` and `length` are in UTF-16 units."""
    first = max(layout.lineForTextPosition(max(start, 0)).lineNumber(), 0)
    for line in map(layout.lineAt, range(first, layout.lineCount())):
        low = max(start, line.textStart())
        high = min(start + length, line.textStart() + line.textLength())
        if low >= high:
            return
        runs = [run.boundingRect() for run in line.glyphRuns(low, high - low)]
        if runs:
            left, right = min(run.left() for run in runs), max(run.right() for run in runs)
            yield QRectF(left, line.y(), right - left, line.height()).translated(origin)


def draw_bar(painter: QPainter, box: QRectF, ink: QColor) -> None:
    """Along the very foot of the line, and short of its neighbours'."""
    painter.fillRect(QRectF(box.left() + 1, box.bottom() - 1, box.width() - 2, _BAR).toRect(), ink)


def draw_frame(painter: QPainter, box: QRectF, ink: QColor) -> None:
    painter.setPen(ink)
    painter.drawRect(box.toRect().adjusted(0, 0, -1, -1))

"""A table whose rows are as tall as their text needs."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QAbstractItemView

from inspector.viewmodels.common.table import TableModel
from inspector.views.common.language_table import ReadingTable
from inspector.views.common.theme import THEME, reading_font

_PADDING = 24  # pixels of a cell's width that the style keeps free


class WrappingTable(ReadingTable):
    """Only the rows in sight are measured, since laying out a thousand would stall the window."""

    def __init__(self, model: TableModel, name: str, reading: Sequence[int], size: float = 1) -> None:
        super().__init__(model, name, [], reading, size)
        self.setWordWrap(True)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fit_rows)
        changes = (
            model.modelReset,
            THEME.changed,
            self.horizontalHeader().sectionResized,
            self.verticalScrollBar().valueChanged,
            self.verticalScrollBar().rangeChanged,
        )
        for signal in changes:
            signal.connect(self._fit_soon)

    def _fit_soon(self, *_: object) -> None:
        self._soon.start()

    def _fit_rows(self) -> None:
        least = self.verticalHeader().defaultSectionSize()
        for row in range(max(self.rowAt(0), 0), self.model().rowCount()):
            if self.rowViewportPosition(row) > self.viewport().height():
                break
            self.setRowHeight(row, max(least, *(self._height(row, at) for at in range(self.model().columnCount()))))

    def _height(self, row: int, column: int) -> int:
        """Qt's own hint forgets the style sheet's padding, and so comes a line short."""
        font = reading_font(self._size) if column in self._reading else self.font()
        text = self.model().index(row, column).data()
        width = self.columnWidth(column) - _PADDING
        return QFontMetrics(font).boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text).height() + 9

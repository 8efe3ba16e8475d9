"""A table whose rows are as tall as their text needs."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractItemView

from inspector.viewmodels.common.table import TableModel
from inspector.views.common.language_table import ReadingTable
from inspector.views.common.theme import THEME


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
            self.setRowHeight(row, max(self.sizeHintForRow(row) + 6, least))

"""What the read-only item models share."""

import html
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

Index = QModelIndex | QPersistentModelIndex
Tone = Literal["muted", "alert", "warning", "heading"] | None
ROOT = QModelIndex()
TONE_ROLE = Qt.ItemDataRole.UserRole + 1
LINK_ROLE = Qt.ItemDataRole.UserRole + 2
BAR_ROLE = Qt.ItemDataRole.UserRole + 40  # a probability, drawn as a bar before the cell's text


def plain_tip(text: str) -> str:
    """Qt takes a tooltip such as `<s>` for HTML, so every tooltip is made HTML on purpose."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


class Column(NamedTuple):
    """The description of one of a table's columns."""

    title: str
    help: str = ""
    numeric: bool = False
    largest_first: bool = False  # at the first click on its title

    @classmethod
    def of_amounts(cls, title: str, help: str = "") -> "Column":
        """A column of numbers of which the largest matter most."""
        return cls(title, help, numeric=True, largest_first=True)


class TableModel(QAbstractTableModel):
    """A read-only table. A subclass gives its `columns`, its `size` and the text of each `cell`."""

    def __init__(self, columns: Sequence[Column] = (), parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.columns = list(columns)

    def size(self) -> int:
        raise NotImplementedError

    def cell(self, row: int, column: int) -> str:
        raise NotImplementedError

    def tone(self, row: int, column: int) -> Tone:
        return None

    def tip(self, row: int, column: int) -> str:
        return self.cell(row, column)

    @contextmanager
    def resetting(self) -> Iterator[None]:
        self.beginResetModel()
        try:
            yield
        finally:
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.size()

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid():
            return None
        if role == _DISPLAY:
            return self.cell(index.row(), index.column())
        if role == _ALIGNMENT:
            return _RIGHT if self.columns[index.column()].numeric else _LEFT
        if role == _TIP:
            return plain_tip(self.tip(index.row(), index.column()))
        return self.tone(index.row(), index.column()) if role == TONE_ROLE else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation is not _HORIZONTAL or not 0 <= section < len(self.columns):
            return None
        column = self.columns[section]
        if role == _ALIGNMENT:
            return _RIGHT if column.numeric else _LEFT
        if role == Qt.ItemDataRole.InitialSortOrderRole:
            return Qt.SortOrder.DescendingOrder.value if column.largest_first else None
        return column.title if role == _DISPLAY else plain_tip(column.help) if role == _TIP else None


class RowsModel(TableModel):
    """A small table whose cells are given outright."""

    def __init__(self, columns: Sequence[Column] = (), parent: QObject | None = None) -> None:
        super().__init__(columns, parent)
        self.rows: Sequence[Sequence[object]] = []

    def fill(self, rows: Sequence[Sequence[object]]) -> None:
        with self.resetting():
            self.rows = rows

    def size(self) -> int:
        return len(self.rows)

    def cell(self, row: int, column: int) -> str:
        return str(self.rows[row][column])


# Looked up once: `data` is called thousands of times a frame, and Qt's enumerations are slow to reach.
_DISPLAY, _TIP, _ALIGNMENT = map(
    int, (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.TextAlignmentRole)
)
_HORIZONTAL = Qt.Orientation.Horizontal
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

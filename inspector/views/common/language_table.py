"""A table in which some columns hold the user's own language, and follow the chosen font and text size."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QHeaderView, QStyleOptionViewItem, QWidget

from inspector.backend.text.characters import is_right_to_left
from inspector.viewmodels.common.table import TONE_ROLE, Index, TableModel
from inspector.views.common.theme import THEME, reading_font
from inspector.views.common.widgets import Table, ToneDelegate

_NARROWEST = 56  # pixels


class ReadingDelegate(ToneDelegate):
    """The user's text is larger, since tone marks must be told apart, and runs in its own direction."""

    def __init__(self, parent: QWidget, size: float) -> None:
        super().__init__(parent)
        self._size = size

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.data(TONE_ROLE) != "muted":  # our own words, such as “(nothing)”
            font = reading_font(self._size)
            font.setBold(option.font.bold())
            option.font = font
            option.fontMetrics = QFontMetrics(font)
        if is_right_to_left(option.text):
            option.direction = Qt.LayoutDirection.RightToLeft
            option.displayAlignment |= Qt.AlignmentFlag.AlignAbsolute


class ReadingTable(Table):
    def __init__(
        self,
        model: TableModel,
        name: str,
        widths: Sequence[int],
        reading: Sequence[int],
        size: float = 1,
        delegate: type[ReadingDelegate] = ReadingDelegate,
    ) -> None:
        super().__init__(model, name, widths)
        self._reading = reading
        self._size = size
        for at in reading:
            self.setItemDelegateForColumn(at, delegate(self, size))
        THEME.changed.connect(self._take_font)
        self._take_font()

    def stretch(self, *columns: int) -> None:
        """These share the width that the others leave."""
        self.horizontalHeader().setStretchLastSection(False)
        self.horizontalHeader().setMinimumSectionSize(_NARROWEST)  # or large text would leave them nothing
        for at in columns:
            self.horizontalHeader().setSectionResizeMode(at, QHeaderView.ResizeMode.Stretch)

    def _take_font(self) -> None:
        line = max(QFontMetrics(reading_font(self._size)).height(), self.fontMetrics().height())
        self.verticalHeader().setDefaultSectionSize(line + 9)

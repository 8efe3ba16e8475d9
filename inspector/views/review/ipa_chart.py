"""The IPA's chart as a popup, with a search by name and the user's own letters."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QLineEdit,
    QStackedWidget,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from inspector.backend.text import ipa
from inspector.backend.text.characters import visible
from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.review.letters import Letters
from inspector.views.common.theme import THEME, colour, reading_font, scaled_font
from inspector.views.common.widgets import ElidedLabel, column, label, row

_LETTER = Qt.ItemDataRole.UserRole
_NAME = Qt.ItemDataRole.AccessibleTextRole
_CENTRE = Qt.AlignmentFlag.AlignCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Grid(QTableWidget):
    """Cells of which only those with a letter can be reached."""

    def __init__(self, name: str, columns: int) -> None:
        super().__init__(0, columns)
        self.setObjectName("letters")
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.side = self.fontMetrics().height() * 2 - 2
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(1)
            header.setDefaultSectionSize(self.side)

    def put_letter(self, at: tuple[int, int], letter: str, name: str) -> QTableWidgetItem:
        item = self._put(at, visible(letter), _CENTRE)
        item.setFont(reading_font(1.6 / THEME.text_scale))
        self._stand_for(item, letter, name)
        return item

    def put_name(self, at: tuple[int, int], letter: str, name: str) -> None:
        self._stand_for(self._put(at, name, _LEFT), letter, name)

    def put_heading(self, at: tuple[int, int], text: str, alignment: Qt.AlignmentFlag) -> QTableWidgetItem:
        item = self._put(at, text, alignment)
        item.setFont(scaled_font(0.78 if alignment == _CENTRE else 0.9))
        item.setForeground(colour("muted"))
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        return item

    def _put(self, at: tuple[int, int], text: str, alignment: Qt.AlignmentFlag) -> QTableWidgetItem:
        item = QTableWidgetItem(text)
        item.setTextAlignment(alignment)
        self.setItem(*at, item)
        return item

    @staticmethod
    def _stand_for(item: QTableWidgetItem, letter: str, name: str) -> None:
        item.setData(_LETTER, letter)
        item.setData(_NAME, name)
        item.setToolTip(plain_tip(name))


class IpaChart(QFrame):
    """It closes when a letter is chosen. While a name is typed, the letters that answer to it replace the chart."""

    chosen = Signal(str)

    def __init__(self, letters: Letters, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("boxed")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._letters = letters
        whose = self.tr("The corpus's letters") if letters.are_from_corpus else self.tr("Your letters")
        self.name = ElidedLabel("muted")
        self.chart = self._chart(whose)
        self.matches = _Grid(self.tr("Letters with that name"), 2)
        self.matches.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.matches.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self._grids = QStackedWidget()
        for grid in (self.chart, self.matches):
            self._grids.addWidget(grid)
            grid.currentItemChanged.connect(self._show_name)
            grid.itemClicked.connect(self._choose)
            grid.itemActivated.connect(self._choose)
        self.search = self._search_box()
        below = row(label(whose), self._own_box(whose))
        self.setLayout(column(row(self.search, self.name), self._grids, below, margins=(10, 10, 10, 10), spacing=6))
        self.chart.setCurrentCell(1, 1)
        room = self.screen().availableSize()
        self._grids.setFixedSize(
            min(self.chart.horizontalHeader().length() + 2, room.width() - 30),
            min(self.chart.verticalHeader().length() + 2, room.height() - 110),
        )
        self.adjustSize()

    @property
    def _grid(self) -> _Grid:
        return self.matches if self.search.text().strip() else self.chart

    def _chart(self, whose: str) -> _Grid:
        cells = {(cell.row, cell.column): cell for cell in ipa.chart_with(self._letters.own, whose)}
        grid = _Grid(self.tr("The IPA chart"), ipa.COLUMNS)
        grid.setRowCount(1 + max(cells)[0])
        for at in ((line, place) for line in range(grid.rowCount()) for place in range(ipa.COLUMNS)):
            cell = cells.get(at, ipa.Cell(*at))
            if cell.letter:
                item = grid.put_letter(at, cell.letter, cell.name)
            else:
                item = grid.put_heading(at, cell.name, _RIGHT if cell.column in ipa.HEADING_COLUMNS else _CENTRE)
            if cell.is_shaded:
                item.setBackground(colour("item"))
            if cell.span > 1:
                grid.setSpan(*at, 1, cell.span)
        for place in ipa.HEADING_COLUMNS:
            grid.setColumnWidth(place, grid.sizeHintForColumn(place) + 12)
        grid.setRowHeight(0, grid.side * 3 // 4)
        return grid

    def _search_box(self) -> QLineEdit:
        search = QLineEdit()
        search.setAccessibleName(self.tr("Find a letter by its name"))
        search.setPlaceholderText(self.tr("Find by name, such as “velar nasal”, “falling” or “open e”"))
        search.setFixedWidth(search.fontMetrics().horizontalAdvance(search.placeholderText()) + 40)
        search.textEdited.connect(self._narrow)
        search.returnPressed.connect(lambda: self._choose(self._grid.currentItem()))
        down = QShortcut("Down", search, lambda: self._grid.setFocus())
        down.setContext(Qt.ShortcutContext.WidgetShortcut)  # PySide ignores it as an argument beside a callable
        return search

    def _own_box(self, whose: str) -> QLineEdit:
        own = QLineEdit(self._letters.own_text)
        own.setAccessibleName(whose)
        own.setToolTip(self.tr("With spaces between them. The first nine go on the bar."))
        if self._letters.are_from_corpus:
            own.setReadOnly(True)
            own.setToolTip(self.tr("These are the corpus's letters. Change them under File, Corpus settings."))
        own.textEdited.connect(self._letters.set_own)
        own.returnPressed.connect(self.close)
        return own

    def _narrow(self, query: str) -> None:
        found = ipa.found_by(query, self._letters.own)
        self.matches.setRowCount(0)
        self.matches.setRowCount(len(found))
        for at, letter in enumerate(found):
            self.matches.put_letter((at, 0), letter, ipa.name_of(letter))
            self.matches.put_name((at, 1), letter, ipa.name_of(letter))
        self.matches.setCurrentCell(0, 0)
        self._grids.setCurrentWidget(self._grid)
        self._show_name(self._grid.currentItem())

    def _show_name(self, item: QTableWidgetItem | None) -> None:
        self.name.setText(item.data(_NAME) if item else self.tr("No letter has that name."))

    def _choose(self, item: QTableWidgetItem | None) -> None:
        if item and item.data(_LETTER) and self.isVisible():  # some styles take one click for both signals
            self.close()
            self.chosen.emit(item.data(_LETTER))

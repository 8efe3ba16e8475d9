"""The concordance and the word list."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton, QStackedWidget, QStyleOptionViewItem, QWidget

from inspector.backend.base.folders import home_folder
from inspector.backend.corpus.concordance import UNITS, trimmed
from inspector.backend.corpus.replacing.proposals import Rule
from inspector.backend.text.wording import shortened
from inspector.viewmodels.common.table import Index, TableModel
from inspector.viewmodels.corpus.search import LEFT, MATCH, RIGHT, TIER, ConcordanceModel
from inspector.viewmodels.corpus.state import CorpusState
from inspector.viewmodels.replacing.proposals import ProposalModel
from inspector.viewmodels.replacing.replacer import Replacer
from inspector.views.common import dialogs
from inspector.views.common.language_table import ReadingDelegate, ReadingTable
from inspector.views.common.search_box import TextSearchBox
from inspector.views.common.widgets import ElidedLabel, button, column, label, panel, row, without_mnemonics
from inspector.views.replacing.proposal_list import ProposalList

_MARGINS = (12, 10, 12, 6)
_TEXT_SIZE = 1.15


def _saver(pane: QWidget, model: TableModel, name: str, save: Callable[[Path], object]) -> QPushButton:
    title = dialogs.tr("Save as CSV")
    made = button(title + "…", lambda: dialogs.ask_where_to_save(pane, title, home_folder() / name, "CSV", save))
    made.setEnabled(False)
    model.modelReset.connect(lambda: made.setEnabled(model.size() > 0))
    return made


class _ContextDelegate(ReadingDelegate):
    """What is cut from a context is the end that is far from the match."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        model = index.model()
        assert isinstance(model, ConcordanceModel)
        cut_start = model.comes_before(index.row(), index.column())
        option.textElideMode = Qt.TextElideMode.ElideLeft if cut_start else Qt.TextElideMode.ElideRight
        if index.column() == MATCH:
            option.displayAlignment = Qt.AlignmentFlag.AlignCenter


class ConcordancePane(QWidget):
    def __init__(self, state: CorpusState, replacements: ProposalModel, replacer: Replacer) -> None:
        super().__init__()
        self._model = model = state.concordance
        self._replacements = replacements
        self._replacer = replacer
        self._found = ""  # what the last search said
        self.box = TextSearchBox("")
        self.box.whole_words.setChecked(True)
        self.unit = QComboBox()
        self.status = ElidedLabel("muted")
        self.unit.setAccessibleName(self.tr("What to match"))
        self.unit.addItems([self.tr("All tiers"), self.tr("Speech"), self.tr("Tokens")])
        self.table = ReadingTable(
            model, self.tr("Concordance"), [30, 7, 30, 14, 30, 14], [LEFT, MATCH, RIGHT], _TEXT_SIZE, _ContextDelegate
        )
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.stretch(LEFT, RIGHT)
        self.table.hideColumn(TIER)
        self.table.horizontalHeader().setResizeContentsPrecision(50)
        self.save = _saver(self, model, "concordance.csv", state.save_concordance)
        search = button(self.tr("Search"), self._find, style="primary")
        self._make_replacing()
        top = column(
            row(self.unit, self.box, search, self.replacing, self.save, stretch=self.box),
            self._replace_row,
            row(self.status, self.undo, stretch=self.status),
            margins=_MARGINS,
            spacing=6,
        )
        self._results = QStackedWidget()
        self._results.addWidget(self.table)
        self._results.addWidget(self.changes)
        self.setLayout(column(top, self._results, stretch=self._results))
        self.setFocusProxy(self.box.field)
        self.box.field.returnPressed.connect(self._find)
        self.unit.currentIndexChanged.connect(self._show_unit)
        self.unit.activated.connect(self._find)
        for switch in (self.box.case, self.box.accents, self.box.whole_words, self.box.regex):
            switch.clicked.connect(self._find)
        self.table.activated.connect(lambda index: state.open_line(index.row()))
        model.status_changed.connect(self._show_lines)
        self._show_unit()

    def _make_replacing(self) -> None:
        self.replacing = button(self.tr("Replace…"), tip=self.tr("Replace in all the recordings"))
        self.replacing.setCheckable(True)
        self.replacement = QLineEdit()
        self.replacement.setAccessibleName(self.tr("Replace with"))
        self.list_changes = button(self.tr("List the changes"), self._list_changes)
        caption = label(self.tr("Replace with"))
        self._replace_row = panel(row(caption, self.replacement, self.list_changes, stretch=self.replacement))
        self._replace_row.hide()
        self.changes = ProposalList(self._replacements, name_width=30)
        self.undo = button("", self._replacer.undo_last, style="link")
        self.replacing.toggled.connect(self._show_replacing)
        self.replacement.returnPressed.connect(self._list_changes)
        # A list must never stand under other texts than those that it was made for.
        self.replacement.textChanged.connect(self._clear_changes)
        self.box.changed.connect(self._clear_changes)
        self.unit.currentIndexChanged.connect(self._clear_changes)
        self._replacements.modelReset.connect(self._show_changes)
        self._replacer.changed.connect(self._show_undo)
        self._show_undo()

    def look_up(self, word: str) -> None:
        self.replacing.setChecked(False)
        self.unit.setCurrentIndex(UNITS.index("speech"))
        self.box.case.setChecked(False)
        self.box.accents.setChecked(True)
        self.box.whole_words.setChecked(True)
        self.box.regex.setChecked(False)
        self.box.field.setText(word)
        self._find()

    def _find(self, *_: object) -> None:
        self._clear_changes()
        self._model.find(self.box.text_query(), UNITS[self.unit.currentIndex()])

    def _list_changes(self) -> None:
        only_speech = UNITS[self.unit.currentIndex()] == "speech"
        self._replacements.look_for([Rule(trimmed(self.box.text_query()), self.replacement.text(), only_speech)])

    def _clear_changes(self, *_: object) -> None:
        if self._replacements.rules:
            self._replacements.look_for(())

    def _show_replacing(self, is_replacing: bool) -> None:
        self._replace_row.setVisible(is_replacing)
        self.replacing.setText(self.tr("Stop replacing") if is_replacing else self.tr("Replace…"))
        if is_replacing:
            QWidget.setTabOrder(self.box.field, self.replacement)
            (self.replacement if self.box.field.text() else self.box.field).setFocus()
        else:
            QWidget.setTabOrder(self.box.field, self.box.case)
            self._clear_changes()

    def _show_changes(self) -> None:
        is_listing = bool(self._replacements.rules)
        self._results.setCurrentWidget(self.changes if is_listing else self.table)
        self._show_status()
        if self._replacements.size() and self.isVisible():
            self.changes.start()

    def _show_status(self) -> None:
        if self._replacements.rules:
            self.status.setText(self.tr("Going to a line plays it, and Space ticks or unticks it"))
        elif self._model.size():
            self.status.setText(self._found + " · " + self.tr("Enter opens and plays a line"))
        else:
            self.status.setText(self._found)

    def _show_undo(self) -> None:
        run = self._replacer.last
        self.undo.setVisible(run is not None)
        self.undo.setEnabled(not self._replacer.is_busy)
        if run:
            self.undo.setText(without_mnemonics(self.tr("Undo {}").format(shortened(run.title, 60))))

    def _show_unit(self, *_: object) -> None:
        by_token = UNITS[self.unit.currentIndex()] == "token"
        self.box.whole_words.setEnabled(not by_token)  # a token is always matched whole
        self.replacing.setEnabled(not by_token)
        if by_token:
            self.replacing.setChecked(False)
        self.box.field.setPlaceholderText(
            self.tr("A token's text, or its id as in #257") if by_token else self.tr("Search all the recordings")
        )

    def _show_lines(self, status: str) -> None:
        self._found = status
        self._show_status()
        self.table.setColumnHidden(TIER, not self._model.has_other_tiers)
        if self._model.size() and self.table.isVisible():
            self.table.resizeColumnToContents(MATCH)  # so that a line reads on from its match
            self.table.setColumnWidth(MATCH, min(self.table.columnWidth(MATCH) + 8, self.table.width() // 3))
            self.table.setFocus()
            self.table.go_to_row(0)


class WordsPane(QWidget):
    chosen = Signal(str)

    def __init__(self, state: CorpusState) -> None:
        super().__init__()
        model = state.frequencies
        self.filter = QLineEdit()
        self.status = ElidedLabel("muted")
        self.filter.setPlaceholderText(self.tr("Only words with these letters"))
        self.filter.setAccessibleName(self.filter.placeholderText())
        self.filter.setClearButtonEnabled(True)
        self.table = ReadingTable(model, self.tr("Word list"), [36, 10, 12], [0], _TEXT_SIZE)
        self.table.horizontalHeader().setSortIndicator(1, Qt.SortOrder.DescendingOrder)
        self.table.setSortingEnabled(True)
        self.save = _saver(self, model, "words.csv", state.save_frequencies)
        top = column(row(self.filter, self.save, stretch=self.filter), self.status, margins=_MARGINS, spacing=6)
        self.setLayout(column(top, self.table, stretch=self.table))
        self.setFocusProxy(self.filter)
        self.filter.textChanged.connect(model.set_filter)
        self.table.activated.connect(lambda index: self.chosen.emit(model.rows[index.row()].word))
        model.status_changed.connect(self.status.setText)

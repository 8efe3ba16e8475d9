"""The Vocabulary page: every piece, with search, filters and the details of one."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QMenu, QStackedWidget, QTabWidget, QWidget

from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.explain.vocabulary import KINDS
from inspector.backend.tokenizer.explain.vocabulary_search import COLUMNS
from inspector.viewmodels.common.fact_model import FactModel
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.links import PageLinks
from inspector.viewmodels.tokenizers.loaded import LoadedTokenizers
from inspector.viewmodels.tokenizers.vocabulary import VocabularyModel
from inspector.views.common import dialogs
from inspector.views.common.language_table import ReadingTable
from inspector.views.common.search_box import SearchBox
from inspector.views.common.theme import FollowsTextSize
from inspector.views.common.widgets import (
    ElidedLabel,
    FactTree,
    button,
    check_box,
    column,
    label,
    panel,
    row,
    splitter,
    without_mnemonics,
)
from inspector.views.vocabulary.difference import DifferenceView


class VocabularyPage(QWidget):
    def __init__(
        self, model: VocabularyModel, loaded_tokenizers: LoadedTokenizers, links: PageLinks, messages: Messages
    ) -> None:
        super().__init__()
        self._model = model
        self._loaded_tokenizers = loaded_tokenizers
        self._links = links
        self._messages = messages
        self.table = ReadingTable(model, self.tr("Vocabulary"), [7, 16, 16, 18, 9, 11, 10, 6], [1, 2], 1.1)
        header = self.table.horizontalHeader()
        self.table.stretch(COLUMNS.index("bytes"))
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.table.setSortingEnabled(True)
        self.table.selectionModel().currentRowChanged.connect(self._row_chosen)
        self.table.activated.connect(self._list_uses)
        self.status = ElidedLabel("muted")
        status = row(self.status, self._compare_button(), margins=(12, 0, 12, 4), stretch=self.status)
        self.changes = DifferenceView(model.changes, messages)
        self.changes.table.selectionModel().currentRowChanged.connect(self._change_chosen)
        self._stack = QStackedWidget()
        self._stack.addWidget(panel(column(self._filters(), status, self.table, stretch=self.table), "pane"))
        self._stack.addWidget(panel(column(self.changes), "pane"))
        whole = splitter("vocabulary", Qt.Orientation.Horizontal, (self._stack, 1), (self._side(), 0))
        whole.setSizes([930, 350])
        self.setLayout(column(whole))
        model.changes.changed.connect(self._show_changes)
        model.loaded.connect(self._show_scripts)
        model.searched.connect(self._show_current)
        model.current_changed.connect(self._show_current)
        model.query_cleared.connect(self._clear_filters)
        loaded_tokenizers.changed.connect(self._show_summary)
        self._show_summary()
        self._show_changes()
        if model.vocabulary:
            self._show_scripts()
            self._show_current()

    def _filters(self) -> QWidget:
        model = self._model
        self.search = SearchBox(self.tr("Text, an id, a range 10-20, a code point U+02B0, or bytes 0xCA"))
        self.search.changed.connect(
            lambda text, regex, case, accents: model.change(
                text=text, is_regex=regex, match_case=case, match_accents=accents
            )
        )
        self.search.field.returnPressed.connect(self._enter_table)
        self.kind = QComboBox()
        self.script = QComboBox()
        self.kind.setAccessibleName(self.tr("Kind"))
        self.kind.addItems([self.tr("All kinds"), *KINDS])
        self.kind.activated.connect(lambda at: model.change(kind=KINDS[at - 1] if at else None))
        self.script.setAccessibleName(self.tr("Script"))
        self.script.setMinimumContentsLength(10)
        self.script.setMaxVisibleItems(16)
        self.script.activated.connect(lambda at: model.change(script=self.script.itemText(at) if at else None))
        self.used = check_box(
            self.tr("Used"),
            lambda on: model.change(used_only=on),
            self.tr("Only pieces that occur in the open transcript"),
        )
        self.export = button(self.tr("Save as CSV…"), self._export, self.tr("Save the rows that are listed."))
        return panel(
            row(
                self.search,
                self.kind,
                self.script,
                self.used,
                self.export,
                margins=(12, 10, 12, 6),
                stretch=self.search,
            )
        )

    def _compare_button(self) -> QWidget:
        self.compare_menu = menu = QMenu(self)
        menu.aboutToShow.connect(self._list_others)
        tip = self.tr("List the pieces that were added, removed or renumbered since another tokenizer.")
        self.compare = button(self.tr("Compare with…"), tip=tip, style="link")
        self.compare.clicked.connect(lambda: menu.popup(self.compare.mapToGlobal(self.compare.rect().bottomLeft())))
        return self.compare

    def _list_others(self) -> None:
        changes = self._model.changes
        self.compare_menu.clear()
        for name, source in changes.others():
            self.compare_menu.addAction(without_mnemonics(name), partial(changes.compare_with, source))
        if self.compare_menu.isEmpty():
            self.compare_menu.addAction(self.tr("First add another tokenizer with the + above")).setEnabled(False)

    def _show_changes(self) -> None:
        before = self._stack.currentIndex()
        self._stack.setCurrentIndex(self._model.changes.old_source is not None)
        if self._stack.currentIndex() != before and self.isVisible():
            self.take_focus()

    def _change_chosen(self, index: QModelIndex) -> None:
        self._model.set_current(self._model.changes.new_id_at(index.row()))

    def _side(self) -> QWidget:
        self.heading = ElidedLabel()
        FollowsTextSize(self.heading, 1.7)
        self.uses = button("", self._list_uses, self.tr("List each place where the recogniser wrote this token."))
        self.to_encode = button(self.tr("Encode"), self._encode, self.tr("Open this token in Encode."))
        self._top = panel(
            row(self.heading, self.uses, self.to_encode, margins=(13, 8, 12, 4), spacing=6, stretch=self.heading)
        )
        self._top.hide()
        self.facts = FactTree(self._model.details, self.tr("Piece"), 14)
        self._summary = FactModel(self)
        self._summary.followed.connect(self._model.reveal)
        self.warnings = label(tone="warning", wrap=True)
        self.warnings.setContentsMargins(13, 8, 12, 0)
        self.summary = FactTree(self._summary, self.tr("Summary"), 16)
        self.side = QTabWidget()
        self.side.addTab(
            panel(column(self.warnings, self.summary, margins=(0, 6, 0, 0), stretch=self.summary)), self.tr("Summary")
        )
        self.side.addTab(panel(column(self._top, self.facts, stretch=self.facts)), self.tr("Piece"))
        return panel(column(self.side), "pane")

    def figure(self) -> QWidget:
        return self.changes.table if self._stack.currentIndex() else self.table

    def take_focus(self) -> None:
        if self._stack.currentIndex():
            self.changes.search.setFocus()
        else:
            self.search.start()

    def _enter_table(self) -> None:
        self.table.setFocus()
        self.table.go_to_row(0)

    def _row_chosen(self, index: QModelIndex) -> None:
        if index.isValid() and (id := self._model.id_at(index.row())) != self._model.current_id:
            self._model.set_current(id)

    def _show_current(self) -> None:
        model = self._model
        self.status.setText(model.status())
        self.table.setColumnHidden(COLUMNS.index("count"), not model.counts_apply)
        self.table.setColumnHidden(COLUMNS.index("score"), not (model.vocabulary and model.vocabulary.score_name))
        self.used.setVisible(model.counts_apply)
        if (number := model.current_row()) is not None:
            self.table.go_to_row(number)
            self.heading.setText(
                model.cell(number, COLUMNS.index("text")) or model.cell(number, COLUMNS.index("piece"))
            )
            self.side.setCurrentIndex(1)
        uses = model.query.uses.get(-1 if model.current_id is None else model.current_id, 0)
        self.uses.setText(self.tr("Show {}").format(counted(uses, "use")))
        self.uses.setVisible(uses > 0)
        self._top.setVisible(model.current_id is not None)

    def _show_scripts(self) -> None:
        assert self._model.vocabulary
        self.script.clear()
        self.script.addItems([self.tr("All scripts"), *filter(None, self._model.vocabulary.scripts)])
        self.script.setCurrentText(self._model.query.script or "")

    def _show_summary(self) -> None:
        if summary := self._loaded_tokenizers.current:
            self._summary.fill(summary.facts)
            self.warnings.setText("\n\n".join(summary.warnings))
            self.warnings.setVisible(bool(summary.warnings))

    def _clear_filters(self) -> None:
        with QSignalBlocker(self.search), QSignalBlocker(self.used):
            self.search.field.clear()
            self.used.setChecked(False)
        self.kind.setCurrentIndex(0)
        self.script.setCurrentIndex(0)

    def _list_uses(self) -> None:
        if self._model.current_id is not None:
            self._links.list_uses(self._model.current_id)

    def _encode(self) -> None:
        if self._model.current_id is not None:
            self._links.encode([self._model.current_id])

    def _export(self) -> None:
        def save(path: Path) -> None:
            self._model.export(
                path,
                lambda rows: self._messages.tell(self.tr("{} saved in {}.").format(counted(rows, "piece"), path)),
            )

        dialogs.ask_where_to_save(self, self.tr("Save the pieces"), Path("vocabulary.csv"), self.tr("CSV"), save)

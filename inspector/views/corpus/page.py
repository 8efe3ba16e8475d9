"""The Corpus page: a folder's recordings, its concordance and its words."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QStyleOptionViewItem, QWidget

from inspector.viewmodels.common.table import Index
from inspector.viewmodels.corpus.recordings import NAME
from inspector.viewmodels.corpus.state import CorpusState
from inspector.viewmodels.findings.planner import Planner
from inspector.viewmodels.replacing.proposals import ProposalModel
from inspector.viewmodels.replacing.replacer import Replacer
from inspector.views.common.language_table import ReadingDelegate, ReadingTable
from inspector.views.common.reading_menu import ReadAsButton
from inspector.views.common.theme import scaled_font
from inspector.views.common.widgets import ElidedLabel, Tabs, button, column, label, panel, row
from inspector.views.corpus.panes import ConcordancePane, WordsPane
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import CommandId


class _NameDelegate(ReadingDelegate):
    """Names differ at both ends, whereas a note is read from its start."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideMiddle


class CorpusPage(QStackedWidget):
    """A welcome while no folder is open, and otherwise its recordings, concordance and word list."""

    def __init__(
        self, corpus: CorpusState, replacements: ProposalModel, replacer: Replacer, planner: Planner, actions: Actions
    ) -> None:
        super().__init__()
        self._state = corpus
        self._planner = planner
        self._model = corpus.table
        self.table = ReadingTable(
            self._model, self.tr("Recordings"), [30, 7, 15, 9, 7, 7, 14, 20, 8], [NAME], delegate=_NameDelegate
        )
        self.table.horizontalHeader().setSortIndicator(NAME, Qt.SortOrder.AscendingOrder)
        self.table.setSortingEnabled(True)
        self.table.activated.connect(lambda index: self._state.open_file(index.row()))
        self.concordance = ConcordancePane(self._state, replacements, replacer)
        self.words = WordsPane(self._state)
        self.tabs = Tabs()
        self.tabs.addTab(self.table, self.tr("Recordings"))
        self.tabs.addTab(self.concordance, self.tr("Concordance"))
        self.tabs.addTab(self.words, self.tr("Word list"))
        self.addWidget(self._welcome(actions))
        self.addWidget(
            panel(column(self._title_bar(actions), self._plan_bar(actions), self.tabs, stretch=self.tabs), "pane")
        )
        self.words.chosen.connect(self._look_up)
        self.tabs.currentChanged.connect(self._count_words)
        self._model.listed.connect(self._show_corpus)
        self._model.status_changed.connect(self._show_status)
        planner.changed.connect(self._show_plan)
        if self._model.corpus:
            self._show_corpus()
            self._show_status()
            self._show_plan()

    def _welcome(self, actions: Actions) -> QWidget:
        self.opener = button(self.tr("Open a folder…"), actions[CommandId.OPEN_FOLDER].trigger, style="primary")
        title = label(self.tr("Drop a folder of transcripts here"), size=1.7, bold=True)
        about = label(
            self.tr("See which recordings most need a listen, search all of them, and export them at once."), "muted"
        )
        for each in (title, about):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        return panel(column(None, title, about, row(None, self.opener, None), None, spacing=14), "pane")

    def _title_bar(self, actions: Actions) -> QWidget:
        self.name = ElidedLabel()
        self.status = ElidedLabel("muted")
        self.name.setFont(scaled_font(1.1, bold=True))
        self.carry_on = button(self.tr("Continue"), self._model.carry_on, self.tr("Fill in the rest of the table"))
        self.again = button(
            self.tr("Read again"), lambda: self._model.reread(afresh=True), self.tr("Without the remembered figures")
        )
        self.export = button(self.tr("Export all…"), actions[CommandId.EXPORT_CORPUS].trigger)
        self.read_as = ReadAsButton(self._model.reading_menu, self.tr("The tiers, format and encoding of all files"))
        self.plan = button(self.tr("Plan your listening…"), actions[CommandId.PLAN].trigger)
        self.sample = button(
            self.tr("Error rate"), actions[CommandId.SAMPLE].trigger, self.tr("Check a random sample of all the files")
        )
        buttons = self.carry_on, self.read_as, self.again, self.plan, self.sample, self.export
        return panel(row(self.name, self.status, None, *buttons, margins=(12, 8, 12, 2), spacing=10))

    def _plan_bar(self, actions: Actions) -> QWidget:
        self.plan_status = ElidedLabel("muted")
        self.listen = button(self.tr("Hear the next stretch"), actions[CommandId.NEXT_FINDING].trigger, style="link")
        self._plan_line = panel(row(self.plan_status, self.listen, None, margins=(12, 0, 12, 0), spacing=10))
        self._plan_line.hide()
        return self._plan_line

    def _show_plan(self) -> None:
        self._plan_line.setVisible(self._planner.is_for_corpus)
        if self._planner.is_for_corpus:
            self.plan_status.setText(self.tr("Plan: {}").format(self._planner.status))

    def figure(self) -> QWidget:
        return self.tabs.currentWidget()

    def take_focus(self) -> None:
        if not self._model.corpus:
            self.opener.setFocus()
        elif self.tabs.currentWidget() is self.table:
            self.table.setFocus()
            self.table.go_to_row(self._state.open_row or 0)
        else:
            self.tabs.currentWidget().setFocus()

    def start_search(self) -> None:
        self.tabs.setCurrentWidget(self.concordance)
        self.concordance.box.start()

    def start_replacing(self) -> None:
        self.start_search()
        self.concordance.replacing.setChecked(True)

    def _look_up(self, word: str) -> None:
        self.tabs.setCurrentWidget(self.concordance)
        self.concordance.look_up(word)

    def _count_words(self) -> None:
        if self.tabs.currentWidget() is self.words:
            self._state.frequencies.count()

    def _show_corpus(self) -> None:
        assert self._model.corpus
        self.setCurrentIndex(1)
        self.read_as.refresh()
        self.name.setText(self._model.corpus.folder.name)
        self._count_words()
        if self.isVisible():
            self.take_focus()

    def _show_status(self) -> None:
        if self._model.corpus:
            self.status.setText(self._model.status() if self._model.size() else self.tr("It holds no transcripts."))
            self.carry_on.setVisible(self._model.is_paused)

"""The commonest confusions with their examples, and the rates by speaker and recording."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTabWidget, QWidget

from inspector.viewmodels.common.table import TableModel
from inspector.viewmodels.compare.tables import Breakdown, ConfusionsModel
from inspector.views.common.language_table import ReadingTable
from inspector.views.common.widgets import Table, column, label, panel, row, splitter


def _table(model: TableModel, name: str, widths: list[int], reading: tuple[int, ...], size: float = 1) -> Table:
    table = ReadingTable(model, name, widths, reading, size)
    table.stretch(*reading)
    return table


class BreakdownPane(QWidget):
    def __init__(self, breakdown: Breakdown, name: str) -> None:
        super().__init__()
        self._breakdown = breakdown
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(self.tr("Confusions and rates"))
        self.words = self._confusions(breakdown.words, self.tr("Words"), self.tr("The commonest confusions of words"))
        self.graphemes = self._confusions(
            breakdown.graphemes, self.tr("Graphemes"), self.tr("The commonest confusions of letters with their marks")
        )
        self.marks = self._confusions(
            breakdown.marks, self.tr("Tone, diacritics"), self.tr("Words that differ in tone or diacritics alone")
        )
        self.marks.hideColumn(3)
        self.speakers = _table(breakdown.speakers, self.tr("Rates by speaker"), [10, 6, 6, 6, 13], (0,))
        self.recordings = _table(breakdown.recordings, self.tr("Rates by recording"), [10, 6, 6, 6, 13], (0,))
        about = self.tr("Errors by tokens per word, and on letters that the tokenizer cannot write")
        self.word_costs = Table(breakdown.word_costs, about, [10, 6, 6, 6])
        self.word_costs.horizontalHeader().setStretchLastSection(False)
        self.word_costs.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tabs.setTabToolTip(self.tabs.addTab(self.word_costs, self.tr("Tokens")), about)
        self.tabs.addTab(self.speakers, self.tr("Speakers"))
        self.tabs.addTab(self.recordings, self.tr("Recordings"))
        for signal in (self.recordings.clicked, self.recordings.activated):
            signal.connect(lambda index: breakdown.choose_recording(index.row()))
        self.examples = _table(breakdown.examples, self.tr("Examples"), [7], (1, 2), 1.05)
        for signal in (self.examples.clicked, self.examples.activated):
            signal.connect(lambda index: breakdown.choose_example(index.row()))
        self._invitation = label(tone="muted")
        heading = row(label(self.tr("Examples"), bold=True), self._invitation, None, margins=(10, 6, 10, 0))
        self._below = panel(column(heading, self.examples, stretch=self.examples), "pane")
        split = splitter(
            f"{name}-examples", Qt.Orientation.Vertical, (panel(column(self.tabs), "pane"), 3), (self._below, 2)
        )
        split.setSizes([240, 150])
        self.setLayout(column(split))
        self.tabs.currentChanged.connect(self._on_tab)
        breakdown.examples.modelReset.connect(self._invite)
        breakdown.changed.connect(self._show)
        self._show()

    def _confusions(self, model: ConfusionsModel, title: str, name: str) -> Table:
        table = _table(model, name, [6, 10, 10, 13], (1, 2), 1.2)
        self.tabs.setTabToolTip(self.tabs.addTab(table, title), name)
        table.selectionModel().selectionChanged.connect(partial(self._list, table))
        table.activated.connect(lambda: self._breakdown.choose_example(0))
        return table

    def _list(self, table: Table, *_: object) -> None:
        model = table.model()
        chosen = table.selectionModel().selection()
        if isinstance(model, ConfusionsModel):
            self._breakdown.list_examples(model, chosen.first().top() if chosen.count() else -1)

    def _on_tab(self) -> None:
        table = self.tabs.currentWidget()
        self._below.setVisible(table in (self.words, self.graphemes, self.marks))
        if isinstance(table, Table):
            self._list(table)

    def _invite(self) -> None:
        has_some = self._breakdown.examples.size()
        self._invitation.setText(self.tr("Click one to go there") if has_some else self.tr("Choose a confusion above"))

    def _show(self) -> None:
        for table in (self.marks, self.word_costs, self.speakers, self.recordings):
            self.tabs.setTabVisible(self.tabs.indexOf(table), table.model().rowCount() > 0)
        self.examples.setColumnHidden(0, not self._breakdown.examples.columns[0].title)
        self._invite()

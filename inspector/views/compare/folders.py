"""The rates of each file in a folder, and the confusions of them all."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from inspector.viewmodels.compare import summary
from inspector.viewmodels.compare.folders import NAME
from inspector.viewmodels.compare.state import Comparer
from inspector.views.common.language_table import ReadingTable
from inspector.views.common.widgets import button, check_box, column, icon_button, label, panel, row, splitter
from inspector.views.compare.summary import SummaryView
from inspector.views.compare.tables import BreakdownPane


class FoldersView(QWidget):
    def __init__(self, comparer: Comparer, choose: Callable[[], object]) -> None:
        super().__init__()
        self._comparer = comparer
        folders = comparer.folders
        self.punctuation = check_box(self.tr("Count punctuation"), comparer.set_keep_punctuation)
        self.closer = icon_button("close", self.tr("Stop comparing the folders"), folders.close)
        other = button(self.tr("Two other folders…"), choose)
        hint = label(self.tr("Enter or a double click sets a file beside its reference."), "muted")
        bar = panel(row(other, hint, None, self.punctuation, self.closer, margins=(12, 5, 8, 5), spacing=12), "header")
        self.again = button(self.tr("Score again"), folders.again, self.tr("After you have made corrections"), "link")
        self.summary = SummaryView(self.again)
        self.files = ReadingTable(folders.files, self.tr("Rates by file"), [20, 6, 6, 7, 13], [NAME])
        self.files.horizontalHeader().setSortIndicator(NAME, Qt.SortOrder.AscendingOrder)
        self.files.setSortingEnabled(True)
        self.files.activated.connect(lambda index: folders.open_row(index.row()))
        self.breakdown = BreakdownPane(folders.breakdown, "compare-folders")
        self.breakdown.examples.set_widths([11])
        below = splitter("compare-folders", Qt.Orientation.Horizontal, (self.files, 1), (self.breakdown, 0))
        below.setSizes([760, 520])
        ruled = panel(column(below, margins=(0, 1, 0, 0)), "bar")
        self.setLayout(column(bar, self.summary, ruled, stretch=ruled))
        folders.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        if self._comparer.folders.in_view:
            self.summary.fill(summary.folder_summary(self._comparer.folders))
            self.punctuation.setChecked(self._comparer.keep_punctuation)

"""Two vocabularies side by side, in the place of the list of pieces."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.explain.vocabulary_difference import CHANGE_KINDS
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.tokenizers.vocabulary_difference import DifferenceModel
from inspector.views.common import dialogs
from inspector.views.common.language_table import ReadingTable
from inspector.views.common.widgets import button, column, icon_button, label, row


class DifferenceView(QWidget):
    def __init__(self, model: DifferenceModel, messages: Messages) -> None:
        super().__init__()
        self._model = model
        self._messages = messages
        self.search = QLineEdit(placeholderText=self.tr("Text or an id"), clearButtonEnabled=True)
        self.search.setAccessibleName(self.tr("Search the changes"))
        self.search.textChanged.connect(model.set_search)
        self.kind = QComboBox()
        self.kind.setAccessibleName(self.tr("Kind of change"))
        self.kind.addItems([self.tr("All changes"), self.tr("Added"), self.tr("Removed"), self.tr("Renumbered")])
        self.kind.activated.connect(lambda at: model.set_change(CHANGE_KINDS[at - 1] if at else None))
        self.swap = button(self.tr("Swap"), model.swap, self.tr("Take the old tokenizer for the new one."))
        self.export = button(self.tr("Save as CSV…"), self._export, self.tr("Save the rows that are listed."))
        self.closer = icon_button("close", self.tr("Stop comparing"), lambda: model.compare_with(None))
        self.summary = label(wrap=True)
        self.summary.setContentsMargins(12, 0, 12, 6)
        self.table = ReadingTable(model, self.tr("Changes to the vocabulary"), [12, 16, 16, 8, 8], [1, 2], 1.1)
        self.table.stretch(1, 2)
        controls = self.search, self.kind, self.swap, self.export, self.closer
        top = row(*controls, margins=(12, 10, 12, 6), stretch=self.search)
        self.setLayout(column(top, self.summary, self.table, stretch=self.table))
        model.changed.connect(lambda: self.summary.setText(model.summary()))
        self.summary.setText(model.summary())

    def _export(self) -> None:
        def save(path: Path) -> None:
            self._model.save(
                path, lambda rows: self._messages.tell(self.tr("{} saved in {}.").format(counted(rows, "change"), path))
            )

        dialogs.ask_where_to_save(self, self.tr("Save the changes"), Path("changes.csv"), self.tr("CSV"), save)

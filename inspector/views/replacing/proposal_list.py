"""A list of changes to tick and listen through."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from inspector.backend.text.wording import counted
from inspector.viewmodels.replacing.proposals import CHANGE, TIER, ProposalModel
from inspector.views.common import dialogs
from inspector.views.common.hit_delegate import ReadingHitDelegate
from inspector.views.common.language_table import ReadingTable
from inspector.views.common.widgets import ElidedLabel, button, column, row

_TEXT_SIZE = 1.1


class _TickTable(ReadingTable):
    """Space ticks the current line, whichever of its cells was clicked. Going to a line plays it."""

    def __init__(self, model: ProposalModel, name: str, name_width: int) -> None:
        super().__init__(model, name, [name_width, 6, 30, 11], [CHANGE], _TEXT_SIZE, ReadingHitDelegate)
        self._proposals = model
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.stretch(CHANGE)
        self.clicked.connect(lambda index: model.play(index.row()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        if event.key() == Qt.Key.Key_Space:
            self._proposals.toggle(before)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._proposals.play(before)
        else:
            super().keyPressEvent(event)
            if self.currentIndex().row() != before:
                self._proposals.play(self.currentIndex().row())


class ProposalList(QWidget):
    """The changes, and under them the button that makes those that are ticked."""

    def __init__(self, model: ProposalModel, name_width: int) -> None:
        """The width of the recordings' names is in characters."""
        super().__init__()
        self._model = model
        self.table = _TickTable(model, self.tr("Changes to tick"), name_width)
        self.all = QCheckBox(self.tr("All"))
        self.status = ElidedLabel("muted")
        self.details = button("", self._show_details, style="link")
        self.apply = button(self.tr("Replace the ticked"), model.apply, style="primary")
        below = row(self.all, self.status, self.details, self.apply, margins=(12, 6, 12, 6), stretch=self.status)
        self.setLayout(column(self.table, below, stretch=self.table))
        self.setFocusProxy(self.table)
        self.all.clicked.connect(model.tick_all)
        model.changed.connect(self._follow)
        model.modelReset.connect(lambda: self.table.setColumnHidden(TIER, not model.has_notes))
        self.table.hideColumn(TIER)
        self._follow()

    def start(self) -> None:
        """Take the keyboard, on the first line."""
        self.table.setFocus()
        self.table.go_to_row(0)

    def _follow(self) -> None:
        model = self._model
        self.all.setEnabled(model.size() > 0)
        self.all.setChecked(0 < model.size() == len(model.ticked))
        self.status.setText(model.status())
        self.details.setText(counted(len(model.details), "warning") + "…")
        self.details.setVisible(bool(model.details))
        self.apply.setEnabled(model.can_apply)

    def _show_details(self) -> None:
        dialogs.show_lines(self, self.tr("Files that need a look"), self._model.details)

"""A search field with its three switches."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from inspector.views.common.widgets import row


class SearchBox(QWidget):
    changed = Signal(str, bool, bool, bool)  # the text; is a regular expression; match case; match accents

    def __init__(self, placeholder: str) -> None:
        super().__init__()
        self.field = QLineEdit()
        self.field.setPlaceholderText(placeholder)
        self.field.setAccessibleName(self.tr("Search"))
        self.field.setClearButtonEnabled(True)
        self.field.textChanged.connect(self._emit)
        self.regex = self._switch(".*", self.tr("Regular expression"))
        self.case = self._switch("Aa", self.tr("Match case"))
        self.accents = self._switch("é≠e", self.tr("Match accents and tone marks"))
        self.setLayout(row(self.field, self.case, self.accents, self.regex, spacing=3, stretch=self.field))

    def query(self) -> tuple[str, bool, bool, bool]:
        return self.field.text(), self.regex.isChecked(), self.case.isChecked(), self.accents.isChecked()

    def start(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def _switch(self, text: str, title: str) -> QToolButton:
        switch = QToolButton()
        switch.setText(text)
        switch.setToolTip(title)
        switch.setAccessibleName(title)
        switch.setCheckable(True)
        switch.setMinimumWidth(30)
        switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        switch.toggled.connect(self._emit)
        return switch

    def _emit(self) -> None:
        self.changed.emit(*self.query())

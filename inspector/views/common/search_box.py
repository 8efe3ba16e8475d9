"""A search field with its switches."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from inspector.backend.transcript.search import TextQuery
from inspector.views.common.widgets import row


class SearchBox(QWidget):
    """A search field with switches for case, accents and regular expressions."""

    changed = Signal(str, bool, bool, bool)  # the text; is a regular expression; match case; match accents

    def __init__(self, placeholder: str) -> None:
        super().__init__()
        self.field = QLineEdit()
        self.field.setPlaceholderText(placeholder)
        self.field.setAccessibleName(self.tr("Search"))
        self.field.setClearButtonEnabled(True)
        self.field.textChanged.connect(self._emit)
        self.case = self._switch("Aa", self.tr("Match case"))
        self.accents = self._switch("é≠e", self.tr("Match accents and tone marks"))
        self.regex = self._switch(".*", self.tr("Regular expression"))
        self._row = row(self.field, self.case, self.accents, self.regex, spacing=3, stretch=self.field)
        self.setLayout(self._row)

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


class TextSearchBox(SearchBox):
    """The search field for running text, which also has a switch for whole words."""

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholder)
        self.whole_words = self._switch(self.tr("Word"), self.tr("Match whole words only"))
        self._row.insertWidget(self._row.indexOf(self.regex), self.whole_words)
        QWidget.setTabOrder(self.accents, self.whole_words)

    def text_query(self) -> TextQuery:
        """What the field and its switches ask for."""
        return TextQuery(*self.query(), whole_words=self.whole_words.isChecked())

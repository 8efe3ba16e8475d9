"""Buttons for the user's own letters, and a chart of the IPA."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QLineEdit, QListView, QListWidget, QListWidgetItem, QToolButton, QWidget

from inspector.backend.text.characters import visible
from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.review.letters import Letters
from inspector.viewmodels.review.text_input import TextInput
from inspector.views.common.theme import THEME, reading_font, scaled_font
from inspector.views.common.widgets import ElidedLabel, column, label, row, without_mnemonics
from inspector.views.review.typing_field import TypingField

_ON_THE_BAR = 9  # as many as have a key
_COLUMNS = 18


class LetterPalette(QWidget):
    def __init__(self, letters: Letters, text_input: TextInput, field: TypingField) -> None:
        super().__init__()
        self._letters = letters
        self._text_input = text_input
        self._field = field
        self.buttons = [self._button(partial(self._insert_own, at)) for at in range(_ON_THE_BAR)]
        for at, each in enumerate(self.buttons):
            each.setFont(scaled_font(1.15))
            QShortcut(QKeySequence(f"Alt+{at + 1}"), self).activated.connect(each.click)
        more = self._button(self.show_all)
        more.setText(self.tr("IPA…"))
        more.setToolTip(self.tr("More letters, and your own"))
        self.setLayout(row(*self.buttons, more, spacing=0))
        self._letters.changed.connect(self._show_own)
        self._show_own()

    def show_all(self) -> None:
        popup = QFrame(self, Qt.WindowType.Popup)
        popup.setObjectName("boxed")
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        chart = self._chart()
        name = ElidedLabel("muted")
        own = QLineEdit(self._letters.own_text)
        own.setAccessibleName(self.tr("Your letters"))
        own.setToolTip(self.tr("With spaces between them. The first nine go on the bar."))
        if self._letters.are_from_corpus:
            own.setReadOnly(True)
            own.setToolTip(self.tr("These are the corpus's letters. Change them under File, Corpus settings."))
        own.textEdited.connect(self._letters.set_own)
        own.returnPressed.connect(popup.close)
        chart.currentItemChanged.connect(
            lambda item: name.setText(self._letters.name_of(item.data(Qt.ItemDataRole.UserRole)) if item else "")
        )
        chart.setCurrentRow(0)
        search = QLineEdit()
        search.setAccessibleName(self.tr("Find a letter by its name"))
        search.setPlaceholderText(self.tr("Find by name, such as “open e” or “tilde”"))
        search.textEdited.connect(partial(self._narrow, chart))
        search.returnPressed.connect(lambda: choose(chart.currentItem()))
        QShortcut(QKeySequence("Down"), search, chart.setFocus, context=Qt.ShortcutContext.WidgetShortcut)

        def choose(item: QListWidgetItem | None) -> None:
            if item and popup.isVisible():  # some styles take one click for both signals
                popup.close()
                self._insert(item.data(Qt.ItemDataRole.UserRole))

        chart.itemClicked.connect(choose)
        chart.itemActivated.connect(choose)
        whose = self.tr("The corpus's letters") if self._letters.are_from_corpus else self.tr("Your letters")
        popup.setLayout(column(search, chart, name, row(label(whose), own), margins=(10, 10, 10, 10), spacing=6))
        popup.adjustSize()
        corner = self.mapToGlobal(self.rect().topRight()) - popup.rect().bottomRight()
        corner.setX(max(corner.x(), self.window().geometry().left()))
        popup.move(corner)
        popup.show()
        search.setFocus()

    def _narrow(self, chart: QListWidget, query: str) -> None:
        items = [chart.item(at) for at in range(chart.count())]
        for item in items:
            item.setHidden(not self._letters.answers_to(item.data(Qt.ItemDataRole.UserRole), query))
        chart.setCurrentRow(next((at for at, item in enumerate(items) if not item.isHidden()), -1))

    def _chart(self) -> QListWidget:
        chart = QListWidget()
        letters = list(dict.fromkeys([*self._letters.own, *self._letters.ipa]))
        chart.setAccessibleName(self.tr("Letters"))
        chart.setFont(reading_font(1.7 / THEME.text_scale))
        chart.setViewMode(QListView.ViewMode.IconMode)
        chart.setMovement(QListView.Movement.Static)
        side = chart.fontMetrics().height() + 6
        chart.setGridSize(QSize(side, side))
        chart.setFixedSize(side * _COLUMNS + 16, side * min(-(-len(letters) // _COLUMNS), 10) + 4)
        for letter in letters:
            item = QListWidgetItem(visible(letter), chart)
            item.setData(Qt.ItemDataRole.UserRole, letter)
            item.setSizeHint(QSize(side, side))
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            item.setToolTip(plain_tip(self._letters.name_of(letter)))
        return chart

    @staticmethod
    def _button(clicked: object) -> QToolButton:
        made = QToolButton()
        made.setObjectName("letter")
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the caret must stay in the text
        made.clicked.connect(clicked)
        return made

    def _show_own(self) -> None:
        for at, each in enumerate(self.buttons):
            letter = "".join(self._letters.own[at : at + 1])
            each.setHidden(not letter)
            each.setText(without_mnemonics(visible(letter)))
            each.setAccessibleName(self._letters.name_of(letter))
            each.setToolTip(plain_tip(f"{self._letters.name_of(letter)}  (Alt+{at + 1})"))

    def _insert_own(self, at: int, *_: object) -> None:
        self._insert("".join(self._letters.own[at : at + 1]))

    def _insert(self, letter: str) -> None:
        if letter and not self._text_input.field:
            self._text_input.start()
        if letter and self._text_input.field:
            self._field.setFocus()
            self._field.insertPlainText(letter)

"""Buttons for the user's own letters, and one for the IPA's chart."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QToolButton, QWidget

from inspector.backend.text import ipa
from inspector.backend.text.characters import visible
from inspector.viewmodels.common.keymap import shown
from inspector.viewmodels.common.system_keys import on_this_system
from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.review.letters import Letters
from inspector.viewmodels.review.text_input import TextInput
from inspector.views.common.theme import scaled_font
from inspector.views.common.widgets import row, without_mnemonics
from inspector.views.review.typing_field import TypingField

_ON_THE_BAR = 9  # as many as have a key


def _key_of(at: int) -> str:
    return on_this_system(f"Alt+{at + 1}")


class LetterPalette(QWidget):
    def __init__(self, letters: Letters, text_input: TextInput, field: TypingField) -> None:
        super().__init__()
        self._letters = letters
        self._text_input = text_input
        self._field = field
        self.buttons = [self._button(partial(self._insert_own, at)) for at in range(_ON_THE_BAR)]
        for at, each in enumerate(self.buttons):
            each.setFont(scaled_font(1.15))
            QShortcut(QKeySequence(_key_of(at)), self).activated.connect(each.click)
        more = self._button(self.show_all)
        more.setText(self.tr("IPA…"))
        more.setToolTip(self.tr("More letters, and your own"))
        self.setLayout(row(*self.buttons, more, spacing=0))
        self._letters.changed.connect(self._show_own)
        self._show_own()

    def show_all(self) -> None:
        from inspector.views.review.ipa_chart import IpaChart

        popup = IpaChart(self._letters, self)
        popup.chosen.connect(self._insert)
        corner = self.mapToGlobal(self.rect().topRight()) - popup.rect().bottomRight()
        screen = self.screen().availableGeometry()
        popup.move(max(corner.x(), screen.left()), max(corner.y(), screen.top()))
        popup.show()
        popup.search.setFocus()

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
            each.setAccessibleName(ipa.name_of(letter))
            each.setToolTip(plain_tip(f"{ipa.name_of(letter)}  ({shown(_key_of(at))})"))

    def _insert_own(self, at: int, *_: object) -> None:
        self._insert("".join(self._letters.own[at : at + 1]))

    def _insert(self, letter: str) -> None:
        if letter and not self._text_input.field:
            self._text_input.start()
        if letter and self._text_input.field:
            self._field.setFocus()
            self._field.insertPlainText(letter)

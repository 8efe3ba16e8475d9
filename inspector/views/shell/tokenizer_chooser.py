"""The choice among the open tokenizers."""

from PySide6.QtWidgets import QComboBox, QToolButton, QWidget

from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.tokenizers.choice import TokenizerChoice
from inspector.views.common.widgets import icon_button, label, row
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import WAYS_TO_ADD_A_TOKENIZER


class TokenizerChooser(QWidget):
    """A list of them, and a button that adds one. `length` is the list's width in characters."""

    def __init__(self, choice: TokenizerChoice, actions: Actions, length: int) -> None:
        super().__init__()
        self._choice = choice
        self._role = label(self.tr("Tokenizer"), "muted")
        self.box = QComboBox()
        self.box.setPlaceholderText(self.tr("None"))
        self.box.setModel(choice.loaded)
        self.box.setAccessibleName(self.tr("Tokenizer"))
        self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.box.setMinimumContentsLength(length)
        self.box.activated.connect(choice.choose)
        adder = icon_button("add", self.tr("Add a tokenizer"))
        adder.setMenu(actions.menu_of(WAYS_TO_ADD_A_TOKENIZER, self))
        adder.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setLayout(row(self._role, self.box, adder, spacing=6, stretch=self.box))
        choice.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.box.setCurrentIndex(self._choice.row)
        if self._choice.is_for_transcript:
            self._role.setText(self.tr("Read with"))
            use = self.tr("This transcript is read with this one.")
        else:
            self._role.setText(self.tr("Tokenizer"))
            use = self.tr("This page shows this one.")
        term = self.tr("A tokenizer holds a recogniser's rules for cutting text into tokens.")
        self.box.setToolTip(plain_tip(f"{term} {use}"))

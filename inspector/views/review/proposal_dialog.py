"""The text that a local model proposes, to be heard, mended and accepted or not."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from inspector.backend.text.wording import shortened
from inspector.viewmodels.model.proposal import Proposal
from inspector.views.common.theme import reading_font
from inspector.views.common.widgets import column, label


class _Text(QPlainTextEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()  # for the dialog's button
        else:
            super().keyPressEvent(event)


class ProposalDialog(QDialog):
    """It opens at once, so that it never takes the keys from under the user when the model is done."""

    def __init__(self, window: QWidget, proposal: Proposal) -> None:
        super().__init__(window)
        assert proposal.place, "only opened for a proposal"
        self._proposal = proposal
        self.setWindowTitle(self.tr("Proposed text for {}").format(proposal.where))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.about = label(self.tr("The local model is listening…"), wrap=True)
        self.text = _Text()
        self.text.setAccessibleName(self.tr("Proposed text"))
        self.text.setFont(reading_font())
        self.text.setTabChangesFocus(True)
        self.text.setReadOnly(True)
        now = proposal.place.text
        replaces = self.tr("It would replace “\u2068{}\u2069”.").format(shortened(now, 200))
        effect = label(replaces if now else self.tr("It would become a new segment."), "muted", wrap=True)

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        again = buttons.addButton(self.tr("&Play again"), QDialogButtonBox.ButtonRole.ResetRole)
        again.setAutoDefault(False)
        self.go = buttons.addButton(self.tr("Accept"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setProperty("primary", True)
        self.go.setEnabled(False)
        self.setLayout(
            column(self.about, self.text, effect, buttons, margins=(18, 18, 18, 14), spacing=10, stretch=self.text)
        )
        self.resize(560, 250)

        again.clicked.connect(proposal.play)
        buttons.accepted.connect(lambda: proposal.accept(self.text.toPlainText()))
        buttons.rejected.connect(self.reject)
        self.rejected.connect(proposal.end)
        self.text.textChanged.connect(lambda: self.go.setEnabled(bool(self.text.toPlainText().strip())))
        proposal.arrived.connect(self._show)
        proposal.ended.connect(self.accept)

    def _show(self, text: str) -> None:
        guess = self.tr("This is the local model's guess. Mend it here if need be.")
        self.about.setText(guess if text else self.tr("The local model hears no words here."))
        self.text.setReadOnly(False)
        self.text.appendPlainText(text)
        self.text.setFocus()

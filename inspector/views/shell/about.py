"""The version, and the licences of the program and of all that comes with it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QPlainTextEdit, QWidget

import inspector
from inspector.backend.base import licences
from inspector.viewmodels.common.table import Column, RowsModel
from inspector.views.common.theme import icon
from inspector.views.common.widgets import Table, column, label, panel, row


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("About Token Inspector"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        notices = licences.notices()
        model = RowsModel([Column(self.tr("Part")), Column(self.tr("Licence"))], self)
        model.fill(notices)
        self.table = Table(model, self.tr("Parts and their licences"), [22])
        self.table.setObjectName("boxed")
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(self.tr("The text of the licence"))
        self.table.selectionModel().currentRowChanged.connect(lambda at: self.text.setPlainText(notices[at.row()].text))
        self.table.go_to_row(0)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        parts = row(self.table, self.text, stretch=self.text)
        self.table.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * 44)
        self.setLayout(column(self._heading(), parts, buttons, margins=(14, 14, 14, 14), spacing=12, stretch=parts))
        self.resize(1000, 580)

    def _heading(self) -> QWidget:
        picture = QLabel()
        picture.setPixmap(icon("app").pixmap(64))
        privacy = self.tr(
            "Your files never leave this computer. The network is used only to fetch public tokenizers, "
            "and a model if you ask for one."
        )
        words = column(
            label(self.tr("Token Inspector {}").format(inspector.__version__), size=1.5, bold=True),
            label(self.tr("Review speech-recogniser output down to its tokens."), wrap=True),
            label(privacy, "muted", wrap=True),
            spacing=4,
        )
        return panel(row(picture, words, spacing=14, stretch=words))

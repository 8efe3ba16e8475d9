"""Choosing a local model and its language."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from inspector.viewmodels.common.jobs import Jobs
from inspector.viewmodels.model.choice import LocalModel
from inspector.viewmodels.model.picker import ModelPicker
from inspector.views.common import dialogs
from inspector.views.common.widgets import button, column, label, row, set_tone


class ModelDialog(QDialog):
    """Its button says what comes next: using the model, looking up its size, or fetching that much."""

    def __init__(self, window: QWidget, model: LocalModel, jobs: Jobs) -> None:
        super().__init__(window)
        self._picker = picker = ModelPicker(model, jobs, self)
        self.setWindowTitle(self.tr("Choose a local model"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.source = _editable(self.tr("Model"), picker.names, picker.source, self.tr("Such as openai/whisper-base"))
        self.language = _editable(
            self.tr("Language"), picker.languages, picker.language, self.tr("As the file says, or as it sounds")
        )
        folder = button(self.tr("Folder…"), self._ask_for_folder, self.tr("A Whisper of your own"))
        folder.setAutoDefault(False)
        self.about = label(tone="muted", wrap=True)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.about.setMinimumHeight(3 * self.about.fontMetrics().lineSpacing())

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.none = buttons.addButton(self.tr("Use no model"), QDialogButtonBox.ButtonRole.ResetRole)
        self.none.setAutoDefault(False)
        self.none.setVisible(picker.can_stop)
        self.go = buttons.addButton("", QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setProperty("primary", True)

        form = QFormLayout()
        form.setSpacing(8)
        form.addRow(self.tr("Model"), row(self.source, folder, stretch=self.source))
        form.addRow(self.tr("Language"), self.language)
        purpose = self.tr(
            "A Whisper model times and scores the words that are there, and proposes text for short stretches. "
            "It listens on this computer: your recordings go nowhere."
        )
        parts = label(purpose, wrap=True), form, self.about, buttons
        self.setLayout(column(*parts, margins=(18, 18, 18, 14), spacing=12, stretch=self.about))
        width = 75 * self.fontMetrics().averageCharWidth()
        self.resize(width, self.heightForWidth(width))

        self.source.currentTextChanged.connect(picker.name)
        self.none.clicked.connect(picker.use_none)
        buttons.accepted.connect(lambda: picker.go(self.language.currentText()))
        buttons.rejected.connect(self.reject)
        picker.changed.connect(self._follow)
        picker.finished.connect(self.accept)
        self.finished.connect(picker.close)
        self._follow()

    def _ask_for_folder(self) -> None:
        dialogs.ask_for_folder(
            self, self.tr("Choose a model's folder"), lambda path: self.source.setEditText(str(path))
        )

    def _follow(self) -> None:
        self.about.setText(self._picker.about)
        set_tone(self.about, "warning" if self._picker.is_problem else "muted")
        self.go.setText(self._picker.step)
        self.go.setEnabled(self._picker.can_go)


def _editable(name: str, choices: Iterable[str], text: str, hint: str) -> QComboBox:
    box = QComboBox()
    box.setEditable(True)
    dialogs.keep_what_is_typed(box)
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setAccessibleName(name)
    box.addItems(list(choices))
    box.setCurrentIndex(-1)
    box.setEditText(text)
    if field := box.lineEdit():
        field.setPlaceholderText(hint)
    return box

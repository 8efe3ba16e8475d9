"""The spectrogram's settings. Each change shows at once."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QFormLayout, QWidget

from inspector.backend.audio.spectrogram import LIMITS, SpectrogramSettings
from inspector.viewmodels.audio.pictures import SpectrogramPicture
from inspector.views.common.widgets import button, column, label, row


class SpectrogramForm(QWidget):
    def __init__(self, picture: SpectrogramPicture) -> None:
        super().__init__()
        self._picture = picture
        self.boxes: dict[str, QDoubleSpinBox] = {}
        form = QFormLayout()
        form.setHorizontalSpacing(16)
        form.setVerticalSpacing(8)
        for name, title, unit, step in (
            ("low_hz", self.tr("&Lowest frequency"), self.tr("Hz"), 100),
            ("high_hz", self.tr("&Highest frequency"), self.tr("Hz"), 500),
            ("window_ms", self.tr("&Window length"), self.tr("ms"), 1),
            ("range_db", self.tr("&Dynamic range"), self.tr("dB"), 5),
            ("emphasis_db", self.tr("&Pre-emphasis"), self.tr("dB per octave"), 1),
            ("longest_s", self.tr("Longest &view"), self.tr("s"), 5),
        ):
            self.boxes[name] = box = QDoubleSpinBox(suffix=f" {unit}", singleStep=step)
            box.setKeyboardTracking(False)
            box.setDecimals(int(name == "window_ms"))
            box.setRange(*LIMITS[name])
            box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
            box.setAccessibleName(title.replace("&", ""))
            box.valueChanged.connect(
                lambda: self._use(SpectrogramSettings(*(each.value() for each in self.boxes.values())))
            )
            form.addRow(title, box)
        hint = label(self.tr("A window of 5 ms shows formants, and one of 30 ms the harmonics of tone."), "muted", True)
        self.standards = button(self.tr("&Standards"), lambda: self._use(SpectrogramSettings()))
        self.standards.setAutoDefault(False)  # or Enter in a field would undo what was typed there
        self.setLayout(column(form, hint, row(self.standards, None), spacing=10))
        self._show()

    def _use(self, settings: SpectrogramSettings) -> None:
        self._picture.adjust(settings)
        self._show()

    def _show(self) -> None:
        for box, value in zip(self.boxes.values(), self._picture.settings, strict=True):
            with QSignalBlocker(box):
                box.setValue(value)

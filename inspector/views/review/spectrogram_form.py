"""The settings of the spectrogram and of the pitch track. Each change shows at once."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QFormLayout, QWidget

from inspector.backend.audio.pitch import LIMITS_HZ, PitchRange
from inspector.backend.audio.spectrogram import LIMITS, SpectrogramSettings
from inspector.viewmodels.audio.pictures import PitchPicture, SpectrogramPicture
from inspector.views.common.widgets import button, column, label, row


class SpectrogramForm(QWidget):
    def __init__(self, picture: SpectrogramPicture, pitch: PitchPicture) -> None:
        super().__init__()
        self._picture = picture
        self._pitch = pitch
        left, right = QFormLayout(), QFormLayout()
        hertz = self.tr("Hz")
        self.boxes = {
            name: _add_box(left, title, unit, step, LIMITS[name])
            for name, title, unit, step in (
                ("low_hz", self.tr("&Lowest frequency"), hertz, 100),
                ("high_hz", self.tr("&Highest frequency"), hertz, 500),
                ("window_ms", self.tr("&Window length"), self.tr("ms"), 1),
                ("range_db", self.tr("&Dynamic range"), self.tr("dB"), 5),
                ("emphasis_db", self.tr("&Pre-emphasis"), self.tr("dB per octave"), 1),
                ("longest_s", self.tr("Longest &view"), self.tr("s"), 5),
            )
        }
        self.boxes["window_ms"].setDecimals(1)
        windows = self.tr("A window of 5 ms shows formants, and one of 30 ms the harmonics of tone.")
        self.lowest_pitch = _add_box(right, self.tr("L&owest pitch"), hertz, 5, LIMITS_HZ)
        self.highest_pitch = _add_box(right, self.tr("H&ighest pitch"), hertz, 25, LIMITS_HZ)
        ranges = self.tr("A range that just fits the voice, such as 75 to 250 Hz for a low one, errs least.")
        hints = [label(text, "muted", wrap=True) for text in (ranges, windows)]
        self.standards = button(self.tr("&Standards"), lambda: self._use(SpectrogramSettings(), PitchRange()))
        self.standards.setAutoDefault(False)  # or Enter in a field would undo what was typed there
        self.setLayout(row(left, column(right, *hints, None, row(self.standards, None), spacing=10), spacing=28))
        self._show()
        for box in self._all_boxes():
            box.valueChanged.connect(self._use_typed)

    def _all_boxes(self) -> list[QDoubleSpinBox]:
        return [*self.boxes.values(), self.lowest_pitch, self.highest_pitch]

    def _use_typed(self) -> None:
        settings = SpectrogramSettings(*(each.value() for each in self.boxes.values()))
        self._use(settings, PitchRange(self.lowest_pitch.value(), self.highest_pitch.value()))

    def _use(self, settings: SpectrogramSettings, pitch_range: PitchRange) -> None:
        self._picture.adjust(settings)
        self._pitch.adjust(pitch_range)
        self._show()

    def _show(self) -> None:
        for box, value in zip(self._all_boxes(), (*self._picture.settings, *self._pitch.range), strict=True):
            with QSignalBlocker(box):
                box.setValue(value)


def _add_box(form: QFormLayout, title: str, unit: str, step: float, limits: tuple[float, float]) -> QDoubleSpinBox:
    box = QDoubleSpinBox(suffix=f" {unit}", singleStep=step, decimals=0)
    box.setKeyboardTracking(False)
    box.setRange(*limits)
    box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
    box.setAccessibleName(title.replace("&", ""))
    form.setHorizontalSpacing(16)
    form.setVerticalSpacing(8)
    form.addRow(title, box)
    return box

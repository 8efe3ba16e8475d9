"""The choices for training data, before its folder is asked for."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLayout, QSpinBox, QWidget

from inspector.backend.corpus.dataset.options import LONGEST_LIMIT_S, DatasetOptions
from inspector.backend.text.wording import shortened
from inspector.viewmodels.corpus.dataset import DatasetExporter
from inspector.views.common import dialogs
from inspector.views.common.widgets import column, label

_MOST_HELD_OUT = 45  # percent, for each of two splits
_MOST_SPEAKERS_LISTED = 6  # more would not fit a small screen


class DatasetDialog(QDialog):
    """Writes the checked segments of the open transcript, or of the corpus, as clips."""

    def __init__(self, window: QWidget, exporter: DatasetExporter) -> None:
        super().__init__(window)
        self._window = window
        self._exporter = exporter
        self.setWindowTitle(self.tr("Export training data"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        last = exporter.options
        self.scope = _choice(exporter.scopes())
        self.scope.setMinimumWidth(320)
        rules = {
            "both": self.tr("Speaker and recording"),
            "speaker": self.tr("Speaker"),
            "recording": self.tr("Recording"),
            "none": self.tr("Do not split"),
        }
        self.split_by = _choice(rules, last.split_by)
        self.validation = _number(last.validation_percent, 0, _MOST_HELD_OUT, "%")
        self.test = _number(last.test_percent, 0, _MOST_HELD_OUT, "%")
        self.longest = _number(last.max_seconds, 1, LONGEST_LIMIT_S, " s")
        self.metadata = _choice({"csv": self.tr("CSV"), "jsonl": self.tr("JSON lines")}, last.metadata)
        self.channel = QComboBox()
        self.speaker_channels = {
            speaker: _choice({**exporter.channels(whole_corpus=False), None: self.tr("As above")})
            for speaker in exporter.speakers()[:_MOST_SPEAKERS_LISTED]
        }
        self.unchecked = QCheckBox(self.tr("Also take segments that have no mark"))
        self.unchecked.setChecked(last.unchecked)
        self.overlaps = QCheckBox(self.tr("Also take overlapping speech"))
        self.overlaps.setChecked(last.overlaps)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton(self.tr("Export…"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setProperty("primary", True)
        buttons.accepted.connect(self._ask_where)
        buttons.rejected.connect(self.reject)
        self._form = self._labelled_controls()
        about = label(self.tr("Checked segments become 16 kHz clips, listed for Hugging Face and NeMo."), "muted")
        layout = column(about, self._form, self.unchecked, self.overlaps, buttons, margins=(18, 18, 18, 14), spacing=12)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.scope.currentIndexChanged.connect(self._follow_scope)
        self.split_by.currentIndexChanged.connect(self._follow_split)
        self._follow_scope()
        self._follow_split()

    def _labelled_controls(self) -> QFormLayout:
        form = QFormLayout()
        form.setSpacing(8)
        form.addRow(self.tr("From"), self.scope)
        form.addRow(self.tr("Split by"), self.split_by)
        form.addRow(self.tr("For validation"), self.validation)
        form.addRow(self.tr("For testing"), self.test)
        form.addRow(self.tr("Longest clip"), self.longest)
        form.addRow(self.tr("Metadata"), self.metadata)
        form.addRow(self.tr("Channel"), self.channel)
        for speaker, box in self.speaker_channels.items():
            title = self.tr("Channel of {}").format(shortened(speaker, 20))
            box.setAccessibleName(title)
            form.addRow(label(title), box)
        return form

    def _follow_scope(self) -> None:
        whole_corpus = bool(self.scope.currentData())
        channels = self._exporter.channels(whole_corpus)
        self.channel.clear()
        for channel, name in channels.items():
            self.channel.addItem(name, channel)
        self._form.setRowVisible(self.channel, len(channels) > 1)
        for box in self.speaker_channels.values():
            self._form.setRowVisible(box, len(channels) > 1 and not whole_corpus)

    def _follow_split(self) -> None:
        for share in (self.validation, self.test):
            share.setEnabled(self.split_by.currentData() != "none")

    def _options(self) -> DatasetOptions:
        own = {speaker: box.currentData() for speaker, box in self.speaker_channels.items() if not box.isHidden()}
        return DatasetOptions(
            split_by=self.split_by.currentData(),
            validation_percent=self.validation.value(),
            test_percent=self.test.value(),
            max_seconds=self.longest.value(),
            unchecked=self.unchecked.isChecked(),
            overlaps=self.overlaps.isChecked(),
            channel=self.channel.currentData(),
            speaker_channels=tuple((speaker, channel) for speaker, channel in own.items() if channel),
            metadata=self.metadata.currentData(),
        )

    def _ask_where(self) -> None:
        whole_corpus = bool(self.scope.currentData())
        answer = partial(self._exporter.write, whole_corpus=whole_corpus, options=self._options())
        suggestion = self._exporter.suggested_folder(whole_corpus)
        self.accept()
        dialogs.ask_for_new_folder(self._window, self.tr("Name a new folder for the training data"), suggestion, answer)


def _choice(titles: Mapping[Any, str], chosen: object = None) -> QComboBox:
    box = QComboBox()
    for value, title in titles.items():
        box.addItem(title, value)
    box.setCurrentIndex(max(box.findData(chosen), 0))
    return box


def _number(value: float, least: int, most: int, unit: str) -> QSpinBox:
    box = QSpinBox()
    box.setRange(least, most)
    box.setSuffix(unit)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    box.setValue(round(value))
    return box

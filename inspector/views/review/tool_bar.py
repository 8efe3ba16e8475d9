"""The Review page's part of the header."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QComboBox, QToolButton, QWidget

from inspector.viewmodels.review.arrangement import Arrangement, Purpose
from inspector.viewmodels.review.state import ReviewState
from inspector.views.common.theme import scaled_font
from inspector.views.common.widgets import ElidedLabel, action_button, row
from inspector.views.review.playback_bar import PlaybackBar
from inspector.views.shell.actions import Actions
from inspector.views.shell.command_ids import CommandId

_ZOOMS = (CommandId.ZOOM_OUT, CommandId.ZOOM_IN, CommandId.ZOOM_SELECTION, CommandId.ZOOM_ALL)


class ToolBar(QWidget):
    """The file's name, the player, the zoom and the two arrangements."""

    def __init__(self, review: ReviewState, arrangement: Arrangement, playback: PlaybackBar, actions: Actions) -> None:
        super().__init__()
        self._review = review
        self._arrangement = arrangement
        self._switch = actions[CommandId.ARRANGEMENT]
        self.name = ElidedLabel()
        self.name.setFont(scaled_font(1, bold=True))
        self.recordings = QComboBox()
        self.recordings.setAccessibleName(self.tr("Recording"))
        self.recordings.setToolTip(self.tr("The recording that the timeline shows"))
        self.recordings.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.recordings.setMaxVisibleItems(16)
        self.recordings.setMinimumWidth(70)
        self.recordings.setMaximumWidth(200)
        self.recordings.activated.connect(review.choose_recording)
        self._group = QButtonGroup(self)
        self.purposes: dict[Purpose, QToolButton] = {
            "correcting": self._purpose_button("correcting", self.tr("Correct")),
            "inspecting": self._purpose_button("inspecting", self.tr("Inspect")),
        }
        zooms = row(*(action_button(actions[command]) for command in _ZOOMS), spacing=0)
        purposes = row(*self.purposes.values(), spacing=0)
        self.setLayout(row(self.name, self.recordings, None, playback, zooms, purposes, spacing=6))
        review.opened.connect(self._show_file)
        review.lanes_changed.connect(lambda: self.recordings.setCurrentIndex(review.lanes.recording))
        arrangement.switched.connect(self._show_purpose)
        self._switch.changed.connect(self._show_purpose)
        self._show_purpose()

    def _purpose_button(self, purpose: Purpose, text: str) -> QToolButton:
        made = QToolButton()
        made.setObjectName(purpose)
        made.setText(text)
        made.setCheckable(True)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.clicked.connect(partial(self._choose, purpose))
        self._group.addButton(made)
        return made

    def _choose(self, purpose: Purpose, *_: object) -> None:
        self._arrangement.arrange_for(purpose)

    def _show_purpose(self) -> None:
        self.purposes[self._arrangement.purpose].setChecked(True)
        tips = {
            "correcting": self.tr("Room for the text, under a compact timeline."),
            "inspecting": self.tr("Room for the spectrogram, the pitch and the tokens."),
        }
        for purpose, each in self.purposes.items():
            each.setToolTip(f"{tips[purpose]}\n{self._switch.toolTip()}")

    def _show_file(self) -> None:
        if self._review.file:
            transcript = self._review.transcript
            self.name.setText(transcript.path.name)
            self.recordings.clear()
            self.recordings.addItems(transcript.recordings)
            self.recordings.setVisible(len(transcript.recordings) > 1)

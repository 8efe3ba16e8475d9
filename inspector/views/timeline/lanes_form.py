"""The form that shows, hides and resizes the timeline's lanes."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QScrollArea, QSpinBox, QWidget

from inspector.viewmodels.review.arrangement import HIGHEST, Arrangement
from inspector.views.common.widgets import button, check_box, column, label, panel, row, without_mnemonics
from inspector.views.timeline.timeline import Timeline

_MOST_HEIGHT = 420


class LanesForm(QWidget):
    """A tick and a height for each lane. They act at once."""

    def __init__(self, timeline: Timeline, arrangement: Arrangement) -> None:
        super().__init__()
        self._timeline = timeline
        self._arrangement = arrangement
        self.ticks: dict[str, QCheckBox] = {}
        self.heights: dict[str, QSpinBox] = {}
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 4, 0)
        grid.setColumnStretch(0, 1)
        for at, (key, title) in enumerate(timeline.titles().items()):
            tick = check_box(without_mnemonics(title), partial(arrangement.set_shown, key))
            self.ticks[key] = tick
            grid.addWidget(tick, at, 0)
            if key in timeline.heights():
                self.heights[key] = self._height_box(key, title)
                grid.addWidget(self.heights[key], at, 1)
        scroller = QScrollArea()
        scroller.setWidget(panel(grid))
        scroller.setWidgetResizable(True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setMinimumHeight(min(grid.sizeHint().height() + 4 * len(self.ticks), _MOST_HEIGHT))
        about = label(self.tr("Correct and Inspect each remember their own lanes."), "muted", wrap=True)
        reset = button(self.tr("&Reset"), self._reset)
        reset.setAutoDefault(False)
        self.setLayout(column(scroller, row(about, reset, stretch=about), spacing=10, stretch=scroller))
        self._show_choices()

    def _height_box(self, key: str, title: str) -> QSpinBox:
        box = QSpinBox()
        box.setAccessibleName(self.tr("Height of {}").format(title))
        box.setRange(self._timeline.least_height(key), HIGHEST)
        box.setSingleStep(8)
        box.setSuffix(self.tr(" px"))
        box.setKeyboardTracking(False)
        box.valueChanged.connect(lambda height: self._arrangement.set_heights({key: height}))
        return box

    def _reset(self) -> None:
        self._arrangement.reset()
        self._show_choices()

    def _show_choices(self) -> None:
        for key, tick in self.ticks.items():
            with QSignalBlocker(tick):
                tick.setChecked(self._arrangement.shows(key))
        for key, height in self._timeline.heights().items():
            if box := self.heights.get(key):
                with QSignalBlocker(box):
                    box.setValue(height)

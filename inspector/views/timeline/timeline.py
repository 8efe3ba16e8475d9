"""The timeline's strips, stacked on one clock."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.findings.queue import FindingsModel
from inspector.viewmodels.review.heat_map import HeatMapPicture
from inspector.viewmodels.review.lane_model import LaneModel
from inspector.viewmodels.review.state import ReviewState
from inspector.views.common.theme import THEME
from inspector.views.common.widgets import column
from inspector.views.timeline.cursor import Cursor
from inspector.views.timeline.findings import FindingsTrack
from inspector.views.timeline.heat_map import HeatMapTrack
from inspector.views.timeline.lanes import LanesView
from inspector.views.timeline.sound_tracks import SpectrogramTrack, WaveformTrack
from inspector.views.timeline.strips import Overview, Ruler

_SHARES = (8, 14, 16)  # of the window's height in percent, for the waveform, the spectrogram and the heat map
_UNLIMITED = (1 << 24) - 1


class Timeline(QWidget):
    height_wanted = Signal()

    def __init__(
        self,
        review: ReviewState,
        sound: RecordingState,
        player: Player,
        findings: FindingsModel,
        heat_map: HeatMapPicture,
    ) -> None:
        super().__init__()
        self.setObjectName("pane")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._review = review
        self.overview = Overview(review, findings)
        self.ruler = Ruler(review)
        self.findings = FindingsTrack(review, findings)
        self.lanes = LanesView(LaneModel(review))
        self._scroller = QScrollArea()
        self._scroller.setWidget(self.lanes)
        self._scroller.setWidgetResizable(True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.waveform = WaveformTrack(review, sound, player)
        self.spectrogram = SpectrogramTrack(review, sound, player)
        self.heat_map = HeatMapTrack(review, sound, player, heat_map)
        self._sound_tracks = self.waveform, self.spectrogram, self.heat_map
        self._above = column(self.overview, self.ruler, self.findings)
        for track, share in zip(self._sound_tracks, _SHARES, strict=True):
            self._above.addWidget(track, share)
            track.hide()
            track.setFocusProxy(self.lanes)
            track.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
            track.picture.visibility_changed.connect(self._share_height)
        self._column = column(self._above, self._scroller)
        self._column.setStretchFactor(self._above, 1)
        self._column.setStretchFactor(self._scroller, 1000)  # the lanes come first, and sound gets the rest
        self.setLayout(self._column)
        self.cursor_line = Cursor(review, sound, self.ruler, self)
        self._strips = (list[bool](), 0)
        self._scroller.verticalScrollBar().rangeChanged.connect(self._keep_aligned)
        self.lanes.model.modelReset.connect(self._share_height)
        THEME.changed.connect(self._share_height)
        review.opened.connect(self.height_wanted)
        review.selection_changed.connect(self._reveal_lane)

    def sizeHint(self) -> QSize:
        sound = sum(
            max(self.window().height() * share // 100, track.minimumHeight())
            for track, share in zip(self._sound_tracks, _SHARES, strict=True)
            if not track.isHidden()
        )
        strips = self.overview.height() + self.ruler.height() + self.findings.height()
        return QSize(600, strips + sound + self.lanes.minimumHeight())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.cursor_line.place()

    def _share_height(self) -> None:
        """Asks for another height only when the strips have changed, so that an edit leaves the user's own."""
        for track in self._sound_tracks:
            track.setVisible(track.picture.is_visible)
        shown = [track.picture.is_visible for track in self._sound_tracks]
        lanes = self.lanes.minimumHeight()
        self._scroller.setMaximumHeight(lanes if any(shown) else _UNLIMITED)
        if (shown, lanes) != self._strips:
            self._strips = shown, lanes
            self.height_wanted.emit()

    def _keep_aligned(self, _: int, most: int) -> None:
        """A scroll bar narrows the lanes, and the ruler must narrow with them."""
        self._above.setContentsMargins(0, 0, self._scroller.verticalScrollBar().sizeHint().width() if most else 0, 0)
        self._column.activate()
        self.cursor_line.place()

    def _reveal_lane(self) -> None:
        selection = self._review.selection
        if selection and (found := self._review.lanes.locate(selection.tier, selection.first)):
            area = self.lanes.lane_area(found[0])
            self._scroller.ensureVisible(0, area.center().y(), 0, area.height())

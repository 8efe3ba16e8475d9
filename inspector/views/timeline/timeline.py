"""The timeline's strips, stacked on one clock."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QScrollArea, QWidget

from inspector.backend.transcript.selection import SEGMENTS
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.findings.queue import FindingsModel
from inspector.viewmodels.review.arrangement import HIGHEST, LOWEST, Arrangement, Purpose
from inspector.viewmodels.review.heat_map import HeatMapPicture
from inspector.viewmodels.review.lane_model import LaneModel
from inspector.viewmodels.review.state import ReviewState
from inspector.views.common.theme import THEME
from inspector.views.common.widgets import column, without_mnemonics
from inspector.views.timeline.cursor import Cursor
from inspector.views.timeline.findings import FindingsTrack
from inspector.views.timeline.heat_map import HeatMapTrack
from inspector.views.timeline.height_grip import Edge, HeightGrip
from inspector.views.timeline.lanes import LanesView
from inspector.views.timeline.sound_tracks import SoundTrack, SpectrogramTrack, WaveformTrack
from inspector.views.timeline.strips import Overview, Ruler

# Each picture's height in percent of the window's, and the most that the lanes take before they scroll.
_SHARES: dict[Purpose, dict[str, int]] = {
    "correcting": {"waveform": 6, "spectrogram": 13, "heat-map": 13, "lanes": 22},
    "inspecting": {"waveform": 9, "spectrogram": 24, "heat-map": 18, "lanes": 34},
}
_LEAST_FOR_LANES = 150  # pixels, which six of them need
_UNLIMITED = (1 << 24) - 1


class Timeline(QWidget):
    """The overview, the ruler, the findings, the pictures of the sound and the lanes."""

    height_wanted = Signal()
    form_wanted = Signal()

    def __init__(
        self,
        review: ReviewState,
        sound: RecordingState,
        player: Player,
        findings: FindingsModel,
        heat_map: HeatMapPicture,
        arrangement: Arrangement,
    ) -> None:
        super().__init__()
        self.setObjectName("pane")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._review = review
        self._arrangement = arrangement
        self.overview = Overview(review, findings)
        self.ruler = Ruler(review)
        self.findings = FindingsTrack(review, findings)
        self.lanes = LanesView(LaneModel(review, arrangement))
        self._scroller = QScrollArea()
        self._scroller.setWidget(self.lanes)
        self._scroller.setWidgetResizable(True)
        self._scroller.setMinimumHeight(4)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.waveform = WaveformTrack(review, sound, player)
        self.spectrogram = SpectrogramTrack(review, sound, player)
        self.heat_map = HeatMapTrack(review, sound, player, heat_map)
        self._sound_tracks = self.waveform, self.spectrogram, self.heat_map
        self._above = column(self.overview, self.ruler, self.findings)
        for track in self._sound_tracks:
            self._above.addWidget(track)
            HeightGrip(track, arrangement, partial(_lower_edge, track.picture.name, track))
            track.hide()
            track.setFocusProxy(self.lanes)
            track.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        HeightGrip(self.findings, arrangement, partial(_lower_edge, "findings", self.findings))
        self._findings_height = self.findings.height()
        self._column = column(self._above, self._scroller)
        self._column.setStretchFactor(self._above, 1)
        self._column.setStretchFactor(self._scroller, 1000)  # the lanes come first, and sound gets the rest
        self.setLayout(self._column)
        self.cursor_line = Cursor(review, sound, self.ruler, self)
        self._asked_for = 0
        self._scroller.verticalScrollBar().rangeChanged.connect(self._keep_aligned)
        self.lanes.model.modelReset.connect(self._share_height)
        THEME.changed.connect(self._share_height)
        review.opened.connect(self.height_wanted)
        review.selection_changed.connect(self._reveal_lane)

    def titles(self) -> dict[str, str]:
        """The name of all that can be hidden, by its key, from the top down."""
        strips = {"overview": self.tr("Overview"), "findings": self.tr("Findings")}
        pictures = {each.picture.name: each.accessibleName() for each in self._sound_tracks if each.picture.has_source}
        return strips | pictures | self.lanes.model.titles()

    def heights(self) -> dict[str, int]:
        """The height of all that can be resized, by its key."""
        pictures = {track.picture.name: self._height_of(track) for track in self._sound_tracks}
        lanes = {key: self.lanes.lane_height(number) for number, key in enumerate(self.lanes.model.keys)}
        return {"findings": self.findings.height()} | pictures | lanes

    def least_height(self, key: str) -> int:
        keys = self.lanes.model.keys
        if key in keys:
            return self.lanes.least_height(keys.index(key))
        return next((track.minimumHeight() for track in self._sound_tracks if track.picture.name == key), LOWEST)

    def keep_heights(self) -> None:
        """Remember how the room that the user gave the whole timeline was shared out."""
        heights = {track.picture.name: track.height() for track in self._sound_tracks if not track.isHidden()}
        if self._scroller.height() < self.lanes.minimumHeight() or self._lanes_room() < self.lanes.minimumHeight():
            heights["lanes"] = self._scroller.height()
        elif self._arrangement.height("lanes"):
            heights["lanes"] = HIGHEST
        self._arrangement.set_heights(heights)

    def sizeHint(self) -> QSize:
        strips = sum(each.height() for each in (self.overview, self.ruler, self.findings) if not each.isHidden())
        sound = sum(self._height_of(track) for track in self._sound_tracks if not track.isHidden())
        return QSize(600, strips + sound + self._lanes_room())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_lanes()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAccessibleName(self.tr("Lanes"))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for key, title in self.titles().items():
            action = menu.addAction(without_mnemonics(title))
            action.setCheckable(True)
            action.setChecked(self._arrangement.shows(key))
            action.toggled.connect(partial(self._arrangement.set_shown, key))
        menu.addSeparator()
        menu.addAction(self.tr("Lanes and their heights…"), self.form_wanted.emit)
        menu.popup(event.globalPos())

    def _usual_height(self, key: str) -> int:
        return self.window().height() * _SHARES[self._arrangement.purpose][key] // 100

    def _height_of(self, track: SoundTrack) -> int:
        key = track.picture.name
        return max(self._arrangement.height(key) or self._usual_height(key), track.minimumHeight())

    def _lanes_room(self) -> int:
        """With no sound to show, the lanes may have its room too."""
        most = self._usual_height("lanes")
        if not self.waveform.picture.has_source and self._arrangement.purpose == "inspecting":
            most += self._usual_height("spectrogram")
        return min(self.lanes.minimumHeight(), self._arrangement.height("lanes") or most)

    def _share_height(self) -> None:
        """Asks for another height only when the strips have changed, so that an edit moves nothing."""
        arrangement = self._arrangement
        self.overview.setVisible(arrangement.shows("overview"))
        self.findings.setVisible(arrangement.shows("findings"))
        self.findings.setFixedHeight(arrangement.height("findings") or self._findings_height)
        for track in self._sound_tracks:
            track.setVisible(track.picture.is_visible)
            self._above.setStretchFactor(track, self._height_of(track))
        self._fit_lanes()
        if (height := self.sizeHint().height()) != self._asked_for:
            self._asked_for = height
            self.height_wanted.emit()

    def _fit_lanes(self) -> None:
        """Many lanes are the first to give way, and to gain from spare height. The pictures get the rest."""
        spare = self.height() - self.sizeHint().height()
        has_picture = any(track.picture.is_visible for track in self._sound_tracks)
        room = max(self._lanes_room() + spare, min(self._lanes_room(), _LEAST_FOR_LANES))
        room = min(room, self.lanes.minimumHeight())
        self._scroller.setMaximumHeight(room if has_picture else _UNLIMITED)
        self._column.activate()
        self.cursor_line.place()

    def _keep_aligned(self, _: int, most: int) -> None:
        """A scroll bar narrows the lanes, and the ruler must narrow with them."""
        self._above.setContentsMargins(0, 0, self._scroller.verticalScrollBar().sizeHint().width() if most else 0, 0)
        self._column.activate()
        self.cursor_line.place()

    def _reveal_lane(self) -> None:
        """The selection's or, where that is hidden, its segment's."""
        review = self._review
        if not (selection := review.selection):
            return
        segment = [(SEGMENTS, row) for row in review.related(SEGMENTS)[:1]]
        for tier, row in [(selection.tier, selection.first), *segment]:
            if (found := review.lanes.locate(tier, row)) and (area := self.lanes.lane_area(found[0])).height():
                self._scroller.ensureVisible(0, area.center().y(), 0, area.height())
                return


def _lower_edge(key: str, track: QWidget) -> list[Edge]:
    return [(key, track.height(), track.height())]

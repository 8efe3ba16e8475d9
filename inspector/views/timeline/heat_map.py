"""The heat map of letters against time."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QHelpEvent, QImage, QPainter, QResizeEvent
from PySide6.QtWidgets import QToolTip

from inspector.backend.ctc.heat_map import HeatMap
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.table import plain_tip
from inspector.viewmodels.review.heat_map import HeatMapPicture
from inspector.viewmodels.review.state import ReviewState
from inspector.views.common.theme import colour, reading_font
from inspector.views.timeline.scale import GUTTER, Scale
from inspector.views.timeline.sound_tracks import SoundTrack, shaded

_THINNEST_ROW = 2  # pixels
_ROOM_FOR_NAMES = 42  # in the gutter, beside the title
_PADDING = 4  # above and below the rows, for the names of the outer ones
_MOST_IN_TIP = 5


class HeatMapTrack(SoundTrack):
    """A row for each piece, darker where it is likelier. Rows are thin, so each mark is named where there is room."""

    def __init__(self, review: ReviewState, sound: RecordingState, player: Player, picture: HeatMapPicture) -> None:
        super().__init__(review, sound, player, picture)
        self._heat_map = picture
        self.setAccessibleName(self.tr("Heat map of the logits"))
        self.setMinimumHeight(72)

    def title(self) -> str:
        return self.tr("Logits")

    def draw(self, latest: HeatMap) -> QImage:
        """The root of the probability, so that a runner-up of a few percent shows."""
        return shaded((np.sqrt(latest.probabilities) * 255).astype(np.uint8), "accent")

    def paint_content(self, painter: QPainter, scale: Scale) -> None:
        latest = self._heat_map.latest
        if not latest or not latest.labels:
            painter.drawText(self.area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._heat_map.problem)
            return
        self._image = image = self._image or self.draw(latest)
        left, right = (GUTTER + (time - scale.start) / scale.per_pixel for time in (latest.start, latest.end))
        whole = QRectF(left, self.area.top() + _PADDING, right - left, self.area.height() - 2 * _PADDING)
        if latest.left_out:
            self.paint_note(painter, self.tr("{:,} left out").format(latest.left_out), Qt.AlignmentFlag.AlignTop)
        painter.setFont(reading_font(0.72))
        self._name_rows(painter, latest, whole)
        painter.setFont(reading_font(0.85))
        painter.setClipRect(self.area)
        shown = whole.intersected(QRectF(self.area))  # the whole may be wider than Qt can draw
        per_pixel = image.width() / whole.width()
        part = QRectF((shown.left() - left) * per_pixel, 0, shown.width() * per_pixel, image.height())
        painter.drawImage(shown, image, part)
        self._rule_rows(painter, len(latest.labels), whole)
        self._name_peaks(painter, latest, whole)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._heat_map.set_rows(max((self.area.height() - 2 * _PADDING) // _THINNEST_ROW, 1))
        self._heat_map.set_columns(max(self.scale.width // 2, 1))  # a mark of one pixel is too faint

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        latest = self._heat_map.latest
        pieces = latest.at(self.scale.time(event.x())) if latest and event.x() >= GUTTER else []
        lines = [f"\u200e\u2068{label}\u2069  {probability:.0%}" for label, probability in pieces[:_MOST_IN_TIP]]
        about = self.tr("How likely the recogniser found each piece. Where nothing shows, it heard no new one.")
        QToolTip.showText(event.globalPos(), plain_tip("\n".join(lines) or about), self)
        return True

    def _rule_rows(self, painter: QPainter, rows: int, whole: QRectF) -> None:
        height = whole.height() / rows
        for row in range(0, rows, 2):
            painter.fillRect(QRectF(GUTTER, whole.top() + row * height, self.width(), height), colour("muted", 14))

    def _name_rows(self, painter: QPainter, latest: HeatMap, whole: QRectF) -> None:
        """In the gutter. Rows that are thinner than the letters take several columns."""
        metrics = QFontMetricsF(painter.font())
        height = whole.height() / len(latest.labels)
        columns = math.ceil((metrics.capHeight() + 3) / height)
        width = max(map(metrics.horizontalAdvance, latest.labels)) + 1
        if columns * width > _ROOM_FOR_NAMES or latest.left_out:
            return
        painter.setPen(colour("muted"))
        for row, label in enumerate(latest.labels):
            left = GUTTER - 3 - (columns - row % columns) * width
            _write(painter, QRectF(left, whole.top() + row * height, width, height), label)

    def _name_peaks(self, painter: QPainter, latest: HeatMap, whole: QRectF) -> None:
        """The likeliest first, and none over another."""
        metrics = QFontMetricsF(painter.font())
        rows, columns = latest.probabilities.shape
        height = metrics.capHeight() + 2
        taken: list[QRectF] = []
        for row, column, probability in latest.peaks:
            label = latest.labels[row]
            left = whole.left() + (column + 1) * whole.width() / columns + 1
            middle = whole.top() + (row + 0.5) * whole.height() / rows
            place = QRectF(left, middle - height / 2, metrics.horizontalAdvance(label), height)
            if not any(map(place.intersects, taken)):
                taken.append(place)
                painter.setPen(colour("text" if probability >= 0.5 else "warning"))
                _write(painter, place, label)


def _write(painter: QPainter, place: QRectF, text: str) -> None:
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

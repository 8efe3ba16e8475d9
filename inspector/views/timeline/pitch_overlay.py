"""The pitch track, drawn over the spectrogram with its range and its value at the cursor."""

import numpy as np
from PySide6.QtCore import QLineF, QObject, QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen

from inspector.backend.audio.pitch import PitchTrack, semitones
from inspector.viewmodels.audio.pictures import PitchPicture
from inspector.views.common.theme import colour, scaled_font
from inspector.views.timeline.scale import Scale
from inspector.views.timeline.track import Track

_PIXELS_A_STROKE = 3  # shorter ones show nothing more
_PADDING = 4


class PitchOverlay(QObject):
    def __init__(self, track: Track, picture: PitchPicture) -> None:
        super().__init__(track)
        self._track = track
        self._picture = picture
        self._corner = QRect()  # where the value at the cursor was last written
        picture.changed.connect(track.update)
        track.review.cursor_changed.connect(lambda: track.update(self._corner))

    def reading(self) -> str:
        """The pitch at the cursor, or nothing where there is no voice."""
        latest = self._picture.latest
        hertz = latest.at(self._track.review.cursor) if latest else None
        return self.tr("{:.0f} Hz · {:.1f} semitones").format(hertz, semitones(hertz)) if hertz else ""

    def paint(self, painter: QPainter, scale: Scale, area: QRect) -> None:
        if not (self._picture.wanted and self._picture.latest):
            return
        painter.save()
        painter.setClipRect(area)
        self._paint_line(painter, scale, area, self._picture.latest)
        painter.setFont(scaled_font(0.8))
        low, high = (self.tr("{:.0f} Hz").format(each) for each in self._picture.range)
        top = self._paint_note(painter, high, area.right(), area.top())
        self._paint_note(painter, low, area.right(), area.bottom() - top.height() + 1)
        self._corner = QRect(area.center().x(), top.top(), area.width(), top.height())
        if reading := self.reading():
            painter.setFont(scaled_font(0.8, bold=True))
            self._paint_note(painter, reading, top.left() - 2 * _PADDING, area.top())
        painter.restore()

    def _paint_line(self, painter: QPainter, scale: Scale, area: QRect, pitch: PitchTrack) -> None:
        """A rim of the background's colour keeps it clear of the spectrogram's darkest parts."""
        times, hertz = pitch.strokes(scale.start, scale.end, scale.per_pixel * _PIXELS_A_STROKE)
        across = np.asarray(scale.x(times))
        down = area.bottom() - self._picture.range.height(hertz) * area.height()
        lines = list(map(QLineF, *(each.tolist() for each in (across[0], down[0], across[1], down[1]))))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for ink, width in (("base", 3.5), ("accent", 1.8)):
            painter.setPen(QPen(colour(ink), width))
            painter.drawLines(lines)  # far quicker than a polyline, whose joins Qt must work out

    @staticmethod
    def _paint_note(painter: QPainter, text: str, right: int, top: int) -> QRect:
        metrics = QFontMetrics(painter.font())
        width = metrics.horizontalAdvance(text) + 2 * _PADDING
        box = QRect(right - width + 1, top, width, metrics.height())
        painter.fillRect(box, colour("base", 225))
        painter.setPen(colour("accent"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        return box

"""The waveform and the spectrogram."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent

from inspector.backend.audio.peaks import Envelope
from inspector.backend.audio.spectrogram import Spectrogram
from inspector.viewmodels.audio.pictures import Picture
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.review.state import ReviewState
from inspector.views.common.theme import DARK, THEME, colour, scaled_font
from inspector.views.timeline.pitch_overlay import PitchOverlay
from inspector.views.timeline.scale import GUTTER, Scale
from inspector.views.timeline.track import Track

_QUIETEST = 0.01  # the waveform fills its height, but a pause is not blown up to look like speech
_SHADES = np.linspace(0, 1, 256)[:, None]


class SoundTrack(Track):
    """Shows the latest picture where it belongs on the clock, stretched if need be, until the next one comes."""

    def __init__(self, review: ReviewState, sound: RecordingState, player: Player, picture: Picture[Any]) -> None:
        super().__init__(review, "")
        self.picture = picture
        self._sound = sound
        self._player = player
        self._image: QImage | None = None
        self._anchor: int | None = None  # where a drag that selects began
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.setAccessibleDescription(self.tr("Click to set the cursor, and drag to select."))
        for signal in (picture.changed, THEME.changed):
            signal.connect(self._redraw)

    @property
    def area(self) -> QRect:
        return QRect(GUTTER, 2, self.scale.width, self.height() - 5)

    def title(self) -> str:
        return self.accessibleName()

    def draw(self, latest: Any) -> QImage:
        raise NotImplementedError

    def paint_content(self, painter: QPainter, scale: Scale) -> None:
        if not (latest := self.picture.latest):
            return
        self._image = image = self._image or self.draw(latest)
        start = max(latest.start, scale.start)
        end = min(latest.end, scale.end)
        if start < end:
            left = float(scale.x(start))
            right = float(scale.x(end))
            per_us = image.width() / (latest.end - latest.start)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(
                QRectF(left, self.area.top(), right - left, self.area.height()),
                image,
                QRectF((start - latest.start) * per_us, 0, (end - start) * per_us, image.height()),
            )

    def paint_note(self, painter: QPainter, text: str, alignment: Qt.AlignmentFlag) -> None:
        """Small print in the gutter."""
        painter.setFont(scaled_font(0.8))
        painter.setPen(colour("muted"))
        painter.drawText(QRect(12, 1, GUTTER - 18, self.height() - 3), alignment | Qt.AlignmentFlag.AlignRight, text)

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = self.scale
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour("base"))
            painter.fillRect(0, self.height() - 1, self.width(), 1, colour("line"))
            self.paint_name(painter, self.title(), 0, self.height())
            self.paint_content(painter, scale)
            painter.setClipRect(GUTTER, 0, scale.width + 1, self.height())
            self.paint_selection(painter, scale, 40)
            for time in self.review.span or ():
                painter.fillRect(round(float(scale.x(time))), 0, 1, self.height(), colour("accent", 170))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._image = None
        self.picture.set_columns(round(self.scale.width * self.devicePixelRatioF()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The middle button pans, as any button does on the ruler."""
        super().mousePressEvent(event)
        time = self.time_at(event)
        review = self.review
        self._anchor = time if event.button() == Qt.MouseButton.LeftButton else None
        if self._anchor is not None and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._anchor = max(review.span or (review.cursor,), key=lambda edge: abs(edge - time))

    def clicked(self, event: QMouseEvent) -> None:
        if self._anchor is None:
            return
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.review.select_stretch(self._anchor, self.time_at(event))
        else:
            self.review.point_at(self.time_at(event))

    def dragged(self, pixels: float, event: QMouseEvent) -> None:
        if self._anchor is None:
            super().dragged(pixels, event)
            return
        self._player.pause()
        time = self.scale.time(event.position().x())
        self.review.viewport.pan((time - self.time_at(event)) / 4)  # beyond an edge, the view follows
        self.review.select_stretch(self._anchor, self.time_at(event))

    def _redraw(self) -> None:
        self._image = None
        self.update()


class WaveformTrack(SoundTrack):
    """The strip that draws the waveform."""

    def __init__(self, review: ReviewState, sound: RecordingState, player: Player) -> None:
        super().__init__(review, sound, player, sound.waveform)
        self.setAccessibleName(self.tr("Waveform"))
        self.setMinimumHeight(32)

    def draw(self, latest: Envelope) -> QImage:
        ratio = self.devicePixelRatioF()
        height = max(round(self.area.height() * ratio), 2)
        gain = (height - ratio) / 2 / max(latest.high.max(), -latest.low.min(), _QUIETEST)
        top = (height - ratio) / 2 - latest.high * gain
        bottom = (height + ratio) / 2 - latest.low * gain
        rows = np.arange(height, dtype=np.float32)[:, None]
        cover = np.clip(np.minimum(rows + 1, bottom) - np.maximum(rows, top), 0, 1)
        return shaded((cover * np.where(latest.rough, np.float32(100), np.float32(255))).astype(np.uint8), "muted")

    def title(self) -> str:
        return super().title() if self._sound.channel is None else self._sound.channel_name(self._sound.channel)


class SpectrogramTrack(SoundTrack):
    """The strip that draws the spectrogram."""

    def __init__(self, review: ReviewState, sound: RecordingState, player: Player) -> None:
        super().__init__(review, sound, player, sound.spectrogram)
        self.setAccessibleName(self.tr("Spectrogram"))
        self.setMinimumHeight(64)
        self.pitch = PitchOverlay(self, sound.pitch)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._sound.pitch.set_columns(self.scale.width)

    def draw(self, latest: Spectrogram) -> QImage:
        """Shrunk here, since a painter would skip rows and not average them."""
        height = min(round(self.area.height() * self.devicePixelRatioF()), len(latest.levels))
        return shaded(latest.levels, "text", 1.8 if THEME.colours is DARK else 1).scaled(
            latest.levels.shape[1], height, mode=Qt.TransformationMode.SmoothTransformation
        )

    def paint_content(self, painter: QPainter, scale: Scale) -> None:
        settings = self._sound.spectrogram.settings
        if self._sound.spectrogram.is_too_wide:
            text = self.tr("Zoom in to {:g} s or less to see the spectrogram.").format(settings.longest_s)
            painter.drawText(self.area, Qt.AlignmentFlag.AlignCenter, text)
            return
        super().paint_content(painter, scale)
        self.paint_note(painter, self.tr("{:g} Hz").format(settings.high_hz), Qt.AlignmentFlag.AlignTop)
        self.paint_note(painter, self.tr("{:g} Hz").format(settings.low_hz), Qt.AlignmentFlag.AlignBottom)
        self.pitch.paint(painter, scale, self.area)


def shaded(levels: np.ndarray, ink: str, gamma: float = 1) -> QImage:
    """From the background at 0 to the ink at 255. Faint light on dark looks stronger, which a gamma makes up for."""
    paper, full = (np.array(_channels(colour(name))) for name in ("base", ink))
    table = (np.rint(paper + (full - paper) * _SHADES**gamma) @ [1 << 16, 1 << 8, 1]).astype(np.uint32) | 0xFF000000
    return QImage(table.take(levels).tobytes(), levels.shape[1], levels.shape[0], QImage.Format.Format_RGB32).copy()


def _channels(shade: QColor) -> tuple[int, int, int]:
    return shade.red(), shade.green(), shade.blue()

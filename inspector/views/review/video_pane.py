"""The picture of a video."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from inspector.viewmodels.audio.video import VideoState
from inspector.views.common.theme import colour

_FADED = 0.35  # a picture from another time must not pass for the right one


class VideoPane(QWidget):
    """Shows the frame at the cursor whole and in its own shape. With no picture to show, it takes no room."""

    def __init__(self, video: VideoState) -> None:
        super().__init__()
        self._video = video
        self.setAccessibleName(self.tr("Video"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(96, 54)
        self.hide()
        video.changed.connect(self._show_or_hide)
        video.frame_changed.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(400, 225)

    def picture_rect(self) -> QRect:
        """The largest of the picture's shape that fits, in the middle."""
        shape = QSize(round(10_000 * (self._video.aspect or 1)), 10_000)
        rect = QRect(self.rect().topLeft(), shape.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        rect.moveCenter(self.rect().center())
        return rect

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._tell_size()

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self._video.frame
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("window"))
            if frame and frame.image is not None:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.setOpacity(_FADED if self._video.is_late else 1)
                painter.drawImage(self.picture_rect(), frame.image)
            else:
                painter.setPen(colour("muted"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, self.tr("No picture at this time"))

    def _show_or_hide(self) -> None:
        self.setVisible(self._video.is_visible)
        self.update()

    def _tell_size(self) -> None:
        rect = self.picture_rect()
        self._video.set_longest_side(round(max(rect.width(), rect.height()) * self.devicePixelRatioF()))

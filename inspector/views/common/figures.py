"""A view as a picture for a paper: PNG at print resolution, or SVG."""

from PySide6.QtCore import QBuffer, QIODevice, QPoint
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

_PNG_SCALE = 3  # about 300 dots an inch


def figure_of(view: QWidget, suffix: str) -> bytes:
    file = QBuffer()
    file.open(QIODevice.OpenModeFlag.WriteOnly)
    if suffix.lower() == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(file)
        drawing.setSize(view.size())
        drawing.setViewBox(view.rect())
        drawing.setResolution(view.logicalDpiX())  # or the text would not match its boxes
        with QPainter(drawing) as painter:
            view.render(painter, QPoint())
    else:
        picture = QPixmap(view.size() * _PNG_SCALE)
        picture.setDevicePixelRatio(_PNG_SCALE)
        view.render(picture)
        picture.save(file, "PNG")
    return bytes(file.data().data())

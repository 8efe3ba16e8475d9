"""A paragraph of the transcript, broken into lines, and the places of its characters."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QFont, QTextLayout, QTextLine, QTextOption

from inspector.backend.text.characters import utf16_positions
from inspector.viewmodels.review.text_input import Field


def code_points(text: str, units: int) -> int:
    """A position that Qt gives in UTF-16 units, as Python counts it."""
    return int(utf16_positions(text).searchsorted(units))


class Setting(NamedTuple):
    """How a text is set. Whichever way it runs, it keeps to the side where the times are."""

    font: QFont
    width: int
    is_right_to_left: bool
    at_right: bool

    def option(self) -> QTextOption:
        side = Qt.AlignmentFlag.AlignRight if self.at_right else Qt.AlignmentFlag.AlignLeft
        option = QTextOption(side | Qt.AlignmentFlag.AlignAbsolute)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        direction = Qt.LayoutDirection
        option.setTextDirection(direction.RightToLeft if self.is_right_to_left else direction.LeftToRight)
        return option


class Block(NamedTuple):
    """A paragraph of a row. The recogniser's text has no field, as it cannot be typed in.

    Positions count code points from the start of the field's whole text.
    """

    field: Field | None
    text: str
    start: int
    setting: Setting
    area: QRect  # within the cell
    is_typed: bool  # the typing field lies over it

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def layout(self) -> QTextLayout:
        return _laid_out(self.text, self.setting)

    def position_at(self, point: QPoint, for_caret: bool) -> int | None:
        """A caret goes to the nearest place, and a click must be on the text itself."""
        point = point - self.area.topLeft()
        layout = self.layout
        lines = [layout.lineAt(at) for at in range(layout.lineCount())]
        line = next((each for each in lines if point.y() < each.rect().bottom()), lines[-1])
        if not for_caret and not line.naturalTextRect().adjusted(-2, -1, 2, 1).contains(point):
            return None
        places = QTextLine.CursorPosition
        units = line.xToCursor(point.x(), places.CursorBetweenCharacters if for_caret else places.CursorOnCharacter)
        return self.start + code_points(self.text, units)

    def caret_at(self, position: int) -> QRect:
        """Where a caret would stand within the cell."""
        units = int(utf16_positions(self.text[: position - self.start])[-1])
        layout = self.layout
        line = layout.lineForTextPosition(units)
        x = line.cursorToX(units)[0]  # type: ignore[index]
        return QRect(round(x), round(line.y()), 1, ceil(line.height())).translated(self.area.topLeft())


@lru_cache(maxsize=8192)  # a long segment has more paragraphs than there is room to keep laid out
def height_of(text: str, setting: Setting) -> int:
    return round(_laid_out(text, setting).boundingRect().height())


@lru_cache(maxsize=256)  # each key press draws all the rows in sight again
def _laid_out(text: str, setting: Setting) -> QTextLayout:
    """Laid out whole and coloured afterwards, so that Arabic letters join and marks keep their place."""
    layout = QTextLayout(text.replace("\n", "\u2028"), setting.font)
    layout.setTextOption(setting.option())
    layout.setCacheEnabled(True)
    layout.beginLayout()
    top = 0.0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(setting.width)
        line.setPosition(QPointF(0, top))
        top += line.height()
    layout.endLayout()
    return layout

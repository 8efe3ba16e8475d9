"""How one segment is laid out and drawn: its speaker, its text, what that replaced, and the user's own tiers."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout, QTextLine, QTextOption
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from inspector.backend.text.characters import is_right_to_left
from inspector.backend.transcript.selection import SEGMENTS
from inspector.viewmodels.common.table import Index
from inspector.viewmodels.review.text_input import Field, TextInput
from inspector.viewmodels.review.transcript_model import TEXT, WHEN, TextRange, TranscriptModel
from inspector.views.common import text_marks
from inspector.views.common.theme import colour, icon, reading_font, scaled_font
from inspector.views.common.widgets import Table

_INSET = QPoint(8, 4)
_MARK = 16  # pixels


class Block(NamedTuple):
    """A paragraph of the row. The recogniser's text has no field, as it cannot be typed in."""

    field: Field | None
    name: str
    layout: QTextLayout
    area: QRect  # within the cell
    stretches: list[TextRange]

    def position_at(self, point: QPoint, for_caret: bool) -> int | None:
        """In UTF-16 units. A caret goes to the nearest place, and a click must be on the text itself."""
        point = point - self.area.topLeft()
        lines = [self.layout.lineAt(at) for at in range(self.layout.lineCount())]
        line = next((each for each in lines if point.y() < each.rect().bottom()), lines[-1])
        if for_caret:
            return line.xToCursor(point.x())
        on_text = line.naturalTextRect().adjusted(-2, -1, 2, 1).contains(point)
        return line.xToCursor(point.x(), QTextLine.CursorPosition.CursorOnCharacter) if on_text else None


class SegmentDelegate(QStyledItemDelegate):
    def __init__(self, model: TranscriptModel, text_input: TextInput, view: Table) -> None:
        super().__init__(view)
        self._model = model
        self._text_input = text_input
        self._view = view
        self.typed_height = 0  # of the field that is being typed in, which may have a line more than its stored text

    def blocks(self, row: int, coloured: bool = False) -> list[Block]:
        model = self._model
        transcript = self._model.review.transcript
        tiers = self._text_input.tiers
        small = reading_font(1.05)
        speech = model.cell(row, TEXT)
        earlier, struck = model.earlier(row)
        looks = model.stretches(row) if coloured else []
        parts: list[tuple[Field | None, str, str, list[TextRange]]] = [(Field(row), "", speech, looks)]
        parts += [(None, "", earlier, struck)] if earlier else []
        parts += [(Field(row, tier), tier, transcript.note(row, tier), []) for tier in tiers]
        names = max(map(self._view.fontMetrics().horizontalAdvance, tiers), default=0)
        found: list[Block] = []
        top = _INSET.y() + self._heading_height(row)
        for field, name, text, stretches in parts:
            indent = min(names, 140) + 12 if name else 0
            width = max(self._view.columnWidth(TEXT) - 3 * _INSET.x() - indent, 40)
            layout = _laid_out(text, small if found else reading_font(), width, speech if field is None else text)
            height = round(layout.boundingRect().height())
            height = max(height, self.typed_height) if field and field == self._text_input.field else height
            found.append(Block(field, name, layout, QRect(_INSET.x() + indent, top, width, height), stretches))
            top += height + 3
        return found

    def height(self, row: int) -> int:
        return self.blocks(row)[-1].area.bottom() + _INSET.y() + 2

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self.height(index.row()) if index.column() == TEXT else 0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = index.row()
        review = self._model.review
        area = option.rect
        if row in review.related(SEGMENTS):
            whole = review.selection and review.selection.tier == SEGMENTS and not self._text_input.field
            painter.fillRect(area, colour("selected" if whole else "window"))
        if index.column() == WHEN:
            self._paint_time(painter, option, row, index.data())
            return
        if heading := self._model.heading(row):
            painter.setFont(scaled_font(0.95, bold=True))
            painter.setPen(colour("accent"))
            painter.drawText(area.adjusted(_INSET.x(), _INSET.y() + 2, 0, 0), Qt.TextFlag.TextSingleLine, heading)
        painter.setFont(option.font)
        for block in self.blocks(row, coloured=True):
            place = block.area.translated(area.topLeft())
            if block.name:
                beside = QRect(
                    area.left() + _INSET.x(), place.top(), block.area.left() - 2 * _INSET.x() + 1, place.height()
                )
                painter.setPen(colour("muted"))
                name = option.fontMetrics.elidedText(block.name, Qt.TextElideMode.ElideRight, beside.width())
                painter.drawText(beside.adjusted(0, 1, 4, 0), Qt.TextFlag.TextSingleLine, name)
            painter.setPen(colour("text" if block.field else "muted"))
            block.layout.draw(painter, QPointF(place.topLeft()), [_range(*each) for each in block.stretches])
            for start, length, style in block.stretches:
                if style == "unsure":
                    for box in text_marks.boxes(block.layout, start, length, QPointF(place.topLeft())):
                        text_marks.draw_bar(painter, box, colour("warning"))

    def _heading_height(self, row: int) -> int:
        return QFontMetrics(scaled_font(0.95, bold=True)).height() + 4 if self._model.heading(row) else 0

    def _paint_time(self, painter: QPainter, option: QStyleOptionViewItem, row: int, text: str) -> None:
        line = option.rect.adjusted(0, _INSET.y() + self._heading_height(row), -6, 0)
        line.setHeight(QFontMetrics(reading_font()).height() + 2)
        painter.setFont(option.font)
        painter.setPen(colour("muted"))
        painter.drawText(line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
        if status := self._model.review.transcript.status(row):
            mark = QRect(line.left() + 10, line.center().y() - _MARK // 2 + 1, _MARK, _MARK)
            icon(status, "good" if status == "checked" else "warning").paint(painter, mark)


@lru_cache(maxsize=256)  # each key press measures and draws all the rows in sight again
def _laid_out(text: str, font: QFont, width: int, directed_as: str) -> QTextLayout:
    """Laid out whole and coloured afterwards, so that Arabic letters join and marks keep their place."""
    layout = QTextLayout(text.replace("\n", "\u2028"), font)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    if is_right_to_left(directed_as):
        option.setTextDirection(Qt.LayoutDirection.RightToLeft)
        option.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    top = 0.0
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, top))
        top += line.height()
    layout.endLayout()
    return layout


def _range(start: int, length: int, style: str) -> QTextLayout.FormatRange:
    look = QTextCharFormat()
    found = QTextLayout.FormatRange()
    look.setForeground(colour({"struck": "alert", "heard": "base"}.get(style, "text")))
    if style == "struck":
        look.setFontStrikeOut(True)
    else:
        look.setBackground(colour({"typed": "added_fill", "heard": "accent"}.get(style, style)))
    found.start = start
    found.length = length
    found.format = look
    return found

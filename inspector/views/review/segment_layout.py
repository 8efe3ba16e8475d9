"""How one segment is laid out and drawn: its speaker, its text, what that replaced, and the user's own tiers."""

import weakref
from functools import lru_cache

from PySide6.QtCore import QPoint, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from inspector.backend.text.characters import is_right_to_left, utf16_positions
from inspector.backend.text.paragraphs import paragraphs
from inspector.backend.transcript.selection import SEGMENTS
from inspector.viewmodels.common.table import Index
from inspector.viewmodels.review.text_input import Field, TextInput
from inspector.viewmodels.review.transcript_model import TEXT, WHEN, TextRange, TranscriptModel
from inspector.views.common import text_marks
from inspector.views.common.theme import THEME, colour, icon, reading_font, scaled_font
from inspector.views.common.widgets import Table
from inspector.views.review.text_block import Block, Setting, height_of

_MOST_KEPT = 200  # rows
# All in pixels.
_INSET = QPoint(8, 2)
_MARK = 16
_WIDEST_NAME = 110
_AFTER_NAME = 10
_BETWEEN_TEXTS = 3  # room for the typing field's frame, which must not hide the dots under a letter
_BETWEEN_PARAGRAPHS = 6


class SegmentDelegate(QStyledItemDelegate):
    """The speaker and the tiers are named in a margin between the time and the text, and so take no line.

    Where the view runs from right to left, the whole row is mirrored.
    """

    def __init__(self, model: TranscriptModel, text_input: TextInput, view: Table) -> None:
        super().__init__(view)
        self._model = model
        self._text_input = text_input
        self._view = view
        self.typed_height = 0  # of the field that is being typed in, which may have a line more than its stored text
        self._kept: dict[int, list[Block]] = {}
        self._kept_for: object = None

    def blocks(self, row: int) -> list[Block]:
        """The paragraphs of a row, from the top. One key asks for them many times, so they are kept."""
        text_input = self._text_input
        view = self._view
        typing = text_input.field, text_input.tiers, text_input.text, text_input.open_part, self.typed_height
        looks = view.columnWidth(TEXT), view.isRightToLeft(), view.font(), THEME.text_scale, THEME.text_family
        state = weakref.ref(self._model.review.transcript), typing, looks
        if state != self._kept_for or len(self._kept) > _MOST_KEPT:
            self._kept = {}
            self._kept_for = state
        if row not in self._kept:
            self._kept[row] = self._blocks(row)
        return self._kept[row]

    def _blocks(self, row: int) -> list[Block]:
        transcript = self._model.review.transcript
        earlier = self._model.earlier(row)[0]
        texts: list[tuple[Field | None, str]] = [(Field(row), self._model.cell(row, TEXT))]
        texts += [(None, earlier)] if earlier else []
        texts += [(Field(row, tier), transcript.note(row, tier)) for tier in self._text_input.tiers]

        cell = self._view.columnWidth(TEXT)
        margin = _INSET.x() + self._names_width()
        width = max(cell - margin - 2 * _INSET.x(), 40)
        at_right = self._view.isRightToLeft()
        left = cell - margin - width if at_right else margin
        top = _INSET.y() + self._heading_height(row)
        found: list[Block] = []
        for field, text in texts:
            is_typed = field is not None and field == self._text_input.field
            parts, typed_part = self._text_input.paragraphs if is_typed else (paragraphs(text), None)
            direction = is_right_to_left(self._text_input.text if is_typed else text)
            setting = Setting(reading_font(1.05) if found else reading_font(), width, direction, at_right)
            start = 0
            for at, part in enumerate(parts):
                top += _BETWEEN_PARAGRAPHS if at else 0
                height = max(height_of(part, setting), self.typed_height if at == typed_part else 0)
                found.append(Block(field, part, start, setting, QRect(left, top, width, height), at == typed_part))
                start += len(part)
                top += height
            top += _BETWEEN_TEXTS
        return found

    def height(self, row: int) -> int:
        return self.blocks(row)[-1].area.bottom() + _INSET.y() + 2

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self.height(index.row()) if index.column() == TEXT else 0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = index.row()
        review = self._model.review
        cell = option.rect
        painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # or a time's parts would change places
        if row in review.related(SEGMENTS):
            whole = review.selection and review.selection.tier == SEGMENTS and not self._text_input.field
            painter.fillRect(cell, colour("selected" if whole else "window"))
        if index.column() == WHEN:
            self._paint_time(painter, option, row, index.data())
            return
        if heading := self._model.heading(row):
            painter.setFont(scaled_font(0.95, bold=True))
            painter.setPen(colour("text"))
            line = QRect(cell.topLeft() + _INSET, QSize(cell.width() - 2 * _INSET.x(), self._heading_height(row)))
            self._write(painter, cell, line, heading)
        in_sight = self._view.viewport().rect().translated(-cell.topLeft())
        for block in self.blocks(row):
            if block.area.intersects(in_sight):
                self._paint_name(painter, cell, block)
                self._paint_text(painter, QPointF(cell.topLeft() + block.area.topLeft()), block, row)

    def _paint_name(self, painter: QPainter, cell: QRect, block: Block) -> None:
        if not block.field or block.start:
            return
        row, tier = block.field
        if not (name := tier or self._model.new_speaker(row)):
            return
        painter.setFont(self._view.font() if tier else _speaker_font())
        painter.setPen(colour("muted" if tier else "accent"))
        size = QSize(self._names_width() - _AFTER_NAME, QFontMetrics(block.setting.font).height())
        line = QRect(cell.topLeft() + QPoint(_INSET.x(), block.area.top()), size)
        self._write(painter, cell, line, name)

    def _paint_text(self, painter: QPainter, corner: QPointF, block: Block, row: int) -> None:
        stretches = _in_units(block, self._stretches(block, row))
        painter.setPen(colour("text" if block.field else "muted"))
        block.layout.draw(painter, corner, [_range(*each) for each in stretches])
        for start, end, style in stretches:
            if style == "unsure":
                for box in text_marks.boxes(block.layout, start, end - start, corner):
                    text_marks.draw_bar(painter, box, colour("warning"))

    def _stretches(self, block: Block, row: int) -> list[TextRange]:
        """What is coloured in a block, counted from the start of the whole text."""
        if block.field is None:
            return self._model.earlier(row)[1]
        if block.field.tier or block.is_typed:
            return []
        spaces = self._text_input.leading_spaces if block.field == self._text_input.field else 0
        found = self._model.stretches(row, block.start - spaces, block.end - spaces)
        return [TextRange(start + spaces, end + spaces, style) for start, end, style in found]

    def _paint_time(self, painter: QPainter, option: QStyleOptionViewItem, row: int, text: str) -> None:
        line = option.rect.adjusted(0, _INSET.y() + self._heading_height(row), -6, 0)
        line.setHeight(QFontMetrics(reading_font()).height())
        painter.setFont(option.font)
        painter.setPen(colour("muted"))
        self._write(painter, option.rect, line, text, Qt.AlignmentFlag.AlignRight)
        if status := self._model.review.transcript.status(row):
            mark = QRect(line.left() + 10, line.center().y() - _MARK // 2 + 1, _MARK, _MARK)
            mark = QStyle.visualRect(self._view.layoutDirection(), option.rect, mark)
            icon(status, "good" if status == "checked" else "warning").paint(painter, mark)

    def _write(
        self,
        painter: QPainter,
        cell: QRect,
        line: QRect,
        text: str,
        side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
    ) -> None:
        """One line of a cell, given as it is from left to right. Names that are cut short keep both their ends."""
        direction = self._view.layoutDirection()
        flags = QStyle.visualAlignment(direction, side) | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, line.width())
        painter.drawText(QStyle.visualRect(direction, cell, line), flags | Qt.TextFlag.TextDontClip, text)

    def _names_width(self) -> int:
        speakers = _widest(self._model.speaker_names, _speaker_font())
        widest = max(speakers, _widest(self._text_input.tiers, self._view.font()))
        return min(widest + 1, _WIDEST_NAME) + _AFTER_NAME if widest else 0

    def _heading_height(self, row: int) -> int:
        return QFontMetrics(scaled_font(0.95, bold=True)).height() + 4 if self._model.heading(row) else 0


def _speaker_font() -> QFont:
    return scaled_font(0.95, bold=True)


@lru_cache(maxsize=8)
def _widest(names: tuple[str, ...], font: QFont) -> int:
    return max(map(QFontMetrics(font).horizontalAdvance, names), default=0)


def _in_units(block: Block, stretches: list[TextRange]) -> list[TextRange]:
    """The parts of the stretches that lie in a block, from its start and in the UTF-16 units that Qt counts."""
    units = utf16_positions(block.text).tolist() if stretches else []
    return [
        TextRange(units[max(start - block.start, 0)], units[min(end, block.end) - block.start], style)
        for start, end, style in stretches
        if start < block.end and end > block.start
    ]


def _range(start: int, end: int, style: str) -> QTextLayout.FormatRange:
    look = QTextCharFormat()
    found = QTextLayout.FormatRange()
    look.setForeground(colour({"struck": "alert", "heard": "base"}.get(style, "text")))
    if style == "struck":
        look.setFontStrikeOut(True)
    else:
        look.setBackground(colour({"typed": "added_fill", "heard": "accent"}.get(style, style)))
    found.start = start
    found.length = end - start
    found.format = look
    return found

"""Drawing a match in its context, with what it would become."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from inspector.backend.text.characters import is_right_to_left, utf16_positions
from inspector.viewmodels.common.table import Index
from inspector.viewmodels.replacing.proposals import ProposalModel
from inspector.viewmodels.review.search_model import SearchModel
from inspector.views.common import text_marks
from inspector.views.common.language_table import ReadingDelegate
from inspector.views.common.theme import colour, reading_font
from inspector.views.common.widgets import ToneDelegate


def _range(before: str, text: str, role: str) -> QTextLayout.FormatRange:
    look = QTextCharFormat()
    found = QTextLayout.FormatRange()
    look.setForeground(colour({"match": "accent", "old": "muted", "new": "text"}[role]))
    look.setFontStrikeOut(role == "old")
    if role == "new":
        look.setBackground(colour("added_fill"))
    found.start = int(utf16_positions(before)[-1])
    found.length = int(utf16_positions(text)[-1])
    found.format = look
    return found


class HitDelegate(ToneDelegate):
    """Draws the match in its context, slid along so that the match is in sight."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model = index.model()
        area = option.rect
        assert isinstance(model, SearchModel | ProposalModel)
        before, found, after = model.context(index.row())
        new = model.preview(index.row())
        shown = found + " → " if new else found
        text = (before + shown + (new or "") + after).replace("\n", " ")
        match = _range(before, found, "match" if new is None else "old")
        layout = QTextLayout(text, self._font(option))
        direction = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        direction.setTextDirection(
            Qt.LayoutDirection.RightToLeft if is_right_to_left(text) else Qt.LayoutDirection.LeftToRight
        )
        layout.setTextOption(direction)
        layout.setFormats([match, _range(before + shown, new or "", "new")])
        layout.beginLayout()
        line = layout.createLine()
        line.setLineWidth(1e5)
        layout.endLayout()
        x = line.cursorToX(match.start)[0]  # type: ignore[index]
        shift = max(min(x - area.width() / 2.5, line.naturalTextWidth() - area.width() + 12), 0)
        painter.save()
        painter.setClipRect(area)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, colour("selected"))
        painter.setPen(colour("text"))
        origin = QPointF(area.left() + 6 - shift, area.top() + (area.height() - line.height()) / 2)
        layout.draw(painter, origin)
        if new is None:
            for box in text_marks.boxes(layout, match.start, match.length, origin):
                text_marks.draw_bar(painter, box, colour("accent"))
        painter.restore()

    def _font(self, option: QStyleOptionViewItem) -> QFont:
        return option.font


class ReadingHitDelegate(HitDelegate, ReadingDelegate):
    """The same, in the font and size for the user's own language."""

    def _font(self, option: QStyleOptionViewItem) -> QFont:
        return reading_font(self._size)

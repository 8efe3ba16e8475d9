"""Searching the open transcript."""

from PySide6.QtCore import QPointF, QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem, QWidget

from inspector.backend.characters import is_right_to_left, utf16_positions
from inspector.backend.transcript.search import TextQuery
from inspector.viewmodels.search_model import SearchModel
from inspector.viewmodels.table import Index
from inspector.views.search_box import SearchBox
from inspector.views.theme import colour
from inspector.views.widgets import Table, ToneDelegate, column, label


class HitDelegate(ToneDelegate):
    """Draws the match in its context, slid along so that the match is in sight."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, area = index.model(), option.rect
        assert isinstance(model, SearchModel)
        before, found, after = model.context(index.row())
        text, look, match = (before + found + after).replace("\n", " "), QTextCharFormat(), QTextLayout.FormatRange()
        look.setForeground(colour("accent"))
        look.setFontUnderline(True)
        match.start, match.length, match.format = (
            int(utf16_positions(before)[-1]),
            int(utf16_positions(found)[-1]),
            look,
        )
        layout, direction = (
            QTextLayout(text, option.font),
            QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute),
        )
        direction.setTextDirection(
            Qt.LayoutDirection.RightToLeft if is_right_to_left(text) else Qt.LayoutDirection.LeftToRight
        )
        layout.setTextOption(direction)
        layout.setFormats([match])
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
        layout.draw(painter, QPointF(area.left() + 6 - shift, area.top() + (area.height() - line.height()) / 2))
        painter.restore()


class SearchPane(QWidget):
    def __init__(self, model: SearchModel) -> None:
        super().__init__()
        self._model = model
        self.box, self.status = SearchBox(self.tr("Search the transcript")), label(tone="muted", wrap=True)
        self.results = Table(model, self.tr("Search results"), [8])
        self.results.horizontalHeader().hide()
        self.results.setItemDelegateForColumn(1, HitDelegate(self.results))
        top = column(self.box, self.status, margins=(12, 10, 12, 6), spacing=6)
        self.setLayout(column(top, self.results, stretch=self.results))
        self.box.changed.connect(lambda *query: model.find(TextQuery(*query)))
        self.box.field.returnPressed.connect(lambda: self.step(1))
        model.status_changed.connect(self.status.setText)
        self.results.selectionModel().currentRowChanged.connect(lambda index: model.go_to(index.row()))
        self.results.clicked.connect(lambda index: model.go_to(index.row()))

    def step(self, by: int) -> None:
        if size := self._model.size():
            current = self.results.currentIndex().row()
            self.results.go_to_row((current + by if current >= 0 else min(by, 0)) % size)

    def show_uses(self) -> None:
        with QSignalBlocker(self.box):
            self.box.field.clear()
        self.step(1)
        self.results.setFocus()

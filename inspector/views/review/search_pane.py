"""Searching the open transcript."""

from PySide6.QtCore import QPointF, QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QHeaderView, QLineEdit, QStyle, QStyleOptionViewItem, QWidget

from inspector.backend.text.characters import is_right_to_left, utf16_positions
from inspector.viewmodels.common.table import Index
from inspector.viewmodels.review.search_model import TEXT_COLUMN, TIER_COLUMN, SearchModel
from inspector.views.common.search_box import TextSearchBox
from inspector.views.common.theme import colour
from inspector.views.common.widgets import (
    Table,
    ToneDelegate,
    button,
    check_box,
    column,
    icon_button,
    label,
    panel,
    row,
)


def _range(before: str, text: str, role: str) -> QTextLayout.FormatRange:
    look = QTextCharFormat()
    found = QTextLayout.FormatRange()
    look.setForeground(colour({"match": "accent", "old": "muted", "new": "text"}[role]))
    look.setFontUnderline(role == "match")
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
        assert isinstance(model, SearchModel)
        before, found, after = model.context(index.row())
        new = model.preview(index.row())
        shown = found + " → " if new else found
        text = (before + shown + (new or "") + after).replace("\n", " ")
        match = _range(before, found, "match" if new is None else "old")
        layout = QTextLayout(text, option.font)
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
        layout.draw(painter, QPointF(area.left() + 6 - shift, area.top() + (area.height() - line.height()) / 2))
        painter.restore()


class SearchPane(QWidget):
    """The search field, the replacement and the list of matches."""

    def __init__(self, model: SearchModel) -> None:
        super().__init__()
        self._model = model
        self.box = TextSearchBox(self.tr("Search the transcript"))
        self.status = label(tone="muted", wrap=True)
        self.only_speech = check_box(
            self.tr("Speech only"), model.limit_to_speech, self.tr("Leave out notes, translations and other tiers")
        )
        self.results = Table(model, self.tr("Search results"), [8, 20, 11])
        header = self.results.horizontalHeader()
        header.hide()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(TEXT_COLUMN, QHeaderView.ResizeMode.Stretch)
        self.results.setItemDelegateForColumn(TEXT_COLUMN, HitDelegate(self.results))
        self.replacement = QLineEdit()
        self.replacement.setPlaceholderText(self.tr("Replace with"))
        self.replacement.setAccessibleName(self.tr("Replace with"))
        self.replace_all = button(self.tr("Replace all"), model.replace_all)
        one = button(self.tr("Replace"), self._replace, self.tr("This match, then on to the next (Enter)"))
        close = icon_button("close", self.tr("Stop replacing"), self._stop_replacing)
        self._replacing = panel(
            row(self.replacement, one, self.replace_all, close, spacing=4, stretch=self.replacement)
        )
        self._replacing.hide()
        self.replacement.textChanged.connect(model.set_replacement)
        self.replacement.returnPressed.connect(self._replace)
        below = row(self.status, self.only_speech, stretch=self.status)
        top = column(self.box, self._replacing, below, margins=(12, 10, 12, 6), spacing=6)
        self.setLayout(column(top, self.results, stretch=self.results))
        self.box.changed.connect(lambda: model.find(self.box.text_query()))
        self.box.field.returnPressed.connect(lambda: self.step(1))
        model.status_changed.connect(self.status.setText)
        self.results.selectionModel().currentRowChanged.connect(lambda index: model.go_to(index.row()))
        self.results.clicked.connect(lambda index: model.go_to(index.row()))
        model.tiers_changed.connect(self._show_tiers)
        model.modelReset.connect(self._show_tiers)
        self._show_tiers()

    def _show_tiers(self) -> None:
        self.only_speech.setVisible(self._model.has_other_tiers)
        self.results.setColumnHidden(TIER_COLUMN, not self._model.has_hits_in_other_tiers)

    def step(self, by: int) -> None:
        if self._model.size():
            self.results.go_to_row(self._model.row_after(self.results.currentIndex().row(), by))

    def start_replacing(self) -> None:
        self._replacing.show()
        self._model.set_replacement(self.replacement.text())
        QWidget.setTabOrder(self.box.field, self.replacement)

    def _stop_replacing(self) -> None:
        self.box.start()
        self._replacing.hide()
        self._model.set_replacement(None)

    def _replace(self) -> None:
        self._model.replace(self.results.currentIndex().row())
        self.step(1)

    def show_uses(self) -> None:
        with QSignalBlocker(self.box):
            self.box.field.clear()
        self.step(1)
        self.results.setFocus()

"""An editor for text or ids, with the tokens coloured in the flowing text."""

from bisect import bisect_right
from collections.abc import Callable

from PySide6.QtCore import QEvent, QMimeData, QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QTextEdit, QWidget

from inspector.viewmodels.common.paged_text import PART, PagedText
from inspector.viewmodels.tokenizers.encode import Tint
from inspector.views.common import text_marks
from inspector.views.common.theme import THEME, colour, reading_font
from inspector.views.common.widgets import button, column, icon_button, label, panel, row

_LEAST_MARGIN = 300  # characters coloured on each side of those in sight


class _Highlighter(QSyntaxHighlighter):
    """Tints the stretch of text that each token covers."""

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self.tints: list[Tint] = []
        self._ends: list[int] = []
        self._looks: dict[tuple[str, int], QTextCharFormat] = {}

    def show(self, tints: list[Tint]) -> None:
        self.tints = sorted(tints)
        self._ends = [tint.end for tint in self.tints]
        self._looks = {(style, at): _look(style, at) for style in ("plain", "shared", "unknown") for at in range(4)}
        self.rehighlight()

    def highlightBlock(self, text: str) -> None:
        block = self.currentBlock()
        first = block.position()
        last = first + block.length()
        for at in range(bisect_right(self._ends, first), len(self.tints)):
            start, end, style, number = self.tints[at]
            if start >= last:
                break
            self.setFormat(max(start - first, 0), end - max(start, first), self._looks[style, number])


def _look(style: str, number: int) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setBackground(colour("alert_fill") if style == "unknown" else QColor(THEME.colours.tints[number]))
    return look


class TokenEdit(QTextEdit):
    pointed_at = Signal(int)  # a position in the text, or -1
    tints_wanted = Signal()  # text with no colours has come into sight

    def __init__(self, paged: PagedText, name: str, placeholder: str) -> None:
        super().__init__()
        self.paged = paged
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setMouseTracking(True)
        self.set_text_size(1.25)
        THEME.changed.connect(self._restyle)
        self.document().setDocumentMargin(8)
        self._highlighter = _Highlighter(self.document())
        self._shown = ""
        self._tinted: range | None = None
        self.textChanged.connect(self._edited)
        # Queued, since Qt scrolls while it is laying out the text, when the colours must not change.
        self.verticalScrollBar().valueChanged.connect(self._check_sight, Qt.ConnectionType.QueuedConnection)
        self.verticalScrollBar().rangeChanged.connect(self._check_sight, Qt.ConnectionType.QueuedConnection)
        paged.part_changed.connect(self._show_part)
        self._show_part()

    def set_text_size(self, factor: float) -> None:
        self._text_size = factor
        self._restyle()

    def _restyle(self) -> None:
        self.setFont(reading_font(self._text_size))

    def tint(self, tints_of: Callable[[range], list[Tint]]) -> None:
        """Only around what is in sight: Qt lays out every coloured run of a paragraph again on each key press."""
        sight = self._in_sight()
        margin = max(len(sight), _LEAST_MARGIN)
        self._tinted = range(sight.start - margin, sight.stop + margin)
        with QSignalBlocker(self):
            self._highlighter.show(tints_of(self._tinted))

    def _in_sight(self) -> range:
        """Both corners of a line are tried, since it may run from right to left."""
        area = self.viewport().rect()
        corners = (area.topLeft(), area.topRight(), area.bottomLeft(), area.bottomRight())
        places = [self.cursorForPosition(corner).position() for corner in corners]
        return range(min(places), max(places))

    def _check_sight(self) -> None:
        if self._tinted and not ((sight := self._in_sight()).start in self._tinted and sight.stop in self._tinted):
            self.tints_wanted.emit()

    def light(self, span: tuple[int, int] | None, scroll: bool = False) -> None:
        if span is None:
            self.setExtraSelections([])
            return
        lit = QTextEdit.ExtraSelection()
        cursor = QTextCursor(self.document())
        look = QTextCharFormat()
        cursor.setPosition(span[0])
        cursor.setPosition(span[1], QTextCursor.MoveMode.KeepAnchor)
        look.setBackground(colour("accent_fill"))
        look.setForeground(Qt.GlobalColor.white)
        lit.cursor = cursor
        lit.format = look
        self.setExtraSelections([lit])
        if scroll and not self.viewport().rect().contains(place := self.cursorRect(cursor)):
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + place.top() - self.height() // 3)

    def _text(self) -> str:
        """`toPlainText` would turn a no-break space into a space."""
        return self.document().toRawText().replace("\u2029", "\n")

    def _edited(self) -> None:
        if (text := self._text()) != self._shown:
            self._shown = text
            self.paged.edit_part(text.replace("␍", "\r") if "\r" in self.paged.part else text)

    def _show_part(self) -> None:
        part = self.paged.part.replace("\r", "␍")  # Qt would swallow it, and shift every colour
        if part == self._shown:  # the change lies in another part
            return
        with QSignalBlocker(self):
            self._highlighter.show([])
            self.setPlainText(part)
            self._shown = self._text()
            if not self.paged.is_paged:
                self.moveCursor(QTextCursor.MoveOperation.End)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A dropped file is for the window to open."""
        return source.hasText() and not any(url.isLocalFile() for url in source.urls())

    def insertFromMimeData(self, source: QMimeData) -> None:
        if len(pasted := source.text()) <= 2 * PART:
            super().insertFromMimeData(source)
            return
        cursor = self.textCursor()
        units = self._text().encode("utf-16-le")
        before = units[: 2 * cursor.selectionStart()]
        after = units[2 * cursor.selectionEnd() :]
        self.paged.edit_part(before.decode("utf-16-le") + pasted.replace("\r\n", "\n") + after.decode("utf-16-le"))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        marked = [tint for tint in self._highlighter.tints if tint.style != "plain"]
        if not marked:
            return
        sight = self._in_sight()
        scrolled = QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())
        with QPainter(self.viewport()) as painter:
            for start, end, style, _ in marked:
                block = self.document().findBlock(start)
                if end < sight.start or start > sight.stop or not block.isValid():
                    continue
                layout = block.layout()
                for box in text_marks.boxes(
                    layout, start - block.position(), end - start, layout.position() - scrolled
                ):
                    if style == "unknown":
                        text_marks.draw_frame(painter, box, colour("alert"))
                    else:
                        text_marks.draw_bar(painter, box, colour("muted"))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons():
            point = event.position() + QPointF(0, self.verticalScrollBar().value())
            self.pointed_at.emit(self.document().documentLayout().hitTest(point, Qt.HitTestAccuracy.ExactHit))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed_at.emit(-1)


class EditorBox(QWidget):
    """An editor under its title and switches, with a pager for a long text."""

    def __init__(self, paged: PagedText, title: str, placeholder: str, *switches: QWidget) -> None:
        super().__init__()
        self._paged = paged
        self.edit = TokenEdit(paged, title, placeholder)
        self._place = label(tone="muted")
        self._back = icon_button("previous", self.tr("Previous part"), lambda: paged.turn(-1))
        self.forward = icon_button("next", self.tr("Next part"), lambda: paged.turn(1))
        clear = button(self.tr("Clear all"), paged.clear, style="link")
        self.pager = panel(row(self._back, self.forward, self._place, None, clear, spacing=2))
        heading = row(label(title, bold=True), None, *switches, spacing=12)
        self.setLayout(column(heading, self.edit, self.pager, spacing=5, stretch=self.edit))
        paged.part_changed.connect(self._show_place)
        paged.edited.connect(self._show_place)
        self._show_place()

    def _show_place(self) -> None:
        paged = self._paged
        self.pager.setVisible(paged.is_paged)
        self._place.setText(self.tr("{:,}–{:,} of {:,} characters").format(paged.start + 1, paged.end, len(paged.text)))
        self._back.setEnabled(paged.start > 0)
        self.forward.setEnabled(paged.end < len(paged.text))

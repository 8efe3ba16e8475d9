"""The transcript as flowing text, in which a word can be clicked and typed over."""

from math import ceil

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication

from inspector.backend.text.characters import is_right_to_left
from inspector.backend.transcript.selection import SEGMENTS, WORDS, Selection
from inspector.viewmodels.common.keymap import Keymap
from inspector.viewmodels.review.text_input import Field, TextInput
from inspector.viewmodels.review.transcript_model import TEXT, TranscriptModel
from inspector.views.common.theme import THEME
from inspector.views.common.widgets import Table
from inspector.views.review.keys import is_typing, navigate
from inspector.views.review.segment_layout import SegmentDelegate
from inspector.views.review.text_block import Block
from inspector.views.review.typing_field import PADDING, TypingField


class TranscriptView(Table):
    def __init__(self, model: TranscriptModel, text_input: TextInput, keymap: Keymap) -> None:
        super().__init__(model, self.tr("Transcript"), [11])
        self.segments = model
        self.review = model.review
        self._text_input = text_input
        self.delegate = SegmentDelegate(model, text_input, self)
        self.field = TypingField(text_input, keymap, self.viewport())
        self._on_selection = False  # the button went down on what was already selected
        self._words_followed = range(0)
        self._kept_row: int | None = None  # the last that was brought into sight, until the user scrolls
        self.setItemDelegate(self.delegate)
        self.horizontalHeader().hide()
        self.setViewportMargins(0, 3, 0, 0)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        # Always there, so that the text does not rewrap when it comes; hidden by the theme while it has no use.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().rangeChanged.connect(lambda _, most: self.verticalScrollBar().setEnabled(most > 0))
        self.verticalScrollBar().setEnabled(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAutoScroll(False)
        self.verticalHeader().setMaximumSectionSize(1_000_000)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalScrollBar().setSingleStep(self.fontMetrics().height() * 3 // 2)  # not by rows, however tall
        self.verticalScrollBar().valueChanged.connect(self._measure_visible)
        self.verticalScrollBar().actionTriggered.connect(self._let_go)
        self.horizontalHeader().sectionResized.connect(self._measure_visible)
        model.modelReset.connect(self._measure_visible)
        model.dataChanged.connect(self._measure_visible)
        model.heard_changed.connect(self._follow_sound)
        self.review.returned.connect(self._return_to, Qt.ConnectionType.QueuedConnection)  # once the file is shown
        self.review.opened.connect(self._on_opened)
        self.review.opened.connect(self._follow, Qt.ConnectionType.QueuedConnection)  # if opened at a finding
        self.review.selection_changed.connect(self._follow)
        self.field.document().documentLayout().documentSizeChanged.connect(self._measure_visible)
        THEME.changed.connect(self._measure_visible)
        text_input.caret_moved.connect(self._follow_caret)
        text_input.wrote.connect(self._follow_caret)
        text_input.started.connect(self._start_typing)
        text_input.ended.connect(self._end_typing)
        text_input.tiers_changed.connect(self._measure_visible)

    def item_at(self, point: QPoint) -> Selection | None:
        if not (index := self.indexAt(point)).isValid():
            return None
        block, inside = self._block_at(point)
        position = block.position_at(inside, False) if block and block.field and not block.field.tier else None
        return self.segments.item_at(index.row(), position)

    def place_of_word(self, word: int) -> QRect:
        """Where a word starts on the screen, once its segment is in sight."""
        self._reveal(int(self.review.transcript.words.segment[word]), word)
        place = self._start_of_word(word)
        return QRect(self.viewport().mapToGlobal(place.topLeft()), place.size())

    def type_from(self, event: QEvent) -> None:
        """Begin typing on the selection, with the key that was pressed on it."""
        self._text_input.start()
        if self._text_input.field:
            QApplication.sendEvent(self.field, event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        is_left = event.button() == Qt.MouseButton.LeftButton
        item = self.item_at(point)
        block = self._block_at(point)[0]
        extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._on_selection = is_left and not extend and item == self.review.selection
        if is_left and not extend and block and block.field and (self._text_input.field or block.field.tier):
            self._type_at(point)
        elif is_left or not (item and item.first in self.review.related(item.tier)):
            self.review.pick(item, extend)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        item = self.item_at(event.position().toPoint())
        selection = self.review.selection
        dragging = event.buttons() & Qt.MouseButton.LeftButton and not self._text_input.field
        if dragging and item and selection and item.tier == selection.tier and item != selection:
            self._on_selection = False
            self.review.select(item, extend=True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._on_selection and not self._text_input.field:
            self._type_at(event.position().toPoint())
        self._on_selection = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._text_input.start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows = self.review.related(SEGMENTS)
        mirrored = bool(rows) and is_right_to_left(self.segments.cell(rows[0], TEXT))
        if is_typing(event):
            self.type_from(event)
        elif not navigate(self.review, event, self.review.step_segment, mirrored):
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:  # an item view turns input methods off unless a cell is editable
            handled = super().event(event)
            self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
            return handled
        return super().event(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if is_typing(event):
            self.type_from(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._kept_row is not None and self._kept_row < self.segments.size():
            self._reveal(self._kept_row)  # the pictures of the sound come late, and take room from the text
        self._measure_visible()

    def _block_at(self, point: QPoint) -> tuple[Block | None, QPoint]:
        index = self.indexAt(point)
        inside = point - self.visualRect(index).topLeft()
        blocks = self.delegate.blocks(index.row()) if index.column() == TEXT else []
        return next((each for each in blocks if inside.y() <= each.area.bottom() + 3), None), inside

    def _type_at(self, point: QPoint) -> None:
        block, inside = self._block_at(point)
        if block and block.field:
            spaces = self._text_input.leading_spaces if block.field == self._text_input.field else 0
            self._text_input.start_at(block.field, max((block.position_at(inside, True) or 0) - spaces, 0))

    def _on_opened(self) -> None:
        """The times stand on the side where the lines start."""
        direction = Qt.LayoutDirection
        self.setLayoutDirection(direction.RightToLeft if self.segments.runs_right_to_left else direction.LeftToRight)
        self._let_go()
        self.scrollToTop()
        self._measure_visible()

    def _let_go(self) -> None:
        self._kept_row = None

    def _start_typing(self, anchor: int, caret: int) -> None:
        if (block := self._typed_block()) and block.field:
            self.field.load(anchor, caret)
            self.field.set_as(block.setting)
            self.field.show()
            self._measure_visible()
            self._reveal(block.field.row)
            self.field.setFocus()

    def _end_typing(self) -> None:
        if self.field.hasFocus():
            self.setFocus()
        self.field.hide()
        self._measure_visible()

    def _typed_block(self) -> Block | None:
        field = self._text_input.field
        if not field or not self.segments.is_current or field.row >= self.segments.size():
            return None
        return next((each for each in self.delegate.blocks(field.row) if each.is_typed), None)

    def _measure_visible(self) -> None:
        """Only the rows in sight get their true height: measuring a hundred hours of them would take seconds."""
        self.delegate.typed_height = ceil(self.field.document().size().height()) - 2 * (PADDING - 1)
        row = max(self.rowAt(0), 0)
        while self.segments.is_current and row < self.segments.size():
            if self.rowViewportPosition(row) >= self.viewport().height():
                break
            self.setRowHeight(row, self.delegate.height(row))
            row += 1
        if (block := self._typed_block()) and block.field:
            corner = self.visualRect(self.segments.index(block.field.row, TEXT)).topLeft()
            self.field.set_as(block.setting)
            self.field.setGeometry(block.area.translated(corner).adjusted(-PADDING, -PADDING, PADDING, PADDING))
        self.viewport().update()

    def _start_of_word(self, word: int) -> QRect:
        """Where a caret before a word would stand in the viewport."""
        transcript = self.review.transcript
        row = int(transcript.words.segment[word])
        start = transcript.span_of_word(word)[0]
        block = [each for each in self.delegate.blocks(row) if each.field == Field(row) and each.start <= start][-1]
        return block.caret_at(start).translated(self.visualRect(self.segments.index(row, TEXT)).topLeft())

    def _reveal(self, row: int, word: int | None = None) -> None:
        """Bring a row into sight or, if it is too tall for that, its line with the caret or with this word."""
        if not self.segments.is_current:
            return
        self._kept_row = row
        self.setRowHeight(row, self.delegate.height(row))
        index = self.segments.index(row, TEXT)
        sight = self.viewport().rect()
        area = self.visualRect(index)
        if sight.contains(area):
            return
        if area.height() < sight.height():
            for each in range(max(row - 12, 0), row):
                self.setRowHeight(each, self.delegate.height(each))
            self.updateGeometries()  # the scroll bar's range follows the new heights only later otherwise
            self.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtCenter)
            return
        self.updateGeometries()
        if not sight.intersects(area):
            self.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtTop)
        if self._text_input.field and self._text_input.field.row == row:
            self._reveal_line(self.field.cursorRect().translated(self.field.pos()))
        elif word is not None:
            self._reveal_line(self._start_of_word(word))

    def _reveal_line(self, line: QRect) -> None:
        sight = self.viewport().rect()
        if line.top() < sight.top() or line.bottom() > sight.bottom():
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + line.center().y() - sight.center().y())

    def scroll_to_selection(self) -> None:
        """Put the first selected segment at the top, or with a stretch of time the segment before it."""
        rows = self.review.related(SEGMENTS)
        row = rows[0] if rows else self.review.segment_in_view()
        if row is not None:
            self._put_at_top(row)

    def _return_to(self, row: int) -> None:
        if not self.review.span:  # or the file was opened at a match or a finding
            self._put_at_top(row)
            word = self.review.lanes.word_at(self.review.cursor)
            if word is not None and word in self.review.transcript.words_of(row):
                self._reveal(row, word)

    def _put_at_top(self, row: int) -> None:
        self._kept_row = row
        for each in range(max(row - 12, 0), min(row + 12, self.segments.rowCount())):
            self.setRowHeight(each, self.delegate.height(each))
        self.updateGeometries()
        self.scrollTo(self.segments.index(row, TEXT), QAbstractItemView.ScrollHint.PositionAtTop)

    def _follow(self) -> None:
        if (row := self.review.segment_in_view()) is not None:
            selection = self.review.selection
            words = self.review.related(WORDS) if selection and selection.tier != SEGMENTS else range(0)
            is_dragging = len(words) > 1 and QApplication.mouseButtons() & Qt.MouseButton.LeftButton
            self._reveal(row, self._moving_end(words) if words and not is_dragging else None)
            self._words_followed = words
        self.viewport().update()

    def _moving_end(self, words: range) -> int:
        """The end of a selection that was just extended, or else its start."""
        return words[-1] if words.start == self._words_followed.start and words != self._words_followed else words[0]

    def _follow_caret(self) -> None:
        if field := self._text_input.field:
            self._reveal(field.row)

    def _follow_sound(self) -> None:
        if (word := self.segments.heard) is not None and not self._text_input.field:
            self._reveal(int(self.review.transcript.words.segment[word]), word)
        self.viewport().update()

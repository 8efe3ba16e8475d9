"""The text field that lies over the segment in which the user is typing."""

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QFrame, QTextEdit, QWidget

from inspector.backend.text.characters import utf16_positions
from inspector.viewmodels.common.keymap import Keymap
from inspector.viewmodels.review.text_input import TextInput
from inspector.views.review.keys import is_third_level
from inspector.views.review.text_block import Setting, code_points

PADDING = 3  # around the text, with the border
_Key = Qt.Key
_COMMANDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
_Move = QTextCursor.MoveOperation
_Keys = QKeySequence.StandardKey
_CROSSING = (_Key.Key_Left, _Key.Key_Right, _Key.Key_Up, _Key.Key_Down, _Key.Key_Backspace, _Key.Key_Delete)


class TypingField(QTextEdit):
    """It holds the open part of the text. Keys that lead out of that have another part opened."""

    composing = Signal(bool)  # whether a dead key or an input method has a letter under way

    def __init__(self, text_input: TextInput, keymap: Keymap, parent: QWidget) -> None:
        super().__init__(parent)
        self._text_input = text_input
        self._keymap = keymap
        self._loading = False
        self._setting: Setting | None = None
        self.setObjectName("typing")
        self.setAccessibleName(self.tr("The segment's text"))
        self.setAcceptRichText(False)
        self.setUndoRedoEnabled(False)  # the document's own steps cover typing too
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # the setting alone decides, in a mirrored view too
        self.setLineWrapMode(QTextEdit.LineWrapMode.FixedPixelWidth)  # it may be shown before it has its size
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(PADDING - 1)
        self.textChanged.connect(self._report)
        self.cursorPositionChanged.connect(self._report)
        self.hide()

    def load(self, anchor: int, caret: int) -> None:
        """Take the open part, and select in it. Positions are in the whole text."""
        self._loading = True
        part = self._text_input.open_part
        if self._text() != self._text_input.text[part]:
            self.setPlainText(self._text_input.text[part])
        cursor = self.textCursor()
        units = utf16_positions(self._text())
        start, end = units.take([anchor - part.start, caret - part.start], mode="clip").tolist()
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)
        self._loading = False

    def set_as(self, setting: Setting) -> None:
        """Have the lines stand just where those beneath do."""
        if setting != self._setting:
            self._setting = setting
            self.setFont(setting.font)
            self.setLineWrapColumnOrWidth(setting.width + 2 * (PADDING - 1))
            self.document().setDefaultTextOption(setting.option())

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        super().inputMethodEvent(event)
        self.composing.emit(bool(event.preeditString()))

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().splitlines()))

    def focusNextPrevChild(self, next: bool) -> bool:
        self._text_input.next_field(1 if next else -1)
        return True

    def event(self, event: QEvent) -> bool:
        """A text field claims keys such as Ctrl+Z and Ctrl+U for itself, and here the window's commands have them."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_command = self._keymap.is_bound(QKeySequence(event.keyCombination()).toString())
            if is_third_level(event) and not is_command:  # Qt may try it again with Alt left out, and find one
                event.accept()
                return True
            is_letter = _Key.Key_A <= event.key() <= _Key.Key_Z and event.modifiers() & _COMMANDING
            if is_letter and is_command:
                event.ignore()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        text_input = self._text_input
        key = event.key()
        cursor = self.textCursor()
        plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier and not cursor.hasSelection()
        if key in (_Key.Key_Return, _Key.Key_Enter) and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            text_input.split()
        elif key in (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Escape):
            text_input.finish()
        elif plain and key == _Key.Key_Backspace and text_input.caret == 0:
            text_input.join(-1)
        elif plain and key == _Key.Key_Delete and text_input.caret == len(text_input.text):
            text_input.join(1)
        elif plain and key == _Key.Key_Up and not cursor.movePosition(_Move.Up):
            self._leave_by_line(-1)
        elif plain and key == _Key.Key_Down and not cursor.movePosition(_Move.Down):
            self._leave_by_line(1)
        elif selection := self._far_selection(event):
            text_input.select(*selection)
        else:
            self._press(event)
        if not self.textCursor().hasSelection():
            text_input.narrow()
        event.accept()  # or the transcript beneath would act on it too

    def _leave_by_line(self, by: int) -> None:
        """To the paragraph above or below, or else to the segment there."""
        x = self.cursorRect().x()
        if self._text_input.turn(by):
            self.setTextCursor(self.cursorForPosition(QPoint(x, self.cursorRect().center().y())))
        else:
            self._text_input.go(by, at_end=by < 0)

    def _far_selection(self, event: QKeyEvent) -> tuple[int, int] | None:
        """The anchor and the caret after a key that goes to an end of the whole text."""
        end = len(self._text_input.text)
        selections = {
            _Keys.SelectAll: (0, end),
            _Keys.MoveToStartOfDocument: (0, 0),
            _Keys.MoveToEndOfDocument: (end, end),
            _Keys.SelectStartOfDocument: (self._anchor, 0),
            _Keys.SelectEndOfDocument: (self._anchor, end),
        }
        return next((selection for keys, selection in selections.items() if event.matches(keys)), None)

    def _press(self, event: QKeyEvent) -> None:
        """An arrow or a deletion that is stopped by an end of the open part is made again in the paragraph beyond."""
        text_input = self._text_input
        before = text_input.text, text_input.caret, self._anchor
        super().keyPressEvent(event)
        if event.key() not in _CROSSING or before != (text_input.text, text_input.caret, self._anchor):
            return
        cursor = self.textCursor()
        is_backwards = event.key() == _Key.Key_Up or (event.key() != _Key.Key_Down and cursor.atStart())
        selects = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        is_at_edge = cursor.atStart() or cursor.atEnd() or (selects and event.key() in (_Key.Key_Up, _Key.Key_Down))
        if is_at_edge and text_input.turn(-1 if is_backwards else 1, self._anchor if selects else None):
            super().keyPressEvent(event)

    @property
    def _anchor(self) -> int:
        start: int = self._text_input.open_part.start
        return start + code_points(self._text(), self.textCursor().anchor())

    def _text(self) -> str:
        """`toPlainText` would turn a no-break space into a space."""
        return self.document().toRawText().replace("\u2029", "\n")

    def _report(self) -> None:
        if self._loading:
            return
        whole = self._text_input.text
        part = self._text_input.open_part
        text = self._text()
        caret = part.start + code_points(text, self.textCursor().position())
        if text == whole[part]:
            self._text_input.moved(caret)
        else:
            self._text_input.typed(whole[: part.start] + text + whole[part.stop :], caret)

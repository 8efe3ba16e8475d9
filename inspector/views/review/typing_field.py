"""The text field that lies over the segment in which the user is typing."""

from PySide6.QtCore import QEvent, QMimeData, Qt, Signal
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence, QTextCursor, QTextOption
from PySide6.QtWidgets import QFrame, QTextEdit, QWidget

from inspector.backend.text.characters import utf16_positions
from inspector.viewmodels.common.keymap import Keymap
from inspector.viewmodels.review.text_input import TextInput

PADDING = 3  # around the text, with the border
_Key = Qt.Key
_Move = QTextCursor.MoveOperation


def code_points(text: str, units: int) -> int:
    return int(utf16_positions(text).searchsorted(units))


class TypingField(QTextEdit):
    composing = Signal(bool)  # whether a dead key or an input method has a letter under way

    def __init__(self, text_input: TextInput, keymap: Keymap, parent: QWidget) -> None:
        super().__init__(parent)
        self._text_input = text_input
        self._keymap = keymap
        self._loading = False
        self.setObjectName("typing")
        self.setAccessibleName(self.tr("The segment's text"))
        self.setAcceptRichText(False)
        self.setUndoRedoEnabled(False)  # the document's own steps cover typing too
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setLineWrapMode(QTextEdit.LineWrapMode.FixedPixelWidth)  # it may be shown before it has its size
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(PADDING - 1)
        self.textChanged.connect(self._report)
        self.cursorPositionChanged.connect(self._report)
        self.hide()

    def load(self, start: int, end: int) -> None:
        self._loading = True
        if self._text() != self._text_input.text:
            self.setPlainText(self._text_input.text)
        cursor = self.textCursor()
        units = utf16_positions(self._text()).tolist()
        cursor.setPosition(units[min(start, len(units) - 1)])
        cursor.setPosition(units[min(end, len(units) - 1)], QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)
        self._loading = False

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
            is_letter = (
                _Key.Key_A <= event.key() <= _Key.Key_Z and event.modifiers() & Qt.KeyboardModifier.ControlModifier
            )
            if is_letter and self._keymap.is_bound(QKeySequence(event.keyCombination()).toString()):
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
        elif plain and key == _Key.Key_Backspace and cursor.atStart():
            text_input.join(-1)
        elif plain and key == _Key.Key_Delete and cursor.atEnd():
            text_input.join(1)
        elif plain and key == _Key.Key_Up and not cursor.movePosition(_Move.Up):
            text_input.go(-1, at_end=True)
        elif plain and key == _Key.Key_Down and not cursor.movePosition(_Move.Down):
            text_input.go(1, at_end=False)
        else:
            super().keyPressEvent(event)
        event.accept()  # or the transcript beneath would act on it too

    def _text(self) -> str:
        """`toPlainText` would turn a no-break space into a space."""
        return self.document().toRawText().replace("\u2029", "\n")

    def _report(self) -> None:
        if not self._loading:
            text = self._text()
            caret = code_points(text, self.textCursor().position())
            self._text_input.moved(caret) if text == self._text_input.text else self._text_input.typed(text, caret)

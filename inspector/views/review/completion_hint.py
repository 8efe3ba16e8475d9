"""The small label under the caret that shows the word on offer."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame

from inspector.backend.text.characters import is_right_to_left
from inspector.viewmodels.common.keymap import Keymap, shown
from inspector.viewmodels.review.completer import Completer
from inspector.views.common.theme import reading_font
from inspector.views.common.widgets import label, row
from inspector.views.review.typing_field import TypingField
from inspector.views.shell.command_ids import CommandId

_GAP = 3


class CompletionHint(QFrame):
    """It lies outside the text and takes neither focus nor clicks, so it cannot disturb typing."""

    def __init__(self, completer: Completer, field: TypingField, keymap: Keymap) -> None:
        super().__init__(field.parentWidget())
        self._completer = completer
        self._field = field
        self._keymap = keymap
        self.setObjectName("boxed")
        self.setAccessibleName(self.tr("The word on offer"))
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.word = label()
        self.key = label("", "muted", size=0.85)
        self.setLayout(row(self.word, self.key, margins=(7, 1, 7, 1), spacing=10))
        self.hide()
        completer.changed.connect(self._follow)
        field.composing.connect(completer.set_composing)
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Move, QEvent.Type.Resize) and self.isVisible():
            self._place()
        return False

    def _follow(self) -> None:
        if offer := self._completer.offer:
            direction = Qt.LayoutDirection
            self.setLayoutDirection(direction.RightToLeft if is_right_to_left(offer) else direction.LeftToRight)
            self.word.setFont(reading_font(1.05))
            self.word.setText(offer)
            self.key.setText("".join(map(shown, self._keymap.keys_of(CommandId.COMPLETE)[:1])))
            self.adjustSize()
            self._place()
            self.raise_()
        self.setVisible(bool(offer))

    def _place(self) -> None:
        """Under the word, or over it where there is no room."""
        caret = self._field.cursorRect().translated(self._field.pos())
        room = self._field.parentWidget().rect()  # type: ignore[union-attr]
        behind = self.word.sizeHint().width() // 2
        left = caret.x() + behind - self.width() if self.isRightToLeft() else caret.x() - behind
        top = caret.bottom() + 2 * _GAP
        if top + self.height() > room.bottom():
            top = caret.top() - _GAP - self.height()
        self.move(max(min(left, room.right() - self.width()), 0), top)

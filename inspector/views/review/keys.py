"""The plain keys that move the selection while the timeline or the transcript has the focus."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from inspector.viewmodels.common import system_keys
from inspector.viewmodels.review.state import ReviewState

_CONTROL = Qt.KeyboardModifier.ControlModifier
_ALT = Qt.KeyboardModifier.AltModifier


def is_typing(event: QKeyEvent | QInputMethodEvent) -> bool:
    """Whether this would put text in a text field."""
    if isinstance(event, QInputMethodEvent):
        return bool(event.commitString() or event.preeditString())
    writes = (_has_letter(event) and not event.modifiers() & (_CONTROL | _ALT)) or is_third_level(event)
    return writes or event.key() == Qt.Key.Key_Backspace or event.matches(QKeySequence.StandardKey.Paste)


def is_third_level(event: QKeyEvent) -> bool:
    """Whether this is a letter typed with AltGr, which Windows sends as Ctrl and Alt, or with macOS's Option."""
    held = event.modifiers() & (_CONTROL | _ALT)
    return _has_letter(event) and held == (_ALT if system_keys.IS_MAC else _CONTROL | _ALT)


def _has_letter(event: QKeyEvent) -> bool:
    return bool(event.text().strip()) and event.text().isprintable()


def navigate(
    review: ReviewState, event: QKeyEvent, vertical: Callable[[int, bool], object], mirrored: bool = False
) -> bool:
    """True if the key was one of these. `mirrored` is for text that runs from right to left."""
    extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
    viewport = review.viewport
    forward = -1 if mirrored else 1
    moves: dict[int, Callable[[], object]] = {
        Qt.Key.Key_Left: lambda: review.step(-forward, extend),
        Qt.Key.Key_Right: lambda: review.step(forward, extend),
        Qt.Key.Key_Up: lambda: vertical(-1, extend),
        Qt.Key.Key_Down: lambda: vertical(1, extend),
        Qt.Key.Key_PageUp: lambda: review.go_to_time(viewport.start - viewport.length // 2),
        Qt.Key.Key_PageDown: lambda: review.go_to_time(viewport.end + viewport.length // 2),
        Qt.Key.Key_Home: lambda: review.go_to_time(viewport.low),
        Qt.Key.Key_End: lambda: review.go_to_time(viewport.high),
    }
    if event.matches(QKeySequence.StandardKey.Copy):
        QApplication.clipboard().setText(review.selected_text())
    elif event.key() in moves:
        moves[event.key()]()
    else:
        return False
    return True

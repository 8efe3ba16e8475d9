"""The plain keys that move the selection while the timeline or the transcript has the focus."""

import sys
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from inspector.viewmodels.review.state import ReviewState


def is_typing(event: QKeyEvent | QInputMethodEvent) -> bool:
    """Whether this would put text in a text field. AltGr reaches us as Ctrl and Alt together on Windows."""
    if isinstance(event, QInputMethodEvent):
        return bool(event.commitString() or event.preeditString())
    control, alt = (
        bool(event.modifiers() & each)
        for each in (Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier)
    )
    writes = (
        bool(event.text().strip())
        and event.text().isprintable()
        and (control == alt or (alt and sys.platform == "darwin"))
    )
    return writes or event.key() == Qt.Key.Key_Backspace or event.matches(QKeySequence.StandardKey.Paste)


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

"""Random clicks, keys, commands and drops on the real window."""

import random
import shutil

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QInputMethodEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QInputDialog, QMenuBar, QWidget

from inspector.backend.base import bundled
from inspector.viewmodels.common.navigation import PAGES
from tests.backend.formats.test_exchange import EAF
from tests.end_to_end.conftest import DROP_AT
from tests.support import RECORDINGS, stand_in, written

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
TEXTS = (
    "a",
    " ",
    "the",
    "ɛ́",
    "\u0301",
    "مرحبا",
    "日本",
    "<s>",
    "😀",
    "(",
    "1 2 3",
    "-1",
    "99999999999999999999",
    "0:17",
)
KEYS = (
    "Return", "Esc", "Tab", "Backspace", "Del", "Left", "Right", "Up", "Down", "Home", "End", "PgDown", "Space",
    "Shift+Left", "Shift+Down", "Shift+Return", "Ctrl+A", "Ctrl+C", "Ctrl+V", "Ctrl+X", "Ctrl+Z", "Alt+1",
)  # fmt: skip
# These end the run, ask for a name to fetch, or restyle every widget, which is slow.
LEFT_ALONE = {"quit", "tokenizer_name", "font", "larger_text", "smaller_text"}


def files_to_drop(folder):
    shutil.copytree(bundled.DEMO.parent, folder)
    for name in ("ja/whisper-cpp.tiny.full.json", "ar-synth/openai-whisper.base.words-noguards.json"):
        shutil.copy(RECORDINGS / name, folder / f"{name[:2]}.json")
    written(folder, "tiers.eaf", EAF)
    written(folder, "two.ctm", "a 1 0 1 one\na 1 0.5 0 two\nb 2 9 1 three\nb 1 3 1 four\n")
    written(folder, "empty.jsonl", "")
    written(folder, "cut.json", '{"segments": [')
    return [*sorted(folder.iterdir()), folder, *map(stand_in, ("sai", "ctc_wav2vec2", "speech2text"))]


class Monkey:
    def __init__(self, window, files, seed):
        self.window, self.files, self.dice, self.done = window, files, random.Random(seed), []
        self.weights = {
            self.command: 30, self.click: 28, self.key: 14, self.type: 10, self.drag: 6, self.wheel: 3,
            self.button: 6, self.turn_page: 4, self.drop: 2, self.resize: 0.3,
        }  # fmt: skip
        self._closer = QTimer(interval=50)  # a button's menu runs an event loop of its own
        self._closer.timeout.connect(lambda: (popup := QApplication.activePopupWidget()) and popup.close())

    def step(self):
        action = self.dice.choices(list(self.weights), list(self.weights.values()))[0]
        self._closer.start()
        self.done.append(action.__name__)
        action()
        QApplication.processEvents()
        self._closer.stop()
        self._leave_dialogs()

    def _pick(self, choices):
        self.done[-1] += f" {(chosen := self.dice.choice(choices))}"
        return chosen

    def _leave_dialogs(self):
        """No file dialog is answered, so that nothing is written outside the test's folder."""
        for _ in range(3):
            if popup := QApplication.activePopupWidget():
                self._press(popup, "Down")
                self._press(popup, "Return" if popup.inherits("QComboBoxPrivateContainer") else "Esc")
                popup.close()
            for dialog in [each for each in self.window.findChildren(QDialog) if each.isVisible()]:
                if isinstance(dialog, QInputDialog) and "Hugging Face" not in dialog.windowTitle():
                    dialog.setTextValue(self._pick(TEXTS))
                    dialog.accept()
                    continue
                for _ in range(0 if isinstance(dialog, QFileDialog | QInputDialog) else 3):
                    if buttons := self._visible(QAbstractButton, dialog):
                        self.dice.choice(buttons).click()
                dialog.reject()
        if not self.window.isActiveWindow():
            self.window.activateWindow()
            QApplication.processEvents()

    def _visible(self, kind, parent):
        return [each for each in parent.findChildren(kind) if each.isVisible() and each.isEnabled()]

    def _spot(self):
        place = QPoint(self.dice.randrange(self.window.width()), self.dice.randrange(30, self.window.height()))
        widget = self.window.childAt(place) or self.window
        widget = self.window if isinstance(widget, QMenuBar) else widget
        self.done[-1] += f" {type(widget).__name__} {place.x()},{place.y()}"
        return widget, widget.mapFrom(self.window, place)

    def _press(self, widget: QWidget, key):
        pressed = QKeySequence(key)[0]
        QTest.keyClick(widget, pressed.key(), pressed.keyboardModifiers())

    def command(self):
        names = [name for name, each in self.window.commands.items() if each.isEnabled() and name not in LEFT_ALONE]
        rare = [name for name in names if name.startswith("page_") or name in ("close", "demo", "manual", "about")]
        common = [name for name in names if name not in rare]
        self.window.commands[self._pick(rare if self.dice.random() < 0.02 else common)].trigger()

    def turn_page(self):
        self.window.commands["page_" + self._pick((*PAGES, *["review"] * 5))].trigger()

    def click(self):
        widget, point = self._spot()
        modifier = self.dice.choice((NONE, NONE, NONE, Qt.KeyboardModifier.ShiftModifier))
        self.dice.choice((QTest.mouseClick, QTest.mouseClick, QTest.mouseDClick))(widget, LEFT, modifier, point)

    def button(self):
        buttons = self._visible(QAbstractButton, self.window)
        QTest.mouseClick(buttons[self._pick(range(len(buttons)))], LEFT)

    def drag(self):
        widget, point = self._spot()
        end = point + QPoint(self.dice.randint(-300, 300), self.dice.randint(-20, 20))
        QTest.mousePress(widget, LEFT, NONE, point)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, LEFT, NONE, end)

    def wheel(self):
        widget, point = self._spot()
        turn = QPoint(0, self._pick((-1200, -120, 120, 1200)))
        modifier = self.dice.choice((NONE, Qt.KeyboardModifier.ControlModifier))
        places = QPointF(point), QPointF(widget.mapToGlobal(point))
        event = QWheelEvent(
            *places, QPoint(), turn, Qt.MouseButton.NoButton, modifier, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(widget, event)

    def key(self):
        self._press(QApplication.focusWidget() or self.window, self._pick(KEYS))

    def type(self):
        text, widget = self._pick(TEXTS), QApplication.focusWidget() or self.window
        if text.isascii():
            QTest.keyClicks(widget, text)
        else:
            (event := QInputMethodEvent()).setCommitString(text)
            QApplication.sendEvent(widget, event)

    def drop(self):
        (data := QMimeData()).setUrls([QUrl.fromLocalFile(str(self._pick(self.files)))])
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(DROP_AT, Qt.DropAction.CopyAction, data, LEFT, NONE))

    def resize(self):
        self.window.resize(*self._pick(((1280, 720), (900, 600), (1900, 1100))))

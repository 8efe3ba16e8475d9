"""Keys as macOS and Windows send them."""

import re
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from inspector.viewmodels.common import system_keys
from inspector.views.shell.actions import default_keys
from inspector.views.shell.command_ids import CommandId
from inspector.views.shell.menus.bar import COMMANDS
from tests.support import written

CONTROL, ALT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier
TAKEN_BY_MACOS = {"Ctrl+Space", "Ctrl+Tab", "Ctrl+H", "Ctrl+M", "Ctrl+Alt+H", "Ctrl+Alt+D", "F11", "Shift+F11"}


@pytest.fixture
def mac(monkeypatch):
    monkeypatch.setattr(system_keys, "IS_MAC", True)


def test_on_macos_no_command_loses_its_key_or_takes_a_letter(qapp, mac, monkeypatch):
    monkeypatch.setattr(QKeySequence, "keyBindings", lambda _: [])  # they are those of the real system
    keys = default_keys(list(COMMANDS.values()))
    every = [key for own in keys.values() for key in own]
    assert len(every) == len(set(every))
    assert not [key for key in every if key in TAKEN_BY_MACOS or re.fullmatch(r"Alt\+.", key)]
    assert all(keys[id] for id, command in COMMANDS.items() if command.keys)


def test_the_manual_has_each_key_that_differs_on_macos(mac):
    manual = (Path(__file__).parents[2] / "docs" / "keys.md").read_text("utf-8")
    for key, on_mac in system_keys._ON_MAC.items():
        named = on_mac.replace("Ctrl", "Command").replace("Meta", "Control").replace("Alt", "Option")
        assert re.search(rf"\| [^|]*{re.escape(key)}[^|]* \| [^|]*{re.escape(named)}", manual), key


def send(kind, key, modifiers, text):
    event = QKeyEvent(kind, key, modifiers, text)
    event.ignore()
    QApplication.sendEvent(QApplication.focusWidget(), event)
    return event.isAccepted()


def test_option_and_altgr_type_letters_and_control_commands(mac, user, tmp_path, monkeypatch):
    user.drop(written(tmp_path, "talk.srt", "1\n00:00:01,000 --> 00:00:02,000\na\n"))
    user.click_item(0, "a")
    user.press("F2", "End")
    user.qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_D, ALT)
    assert user.window.commands.keymap.keys_of(CommandId.DELETE) == ["Meta+D", "Del"]
    monkeypatch.setattr(system_keys, "IS_MAC", False)
    assert send(QEvent.Type.ShortcutOverride, Qt.Key.Key_0, CONTROL | ALT, "À")  # so that it is not taken for Ctrl+0
    send(QEvent.Type.KeyPress, Qt.Key.Key_0, CONTROL | ALT, "À")
    user.wait()
    assert user.session.review.transcript.segments.texts() == ["adÀ"]
    monkeypatch.setattr(system_keys, "IS_MAC", True)
    user.press("Meta+D")
    assert user.session.review.transcript.segments.texts() == []

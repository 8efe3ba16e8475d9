"""Which keys do what. A key has one command, so giving it to another takes it from the first."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QKeyCombination, QObject, Qt, Signal
from PySide6.QtGui import QKeySequence

from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.common.system_keys import modifier_names
from inspector.viewmodels.common.table import Column, TableModel

_SETTING = "keys"  # a line for each key that the user has changed: `play=F2`, or `=F5` for one that was removed
_NO_COMMAND = ""
_COMMANDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
_FREE = (Qt.Key.Key_Space, Qt.Key.Key_Tab, Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Delete)


def works_while_typing(key: str) -> bool:
    """Whether a key can be a command everywhere. Text fields and buttons need the others for themselves."""
    pressed = _combination(key)
    return bool(pressed.keyboardModifiers() & _COMMANDING) or Qt.Key.Key_F1 <= pressed.key() <= Qt.Key.Key_F35


def shown(key: str) -> str:
    """A key as this system's menus write it."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


def spelt(key: str) -> str:
    """A key in Qt's one portable spelling, in which keys can be compared. It is empty for what is no key."""
    return QKeySequence(key).toString()


def _combination(key: str) -> QKeyCombination:
    first: QKeyCombination = QKeySequence(key)[0]  # type: ignore[index]
    return first


class Keymap(TableModel):
    """A table of the commands and their keys: the defaults, with the user's own changes laid over them."""

    changed = Signal()

    def __init__(
        self,
        titles: Mapping[str, str],
        defaults: Mapping[str, Sequence[str]],
        preferences: Preferences,
        parent: QObject,
    ) -> None:
        super().__init__(parent=parent)
        self.columns = [Column(self.tr("Command")), Column(self.tr("Keys"))]
        self._titles = titles
        self._commands = list(titles)
        self._preferences = preferences
        self._defaults = {spelt(key): command for command, keys in defaults.items() for key in keys}
        self._own = self._saved_changes()

    def size(self) -> int:
        return len(self._commands)

    def cell(self, row: int, column: int) -> str:
        command = self._commands[row]
        return ",  ".join(map(shown, self.keys_of(command))) if column else self._titles[command]

    def keys_of(self, command: str) -> list[str]:
        return [key for key, owner in self._command_by_key.items() if owner == command]

    def is_bound(self, key: str) -> bool:
        return bool(self._command_by_key.get(spelt(key)))

    def assign(self, row: int, key: str) -> str:
        """Give a command one more key. Returns what the user should know about that, if anything."""
        key = spelt(key)
        command = self._commands[row]
        if not works_while_typing(key) and _combination(key).key() not in _FREE:
            advice = self.tr("{key} is needed for typing. Add {ctrl} or {alt}, or use a function key.")
            return advice.format(key=shown(key), **modifier_names())
        former = self._command_by_key.get(key)
        self._change(self._own | {key: command})
        if former and former != command:
            return self.tr("{} was taken from “{}”.").format(shown(key), self._titles[former])
        return ""

    def clear(self, row: int) -> None:
        """Take all its keys from a command."""
        self._change(self._own | dict.fromkeys(self.keys_of(self._commands[row]), _NO_COMMAND))

    def restore(self) -> None:
        """Give every command its default keys again."""
        self._change({})

    @property
    def _command_by_key(self) -> dict[str, str]:
        return self._defaults | self._own

    def _saved_changes(self) -> dict[str, str]:
        changes = {}
        for line in self._preferences.texts(_SETTING):
            command, _, key = line.partition("=")
            if spelt(key) and (command == _NO_COMMAND or command in self._titles):
                changes[spelt(key)] = command
        return changes

    def _change(self, own: dict[str, str]) -> None:
        self._own = own
        self._preferences.put(_SETTING, [f"{command}={key}" for key, command in own.items()])
        self.dataChanged.emit(self.index(0, 1), self.index(self.size() - 1, 1))
        self.changed.emit()

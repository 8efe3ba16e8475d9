"""Which keys do what. A key has one command, so giving it to another takes it from the first."""

from collections.abc import Mapping

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeySequence

from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.common.table import Column, TableModel

_COMMANDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
_FREE = (Qt.Key.Key_Space, Qt.Key.Key_Tab, Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Delete)


def works_while_typing(key: str) -> bool:
    """The others act only on the timeline and the transcript, since text fields and buttons need them."""
    pressed = QKeySequence(key)[0]  # type: ignore[index]
    return bool(pressed.keyboardModifiers() & _COMMANDING) or Qt.Key.Key_F1 <= pressed.key() <= Qt.Key.Key_F35


def shown(key: str) -> str:
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


class Keymap(TableModel):
    changed = Signal()

    def __init__(
        self,
        titles: Mapping[str, str],
        defaults: Mapping[str, tuple[str, ...]],
        preferences: Preferences,
        parent: QObject,
    ) -> None:
        super().__init__(parent=parent)
        self.columns = [Column(self.tr("Command")), Column(self.tr("Keys"))]
        self._titles = titles
        self._names = list(titles)
        self._preferences = preferences
        self._defaults = {_spelt(key): name for name, keys in defaults.items() for key in keys}
        own = (line.partition("=") for line in preferences.texts("keys"))
        self._own = {_spelt(key): name for name, _, key in own if _spelt(key) and (not name or name in titles)}

    def size(self) -> int:
        return len(self._names)

    def cell(self, row: int, column: int) -> str:
        name = self._names[row]
        return ",  ".join(map(shown, self.keys_of(name))) if column else self._titles[name]

    def keys_of(self, name: str) -> list[str]:
        return [key for key, owner in (self._defaults | self._own).items() if owner == name]

    def is_bound(self, key: str) -> bool:
        return bool((self._defaults | self._own).get(_spelt(key)))

    def assign(self, row: int, key: str) -> str:
        """Returns what the user should know about it."""
        key = _spelt(key)
        name = self._names[row]
        if not works_while_typing(key) and QKeySequence(key)[0].key() not in _FREE:  # type: ignore[index]
            return self.tr("{} is needed for typing. Add Ctrl or Alt, or use a function key.").format(shown(key))
        former = (self._defaults | self._own).get(key)
        self._change(self._own | {key: name})
        taken = former and former != name
        return self.tr("{} was taken from “{}”.").format(shown(key), self._titles[former or name]) if taken else ""

    def clear(self, row: int) -> None:
        self._change(self._own | dict.fromkeys(self.keys_of(self._names[row]), ""))

    def restore(self) -> None:
        self._change({})

    def _change(self, own: dict[str, str]) -> None:
        self._own = own
        self._preferences.put("keys", [f"{name}={key}" for key, name in own.items()])
        self.dataChanged.emit(self.index(0, 1), self.index(self.size() - 1, 1))
        self.changed.emit()


def _spelt(key: str) -> str:
    return QKeySequence(key).toString()

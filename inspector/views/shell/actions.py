"""The Qt actions that stand for the commands, in the menu bar and on their keys."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from inspector.viewmodels.common.keymap import Keymap, shown, spelt, works_while_typing
from inspector.viewmodels.common.system_keys import on_this_system
from inspector.views.common.theme import icon
from inspector.views.shell.command import Command, Menu, Submenu, translated
from inspector.views.shell.command_ids import CommandId, SubmenuId

if TYPE_CHECKING:
    from inspector.views.shell.main_window import MainWindow


class Actions(dict[CommandId, QAction]):
    """Each command's action, by its id. Making them fills the window's menu bar."""

    def __init__(self, window: "MainWindow", menus: Sequence[Menu]) -> None:
        super().__init__()
        self.menus: dict[SubmenuId, QMenu] = {}
        self._window = window
        self._commands: list[Command] = []
        self._titles: dict[str, str] = {}  # as the list of keys shows them
        self._surfaces: list[QWidget] = []
        self._plain_shortcuts: list[QShortcut] = []
        for menu in menus:
            self._add_menu(menu)
        self.keymap = Keymap(self._titles, default_keys(self._commands), window.session.preferences, window)
        self.keymap.changed.connect(self._bind)
        self._bind()

    def refresh(self) -> None:
        """Enable and tick each action as its command's conditions now say."""
        session = self._window.session
        conditions = {command.enabled for command in self._commands}  # few, and each is shared by many commands
        holds = {condition: condition(session) for condition in conditions}
        for command in self._commands:
            action = self[command.id]
            action.setEnabled(holds[command.enabled])
            if command.checked:
                action.setChecked(command.checked(session))

    def take_plain_keys(self, *surfaces: QWidget) -> None:
        """Make keys such as Space and Tab commands while one of these widgets has the focus."""
        self._surfaces += surfaces
        self._bind()

    def menu_of(self, ids: Iterable[CommandId], parent: QWidget) -> QMenu:
        """A menu of these commands, for a button to pop up."""
        menu = QMenu(parent)
        menu.addActions([self[id] for id in ids])
        return menu

    def _add_menu(self, menu: Menu) -> None:
        made = self._window.menuBar().addMenu(translated(menu.title))
        for entry in menu.entries:
            if isinstance(entry, Command):
                made.addAction(self._add_command(entry))
                self._titles[entry.id] = f"{_plain_title(menu.title)} › {_plain_title(entry.text)}"
            elif isinstance(entry, Submenu):
                self.menus[entry.id] = made.addMenu(translated(entry.text))
            else:
                made.addSeparator()

    def _add_command(self, command: Command) -> QAction:
        window = self._window
        action = QAction(translated(command.text), window)
        action.setMenuRole(command.role)
        action.setCheckable(command.checked is not None)
        if command.icon:
            action.setIcon(icon(command.icon))
            action.setIconVisibleInMenu(False)
        action.triggered.connect(lambda: command.run(window))
        self._commands.append(command)
        self[command.id] = action
        return action

    def _bind(self) -> None:
        """Give each action the keys that the keymap now has for it."""
        for shortcut in self._plain_shortcuts:
            shortcut.setKeys([])
            shortcut.deleteLater()
        self._plain_shortcuts = []
        for command in self._commands:
            action = self[command.id]
            keys = self.keymap.keys_of(command.id)
            action.setShortcuts([QKeySequence(key) for key in keys if works_while_typing(key)])
            title = _plain_title(command.text)
            action.setToolTip(f"{title}  ({', '.join(map(shown, keys[:2]))})" if keys else title)
            if plain_keys := [QKeySequence(key) for key in keys if not works_while_typing(key)]:
                self._plain_shortcuts += [_shortcut_on(surface, plain_keys, action) for surface in self._surfaces]


def default_keys(commands: Sequence[Command]) -> dict[str, list[str]]:
    """Each command's own keys, and then those of this system's standard keys that no command has.

    On some systems Ctrl+G is Find next and Ctrl+R is Replace. Here they stay Go to a time and Revert.
    """
    keys: dict[str, list[str]] = {
        command.id: [spelt(key) for key in dict.fromkeys(map(on_this_system, command.keys))] for command in commands
    }
    taken = {key for own in keys.values() for key in own}
    for command in commands:
        if command.standard_key is None:
            continue
        for binding in QKeySequence.keyBindings(command.standard_key):
            key = binding.toString()
            if key not in taken and works_while_typing(key):
                keys[command.id].append(key)
                taken.add(key)
    return keys


def _shortcut_on(surface: QWidget, keys: list[QKeySequence], action: QAction) -> QShortcut:
    shortcut = QShortcut(surface)
    shortcut.setKeys(keys)
    shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
    shortcut.setEnabled(action.isEnabled())
    shortcut.activated.connect(action.trigger)
    action.enabledChanged.connect(shortcut.setEnabled)
    return shortcut


def _plain_title(text: str) -> str:
    return translated(text).replace("&", "").rstrip("…")

"""What a command is, and the menus that hold them."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QT_TRANSLATE_NOOP, QCoreApplication
from PySide6.QtGui import QAction, QKeySequence

from inspector.viewmodels.session import Session
from inspector.views.shell.command_ids import CommandId, SubmenuId

if TYPE_CHECKING:
    from inspector.views.shell.main_window import MainWindow

Condition = Callable[[Session], bool]
SEPARATOR = None


def always(session: Session) -> bool:
    return True


@dataclass(frozen=True)
class Command:
    """One thing that the user can do from a menu, with a key or with a button.

    To add one, give it a `CommandId` and put its record in its menu's module, under `menus`.
    """

    id: CommandId
    text: str  # in its menu, with & before the letter that picks it
    _: KW_ONLY
    run: Callable[["MainWindow"], object]
    keys: Sequence[str] = ()  # as on Windows and Linux; `system_keys` turns them into macOS's
    standard_key: QKeySequence.StandardKey | None = None  # adds this system's own keys, where they are free
    enabled: Condition = always
    checked: Condition | None = None  # makes it a switch, with a tick
    icon: str = ""
    role: QAction.MenuRole = QAction.MenuRole.NoRole  # or macOS would guess from the text, and move it


class Submenu(NamedTuple):
    """A place in a menu for entries that change, such as the recent files."""

    id: SubmenuId
    text: str


class Menu(NamedTuple):
    """One menu of the menu bar."""

    title: str
    entries: Sequence[Command | Submenu | None]


def _(text: str) -> str:
    """Mark a menu's text for translation, which has to wait until there is an application."""
    return str(QT_TRANSLATE_NOOP("Actions", text))


def translated(text: str) -> str:
    return QCoreApplication.translate("Actions", text)

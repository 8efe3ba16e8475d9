"""The one table of commands, their menus and their keys. Where ELAN or Praat has a key, so do we."""

from typing import NamedTuple

from PySide6.QtCore import QT_TRANSLATE_NOOP, QCoreApplication
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from inspector.views.theme import icon


class Command(NamedTuple):
    name: str
    text: str
    keys: tuple[str, ...] = ()
    needs: str = ""  # "file", "review" or "selection": when it can be used
    icon: str = ""
    kind: str = "action"  # or "toggle", or "menu"


def _(text: str) -> str:
    return str(QT_TRANSLATE_NOOP("Actions", text))


MENUS: dict[str, list[Command | None]] = {
    _("&File"): [
        Command("open", _("&Open…"), ("Ctrl+O",), icon="open"),
        Command("recent", _("Open &recent"), kind="menu"),
        Command("demo", _("Open the &demo")),
        None,
        Command("export", _("&Export…"), ("Ctrl+Shift+E",), "file", "export"),
        Command("close", _("&Close the transcript"), ("Ctrl+W",), "file"),
        Command("quit", _("&Quit"), ("Ctrl+Q",)),
    ],
    _("&Edit"): [
        Command("find", _("&Find"), ("Ctrl+F",)),
        Command("find_next", _("Find &next"), ("F3",), "review"),
        Command("find_previous", _("Find &previous"), ("Shift+F3",), "review"),
        None,
        Command("to_encode", _("Open the selection in &Encode"), ("Ctrl+E",), "selection"),
        Command("to_vocabulary", _("Look the token up in &Vocabulary"), ("Ctrl+B",), "token"),
    ],
    _("&View"): [
        Command("page_review", _("&Review"), ("Ctrl+1",)),
        Command("page_encode", _("&Encode"), ("Ctrl+2",)),
        Command("page_vocabulary", _("&Vocabulary"), ("Ctrl+3",)),
        Command("page_fit", _("&Fit"), ("Ctrl+4",)),
        None,
        Command("zoom_in", _("Zoom &in"), ("Ctrl+=", "Ctrl++", "Ctrl+I"), "review", "zoom-in"),
        Command("zoom_out", _("Zoom &out"), ("Ctrl+-",), "review", "zoom-out"),
        Command("zoom_selection", _("Zoom to the &selection"), ("Ctrl+N",), "selection", "zoom-selection"),
        Command("zoom_all", _("Show the &whole recording"), ("Ctrl+0",), "review", "zoom-all"),
        None,
        Command("theme", _("&Theme"), kind="menu"),
    ],
    _("&Go"): [
        Command("previous", _("&Previous item"), ("Alt+Left",), "review"),
        Command("next", _("&Next item"), ("Alt+Right",), "review"),
        Command("up", _("Lane &up"), ("Alt+Up",), "review"),
        Command("down", _("Lane &down"), ("Alt+Down",), "review"),
        None,
        Command("next_unsure", _("Next un&sure word"), ("Ctrl+U",), "review"),
        Command("previous_unsure", _("Previous unsure &word"), ("Ctrl+Shift+U",), "review"),
        Command("go_to", _("Go to a &time…"), ("Ctrl+G",), "review"),
    ],
    _("&Tokenizer"): [
        Command("tokenizer_file", _("Open a &file…"), ("Ctrl+T",)),
        Command("tokenizer_folder", _("Open a fol&der…")),
        Command("tokenizer_name", _("Fetch from &Hugging Face…"), ("Ctrl+Shift+T",)),
        Command("recent_tokenizers", _("&Recent"), kind="menu"),
        None,
        Command("tokenizer_save", _("&Save with its options…"), needs="tokenizer"),
        Command("tokenizer_remove", _("&Close"), needs="tokenizers"),
    ],
    _("&Help"): [
        Command("keys", _("&Keys"), ("F1",)),
        Command("about", _("&About Token Inspector")),
    ],
}
COMMANDS = {command.name: command for commands in MENUS.values() for command in commands if command}


def translated(text: str) -> str:
    return QCoreApplication.translate("Actions", text)


class Actions(dict[str, QAction]):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__()
        self.menus: dict[str, QMenu] = {}
        for title, commands in MENUS.items():
            menu = window.menuBar().addMenu(translated(title))
            for command in commands:
                if command is None:
                    menu.addSeparator()
                elif command.kind == "menu":
                    self.menus[command.name] = menu.addMenu(translated(command.text))
                else:
                    self[command.name] = self._action(command, window)
                    menu.addAction(self[command.name])

    def enable(self, **conditions: bool) -> None:
        for name, action in self.items():
            if (needs := COMMANDS[name].needs) in conditions:
                action.setEnabled(conditions[needs])

    @staticmethod
    def _action(command: Command, window: QMainWindow) -> QAction:
        action = QAction(translated(command.text), window)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        action.setCheckable(command.kind == "toggle")
        if command.icon:
            action.setIcon(icon(command.icon))
            action.setIconVisibleInMenu(False)
        if command.keys:
            action.setToolTip(
                f"{action.toolTip()}  ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
        return action

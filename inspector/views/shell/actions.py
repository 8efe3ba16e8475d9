"""The one table of commands, their menus and their keys. Where ELAN or Praat has a key, so do we."""

from typing import NamedTuple

from PySide6.QtCore import QT_TRANSLATE_NOOP, QCoreApplication, Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from inspector.viewmodels.common.keymap import Keymap, shown, works_while_typing
from inspector.viewmodels.common.preferences import Preferences
from inspector.views.common.theme import icon


class Command(NamedTuple):
    name: str
    text: str
    keys: tuple[str, ...] = ()
    needs: str = ""  # the condition under which it can be used, as given to `Actions.enable`
    icon: str = ""
    kind: str = "action"  # or "toggle", or "menu"


def _(text: str) -> str:
    return str(QT_TRANSLATE_NOOP("Actions", text))


MENUS: dict[str, list[Command | None]] = {
    _("&File"): [
        Command("open", _("&Open…"), ("Ctrl+O",), icon="open"),
        Command("open_folder", _("Open a &folder…"), ("Ctrl+Shift+O",)),
        Command("recent", _("Open &recent"), kind="menu"),
        Command("demo", _("Open the &demo")),
        None,
        Command("save", _("&Save now"), ("Ctrl+S",), "file"),
        Command("save_elsewhere", _("Save the corrections else&where…"), ("Ctrl+Shift+S",), "file"),
        Command("export", _("&Export…"), ("Ctrl+Shift+E",), "file", "export"),
        Command("export_corpus", _("Export the whole cor&pus…"), needs="corpus"),
        Command("figure", _("Save the view as a fi&gure…")),
        Command("close", _("&Close the transcript"), ("Ctrl+W",), "file"),
        Command("quit", _("&Quit"), ("Ctrl+Q",)),
    ],
    _("&Edit"): [
        Command("undo", _("&Undo"), ("Ctrl+Z",), "undo", "undo"),
        Command("redo", _("&Redo"), ("Ctrl+Shift+Z", "Ctrl+Y"), "redo", "redo"),
        None,
        Command("find", _("&Find"), ("Ctrl+F",)),
        Command("find_next", _("Find &next"), ("F3",), "review"),
        Command("find_previous", _("Find &previous"), ("Shift+F3",), "review"),
        Command("replace", _("Find and rep&lace"), ("Ctrl+H",), "review"),
        None,
        Command("to_encode", _("Open the selection in &Encode"), ("Ctrl+E",), "selection"),
        Command("to_vocabulary", _("Look the token up in &Vocabulary"), ("Ctrl+B",), "token"),
    ],
    _("&Correct"): [
        Command("type", _("&Type here"), ("F2", "Return", "Enter"), "review"),
        Command("letters", _("Insert a special &letter…"), ("Ctrl+K",), "review"),
        Command("insert", _("&New segment"), ("Alt+N",), "review"),
        Command("split", _("&Split the segment here"), ("Ctrl+M", "Shift+Return"), "segment"),
        Command("merge", _("&Merge with the next"), ("Ctrl+J",), "segment"),
        Command("delete", _("&Delete"), ("Alt+D", "Del"), "segment"),
        Command("revert", _("&Revert to the recogniser's"), ("Ctrl+R",), "selection"),
        None,
        Command("start_earlier", _("Start earlier"), ("Ctrl+,",), "segment"),
        Command("start_later", _("Start later"), ("Ctrl+.",), "segment"),
        Command("end_earlier", _("End earlier"), ("Alt+,",), "segment"),
        Command("end_later", _("End later"), ("Alt+.",), "segment"),
        Command("start_here", _("Start at the cursor"), ("Alt+[",), "segment"),
        Command("end_here", _("End at the cursor"), ("Alt+]",), "segment"),
        None,
        Command("check_next", _("&Check and play the next"), ("Ctrl+Return", "Ctrl+Enter", "F12"), "review", "checked"),
        Command("checked", _("Mark as c&hecked"), ("Ctrl+Shift+Return",), "segment"),
        Command("doubtful", _("Mark as d&oubtful"), ("Ctrl+D",), "segment", "doubtful"),
        None,
        Command("speaker", _("Set the s&peaker…"), ("Ctrl+P",), "segment"),
        Command("rename_speaker", _("Rename this sp&eaker…"), ("Ctrl+Shift+P",), "segment"),
        Command("add_tier", _("&Add a tier…"), needs="review"),
        Command("rename_tier", _("Rename a t&ier"), kind="menu"),
        Command("remove_tier", _("Remo&ve a tier"), kind="menu"),
    ],
    _("&View"): [
        Command("page_review", _("&Review"), ("Ctrl+1",)),
        Command("page_corpus", _("&Corpus"), ("Ctrl+2",)),
        Command("page_compare", _("Co&mpare"), ("Ctrl+3",)),
        Command("page_encode", _("&Encode"), ("Ctrl+4",)),
        Command("page_vocabulary", _("&Vocabulary"), ("Ctrl+5",)),
        Command("page_fit", _("&Fit"), ("Ctrl+6",)),
        None,
        Command("zoom_in", _("Zoom &in"), ("Ctrl+=", "Ctrl++", "Ctrl+I"), "review", "zoom-in"),
        Command("zoom_out", _("Zoom &out"), ("Ctrl+-",), "review", "zoom-out"),
        Command("zoom_selection", _("Zoom to the &selection"), ("Ctrl+N",), "span", "zoom-selection"),
        Command("zoom_all", _("Show the &whole recording"), ("Ctrl+0",), "review", "zoom-all"),
        None,
        Command("waveform", _("Show the w&aveform"), needs="file", kind="toggle"),
        Command("spectrogram", _("Show the spectro&gram"), ("Ctrl+Shift+G",), "file", kind="toggle"),
        Command("spectrogram_settings", _("S&pectrogram settings…"), needs="file"),
        None,
        Command("larger_text", _("&Larger text"), ("Alt+=", "Alt++")),
        Command("smaller_text", _("Smaller te&xt"), ("Alt+-",)),
        Command("font", _("Fo&nt for your language…")),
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
        Command("next_file", _("Next &recording in the corpus"), ("Ctrl+PgDown",), "corpus"),
        Command("previous_file", _("Previous re&cording"), ("Ctrl+PgUp",), "corpus"),
        Command("next_pane", _("Next p&ane"), ("Ctrl+Tab",), "review"),
    ],
    _("F&indings"): [
        Command("next_finding", _("&Next finding"), ("Ctrl+]", "F11"), "review"),
        Command("previous_finding", _("&Previous finding"), ("Ctrl+[", "Shift+F11"), "review"),
        None,
        Command("fix_finding", _("Apply its &fix"), ("Ctrl+Shift+A",), "finding"),
        Command("dismiss_finding", _("&Dismiss it"), ("Ctrl+Shift+D",), "finding"),
        None,
        Command("finding_settings", _("&What to look for…")),
        Command("report", _("Save a &report…"), needs="file"),
    ],
    _("&Playback"): [
        Command("play", _("&Play or pause"), ("F5", "Ctrl+Space", "Space"), "sound", "play"),
        Command("stop", _("&Stop"), ("Shift+F5", "Esc"), "sound"),
        Command("play_selection", _("Play the se&lection"), ("F6", "Shift+Space", "Tab"), "sound", "play-selection"),
        Command("play_context", _("Play it with &context"), ("Shift+F6", "Ctrl+Shift+Space", "Shift+Tab"), "sound"),
        Command("play_segment", _("Play the se&gment"), ("F4",), "sound"),
        Command("back", _("&Back two seconds"), ("F7",), "sound"),
        Command("forward", _("&Forward two seconds"), ("F8",), "sound"),
        None,
        Command("loop", _("L&oop"), ("Ctrl+L",), "sound", "loop", "toggle"),
        Command("slower", _("Slo&wer"), ("F9",), "sound"),
        Command("faster", _("F&aster"), ("Shift+F9",), "sound"),
        Command("channel", _("C&hannel"), kind="menu"),
        None,
        Command("choose_recording", _("Choose the &recording…"), needs="file"),
        Command("save_clip", _("Sa&ve the selection as WAV…"), needs="clip"),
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
        Command("manual", _("&Manual"), ("Shift+F1",)),
        Command("keys", _("&Keys…"), ("F1",)),
        Command("about", _("&About Token Inspector")),
    ],
}
COMMANDS = {command.name: command for commands in MENUS.values() for command in commands if command}


def translated(text: str) -> str:
    return QCoreApplication.translate("Actions", text)


class Actions(dict[str, QAction]):
    def __init__(self, window: QMainWindow, preferences: Preferences) -> None:
        super().__init__()
        self.menus: dict[str, QMenu] = {}
        self._surfaces: list[QWidget] = []
        self._plain_keys: list[QShortcut] = []
        titles = {}
        for title, commands in MENUS.items():
            menu = window.menuBar().addMenu(translated(title))
            for command in commands:
                if command is None:
                    menu.addSeparator()
                elif command.kind == "menu":
                    self.menus[command.name] = menu.addMenu(translated(command.text))
                else:
                    self[command.name] = action = self._action(command, window)
                    titles[command.name] = f"{menu.menuAction().iconText()} › {action.iconText().rstrip('…')}"
                    menu.addAction(action)
        self.keymap = Keymap(titles, {name: COMMANDS[name].keys for name in titles}, preferences, window)
        self.keymap.changed.connect(self._bind)
        self._bind()

    def take_plain_keys(self, *surfaces: QWidget) -> None:
        """Keys such as Space and Tab are commands only while one of these has the focus."""
        self._surfaces += surfaces
        self._bind()

    def enable(self, **conditions: bool) -> None:
        for name, action in self.items():
            if (needs := COMMANDS[name].needs) in conditions:
                action.setEnabled(conditions[needs])

    def _bind(self) -> None:
        for shortcut in self._plain_keys:
            shortcut.setKeys([])
            shortcut.deleteLater()
        self._plain_keys = []
        for name, action in self.items():
            keys = self.keymap.keys_of(name)
            action.setShortcuts([QKeySequence(key) for key in keys if works_while_typing(key)])
            title = translated(COMMANDS[name].text).replace("&", "").rstrip("…")
            action.setToolTip(f"{title}  ({', '.join(map(shown, keys[:2]))})" if keys else title)
            plain = [QKeySequence(key) for key in keys if not works_while_typing(key)]
            for surface in self._surfaces if plain else ():
                shortcut = QShortcut(surface)
                shortcut.setKeys(plain)
                shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
                shortcut.setEnabled(action.isEnabled())
                shortcut.activated.connect(action.trigger)
                action.enabledChanged.connect(shortcut.setEnabled)
                self._plain_keys.append(shortcut)

    @staticmethod
    def _action(command: Command, window: QMainWindow) -> QAction:
        action = QAction(translated(command.text), window)
        action.setCheckable(command.kind == "toggle")
        if command.icon:
            action.setIcon(icon(command.icon))
            action.setIconVisibleInMenu(False)
        return action

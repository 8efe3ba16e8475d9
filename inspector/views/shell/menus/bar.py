"""The menus, in the order of the menu bar."""

from inspector.views.shell.command import Command
from inspector.views.shell.menus.align import ALIGN_MENU
from inspector.views.shell.menus.correct import CORRECT_MENU
from inspector.views.shell.menus.edit import EDIT_MENU
from inspector.views.shell.menus.file import FILE_MENU
from inspector.views.shell.menus.findings import FINDINGS_MENU
from inspector.views.shell.menus.go import GO_MENU
from inspector.views.shell.menus.help import HELP_MENU
from inspector.views.shell.menus.playback import PLAYBACK_MENU
from inspector.views.shell.menus.tokenizer import TOKENIZER_MENU
from inspector.views.shell.menus.view import VIEW_MENU

MENUS = (
    FILE_MENU,
    EDIT_MENU,
    CORRECT_MENU,
    ALIGN_MENU,
    VIEW_MENU,
    GO_MENU,
    FINDINGS_MENU,
    PLAYBACK_MENU,
    TOKENIZER_MENU,
    HELP_MENU,
)
COMMANDS = {entry.id: entry for menu in MENUS for entry in menu.entries if isinstance(entry, Command)}

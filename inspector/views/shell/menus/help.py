"""The commands of the Help menu."""

from PySide6.QtGui import QAction, QKeySequence

from inspector.views.shell.about import AboutDialog
from inspector.views.shell.command import Command, Menu, _
from inspector.views.shell.command_ids import CommandId
from inspector.views.shell.keys_panel import show_keys
from inspector.views.shell.manual import Manual

HELP_MENU = Menu(
    _("&Help"),
    [
        Command(
            CommandId.MANUAL,
            _("&Manual"),
            run=lambda window: Manual(window).show(),
            keys=["Shift+F1"],
            standard_key=QKeySequence.StandardKey.HelpContents,
        ),
        Command(CommandId.KEYS, _("&Keys…"), run=lambda window: show_keys(window, window.commands.keymap), keys=["F1"]),
        Command(
            CommandId.ABOUT,
            _("&About Token Inspector"),
            run=lambda window: AboutDialog(window).open(),
            role=QAction.MenuRole.AboutRole,
        ),
    ],
)

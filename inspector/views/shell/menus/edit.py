"""The commands of the Edit menu."""

from PySide6.QtGui import QKeySequence

from inspector.views.shell.command import SEPARATOR, Command, Menu, _
from inspector.views.shell.command_ids import CommandId
from inspector.views.shell.menus import conditions

EDIT_MENU = Menu(
    _("&Edit"),
    [
        Command(
            CommandId.UNDO,
            _("&Undo"),
            run=lambda window: window.session.editor.undo(),
            keys=["Ctrl+Z"],
            standard_key=QKeySequence.StandardKey.Undo,
            enabled=conditions.can_undo,
            icon="undo",
        ),
        Command(
            CommandId.REDO,
            _("&Redo"),
            run=lambda window: window.session.editor.redo(),
            keys=["Ctrl+Shift+Z", "Ctrl+Y"],
            standard_key=QKeySequence.StandardKey.Redo,
            enabled=conditions.can_redo,
            icon="redo",
        ),
        SEPARATOR,
        Command(
            CommandId.FIND,
            _("&Find"),
            run=lambda window: window.start_search(),
            keys=["Ctrl+F"],
            standard_key=QKeySequence.StandardKey.Find,
        ),
        Command(
            CommandId.FIND_NEXT,
            _("Find &next"),
            run=lambda window: window.review.search.step(1),
            keys=["F3"],
            standard_key=QKeySequence.StandardKey.FindNext,
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.FIND_PREVIOUS,
            _("Find &previous"),
            run=lambda window: window.review.search.step(-1),
            keys=["Shift+F3"],
            standard_key=QKeySequence.StandardKey.FindPrevious,
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.REPLACE,
            _("Find and rep&lace"),
            run=lambda window: window.start_replacing(),
            keys=["Ctrl+H"],
            standard_key=QKeySequence.StandardKey.Replace,
            enabled=conditions.can_replace,
        ),
        SEPARATOR,
        Command(
            CommandId.TO_ENCODE,
            _("Open the selection in &Encode"),
            run=lambda window: window.session.links.encode_selection(),
            keys=["Ctrl+E"],
            enabled=conditions.has_selection,
        ),
        Command(
            CommandId.TO_VOCABULARY,
            _("Look the token up in &Vocabulary"),
            run=lambda window: window.session.links.look_up_selection(),
            keys=["Ctrl+B"],
            enabled=conditions.has_token,
        ),
        SEPARATOR,
        Command(CommandId.AUTHOR, _("&Your name…"), run=lambda window: window.prompts.author(window.session.author)),
    ],
)

"""The commands of the Go menu."""

from PySide6.QtGui import QKeySequence

from inspector.views.shell.command import SEPARATOR, Command, Menu, _
from inspector.views.shell.command_ids import CommandId
from inspector.views.shell.menus import conditions

GO_MENU = Menu(
    _("&Go"),
    [
        Command(
            CommandId.PREVIOUS,
            _("&Previous item"),
            run=lambda window: window.session.review.step(-1),
            keys=["Alt+Left"],
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.NEXT,
            _("&Next item"),
            run=lambda window: window.session.review.step(1),
            keys=["Alt+Right"],
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.UP,
            _("Lane &up"),
            run=lambda window: window.session.review.climb(-1),
            keys=["Alt+Up"],
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.DOWN,
            _("Lane &down"),
            run=lambda window: window.session.review.climb(1),
            keys=["Alt+Down"],
            enabled=conditions.is_reviewing,
        ),
        SEPARATOR,
        Command(
            CommandId.NEXT_UNSURE,
            _("Next un&sure word"),
            run=lambda window: window.session.review.next_unsure(1),
            keys=["Ctrl+U"],
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.PREVIOUS_UNSURE,
            _("Previous unsure &word"),
            run=lambda window: window.session.review.next_unsure(-1),
            keys=["Ctrl+Shift+U"],
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.NEXT_UNCHECKED,
            _("Next unc&hecked segment"),
            run=lambda window: window.session.editor.play_next_with(None),
            keys=["Shift+F12"],
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.NEXT_DOUBTFUL,
            _("Next dou&btful segment"),
            run=lambda window: window.session.editor.play_next_with("doubtful"),
            keys=["Ctrl+F12"],
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.GO_TO,
            _("Go to a &time…"),
            run=lambda window: window.prompts.go_to(),
            keys=["Ctrl+G"],
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.NEXT_FILE,
            _("Next &recording in the corpus"),
            run=lambda window: window.session.corpus.step(1),
            keys=["Ctrl+PgDown"],
            enabled=conditions.has_corpus,
        ),
        Command(
            CommandId.PREVIOUS_FILE,
            _("Previous re&cording"),
            run=lambda window: window.session.corpus.step(-1),
            keys=["Ctrl+PgUp"],
            enabled=conditions.has_corpus,
        ),
        Command(
            CommandId.NOTICE,
            _("The n&otice, or the next one"),
            run=lambda window: window.banners.take_focus(),
            keys=["Ctrl+Shift+N"],
            enabled=lambda session: bool(session.notices.pressing(session.navigation.page)),
        ),
        Command(
            CommandId.NEXT_PANE,
            _("Next p&ane"),
            run=lambda window: window.review.next_pane(),
            keys=["Ctrl+Tab"],
            standard_key=QKeySequence.StandardKey.NextChild,
            enabled=conditions.is_reviewing,
        ),
    ],
)

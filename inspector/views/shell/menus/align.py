"""The commands of the Align menu."""

from inspector.views.shell.command import SEPARATOR, Command, Menu, _
from inspector.views.shell.command_ids import CommandId
from inspector.views.shell.menus import conditions

ALIGN_MENU = Menu(
    _("&Align"),
    [
        Command(
            CommandId.TIME_SELECTION,
            _("Time the &words from the sound"),
            run=lambda window: window.session.timing.time_selection(),
            keys=["Alt+W"],
            enabled=conditions.has_span,
        ),
        Command(
            CommandId.TIME_ALL,
            _("Time &all words from the sound"),
            run=lambda window: window.session.timing.time_all(),
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.PROPOSE,
            _("&Propose text for the selection…"),
            run=lambda window: window.session.proposal.begin(),
            keys=["Alt+R"],
            enabled=conditions.has_span,
        ),
        SEPARATOR,
        Command(CommandId.CHOOSE_MODEL, _("Choose a local &model…"), run=lambda window: window.choose_model()),
    ],
)

"""The commands of the Align menu."""

from inspector.views.shell.command import SEPARATOR, Command, Menu, _
from inspector.views.shell.command_ids import CommandId
from inspector.views.shell.menus import conditions

ALIGN_MENU = Menu(
    _("&Align"),
    [
        Command(
            CommandId.START_EARLIER,
            _("&Start earlier"),
            run=lambda window: window.session.editor.nudge("start", -1),
            keys=["Ctrl+,"],
            enabled=conditions.has_segment,
        ),
        Command(
            CommandId.START_LATER,
            _("S&tart later"),
            run=lambda window: window.session.editor.nudge("start", 1),
            keys=["Ctrl+."],
            enabled=conditions.has_segment,
        ),
        Command(
            CommandId.END_EARLIER,
            _("&End earlier"),
            run=lambda window: window.session.editor.nudge("end", -1),
            keys=["Alt+,"],
            enabled=conditions.has_segment,
        ),
        Command(
            CommandId.END_LATER,
            _("End &later"),
            run=lambda window: window.session.editor.nudge("end", 1),
            keys=["Alt+."],
            enabled=conditions.has_segment,
        ),
        Command(
            CommandId.START_HERE,
            _("Start at the &cursor"),
            run=lambda window: window.session.editor.nudge("start", None),
            keys=["Alt+["],
            enabled=conditions.has_segment,
        ),
        Command(
            CommandId.END_HERE,
            _("En&d at the cursor"),
            run=lambda window: window.session.editor.nudge("end", None),
            keys=["Alt+]"],
            enabled=conditions.has_segment,
        ),
        SEPARATOR,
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

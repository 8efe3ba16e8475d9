"""The commands of the Findings menu."""

from inspector.views.review import finding_dialogs
from inspector.views.shell.command import SEPARATOR, Command, Menu, _
from inspector.views.shell.command_ids import CommandId
from inspector.views.shell.menus import conditions

FINDINGS_MENU = Menu(
    _("F&indings"),
    [
        Command(
            CommandId.NEXT_FINDING,
            _("&Next finding"),
            run=lambda window: window.session.findings.step(1),
            keys=["Ctrl+]", "F11"],
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.PREVIOUS_FINDING,
            _("&Previous finding"),
            run=lambda window: window.session.findings.step(-1),
            keys=["Ctrl+[", "Shift+F11"],
            enabled=conditions.is_reviewing,
        ),
        SEPARATOR,
        Command(
            CommandId.FIX_FINDING,
            _("Apply its &fix"),
            run=lambda window: window.session.findings.fix(),
            keys=["Ctrl+Shift+A"],
            enabled=conditions.has_finding,
        ),
        Command(
            CommandId.DISMISS_FINDING,
            _("&Dismiss it"),
            run=lambda window: window.session.findings.dismiss(),
            keys=["Ctrl+Shift+D"],
            enabled=conditions.has_finding,
        ),
        SEPARATOR,
        Command(
            CommandId.SAMPLE,
            _("Check a random &sample"),
            run=lambda window: window.session.sampler.go(),
            keys=["Ctrl+Shift+R"],
            enabled=conditions.can_sample,
        ),
        SEPARATOR,
        Command(
            CommandId.FINDING_SETTINGS,
            _("&What to look for…"),
            run=lambda window: finding_dialogs.show_settings(window, window.session.findings),
        ),
        Command(
            CommandId.REPORT,
            _("Save a &report…"),
            run=lambda window: finding_dialogs.ask_for_report(window, window.session.findings),
            enabled=conditions.has_transcript,
        ),
    ],
)

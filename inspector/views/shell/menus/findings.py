"""The commands of the Findings menu."""

from inspector.views.review import finding_dialogs, plan_bar
from inspector.views.shell.command import SEPARATOR, Command, Menu, _
from inspector.views.shell.command_ids import CommandId
from inspector.views.shell.menus import conditions

FINDINGS_MENU = Menu(
    _("F&indings"),
    [
        Command(
            CommandId.NEXT_FINDING,
            _("&Next finding"),
            run=lambda window: window.session.walk.step(1),
            keys=["F11", "Ctrl+]"],
            enabled=conditions.can_walk,
        ),
        Command(
            CommandId.PREVIOUS_FINDING,
            _("&Previous finding"),
            run=lambda window: window.session.walk.step(-1),
            keys=["Shift+F11", "Ctrl+["],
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
            run=lambda window: window.session.walk.dismiss(),
            keys=["Ctrl+Shift+D"],
            enabled=conditions.has_finding,
        ),
        SEPARATOR,
        Command(
            CommandId.KEEP_MINE,
            _("Keep &mine in the conflict"),
            run=lambda window: window.session.conflicts.keep_mine(),
            keys=["Ctrl+Shift+M"],
            enabled=conditions.has_conflicts,
        ),
        Command(
            CommandId.KEEP_THEIRS,
            _("Keep t&heirs in the conflict"),
            run=lambda window: window.session.conflicts.keep_theirs(),
            keys=["Ctrl+Shift+H"],
            enabled=conditions.has_conflicts,
        ),
        SEPARATOR,
        Command(
            CommandId.PLAN,
            _("Plan your &listening…"),
            run=lambda window: plan_bar.ask_for_time(window, window.session.planner, window.session.walk.is_in_corpus),
            keys=["Ctrl+Shift+L"],
            enabled=conditions.can_plan,
        ),
        Command(
            CommandId.END_PLAN,
            _("&End the plan"),
            run=lambda window: window.session.planner.end(),
            enabled=conditions.has_plan,
        ),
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

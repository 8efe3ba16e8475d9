"""The commands of the Correct menu."""

from inspector.viewmodels.session import Session
from inspector.views.shell.command import SEPARATOR, Command, Menu, Submenu, _
from inspector.views.shell.command_ids import CommandId, SubmenuId
from inspector.views.shell.menus import conditions


def _check_and_go_on(session: Session) -> None:
    """The next is a stretch of the sample, a piece to type or a segment, whichever the user is working through."""
    if session.sampler.is_walking or not session.walk.check_piece():
        session.sampler.check_and_go_on()


CORRECT_MENU = Menu(
    _("&Correct"),
    [
        Command(
            CommandId.TYPE,
            _("&Type here"),
            run=lambda window: window.session.text_input.start(),
            keys=["F2", "Return", "Enter"],
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.OTHER_READINGS,
            _("Other readin&gs of the word…"),
            run=lambda window: window.session.other_readings.open(),
            keys=["Alt+O"],
            enabled=conditions.has_segment,
        ),
        Command(
            CommandId.LETTERS,
            _("Insert a special &letter…"),
            run=lambda window: window.review.correcting.letters.show_all(),
            keys=["Ctrl+K"],
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.COMPLETE,
            _("Complete the &word"),
            run=lambda window: window.session.completer.accept(),
            keys=["Alt+Return", "Alt+Enter"],
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.OFFER_WORDS,
            _("O&ffer words while typing"),
            run=lambda window: window.session.completer.switch(),
            checked=lambda session: session.completer.is_on,
        ),
        Command(
            CommandId.INSERT,
            _("&New segment"),
            run=lambda window: window.session.text_input.insert(),
            keys=["Alt+N"],
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.SPLIT,
            _("&Split the segment here"),
            run=lambda window: window.session.text_input.split(),
            keys=["Ctrl+M", "Shift+Return"],
            enabled=conditions.has_segment,
        ),
        Command(
            CommandId.MERGE,
            _("&Merge with the next"),
            run=lambda window: window.session.text_input.merge(),
            keys=["Ctrl+J"],
            enabled=conditions.has_segment,
        ),
        Command(
            CommandId.DELETE,
            _("&Delete"),
            run=lambda window: window.session.editor.delete(),
            keys=["Alt+D", "Del"],
            enabled=conditions.has_segment,
        ),
        Command(
            CommandId.REVERT,
            _("&Revert to the recogniser's"),
            run=lambda window: window.session.editor.revert(),
            keys=["Ctrl+R"],
            enabled=conditions.has_selection,
        ),
        SEPARATOR,
        Command(
            CommandId.CHECK_NEXT,
            _("&Check and play the next"),
            run=lambda window: _check_and_go_on(window.session),
            keys=["Ctrl+Return", "Ctrl+Enter", "F12"],
            enabled=conditions.is_reviewing,
            icon="checked",
        ),
        Command(
            CommandId.CHECKED,
            _("Mark as c&hecked"),
            run=lambda window: window.session.editor.toggle("checked"),
            keys=["Ctrl+Shift+Return"],
            enabled=conditions.has_segment,
        ),
        Command(
            CommandId.DOUBTFUL,
            _("Mark as d&oubtful"),
            run=lambda window: window.session.editor.toggle("doubtful"),
            keys=["Ctrl+D"],
            enabled=conditions.has_segment,
            icon="doubtful",
        ),
        SEPARATOR,
        Command(
            CommandId.SPEAKER,
            _("Set the s&peaker…"),
            run=lambda window: window.review.correcting.ask_for_speaker(),
            keys=["Ctrl+P"],
            enabled=conditions.has_segment,
        ),
        Command(
            CommandId.RENAME_SPEAKER,
            _("Rename this sp&eaker…"),
            run=lambda window: window.review.correcting.ask_to_rename_speaker(),
            keys=["Ctrl+Shift+P"],
            enabled=conditions.has_segment,
        ),
        Command(
            CommandId.APPLY_TURNS,
            _("Apply speaker t&urns from a file…"),
            run=lambda window: window.prompts.speaker_turns(window.session.speaker_turns.apply),
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.ADD_TIER,
            _("&Add a tier…"),
            run=lambda window: window.review.correcting.ask_for_tier(),
            enabled=conditions.is_reviewing,
        ),
        Submenu(SubmenuId.RENAME_TIER, _("Rename a t&ier")),
        Submenu(SubmenuId.REMOVE_TIER, _("Remo&ve a tier")),
    ],
)

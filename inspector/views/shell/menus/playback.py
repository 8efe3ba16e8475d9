"""The commands of the Playback menu."""

from inspector.viewmodels.audio.player import STEP
from inspector.views.shell.command import SEPARATOR, Command, Menu, Submenu, _
from inspector.views.shell.command_ids import CommandId, SubmenuId
from inspector.views.shell.menus import conditions

PLAYBACK_MENU = Menu(
    _("&Playback"),
    [
        Command(
            CommandId.PLAY,
            _("&Play or pause"),
            run=lambda window: window.session.player.toggle(),
            keys=["F5", "Ctrl+Space", "Space"],
            enabled=conditions.can_play,
            icon="play",
        ),
        Command(
            CommandId.STOP,
            _("&Stop"),
            run=lambda window: window.session.player.stop(),
            keys=["Shift+F5", "Esc"],
            enabled=conditions.can_play,
        ),
        Command(
            CommandId.PLAY_SELECTION,
            _("Play the se&lection"),
            run=lambda window: window.session.player.play_selection(),
            keys=["F6", "Shift+Space", "Tab"],
            enabled=conditions.can_play,
            icon="play-selection",
        ),
        Command(
            CommandId.PLAY_CONTEXT,
            _("Play it with &context"),
            run=lambda window: window.session.player.play_selection(context=True),
            keys=["Shift+F6", "Ctrl+Shift+Space", "Shift+Tab"],
            enabled=conditions.can_play,
        ),
        Command(
            CommandId.PLAY_SEGMENT,
            _("Play the se&gment"),
            run=lambda window: window.session.player.play_segment(),
            keys=["F4"],
            enabled=conditions.can_play,
        ),
        Command(
            CommandId.BACK,
            _("&Back two seconds"),
            run=lambda window: window.session.player.skip(-STEP),
            keys=["F7"],
            enabled=conditions.can_play,
        ),
        Command(
            CommandId.FORWARD,
            _("&Forward two seconds"),
            run=lambda window: window.session.player.skip(STEP),
            keys=["F8"],
            enabled=conditions.can_play,
        ),
        SEPARATOR,
        Command(
            CommandId.LOOP,
            _("L&oop"),
            run=lambda window: window.session.player.toggle_loop(),
            keys=["Ctrl+L"],
            enabled=conditions.can_play,
            checked=lambda session: session.player.loop,
            icon="loop",
        ),
        Command(
            CommandId.SLOWER,
            _("Slo&wer"),
            run=lambda window: window.session.player.step_speed(-1),
            keys=["F9"],
            enabled=conditions.can_play,
        ),
        Command(
            CommandId.FASTER,
            _("F&aster"),
            run=lambda window: window.session.player.step_speed(1),
            keys=["Shift+F9"],
            enabled=conditions.can_play,
        ),
        Submenu(SubmenuId.CHANNEL, _("C&hannel")),
        SEPARATOR,
        Command(
            CommandId.CHOOSE_RECORDING,
            _("Choose the &recording…"),
            run=lambda window: window.review.playback.choose_recording(),
            enabled=conditions.has_transcript,
        ),
        Command(
            CommandId.SAVE_CLIP,
            _("Sa&ve the selection as WAV…"),
            run=lambda window: window.review.playback.save_clip(),
            enabled=conditions.can_clip,
        ),
        Command(
            CommandId.OPEN_IN_PRAAT,
            _("Open the selection in Praa&t"),
            run=lambda window: window.session.sound.open_in_praat(),
            keys=["Shift+F4"],
            enabled=conditions.can_open_in_praat,
        ),
    ],
)

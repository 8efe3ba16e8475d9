"""The commands of the View menu."""

from PySide6.QtGui import QKeySequence

from inspector.views.shell.command import SEPARATOR, Command, Menu, Submenu, _
from inspector.views.shell.command_ids import CommandId, SubmenuId
from inspector.views.shell.menus import conditions

VIEW_MENU = Menu(
    _("&View"),
    [
        Command(
            CommandId.PAGE_REVIEW,
            _("&Review"),
            run=lambda window: window.session.navigation.show("review"),
            keys=["Ctrl+1"],
        ),
        Command(
            CommandId.PAGE_CORPUS,
            _("&Corpus"),
            run=lambda window: window.session.navigation.show("corpus"),
            keys=["Ctrl+2"],
        ),
        Command(
            CommandId.PAGE_COMPARE,
            _("Co&mpare"),
            run=lambda window: window.session.navigation.show("compare"),
            keys=["Ctrl+3"],
        ),
        Command(
            CommandId.PAGE_ENCODE,
            _("&Encode"),
            run=lambda window: window.session.navigation.show("encode"),
            keys=["Ctrl+4"],
        ),
        Command(
            CommandId.PAGE_VOCABULARY,
            _("&Vocabulary"),
            run=lambda window: window.session.navigation.show("vocabulary"),
            keys=["Ctrl+5"],
        ),
        Command(
            CommandId.PAGE_FIT, _("&Fit"), run=lambda window: window.session.navigation.show("fit"), keys=["Ctrl+6"]
        ),
        SEPARATOR,
        Command(
            CommandId.ZOOM_IN,
            _("Zoom &in"),
            run=lambda window: window.session.review.zoom(2),
            keys=["Ctrl+=", "Ctrl++", "Ctrl+I"],
            standard_key=QKeySequence.StandardKey.ZoomIn,
            enabled=conditions.is_reviewing,
            icon="zoom-in",
        ),
        Command(
            CommandId.ZOOM_OUT,
            _("Zoom &out"),
            run=lambda window: window.session.review.zoom(0.5),
            keys=["Ctrl+-"],
            standard_key=QKeySequence.StandardKey.ZoomOut,
            enabled=conditions.is_reviewing,
            icon="zoom-out",
        ),
        Command(
            CommandId.ZOOM_SELECTION,
            _("Zoom to the &selection"),
            run=lambda window: window.session.review.zoom_to_selection(),
            keys=["Ctrl+N"],
            enabled=conditions.has_span,
            icon="zoom-selection",
        ),
        Command(
            CommandId.ZOOM_ALL,
            _("Show the &whole recording"),
            run=lambda window: window.session.review.viewport.show_all(),
            keys=["Ctrl+0"],
            enabled=conditions.is_reviewing,
            icon="zoom-all",
        ),
        SEPARATOR,
        Command(
            CommandId.ARRANGEMENT,
            _("Switch &between Correct and Inspect"),
            run=lambda window: window.session.arrangement.switch(),
            keys=["Ctrl+Shift+I"],
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.LANES,
            _("Lanes an&d their heights…"),
            run=lambda window: window.review.adjust_lanes(),
            enabled=conditions.is_reviewing,
        ),
        Command(
            CommandId.WAVEFORM,
            _("Show the w&aveform"),
            run=lambda window: window.session.sound.waveform.toggle(),
            enabled=conditions.has_transcript,
            checked=lambda session: session.sound.waveform.wanted,
        ),
        Command(
            CommandId.SPECTROGRAM,
            _("Show the spectro&gram"),
            run=lambda window: window.session.sound.spectrogram.toggle(),
            keys=["Ctrl+Shift+G"],
            enabled=conditions.has_transcript,
            checked=lambda session: session.sound.spectrogram.wanted,
        ),
        Command(
            CommandId.PITCH,
            _("Show the pitch trac&k"),
            run=lambda window: window.session.sound.pitch.toggle(),
            enabled=conditions.has_transcript,
            checked=lambda session: session.sound.pitch.wanted,
        ),
        Command(
            CommandId.HEAT_MAP,
            _("Show the &heat map of the logits"),
            run=lambda window: window.session.heat_map.toggle(),
            enabled=lambda session: session.heat_map.has_source,
            checked=lambda session: session.heat_map.wanted,
        ),
        Command(
            CommandId.VIDEO,
            _("Show the video's pict&ure"),
            run=lambda window: window.session.video.toggle(),
            keys=["Ctrl+Shift+V"],
            enabled=lambda session: session.video.video is not None,
            checked=lambda session: session.video.wanted,
        ),
        Command(
            CommandId.SPECTROGRAM_SETTINGS,
            _("S&pectrogram and pitch settings…"),
            run=lambda window: window.review.playback.adjust_spectrogram(),
            enabled=conditions.has_transcript,
        ),
        SEPARATOR,
        Command(
            CommandId.LARGER_TEXT,
            _("&Larger text"),
            run=lambda window: window.appearance.step_text_size(1),
            keys=["Alt+=", "Alt++"],
        ),
        Command(
            CommandId.SMALLER_TEXT,
            _("Smaller te&xt"),
            run=lambda window: window.appearance.step_text_size(-1),
            keys=["Alt+-"],
        ),
        Command(CommandId.FONT, _("Fo&nt for your language…"), run=lambda window: window.appearance.ask_for_font()),
        Submenu(SubmenuId.THEME, _("&Theme")),
    ],
)

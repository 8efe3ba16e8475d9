"""The commands of the File menu."""

from PySide6.QtGui import QAction, QKeySequence

from inspector.views.corpus.settings_dialog import show_corpus_settings
from inspector.views.shell.command import SEPARATOR, Command, Menu, Submenu, _
from inspector.views.shell.command_ids import CommandId, SubmenuId
from inspector.views.shell.dataset_dialog import DatasetDialog
from inspector.views.shell.export_dialog import ExportDialog
from inspector.views.shell.menus import conditions

FILE_MENU = Menu(
    _("&File"),
    [
        Command(
            CommandId.OPEN,
            _("&Open…"),
            run=lambda window: window.prompts.open(),
            keys=["Ctrl+O"],
            standard_key=QKeySequence.StandardKey.Open,
            icon="open",
        ),
        Command(
            CommandId.OPEN_FOLDER,
            _("Open a &folder…"),
            run=lambda window: window.prompts.open_folder(),
            keys=["Ctrl+Shift+O"],
        ),
        Submenu(SubmenuId.RECENT, _("Open &recent")),
        Command(CommandId.DEMO, _("Open the &demo"), run=lambda window: window.session.opener.open_demo()),
        Submenu(SubmenuId.READ_AS, _("Read &as")),
        SEPARATOR,
        Command(
            CommandId.SAVE,
            _("&Save now"),
            run=lambda window: window.session.save_status.save_now(),
            keys=["Ctrl+S"],
            standard_key=QKeySequence.StandardKey.Save,
            enabled=conditions.has_transcript,
        ),
        Command(
            CommandId.SAVE_ELSEWHERE,
            _("Save the corrections else&where…"),
            run=lambda window: window.prompts.save_elsewhere(),
            keys=["Ctrl+Shift+S"],
            standard_key=QKeySequence.StandardKey.SaveAs,
            enabled=conditions.has_transcript,
        ),
        Command(
            CommandId.MERGE_FILE,
            _("&Merge…"),
            run=lambda window: window.prompts.merge(window.session.merger.merge),
            enabled=conditions.has_transcript,
        ),
        Command(
            CommandId.EXPORT,
            _("&Export…"),
            run=lambda window: ExportDialog(window, window.session.exporter).open(),
            keys=["Ctrl+Shift+E"],
            enabled=conditions.has_transcript,
            icon="export",
        ),
        Command(
            CommandId.EXPORT_CORPUS,
            _("Export the whole cor&pus…"),
            run=lambda window: ExportDialog(window, window.session.exporter, window.session.corpus).open(),
            enabled=conditions.has_corpus,
        ),
        Command(
            CommandId.EXPORT_DATASET,
            _("Export &training data…"),
            run=lambda window: DatasetDialog(window, window.session.dataset).open(),
            enabled=lambda session: conditions.has_transcript(session) or conditions.has_corpus(session),
        ),
        Command(
            CommandId.CORPUS_SETTINGS,
            _("Corpus sett&ings…"),
            run=lambda window: show_corpus_settings(window, window.session.settings_editor),
            enabled=lambda session: session.settings_editor.folder is not None,
        ),
        Command(
            CommandId.FIGURE,
            _("Save the view as a fi&gure…"),
            run=lambda window: window.prompts.figure(window.current_page.figure()),
        ),
        Command(
            CommandId.CLOSE,
            _("&Close the transcript"),
            run=lambda window: window.session.opener.close_transcript(),
            keys=["Ctrl+W"],
            standard_key=QKeySequence.StandardKey.Close,
            enabled=conditions.has_transcript,
        ),
        Command(
            CommandId.QUIT,
            _("&Quit"),
            run=lambda window: window.close(),
            keys=["Ctrl+Q"],
            standard_key=QKeySequence.StandardKey.Quit,
            role=QAction.MenuRole.QuitRole,
        ),
    ],
)

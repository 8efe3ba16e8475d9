"""The commands of the Tokenizer menu."""

from inspector.views.shell.command import SEPARATOR, Command, Menu, Submenu, _
from inspector.views.shell.command_ids import CommandId, SubmenuId
from inspector.views.shell.menus import conditions

TOKENIZER_MENU = Menu(
    _("&Tokenizer"),
    [
        Command(
            CommandId.TOKENIZER_FILE,
            _("Open a &file…"),
            run=lambda window: window.prompts.tokenizer_file(),
            keys=["Ctrl+T"],
        ),
        Command(CommandId.TOKENIZER_FOLDER, _("Open a fol&der…"), run=lambda window: window.prompts.tokenizer_folder()),
        Command(
            CommandId.TOKENIZER_NAME,
            _("Fetch from &Hugging Face…"),
            run=lambda window: window.prompts.tokenizer_name(),
            keys=["Ctrl+Shift+T"],
        ),
        Submenu(SubmenuId.RECENT_TOKENIZERS, _("&Recent")),
        SEPARATOR,
        Command(
            CommandId.TOKENIZER_SAVE,
            _("&Save with its options…"),
            run=lambda window: window.prompts.save_tokenizer(),
            enabled=conditions.has_tokenizer,
        ),
        Command(
            CommandId.TOKENIZER_REMOVE,
            _("&Close"),
            run=lambda window: window.session.loaded_tokenizers.remove_current(),
            enabled=conditions.can_close_tokenizer,
        ),
    ],
)

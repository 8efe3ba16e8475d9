"""What the window asks the user, and where each answer goes."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from inspector.backend.base.errors import InspectorError, OptionNeededError
from inspector.backend.base.files import ENCODINGS
from inspector.backend.text.wording import parse_clock
from inspector.backend.tokenizer.explain.summary import SUGGESTED_NAMES
from inspector.viewmodels.session import Session
from inspector.views.common import dialogs
from inspector.views.common.figures import figure_of
from inspector.views.shell.actions import Actions
from inspector.views.shell.keys_panel import KeysPanel

Answer = Callable[[str], object]


class Prompts(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        session.messages.tokenizer_file_wanted.connect(self.tokenizer_file)
        session.messages.tokenizer_name_wanted.connect(self.tokenizer_name)
        session.messages.encoding_wanted.connect(self.encoding)
        session.loaded_tokenizers.option_needed.connect(self.option)
        session.save_status.place_wanted.connect(self.save_elsewhere)
        session.messages.copy_wanted.connect(lambda text: QApplication.clipboard().setText(text))

    def open(self) -> None:
        recent = self._session.preferences.texts("recent")
        folder = str(Path(recent[0]).parent) if recent else ""
        dialogs.ask_for_files(
            self._window, self.tr("Open"), folder, self.tr("All files (*)"), self._session.router.open_paths
        )

    def open_folder(self) -> None:
        title = self.tr("Open a folder of transcripts")
        dialogs.ask_for_folder(self._window, title, lambda path: self._session.router.open_paths([path]))

    def save_elsewhere(self) -> None:
        save_status = self._session.save_status
        title = self.tr("Save the corrections")
        dialogs.ask_where_to_save(
            self._window, title, save_status.suggested_place(), self.tr("Review file"), save_status.save_elsewhere
        )

    def tokenizer_file(self, answer: Answer | None = None) -> None:
        take = answer or self._session.tokenizer_choice.add
        filters = self.tr("Tokenizers (*.json *.model);;All files (*)")
        dialogs.ask_for_files(
            self._window, self.tr("Open a tokenizer"), "", filters, lambda paths: [take(str(each)) for each in paths]
        )

    def tokenizer_folder(self) -> None:
        dialogs.ask_for_folder(
            self._window,
            self.tr("Open a tokenizer's folder"),
            lambda path: self._session.tokenizer_choice.add(str(path)),
        )

    def tokenizer_name(self, answer: Answer | None = None) -> None:
        question = self.tr("The model's name. Only its tokenizer files are fetched, and they are kept for use offline.")
        dialogs.ask_for_text(
            self._window,
            self.tr("Fetch from Hugging Face"),
            question,
            answer or self._session.tokenizer_choice.add,
            SUGGESTED_NAMES,
        )

    def save_tokenizer(self) -> None:
        dialogs.ask_for_folder(
            self._window, self.tr("Choose a folder for the tokenizer"), self._session.tokenizer_choice.save
        )

    def encoding(self, answer: Answer) -> None:
        question = self.tr("The encoding that the file was saved in. Check its special letters once it is open.")
        choices = [f"{name} – {use}" for name, use in ENCODINGS.items()]
        dialogs.ask_for_text(
            self._window, self.tr("Choose the encoding"), question, lambda text: answer(text.split()[0]), choices
        )

    def option(self, error: OptionNeededError, answer: Answer) -> None:
        dialogs.ask_for_text(self._window, error.option, str(error), answer, error.choices, only_choices=True)

    def go_to(self) -> None:
        def go(text: str) -> None:
            if (seconds := parse_clock(text)) is None:
                self._session.messages.report(
                    InspectorError(self.tr("“{}” is not a time. Write 62.5 or 1:02.5.").format(text))
                )
            else:
                self._session.review.go_to(seconds)

        dialogs.ask_for_text(
            self._window, self.tr("Go to a time"), self.tr("Seconds, or minutes and seconds as in 1:02.5"), go
        )

    def figure(self, view: QWidget) -> None:
        def save(path: Path) -> None:
            self._session.figures.save(path, figure_of(view, path.suffix))

        if not view.isVisible():
            self._session.messages.tell(self.tr("This page has nothing to save as a figure yet."))
            return
        suggestion = self._session.figures.suggested_path()
        title = self.tr("Save the view as a figure")
        dialogs.ask_where_to_save(
            self._window, title, suggestion, self.tr("PNG picture"), save, self.tr("SVG drawing (*.svg)")
        )

    def keys(self, actions: Actions) -> None:
        dialogs.show_widget(self._window, self.tr("Keys"), KeysPanel(actions.keymap), (720, 600))

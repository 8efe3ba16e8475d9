"""What the window asks the user, and where each answer goes."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from inspector.backend.base.errors import InspectorError, OptionNeededError
from inspector.backend.base.files import ENCODINGS
from inspector.backend.text.wording import parse_clock
from inspector.backend.tokenizer.explain.summary import SUGGESTED_NAMES
from inspector.viewmodels.common.figures import FigureSaver
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.merging.author import Author
from inspector.viewmodels.review.save_status import SaveStatus
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.router import FileRouter
from inspector.viewmodels.tokenizers.choice import TokenizerChoice
from inspector.views.common import dialogs
from inspector.views.common.figures import figure_of

Answer = Callable[[str], object]


class Prompts(QObject):
    """The dialogs that belong to no one page. Each method opens one, and returns at once."""

    def __init__(
        self,
        window: QWidget,
        *,
        router: FileRouter,
        review: ReviewState,
        save_status: SaveStatus,
        tokenizer_choice: TokenizerChoice,
        figures: FigureSaver,
        messages: Messages,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._router = router
        self._review = review
        self._save_status = save_status
        self._choice = tokenizer_choice
        self._figures = figures
        self._messages = messages
        messages.tokenizer_file_wanted.connect(self.tokenizer_file)
        messages.tokenizer_name_wanted.connect(self.tokenizer_name)
        messages.encoding_wanted.connect(self.encoding)
        messages.copy_wanted.connect(lambda text: QApplication.clipboard().setText(text))
        tokenizer_choice.loaded.option_needed.connect(self.option)
        save_status.place_wanted.connect(self.save_elsewhere)

    def open(self) -> None:
        recent = self._router.recent
        folder = str(recent[0].parent) if recent else ""
        dialogs.ask_for_files(self._window, self.tr("Open"), folder, self.tr("All files (*)"), self._router.open_paths)

    def open_folder(self) -> None:
        title = self.tr("Open a folder of transcripts")
        dialogs.ask_for_folder(self._window, title, lambda path: self._router.open_paths([path]))

    def speaker_turns(self, answer: Callable[[Path], object]) -> None:
        folder = str(self._review.transcript.path.parent)
        filters = self.tr("Speaker turns (*.rttm);;All files (*)")
        title = self.tr("Apply speaker turns")
        dialogs.ask_for_files(self._window, title, folder, filters, lambda paths: answer(paths[0]))

    def merge(self, answer: Callable[[Path], object]) -> None:
        """Ask for files to merge into the open transcript."""

        def chosen(paths: list[Path]) -> None:
            for path in paths:
                answer(path)

        folder = str(self._review.transcript.path.parent)
        filters = self.tr("All files (*);;Review files (*.review*.json);;ELAN and Praat (*.eaf *.TextGrid)")
        dialogs.ask_for_files(self._window, self.tr("Merge an export or a review file"), folder, filters, chosen)

    def author(self, author: Author) -> None:
        question = self.tr(
            "Your corrections carry this name from now on, so that colleagues can see whose they are. "
            "Leave it empty to give none."
        )
        title = self.tr("Your name")
        dialogs.ask_for_text(self._window, title, question, author.set_name, text=author.name, may_be_empty=True)

    def save_elsewhere(self) -> None:
        save_status = self._save_status
        title = self.tr("Save the corrections")
        dialogs.ask_where_to_save(
            self._window, title, save_status.suggested_place(), self.tr("Review file"), save_status.save_elsewhere
        )

    def tokenizer_file(self, answer: Answer | None = None) -> None:
        """Ask for tokenizers' files. They are added to the loaded ones, unless `answer` takes them."""
        take = answer or self._choice.add

        def chosen(paths: list[Path]) -> None:
            for path in paths:
                take(str(path))

        filters = self.tr("Tokenizers (*.json *.model *.bpemodel *.spm *.txt *.nemo *.tiktoken *.yaml);;All files (*)")
        dialogs.ask_for_files(self._window, self.tr("Open a tokenizer"), "", filters, chosen)

    def tokenizer_folder(self) -> None:
        title = self.tr("Open a tokenizer's folder")
        dialogs.ask_for_folder(self._window, title, lambda path: self._choice.add(str(path)))

    def tokenizer_name(self, answer: Answer | None = None) -> None:
        """Ask for a Hugging Face name. Its tokenizer is added to the loaded ones, unless `answer` takes it."""
        title = self.tr("Fetch from Hugging Face")
        question = self.tr("The model's name or address. Only its tokenizer is fetched, and kept for use offline.")
        dialogs.ask_for_text(self._window, title, question, answer or self._choice.add, SUGGESTED_NAMES)

    def save_tokenizer(self) -> None:
        dialogs.ask_for_folder(self._window, self.tr("Choose a folder for the tokenizer"), self._choice.save)

    def encoding(self, answer: Answer) -> None:
        question = self.tr("The encoding that the file was saved in. Check its special letters once it is open.")
        choices = [f"{name} – {use}" for name, use in ENCODINGS.items()]
        dialogs.ask_for_text(
            self._window, self.tr("Choose the encoding"), question, lambda text: answer(text.split()[0]), choices
        )

    def option(self, error: OptionNeededError, answer: Answer) -> None:
        """Ask for an option without which a tokenizer cannot be loaded."""
        dialogs.ask_for_text(
            self._window,
            self.tr("Choose the {}").format(error.option),
            str(error),
            answer,
            error.choices,
            only_choices=True,
        )

    def go_to(self) -> None:
        def go(text: str) -> None:
            if (seconds := parse_clock(text)) is None:
                self._messages.report(InspectorError(self.tr("“{}” is not a time. Write 62.5 or 1:02.5.").format(text)))
            else:
                self._review.go_to(seconds)

        question = self.tr("Seconds, or minutes and seconds as in 1:02.5")
        dialogs.ask_for_text(self._window, self.tr("Go to a time"), question, go)

    def figure(self, view: QWidget) -> None:
        """Ask where to save a picture of this view."""

        def save(path: Path) -> None:
            self._figures.save(path, figure_of(view, path.suffix))

        if not view.isVisible():
            self._messages.tell(self.tr("This page has nothing to save as a figure yet."))
            return
        title = self.tr("Save the view as a figure")
        suggestion = self._figures.suggested_path()
        dialogs.ask_where_to_save(
            self._window, title, suggestion, self.tr("PNG picture"), save, self.tr("SVG drawing (*.svg)")
        )

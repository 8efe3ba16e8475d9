"""Choosing, adding and saving tokenizers."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inspector.backend.tasks import open_file
from inspector.backend.tokenizer.explain.summary import TokenizerSummary
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.common.navigation import Navigation
from inspector.viewmodels.common.notices import Notices
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.tokenizers.loaded import LoadedTokenizers


class TokenizerChoice(QObject):
    """The tokenizer in the header: the open transcript's beside that transcript, and elsewhere the current one."""

    changed = Signal()
    open_wanted = Signal(object)  # a request to read the transcript again, with another tokenizer

    def __init__(
        self,
        loaded: LoadedTokenizers,
        review: ReviewState,
        navigation: Navigation,
        jobs: Jobs,
        notices: Notices,
        messages: Messages,
        preferences: Preferences,
    ) -> None:
        super().__init__(loaded)
        self.loaded = loaded
        self._review = review
        self._navigation = navigation
        self._jobs = jobs
        self._notices = notices
        self._messages = messages
        self._preferences = preferences
        # A notice may mean that the transcript could not be read with the chosen one, so the old one still holds.
        for signal in (navigation.changed, loaded.changed, review.opened, notices.changed):
            signal.connect(self.changed)

    @property
    def is_for_transcript(self) -> bool:
        """Whether the choice is that of the tokenizer with which the open transcript is read."""
        return self._review.file is not None and not self._navigation.on_tokenizer_page

    @property
    def row(self) -> int:
        """The chosen one among the loaded tokenizers, or -1."""
        if not self.is_for_transcript:
            return self.loaded.current_row
        choice = self._review.transcript.choice
        return self.loaded.row_of(choice.spec.source if choice and choice.available else None)

    def choose(self, row: int) -> None:
        """Make a loaded tokenizer the current one, and read a transcript in view again with it."""
        file = self._review.file
        if file and self.is_for_transcript and row != self.row:
            self.open_wanted.emit(replace(file.request, tokenizer=self.loaded.items[row].spec))
        self.loaded.choose(row)

    def choose_transcripts(self) -> bool:
        """Make the open transcript's tokenizer the current one. False if it has none."""
        file = self._review.file
        choice = self._review.transcript.choice
        if not (file and file.tokenizer and choice and choice.available):
            return False
        row = self.loaded.row_of(choice.spec.source)
        self.loaded.put(self.loaded.items[row] if row >= 0 else file.tokenizer)
        return True

    def add(self, source: str, put_to_use: bool = True) -> None:
        """Load a tokenizer from a file, a folder or a Hugging Face name.

        If it is put to use, it goes to a transcript in view that has no tokenizer, and otherwise to the Encode page.
        """

        def loaded(summary: TokenizerSummary) -> None:
            self._preferences.remember("recent_tokenizers", summary.spec.source)
            if not put_to_use:
                return
            if self.is_for_transcript and not self._review.transcript.tokenizer:
                self.choose(self.loaded.current_row)
            elif self._navigation.page == "review":
                self._navigation.show("encode")

        self._notices.dismiss("error")
        self.loaded.add(open_file.tokenizer_spec(source), loaded)

    def save(self, folder: Path) -> None:
        """Write the current tokenizer's files and options into a folder."""
        if not self.loaded.current:
            return
        told = self.tr("The tokenizer and its options were saved in {}.").format(folder)
        self._jobs.submit(
            Queue.WRITES,
            "save",
            open_file.save_tokenizer,
            self.loaded.current.spec,
            folder,
            done=lambda _: self._messages.tell(told),
        )

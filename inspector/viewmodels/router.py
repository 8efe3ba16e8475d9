"""Where each file goes that is dropped on the window, chosen in its Open dialog or named on the command line."""

import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject

from inspector.backend.base.media_files import is_recording
from inspector.backend.corpus.settings.model import FILE_NAME as SETTINGS_FILE
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.tasks import open_file
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.common.navigation import Navigation
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.compare.state import Comparer
from inspector.viewmodels.links import PageLinks
from inspector.viewmodels.opener import Opener
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.tokenizers.choice import TokenizerChoice


class FileRouter(QObject):
    """Sorts paths into transcripts, folders, recordings and tokenizers, and hands each to what opens it."""

    def __init__(
        self,
        opener: Opener,
        review: ReviewState,
        sound: RecordingState,
        comparer: Comparer,
        tokenizer_choice: TokenizerChoice,
        links: PageLinks,
        navigation: Navigation,
        messages: Messages,
        preferences: Preferences,
    ) -> None:
        super().__init__(opener)
        self._opener = opener
        self._review = review
        self._sound = sound
        self._comparer = comparer
        self._choice = tokenizer_choice
        self._links = links
        self._navigation = navigation
        self._messages = messages
        self._preferences = preferences

    @property
    def recent(self) -> list[Path]:
        """The transcripts and folders that were opened last, the newest first."""
        return [Path(each) for each in self._preferences.texts("recent")]

    def open_paths(
        self,
        paths: Sequence[Path],
        tokenizer: str | None = None,
        choice: ReadingChoice = NO_CHOICE,
        are_dropped: bool = False,
    ) -> None:
        """Open transcripts, recordings and tokenizers in any mix. A lone tokenizer is used to read the transcript.

        A transcript that is dropped on Compare is compared with the open one.
        """
        recordings = []
        transcripts = []
        tokenizers = [tokenizer] if tokenizer else []
        for path in dict.fromkeys(path.absolute() for path in paths):
            if path.name == SETTINGS_FILE:
                transcripts.append(path.parent)
            elif is_recording(path):
                recordings.append(path)
            elif source := open_file.tokenizer_source(path):
                tokenizers.append(str(source))
            else:
                transcripts.append(path)

        if transcripts:
            transcripts.sort(key=lambda path: path.suffix.lower() == ".rttm")  # speaker turns need a transcript
            first = transcripts[0]
            page = self._navigation.page
            if page == "fit":
                self._links.fit_files(transcripts, choice)
            elif os.path.isdir(first):  # noqa: PTH112 (Path.is_dir can raise)
                spec = TokenizerSpec(tokenizers.pop(0)) if tokenizer else None
                self._opener.open_folder(OpenRequest(first, spec, choice))
            elif are_dropped and page == "compare" and self._review.file:
                self._comparer.open_other(first)
            else:
                spec = TokenizerSpec(tokenizers.pop(0)) if tokenizer or len(tokenizers) == 1 else None
                self._opener.open(OpenRequest(first, spec, choice))
                self._keep_for_later(transcripts[1:])
        if recordings:
            self._sound.attach(recordings[0])
        for each in tokenizers:
            self._choice.add(each, put_to_use=not transcripts)

    def _keep_for_later(self, transcripts: list[Path]) -> None:
        for path in reversed(transcripts):
            self._preferences.remember("recent", str(path))
        if transcripts:
            self._messages.tell(self.tr("The first file is open. The others are under File, Open recent."))

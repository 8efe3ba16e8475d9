"""Offers the rest of the word that is being typed."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus import completion
from inspector.backend.corpus.completion import NO_WORDS, Lexicon
from inspector.backend.storage.open_review import OpenRequest
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.corpus.recordings import CorpusTable
from inspector.viewmodels.findings.settings import FindingSettings
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput

_SWITCH = "typing/complete"
_FILE_WORDS = "checked words of the file"
_CORPUS_WORDS = "checked words of the corpus"


class Completer(QObject):
    """The words are gathered in the background, and only once the user types. Only `accept` changes any text."""

    changed = Signal()

    def __init__(
        self,
        review: ReviewState,
        text_input: TextInput,
        table: CorpusTable,
        settings: FindingSettings,
        jobs: Jobs,
        preferences: Preferences,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._text_input = text_input
        self._table = table
        self._settings = settings
        self._jobs = jobs
        self._preferences = preferences
        self.is_on = preferences.text(_SWITCH) != "off"
        self.offer = ""
        self._of_file = NO_WORDS
        self._of_corpus = NO_WORDS
        self._file_is_stale = True
        self._corpus_is_stale = True
        self._folder: Path | None = None  # the corpus that the words are from
        self._just_wrote = False
        self._is_composing = False
        review.opened.connect(self._on_opened)
        review.edited.connect(self._on_edited)
        table.listed.connect(self._renew_corpus)
        settings.changed.connect(self._renew_corpus)
        text_input.wrote.connect(self._on_wrote)
        text_input.started.connect(self._on_started)
        text_input.caret_moved.connect(self._withdraw)
        text_input.ended.connect(self._withdraw)

    def switch(self) -> None:
        """Turn the offers off, or on again."""
        self.is_on = not self.is_on
        self._preferences.put(_SWITCH, "on" if self.is_on else "off")
        self._gather()
        self._update()

    def accept(self) -> None:
        """Put the offered word in place of what was typed of it."""
        if self.offer:
            self._text_input.put_before_caret(len(self._typed), self.offer)

    def set_composing(self, is_composing: bool) -> None:
        """Nothing is offered while an input method has a letter under way, which a new text would break off."""
        self._is_composing = is_composing
        self._update()

    @property
    def _typed(self) -> str:
        return completion.word_before(self._text_input.text, self._text_input.caret)

    def _update(self) -> None:
        field = self._text_input.field
        is_speech = field is not None and field.tier is None  # notes are mostly in another language
        is_wanted = self.is_on and is_speech and self._just_wrote and not self._is_composing
        offer = completion.completion(self._typed, [self._of_file, self._of_corpus]) if is_wanted else ""
        if offer or self.offer:
            self.offer = offer
            self.changed.emit()

    def _withdraw(self) -> None:
        self._just_wrote = False
        self._update()

    def _on_wrote(self) -> None:
        self._just_wrote = True
        self._update()

    def _on_started(self) -> None:
        self._is_composing = False
        self._withdraw()
        self._gather()

    def _on_opened(self) -> None:
        self._jobs.cancel(_FILE_WORDS, at_once=False)
        self._of_file = NO_WORDS
        self._file_is_stale = True
        self._renew_corpus()

    def _on_edited(self) -> None:
        """What is typed into a checked segment counts from the next segment on, and not letter by letter."""
        self._file_is_stale = True

    def _renew_corpus(self) -> None:
        self._corpus_is_stale = True
        self._gather()

    def _gather(self) -> None:
        file = self._review.file
        if not (self.is_on and file and self._text_input.field):
            return
        if self._file_is_stale:
            self._file_is_stale = False
            work = partial(completion.file_lexicon, self._review.transcript)
            self._jobs.submit(Queue.LISTING, _FILE_WORDS, work, done=self._take_file_words)
        if self._corpus_is_stale:
            self._gather_corpus(file.request)

    def _gather_corpus(self, file: OpenRequest) -> None:
        corpus = self._corpus_of(file)
        folder = corpus.path if corpus else None
        word_list = self._settings.value.word_list
        if folder != self._folder or not (corpus or word_list):
            self._jobs.cancel(_CORPUS_WORDS, at_once=False)
            self._folder = folder
            self._of_corpus = NO_WORDS
        if self._jobs.is_pending(_CORPUS_WORDS):
            return  # stopping it would lose all that its process has read
        self._corpus_is_stale = False
        if corpus or word_list:
            work = partial(completion.corpus_lexicon, corpus, file.path, word_list)
            done = self._take_corpus_words
            self._jobs.submit(Queue.CORPUS, _CORPUS_WORDS, work, done=done, failed=self._failed, worker_number=1)

    def _corpus_of(self, file: OpenRequest) -> OpenRequest | None:
        """The folder with the file's settings or, without any, the open corpus if the file is in it."""
        opened = self._table.corpus.request if self._table.corpus else None
        if opened and not file.path.is_relative_to(opened.path):
            opened = None
        if settings := self._settings.corpus:
            folder = settings.path.parent
            return replace(opened, path=folder) if opened else OpenRequest(folder, store=file.store)
        return opened

    def _take_file_words(self, words: Lexicon) -> None:
        self._of_file = words
        self._update()

    def _take_corpus_words(self, words: Lexicon) -> None:
        self._of_corpus = words
        self._update()
        if self._corpus_is_stale:
            self._gather()

    def _failed(self, error: InspectorError) -> None:
        text = self.tr("Typing completes from this file alone. {}").format(error)
        self._jobs.failed.emit(InspectorError(text))

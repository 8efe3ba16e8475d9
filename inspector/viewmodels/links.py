"""The links that carry a word, a token or a text from one page to another."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inspector.backend.base import bundled
from inspector.backend.base.errors import InspectorError, TokenizerNeededError
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.tasks.open_file import tokenizer_spec
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.transcript import selection as selections
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.common.navigation import Navigation
from inspector.viewmodels.common.notices import Notices, Offer
from inspector.viewmodels.review.search_model import SearchModel
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.tokenizers.choice import TokenizerChoice
from inspector.viewmodels.tokenizers.encode import Encoder
from inspector.viewmodels.tokenizers.fit import Fitter
from inspector.viewmodels.tokenizers.vocabulary import VocabularyModel


class PageLinks(QObject):
    """Hands things to the Encode, Vocabulary and Fit pages, and back to the transcript."""

    uses_listed = Signal()

    def __init__(
        self,
        review: ReviewState,
        search: SearchModel,
        tokenizer_choice: TokenizerChoice,
        encoder: Encoder,
        vocabulary: VocabularyModel,
        fitter: Fitter,
        navigation: Navigation,
        notices: Notices,
        messages: Messages,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._search = search
        self._choice = tokenizer_choice
        self._encoder = encoder
        self._vocabulary = vocabulary
        self._fitter = fitter
        self._navigation = navigation
        self._notices = notices
        self._messages = messages

    def encode(self, content: str | list[int]) -> None:
        """Show a text, or a list of ids, on the Encode page."""
        self._encoder.put(content)
        self._navigation.show("encode")

    def encode_selection(self) -> None:
        """Show the selection on the Encode page, with the transcript's own tokenizer if it has one."""
        if not (selection := self._review.selection):
            return
        if self._choice.choose_transcripts():
            self.encode(selections.for_encoding(self._review.transcript, selection))
        else:
            self.encode(self._review.selected_text())

    def encode_with(self, row: int, text: str | None = None) -> None:
        """Go to the Encode page with one of the loaded tokenizers, and with this text if one is given.

        A row of -1 keeps the current tokenizer.
        """
        self._choice.loaded.choose(row)
        if text is not None:
            self._encoder.put(text)
        self._navigation.show("encode")

    def look_up(self, id: int) -> None:
        """Show a token's row on the Vocabulary page."""
        self._navigation.show("vocabulary")
        self._vocabulary.reveal(id)

    def look_up_selection(self) -> None:
        id = self._review.selected_id()
        if id is not None and self._choice.choose_transcripts():
            self.look_up(id)

    def list_uses(self, id: int) -> None:
        """List, beside the transcript, each place where the recogniser wrote this token."""
        if self._vocabulary.counts_apply and (rows := selections.rows_with_id(self._review.transcript, id)):
            self._search.list_uses(id, rows)
            self._navigation.show("review")
            self.uses_listed.emit()

    def fit_files(
        self, paths: Sequence[Path], choice: ReadingChoice = NO_CHOICE, ids_from: TokenizerSpec | None = None
    ) -> None:
        """Take the Fit page's sample from transcripts, manifests, texts or folders."""

        def retry(encoding: str) -> None:
            self.fit_files(paths, replace(choice, encoding=encoding), ids_from)

        def failed(error: InspectorError) -> None:
            offers = self._messages.encoding_offers(error, retry)
            if isinstance(error, TokenizerNeededError):
                offers = self._decoding_offers(partial(self.fit_files, paths, choice))
            self._messages.report(error, offers)

        self._notices.dismiss("error")
        self._fitter.load(paths, choice, failed, ids_from)

    def _decoding_offers(self, decode: Callable[[TokenizerSpec], object]) -> list[Offer]:
        """Buttons that name the tokenizer of a sample of ids."""
        loaded = self._choice.loaded

        def answer(source: str) -> None:
            loaded.add(tokenizer_spec(source), lambda found: decode(found.spec))

        offers: list[Offer] = []
        if current := loaded.current:
            offers.append((self.tr("Decode with {}").format(current.name), partial(decode, current.spec)))
        offers.append((self.tr("Locate the tokenizer…"), partial(self._messages.tokenizer_file_wanted.emit, answer)))
        offers.append((self.tr("Fetch by name…"), partial(self._messages.tokenizer_name_wanted.emit, answer)))
        return offers

    def fit_transcript(self) -> None:
        """Take the Fit page's sample from the open transcript."""
        if self._review.file:
            self._fitter.load_review(self._review.file.review)

    def offer_demo_texts(self) -> None:
        """Fill the Encode and Fit pages with the demo's texts, unless the user has put some there."""
        if not self._encoder.text.text:
            self._encoder.put(bundled.DEMO_TEXT)
        if not self._fitter.sample.text:
            self._fitter.put(bundled.DEMO_SAMPLE)

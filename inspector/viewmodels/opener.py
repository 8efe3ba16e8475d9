"""Opening and closing a transcript, the demo or a folder."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from inspector.backend.base.errors import InspectorError, OptionNeededError, SpeakerTurnsError, TokenizerNeededError
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.reading_choice import ReadingChoice
from inspector.backend.tasks import open_file
from inspector.backend.tasks.open_file import Opened
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.common.navigation import Navigation
from inspector.viewmodels.common.notices import Notice, Notices, Offer
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.common.reading_menu import ReadingMenu, format_offers
from inspector.viewmodels.corpus.state import CorpusState
from inspector.viewmodels.replacing.replacer import Replacer
from inspector.viewmodels.review.save_status import SaveStatus
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput
from inspector.viewmodels.tokenizers.loaded import LoadedTokenizers

_ABOUT_THE_FILE = ("demo", "warnings", "tokenizer", "turns")  # notices that go when it closes


class Opener(QObject):
    """Puts a transcript on the Review page, once the corrections of the one before it are safe."""

    started = Signal()  # a transcript is being read
    demo_opened = Signal()
    turns_found = Signal(object)  # the path of a file that holds speaker turns, while a transcript is open

    def __init__(
        self,
        review: ReviewState,
        text_input: TextInput,
        save_status: SaveStatus,
        corpus: CorpusState,
        replacer: Replacer,
        tokenizers: LoadedTokenizers,
        navigation: Navigation,
        jobs: Jobs,
        notices: Notices,
        messages: Messages,
        preferences: Preferences,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._text_input = text_input
        self._save_status = save_status
        self._corpus = corpus
        self._replacer = replacer
        self._tokenizers = tokenizers
        self._navigation = navigation
        self._jobs = jobs
        self._notices = notices
        self._messages = messages
        self._preferences = preferences

    def may_leave(self, retry: Callable[[], object]) -> bool:
        """Whether the open transcript can be closed. If not, the user is asked, and `retry` may be called later."""
        self._text_input.finish()
        return not self._replacer.postpones(retry) and self._save_status.may_leave(retry)

    def open(self, request: OpenRequest) -> None:
        """Read a transcript and its corrections in the background, and show it."""
        if not self.may_leave(partial(self.open, request)):
            return
        self._notices.dismiss("error", "done")
        self._navigation.show("review")
        request = replace(request, store=self._preferences.store)
        self._jobs.submit(
            Queue.BATCH,
            "open",
            open_file.open_for_review,
            request,
            done=self._opened,
            failed=partial(self._not_opened, request),
            activity=self.tr("Opening {}").format(request.path.name),
        )
        self.started.emit()

    def open_folder(self, request: OpenRequest) -> None:
        """List a folder's transcripts on the Corpus page."""
        self._notices.dismiss("error", "done")
        self._preferences.remember("recent", str(request.path))
        self._corpus.table.open(replace(request, store=self._preferences.store))
        self._navigation.show("corpus")

    def open_demo(self) -> None:
        if not self.may_leave(self.open_demo):
            return
        self._notices.dismiss("error", "done")
        self._navigation.show("review")
        self._jobs.submit(
            Queue.BATCH,
            "open",
            open_file.open_demo,
            self._preferences.store,
            done=self._opened,
            activity=self.tr("Opening the demo"),
        )
        self.started.emit()

    def reading_menu(self) -> ReadingMenu | None:
        """The other ways to read the open transcript's source. Each opens it again."""
        if not (file := self._review.file):
            return None
        request = replace(file.request, path=file.review.source, choice=file.review.choice.stated(), exactly=True)
        return ReadingMenu(file.review.choice, file.tiers, partial(self._open_as, request))

    def close_transcript(self) -> None:
        if not self.may_leave(self.close_transcript):
            return
        self._notices.dismiss("done", *_ABOUT_THE_FILE)
        self._review.show(None)

    def _open_as(self, request: OpenRequest, choice: ReadingChoice) -> None:
        self.open(replace(request, choice=choice.over(request.choice)))

    def _opened(self, file: Opened) -> None:
        if not self.may_leave(partial(self._opened, file)):
            return
        self._notices.dismiss(*_ABOUT_THE_FILE)
        self._review.show(file)
        if file.tokenizer:
            self._tokenizers.put(file.tokenizer)
        elif self._navigation.on_tokenizer_page:
            self._tokenizers.ensure_one()
        if file.is_demo:
            self.demo_opened.emit()
            self._notices.post("demo", Notice("info", (open_file.demo_note(file),), page="review"))
        else:
            self._preferences.remember("recent", str(file.request.path))
        self._show_warnings(file)

    def _show_warnings(self, file: Opened) -> None:
        """The reader's warnings. One about the tokenizer gets a banner of its own, with ways to mend it."""
        warnings = list(file.transcript.warnings)
        choice = file.transcript.choice
        if choice and choice.problem in warnings:
            warnings.remove(choice.problem)
            offers = self._tokenizer_offers(file.request)[:1] if not choice.available else []
            retry = self.tr("Use the one that fits") if choice.available else self.tr("Try again")
            offers.append((retry, partial(self.open, replace(file.request, tokenizer=None))))
            self._notices.post("tokenizer", Notice("warning", (choice.problem,), tuple(offers), "review"))
        if warnings:
            self._notices.post("warnings", Notice("warning", tuple(warnings), page="review"))

    def _not_opened(self, request: OpenRequest, error: InspectorError) -> None:
        if isinstance(error, SpeakerTurnsError) and self._review.file:
            self.turns_found.emit(request.path)
            return
        if isinstance(error, OptionNeededError) and isinstance(request.tokenizer, TokenizerSpec):
            # Loading it by itself asks the user.
            self._tokenizers.add(request.tokenizer, lambda found: self._open_with(request, found.spec, error))
            return
        open_as = partial(self._open_as, request)
        offers = self._messages.encoding_offers(error, lambda encoding: open_as(ReadingChoice(encoding=encoding)))
        offers += format_offers(error, open_as)
        if isinstance(error, TokenizerNeededError):
            offers = self._tokenizer_offers(request)
        if self._navigation.on_tokenizer_page:
            self._tokenizers.ensure_one()
        self._messages.report(error, offers)

    def _open_with(self, request: OpenRequest, tokenizer: TokenizerSpec, error: InspectorError) -> None:
        """Open a transcript again, now that its tokenizer has what it lacked."""
        if request.tokenizer in (tokenizer, replace(tokenizer, stamps=frozenset())):
            self._messages.report(error)  # the question was another tokenizer's
        else:
            self.open(replace(request, tokenizer=tokenizer))

    def _tokenizer_offers(self, request: OpenRequest) -> list[Offer]:
        def answer(source: str) -> None:
            self._tokenizers.add(
                open_file.tokenizer_spec(source), lambda found: self.open(replace(request, tokenizer=found.spec))
            )

        return [
            (self.tr("Locate the tokenizer…"), partial(self._messages.tokenizer_file_wanted.emit, answer)),
            (self.tr("Fetch by name…"), partial(self._messages.tokenizer_name_wanted.emit, answer)),
        ]

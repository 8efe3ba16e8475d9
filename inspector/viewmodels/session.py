"""Everything that one window has open, and the links between its pages."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject, Signal

from inspector.backend.audio.find_recording import is_recording
from inspector.backend.base import bundled, faults
from inspector.backend.base.errors import EncodingNeededError, InspectorError, TokenizerNeededError
from inspector.backend.base.faults import UnexpectedError
from inspector.backend.base.files import write_atomically
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.tasks import open_file
from inspector.backend.tasks.open_file import Opened
from inspector.backend.tokenizer.explain.summary import TokenizerSummary
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.transcript import selection as selections
from inspector.viewmodels.audio.player import Player
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.compare.state import Comparer
from inspector.viewmodels.corpus.state import CorpusState
from inspector.viewmodels.findings.queue import FindingsModel
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.exporter import Exporter
from inspector.viewmodels.review.letters import Letters
from inspector.viewmodels.review.save_status import SaveStatus
from inspector.viewmodels.review.search_model import SearchModel
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput
from inspector.viewmodels.tokenizers.encode import Encoder
from inspector.viewmodels.tokenizers.fit import Fitter
from inspector.viewmodels.tokenizers.loaded import LoadedTokenizers
from inspector.viewmodels.tokenizers.vocabulary import VocabularyModel

PAGES = ("review", "corpus", "compare", "encode", "vocabulary", "fit")
TOKENIZER_PAGES = PAGES[-3:]
Offer = tuple[str, Callable[[], object]]


class _PageState(Protocol):
    active: bool

    def refresh(self) -> None: ...


class Session(QObject):
    page_changed = Signal()
    uses_listed = Signal()
    # Questions for the user. Each carries the function that takes the answer.
    tokenizer_file_wanted = Signal(object)
    tokenizer_name_wanted = Signal(object)
    encoding_wanted = Signal(object)
    copy_wanted = Signal(str)

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.page = PAGES[0]
        self.jobs = Jobs(self)
        self.notices = Notices(self)
        self.review = ReviewState(self)
        self.loaded_tokenizers = LoadedTokenizers(self.jobs, self)
        self.sound = RecordingState(self.review, self.jobs, self.notices, preferences)
        self.player = Player(self.review, self.sound, preferences)
        self.editor = Editor(self.review, self.player)
        self.text_input = TextInput(self.review, self.editor, self.player)
        self.letters = Letters(preferences, self)
        self.save_status = SaveStatus(self.review, self.sound, self.notices, preferences)
        self.save_status.open_wanted.connect(self.open)
        self.comparer = Comparer(self.review, self.player, self.jobs, self.notices, preferences)
        self.comparer.review_wanted.connect(partial(self.show_page, "review"))
        self.findings = FindingsModel(
            self.review,
            self.editor,
            self.text_input,
            self.player,
            self.sound,
            self.comparer,
            self.jobs,
            self.notices,
            preferences,
        )
        self.corpus = CorpusState(
            self.review, self.sound, self.player, self.jobs, self.notices, lambda: self.findings.settings.value
        )
        self.corpus.open_wanted.connect(self.open)
        self.corpus.review_wanted.connect(partial(self.show_page, "review"))
        self.search = SearchModel(self.review, self.editor, self.jobs)
        self.encoder = Encoder(self.loaded_tokenizers, self.jobs, self)
        self.vocabulary = VocabularyModel(self.loaded_tokenizers, self.review, self.jobs)
        self.exporter = Exporter(self.review, self.sound, self.jobs, self.notices, preferences)
        self.fitter = Fitter(self.loaded_tokenizers, self.jobs, self)
        self.fitter.encode_wanted.connect(self._encode_with)
        self.jobs.failed.connect(self.report)

    def close(self) -> None:
        self.player.close()
        self.save_status.close()
        self.jobs.close()
        self.preferences.flush()

    def may_leave(self, retry: Callable[[], object]) -> bool:
        self.text_input.finish()
        return self.save_status.may_leave(retry)

    def show_page(self, page: str) -> None:
        self.page = page
        if page in TOKENIZER_PAGES and self.jobs.is_idle:
            self.loaded_tokenizers.ensure_one()
        if page == "corpus":
            self.text_input.finish()
            self.save_status.settle()  # the corpus is read from the disk
        states: list[_PageState] = [self.corpus, self.comparer, self.encoder, self.vocabulary, self.fitter]
        for name, state in zip(PAGES[1:], states, strict=True):
            state.active = page == name
            state.refresh()
        self.page_changed.emit()

    def report(self, error: InspectorError, offers: Sequence[Offer] = ()) -> None:
        if isinstance(error, UnexpectedError):
            faults.record(error, self.preferences.log)
            offers = [(self.tr("Copy details"), partial(self.copy_wanted.emit, error.details))]
        self.notices.post("error", Notice("error", (str(error),), tuple(offers)))

    def tell(self, text: str) -> None:
        self.notices.post("done", Notice("info", (text,), page=self.page))

    def save_file(self, path: Path, data: bytes) -> None:
        told = self.tr("Saved as {}.").format(path)
        self.jobs.submit(Queue.WRITES, "save", write_atomically, path, data, done=lambda _: self.tell(told))

    # Opening

    def open_paths(self, paths: Sequence[Path], tokenizer: str | None = None, encoding: str | None = None) -> None:
        """Transcripts, recordings and tokenizers in any mix. A lone tokenizer is used to read the transcript."""
        recordings = [path.absolute() for path in paths if is_recording(path)]
        paths = [path for path in paths if not is_recording(path)]
        found = {path.absolute(): open_file.tokenizer_source(path.absolute()) for path in paths}
        sources = [*filter(None, [tokenizer]), *(str(source) for source in found.values() if source)]
        transcripts = [path for path, source in found.items() if not source]
        if transcripts and os.path.isdir(transcripts[0]):  # noqa: PTH112 (Path.is_dir can raise)
            self.open_folder(
                OpenRequest(transcripts[0], TokenizerSpec(sources.pop(0)) if tokenizer else None, encoding)
            )
        elif transcripts and self.page == "fit" and transcripts[0].suffix.lower() in (".txt", ".tsv"):
            self.open_sample(transcripts[0], encoding)
        elif transcripts and self.page == "compare" and self.review.file:
            self.comparer.open_other(transcripts[0])
        elif transcripts:
            spec = TokenizerSpec(sources.pop(0)) if tokenizer or len(sources) == 1 else None
            self.open(OpenRequest(transcripts[0], spec, encoding))
            for path in transcripts[:0:-1]:
                self.preferences.remember("recent", str(path))
            if len(transcripts) > 1:
                self.tell(self.tr("The first file is open. The others are under File, Open recent."))
        if recordings:
            self.sound.attach(recordings[0])
        for source in sources:
            self.add_tokenizer(source, for_transcript=False if transcripts else None)

    def open(self, request: OpenRequest) -> None:
        if not self.may_leave(partial(self.open, request)):
            return
        self.notices.dismiss("error", "done")
        self.show_page("review")
        activity = self.tr("Opening {}").format(request.path.name)
        request = self.save_status.placed(request)
        failed = partial(self._not_opened, request)
        self.jobs.submit(
            Queue.BATCH, "open", open_file.open_for_review, request, done=self._opened, failed=failed, activity=activity
        )
        self.findings.checker.prepare()

    def open_folder(self, request: OpenRequest) -> None:
        self.notices.dismiss("error", "done")
        self.preferences.remember("recent", str(request.path))
        self.corpus.table.open(replace(request, spare=self.preferences.spare))
        self.show_page("corpus")

    def open_demo(self) -> None:
        if not self.may_leave(self.open_demo):
            return
        self.notices.dismiss("error", "done")
        self.show_page("review")
        self.jobs.submit(
            Queue.BATCH,
            "open",
            open_file.open_demo,
            self.preferences.spare,
            done=self._opened,
            activity=self.tr("Opening the demo"),
        )
        self.findings.checker.prepare()

    def toggle_speech_tier(self, place: int) -> None:
        """Take speech from one more or one fewer of a TextGrid's or EAF's tiers. With none, they are worked out."""
        if not (file := self.review.file):
            return
        names = tuple(tier.name for at, tier in enumerate(file.transcript.tiers) if tier.is_speech != (at == place))
        self.open(replace(file.request, path=file.transcript.original.path, tier=names or None, exactly=True))

    def close_transcript(self) -> None:
        if not self.may_leave(self.close_transcript):
            return
        self.notices.dismiss("demo", "warnings", "tokenizer")
        self.review.show(None)

    def _opened(self, file: Opened) -> None:
        if not self.may_leave(partial(self._opened, file)):
            return
        self.notices.dismiss("demo", "warnings", "tokenizer")
        self.review.show(file)
        if file.tokenizer:
            self.loaded_tokenizers.put(file.tokenizer)
        elif self.page in TOKENIZER_PAGES:
            self.loaded_tokenizers.ensure_one()
        if file.is_demo:
            if not self.encoder.text.text:
                self.encoder.put(bundled.DEMO_TEXT)
            if not self.fitter.sample.text:
                self.fitter.put(bundled.DEMO_SAMPLE)
            self.notices.post("demo", Notice("info", (open_file.demo_note(file),), page="review"))
        else:
            self.preferences.remember("recent", str(file.request.path))
        warnings = list(file.transcript.warnings)
        choice = file.transcript.choice
        if choice and choice.problem in warnings:
            warnings.remove(choice.problem)
            offers = self._tokenizer_offers(file.request)[:1] if not choice.available else []
            retry = self.tr("Use the one that fits") if choice.available else self.tr("Try again")
            offers.append((retry, partial(self.open, replace(file.request, tokenizer=None))))
            self.notices.post("tokenizer", Notice("warning", (choice.problem,), tuple(offers), "review"))
        if warnings:
            self.notices.post("warnings", Notice("warning", tuple(warnings), page="review"))

    def _not_opened(self, request: OpenRequest, error: InspectorError) -> None:
        offers = self._encoding_offers(error, lambda encoding: self.open(replace(request, encoding=encoding)))
        if isinstance(error, TokenizerNeededError):
            offers = self._tokenizer_offers(request)
        if self.page in TOKENIZER_PAGES:
            self.loaded_tokenizers.ensure_one()
        self.report(error, offers)

    def _encoding_offers(self, error: InspectorError, answer: Callable[[str], object]) -> list[Offer]:
        offer = self.tr("Choose the encoding…"), partial(self.encoding_wanted.emit, answer)
        return [offer] if isinstance(error, EncodingNeededError) else []

    def _tokenizer_offers(self, request: OpenRequest) -> list[Offer]:
        def answer(source: str) -> None:
            self.loaded_tokenizers.add(
                open_file.tokenizer_spec(source), lambda found: self.open(replace(request, tokenizer=found.spec))
            )

        return [
            (self.tr("Locate the tokenizer…"), partial(self.tokenizer_file_wanted.emit, answer)),
            (self.tr("Fetch by name…"), partial(self.tokenizer_name_wanted.emit, answer)),
        ]

    # Tokenizers

    @property
    def tokenizer_is_transcripts(self) -> bool:
        """On the Review page the chooser speaks of the transcript's tokenizer, and elsewhere of the current one."""
        return self.page not in TOKENIZER_PAGES and self.review.file is not None

    def shown_tokenizer_row(self) -> int:
        if not self.tokenizer_is_transcripts:
            return self.loaded_tokenizers.current_row
        choice = self.review.transcript.choice
        return self.loaded_tokenizers.row_of(choice.spec.source if choice and choice.available else None)

    def choose_tokenizer(self, row: int) -> None:
        if self.tokenizer_is_transcripts and self.review.file and row != self.shown_tokenizer_row():
            self.open(replace(self.review.file.request, tokenizer=self.loaded_tokenizers.items[row].spec))
        self.loaded_tokenizers.choose(row)

    def add_tokenizer(self, source: str, for_transcript: bool | None = None) -> None:
        """Unless told, it goes to a transcript in view that has no tokenizer, and otherwise to the Encode page."""

        def loaded(summary: TokenizerSummary) -> None:
            self.preferences.remember("recent_tokenizers", summary.spec.source)
            if for_transcript is None and self.tokenizer_is_transcripts and not self.review.transcript.tokenizer:
                self.choose_tokenizer(self.loaded_tokenizers.current_row)
            elif for_transcript is None and self.page == "review":
                self.show_page("encode")

        self.notices.dismiss("error")
        self.loaded_tokenizers.add(open_file.tokenizer_spec(source), loaded)

    def save_tokenizer(self, folder: Path) -> None:
        if self.loaded_tokenizers.current:
            told = self.tr("The tokenizer and its options were saved in {}.").format(folder)
            self.jobs.submit(
                Queue.WRITES,
                "save",
                open_file.save_tokenizer,
                self.loaded_tokenizers.current.spec,
                folder,
                done=lambda _: self.tell(told),
            )

    # Links between the pages

    def send_to_encode(self) -> None:
        if selection := self.review.selection:
            content = selections.for_encoding(self.review.transcript, selection)
            self.encode(content if self._use_transcripts_tokenizer() else self.review.selected_text())

    def encode(self, content: str | list[int]) -> None:
        self.encoder.put(content)
        self.show_page("encode")

    def _encode_with(self, row: int, text: str) -> None:
        self.loaded_tokenizers.choose(row)
        self.encode(text)

    def open_sample(self, path: Path, encoding: str | None = None) -> None:
        self.notices.dismiss("error")
        self.fitter.load(
            path,
            encoding,
            lambda error: self.report(error, self._encoding_offers(error, partial(self.open_sample, path))),
        )

    def fit_transcript(self) -> None:
        self.fitter.put("\n".join(self.review.transcript.segments.texts()), self.review.transcript.path.name)

    def send_to_vocabulary(self) -> None:
        if (id := self.review.selected_id()) is not None and self._use_transcripts_tokenizer():
            self.look_up(id)

    def look_up(self, id: int) -> None:
        self.show_page("vocabulary")
        self.vocabulary.reveal(id)

    def list_uses(self, id: int) -> None:
        if self.vocabulary.counts_apply and (rows := selections.rows_with_id(self.review.transcript, id)):
            self.search.list_uses(id, rows)
            self.show_page("review")
            self.uses_listed.emit()

    def _use_transcripts_tokenizer(self) -> bool:
        choice = self.review.transcript.choice
        if not (choice and choice.available and self.review.file and self.review.file.tokenizer):
            return False
        row = self.loaded_tokenizers.row_of(choice.spec.source)
        self.loaded_tokenizers.put(self.loaded_tokenizers.items[row] if row >= 0 else self.review.file.tokenizer)
        return True

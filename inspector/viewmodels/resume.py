"""Carrying on where the user left off: in each file, and after a restart."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import structs
from PySide6.QtCore import QObject, QTimer

from inspector.backend.base import bundled
from inspector.backend.storage import last_session
from inspector.backend.storage.last_session import LastSession, Opening, key_of
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.navigation import PAGES, Navigation
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.corpus.recordings import CorpusTable
from inspector.viewmodels.links import PageLinks
from inspector.viewmodels.opener import Opener
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.tokenizers.fit import Fitter
from inspector.viewmodels.tokenizers.loaded import LoadedTokenizers

_SAVE_EVERY_MS = 20_000  # and on closing; this is for a flat battery


class Resume(QObject):
    """Notes what is open and where, and brings it back."""

    def __init__(
        self,
        review: ReviewState,
        opener: Opener,
        corpus: CorpusTable,
        tokenizers: LoadedTokenizers,
        fitter: Fitter,
        links: PageLinks,
        navigation: Navigation,
        jobs: Jobs,
        preferences: Preferences,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._opener = opener
        self._corpus = corpus
        self._tokenizers = tokenizers
        self._fitter = fitter
        self._links = links
        self._navigation = navigation
        self._jobs = jobs
        self._path = preferences.last_session
        self._session = last_session.load(self._path)
        self._saved = self._session
        self._sample_paths: tuple[str, ...] = ()  # they may be many, and are only read when Fit comes into view
        self._timer = QTimer(self, interval=_SAVE_EVERY_MS)
        self._timer.timeout.connect(self._save_soon)
        self._timer.start()
        review.about_to_open.connect(self._note_position)
        review.opened.connect(self._return_to_position)
        navigation.changed.connect(self._restore_sample)

    def restore_files(self) -> None:
        """Open the corpus and the transcript again, and go to the page that was in view."""
        last = self._session
        if last.corpus:
            self._opener.open_folder(OpenRequest(Path(last.corpus.path), last.corpus.tokenizer))
        if last.transcript:
            self._opener.open(OpenRequest(Path(last.transcript.path), last.transcript.tokenizer))
        for page in PAGES:
            if page == last.page:
                self._navigation.show(page)

    def restore_tokenizers(self) -> None:
        """Load the tokenizers again, after whatever is being opened, and give Fit its sample and options."""
        last = self._session
        self._fitter.set_options(last.fit_options)
        self._fitter.tokenizers.leave_out(last.left_out_of_fit)
        is_free = not self._jobs.is_pending("open") or self._navigation.on_tokenizer_page
        for spec in last.tokenizers:
            self._tokenizers.add_again(spec, choose=is_free and spec.source == last.current_tokenizer)
        if last.sample_text:
            self._fitter.put(last.sample_text)
        self._sample_paths = last.sample_paths
        self._restore_sample()

    def close(self) -> None:
        self._timer.stop()
        if self._note_all():
            last_session.save(self._path, self._session)

    def _restore_sample(self) -> None:
        if self._sample_paths and self._navigation.page == "fit":
            paths = list(map(Path, self._sample_paths))
            self._sample_paths = ()
            if not (self._fitter.paths or self._jobs.is_pending("fit sample")):
                self._links.fit_files(paths, self._session.sample_choice, self._session.sample_ids_from)

    def _note_position(self) -> None:
        if (file := self._review.file) and not file.is_demo:
            self._session = self._session.with_position(file.request.path, self._review.position)

    def _return_to_position(self) -> None:
        file = self._review.file
        position = self._session.positions.get(key_of(file.request.path)) if file else None
        if position and not self._review.span:  # or it was opened at a match or a finding
            self._review.return_to(position)

    def _save_soon(self) -> None:
        if self._note_all():
            work = partial(last_session.save, self._path, self._session)
            self._jobs.submit(Queue.LISTING, "last session", work, done=lambda _: None)

    def _note_all(self) -> bool:
        """Whether anything is new. What is still being opened is noted as it was before."""
        self._note_position()
        session = structs.replace(self._session, page=self._navigation.page, fit_options=self._fitter.options)
        if not self._jobs.is_pending("open"):
            file = self._review.file
            session = structs.replace(session, transcript=_opening(file.request if file and not file.is_demo else None))
        if not self._jobs.is_pending("corpus"):
            session = structs.replace(session, corpus=_opening(self._corpus.request))
        if not any(self._jobs.is_pending(f"load {spec.source}") for spec in session.tokenizers):
            session = self._with_tokenizers(session)
        if not (self._sample_paths or self._jobs.is_pending("fit sample")):
            session = self._with_sample(session)
        self._session = session
        is_new = session != self._saved
        self._saved = session
        return is_new

    def _with_tokenizers(self, session: LastSession) -> LastSession:
        specs = (item.spec for item in self._tokenizers.items)
        own = tuple(_unstamped(spec) for spec in specs if not Path(spec.source).is_relative_to(bundled.resource()))
        current = self._tokenizers.current
        return structs.replace(
            session,
            tokenizers=own,
            current_tokenizer=current.spec.source if current else "",
            left_out_of_fit=self._fitter.tokenizers.left_out,
        )

    def _with_sample(self, session: LastSession) -> LastSession:
        sample = self._fitter.source
        if isinstance(sample, str):
            return structs.replace(session, sample_paths=(), sample_text=sample)
        ids_from = self._fitter.ids_from
        return structs.replace(
            session,
            sample_paths=tuple(map(str, self._fitter.paths)),
            sample_text="",
            sample_choice=self._fitter.choice,
            sample_ids_from=_unstamped(ids_from) if ids_from else None,
        )


def _opening(request: OpenRequest | None) -> Opening | None:
    if request is None:
        return None
    spec = request.tokenizer
    return Opening(str(request.path), _unstamped(spec) if isinstance(spec, TokenizerSpec) else None)


def _unstamped(spec: TokenizerSpec) -> TokenizerSpec:
    return replace(spec, stamps=frozenset())

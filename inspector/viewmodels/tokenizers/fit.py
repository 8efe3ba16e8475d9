"""The Fit page's state."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QIdentityProxyModel, QObject, Qt, QTimer, Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.fit import report
from inspector.backend.fit.options import FitOptions
from inspector.backend.fit.report import FitReport
from inspector.backend.fit.sample import SampleKind
from inspector.backend.fit.training_text import TrainingText
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.storage.review import OpenReview
from inspector.backend.storage.store import Store
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.paged_text import PagedText
from inspector.viewmodels.common.table import Index
from inspector.viewmodels.tokenizers import fit_tables
from inspector.viewmodels.tokenizers.loaded import LoadedTokenizers

_PAUSE_MS = 300


class Ticked(QIdentityProxyModel):
    """The loaded tokenizers, with a tick beside each tokenizer that takes part."""

    def __init__(self, loaded_tokenizers: LoadedTokenizers) -> None:
        super().__init__(loaded_tokenizers)
        self.setSourceModel(loaded_tokenizers)
        self._loaded_tokenizers = loaded_tokenizers
        self._left_out: set[str] = set()

    def specs(self) -> list[TokenizerSpec]:
        return [item.spec for item in self._loaded_tokenizers.items if item.spec.source not in self._left_out]

    @property
    def left_out(self) -> tuple[str, ...]:
        """The sources of the loaded tokenizers that have no tick."""
        return tuple(item.spec.source for item in self._loaded_tokenizers.items if item.spec.source in self._left_out)

    def leave_out(self, sources: Sequence[str]) -> None:
        """For tokenizers that are still to be loaded."""
        self._left_out.update(sources)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable if index.isValid() else super().flags(index)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if index.isValid() and role == Qt.ItemDataRole.CheckStateRole:
            left_out = self._loaded_tokenizers.items[index.row()].spec.source in self._left_out
            return Qt.CheckState.Unchecked if left_out else Qt.CheckState.Checked
        return (
            self._loaded_tokenizers.items[index.row()].name
            if index.isValid() and not role
            else super().data(index, role)
        )

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if not index.isValid() or role != Qt.ItemDataRole.CheckStateRole:
            return False
        source = self._loaded_tokenizers.items[index.row()].spec.source
        (self._left_out.discard if Qt.CheckState(value) == Qt.CheckState.Checked else self._left_out.add)(source)
        self.dataChanged.emit(index, index)
        return True


class Fitter(QObject):
    """Holds a sample of a language, and measures how well the tokenizers can write it."""

    reported = Signal()
    work_changed = Signal()
    options_changed = Signal()  # by the program, so that the controls must follow
    encode_wanted = Signal(int, str)  # a row of the loaded tokenizers, and a text

    def __init__(self, loaded_tokenizers: LoadedTokenizers, jobs: Jobs, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._loaded_tokenizers = loaded_tokenizers
        self._jobs = jobs
        self._store = store
        self.sample = PagedText(self)
        self.tokenizers = Ticked(loaded_tokenizers)
        self.kind: SampleKind | None = None
        self.report: FitReport | None = None
        self.alphabet = ""
        self.lower_case = False
        self.nfc = False
        self.max_tokens: int | None = None
        self.paths: list[Path] = []  # of the files that were last read
        self.choice = NO_CHOICE  # how they were read
        self.ids_from: TokenizerSpec | None = None
        self.problem = ""
        self.active = False
        self.measures = fit_tables.MeasuresModel((), self)
        self.graphemes = fit_tables.GraphemesModel((), self)
        self.collapses = fit_tables.CollapsesModel((), self)
        self.worst_words = fit_tables.WorstWordsModel((), self)
        self.long_labels = fit_tables.LongLabelsModel((), self)
        self.sources = fit_tables.SourcesModel((), self)
        self._asked: tuple[str | TrainingText, list[TokenizerSpec], FitOptions] | None = None
        self._read: tuple[str, TrainingText] | None = None  # what came from files, after its text
        self.shown_specs: list[TokenizerSpec] = []
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.refresh)
        self.sample.edited.connect(self._pause.start)
        loaded_tokenizers.changed.connect(self.refresh)
        jobs.changed.connect(self.work_changed)
        self.tokenizers.dataChanged.connect(self.refresh)
        self._show(None)

    @property
    def options(self) -> FitOptions:
        return FitOptions(self.kind, self.alphabet, self.lower_case, self.nfc, self.max_tokens)

    @property
    def is_working(self) -> bool:
        return self._jobs.is_pending("fit sample") or self._jobs.is_pending("fit")

    @property
    def source(self) -> str | TrainingText:
        """The sample, with its files for as long as it has not been edited."""
        return self._read[1] if self._read and self._read[0] == self.sample.text else self.sample.text

    def put(self, text: str | TrainingText) -> None:
        self._read = None if isinstance(text, str) else (text.text, text)
        self.sample.replace(self._read[0] if self._read else str(text))
        self.refresh()

    def load(
        self,
        paths: Sequence[Path],
        choice: ReadingChoice,
        failed: Callable[[InspectorError], object],
        ids_from: TokenizerSpec | None = None,
    ) -> None:
        """Take the sample from transcripts, manifests, texts or folders."""
        from inspector.backend.corpus.training_text import read_training_text

        self._jobs.submit(
            Queue.BATCH,
            "fit sample",
            read_training_text,
            list(paths),
            choice,
            self._store,
            ids_from,
            done=partial(self._put_files, paths, choice, ids_from),
            failed=failed,
            activity=self.tr("Reading the sample"),
        )

    def load_review(self, review: OpenReview) -> None:
        """Take the sample from the transcript that is open."""
        from inspector.backend.corpus.training_text import training_text_of

        saved = review.saved
        arguments = review.transcript, saved.source.sha256, saved.path if review.is_saved else None
        tokenizer = review.transcript.choice
        done = partial(self._put_files, [review.transcript.path], NO_CHOICE, tokenizer.spec if tokenizer else None)
        self._jobs.submit(Queue.BATCH, "fit sample", training_text_of, *arguments, done=done)

    def _put_files(
        self, paths: Sequence[Path], choice: ReadingChoice, ids_from: TokenizerSpec | None, text: TrainingText
    ) -> None:
        self.paths = list(paths)
        self.choice = choice
        self.ids_from = ids_from
        self.put(text)

    def set_options(self, options: FitOptions) -> None:
        self.kind = options.kind
        self.alphabet = options.alphabet
        self.lower_case = options.lower_case
        self.nfc = options.nfc
        self.max_tokens = options.max_tokens
        self.options_changed.emit()
        self.refresh()

    def set_lower_case(self, lower_case: bool) -> None:
        self.lower_case = lower_case
        self.refresh()

    def set_nfc(self, nfc: bool) -> None:
        self.nfc = nfc
        self.refresh()

    def set_max_tokens(self, most: int) -> None:
        """Zero leaves it to each tokenizer."""
        self.max_tokens = most or None
        self._pause.start()

    def set_kind(self, kind: SampleKind | None) -> None:
        self.kind = kind
        self.refresh()

    def set_alphabet(self, alphabet: str) -> None:
        self.alphabet = alphabet
        self._pause.start()

    def refresh(self) -> None:
        specs = self.tokenizers.specs()
        if not self.active or self._asked == (asked := (self.source, specs, self.options)):
            return
        if not (specs and self.sample.text.strip()):
            self._jobs.cancel("fit", at_once=False)
            self._asked = None
            self._show(None)
            return

        def done(found: FitReport) -> None:
            self._asked = asked
            self.shown_specs = specs
            self._show(found)

        self._asked = None
        self._jobs.submit(
            Queue.BATCH,
            "fit",
            report.fit_specs,
            *asked,
            done=done,
            failed=self._fail,
            activity=self.tr("Trying the sample"),
        )

    def open_cell(self, index: Index) -> None:
        model = index.model()
        if isinstance(model, fit_tables.ReportTable) and (link := model.link(index.row(), index.column())):
            self.encode_wanted.emit(
                self._loaded_tokenizers.row_of(self.shown_specs[link[0]].source), link[1] or self.sample.text
            )

    def save(self, path: Path, done: Callable[[None], object]) -> None:
        if self.report:
            self._jobs.submit(
                Queue.WRITES, "report", FitReport.save, self.report, path, done=done, activity=self.tr("Saving")
            )

    def _show(self, found: FitReport | None, problem: str = "") -> None:
        self.report = found
        self.problem = problem
        for model in (self.measures, self.graphemes, self.collapses, self.worst_words, self.long_labels, self.sources):
            model.show(found)
        self.reported.emit()

    def _fail(self, error: InspectorError) -> None:
        self._show(None, str(error))

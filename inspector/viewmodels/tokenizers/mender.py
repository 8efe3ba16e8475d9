"""The state of the dialog that mends a tokenizer."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.folders import home_folder
from inspector.backend.fit.measure import Fit
from inspector.backend.tasks.mend import MendRequest, mend
from inspector.backend.text.characters import code_point, visible
from inspector.backend.tokenizer.explain.summary import TokenizerSummary
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.common.table import Column, RowsModel
from inspector.viewmodels.tokenizers.choice import TokenizerChoice
from inspector.viewmodels.tokenizers.fit import Fitter

if TYPE_CHECKING:
    from inspector.backend.mending.result import Mended

_KEY = "mend"
_PAUSE_MS = 400
_ENDINGS = {"letters": "mended", "ctc": "ctc", "sentencepiece": "sentencepiece"}


class Mender(QObject):
    """Makes a tokenizer for Fit's sample whenever a choice changes, and saves the one that is shown."""

    changed = Signal()
    saved = Signal()

    def __init__(self, fitter: Fitter, choice: TokenizerChoice, jobs: Jobs, messages: Messages) -> None:
        super().__init__(fitter)
        self._fitter = fitter
        self._choice = choice
        self._jobs = jobs
        self._messages = messages
        self.tokenizers: list[TokenizerSummary] = []  # those in Fit's verdict
        self.request: MendRequest | None = None
        self.result: Mended | None = None
        self.problem = ""
        self.is_saving = False
        self.figures = RowsModel(
            [
                Column(self.tr("On the held-out text")),
                Column(self.tr("Before"), numeric=True),
                Column(self.tr("After"), numeric=True),
            ],
            self,
        )
        self.added = RowsModel(
            [Column(self.tr("Id"), numeric=True), Column(self.tr("Token")), Column(self.tr("Code points"))], self
        )
        self.suspects = RowsModel(
            [
                Column(self.tr("Letter")),
                Column(self.tr("Count"), numeric=True),
                Column(self.tr("Example")),
                Column(self.tr("Why")),
            ],
            self,
        )
        self._typed = "", ""  # a sample, and the alphabet that was typed for it, which is kept for the next time
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.start)
        jobs.changed.connect(self.changed)

    @property
    def progress(self) -> tuple[str, float | None] | None:
        """What is being done and how much of it, while a tokenizer is being made."""
        return (self.tr("Starting"), None) if self._pause.isActive() else self._jobs.progress_of(_KEY)

    @property
    def makes_ctc(self) -> bool:
        """Whether the result is a CTC vocabulary, in which punctuation is a choice."""
        if not self.request or self.request.way != "letters":
            return bool(self.request and self.request.way == "ctc")
        return any(each.spec == self.request.tokenizer and each.family == "ctc" for each in self.tokenizers)

    @property
    def _paths(self) -> list[Path]:
        """Those of the sample, unless it was typed."""
        return [] if isinstance(self._fitter.source, str) else self._fitter.paths

    def begin(self) -> bool:
        """Start from what is on Fit, with the tokenizer that loses most. False if Fit has no verdict."""
        from inspector.backend.mending.sources import corpus_alphabet

        fitter = self._fitter
        loaded = self._choice.loaded
        rows = [loaded.row_of(spec.source) for spec in fitter.shown_specs]
        if not fitter.report or -1 in rows:
            return False
        self.tokenizers = [loaded.items[row] for row in rows]
        losses = list(map(_losses, fitter.report.fits))
        worst = self.tokenizers[losses.index(max(losses))]
        self.request = MendRequest(worst.spec, alphabet=fitter.alphabet, lower_case=fitter.lower_case)
        activity = self.tr("Reading the corpus's settings")
        self._jobs.submit(
            Queue.LISTING,
            _KEY,
            corpus_alphabet,
            self._paths,
            done=self._take_alphabet,
            failed=self._fail,
            activity=activity,
        )
        self._show(None)
        return True

    def _take_alphabet(self, alphabet: str) -> None:
        assert self.request
        sample, typed = self._typed
        known = typed if sample == self._fitter.sample.text else alphabet
        letters = dict.fromkeys(f"{known} {self.request.alphabet}".split())
        self.request = replace(self.request, alphabet=" ".join(letters))
        self.start()

    def change(self, **choices: Any) -> None:
        """Make the tokenizer again, once the user pauses. The names are those of `MendRequest`."""
        if self.request and (request := replace(self.request, **choices)) != self.request:
            self.request = request
            if "alphabet" in choices:
                self._typed = self._fitter.sample.text, request.alphabet
            self._jobs.cancel(_KEY, at_once=False)
            self._pause.start()
            self._show(None)

    def start(self) -> None:
        self._pause.stop()
        self._jobs.submit(
            Queue.MENDING,
            _KEY,
            mend,
            self._fitter.sample.text,
            self.request,
            done=self._show,
            failed=self._fail,
            activity=self.tr("Loading the tokenizer"),
        )
        self._show(None)

    def stop(self) -> None:
        """End the work at once, and forget its result."""
        self._pause.stop()
        self._jobs.cancel(_KEY)
        self._show(None)

    def suggested_folder(self) -> Path:
        """Named after the old tokenizer, the sample and the way."""
        assert self.result
        sample = self._paths[0].stem if self._paths else ""
        old = Path(self.result.source or "").name.partition(".")[0] if self.result.way == "letters" else ""
        return home_folder() / "-".join(filter(None, [old, sample, _ENDINGS[self.result.way]]))

    def save(self, folder: Path) -> None:
        """Write the result into a new folder, and open it beside the old tokenizer."""
        if not (result := self.result):
            return

        def done(_: None) -> None:
            self.is_saving = False
            if result.is_lower_cased:
                self._fitter.set_options(replace(self._fitter.options, lower_case=True))
            self._choice.add(str(folder), put_to_use=False)
            self._messages.tell(self.tr("Saved in {}. The model must be trained on it before use.").format(folder))
            self.saved.emit()

        def failed(error: InspectorError) -> None:
            self.is_saving = False
            self.problem = str(error)
            self.changed.emit()

        self.is_saving = True
        self.problem = ""
        self._jobs.submit(Queue.WRITES, "save mended", result.save, folder, done=done, failed=failed)

    def _show(self, result: "Mended | None", problem: str = "") -> None:
        self.result = result
        self.problem = problem
        added = result.added.items() if result else ()
        self.figures.fill(result.figures() if result else [])
        self.added.fill([(id, visible(piece), " ".join(map(code_point, piece))) for piece, id in added])
        self.suspects.fill(
            [
                (visible(each.letter), f"{each.uses:,}", each.example, each.reason)
                for each in (result.suspects if result else ())
            ]
        )
        self.changed.emit()

    def _fail(self, error: InspectorError) -> None:
        self._show(None, str(error))


def _losses(fit: Fit) -> tuple[int, int]:
    """The letters that a tokenizer loses, and the words whose marks it strips."""
    return sum(each.is_lost for each in fit.letters.values()), max(each.lose_marks for each in fit.forms)

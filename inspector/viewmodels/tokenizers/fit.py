"""The Fit page's state and tables."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QIdentityProxyModel, QObject, Qt, QTimer, Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import read_text
from inspector.backend.fit import report
from inspector.backend.fit.measure import Collapse
from inspector.backend.fit.report import MEASURES, FitReport
from inspector.backend.fit.sample import SampleKind
from inspector.backend.text.characters import visible
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.paged_text import PagedText
from inspector.viewmodels.common.table import Column, Index, TableModel, Tone
from inspector.viewmodels.tokenizers.loaded import LoadedTokenizers

_PAUSE_MS = 300
_FIRST_TOKENIZER = 4  # in the graphemes' table


class Ticked(QIdentityProxyModel):
    """The loaded tokenizers, with a tick beside each tokenizer that takes part."""

    def __init__(self, loaded_tokenizers: LoadedTokenizers) -> None:
        super().__init__(loaded_tokenizers)
        self.setSourceModel(loaded_tokenizers)
        self._loaded_tokenizers = loaded_tokenizers
        self._left_out: set[str] = set()

    def specs(self) -> list[TokenizerSpec]:
        return [item.spec for item in self._loaded_tokenizers.items if item.spec.source not in self._left_out]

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


class _ReportTable(TableModel):
    """A table that shows one part of the fit report."""

    report: FitReport | None = None

    def show(self, found: FitReport | None) -> None:
        with self.resetting():
            self.report = found
            self.arrange()

    def arrange(self) -> None:
        raise NotImplementedError

    def link(self, row: int, column: int) -> tuple[int, str] | None:
        """The tokenizer and the text that a cell opens in Encode."""
        return None


class MeasuresModel(_ReportTable):
    """The figures by which the tokenizers are compared."""

    def arrange(self) -> None:
        self.columns = [
            Column(self.tr("Tokenizer")),
            *(Column(self.report.title(each), each.help) for each in MEASURES if self.report),
        ]

    def size(self) -> int:
        return len(self.report.fits) if self.report else 0

    def cell(self, row: int, column: int) -> str:
        assert self.report
        return MEASURES[column - 1].text(self.report.fits[row]) if column else self.report.fits[row].tokenizer

    def bar(self, row: int, column: int) -> float:
        assert self.report
        return self.report.bar(self.report.fits[row], MEASURES[column - 1])

    def link(self, row: int, column: int) -> tuple[int, str]:
        return row, ""


class GraphemesModel(_ReportTable):
    """The sample's graphemes, and what becomes of each."""

    _letters: tuple[str, ...] = ()

    def arrange(self) -> None:
        self._letters = tuple(self.report.graphemes) if self.report else ()
        self.columns = [
            Column(self.tr("Grapheme"), self.tr("A letter with its marks")),
            Column(self.tr("Code points")),
            Column(self.tr("Count"), numeric=True),
            Column(self.tr("Example")),
            *(
                Column(fit.tokenizer.rpartition("/")[2] if self._short else fit.tokenizer, fit.tokenizer)
                for fit in (self.report.fits if self.report else ())
            ),
        ]

    @property
    def _short(self) -> bool:
        names = [fit.tokenizer.rpartition("/")[2] for fit in self.report.fits] if self.report else []
        return len(set(names)) == len(names) and not any(name.startswith("tokenizer") for name in names)

    def size(self) -> int:
        return len(self._letters)

    def cell(self, row: int, column: int) -> str:
        assert self.report
        letter = self._letters[row]
        if column >= _FIRST_TOKENIZER:
            return self.report.fits[column - _FIRST_TOKENIZER].letters[letter].describe()
        count = self.report.graphemes[letter]
        example = self.report.examples.get(letter, "")
        return (visible(letter), report.code_points(letter), f"{count:,}", example[:40])[column]

    def tip(self, row: int, column: int) -> str:
        return report.character_names(self._letters[row]) if column < 2 else self.cell(row, column)

    def tone(self, row: int, column: int) -> Tone:
        assert self.report
        if column < _FIRST_TOKENIZER:
            return "muted" if column in (1, 2) else None
        tones: dict[str, Tone] = {"lost": "alert", "cut": "warning", "whole": "muted"}
        return tones[report.severity(self.report.fits[column - _FIRST_TOKENIZER], self._letters[row])]

    def link(self, row: int, column: int) -> tuple[int, str]:
        assert self.report
        letter = self._letters[row]
        return max(column - _FIRST_TOKENIZER, 0), " ".join(
            dict.fromkeys([letter, self.report.examples.get(letter, letter)])
        )


class CollapsesModel(_ReportTable):
    """Contrasts in the sample that a tokenizer does not keep."""

    _rows: tuple[tuple[int, Collapse], ...] = ()

    def arrange(self) -> None:
        fits = self.report.fits if self.report else []
        rows = ((at, each) for at, fit in enumerate(fits) for each in fit.collapses)
        self._rows = tuple(sorted(rows, key=lambda row: row[1].cause == "unknown"))  # those say least
        titles = (self.tr("Tokenizer"), self.tr("These get the same ids"), self.tr("Why"), self.tr("In words such as"))
        self.columns = list(map(Column, titles))

    def size(self) -> int:
        return len(self._rows)

    def cell(self, row: int, column: int) -> str:
        assert self.report
        at, each = self._rows[row]
        return (self.report.fits[at].tokenizer, report.forms(each), report.cause(each), ", ".join(each.examples))[
            column
        ]

    def tone(self, row: int, column: int) -> Tone:
        return "muted" if column in (0, 2) else None

    def link(self, row: int, column: int) -> tuple[int, str]:
        return self._rows[row][0], " ".join(self._rows[row][1].forms)


class Fitter(QObject):
    """Holds a sample of a language, and measures how well the tokenizers can write it."""

    reported = Signal()
    encode_wanted = Signal(int, str)  # a row of the loaded tokenizers, and a text

    def __init__(self, loaded_tokenizers: LoadedTokenizers, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._loaded_tokenizers = loaded_tokenizers
        self._jobs = jobs
        self.sample = PagedText(self)
        self.tokenizers = Ticked(loaded_tokenizers)
        self.kind: SampleKind | None = None
        self.report: FitReport | None = None
        self.alphabet = ""
        self.problem = ""
        self.active = False
        self.measures = MeasuresModel((), self)
        self.graphemes = GraphemesModel((), self)
        self.collapses = CollapsesModel((), self)
        self._asked: tuple[str, list[TokenizerSpec], SampleKind | None, str] | None = None
        self._named = "", ""  # a sample that came from a file, and that file's name
        self._shown_specs: list[TokenizerSpec] = []
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.refresh)
        self.sample.edited.connect(self._pause.start)
        loaded_tokenizers.changed.connect(self.refresh)
        self.tokenizers.dataChanged.connect(self.refresh)
        self._show(None)

    def put(self, text: str, name: str = "") -> None:
        self._named = text, name
        self.sample.replace(text)
        self.refresh()

    def load(self, path: Path, encoding: str | None, failed: Callable[[InspectorError], object]) -> None:
        self._jobs.submit(
            Queue.BATCH, "sample", read_text, path, encoding, done=lambda text: self.put(text, path.name), failed=failed
        )

    def set_kind(self, kind: SampleKind | None) -> None:
        self.kind = kind
        self.refresh()

    def set_alphabet(self, alphabet: str) -> None:
        self.alphabet = alphabet
        self._pause.start()

    def refresh(self) -> None:
        specs = self.tokenizers.specs()
        if not self.active or self._asked == (asked := (self.sample.text, specs, self.kind, self.alphabet)):
            return
        if not (specs and self.sample.text.strip()):
            self._jobs.cancel("fit", at_once=False)
            self._asked = None
            self._show(None)
            return

        def done(found: FitReport) -> None:
            self._asked = asked
            self._shown_specs = specs
            self._show(found)

        self._asked = None
        name = self._named[1] if self._named[0] == self.sample.text else ""
        self._jobs.submit(
            Queue.BATCH,
            "fit",
            report.fit_specs,
            *asked,
            name,
            done=done,
            failed=self._fail,
            activity=self.tr("Trying the sample"),
        )

    def open_cell(self, index: Index) -> None:
        model = index.model()
        if isinstance(model, _ReportTable) and (link := model.link(index.row(), index.column())):
            self.encode_wanted.emit(
                self._loaded_tokenizers.row_of(self._shown_specs[link[0]].source), link[1] or self.sample.text
            )

    def save(self, path: Path, done: Callable[[None], object]) -> None:
        if self.report:
            self._jobs.submit(
                Queue.WRITES, "report", FitReport.save, self.report, path, done=done, activity=self.tr("Saving")
            )

    def _show(self, found: FitReport | None, problem: str = "") -> None:
        self.report = found
        self.problem = problem
        for model in (self.measures, self.graphemes, self.collapses):
            model.show(found)
        self.reported.emit()

    def _fail(self, error: InspectorError) -> None:
        self._show(None, str(error))

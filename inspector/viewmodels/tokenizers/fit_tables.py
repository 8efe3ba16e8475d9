"""The Fit page's tables."""

from inspector.backend.fit import report
from inspector.backend.fit.collapses import Collapse
from inspector.backend.fit.label_lengths import LongLabel
from inspector.backend.fit.measure import Fit
from inspector.backend.fit.report import MEASURES, FitReport
from inspector.backend.fit.writer import WordFit
from inspector.backend.text.characters import visible
from inspector.backend.text.wording import shortened
from inspector.viewmodels.common.table import Column, TableModel, Tone

_FIRST_TOKENIZER = 4  # in the graphemes' table
_MOST_EXAMPLES = 4


class ReportTable(TableModel):
    """A table that shows one part of the fit report."""

    report: FitReport | None = None

    def show(self, found: FitReport | None) -> None:
        with self.resetting():
            self.report = found
            self.arrange()

    def arrange(self) -> None:
        raise NotImplementedError

    @property
    def fits(self) -> list[Fit]:
        return self.report.fits if self.report else []

    def short_name(self, at: int) -> str:
        """A tokenizer's name without its owner, where that tells it from the others."""
        names = [fit.tokenizer.rpartition("/")[2] for fit in self.fits]
        is_telling = len(set(names)) == len(names) and not any(name.startswith("tokenizer") for name in names)
        return names[at] if is_telling else self.fits[at].tokenizer

    def link(self, row: int, column: int) -> tuple[int, str] | None:
        """The tokenizer and the text that a cell opens in Encode."""
        return None


class MeasuresModel(ReportTable):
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


class GraphemesModel(ReportTable):
    """The sample's graphemes, and what becomes of each."""

    _letters: tuple[str, ...] = ()

    def arrange(self) -> None:
        self._letters = tuple(self.report.graphemes) if self.report else ()
        self.columns = [
            Column(self.tr("Grapheme"), self.tr("A letter with its marks")),
            Column(self.tr("Code points")),
            Column(self.tr("Count"), numeric=True),
            Column(self.tr("Example")),
            *(Column(self.short_name(at), fit.tokenizer) for at, fit in enumerate(self.fits)),
        ]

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


class CollapsesModel(ReportTable):
    """Contrasts in the sample that a tokenizer does not keep."""

    _rows: tuple[tuple[int, Collapse], ...] = ()

    def arrange(self) -> None:
        rows = ((at, each) for at, fit in enumerate(self.fits) for each in fit.collapses)
        self._rows = tuple(sorted(rows, key=lambda row: row[1].cause == "unknown"))  # those say least
        titles = (self.tr("Tokenizer"), self.tr("These get the same ids"), self.tr("Why"), self.tr("In words such as"))
        self.columns = list(map(Column, titles))

    def size(self) -> int:
        return len(self._rows)

    def cell(self, row: int, column: int) -> str:
        at, each = self._rows[row]
        examples = ", ".join(list(dict.fromkeys(each.examples))[:_MOST_EXAMPLES])
        return (self.short_name(at), report.forms(each), report.cause(each), examples)[column]

    def tone(self, row: int, column: int) -> Tone:
        return "muted" if column in (0, 2) else None

    def link(self, row: int, column: int) -> tuple[int, str]:
        return self._rows[row][0], " ".join(self._rows[row][1].forms)


class WorstWordsModel(ReportTable):
    """The words that each tokenizer loses, and those that take it the most tokens."""

    _rows: tuple[tuple[int, WordFit], ...] = ()

    def arrange(self) -> None:
        ranked = ((rank, at, each) for at, fit in enumerate(self.fits) for rank, each in enumerate(fit.worst_words))
        self._rows = tuple((at, each) for _, at, each in sorted(ranked))  # so that every tokenizer's worst is in sight
        self.columns = [
            Column(self.tr("Tokenizer")),
            Column(self.tr("Word")),
            Column(self.tr("Count"), numeric=True),
            Column(self.tr("Tokens"), numeric=True),
            Column(self.tr("Result")),
        ]

    def size(self) -> int:
        return len(self._rows)

    def cell(self, row: int, column: int) -> str:
        at, each = self._rows[row]
        word = visible(shortened(each.word, 200), joiners=False)
        return (self.short_name(at), word, f"{each.occurrences:,}", f"{each.tokens:,}", each.describe())[column]

    def tone(self, row: int, column: int) -> Tone:
        if column == 4 and self._rows[row][1].is_lost:
            return "alert"
        return None if column in (1, 3) else "muted"

    def link(self, row: int, column: int) -> tuple[int, str]:
        return self._rows[row][0], self._rows[row][1].word


class LongLabelsModel(ReportTable):
    """The utterances that are too long for a model's labels."""

    _rows: tuple[tuple[int, LongLabel], ...] = ()

    def arrange(self) -> None:
        self._rows = tuple((at, each) for at, fit in enumerate(self.fits) for each in fit.long_labels.longest)
        self.columns = [
            Column(self.tr("Tokenizer")),
            Column(self.tr("Place")),
            Column(self.tr("Tokens"), self.tr("With those that the model expects around a text"), numeric=True),
            Column(self.tr("Utterance")),
        ]

    def total(self) -> int:
        return sum(fit.long_labels.total for fit in self.fits)

    def size(self) -> int:
        return len(self._rows)

    def cell(self, row: int, column: int) -> str:
        at, each = self._rows[row]
        return (self.short_name(at), each.place, each.length, shortened(each.text, 300))[column]

    def tone(self, row: int, column: int) -> Tone:
        return "muted" if column < 2 else None

    def link(self, row: int, column: int) -> tuple[int, str]:
        return self._rows[row][0], self._rows[row][1].text


class SourcesModel(ReportTable):
    """What to cite: the version, the options and each file's hash."""

    _rows: tuple[tuple[str, str, str], ...] = ()

    def arrange(self) -> None:
        warnings = ((self.tr("Warning"), each, "") for each in self.report.warnings) if self.report else ()
        self._rows = (*warnings, *self.report.citation.rows()) if self.report else ()
        self.columns = [Column(self.tr("What")), Column(self.tr("Details")), Column(self.tr("SHA-256"))]

    def size(self) -> int:
        return len(self._rows)

    def cell(self, row: int, column: int) -> str:
        return self._rows[row][column]

    def tone(self, row: int, column: int) -> Tone:
        if self.report and row < len(self.report.warnings):
            return "warning"
        return "muted" if column else None

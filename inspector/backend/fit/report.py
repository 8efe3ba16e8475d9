"""Several tokenizers on one sample, and the files in which that is saved."""

import html
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import PathLike, write_atomically
from inspector.backend.base.limits import check_size
from inspector.backend.fit.measure import Collapse, Fate, Fit, measure, percent
from inspector.backend.fit.sample import Sample, SampleKind, read_sample
from inspector.backend.text.characters import character_name, code_point, visible, without_isolates
from inspector.backend.text.spreadsheets import table_bytes
from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.base import Tokenizer, check_text
from inspector.backend.tokenizer.loading import TokenizerSpec, load_tokenizer


class Measure(NamedTuple):
    """A figure by which tokenizers are compared. `name` is its attribute on a `Fit`."""

    name: str
    title: str
    help: str
    is_share: bool
    more_is_better: bool = False

    def text(self, fit: Fit) -> str:
        value = getattr(fit, self.name)
        return percent(value) if self.is_share else f"{value:.2f}"


MEASURES = (
    Measure(
        "tokens_per_word", "Tokens per word", "Fewer means that the model knows longer pieces of this language.", False
    ),
    Measure("tokens_per_grapheme", "Per grapheme", "Above 1, letters are being spelt out in bytes or marks.", False),
    Measure("unknown_share", "Unknown", "The share of tokens that say only “something else”.", True),
    Measure(
        "round_trip_share", "Words unchanged", "The share of words that survive encoding and decoding.", True, True
    ),
)
_CAUSES = {
    "unknown": "all unknown",
    "case": "case is ignored",
    "rewritten": "rewritten alike",
    "dropped": "all dropped",
}
_COLUMNS = ("tokenizer", "section", "item", "code_points", "count", "result", "ids", "example")
# An earlier report is known by this and by `_COLUMNS`. If either changes, `is_report` must still know the old one.
_PAGE_START = "<!doctype html><html lang='en'><meta charset='utf-8'><title>Tokenizer fit</title>"
_STYLE = """
body{font:15px/1.5 system-ui,sans-serif;max-width:62em;margin:2em auto;padding:0 1em;color:#1b1f27}
table{border-collapse:collapse;width:100%;margin-bottom:1.5em}th{color:#59616e;font-weight:500}
td,th{text-align:left;padding:.3em .7em;border-bottom:1px solid #dcdfe4;unicode-bidi:plaintext}
.bar{height:.5em;background:#1f5fbf;border-radius:2px}.lost{color:#b3261e;font-weight:600}.cut{color:#8a5a00}
"""


@dataclass(frozen=True)
class FitReport:
    """How well several tokenizers write one sample, as `fit_tokenizers` gives it. `fits` has an entry for each.

    for fit in report.fits:
        print(fit.tokenizer, fit.tokens_per_word)
    report.save("fit.html")
    """

    kind: SampleKind
    words: int
    graphemes: dict[str, int]  # with their counts, worst written first
    examples: dict[str, str]
    is_unspaced: bool
    fits: list[Fit]
    name: str = ""  # of the sample

    def title(self, measure: Measure) -> str:
        """A measure's heading, in the unit that suits the sample: word, phrase or letter."""
        unit = "letter" if self.kind == "alphabet" else "phrase" if self.is_unspaced else "word"
        return measure.title.replace("word", unit).replace("Word", unit.capitalize())

    @property
    def sample_line(self) -> str:
        """A sentence on how the sample was read, and how large it is."""
        read_as = {"text": "a text", "alphabet": "an alphabet", "pronunciations": "pronunciations (the second column)"}
        sizes = counted(len(self.graphemes), "different grapheme")
        if self.kind != "alphabet":
            sizes = f"{counted(self.words, 'word')} and {sizes}"
        opening = f"{self.name}, read" if self.name else "Read"
        line = f"{opening} as {read_as[self.kind]}: {sizes}."
        if self.is_unspaced:
            line += " Its script has no spaces, so a “word” here is a phrase."
        return line

    def bar(self, fit: Fit, measure: Measure) -> float:
        """The length of a bar in the chart, from 0 to 1."""
        longest = 1 if measure.is_share else max(getattr(each, measure.name) for each in self.fits)
        return float(getattr(fit, measure.name) / (longest or 1))

    def to_dict(self) -> dict[str, Any]:
        """The report as `token-inspector fit --json` prints it."""
        return {
            "sample": self.name,
            "kind": self.kind,
            "words": self.words,
            "tokenizers": list(map(self._fit_dict, self.fits)),
        }

    def _fit_dict(self, fit: Fit) -> dict[str, Any]:
        letters = ((each, count, fit.letters[each]) for each, count in self.graphemes.items())
        return {
            "tokenizer": fit.tokenizer,
            "verdict": without_isolates(fit.verdict),
            **{each.name: getattr(fit, each.name) for each in MEASURES},
            "nfc_nfd_differ": fit.words_whose_ids_differ > 0,
            "normalisation": without_isolates(fit.normalisation),
            "graphemes": [
                {"grapheme": each, "count": count, "fate": got.fate.value, "ids": list(got.ids), "becomes": got.becomes}
                for each, count, got in letters
            ],
            "collapses": [
                {name: list(value) if isinstance(value, tuple) else value for name, value in each._asdict().items()}
                for each in fit.collapses
            ],
        }

    def save(self, path: PathLike) -> None:
        """Write the report as CSV or as one self-contained HTML page, by the path's suffix."""
        path = Path(path)
        check_suffix(path)
        if path.suffix.lower() == ".csv":
            write_atomically(path, table_bytes(_COLUMNS, self._csv_rows()))
        else:
            write_atomically(path, self._html().encode())

    def _csv_rows(self) -> Iterator[Sequence[object]]:
        yield "", "summary", "sample", "", self.words, self.sample_line, "", ""
        for fit in self.fits:
            summary = [
                ("verdict", without_isolates(fit.verdict)),
                *((each.name, round(getattr(fit, each.name), 4)) for each in MEASURES),
            ]
            for item, result in (*summary, ("normalisation", without_isolates(fit.normalisation))):
                yield fit.tokenizer, "summary", item, "", "", result, "", ""
            for letter, count in self.graphemes.items():
                got = fit.letters[letter]
                yield (
                    fit.tokenizer,
                    "grapheme",
                    letter,
                    code_points(letter),
                    count,
                    without_isolates(got.describe()),
                    _ids(got.ids),
                    self.examples.get(letter),
                )
            for each in fit.collapses:
                yield (
                    fit.tokenizer,
                    f"collapsed {each.level}s",
                    " = ".join(each.forms),
                    "",
                    "",
                    cause(each),
                    _ids(each.ids),
                    " ".join(each.examples),
                )

    def _html(self) -> str:
        e = html.escape
        summary = (
            [
                e(fit.tokenizer),
                *(
                    f"{e(each.text(fit))}<div class='bar' style='width:{self.bar(fit, each):.1%}'></div>"
                    for each in MEASURES
                ),
            ]
            for fit in self.fits
        )
        collapses = (
            map(e, (fit.tokenizer, forms(each), cause(each), ", ".join(each.examples)))
            for fit in self.fits
            for each in fit.collapses
        )
        letters = (
            [
                *map(e, (visible(letter), code_points(letter), f"{count:,}", self.examples.get(letter, ""))),
                *(
                    f"<span class='{severity(fit, letter)}'>{e(fit.letters[letter].describe())}</span>"
                    for fit in self.fits
                ),
            ]
            for letter, count in self.graphemes.items()
        )
        return "\n".join([
            f"{_PAGE_START}<style>{_STYLE}</style>",
            f"<h1>Can these tokenizers write this language?</h1><p>{e(self.sample_line)}</p>",
            *(f"<p>{e(fit.verdict)} {e(fit.normalisation)}</p>" for fit in self.fits),
            _table(["Tokenizer", *map(self.title, MEASURES)], summary),
            "<h2>Contrasts that collapse</h2>",
            _table(["Tokenizer", "Same ids", "Why", "In words such as"], collapses),
            "<h2>Graphemes</h2>",
            _table(["Grapheme", "Code points", "Count", "Example", *(fit.tokenizer for fit in self.fits)], letters),
            "</html>",
        ])  # fmt: skip


def check_suffix(path: Path) -> None:
    """Refuse a name that a report cannot be saved under."""
    if path.suffix.lower() not in (".csv", ".html", ".htm"):
        raise InspectorError(f"{path.name}: a fit report is saved as .csv or .html.")


def is_report(path: Path) -> bool:
    """Whether a file starts exactly as a saved report does. One that a spreadsheet has added a column to does not."""
    starts = (table_bytes(_COLUMNS, ()), _PAGE_START.encode())
    try:
        if not path.is_file():  # opening a pipe would wait for ever
            return False
        with path.open("rb") as file:
            return file.read(max(map(len, starts))).startswith(starts)
    except OSError:
        return False


def fit_tokenizers(
    text: str,
    tokenizers: Iterable[Tokenizer | PathLike],
    kind: SampleKind | None = None,
    alphabet: str = "",
    name: str = "",
) -> FitReport:
    """How well each tokenizer writes a text, a word list or an alphabet."""
    check_text(text)
    check_size(text)
    sample = read_sample(text, kind, alphabet)
    chosen = [tokenizers] if isinstance(tokenizers, str | Tokenizer) else tokenizers
    fits = [measure(each if isinstance(each, Tokenizer) else load_tokenizer(each), sample) for each in chosen]
    return FitReport(
        sample.kind, sample.words.total(), _worst_first(sample, fits), sample.example, sample.is_unspaced, fits, name
    )


def fit_specs(text: str, specs: list[TokenizerSpec], kind: SampleKind | None, alphabet: str, name: str) -> FitReport:
    return fit_tokenizers(text, [spec.load() for spec in specs], kind, alphabet, name)


def _worst_first(sample: Sample, fits: list[Fit]) -> dict[str, int]:
    def badness(item: tuple[str, int]) -> tuple[int, int]:
        got = [fit.letters[item[0]] for fit in fits]
        return sum(each.is_lost for each in got), sum(each.fate is not Fate.WHOLE for each in got)

    return dict(sorted(sample.letters.most_common(), key=badness, reverse=True))


def severity(fit: Fit, letter: str) -> str:
    got = fit.letters[letter]
    return "lost" if got.is_lost else "whole" if got.fate is Fate.WHOLE else "cut"


def code_points(letter: str) -> str:
    return " ".join(map(code_point, letter))


def character_names(letter: str) -> str:
    return " + ".join(map(character_name, letter))


def forms(collapse: Collapse) -> str:
    listed = " = ".join(f"\u2068{visible(each[:40])}\u2069" for each in collapse.forms)
    return f"{listed} and {collapse.more:,} more" if collapse.more else listed


def cause(collapse: Collapse) -> str:
    return _CAUSES[collapse.cause] + ("" if collapse.attested else "; the second is not in the sample")


def _ids(ids: Iterable[int]) -> str:
    return " ".join(map(str, ids))


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    body = "\n".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    head = "".join(f"<th>{html.escape(title)}</th>" for title in header)
    return f"<table><tr>{head}</tr>\n{body}</table>" if body else "<p>None.</p>"

"""A fit report as a CSV table and as a web page."""

import html
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import write_atomically
from inspector.backend.fit.measure import Fit
from inspector.backend.fit.report import MEASURES, FitReport, cause, code_points, forms, severity
from inspector.backend.text.characters import visible, without_isolates
from inspector.backend.text.spreadsheets import table_bytes
from inspector.backend.text.wording import counted, shortened

_COLUMNS = ("tokenizer", "section", "item", "code_points", "count", "result", "ids", "example")
# An earlier report is known by this and by `_COLUMNS`. If either changes, `is_report` must still know the old one.
_PAGE_START = "<!doctype html><html lang='en'><meta charset='utf-8'><title>Tokenizer fit</title>"
_STYLE = """
body{font:15px/1.5 system-ui,sans-serif;max-width:62em;margin:2em auto;padding:0 1em;color:#1b1f27}
table{border-collapse:collapse;width:100%;margin-bottom:1.5em}th{color:#59616e;font-weight:500}
td,th{text-align:left;padding:.3em .7em;border-bottom:1px solid #dcdfe4;unicode-bidi:plaintext}
.bar{height:.5em;background:#1f5fbf;border-radius:2px}.lost{color:#b3261e;font-weight:600}.cut{color:#8a5a00}
"""


def save_report(report: FitReport, path: Path) -> None:
    check_suffix(path)
    if path.suffix.lower() == ".csv":
        write_atomically(path, table_bytes(_COLUMNS, _csv_rows(report)))
    else:
        write_atomically(path, _page(report).encode(errors="replace"))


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


def _csv_rows(report: FitReport) -> Iterator[Sequence[object]]:
    yield "", "summary", "sample", "", report.words, report.sample_line, "", ""
    for warning in report.warnings:
        yield "", "summary", "warning", "", "", warning, "", ""
    for fit in report.fits:
        for row in _rows_of(report, fit):
            yield fit.tokenizer, *row
    for item, about, sha256 in report.citation.rows():
        yield "", "source", item, "", "", "; ".join(filter(None, [about, sha256 and f"SHA-256 {sha256}"])), "", ""


def _rows_of(report: FitReport, fit: Fit) -> Iterator[Sequence[object]]:
    summary = [
        ("verdict", without_isolates(fit.verdict)),
        *((each.name, round(getattr(fit, each.name), 4)) for each in MEASURES),
        ("normalisation", without_isolates(fit.normalisation)),
        ("label_limit", fit.long_labels.limit),
        ("too_long", fit.long_labels.total if fit.long_labels.limit else None),
    ]
    for item, result in summary:
        yield "summary", item, "", "", result, "", ""
    for letter, count in report.graphemes.items():
        got = fit.letters[letter]
        result = without_isolates(got.describe())
        yield "grapheme", letter, code_points(letter), count, result, _ids(got.ids), report.examples.get(letter)
    for each in fit.collapses:
        spellings = " = ".join(each.forms)
        yield f"collapsed {each.level}s", spellings, "", "", cause(each), _ids(each.ids), " ".join(each.examples)
    for word in fit.worst_words:
        result = f"{counted(word.tokens, 'token')}; {without_isolates(word.describe())}"
        yield "worst word", word.word, "", word.occurrences, result, "", ""
    for label in fit.long_labels.longest:
        yield "too long", label.place, "", "", f"{label.length} tokens", "", label.text


def _page(report: FitReport) -> str:
    e = html.escape
    fits = report.fits

    def figures(fit: Fit) -> Iterator[str]:
        yield e(fit.tokenizer)
        for each in MEASURES:
            yield f"{e(each.text(fit))}<div class='bar' style='width:{report.bar(fit, each):.1%}'></div>"

    def grapheme(letter: str, count: int) -> Iterator[str]:
        yield from map(e, (visible(letter), code_points(letter), f"{count:,}", report.examples.get(letter, "")))
        for fit in fits:
            yield f"<span class='{severity(fit, letter)}'>{e(fit.letters[letter].describe())}</span>"

    collapses = (
        map(e, (fit.tokenizer, forms(each), cause(each), ", ".join(dict.fromkeys(each.examples))))
        for fit in fits
        for each in fit.collapses
    )
    words = (
        map(e, (fit.tokenizer, each.word[:200], f"{each.occurrences:,}", f"{each.tokens:,}", each.describe()))
        for fit in fits
        for each in fit.worst_words
    )
    labels = (
        map(e, (fit.tokenizer, each.place, each.length, shortened(each.text, 200)))
        for fit in fits
        for each in fit.long_labels.longest
    )
    return "\n".join([
        f"{_PAGE_START}<style>{_STYLE}</style>",
        f"<h1>Can these tokenizers write this language?</h1><p>{e(report.sample_line)}</p>",
        *(f"<p class='cut'>{e(warning)}</p>" for warning in report.warnings),
        *(f"<p>{e(fit.verdict)} {e(fit.remarks)}</p>" for fit in fits),
        _table(["Tokenizer", *map(report.title, MEASURES)], map(figures, fits)),
        "<h2>Contrasts that collapse</h2>",
        _table(["Tokenizer", "Same ids", "Why", "In words such as"], collapses),
        "<h2>Worst words</h2>",
        _table(["Tokenizer", "Word", "Count", "Tokens", "Result"], words),
        f"<h2>Utterances that are too long</h2><p>{e(report.limits_line)}</p>",
        _table(["Tokenizer", "Place", "Tokens", "Utterance"], labels),
        "<h2>Graphemes</h2>",
        _table(
            ["Grapheme", "Code points", "Count", "Example", *(fit.tokenizer for fit in fits)],
            (grapheme(*each) for each in report.graphemes.items()),
        ),
        "<h2>Sources</h2>",
        _table(["What", "Details", "SHA-256"], (map(e, row) for row in report.citation.rows())),
        "</html>",
    ])  # fmt: skip


def _ids(ids: Iterable[int]) -> str:
    return " ".join(map(str, ids))


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    body = "\n".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    head = "".join(f"<th>{html.escape(title)}</th>" for title in header)
    return f"<table><tr>{head}</tr>\n{body}</table>" if body else "<p>None.</p>"

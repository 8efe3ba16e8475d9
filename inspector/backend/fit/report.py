"""Several tokenizers on one sample."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from inspector.backend.base.files import PathLike
from inspector.backend.base.limits import check_size
from inspector.backend.fit.citation import Citation
from inspector.backend.fit.collapses import Collapse
from inspector.backend.fit.label_lengths import find_long_labels
from inspector.backend.fit.measure import Fit, measure
from inspector.backend.fit.options import FitOptions
from inspector.backend.fit.sample import Sample, SampleKind, read_sample
from inspector.backend.fit.training_text import TrainingText
from inspector.backend.fit.verdict import percent
from inspector.backend.fit.writer import Fate
from inspector.backend.text.characters import character_name, code_point, visible, without_isolates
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
    origin: str = ""  # how its files were read
    utterances: int = 0
    warnings: tuple[str, ...] = ()
    citation: Citation = field(default_factory=Citation)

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
        name = f"{self.name} ({self.origin})" if self.origin else self.name
        opening = f"{name}, read" if name else "Read"
        changes = self.citation.options.changes
        line = f"{opening} as {read_as[self.kind]}{f' {changes}' if changes else ''}: {sizes}."
        if self.is_unspaced:
            line += " Its script has no spaces, so a “word” here is a phrase."
        return line

    @property
    def limits_line(self) -> str:
        """The longest label that each tokenizer's model takes."""
        limits = (f"{fit.tokenizer}: {fit.long_labels.limit or 'not known'}" for fit in self.fits)
        return f"Most tokens in a label. {'; '.join(limits)}." if self.kind == "text" else "Only a text has utterances."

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
            "utterances": self.utterances,
            "warnings": list(self.warnings),
            "citation": self.citation.to_dict(),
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
            "collapses": [_with_lists(each._asdict()) for each in fit.collapses],
            "forms": [_with_lists(each._asdict()) for each in fit.forms],
            "worst_words": [{**each._asdict(), "fate": each.fate.value} for each in fit.worst_words],
            "label_limit": fit.long_labels.limit,
            "too_long_count": fit.long_labels.total,
            "too_long": [each._asdict() for each in fit.long_labels.longest],
        }

    def save(self, path: PathLike) -> None:
        """Write the report as CSV or as one self-contained HTML page, by the path's suffix."""
        from inspector.backend.fit.report_files import save_report

        save_report(self, Path(path))


def fit_tokenizers(
    text: str | TrainingText,
    tokenizers: Iterable[Tokenizer | PathLike],
    kind: SampleKind | None = None,
    alphabet: str = "",
    name: str = "",
    *,
    lower_case: bool = False,
    nfc: bool = False,
    max_tokens: int | None = None,
) -> FitReport:
    """How well each tokenizer writes a text, a word list or an alphabet. Each line of a text is an utterance.

    `lower_case` and `nfc` change the text first, as a training script may. `max_tokens` is the longest label that
    the model takes, where its tokenizer does not tell.
    """
    options = FitOptions(kind, alphabet, lower_case, nfc, max_tokens)
    chosen = [tokenizers] if isinstance(tokenizers, str | os.PathLike | Tokenizer) else tokenizers
    loaded = (each if isinstance(each, Tokenizer) else load_tokenizer(each) for each in chosen)
    return _report(text, loaded, options, name)


def fit_specs(text: str | TrainingText, specs: list[TokenizerSpec], options: FitOptions) -> FitReport:
    """The same for the window, which holds no tokenizers."""
    return _report(text, (spec.load() for spec in specs), options)


def _report(
    text: str | TrainingText, tokenizers: Iterable[Tokenizer], options: FitOptions, name: str = ""
) -> FitReport:
    whole = text.text if isinstance(text, TrainingText) else text
    check_text(whole)
    check_size(whole)
    source = text if isinstance(text, TrainingText) else TrainingText.typed(text)
    prepared = options.applied_to(source)
    sample = read_sample(prepared.text, options.kind, options.prepared(options.alphabet))
    loaded = list(tokenizers)
    fits = [measure(each, sample, options.forms) for each in loaded]
    if sample.kind == "text":
        labels = (find_long_labels(each, prepared, options.max_tokens) for each in loaded)
        fits = [replace(fit, long_labels=found) for fit, found in zip(fits, labels, strict=True)]
    return FitReport(
        sample.kind,
        sample.words.total(),
        _worst_first(sample, fits),
        sample.example,
        sample.is_unspaced,
        fits,
        name or source.name,
        origin=source.origin,
        utterances=len(source.utterances),
        warnings=source.warnings,
        citation=Citation.of(source, loaded, options),
    )


def _with_lists(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in fields.items()}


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

"""Scoring files, and folders of them, as the `score` command does."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from inspector.backend import progress
from inspector.backend.analysis.scoring.byte_cuts import tokenizer_of
from inspector.backend.analysis.scoring.checked import checked_words
from inspector.backend.analysis.scoring.comparison import Comparison
from inspector.backend.analysis.scoring.report import Report, commonest
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.errors import InspectorError
from inspector.backend.formats.review.original import shape_of
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.transcript.model import Transcript
from inspector.backend.wording import listed


class Pair(NamedTuple):
    name: str
    reference: Path
    hypothesis: Path


class Scored(NamedTuple):
    pair: Pair
    report: Report | None
    problem: str | None = None

    def to_dict(self) -> dict[str, Any]:
        name, reference, hypothesis = self.pair
        head = {"name": name, "reference": str(reference), "hypothesis": str(hypothesis), "error": self.problem}
        if not (report := self.report):
            return head
        return head | report.to_dict() | {"recordings": report.recordings_to_list(), "warnings": report.warnings}


@dataclass
class Batch:
    total: Report = field(default_factory=Report)
    files: list[Scored] = field(default_factory=list)
    unpaired: list[Path] = field(default_factory=list)

    def to_dict(self, confusions: int) -> dict[str, Any]:
        tables = {"words": self.total.words, "graphemes": self.total.graphemes}
        return self.total.to_dict() | {
            "confusions": {
                name: [each.to_dict() for each in commonest(counts)[:confusions]] for name, counts in tables.items()
            },
            "files": [each.to_dict() for each in self.files],
            "unpaired": list(map(str, self.unpaired)),
        }


def pair_files(references: Mapping[str, Path], hypotheses: Mapping[str, Path]) -> tuple[list[Pair], list[Path]]:
    """By name, whatever its case, and the files that are left over."""
    one, other = (
        {unicodedata.normalize("NFC", name).casefold(): (name, path) for name, path in each.items()}
        for each in (references, hypotheses)
    )
    if not (pairs := [Pair(name, path, other[key][1]) for key, (name, path) in one.items() if key in other]):
        first, second = (listed(each, 3) or "no transcripts" for each in (references, hypotheses))
        raise InspectorError(
            f"The folders have no name in common: the first has {first}, and the second {second}. "
            "Give each reference the name of its hypothesis, such as talk.txt for talk.json."
        )
    return pairs, [path for a, b in ((one, other), (other, one)) for key, (_, path) in a.items() if key not in b]


@dataclass(frozen=True)
class Scorer:
    read: Callable[[Path], Transcript]
    keep_punctuation: bool = False
    checked: bool = False
    tokenizer: Tokenizer | None = None  # for the byte cuts, in place of each hypothesis's own

    def score(self, pairs: list[Pair], unpaired: list[Path]) -> Batch:
        batch = Batch(unpaired=unpaired)
        for done, pair in enumerate(pairs):
            try:
                reference, hypothesis = self.read(pair.reference), self.read(pair.hypothesis)
                progress.report(f"Scoring {pair.name}", done / len(pairs))
                report = self._report(reference, hypothesis)
            except InspectorError as error:
                batch.files.append(Scored(pair, None, str(error)))
            else:
                batch.files.append(Scored(pair, report))
                batch.total.add(report)
        return batch

    def _report(self, reference: Transcript, hypothesis: Transcript) -> Report:
        kept = None
        if self.checked:
            if shape_of(reference.original) != shape_of(hypothesis.original):
                raise InspectorError(
                    f"{reference.path.name} does not hold corrections to {hypothesis.path.name}. To score the "
                    "checked segments, give a review file and then the output that it corrects."
                )
            reference = reference if isinstance(reference, Corrected) else Corrected.untouched(reference)
            if not reference.count("checked"):
                return Report(warnings=["No segment is marked as checked, so nothing is scored."])
            hypothesis, kept = reference.original, checked_words(reference)
        comparison = Comparison.of(reference, hypothesis, self.keep_punctuation, kept)
        return comparison.report(self.tokenizer or tokenizer_of(hypothesis))

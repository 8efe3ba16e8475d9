"""Scoring files, and folders of them."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from inspector.backend.analysis.findings.model import Finding
from inspector.backend.analysis.scoring.alignment_layout import Columns, lay_out
from inspector.backend.analysis.scoring.byte_cuts import tokenizer_of
from inspector.backend.analysis.scoring.checked import BIAS_WARNING, checked_words, is_partly_checked
from inspector.backend.analysis.scoring.comparison import HYPOTHESIS, REFERENCE, Comparison
from inspector.backend.analysis.scoring.disagreements import disagreements
from inspector.backend.analysis.scoring.examples import Example, places_in
from inspector.backend.analysis.scoring.rates import Confused, Report, commonest
from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.storage.chosen_reading import reads_alike
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.transcript.model import Transcript

Examples = dict[Confused, list[Example]]


class Pair(NamedTuple):
    """A reference and the hypothesis that is scored against it."""

    name: str
    reference: Path
    hypothesis: Path


class Scored(NamedTuple):
    """The report on one pair, or the problem that prevented it."""

    pair: Pair
    report: Report | None
    problem: str | None = None
    columns: Columns | None = None
    findings: list[Finding] | None = None

    def to_dict(self) -> dict[str, Any]:
        name, reference, hypothesis = self.pair
        found: dict[str, Any] = {"name": name, "reference": str(reference), "hypothesis": str(hypothesis)}
        found["error"] = self.problem
        if report := self.report:
            found |= report.to_dict() | {"recordings": report.recordings_to_list(), "warnings": report.warnings}
        if self.columns is not None:
            found["alignment"] = self.columns.to_list()
        if self.findings is not None:
            found["disagreements"] = [each.to_dict() for each in self.findings]
        return found


@dataclass
class Batch:
    """The reports on all pairs, and their total."""

    total: Report = field(default_factory=Report)
    files: list[Scored] = field(default_factory=list)
    unpaired: list[Path] = field(default_factory=list)
    examples: tuple[Examples, Examples] = field(default_factory=lambda: ({}, {}))  # of words and of graphemes

    def to_dict(self, confusions: int) -> dict[str, Any]:
        tables = zip(("words", "graphemes"), (self.total.words, self.total.graphemes), self.examples, strict=True)
        return self.total.to_dict() | {
            "confusions": {
                name: [
                    each.to_dict() | {"examples": [example.to_dict() for example in examples[each[:2]]]}
                    for each in commonest(counts)[:confusions]
                ]
                for name, counts, examples in tables
            },
            "files": [each.to_dict() for each in self.files],
            "unpaired": list(map(str, self.unpaired)),
            "warnings": self.total.warnings,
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
    """How pairs of files are read and scored."""

    read_reference: Callable[[Path], Transcript]
    read_hypothesis: Callable[[Path], Transcript]
    keep_punctuation: bool = False
    checked: bool = False
    tokenizer: Tokenizer | None = None  # for the byte cuts, in place of each hypothesis's own
    examples: int = 3  # of each confusion
    alignment: bool = False
    disagreements: bool = False

    def score(self, pairs: list[Pair], unpaired: list[Path]) -> Batch:
        batch = Batch(unpaired=unpaired)
        for done, pair in enumerate(pairs):
            progress.report(f"Scoring {pair.name}", done / len(pairs))
            try:
                batch.files.append(self._scored(pair, batch))
            except InspectorError as error:
                batch.files.append(Scored(pair, None, str(error)))
        return batch

    def _scored(self, pair: Pair, batch: Batch) -> Scored:
        if not (comparison := self._comparison(pair, batch)):
            return Scored(pair, Report(warnings=["No segment is marked as checked, so nothing is scored."]))
        reference, hypothesis = comparison.transcripts
        report = comparison.report(self.tokenizer or tokenizer_of(hypothesis))
        batch.total.add(report)
        clock = REFERENCE if reference.is_timed and not (hypothesis.is_timed or self.disagreements) else HYPOTHESIS
        columns = lay_out(comparison, clock)
        for examples, places in zip(batch.examples, places_in(comparison), strict=True):
            for confusion, found in places.items():
                kept = examples.setdefault(confusion, [])
                kept += (Example.at(columns, at, pair.name) for at in found[: self.examples - len(kept)])
        findings = disagreements(comparison, columns, _corrected(hypothesis)) if self.disagreements else None
        return Scored(pair, report, None, columns if self.alignment else None, findings)

    def _comparison(self, pair: Pair, batch: Batch) -> Comparison | None:
        reference, hypothesis = self.read_reference(pair.reference), self.read_hypothesis(pair.hypothesis)
        if not self.checked:
            return Comparison.of(reference, hypothesis, self.keep_punctuation)
        if not reads_alike(reference.original, hypothesis.original):
            raise InspectorError(
                f"{reference.path.name} does not hold corrections to {hypothesis.path.name}. To score the "
                "checked segments, give a review file and then the output that it corrects."
            )
        reference = _corrected(reference)
        if is_partly_checked(reference):
            batch.total.warnings = [BIAS_WARNING]
        if not reference.count("checked"):
            return None
        return Comparison.of(reference, reference.original, self.keep_punctuation, checked_words(reference))


def _corrected(transcript: Transcript) -> Corrected:
    return transcript if isinstance(transcript, Corrected) else Corrected.untouched(transcript)

"""What the window asks a worker for: a folder of recogniser output against a folder of references."""

from pathlib import Path
from typing import NamedTuple

from inspector.backend.analysis.scoring.batch import Batch, Examples, Pair, Scorer, pair_files
from inspector.backend.analysis.scoring.examples import Confusions, Example, Tables
from inspector.backend.analysis.scoring.rates import Confusion, Rates, Report, commonest
from inspector.backend.corpus.inputs import Inputs
from inspector.backend.storage.store import Store
from inspector.backend.text.wording import counted, listed

_MOST_CONFUSIONS = 500
_MOST_EXAMPLES = 20


class FolderRequest(NamedTuple):
    """The two folders to score, and how."""

    references: Path
    hypotheses: Path
    store: Store
    keep_punctuation: bool = False

    @property
    def checked(self) -> bool:
        """A folder set against itself can only mean its corrections against its recogniser."""
        return self.references == self.hypotheses


class FileRates(NamedTuple):
    """The rates of one pair of files, or a note of why there are none."""

    pair: Pair
    rates: Rates | None
    note: str


class FolderScores(NamedTuple):
    """All that the Compare page shows of two folders."""

    request: FolderRequest
    report: Report
    files: list[FileRates]
    tables: Tables  # whose places are in `examples`
    examples: list[Example]


def score_folders(request: FolderRequest) -> FolderScores:
    references = Inputs([request.references], request.store)
    hypotheses = Inputs([request.hypotheses], request.store)
    scorer = Scorer(
        references.read, hypotheses.read, request.keep_punctuation, request.checked, examples=_MOST_EXAMPLES
    )
    batch = scorer.score(*pair_files(references.by_name, hypotheses.by_name))
    files: list[FileRates] = []
    for pair, report, problem, *_ in batch.files:
        notes = []
        for inputs, path in ((references, pair.reference), (hypotheses, pair.hypothesis)):
            if path in inputs.corrections_used and not request.checked:
                notes.append(f"The corrected text of {path.name} is used.")
            notes += inputs.warnings.get(path, ())
        notes += report.warnings if report else ()
        files.append(FileRates(pair, report.total if report else None, problem or " ".join(dict.fromkeys(notes))))
    tables, examples = _tables(batch)
    total = batch.total
    report = Report(
        total.total, total.speakers, byte_cuts=total.byte_cuts, warnings=_warnings(batch), word_costs=total.word_costs
    )
    return FolderScores(request, report, files, tables, examples)


def _tables(batch: Batch) -> tuple[Tables, list[Example]]:
    examples: list[Example] = []

    def table(ranked: list[Confusion], found: Examples) -> Confusions:
        places = {}
        for each in (ranked := ranked[:_MOST_CONFUSIONS]):
            places[each[:2]] = range(len(examples), len(examples) + len(found[each[:2]]))
            examples.extend(found[each[:2]])
        return Confusions.of(ranked, places)

    words, (of_words, of_graphemes) = commonest(batch.total.words), batch.examples
    marks = [each for each in words if each.marks_only]
    tables = table(words, of_words), table(commonest(batch.total.graphemes), of_graphemes), table(marks, of_words)
    return Tables(*tables), examples


def _warnings(batch: Batch) -> list[str]:
    found = list(batch.total.warnings)
    if failed := sum(not each.report for each in batch.files):
        found.append(f"{counted(failed, 'file')} could not be scored.")
    if alone := [each.name for each in batch.unpaired]:
        found.append(f"Left out {counted(len(alone), 'file')} with no partner of the same name: {listed(alone)}.")
    return found

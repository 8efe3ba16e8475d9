"""The `score` command."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import inspector
from inspector.cli.common import (
    Json,
    OptionalTokenizer,
    TextEncoding,
    Tier,
    complain,
    format_option,
    naming_format_flag,
    say,
    say_json,
    say_table,
    warn,
)

if TYPE_CHECKING:
    from inspector.backend.analysis.scoring.alignment_layout import Columns
    from inspector.backend.analysis.scoring.batch import Batch
    from inspector.backend.analysis.scoring.rates import Rates
    from inspector.backend.corpus.inputs import Inputs

_MOST_RECORDINGS = 20
_LINE = 72  # letters


def score(
    reference: Annotated[Path, typer.Argument(help="What was really said: a file or a folder.", readable=False)],
    hypothesis: Annotated[Path, typer.Argument(help="The recogniser's output: a file or a folder.", readable=False)],
    keep_punctuation: Annotated[
        bool, typer.Option("--keep-punctuation", help="Count sentence punctuation as part of its word.")
    ] = False,
    checked: Annotated[
        bool, typer.Option("--checked", help="Only the segments marked as checked in REFERENCE, a review file.")
    ] = False,
    confusions: Annotated[int, typer.Option(min=0, metavar="N", help="How many of the commonest to list.")] = 10,
    alignment: Annotated[bool, typer.Option("--alignment", help="Also show the two texts word above word.")] = False,
    disagreements: Annotated[
        bool, typer.Option("--disagreements", help="REFERENCE is another recogniser: list where they disagree.")
    ] = False,
    tier: Tier = None,
    reference_tier: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="--tier for REFERENCE alone.")
    ] = None,
    hypothesis_tier: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="--tier for HYPOTHESIS alone.")
    ] = None,
    input_format: Annotated[
        str | None, format_option("--format", "The format to read, for each side that does not plainly have another.")
    ] = None,
    reference_format: Annotated[str | None, format_option("--reference-format", "The format of REFERENCE.")] = None,
    hypothesis_format: Annotated[str | None, format_option("--hypothesis-format", "The format of HYPOTHESIS.")] = None,
    tokenizer: OptionalTokenizer = None,
    encoding: TextEncoding = None,
    json: Json = False,
) -> None:
    """Give word and character error rates, and the commonest confusions.

    The files of two folders are paired by name.

    \b
    Examples:
      token-inspector score talk.txt talk.json
      token-inspector score talk.review.json talk.json --checked
      token-inspector score other.json talk.json --disagreements
      token-inspector score talk.eaf talk.json --tier tx
      token-inspector score references/ output/
    """
    from inspector.backend.analysis.scoring.batch import Pair, Scorer, pair_files
    from inspector.backend.corpus.inputs import Inputs
    from inspector.backend.storage.reading_choice import ReadingChoice
    from inspector.backend.text.wording import counted, listed

    folders = [os.path.isdir(each) for each in (reference, hypothesis)]  # noqa: PTH112 (Path.is_dir can raise)
    if any(folders) and not all(folders):
        if not os.path.exists(missing := reference if folders[1] else hypothesis):  # noqa: PTH110
            raise inspector.InspectorError(f"There is no folder {missing}. Check its name.")
        raise typer.BadParameter("Give two files or two folders.")
    if checked and disagreements:
        raise typer.BadParameter("--disagreements takes two recognisers, so it does not go with --checked.")
    loaded = inspector.load_tokenizer(tokenizer) if tokenizer else None

    references = Inputs([reference])
    hypotheses = Inputs([hypothesis])

    of_reference = ReadingChoice.of(reference_format, reference_tier or tier, encoding)
    of_hypothesis = ReadingChoice.of(hypothesis_format, hypothesis_tier, encoding)
    if checked:  # both sides are one source
        of_hypothesis = of_hypothesis.over(of_reference)
    # A recogniser's tiers are seldom named as the reference's are, so a hypothesis that lacks them is only warned of.
    of_both = ReadingChoice.of(input_format, tier).for_many()

    def read(inputs: Inputs, choice: ReadingChoice, path: Path) -> "inspector.Transcript":
        with naming_format_flag():
            transcript = inputs.read(path, loaded, choice, of_both)
        warn(f"{path.name}: {warning}" for warning in transcript.warnings)
        return transcript

    pairs = [Pair(hypothesis.name, reference, hypothesis)]
    unpaired: list[Path] = []
    if all(folders):
        pairs, unpaired = pair_files(references.by_name, hypotheses.by_name)
    if unpaired:
        warn([f"Left out {counted(len(unpaired), 'file')} with no partner of the same name: {listed(unpaired)}."])
    scorer = Scorer(
        partial(read, references, of_reference),
        partial(read, hypotheses, of_hypothesis),
        keep_punctuation,
        checked,
        loaded,
        alignment=alignment,
        disagreements=disagreements,
    )
    batch = scorer.score(pairs, unpaired)
    _note_corrections(reference, references)
    if not checked:
        _note_corrections(hypothesis, hypotheses)
    for pair, report, problem, *_ in batch.files:
        if report:
            warn(f"{pair.name}: {warning}" for warning in report.warnings)
        else:
            complain(problem)
    warn(batch.total.warnings)
    if json:
        say_json(batch.to_dict(confusions))
    elif any(each.report for each in batch.files):
        _say_rates(batch, all(folders))
        _say_confusions(batch, confusions, all(folders))
        _say_places(batch)
    raise typer.Exit(int(any(each.problem for each in batch.files)))


def _note_corrections(folder: Path, inputs: "Inputs") -> None:
    from inspector.backend.text.wording import listed

    if reviews := [path.name for path in inputs.corrections_used.values()]:
        complain(f"In {folder} the corrected text is used, from {listed(reviews)}.", "note")


def _say_rates(batch: "Batch", by_file: bool) -> None:
    total = batch.total
    reports = {each.pair.name: each.report for each in batch.files if each.report}
    rows = [_row("All", total.total)]
    if by_file:
        rows += [_row(f"File {name}", report.total) for name, report in reports.items()]
    elif len(recordings := next(iter(reports.values())).recordings) <= _MOST_RECORDINGS:
        rows += [_row(f"Recording {name or '(none)'}", rates) for name, rates in recordings.items()]
    if any(total.speakers):
        rows += [_row(f"Speaker {name or '(none)'}", rates) for name, rates in total.speakers.items()]
    say_table(("", "WER", "CER", "Words", "Substituted", "Deleted", "Inserted", "Tone or diacritics only"), rows)
    if total.byte_cuts:
        say(f"\n{total.byte_cuts.sentence()}")
    if groups := [*total.word_costs.by_tokens, *total.word_costs.by_letters]:
        say("")
        say_table(("Reference words", "Wrong", "Errors", "Words"), (each.cells() for each in groups))


def _row(name: str, rates: "Rates") -> list[str]:
    from inspector.backend.analysis.scoring.rates import percent

    words = rates.words
    counts = words.reference_units, words.substitutions, words.deletions, words.insertions, rates.marks_only
    return [name, percent(words), percent(rates.characters), *(f"{each:,}" for each in counts)]


def _say_confusions(batch: "Batch", most: int, by_file: bool) -> None:
    from inspector.backend.analysis.scoring.rates import commonest

    tables = zip(("words", "graphemes"), (batch.total.words, batch.total.graphemes), batch.examples, strict=True)
    for title, counts, examples in tables:
        rows = []
        for each in commonest(counts)[:most]:
            first = examples[each[:2]][0]
            place = " ".join(filter(None, [first.file * by_file, first.recording, _when(first.start_us)]))
            sides = (text.replace(" ", "␣") or "(nothing)" for text in each[:2])
            kind = "tone or diacritics" * each.marks_only
            rows.append((f"{each.times:,}", *sides, kind, place, " → ".join(first.texts)))
        if rows:
            say(f"\nCommonest confusions of {title}")
            say_table(("Times", "Reference", "Hypothesis", "", "", "First example"), rows)


def _when(time_us: int | None) -> str:
    from inspector.backend.text.wording import clock
    from inspector.backend.transcript.tiers import SECOND

    return "" if time_us is None else clock(time_us / SECOND, 1)


def _say_places(batch: "Batch") -> None:
    from inspector.backend.text.wording import counted

    for pair, _, _, columns, findings in batch.files:
        if columns:
            say(f"\nAlignment of {pair.name}")
            _say_alignment(columns)
        if findings is not None:
            say(f"\n{counted(len(findings), 'disagreement')} in {pair.name}")
        if findings:
            rows = (
                (each.severity, f"{each.recording or ''} {_when(each.start_us)}".strip(), each.reason)
                for each in findings
            )
            say_table(("Severity", "Where", "Reason"), rows)


def _say_alignment(columns: "Columns") -> None:
    """S, D and I mark a substitution, a deletion and an insertion, and T an error of tone or diacritics alone."""
    from itertools import pairwise, starmap

    for line in starmap(range, pairwise(columns.line_starts(_LINE))):
        start = columns.start_us(line.start)
        if place := " ".join(filter(None, [columns.names[columns.group[line.start]], _when(start)])):
            say_table((place,), ())
        upper, lower = ([side.text(at) or "*" for at in line] for side in columns.sides)
        signs = ("T" if columns.marks_only[at] else " SDI"[columns.verdict[at]] for at in line)
        say_table(("REF", *upper), (("HYP", *lower), ("", *signs)))

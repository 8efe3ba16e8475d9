"""The `score` command."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import inspector
from inspector.cli.common import Json, OptionalTokenizer, TextEncoding, complain, say, say_json, say_table, warn

if TYPE_CHECKING:
    from inspector.backend.analysis.scoring.files import Batch
    from inspector.backend.analysis.scoring.report import Rates

_MOST_RECORDINGS = 20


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
      token-inspector score references/ output/
    """
    from inspector.backend.analysis.scoring.files import Pair, Scorer, pair_files
    from inspector.backend.wording import counted, listed

    folders = [os.path.isdir(each) for each in (reference, hypothesis)]  # noqa: PTH112 (Path.is_dir can raise)
    if any(folders) and not all(folders):
        if not os.path.exists(missing := reference if folders[1] else hypothesis):  # noqa: PTH110
            raise inspector.InspectorError(f"There is no folder {missing}. Check its name.")
        raise typer.BadParameter("Give two files or two folders.")
    loaded = inspector.load_tokenizer(tokenizer) if tokenizer else None

    def read(path: Path) -> "inspector.Transcript":
        transcript = inspector.open_transcript(path, loaded, encoding)
        warn(f"{path.name}: {warning}" for warning in transcript.warnings)
        return transcript

    pairs, unpaired = [Pair(hypothesis.name, reference, hypothesis)], list[Path]()
    if all(folders):
        pairs, unpaired = pair_files(_transcripts_in(reference), _transcripts_in(hypothesis))
    if unpaired:
        warn([f"Left out {counted(len(unpaired), 'file')} with no partner of the same name: {listed(unpaired)}."])
    batch = Scorer(read, keep_punctuation, checked, loaded).score(pairs, unpaired)
    for pair, report, problem in batch.files:
        if report:
            warn(f"{pair.name}: {warning}" for warning in report.warnings)
        else:
            complain(problem)
    if json:
        say_json(batch.to_dict(confusions))
    elif any(each.report for each in batch.files):
        _say_rates(batch, all(folders))
        _say_confusions(batch, confusions)
    raise typer.Exit(int(any(each.problem for each in batch.files)))


def _transcripts_in(folder: Path) -> dict[str, Path]:
    from inspector.backend.corpus.listing import list_folder
    from inspector.backend.wording import listed

    groups = list_folder(folder)
    if corrected := [group.path.name for group in groups if group.path != group.source]:
        complain(f"In {folder} the corrected text is used, from {listed(corrected)}.", "note")
    return {group.name: group.path for group in groups}


def _say_rates(batch: "Batch", by_file: bool) -> None:
    total, reports = batch.total, {each.pair.name: each.report for each in batch.files if each.report}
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


def _row(name: str, rates: "Rates") -> list[str]:
    from inspector.backend.analysis.scoring.report import percent

    words = rates.words
    counts = words.reference_units, words.substitutions, words.deletions, words.insertions, rates.marks_only
    return [name, percent(words), percent(rates.characters), *(f"{each:,}" for each in counts)]


def _say_confusions(batch: "Batch", most: int) -> None:
    from inspector.backend.analysis.scoring.report import commonest

    for title, counts in (("words", batch.total.words), ("graphemes", batch.total.graphemes)):
        if found := commonest(counts)[:most]:
            say(f"\nCommonest confusions of {title}")
            rows = (
                (
                    f"{each.times:,}",
                    *(text.replace(" ", "␣") or "(nothing)" for text in each[:2]),
                    "tone or diacritics" * each.marks_only,
                )
                for each in found
            )
            say_table(("Times", "Reference", "Hypothesis", ""), rows)

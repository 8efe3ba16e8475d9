"""The command that reports how well tokenizers write a language."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inspector.backend.base.errors import InspectorError, TokenizerNeededError
from inspector.cli.common import InputFormat, Json, Options, TextEncoding, Tier, say, say_json, say_table, warn
from inspector.cli.tokenizers import parsed_options

if TYPE_CHECKING:
    from inspector.backend.fit.report import FitReport
    from inspector.backend.fit.training_text import TrainingText
    from inspector.backend.storage.reading_choice import ReadingChoice

_MOST_GRAPHEMES = 30
_MOST_ROWS = 8  # for each tokenizer


def fit(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Transcripts, manifests, texts or folders; - for the standard input."),
    ],
    tokenizers: Annotated[
        list[str], typer.Option("--tokenizer", "-t", metavar="TOKENIZER", help="Once for each tokenizer.")
    ],
    option: Options = None,
    kind: Annotated[
        str | None, typer.Option("--as", help="text, alphabet or pronunciations, if it is taken wrongly.")
    ] = None,
    alphabet: Annotated[str, typer.Option(help="Letters of several characters, such as 'kʷ ngb'.")] = "",
    lower_case: Annotated[bool, typer.Option("--lower-case", help="Put the text in lower case first.")] = False,
    nfc: Annotated[bool, typer.Option("--nfc", help="Compose the text's accents first.")] = False,
    max_tokens: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The longest label that the model takes.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save the report as .csv or .html.")] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", "--force", help="Replace an output that is not an earlier report.")
    ] = False,
    encoding: TextEncoding = None,
    tier: Tier = None,
    input_format: InputFormat = None,
    ids_from: Annotated[
        str | None, typer.Option(metavar="TOKENIZER", help="Decodes the sample's files that hold only ids.")
    ] = None,
    json: Json = False,
) -> None:
    """Report how well each tokenizer can write a language.

    A transcript comes with its corrections. An option goes to each tokenizer whose family has it.

    \b
    Examples:
      token-inspector fit -t openai/whisper-tiny -t FacebookAI/xlm-roberta-base story.txt
      token-inspector fit -t openai/whisper-tiny fieldwork --tier tx --nfc -o fit.html
    """
    from inspector.backend.fit.report import fit_tokenizers
    from inspector.backend.storage.reading_choice import ReadingChoice
    from inspector.backend.tokenizer.loading import load_each

    sources = list(tokenizers)
    while len(paths) > 1 and _names_a_tokenizer(paths[0]):  # `-t A B FILE` works as well as `-t A -t B FILE`
        sources.append(paths.pop(0))
    if output:
        _check_output(output, paths, overwrite)
    try:
        text = read_utterances(paths, ReadingChoice.of(input_format, tier, encoding), ids_from)
    except TokenizerNeededError as error:
        raise (error if ids_from else InspectorError(f"{error} --ids-from TOKENIZER does that.")) from None
    loaded = load_each(sources, parsed_options(option))
    warn(f"{each.name}: {warning}" for each in loaded for warning in each.warnings)
    found = fit_tokenizers(text, loaded, kind, alphabet, lower_case=lower_case, nfc=nfc, max_tokens=max_tokens)  # type: ignore[arg-type]
    if output:
        found.save(output)
    if json:
        say_json(found.to_dict())
    else:
        _say_figures(found)
        _say_flawed_graphemes(found)
        _say_lists(found)


def _names_a_tokenizer(argument: str) -> bool:
    """A mistyped sample must not be asked for on the network."""
    from inspector.backend.corpus.listing import RICHEST_FIRST
    from inspector.backend.tasks.open_file import tokenizer_source
    from inspector.backend.tokenizer.loading import load_tokenizer

    path = Path(os.path.expanduser(argument))  # noqa: PTH111  (never raises)
    if not os.path.exists(path):  # noqa: PTH110  (never raises)
        return argument != "-" and path.suffix.lower() not in RICHEST_FIRST
    if tokenizer_source(path):
        return True
    try:
        return path.suffix.lower() == ".json" and bool(load_tokenizer(path))
    except InspectorError:
        return False


def read_utterances(
    paths: Sequence[str | Path], choice: "ReadingChoice", ids_from: str | None = None
) -> "TrainingText":
    """The utterances of files and folders, or of the standard input for `-`. Their warnings are printed."""
    from dataclasses import replace

    from inspector.backend.base.files import read_stream
    from inspector.backend.corpus.training_text import read_piped_text, read_training_text
    from inspector.backend.tokenizer.loading import load_tokenizer

    decoder = load_tokenizer(ids_from) if ids_from else None
    if "-" not in map(str, paths):
        text = read_training_text(paths, choice, ids_from=decoder)
    elif len(paths) > 1:
        raise typer.BadParameter("Give either files or - for the standard input, and not both.")
    else:
        name = "The standard input"
        text = replace(read_piped_text(read_stream(sys.stdin.buffer, name), name, choice, decoder), name="")
    warn(text.warnings)
    return text


def _check_output(output: Path, samples: list[str], overwrite: bool) -> None:
    from inspector.backend.fit.report_files import check_suffix, is_report

    exists = os.path.exists(output)  # noqa: PTH110  (never raises)
    if exists and any(map(output.samefile, filter(os.path.exists, samples))):
        raise InspectorError(f"{output} is the sample itself. Save the report under another name.")
    check_suffix(output)
    if not os.path.lexists(output) or is_report(output):
        return
    if any(Path(os.path.realpath(output)).is_relative_to(os.path.realpath(each)) for each in samples):
        raise InspectorError(f"{output} is in the sample's folder. Save the report under another name.")
    if not overwrite:
        raise InspectorError(f"{output} is not a fit report. Give --overwrite to replace it, or another name.")


def _say_figures(found: "FitReport") -> None:
    from inspector.backend.fit.report import MEASURES
    from inspector.backend.text.characters import without_isolates

    verdicts = [without_isolates(f"{each.verdict} {each.remarks}") for each in found.fits]
    say("\n".join([found.sample_line, "", *verdicts, ""]))
    rows = []
    for each in found.fits:
        rows.append([each.tokenizer, *(measure.text(each) for measure in MEASURES)])
    say_table(["Tokenizer", *map(found.title, MEASURES)], rows)


def _say_flawed_graphemes(found: "FitReport") -> None:
    from inspector.backend.fit.report import severity

    flawed = [letter for letter in found.graphemes if any(severity(each, letter) != "whole" for each in found.fits)]
    if not flawed:
        return
    rows = []
    for letter in flawed[:_MOST_GRAPHEMES]:
        results = [each.letters[letter].describe() for each in found.fits]
        rows.append([letter, str(found.graphemes[letter]), *results])
    say(f"\nGraphemes that are not one token ({len(rows)} of {len(flawed)})")
    say_table(["Grapheme", "Count", *(each.tokenizer for each in found.fits)], rows)


def _say_lists(found: "FitReport") -> None:
    from inspector.backend.fit.report import cause, forms
    from inspector.backend.text.wording import shortened

    collapses, words, labels = [], [], []
    for each in found.fits:
        name = each.tokenizer
        collapses += [[name, cause(one), forms(one)] for one in each.collapses[:_MOST_ROWS]]
        for word in each.worst_words[:_MOST_ROWS]:
            words.append([name, shortened(word.word), f"{word.occurrences:,}", str(word.tokens), word.describe()])
        labels += [[name, one.place, one.length, shortened(one.text)] for one in each.long_labels.longest[:_MOST_ROWS]]
    tables = (
        ("Contrasts that collapse", ["Why", "Same ids"], collapses),
        ("Worst words", ["Word", "Count", "Tokens", "Result"], words),
        ("Utterances that are too long", ["Place", "Tokens", "Utterance"], labels),
    )
    for title, header, rows in tables:
        if rows:
            say(f"\n{title} (the first of each tokenizer)")
            say_table(["Tokenizer", *header], rows)

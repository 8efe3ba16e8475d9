"""The `estimate` command."""

from pathlib import Path
from typing import Annotated

import typer

import inspector
from inspector.cli.common import (
    InputFormat,
    Json,
    OptionalTokenizer,
    TextEncoding,
    Tier,
    complain,
    naming_format_flag,
    say,
    say_json,
    say_table,
    warn,
)


def estimate(
    path: Annotated[Path, typer.Argument(help="A transcript or a folder, with its corrections.", readable=False)],
    ahead: Annotated[int, typer.Option(min=0, metavar="N", help="How many of the next stretches to list.")] = 5,
    keep_punctuation: Annotated[
        bool, typer.Option("--keep-punctuation", help="Count sentence punctuation as part of its word.")
    ] = False,
    tokenizer: OptionalTokenizer = None,
    encoding: TextEncoding = None,
    tier: Tier = None,
    input_format: InputFormat = None,
    json: Json = False,
) -> None:
    """Give error rates with 95% intervals, from a random sample.

    Check the sample in the window, with Findings, Check a random sample.

    \b
    Examples:
      token-inspector estimate talk.json
      token-inspector estimate fieldwork --json
    """
    with naming_format_flag():
        found = inspector.estimate_error_rate(
            path,
            keep_punctuation,
            ahead=ahead,
            tokenizer=tokenizer,
            encoding=encoding,
            tier=tier or None,
            format=input_format,
        )
    warn(found.warnings)
    for error in found.errors:
        complain(error)
    if json:
        say_json(found.to_dict())
    else:
        _say_estimate(found)
    raise typer.Exit(1 if found.errors else 0)


def _say_estimate(found: "inspector.Estimate") -> None:
    from inspector.backend.analysis.sample.method import interval_text, place_text, progress_text, rate_text

    say(progress_text(found))
    if found.checked:
        rows = (
            (
                name,
                rate_text(rate),
                interval_text(rate) or "–",
                f"{rate.score.errors:,}",
                f"{rate.score.reference_units:,}",
            )
            for name, rate in (("Words", found.words), ("Characters", found.characters))
        )
        say("")
        say_table(("", "Error rate", "95% interval", "Errors", "Out of"), rows)
    if found.method:
        say(f"\n{found.method}")
    if found.to_check:
        say("")
        say_table(("Next to check", "File"), ((place_text(each), each.path) for each in found.to_check))

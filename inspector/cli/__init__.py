"""The command line: thin commands over the backend, each importing only what it needs."""

import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

import inspector
from inspector.backend.base import debug
from inspector.backend.base.limits import OUT_OF_MEMORY
from inspector.cli import (
    align,
    check,
    dataset,
    estimate,
    fit,
    mend,
    merge,
    replace,
    score,
    tokenizers,
    transcripts,
    window,
)
from inspector.cli.common import complain, showing_progress
from inspector.cli.wildcards import WithWildcards

COMMANDS: dict[str, Callable[..., None]] = {
    "open": window.open_window,
    "show": transcripts.show,
    "export": transcripts.export,
    "dataset": dataset.dataset,
    "align": align.align,
    "merge": merge.merge,
    "replace": replace.replace,
    "check": check.check,
    "score": score.score,
    "estimate": estimate.estimate,
    "encode": tokenizers.encode,
    "decode": tokenizers.decode,
    "vocab": tokenizers.vocab,
    "fit": fit.fit,
    "add-letters": mend.add_letters,
    "build-ctc": mend.build_ctc,
    "train-sentencepiece": mend.train_sentencepiece,
}
_BATCHES = ("export", "dataset", "check", "score", "estimate", "replace", "fit")


def _print_version(asked: bool) -> None:
    if asked:
        print(inspector.__version__)
        raise typer.Exit


def _describe(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print it.")
    ] = False,
) -> None:
    """Review speech-recogniser output down to its tokens.

    With files or with no argument, the window opens: `open` may be left out.

    \b
    Examples:
      token-inspector --demo
      token-inspector talk.json
      token-inspector show talk.json
    """


def _application(first_argument: str) -> typer.Typer:
    """It has only the command that is named, if one is, since Typer takes a while over each."""
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_describe)
    for name in [first_argument] if first_argument in COMMANDS else COMMANDS:
        settings = {"ignore_unknown_options": name == "decode"}  # an id such as -100 is not an option
        app.command(name, cls=WithWildcards, context_settings=settings)(COMMANDS[name])
    return app


def _dispatch(arguments: list[str]) -> None:
    command, *rest = arguments
    if command == "open" and all(map(os.path.exists, rest)) and not any(each.startswith("-") for each in rest):
        window.open_window([Path(each) for each in rest])  # as after a double click, which need not wait for a parser
    else:
        _application(command)(arguments, prog_name="token-inspector")


def run(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or arguments[0] not in (*COMMANDS, "-h", "--help", "--version"):
        arguments = ["open", *arguments]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if arguments[0] in _BATCHES:
        from inspector.backend.tokenizer.hub import cache

        cache.ask_only_once()
    try:
        with showing_progress():
            _dispatch(arguments)
    except inspector.InspectorError as error:
        debug.trace(error)
        complain(error)
        sys.exit(1)
    except MemoryError:
        complain(OUT_OF_MEMORY)
        sys.exit(1)
    except Exception as error:
        _report_fault(error)
        sys.exit(1)


def _report_fault(error: Exception) -> None:
    from inspector.backend.base import faults

    fault = faults.UnexpectedError.of(error)
    log = faults.log_path()
    if faults.record(fault, log):
        complain(f"{fault} The details are in {log}.")
    else:
        complain(f"{fault} The details cannot be kept in {log}. Set {debug.SWITCH}=1 to see them here.")

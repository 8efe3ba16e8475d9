"""Options and output that the commands share."""

import errno
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from inspector.backend.base import progress
from inspector.backend.base.errors import FormatNeededError, InspectorError, OverwriteNeededError
from inspector.backend.base.files import decode_text, read_stream

_TOKENIZER = "A file, a folder, or a name or address on Hugging Face."
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
TokenizerSource = Annotated[str, typer.Option("--tokenizer", "-t", metavar="TOKENIZER", help=_TOKENIZER)]
OptionalTokenizer = Annotated[
    str | None, typer.Option("--tokenizer", "-t", metavar="TOKENIZER", help=f"{_TOKENIZER} Whisper dumps need none.")
]
Family = Annotated[str | None, typer.Option(help="The tokenizer's family, if it is not recognised rightly.")]
Options = Annotated[list[str] | None, typer.Option("--option", "-O", metavar="NAME=VALUE", help="A family's option.")]
TextEncoding = Annotated[str | None, typer.Option("--encoding", help="The file's encoding, if it is not UTF-8.")]
Tier = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME", help="The tier with the speech: its name, with or without the speaker, or its type. Repeatable."
    ),
]
Audio = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The recording, if it is not found by itself.", readable=False)
]


def _known_format(name: str | None) -> str | None:
    if name is None:
        return None
    from inspector.backend.formats.registry import find_format

    try:
        return find_format(name).name
    except InspectorError as error:
        raise typer.BadParameter(str(error)) from None


def format_option(flag: str, help: str) -> Any:
    """An option that takes the name of a format that we read."""
    return typer.Option(flag, metavar="NAME", callback=_known_format, help=help)


InputFormat = Annotated[
    str | None, format_option("--format", "The format to read, such as ctm or text, if it is not recognised rightly.")
]

_status: Any = None


@contextmanager
def naming_overwrite_flag() -> Iterator[None]:
    """The backend's message is for the window too, and so names no flag."""
    try:
        yield
    except OverwriteNeededError as error:
        raise InspectorError(f"{str(error).removesuffix('.')} (--overwrite).") from None


@contextmanager
def naming_format_flag() -> Iterator[None]:
    """Adds the way to choose a format, which the backend's message leaves out because the window shows it too."""
    try:
        yield
    except FormatNeededError as error:
        flags = " or ".join(f"--format {name}" for name in error.candidates)
        raise InspectorError(f"{error} To settle it, give {flags}.") from None


@contextmanager
def showing_progress() -> Iterator[None]:
    try:
        with progress.listening(_show_progress if sys.stderr.isatty() else lambda *_: None):
            yield
    finally:
        end_progress()


def _show_progress(activity: str, fraction: float | None) -> None:
    global _status
    from rich.console import Console
    from rich.text import Text

    text = Text(activity if fraction is None else f"{activity} ({fraction:.0%})")
    if _status is None:
        _status = Console(stderr=True).status(text)
        _status.start()
    _status.update(text)


def end_progress() -> None:
    global _status
    if _status is not None:
        _status.stop()
        _status = None


def say(text: str) -> None:
    end_progress()
    try:
        print(text, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it exits
        if error.errno in (errno.EPIPE, errno.EINVAL):  # the reader has had enough; Windows gives the second
            raise typer.Exit(1) from None
        raise InspectorError(f"The output cannot be written: {str(error.strerror).lower()}.") from None


def complain(error: object, label: str = "error") -> None:
    end_progress()
    print(f"{label}: {error}", file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        complain(warning, "warning")


def say_json(value: object) -> None:
    try:
        data = msgspec.json.encode(value)
    except UnicodeEncodeError:  # a file's name need not be valid Unicode
        data = json.dumps(value, ensure_ascii=False).encode(errors="replace")
    say(data.decode())


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Plain columns. rich's tables take minutes over a large vocabulary."""
    from inspector.backend.text.characters import visible, without_isolates

    cells = [
        header,
        *([visible("" if cell is None else without_isolates(str(cell)), spaces=False) for cell in row] for row in rows),
    ]
    widths = [min(max(map(_width, column)), 40) for column in zip(*cells, strict=True)]
    padded = ((cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)) for row in cells)
    say("\n".join("  ".join(row).rstrip() for row in padded))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def standard_input(encoding: str | None = None) -> str:
    """Less the line end that `echo` and editors put last."""
    name = "The standard input"
    return decode_text(read_stream(sys.stdin.buffer, name), name, encoding).removesuffix("\n").removesuffix("\r")

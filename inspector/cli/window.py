"""The command that opens the window."""

import builtins
import gc
import os
import sys
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from inspector.backend.base.errors import InspectorError
from inspector.cli.common import Audio, InputFormat, OptionalTokenizer, TextEncoding, Tier

GET_READY = "inspector.backend.tasks.open_file:get_ready"


class Page(StrEnum):
    REVIEW = "review"
    CORPUS = "corpus"
    COMPARE = "compare"
    ENCODE = "encode"
    VOCABULARY = "vocabulary"
    FIT = "fit"


def open_window(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Transcripts, recordings, tokenizers or a folder.", readable=False)
    ] = None,
    tokenizer: OptionalTokenizer = None,
    encoding: TextEncoding = None,
    tier: Tier = None,
    input_format: InputFormat = None,
    audio: Audio = None,
    demo: Annotated[bool, typer.Option("--demo", help="Open the bundled sample.")] = False,
    page: Annotated[Page | None, typer.Option(case_sensitive=False, help="The page to start on.")] = None,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="OUT.png", help="Save the window once loaded, and quit.")
    ] = None,
) -> None:
    """Open the window.

    \b
    Example:
      token-inspector --demo --page encode --screenshot encode.png
    """
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        if not screenshot:
            raise InspectorError("There is no display for the window. Use --screenshot, or a command from --help.")
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from inspector.backend.base.worker import start_ahead

    start_ahead(GET_READY)
    gc.disable()  # until the window is built: the modules and widgets all stay
    try:
        _import_qt()
        from inspector import app
    except ImportError as error:
        raise InspectorError(f"Qt cannot start: {error}. Install the system libraries that the README lists.") from None
    from inspector.backend.storage.reading_choice import ReadingChoice

    choice = ReadingChoice.of(input_format, tier, encoding)
    app.run(app.Launch(paths or [], tokenizer, choice, demo, page and page.value, screenshot, audio, resumes=True))


def _import_qt() -> None:
    """Take out PySide's import hook. It reads the source of every later module, for a `__feature__` that none uses."""
    usual_import = builtins.__import__
    import_module("PySide6.QtCore")
    builtins.__import__ = usual_import

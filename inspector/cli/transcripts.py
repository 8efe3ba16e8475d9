"""The commands about transcripts."""

from pathlib import Path
from typing import Annotated

import typer

import inspector
from inspector.cli.common import Json, OptionalTokenizer, TextEncoding, say, say_json, warn

_FIRST_SEGMENTS = 5


def show(
    file: Annotated[Path, typer.Argument(help="A recogniser's output.", readable=False)],
    tokenizer: OptionalTokenizer = None,
    encoding: TextEncoding = None,
    json: Json = False,
) -> None:
    """Summarise a transcript, or with --json print all of it.

    \b
    Example:
      token-inspector show talk.json
    """
    from inspector.backend.characters import visible
    from inspector.backend.transcript.summary import contents, tokenizer_line
    from inspector.backend.wording import clock, shortened

    transcript = inspector.open_transcript(file, tokenizer, encoding)
    warn(transcript.warnings)
    if json:
        say_json(transcript.to_dict())
        return
    say(f"{file.name}: {contents(transcript)}\n{tokenizer_line(transcript)}")
    segments = transcript.segments
    for row in range(min(len(segments), _FIRST_SEGMENTS)):
        seconds = segments.seconds(row)
        say(f"  {clock(seconds[0]) if seconds else '':>8}  {shortened(visible(segments.text(row), spaces=False), 100)}")
    if len(segments) > _FIRST_SEGMENTS:
        say(f"  {'':>8}  … and {len(segments) - _FIRST_SEGMENTS:,} more")

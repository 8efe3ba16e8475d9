"""The command that writes training data."""

from pathlib import Path
from typing import Annotated

import typer

import inspector
from inspector.cli.common import (
    Audio,
    InputFormat,
    Json,
    OptionalTokenizer,
    TextEncoding,
    Tier,
    complain,
    say,
    say_json,
    warn,
)


def dataset(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Transcripts or folders.", readable=False)],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help="A new folder.", readable=False)],
    split_by: Annotated[
        str, typer.Option(metavar="RULE", help="What is never in two splits: speaker, recording, both or none.")
    ] = "both",
    validation: Annotated[float, typer.Option(metavar="PERCENT", help="The share for validation.")] = 10,
    test: Annotated[float, typer.Option(metavar="PERCENT", help="The share for testing.")] = 10,
    max_seconds: Annotated[float, typer.Option(metavar="SECONDS", help="Longer segments are left out.")] = 30,
    unchecked: Annotated[bool, typer.Option("--unchecked", help="Also take segments that have no mark.")] = False,
    overlaps: Annotated[bool, typer.Option("--overlaps", help="Also take overlapping speech.")] = False,
    channel: Annotated[
        list[str] | None,
        typer.Option(metavar="[SPEAKER=]N", help="The channel to cut from, where 1 is the left. Repeatable."),
    ] = None,
    metadata: Annotated[str, typer.Option(metavar="FORMAT", help="For Hugging Face: csv or jsonl.")] = "csv",
    audio: Audio = None,
    tokenizer: OptionalTokenizer = None,
    encoding: TextEncoding = None,
    tier: Tier = None,
    input_format: InputFormat = None,
    json: Json = False,
) -> None:
    """Write checked segments as clips, for training a recogniser.

    Each transcript comes with its corrections, as in the window. The manifests are for Hugging Face and NeMo.

    \b
    Examples:
      token-inspector dataset fieldwork -o clips
      token-inspector dataset talk.eaf -o clips --channel Ana=1 --channel Ben=2
    """
    from inspector.backend.corpus.dataset.build import write_dataset
    from inspector.backend.corpus.dataset.options import DatasetOptions
    from inspector.backend.corpus.dataset.report import REPORT_NAME
    from inspector.backend.corpus.dataset.sources import sources_at
    from inspector.backend.storage.open_review import OpenRequest
    from inspector.backend.storage.reading_choice import ReadingChoice

    channels = dict(map(_channel, channel or ()))
    for_all = channels.pop("", None)
    try:
        options = DatasetOptions(
            split_by, validation, test, max_seconds, unchecked, overlaps, for_all, tuple(channels.items()), metadata
        )
    except inspector.InspectorError as error:
        raise typer.BadParameter(str(error)) from None
    loaded = inspector.load_tokenizer(tokenizer) if tokenizer else None
    choice = ReadingChoice.of(input_format, tier, encoding)
    sources = sources_at(OpenRequest(path, loaded, choice) for path in dict.fromkeys(paths))
    if not sources:
        raise inspector.InspectorError(f"{paths[0]} holds no transcripts. Choose another folder.")
    if audio and len(sources) > 1:
        raise typer.BadParameter("--audio names the recording of one file, and there are several.")
    report = write_dataset([source._replace(audio=audio) for source in sources], output, options)
    for problem in report.errors:
        complain(problem)
    warn(report.warnings)
    if json:
        say_json(report.to_dict())
    else:
        say("\n  ".join([report.headline, *report.split_lines(), *report.left_out_lines()]))
        if report.left_out:
            say(f"Those segments are listed in {output / REPORT_NAME}.")
    raise typer.Exit(1 if report.errors else 0)


def _channel(text: str) -> tuple[str, int]:
    """The speaker, or the empty name for all of them, and the channel."""
    speaker, _, number = text.rpartition("=")
    try:
        return speaker.strip(), int(number)
    except ValueError:
        raise typer.BadParameter(f"A channel is given as 1 or as Ana=1, not as {text!r}.") from None

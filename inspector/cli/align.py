"""The command that times words from the sound."""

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
    naming_format_flag,
    naming_overwrite_flag,
    say,
    say_json,
    warn,
)


def align(
    file: Annotated[Path, typer.Argument(help="A transcript whose segments have times.", readable=False)],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="Its suffix gives the format.", readable=False)
    ],
    audio: Audio = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="A Whisper model: a folder, or a Hugging Face name to fetch.")
    ] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="The language that the model is told.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", "--force", help="Replace OUT if it exists.")] = False,
    tokenizer: OptionalTokenizer = None,
    encoding: TextEncoding = None,
    tier: Tier = None,
    input_format: InputFormat = None,
    json: Json = False,
) -> None:
    """Time the words of a transcript from the sound, and with a model score them too.

    The segments stay as they are, and so do times that you set. Without a model, so do the words that FILE times.

    \b
    Examples:
      token-inspector align talk.srt -o talk.TextGrid
      token-inspector align talk.srt --audio tape1.wav --model openai/whisper-base -o talk.aligned.json
    """
    from inspector.backend.alignment.retiming import words_moved
    from inspector.backend.audio.find_recording import find_recording
    from inspector.backend.export import registry
    from inspector.backend.export.options import ExportOptions
    from inspector.backend.text.characters import visible
    from inspector.backend.text.wording import counted

    try:
        format = registry.find_format(output.suffix)
    except inspector.InspectorError as error:
        raise typer.BadParameter(str(error)) from None
    if language and not model:
        raise typer.BadParameter("--language is for a model. Name one with --model.")
    with naming_format_flag():
        transcript = inspector.open_transcript(file, tokenizer, encoding, tier, format=input_format)
    audio = audio or find_recording(transcript)
    if audio is None:
        raise inspector.InspectorError(f"The recording of {file.name} was not found. Name it with --audio.")
    transcript = registry.naming_recording(transcript, audio)
    has_scores = bool(model) and not transcript.tiers  # asking for a tier would lay an EAF's or TextGrid's out afresh
    options = ExportOptions(level="word" if format.has_levels else "segment", confidence=has_scores)
    with naming_overwrite_flag():
        registry.check_target(transcript, output, format, options, overwrite)  # before the long part

    if model:
        _say_download(model)
    aligned = inspector.align_transcript(transcript, audio, model, language)
    warn(aligned.warnings)
    repairs = registry.export(aligned, output, format, options, overwrite)
    moved = words_moved(transcript, aligned)
    if json:
        paths = {"source": str(file), "audio": str(audio), "output": str(output)}
        say_json(paths | {"model": model, "words": len(aligned.words), "moved": moved, "repairs": repairs})
        return
    say(f"{file} → {output}: {moved:,} of {counted(len(aligned.words), 'word')} got new times")
    for repair in repairs:
        say(f"  {visible(repair, spaces=False)}")


def _say_download(model: str) -> None:
    from inspector.backend.model.files.model_folder import size_text
    from inspector.backend.model.files.prepare import download_size
    from inspector.backend.model.library import ctranslate2

    ctranslate2()  # it says what to install, before anything is fetched
    if size := download_size(model):
        complain(f"Fetching {model} from Hugging Face, once: {size_text(size)}.", "note")

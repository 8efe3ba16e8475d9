"""The commands about transcripts."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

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

_FIRST_SEGMENTS = 5


def show(
    file: Annotated[Path, typer.Argument(help="A recogniser's output.", readable=False)],
    tokenizer: OptionalTokenizer = None,
    encoding: TextEncoding = None,
    tier: Tier = None,
    input_format: InputFormat = None,
    json: Json = False,
) -> None:
    """Summarise a transcript, or with --json print all of it.

    \b
    Example:
      token-inspector show talk.json
    """
    from inspector.backend.display.transcript_summary import contents, tokenizer_line
    from inspector.backend.text.characters import visible
    from inspector.backend.text.wording import clock, shortened

    with naming_format_flag():
        transcript = inspector.open_transcript(file, tokenizer, encoding, tier, format=input_format)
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


def export(
    files: Annotated[
        list[Path], typer.Argument(help="Transcripts of any format that we read, or folders.", readable=False)
    ],
    output: Annotated[str, typer.Option("--output", "-o", metavar="OUT", help="A file, or a folder for several.")],
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT", help="To write: eaf, textgrid, srt, vtt, ctm, csv, tsv, txt, docx, flextext or json."
        ),
    ] = None,
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", "--force", help="Replace outputs that exist, even with edits that are not merged."),
    ] = False,
    level: Annotated[str, typer.Option(help="A table's rows: segment, word or token.")] = "segment",
    words: Annotated[bool, typer.Option(help="A tier of words.")] = True,
    tokens: Annotated[bool, typer.Option("--tokens", help="A tier of tokens.")] = False,
    confidence: Annotated[bool, typer.Option("--confidence", help="Tiers of the words' scores.")] = False,
    original: Annotated[bool, typer.Option("--original", help="A tier of the text before correction.")] = False,
    tier_name: Annotated[list[str] | None, typer.Option(metavar="ROLE=NAME", help="Such as utterances=tx@A.")] = None,
    preset: Annotated[str | None, typer.Option(help="mfa: utterance tiers only, for Montreal Forced Aligner.")] = None,
    template: Annotated[str | None, typer.Option(metavar="ETF", help="An ELAN template to fill.")] = None,
    add_to: Annotated[str | None, typer.Option(metavar="EAF", help="OUT is this EAF with further tiers.")] = None,
    labels: Annotated[bool, typer.Option("--labels", help="Speakers in subtitles; speakers and times in txt.")] = False,
    translations: Annotated[bool, typer.Option("--translations", help="In subtitles, txt and docx.")] = False,
    notes: Annotated[list[str] | None, typer.Option(metavar="TIER", help="A further tier to show. Repeatable.")] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="FLEx's writing system of the speech.")] = None,
    translation_language: Annotated[str, typer.Option(metavar="CODE", help="And that of translations.")] = "en",
    recording: Annotated[str | None, typer.Option(help="The one to write, of a file with several.")] = None,
    audio: Audio = None,
    tokenizer: OptionalTokenizer = None,
    encoding: TextEncoding = None,
    tier: Tier = None,
    input_format: InputFormat = None,
    json: Json = False,
) -> None:
    """Write transcripts for ELAN, Praat, FLEx, Word, a player or a spreadsheet.

    \b
    Examples:
      token-inspector export talk.json -o talk.eaf
      token-inspector export day1/*.json -o grids --to textgrid
    """
    from inspector.backend.corpus.inputs import Inputs
    from inspector.backend.export import registry
    from inspector.backend.export.options import ExportOptions
    from inspector.backend.sharing.sending import export_saved
    from inspector.backend.storage.reading_choice import ReadingChoice
    from inspector.backend.text.characters import visible

    out = Path(output)
    given = files
    inputs = Inputs(given)
    files = inputs.files
    if not files:
        raise inspector.InspectorError(f"{given[0]} holds no transcripts. Choose another folder.")
    to_folder = (
        files != given or len(files) > 1 or out.is_dir() or output.endswith(("/", "\\")) or bool(to and not out.suffix)
    )
    if to_folder and not to:
        raise typer.BadParameter("OUT is a folder here, so name the format with --to.")
    if add_to and len(files) > 1:
        raise typer.BadParameter("--add-to names the EAF of one recording, and there are several files.")
    if audio and len(files) > 1:
        raise typer.BadParameter("--audio names the recording of one file, and there are several.")
    try:
        names = tuple((role, name) for role, _, name in (each.partition("=") for each in tier_name or ()))
        options = ExportOptions(level, words, tokens, confidence, names, preset, recording, original)  # type: ignore[arg-type]
        options = replace(
            options,
            template=template,
            add_to=add_to,
            labels=labels,
            translations=translations,
            notes=tuple(notes or ()),
            language=language,
            translation_language=translation_language,
        )
        format = registry.find_format(to or out.suffix)
    except inspector.InspectorError as error:
        raise typer.BadParameter(str(error)) from None
    loaded = inspector.load_tokenizer(tokenizer) if tokenizer else None

    def read(path: Path) -> "inspector.Transcript":
        with naming_format_flag():
            transcript = inputs.read(path, loaded, ReadingChoice.of(input_format, tier, encoding))
        if review := inputs.corrections_used.get(path):
            complain(f"The corrected text is used, from {review}.", "note")
        warn(f"{path.name}: {warning}" for warning in transcript.warnings)
        return registry.naming_recording(transcript, audio)

    def write(*arguments: Any) -> list[str]:
        with naming_overwrite_flag():
            return export_saved(inputs.last_review, *arguments)

    if to_folder:
        results = registry.export_files(files, read, out, format, options, overwrite, write=write)
    else:
        results = iter([registry.Exported(files[0], out, write(read(files[0]), out, format, options, overwrite))])
    report = []
    for source, path, repairs, problem, _ in results:
        report.append({"source": str(source), "output": path and str(path), "repairs": repairs, "error": problem})
        if problem:
            complain(problem)
        elif not json:
            say("\n".join([f"{source} → {path}", *(f"  {visible(each, spaces=False)}" for each in repairs)]))
    if json:
        say_json(report)
    raise typer.Exit(int(any(each["error"] for each in report)))

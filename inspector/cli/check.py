"""The command that lists what is probably wrong."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
    say,
    say_json,
    say_table,
    warn,
)

if TYPE_CHECKING:
    from inspector.backend.corpus.check_all import CheckedFile


def check(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Transcripts or folders.", readable=False)],
    audio: Audio = None,
    no_audio: Annotated[bool, typer.Option("--no-audio", help="Use no recording, which is far quicker.")] = False,
    skip: Annotated[list[str] | None, typer.Option(metavar="KIND", help="A kind to leave out, such as unsure.")] = None,
    alphabet: Annotated[str, typer.Option(metavar="LETTERS", help="Such as 'a b ng ɛ'. Others are reported.")] = "",
    word_list: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Known words. Others are reported.", readable=False)
    ] = None,
    report: Annotated[Path | None, typer.Option(metavar="OUT", help="Also save an .html or .csv report.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", "--force", help="Replace a report that exists.")] = False,
    tokenizer: OptionalTokenizer = None,
    encoding: TextEncoding = None,
    tier: Tier = None,
    input_format: InputFormat = None,
    json: Json = False,
) -> None:
    """List invented, missing and doubtful text, worst first.

    \b
    Examples:
      token-inspector check talk.json
      token-inspector check fieldwork --skip unsure --report findings.html
    """
    from inspector.backend.analysis.findings import report as reports
    from inspector.backend.analysis.findings.settings import CheckSettings, read_word_list
    from inspector.backend.corpus.check_all import check_all
    from inspector.backend.corpus.inputs import Inputs
    from inspector.backend.storage.reading_choice import ReadingChoice

    inputs = Inputs(paths)
    files = inputs.files
    if not files:
        raise inspector.InspectorError(f"{paths[0]} holds no transcripts. Choose another folder.")
    if audio and (no_audio or len(files) > 1):
        raise typer.BadParameter("--audio names the recording of one file, and does not go with --no-audio.")
    try:
        settings = CheckSettings.of(skip or (), alphabet)
        if report:
            reports.check_target(report, files)
    except inspector.InspectorError as error:
        raise typer.BadParameter(str(error)) from None
    if report and os.path.lexists(report) and not overwrite:
        raise inspector.InspectorError(f"{report} exists. Give --overwrite to replace it, or another name.")
    if word_list:
        settings = settings._replace(word_list=read_word_list(word_list))
    loaded = inspector.load_tokenizer(tokenizer) if tokenizer else None

    def read(path: Path) -> "inspector.Transcript":
        with naming_format_flag():
            return inputs.read(path, loaded, ReadingChoice.of(input_format, tier, encoding))

    results = []
    for each in check_all(files, read, settings, audio=audio, with_sound=not no_audio, with_report=bool(report)):
        results.append(each)
        if each.error:
            complain(each.error)
            continue
        warn(f"{each.name}: {warning}" for warning in each.warnings)
        if review := inputs.corrections_used.get(each.file):
            complain(f"{review} holds corrections, so it was checked in place of the recogniser's output.", "note")
        if not (each.recordings or no_audio):
            complain(f"{each.name} was checked without a recording.", "note")
    _say_findings(results, json)
    if report:
        reports.save_report(report, [each.section for each in results if each.section], settings)
    raise typer.Exit(1 if any(each.error for each in results) else 0)


def _say_findings(results: "list[CheckedFile]", json: bool) -> None:
    from inspector.backend.analysis.findings.labels import place_of, tally
    from inspector.backend.analysis.findings.model import SEVERITIES
    from inspector.backend.analysis.findings.run import rank

    found = [(result.name, finding) for result in results for finding in result.findings]
    found.sort(key=lambda each: rank(each[1])[:2])
    if json:
        findings = [{"file": name, **each.to_dict()} for name, each in found]
        say_json({"findings": findings, "files": [each.to_dict() for each in results]})
    elif not all(each.error for each in results):
        first = 1 if len(results) == 1 else 0  # one file needs no column
        rows = [(name, each.severity, place_of(each, True, True), each.kind, each.reason) for name, each in found]
        if rows:
            say_table(("file", "severity", "where", "kind", "reason")[first:], (row[first:] for row in rows))
        say(tally([sum(each.severity == severity for _, each in found) for severity in SEVERITIES]))

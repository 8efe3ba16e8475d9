"""The command that lists what is probably wrong."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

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
    from inspector.backend.analysis.findings.model import Finding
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
    plan: Annotated[
        str | None, typer.Option(metavar="MINUTES", help="Also say where to spend this much listening.")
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
      token-inspector check fieldwork --plan 30
    """
    from inspector.backend.analysis.agenda.sitting import parse_time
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
        plan_us = 0 if plan is None else parse_time(plan)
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

    results: list[CheckedFile] = []
    for each in check_all(
        files, read, settings, audio=audio, with_sound=not no_audio, with_report=bool(report), plan_us=plan_us
    ):
        is_told = bool(results) and each.error == results[-1].error  # damaged settings stop all of a corpus's files
        results.append(each)
        if each.error:
            if not is_told:
                complain(each.error)
            continue
        warn(f"{each.name}: {warning}" for warning in each.warnings)
        if review := inputs.corrections_used.get(each.file):
            complain(f"{review} holds corrections, so it was checked in place of the recogniser's output.", "note")
        if not (each.recordings or no_audio):
            complain(f"{each.name} was checked without a recording.", "note")
    if json:
        say_json(_as_json(results, plan_us))
    elif not all(each.error for each in results):
        _say_findings(results)
        if plan_us:
            _say_plan(results, plan_us)
    if report:
        reports.save_report(report, [each.section for each in results if each.section], settings)
    raise typer.Exit(1 if any(each.error for each in results) else 0)


def _worst_first(results: "list[CheckedFile]") -> "list[tuple[str, Finding]]":
    from inspector.backend.analysis.findings.model import rank

    found = [(result.name, finding) for result in results for finding in result.findings]
    return sorted(found, key=lambda each: rank(each[1])[:2])


def _as_json(results: "list[CheckedFile]", plan_us: int) -> dict[str, Any]:
    from inspector.backend.corpus.check_all import plan_across

    findings = [{"file": name, **each.to_dict()} for name, each in _worst_first(results)]
    data: dict[str, Any] = {"findings": findings, "files": [each.to_dict() for each in results]}
    if plan_us:
        data["plan"] = plan_across(results, plan_us).to_dict()
    return data


def _say_findings(results: "list[CheckedFile]") -> None:
    from inspector.backend.analysis.findings.labels import place_of, tally
    from inspector.backend.analysis.findings.model import SEVERITIES

    found = _worst_first(results)
    rows = [(name, each.severity, place_of(each, True, True), each.kind, each.reason) for name, each in found]
    _say_rows(("file", "severity", "where", "kind", "reason"), rows, len(results))
    _say_verdicts(results)
    say(tally([sum(each.severity == severity for _, each in found) for severity in SEVERITIES]))


def _say_verdicts(results: "list[CheckedFile]") -> None:
    for each in results:
        if each.verdict:
            name = f"{each.name}: " if len(results) > 1 else ""
            say(f"{name}{each.verdict.title}. {each.verdict.reason}")


def _say_plan(results: "list[CheckedFile]", plan_us: int) -> None:
    from inspector.backend.analysis.findings.labels import place_of
    from inspector.backend.corpus.check_all import plan_across

    plan = plan_across(results, plan_us)
    rows = [
        (name, place_of(stop.stretch, True, True), f"{stop.stretch.expected_errors:.1f}", stop.reason)
        for name, stop in plan.stops
    ]
    say("")
    _say_rows(("file", "listen at", "errors", "reason"), rows, len(results))
    say(plan.summary)
    for note in plan.notes:
        complain(note, "note")


def _say_rows(titles: tuple[str, ...], rows: Sequence[tuple[str, ...]], files: int) -> None:
    first = 1 if files == 1 else 0  # one file needs no column
    if rows:
        say_table(titles[first:], (row[first:] for row in rows))

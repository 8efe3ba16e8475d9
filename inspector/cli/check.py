"""The command that lists what is probably wrong."""

import os
from pathlib import Path
from typing import Annotated

import typer

import inspector
from inspector.cli.common import Audio, Json, OptionalTokenizer, TextEncoding, complain, say, say_json, say_table, warn
from inspector.cli.transcripts import Tier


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
    json: Json = False,
) -> None:
    """List invented, missing and doubtful text, worst first.

    \b
    Examples:
      token-inspector check talk.json
      token-inspector check fieldwork --skip unsure --report findings.html
    """
    from inspector.backend.analysis.findings import report as reports
    from inspector.backend.analysis.findings.labels import place_of, tally
    from inspector.backend.analysis.findings.model import SEVERITIES
    from inspector.backend.analysis.findings.run import findings_in, rank
    from inspector.backend.analysis.findings.settings import CheckSettings, read_word_list
    from inspector.backend.analysis.findings.speech_lookup import Heard, listen
    from inspector.backend.corpus.listing import transcripts_in
    from inspector.backend.storage.review_file.schema import is_review_name

    if not (files := transcripts_in(paths)):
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
    settings = settings._replace(word_list=read_word_list(word_list)) if word_list else settings
    loaded = inspector.load_tokenizer(tokenizer) if tokenizer else None
    found: list[tuple[str, inspector.Finding]] = []
    outcomes = []
    sections: list[reports.Section] = []
    for file in files:
        name = os.fsencode(file).decode("utf-8", "replace")
        heard = Heard({}, [], [])
        problem = None
        try:
            transcript = inspector.open_transcript(file, loaded, encoding, tier)
            heard = heard if no_audio else listen(transcript, audio)
        except inspector.InspectorError as error:
            complain(problem := str(error))
            sections.append(reports.Section(name, [], [], [f"Not checked: {problem}"]))
        else:
            warn(f"{name}: {warning}" for warning in (*transcript.warnings, *heard.warnings))
            if is_review_name(file) and file not in paths:
                complain(f"{name} holds corrections, so it was checked in place of the recogniser's output.", "note")
            if not (heard.paths or no_audio):
                complain(f"{name} was checked without a recording.", "note")
            findings = findings_in(transcript, heard.speech, settings)
            found += ((name, each) for each in findings)
            if report:
                sections.append(reports.section_of(name, transcript, heard.speech, findings, len(sections)))
        used = [os.fsencode(each).decode("utf-8", "replace") for each in heard.paths]
        outcomes.append({"file": name, "audio": used, "error": problem and problem.encode("utf-8", "replace").decode()})
    found.sort(key=lambda each: rank(each[1])[:2])
    if json:
        say_json({"findings": [{"file": name, **each.to_dict()} for name, each in found], "files": outcomes})
    elif not all(each["error"] for each in outcomes):
        first = len(files) == 1  # one file needs no column
        rows = [(name, each.severity, place_of(each, True, True), each.kind, each.reason) for name, each in found]
        if rows:
            say_table(("file", "severity", "where", "kind", "reason")[first:], (row[first:] for row in rows))
        say(tally([sum(each.severity == severity for _, each in found) for severity in SEVERITIES]))
    if report:
        reports.save_report(report, sections, settings)
    raise typer.Exit(int(any(each["error"] for each in outcomes)))

"""The command that makes one replacement in many files, and takes it back."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from inspector.backend.base.errors import InspectorError
from inspector.cli.common import (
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
    from inspector.backend.corpus.replacing.proposals import Listing, Proposal, Rule
    from inspector.backend.storage.open_review import OpenRequest


def replace(
    path: Annotated[Path, typer.Argument(help="A transcript, or a folder of them.", readable=False)],
    old: Annotated[str | None, typer.Argument(help="The word or words to look for.")] = None,
    new: Annotated[str | None, typer.Argument(help="What takes their place.")] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Make the changes, and do not only list them.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take the last run back.")] = False,
    speech_only: Annotated[bool, typer.Option("--speech-only", help="Leave notes and translations.")] = False,
    inside_words: Annotated[bool, typer.Option("--inside-words", help="Match parts of words too.")] = False,
    ignore_case: Annotated[bool, typer.Option("--ignore-case", help="Match capitals and small letters.")] = False,
    regex: Annotated[bool, typer.Option("--regex", help="OLD is a regular expression; \\1 is its group.")] = False,
    author: Annotated[str | None, typer.Option(metavar="NAME", help="Who makes the corrections.")] = None,
    tokenizer: OptionalTokenizer = None,
    format: InputFormat = None,
    tier: Tier = None,
    encoding: TextEncoding = None,
    json: Json = False,
) -> None:
    """List a replacement in a file or folder, make it, or take the last one back.

    Whole words match, and case and marks count. The changes go to the review files, and no source is changed.

    \b
    Examples:
      token-inspector replace fieldwork Kusko Qusqu
      token-inspector replace fieldwork Kusko Qusqu --apply
      token-inspector replace fieldwork --undo
    """
    if undo and (apply or old is not None):
        raise typer.BadParameter("--undo takes only PATH, with no texts and no --apply.")
    if undo:
        _undo(path.absolute(), json)
        return
    if old is None or new is None:
        raise typer.BadParameter("Give OLD and NEW, or --undo.")

    from inspector.backend.corpus.replacing.proposals import Rule
    from inspector.backend.corrections.edits.text import storable
    from inspector.backend.storage.open_review import OpenRequest
    from inspector.backend.storage.reading_choice import ReadingChoice
    from inspector.backend.tokenizer.loading import TokenizerSpec
    from inspector.backend.transcript.search import TextQuery

    if storable(old + new) != old + new:
        raise InspectorError("OLD or NEW holds bytes that are not text. Set the terminal to UTF-8.")
    spec = TokenizerSpec(tokenizer) if tokenizer else None
    if spec:
        spec.load()  # or each file would fail for it in turn
    name = storable(author or "").strip() or None
    request = OpenRequest(path.absolute(), spec, ReadingChoice.of(format, tier, encoding), author=name)
    query = TextQuery(old, regex, match_case=not ignore_case, match_accents=True, whole_words=not inside_words)
    _replace(request, Rule(query, new, speech_only), apply, json)


def _replace(request: "OpenRequest", rule: "Rule", apply: bool, json: bool) -> None:
    from inspector.backend.corpus.replacing import applying
    from inspector.backend.corpus.replacing.proposals import list_replacement

    with naming_format_flag():
        listing = list_replacement(request, [rule])
    report = applying.Report()
    if apply and listing.proposals:
        run = applying.begin(request.store, str(rule), listing.proposals)
        report = applying.apply_proposals(run, listing.proposals, request.author)
    said = [*listing.warnings, *(line for line in report.warnings if not _is_among(line, listing.warnings))]
    errors = [*listing.unread, *report.failures]
    if json:
        changes = list(map(_as_dict, listing.proposals))
        made = {"applied": apply, "replaced": report.changes, "files": report.files, "left": report.left}
        told = {"kept_for_marks": listing.kept_for_marks, "warnings": said, "errors": errors}
        say_json({"changes": changes, **made, **told})
    else:
        _say_listing(listing, report.sentence() if apply else None)
    _finish([*said, *report.left], errors)


def _is_among(line: str, lines: list[str]) -> bool:
    """With or without the file's name before it."""
    return line in lines or line.partition(": ")[2] in lines


def _say_listing(listing: "Listing", done: str | None) -> None:
    from inspector.backend.text.wording import clock, counted
    from inspector.backend.transcript.search import in_context

    proposals = listing.proposals
    rows = []
    for each in proposals:
        before, old, after = in_context(each.text, each.start, each.end, reach=30)
        time = clock(each.seconds[0], 1) if each.seconds else None
        rows.append((each.target.name, time, each.tier.name or "speech", f"{before}[{old} → {each.new}]{after}"))
    if rows:
        say_table(("file", "time", "tier", "change"), rows)
    if listing.kept_for_marks:
        say(f"Left {counted(listing.kept_for_marks, 'match', 'matches')}, to keep marks that you did not type.")
    if not proposals:
        say("There is nothing to replace.")
    elif done:
        say(f"{done} --undo takes them back.")
    else:
        files = counted(len({each.target.source for each in proposals}), "file")
        say(f"{counted(len(proposals), 'change')} in {files}. Nothing is changed until you add --apply.")


def _as_dict(proposal: "Proposal") -> dict[str, Any]:
    start, end = proposal.seconds or (None, None)
    return {
        "file": str(proposal.target.source),
        "tier": proposal.tier.name,
        "start": start,
        "end": end,
        "before": proposal.text[: proposal.start],
        "old": proposal.old,
        "new": proposal.new,
        "after": proposal.text[proposal.end :],
    }


def _undo(path: Path, json: bool) -> None:
    from inspector.backend.corpus.replacing.runs import last_run
    from inspector.backend.corpus.replacing.undoing import undo_in_files, undo_sentence
    from inspector.backend.storage.catalogue import copy_at
    from inspector.backend.storage.store import Store
    from inspector.backend.text.characters import visible

    if not os.path.exists(path):  # noqa: PTH110 (Path.exists can raise)
        raise InspectorError(f"{path} does not exist. Check its name and folder.")
    store = Store()
    copy = copy_at(path)  # a review file stands for its source
    run = last_run(store, [path, copy.source_path] if copy and copy.source_path else [path])
    if not run:
        raise InspectorError(f"There is no replacement in {path} to take back. Each computer undoes only its own.")
    report = undo_in_files(run, store, run.names)
    if json:
        told = {"files": report.files, "left": report.left, "warnings": report.warnings}
        say_json({"undone": run.title, **told, "errors": report.failures})
    else:
        say(visible(undo_sentence(run, report), spaces=False))
    _finish([*report.warnings, *report.left], report.failures)


def _finish(warnings: list[str], errors: list[str]) -> None:
    warn(warnings)
    for error in errors:
        complain(error)
    if errors:
        raise typer.Exit(1)

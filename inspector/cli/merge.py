"""The command that brings edits back."""

from pathlib import Path
from typing import Annotated

import typer

from inspector.cli.common import Json, OptionalTokenizer, say, say_json, say_table, warn

_CONFLICT_MEMBERS = ("start", "end", "kind", "tier", "mine", "theirs", "speaker", "recording", "author", "came_from")


def merge(
    transcript: Annotated[Path, typer.Argument(help="A source or its review file.", readable=False)],
    other: Annotated[Path, typer.Argument(help="An export that was edited, or another review file.", readable=False)],
    author: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who made the edits in OTHER, where it does not say.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="The encoding of OTHER, if it is not UTF-8.")] = None,
    tokenizer: OptionalTokenizer = None,
    json: Json = False,
) -> None:
    """Bring in the edits of an export or of a colleague's review file, and list the conflicts.

    In a conflict your side stays in the transcript, and theirs in the review file until you settle it. OTHER is never
    changed. It may also be the review file of an earlier run of the recogniser, whose corrections are carried over.

    \b
    Examples:
      token-inspector merge talk.json talk.eaf --author Ana
      token-inspector merge talk.json from-ben/talk.review.json
    """
    import inspector
    from inspector.backend.sharing.merging import merge_file
    from inspector.backend.sharing.work import Work
    from inspector.backend.storage.open_review import OpenRequest, open_review
    from inspector.backend.text.characters import visible
    from inspector.backend.text.wording import clock

    loaded = inspector.load_tokenizer(tokenizer) if tokenizer else None
    review = open_review(OpenRequest(transcript.absolute(), loaded))
    writer = review.writer()
    merged = merge_file(Work.of(review.document, writer), other, author, encoding)
    if review.document.edit("merge", lambda _: merged.change, keep_authors=True):
        writer.save(compact=True)
    state = writer.state
    warn([*review.warnings(), *([f"{state.problem} The corrections are in {state.path}."] if state.problem else [])])

    conflicts = review.transcript.conflicts
    if json:
        listed = [{name: getattr(each, name) for name in _CONFLICT_MEMBERS} for each in conflicts]
        say_json({"review": str(state.path), "changes": merged.changes, "conflicts": listed})
        return
    say(visible(merged.sentence, spaces=False))
    if conflicts:
        rows = (
            (clock(each.start), each.tier or each.kind, each.mine or "(none)", each.theirs or "(none)", each.author)
            for each in conflicts
        )
        say_table(("time", "conflict", "mine", "theirs", "author"), rows)

"""The commands about tokenizers."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from inspector.backend.base.errors import InspectorError
from inspector.cli.common import (
    Family,
    Json,
    Options,
    TokenizerSource,
    say,
    say_json,
    say_table,
    standard_input,
    warn,
)

if TYPE_CHECKING:
    from inspector.backend.tokenizer.loading import TokenizerSpec


def parsed_options(assignments: list[str] | None) -> dict[str, Any]:
    from inspector.backend.tokenizer.options import parse_assignments

    try:
        return parse_assignments(assignments or [])
    except InspectorError as error:
        raise typer.BadParameter(str(error)) from None


def _spec(source: str, family: str | None, assignments: list[str] | None) -> "TokenizerSpec":
    from inspector.backend.tokenizer.loading import TokenizerSpec

    spec = TokenizerSpec(source, family).with_options(**parsed_options(assignments))
    warn(spec.load().warnings)
    return spec


def encode(
    text: Annotated[str, typer.Argument(help="The text, or - to read the standard input.")],
    tokenizer: TokenizerSource,
    option: Options = None,
    family: Family = None,
    pair: Annotated[str | None, typer.Option(help="A second text.")] = None,
    special: Annotated[bool, typer.Option("--add-special-tokens", help="Put the family's template around it.")] = False,
    json: Json = False,
) -> None:
    """Cut a text into tokens.

    \b
    Example:
      token-inspector encode -t openai/whisper-tiny "tʰa kʷa"
    """
    from inspector.backend.tokenizer.explain.inspection import TABLE_HEADER, table_rows
    from inspector.backend.tokenizer.explain.round_trip import MOST_TRACED, round_trip
    from inspector.backend.tokenizer.explain.token_table import lay_out

    loaded = _spec(tokenizer, family, option).load()
    text = standard_input() if text == "-" else text
    encoding = loaded.encode(text, pair, special)
    if json:
        say_json({"tokenizer": loaded.name, "family": loaded.family, "text": text, **encoding.to_dict()})
        return
    say_table(TABLE_HEADER, table_rows(lay_out(loaded, encoding, (text,) if pair is None else (text, pair))))
    if not (trip := round_trip(loaded, text[:MOST_TRACED])).unchanged:
        warn([trip.verdict])


def decode(
    ids: Annotated[list[str], typer.Argument(help="Numbers, a list or a printed tensor, or - for the standard input.")],
    tokenizer: TokenizerSource,
    option: Options = None,
    family: Family = None,
    skip: Annotated[bool, typer.Option("--skip-special-tokens", help="Print the text alone.")] = False,
    spaces: Annotated[bool, typer.Option("--spaces-between-special-tokens/--no-spaces-between-special-tokens")] = True,
    json: Json = False,
) -> None:
    """Turn ids into text.

    \b
    Example:
      token-inspector decode -t openai/whisper-tiny 83 134 108 64
    """
    from inspector.backend.tokenizer.explain.inspection import inspect_ids

    if unknown := [each for each in ids if each.startswith("--")]:
        raise typer.BadParameter(f"No such option: {unknown[0]}")
    spec = _spec(tokenizer, family, option)
    found = inspect_ids(spec, standard_input() if ids == ["-"] else " ".join(ids), skip, spaces)
    table = found.table
    loaded = spec.load()
    warn(found.warnings)
    if json:
        about = {"tokenizer": loaded.name, "family": loaded.family, "ids": table.ids(), "pieces": table.pieces()}
        say_json({**about, "text": table.texts[0], "warnings": found.warnings})
    else:
        say(table.texts[0])


def vocab(
    tokenizer: TokenizerSource,
    search: Annotated[
        str, typer.Option(help="Text, an id, a range (10-20), a code point (U+02B0) or bytes (0xCA).")
    ] = "",
    regex: Annotated[bool, typer.Option("--regex", help="The search is a regular expression.")] = False,
    match_case: Annotated[bool, typer.Option("--match-case", help="Tell capitals from small letters.")] = False,
    match_accents: Annotated[bool, typer.Option("--match-accents", help="Tell é from e.")] = False,
    kind: Annotated[
        str | None, typer.Option(help="normal, byte, special, added, control, language or timestamp.")
    ] = None,
    script: Annotated[str | None, typer.Option(help="Such as Latin or Devanagari.")] = None,
    against: Annotated[
        str | None, typer.Option(metavar="OLD", help="List the pieces added, removed and renumbered since this one.")
    ] = None,
    option: Options = None,
    family: Family = None,
    json: Json = False,
) -> None:
    """List a tokenizer's pieces, or how they differ from another's.

    \b
    Examples:
      token-inspector vocab -t openai/whisper-tiny --search maize
      token-inspector vocab -t openai/whisper-large-v3-turbo --against openai/whisper-tiny
    """
    from inspector.backend.tokenizer.explain import vocabulary_search
    from inspector.backend.tokenizer.explain.vocabulary import KINDS, Row

    if against is not None:
        if regex or match_case or match_accents or kind or script:
            raise typer.BadParameter("Of the filters, only --search goes with --against.")
        _say_difference(_spec(against, None, None), _spec(tokenizer, family, option), search, json)
        return
    wanted = next((each for each in KINDS if each == (kind or "").lower()), None)
    if kind and not wanted:
        raise typer.BadParameter(f"--kind is one of {', '.join(KINDS)}.")
    spec = _spec(tokenizer, family, option)
    found = vocabulary_search.search(
        spec, vocabulary_search.Query(search, regex, match_case, match_accents, wanted, script)
    )
    rows = map(vocabulary_search.prepare(spec).row, found.rows.tolist())
    warn(filter(None, [found.hint]))
    if json:
        say_json([row._asdict() for row in rows])
    else:
        say_table(Row._fields, rows)


def _say_difference(old: "TokenizerSpec", new: "TokenizerSpec", search: str, json: bool) -> None:
    from inspector.backend.tokenizer.explain.vocabulary_difference import PieceChange, compare_specs

    difference, rows = compare_specs(old, new, None, search)
    if json:
        say_json(difference.to_dict(rows.tolist()))
        return
    if len(rows):
        say_table(PieceChange._fields, map(difference.__getitem__, rows.tolist()))
        say("")
    say(difference.summary)  # last, where a long list leaves it in sight

"""Everything the Encode page and the `encode` and `decode` commands show about a text or a list of ids."""

import json
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from inspector.backend.base.limits import check_size
from inspector.backend.text.characters import hex_bytes, lone_bytes, visible
from inspector.backend.text.spreadsheets import table_text
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.base import PieceKind, Tokenizer
from inspector.backend.tokenizer.explain.id_lists import parse_ids
from inspector.backend.tokenizer.explain.round_trip import RoundTrip, round_trip
from inspector.backend.tokenizer.explain.token_table import TEMPLATE, TokenTable, lay_out, locate
from inspector.backend.tokenizer.families.whisper import WhisperTokenizer
from inspector.backend.tokenizer.loading import TokenizerSpec

MOST_WORDS = 2000
CopyForm = Literal["ids", "pieces", "json", "table"]
TABLE_HEADER = ("id", "piece", "bytes", "text", "start", "end", "kind")


class Reading(NamedTuple):
    """A family's own way of reading the ids."""

    name: str
    text: str


@dataclass(frozen=True)
class Inspection:
    table: TokenTable
    ids_text: str
    warnings: list[str]
    readings: list[Reading]
    words: list[tuple[str, list[int]]]  # Whisper's split, as far as MOST_WORDS


def inspect_text(spec: TokenizerSpec, text: str, pair: str | None, template: bool) -> Inspection:
    tokenizer = spec.load()
    encoding = tokenizer.encode(text, pair, template)
    return _inspection(tokenizer, lay_out(tokenizer, encoding, (text,) if pair is None else (text, pair)))


def inspect_ids(spec: TokenizerSpec, ids_text: str, skip_specials: bool = False, spaces: bool = True) -> Inspection:
    check_size(ids_text)
    tokenizer = spec.load()
    ids = parse_ids(ids_text)
    data = tokenizer.decode_to_bytes(ids, skip_specials, spaces)
    table = lay_out(tokenizer, locate(tokenizer, ids, data), (data.decode("utf-8", "replace"),))
    return _inspection(tokenizer, table)


def trace(spec: TokenizerSpec, text: str, pair: str = "") -> RoundTrip:
    first = round_trip(spec.load(), text)
    if not pair:
        return first
    second = round_trip(spec.load(), pair)
    stages = [stage._replace(name=f"Second text: {stage.name.lower()}") for stage in second.stages]
    verdict = first.verdict + " " + second.verdict.replace("The text", "The second text", 1)
    return RoundTrip(first.stages + stages, first.unchanged and second.unchanged, verdict)


def _inspection(tokenizer: Tokenizer, table: TokenTable) -> Inspection:
    ids = table.ids()
    readings = []
    words = []
    if isinstance(tokenizer, WhisperTokenizer):
        sequence = "".join(tokenizer.id_to_piece(id) or "" for id in tokenizer.sot_sequence)
        readings = [
            Reading("Start sequence", f"{sequence}  {tokenizer.sot_sequence}"),
            Reading("With timestamps", tokenizer.decode_with_timestamps(ids[:MOST_WORDS])),
            Reading("Text only", tokenizer.decode(ids[:MOST_WORDS], skip_special_tokens=True)),
        ]
        words = list(zip(*tokenizer.split_words(ids[: 4 * MOST_WORDS]), strict=True))[:MOST_WORDS]
    elif tokenizer.is_ctc:
        frames = tokenizer if tokenizer.options["group_tokens"] else tokenizer.with_options(group_tokens=True)
        readings = [
            Reading("As frames (repeats merge)", frames.decode(ids[:MOST_WORDS])),
            Reading("As labels (repeats stay)", tokenizer.decode_labels(ids[:MOST_WORDS])),
        ]
    elif decode_fast := getattr(tokenizer, "decode_fast", None):
        readings = [Reading("Fast path", decode_fast(ids[:MOST_WORDS]))]
    return Inspection(table, " ".join(map(str, ids)), id_warnings(tokenizer, ids), readings, words)


def id_warnings(tokenizer: Tokenizer, ids: list[int]) -> list[str]:
    distinct = list(dict.fromkeys(ids))
    warnings = []
    if outside := [id for id in distinct if tokenizer.piece_kind(id) is PieceKind.OUT_OF_RANGE]:
        fate = "read as unknown" if tokenizer.is_ctc or tokenizer.family == "speech2text" else "left out of the text"
        warnings.append(f"Out of range for {tokenizer.name}, and {fate}: {listed(outside)}.")
    if isinstance(tokenizer, WhisperTokenizer) and (late := list(filter(tokenizer.is_past_window, distinct))):
        warnings.append(
            f"No Whisper model writes {listed(late)}. Its rule reads every id past the vocabulary as a time, "
            f"here {listed(map(tokenizer.id_to_piece, late))}, which is past the 30 seconds of a window."
        )
    spelt = b"".join(map({id: tokenizer.piece_bytes(id) for id in distinct}.__getitem__, ids))
    if lone := lone_bytes(spelt):
        warnings.append(f"These bytes are only part of a character: {hex_bytes(lone[:12])}.")
    return warnings


def table_rows(table: TokenTable) -> list[tuple[Any, ...]]:
    """A row of TABLE_HEADER for each token."""
    rows = []
    for row in range(len(table)):
        entry = table.entry_at(row)
        template = table.sequence[row] == TEMPLATE
        span = (None, None) if template else (int(table.start[row]), int(table.end[row]))
        kind = "unknown" if entry.unknown else entry.kind.value
        rows.append((entry.id, entry.piece, hex_bytes(entry.data), table.covered(row), *span, kind))
    return rows


def copied(table: TokenTable, form: CopyForm) -> str:
    if form == "ids":
        return str(table.ids())
    if form == "pieces":
        return " ".join(map(visible, table.pieces()))
    if form == "table":
        return table_text(TABLE_HEADER, table_rows(table), "\t")
    return json.dumps([dict(zip(TABLE_HEADER, row, strict=True)) for row in table_rows(table)], ensure_ascii=False)

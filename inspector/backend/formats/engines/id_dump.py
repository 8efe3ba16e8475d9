"""A dump of bare ids, for any tokenizer family."""

from itertools import groupby

import numpy as np

from inspector.backend.base.errors import TokenizerNeededError
from inspector.backend.base.limits import check_count, check_ids
from inspector.backend.formats.engines import id_rows, whisper_evidence, whisper_generate
from inspector.backend.formats.engines.ctc_offsets import frame_seconds
from inspector.backend.formats.engines.id_rows import IdRow
from inspector.backend.formats.engines.pipeline import from_characters
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.loading import spec_of
from inspector.backend.tokenizer.whisper_layouts import V3
from inspector.backend.transcript.build.draft import Draft, Segment, Token
from inspector.backend.transcript.build.token_types import type_of
from inspector.backend.transcript.model import TokenizerChoice
from inspector.backend.transcript.tiers import TokenKind, TokenType

recognises = id_rows.holds_ids


def read(source: SourceFile) -> Draft:
    rows = id_rows.read_rows(source)
    tokenizer = source.tokenizer
    names = [str(number) if len(rows) > 1 else None for number in range(1, len(rows) + 1)]
    check_count(sum(len(row.ids) for row in rows), "ids", source.name)
    check_ids(set().union(*(row.ids for row in rows)), source.name)
    ids = np.array([max(id, -1) for row in rows for id in row.ids], np.int64)
    evidence = whisper_evidence.from_prefix(
        ids[: len(rows[0].ids)] if rows else ids
    ) or whisper_evidence.from_timestamps(ids)
    if (tokenizer and tokenizer.family == "whisper") or (not tokenizer and evidence and ids.max() < V3.size):
        return whisper_generate.read(source, rows, names, evidence)
    if not len(ids):
        return Draft.gather("token-ids", [])
    if not tokenizer:
        often_repeat = len(ids) > 40 and (ids[1:] == ids[:-1]).mean() > 0.3
        frames = " They look like CTC frames, one for each 20 ms." if often_repeat else ""
        raise TokenizerNeededError(
            f"{source.name} holds only ids, and does not show which tokenizer they belong to.{frames} Name the "
            "tokenizer of the model that wrote them."
        )
    types = {id: type_of(tokenizer, id) for id in {id for row in rows for id in row.ids}}
    warnings: list[str] = []
    if tokenizer.family == "ctc":
        frame = frame_seconds(tokenizer, warnings) if tokenizer.options["group_tokens"] else None
        segments = [
            each
            for row, name in zip(rows, names, strict=True)
            for each in from_characters(_frames(tokenizer, row, types, frame), name)
        ]
        duration = len(rows[0].ids) * frame if frame and len(rows) == 1 else None
        draft = Draft.gather("ctc-frames" if frame else "token-ids", segments, duration=duration, warnings=warnings)
    else:
        draft = Draft.gather(
            "token-ids", [_segment(tokenizer, row, types, name) for row, name in zip(rows, names, strict=True)]
        )
    problem = ""
    if evidence and any(each.kind is TokenKind.OUT_OF_RANGE for each in types.values()):
        problem = f"{tokenizer.name} does not fit this file. Use {evidence.layout.hub_name}, because {evidence.reason}."
        draft.warn(problem)
    draft.choice = TokenizerChoice(tokenizer.name, spec_of(tokenizer), "you chose it", problem=problem)
    return draft


def _frames(tokenizer: Tokenizer, row: IdRow, types: dict[int, TokenType], frame: float | None) -> list[Token]:
    """Repeats merge before the blanks go, so that double letters survive."""
    blank = tokenizer.special_ids["pad"]
    if frame is None:
        return [Token(types[id]) for id in row.ids if id != blank]
    tokens = []
    at = 0
    for id, run in groupby(row.ids):
        length = len(list(run))
        if id != blank:
            tokens.append(Token(types[id], at * frame, (at + length) * frame))
        at += length
    return tokens


def _segment(tokenizer: Tokenizer, row: IdRow, types: dict[int, TokenType], recording: str | None) -> Segment:
    # Padding may share its id with the unknown token, so it is known by its place.
    spoken = len(row.ids)
    pad = tokenizer.special_ids.get("pad")
    while spoken and row.ids[spoken - 1] == pad:
        spoken -= 1
    padding = [Token(types[id]._replace(data=b"", kind=TokenKind.SPECIAL)) for id in row.ids[spoken:]]
    text = tokenizer.decode(row.ids[:spoken], skip_special_tokens=True)
    return Segment(text, tokens=[*(Token(types[id]) for id in row.ids[:spoken]), *padding], recording=recording)

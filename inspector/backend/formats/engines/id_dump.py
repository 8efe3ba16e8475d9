"""A dump of bare ids, for any tokenizer family."""

from itertools import chain

import numpy as np

from inspector.backend.base.errors import TokenizerNeededError
from inspector.backend.base.limits import check_count, check_ids
from inspector.backend.ctc.blank import find_blank
from inspector.backend.ctc.greedy import collapsed
from inspector.backend.formats.engines import ctc_logits, generate_scores, id_rows, whisper_evidence, whisper_generate
from inspector.backend.formats.engines.ctc_frames import frame_length, segments_of
from inspector.backend.formats.engines.id_rows import IdRow
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.doubts import doubts
from inspector.backend.tokenizer.loading import spec_of
from inspector.backend.tokenizer.whisper_layouts import V3
from inspector.backend.transcript.build.draft import Draft, Segment, Token
from inspector.backend.transcript.build.token_types import type_of
from inspector.backend.transcript.model import TokenizerChoice
from inspector.backend.transcript.tiers import TokenKind, TokenType

recognises = id_rows.holds_ids


def read(source: SourceFile) -> Draft:
    draft = _read(source)
    if tokenizer := source.tokenizer:  # with ids alone, nothing else would show that they are read wrongly
        for doubt in doubts(tokenizer.files, tokenizer.family):
            draft.warn(doubt)
    return draft


def _read(source: SourceFile) -> Draft:
    tokenizer = source.tokenizer
    may_hold_logits = tokenizer and (_may_be_ctc(tokenizer) or (tokenizer.family == "whisper" and source.arrays))
    if tokenizer and may_hold_logits and (from_logits := ctc_logits.read(source, tokenizer)):
        return from_logits
    rows = id_rows.read_rows(source)
    if not (generated := generate_scores.read(source, rows)):
        return _from_rows(source, rows)
    check_ids(set().union(*(row.ids for row in rows)), source.name)
    draft = _from_rows(source, generated.rows)
    if draft.choice and draft.format != "ctc-frames":
        generate_scores.add_to(draft, generated, tokenizer or draft.choice.spec.load())
    return draft


def _from_rows(source: SourceFile, rows: list[IdRow]) -> Draft:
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
            f"{source.name} holds only ids or logits, and does not show which tokenizer they belong to.{frames} "
            "Name the tokenizer of the model that wrote them."
        )
    types = {id: type_of(tokenizer, id) for id in {id for row in rows for id in row.ids}}
    blank = find_blank(tokenizer, ids) if _may_be_ctc(tokenizer) else None
    if blank is not None or (tokenizer.is_ctc and _may_be_ctc(tokenizer)):
        draft = _from_frames(source, tokenizer, dict(zip(names, rows, strict=True)), types, blank)
    elif tokenizer.is_ctc:
        pad = tokenizer.special_ids["pad"]
        labels = ([Token(types[id]) for id in row.ids if id != pad] for row in rows)
        draft = Draft.gather("token-ids", chain.from_iterable(map(segments_of, labels, names)))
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


def _may_be_ctc(tokenizer: Tokenizer) -> bool:
    """The user can say that a CTC tokenizer's ids are labels, and not frames."""
    return tokenizer.family != "whisper" and bool(tokenizer.options.get("group_tokens", True))


def _from_frames(
    source: SourceFile,
    tokenizer: Tokenizer,
    rows: dict[str | None, IdRow],
    types: dict[int, TokenType],
    blank: int | None,
) -> Draft:
    warnings: list[str] = []
    count = len(rows[None].ids) if None in rows else None
    frame = frame_length(source, tokenizer, count, warnings)
    segments: list[Segment] = []
    for name, row in rows.items():
        runs = collapsed(np.array(row.ids, np.int64), blank)
        times = (runs.first * frame).tolist(), (runs.stop * frame).tolist()
        segments += segments_of(list(map(Token, map(types.__getitem__, runs.id.tolist()), *times)), name)
    return Draft.gather("ctc-frames", segments, duration=count and count * frame, warnings=warnings)


def _segment(tokenizer: Tokenizer, row: IdRow, types: dict[int, TokenType], recording: str | None) -> Segment:
    # Padding may share its id with the unknown token, so it is known by its place.
    spoken = len(row.ids)
    pad = tokenizer.special_ids.get("pad")
    while spoken and row.ids[spoken - 1] == pad:
        spoken -= 1
    padding = [Token(types[id]._replace(data=b"", kind=TokenKind.SPECIAL)) for id in row.ids[spoken:]]
    text = tokenizer.decode(row.ids[:spoken], skip_special_tokens=True)
    return Segment(text, tokens=[*(Token(types[id]) for id in row.ids[:spoken]), *padding], recording=recording)

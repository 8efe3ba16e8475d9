"""Whisper's ids as `generate()` returns them: windows end to end, with their timestamps starting afresh."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from inspector.backend.base.errors import TokenizerNeededError
from inspector.backend.formats.engines import whisper_ids
from inspector.backend.formats.engines.id_rows import GeneratedSegment, IdRow
from inspector.backend.formats.engines.whisper_evidence import Evidence
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.tokenizer.whisper_layouts import STEP_S, WINDOW_S, Layout
from inspector.backend.transcript.build.draft import Draft, Segment, Token, Window
from inspector.backend.transcript.tiers import TokenKind, TokenType

Seconds = Callable[[int], float | None]  # what an id says, if it is a timestamp
_MOST_STEPS = 1_500_000


def read(source: SourceFile, rows: list[IdRow], names: list[str | None], evidence: Evidence | None) -> Draft:
    given = source.tokenizer
    layout = (given and whisper_ids.layout_of(given)) or (evidence and evidence.layout)
    assert layout
    is_time = getattr(given, "is_timestamp", lambda id: id >= layout.timestamp_begin)

    def seconds(id: int) -> float | None:
        return min(id - layout.timestamp_begin, _MOST_STEPS) * STEP_S if is_time(id) else None

    segments = []
    for row, name in zip(rows, names, strict=True):
        for segment in (
            (_stated(each, seconds) for each in row.segments) if row.segments else _inferred(row, layout, seconds)
        ):
            segment.recording = name
            segments.append(segment)
    languages = (layout.language(id) for row in rows[:1] for id in row.ids[:512])
    draft = Draft.gather("whisper-ids", segments, language=next(filter(None, languages), None))
    whisper_ids.settle(draft, given, evidence)
    if draft.choice and not draft.choice.available:
        raise TokenizerNeededError(
            f"{source.name} holds only ids, and needs {draft.choice.name}, which cannot be fetched now. Try again when "
            "online, or name a copy of it."
        )
    if not given and evidence and not evidence.certain:
        draft.warn(
            f"The file has no text to check the ids against. If the words are nonsense, {layout.hub_name} is the wrong "
            "tokenizer."
        )
    if any(segment.estimated for segment in segments):
        draft.warn(
            "The file does not store where Whisper's later windows start, so times after the first window are inferred."
        )
    if any(row.times and len(row.times) != len(row.ids) and not row.segments for row in rows):
        draft.warn("token_timestamps does not have one time for each id, so it was left out.")
    return draft


def _stated(found: GeneratedSegment, seconds: Seconds) -> Segment:
    """Times inside `segments` are already on the recording's clock."""
    opening = seconds(found.tokens[0]) if found.tokens else None
    offset = None if opening is None or found.start is None else round(found.start - opening, 2)
    ends = found.token_timestamps if len(found.token_timestamps or ()) == len(found.tokens) else None
    tokens = []
    for at, id in enumerate(found.tokens):
        if (value := seconds(id)) is not None:
            tokens.append(Token(id) if offset is None else Token(id, offset + value, offset + value))
        else:
            tokens.append(Token(id, ends[at - 1] if at else found.start, ends[at]) if ends else Token(id))
    return Segment(None, found.start, found.end, tokens=tokens, window=None if offset is None else Window(offset))


def _inferred(row: IdRow, layout: Layout, seconds: Seconds) -> Iterator[Segment]:
    ids = row.ids
    ends = row.times if len(row.times or ()) == len(row.ids) else None
    prompt = ids.index(layout.sot) if ids[:1] == [layout.sot_prev] and layout.sot in ids else 0
    tokens = [Token(TokenType(id, kind=TokenKind.SPECIAL)) for id in ids[:prompt]]
    offset = 0.0
    start = None
    spoke = False

    def close(end: float | None) -> Segment:
        nonlocal tokens, spoke
        window = None if start is None else Window(offset, estimated=offset > 0)
        segment = Segment(None, start, end, tokens=tokens, window=window, estimated=offset > 0)
        tokens = []
        spoke = False
        return segment

    for is_time, run in groupby(range(prompt, len(ids)), lambda at: seconds(ids[at]) is not None):
        places = list(run)
        if not is_time:
            spoke = True
            tokens += (_text_token(ids[at], ends, at, offset) for at in places)
            continue
        values = [seconds(ids[at]) or 0.0 for at in places]
        closes = spoke and start is not None
        for number, (at, value) in enumerate(zip(places, values, strict=True)):
            # After a closing timestamp: a third in a row opens a window where the first stood; a lower second, 30 s on.
            if closes and number == 2:
                offset += values[0]
            elif number and value < values[number - 1] and not (closes and number == 1 and len(values) > 2):
                offset += WINDOW_S
            tokens.append(Token(ids[at], offset + value, offset + value, estimated=offset > 0))
            if closes and not number:
                yield close(offset + value)
            start = offset + value
    if tokens:
        yield close(None)


def _text_token(id: int, ends: Sequence[float | None] | None, at: int, offset: float) -> Token:
    """The time that is stored is a token's end, and the one before is its start."""
    start, end = (ends[at - 1] if at else 0.0, ends[at]) if ends else (None, None)
    return Token(id) if start is None or end is None else Token(id, offset + start, offset + end, estimated=offset > 0)

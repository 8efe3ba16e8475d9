"""A transcript as plain lists and dicts: what `show --json` prints, and `formats/exchange/own_json.py` reads."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from inspector.backend.transcript.alternatives import shortest_decimals
from inspector.backend.transcript.tiers import NO_ROW, SECOND, Mask, Tier, Timing, Tokens, Words

if TYPE_CHECKING:
    from inspector.backend.transcript.model import Transcript

Item = dict[str, Any]


def as_dict(transcript: "Transcript") -> dict[str, Any]:
    """The whole transcript, with an object for each item and times in seconds."""
    models = transcript.model_scores.models_of(transcript)
    return {
        "format": transcript.format,
        "language": transcript.language,
        "tokenizer": transcript.tokenizer,
        "own_tokens": transcript.has_own_tokens,
        **({"model": ", ".join(models)} if models else {}),
        "warnings": list(transcript.warnings),
        "segments": _segments(transcript),
        "words": _with_model_scores(_words(transcript.words), transcript),
        "tokens": _with_alternatives(_tokens(transcript.tokens), transcript),
        "tiers": [{"name": tier.name, "items": _items(text=tier.texts(), **_times(tier))} for tier in transcript.tiers],
    }


def _segments(transcript: "Transcript") -> list[Item]:
    segments = transcript.segments
    rows = range(len(segments))
    items = _items(
        text=segments.texts(),
        **_times(segments),
        speaker=list(map(transcript.speaker, rows)),
        recording=list(map(transcript.recording, rows)),
        confidence=_confidences(segments),
    )
    if transcript.remarks:
        for row, item in enumerate(items):
            if status := transcript.status(row):
                item["status"] = status
            if notes := transcript.notes(row):
                item["notes"] = notes
    for row in np.flatnonzero(np.isin(segments.row_id, transcript.readings.segment)).tolist():
        if readings := transcript.readings_of(row):
            items[row]["alternatives"] = [each._asdict() for each in readings]
    return items


def _words(words: Words) -> list[Item]:
    return _items(
        text=words.texts(),
        **_times(words),
        confidence=_or_none(words.confidence, np.isnan(words.confidence) | words.pieced),
        segment=words.segment.tolist(),
    )


def _with_model_scores(items: list[Item], transcript: "Transcript") -> list[Item]:
    """The words' objects, with `model_probability` in those that a local model has scored."""
    scores = transcript.model_probability
    for row in np.flatnonzero(~np.isnan(scores)).tolist():
        items[row]["model_probability"] = float(scores[row])
    return items


def _tokens(tokens: Tokens) -> list[Item]:
    types = [tokens.types[label] for label in tokens.label.tolist()]
    return _items(
        id=[each.id for each in types],
        piece=[each.piece for each in types],
        bytes=[_hex(each.data) for each in types],
        kind=[each.kind.value for each in types],
        **_times(tokens),
        confidence=_confidences(tokens),
        segment=_or_none(tokens.segment, tokens.segment == NO_ROW),
        word=_or_none(tokens.word, tokens.word == NO_ROW),
    )


def _with_alternatives(items: list[Item], transcript: "Transcript") -> list[Item]:
    """The tokens' objects, with `alternatives` in those that have any."""
    table = transcript.token_alternatives
    if not len(table):
        return items
    types = [
        {"id": each.id, "piece": each.piece, "bytes": _hex(each.data), "kind": each.kind.value} for each in table.types
    ]
    pairs = zip(table.label.tolist(), shortest_decimals(table.probability).tolist(), strict=True)
    alternatives = [types[label] | {"probability": probability} for label, probability in pairs]
    firsts = table.token.searchsorted(transcript.tokens.row_id, "left").tolist()
    stops = table.token.searchsorted(transcript.tokens.row_id, "right").tolist()
    for item, first, stop in zip(items, firsts, stops, strict=True):
        if first < stop:
            item["alternatives"] = alternatives[first:stop]
    return items


def _hex(data: bytes | None) -> str | None:
    return None if data is None else data.hex().upper()


def _items(**columns: list[Any]) -> list[Item]:
    """Columns turned into an object for each row."""
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _or_none(column: NDArray[Any], missing: Mask) -> list[Any]:
    values = column.astype(object)
    values[missing] = None
    return list(values.tolist())


def _confidences(tier: Tier) -> list[Any]:
    return _or_none(tier.confidence, np.isnan(tier.confidence))


def _times(tier: Tier) -> dict[str, list[Any]]:
    untimed = tier.timing == Timing.NONE
    names = [timing.name.lower() for timing in Timing]
    return {
        "start": _or_none(tier.start / SECOND, untimed),
        "end": _or_none(tier.end / SECOND, untimed),
        "timing": list(map(names.__getitem__, tier.timing.tolist())),
    }

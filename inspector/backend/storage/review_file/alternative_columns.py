"""Token types, tokens' alternatives and segments' other readings, as a review file's `original` keeps them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from msgspec import Struct

from inspector.backend.transcript.alternatives import Readings, TokenAlternatives, shortest_decimals
from inspector.backend.transcript.tiers import NO_ROW, Indexes, TokenKind, TokenType


class StoredType(Struct, omit_defaults=True):
    id: int | None
    piece: str | None = None
    bytes: str | None = None
    kind: TokenKind = TokenKind.TEXT
    fused: bool = False


class StoredAlternatives(Struct):
    types: list[StoredType]
    token: list[int]
    type: list[int]
    probability: list[float]


class StoredReadings(Struct):
    segment: list[int]
    text: list[str]
    confidence: list[float | None]
    probability: list[float | None]


def stored_types(types: Iterable[TokenType]) -> list[StoredType]:
    return [
        StoredType(each.id, each.piece, None if each.data is None else each.data.hex(), each.kind, each.fused)
        for each in types
    ]


def token_types(stored: Iterable[StoredType]) -> tuple[TokenType, ...]:
    return tuple(
        TokenType(each.id, each.piece, None if each.bytes is None else bytes.fromhex(each.bytes), each.kind, each.fused)
        for each in stored
    )


def alternatives_members(table: TokenAlternatives) -> dict[str, Any]:
    return {
        "types": stored_types(table.types),
        "token": table.token,
        "type": table.label,
        "probability": shortest_decimals(table.probability),
    }


def readings_members(table: Readings) -> dict[str, Any]:
    return {name: getattr(table, name) for name in StoredReadings.__struct_fields__}


def decode_alternatives(stored: StoredAlternatives | None, tokens: int) -> TokenAlternatives:
    """The table that was stored for this many tokens. Raises ValueError if it does not fit them."""
    if stored is None:
        return TokenAlternatives()
    size = len(stored.probability)
    token = checked_rows(stored.token, size, tokens, lowest=0)
    label = checked_rows(stored.type, size, len(stored.types), lowest=0)
    return TokenAlternatives.of(token, label, stored.probability, token_types(stored.types))


def decode_readings(stored: StoredReadings | None, segments: int) -> Readings:
    """The table that was stored for this many segments. Raises ValueError if it does not fit them."""
    if stored is None:
        return Readings()
    size = len(stored.text)
    if {len(stored.confidence), len(stored.probability)} != {size}:
        raise ValueError("the columns of the other readings differ in length")
    segment = checked_rows(stored.segment, size, segments, lowest=0, rising=True)
    return Readings(
        segment, tuple(stored.text), np.array(stored.confidence, float), np.array(stored.probability, float)
    )


def checked_rows(values: list[int], size: int, count: int, lowest: int = NO_ROW, rising: bool = False) -> Indexes:
    """A column of `size` row numbers, checked to point among `count` rows."""
    if len(values) != size or (values and not lowest <= min(values) <= max(values) < count):
        raise ValueError("a column is too short, too long, or refers to a row that is not there")
    rows = np.array(values, np.int32)
    if rising and (np.diff(rows) < 0).any():
        raise ValueError("the rows are out of order")
    return rows

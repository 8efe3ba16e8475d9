"""Tokens laid over a text, grouped where several of them share a grapheme."""

from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from inspector.backend.text.characters import grapheme_edges, inside_character
from inspector.backend.tokenizer.base import TEXT_KINDS, Encoding, PieceKind, Tokenizer

Column = NDArray[np.int64]
TEMPLATE = -1
_LOOKAHEAD = 4  # how many characters a decoder may put between two tokens


class TokenRow(NamedTuple):
    id: int
    piece: str
    data: bytes
    kind: PieceKind
    unknown: bool
    special: bool


# Kept from one key press to the next, which changes only a token or two.
_ENTRIES: WeakKeyDictionary[Tokenizer, dict[tuple[int, str], TokenRow]] = WeakKeyDictionary()
_MOST_KEPT = 100_000


@dataclass(frozen=True)
class TokenTable:
    texts: tuple[str, ...]  # the text, and its pair if there is one
    entries: tuple[TokenRow, ...]
    entry: Column
    sequence: Column  # which of the texts, or TEMPLATE
    type_id: Column
    start: Column
    end: Column
    low: Column  # the span widened to whole graphemes, and to all the tokens that share them
    high: Column
    group: Column

    def __len__(self) -> int:
        return len(self.entry)

    def entry_at(self, row: int) -> TokenRow:
        return self.entries[int(self.entry[row])]

    def ids(self) -> list[int]:
        return [self.entries[each].id for each in self.entry.tolist()]

    def pieces(self) -> list[str]:
        return [self.entries[each].piece for each in self.entry.tolist()]

    def unknown(self) -> NDArray[np.bool_]:
        return np.array([each.unknown for each in self.entries], bool)[self.entry]

    def covered(self, row: int) -> str:
        """The graphemes that the token helps to write."""
        sequence = int(self.sequence[row])
        return "" if sequence == TEMPLATE else self.texts[sequence][self.low[row] : self.high[row]]

    def group_rows(self, row: int) -> range:
        first, stop = self.group.searchsorted([self.group[row], self.group[row] + 1])
        return range(first, stop)

    def rows_at(self, sequence: int, position: int) -> range:
        rows = np.flatnonzero((self.sequence == sequence) & (self.low <= position) & (position < self.high))
        return range(rows[0], rows[-1] + 1) if len(rows) else range(0)


def lay_out(tokenizer: Tokenizer, encoding: Encoding, texts: tuple[str, ...]) -> TokenTable:
    numbers: dict[tuple[int, str], int] = {}
    entry = np.array(
        [numbers.setdefault(key, len(numbers)) for key in zip(encoding.ids, encoding.pieces, strict=True)], np.int64
    )
    known = _ENTRIES.setdefault(tokenizer, {})
    specials = set(tokenizer.all_special_ids)
    if len(known) > _MOST_KEPT:
        known.clear()
    for id, piece in numbers.keys() - known.keys():
        data = tokenizer.piece_bytes(id)
        kind = tokenizer.piece_kind(id)
        known[id, piece] = TokenRow(id, piece, data, kind, id in tokenizer.unknown_ids, id in specials)
    entries = tuple(map(known.__getitem__, numbers))
    sequence = np.array([TEMPLATE if each is None else each for each in encoding.sequence_ids], np.int64)
    start, end = np.array(encoding.offsets, np.int64).reshape(-1, 2).T.copy()
    # SentencePiece gives a character's span to the last of its bytes only.
    leads = np.array([each.kind is PieceKind.BYTE for each in entries], bool)[entry] & (start == end)
    low, high = np.zeros((2, len(entry)), np.int64)
    for number, text in enumerate(texts):
        mine = sequence == number
        edges = np.array(grapheme_edges(text))
        low[mine] = edges[edges.searchsorted(start[mine], side="right") - 1]
        high[mine] = edges[np.minimum(edges.searchsorted(end[mine] + leads[mine]), len(edges) - 1)]
    opens = np.ones(len(entry), bool)
    opens[1:] = (low[1:] >= high[:-1]) | (high[1:] <= low[:-1]) | (sequence[1:] != sequence[:-1])
    first = np.flatnonzero(opens)
    group = np.cumsum(opens) - 1
    if len(first):
        low, high = np.minimum.reduceat(low, first)[group], np.maximum.reduceat(high, first)[group]
    return TokenTable(
        texts, entries, entry, sequence, np.array(encoding.type_ids, np.int64), start, end, low, high, group
    )


def locate(tokenizer: Tokenizer, ids: list[int], data: bytes) -> Encoding:
    """Where each id stands in the decoded UTF-8. Decoders add and drop spaces, so each is sought nearby."""
    pieces = {id: tokenizer.id_to_piece(id) or "" for id in set(ids)}
    spellings = {id: _spellings(tokenizer, id, piece) for id, piece in pieces.items()}
    merges = tokenizer.options.get("group_tokens", False)
    spans: list[tuple[int, int]] = []
    done = 0
    for at, id in enumerate(ids):
        if merges and at and ids[at - 1] == id:
            spans.append(spans[-1])
            continue
        span = done, done
        for spelling in spellings[id]:
            if (found := data.find(spelling, done, done + len(spelling) + _LOOKAHEAD)) >= 0:
                span = found, found + len(spelling)
                break
        spans.append(span)
        done = span[1]
    inside = np.append(inside_character(data), False)
    character = np.cumsum(~inside) - 1
    first, last = np.array(spans, np.int64).reshape(-1, 2).T
    offsets = zip(character[first].tolist(), (character[last] + inside[last]).tolist(), strict=True)
    return Encoding(ids, [pieces[id] for id in ids], list(offsets), [0] * len(ids), [0] * len(ids))


def _spellings(tokenizer: Tokenizer, id: int, piece: str) -> list[bytes]:
    if data := tokenizer.piece_bytes(id):
        raised = data.decode("utf-8", "surrogateescape").upper().encode("utf-8", "surrogateescape")
        return [each for each in (data, data.lstrip(), raised, raised.lstrip()) if each]
    if tokenizer.piece_kind(id) in TEXT_KINDS or not piece:
        return []
    return [piece.encode(), *(["⁇".encode()] if id in tokenizer.unknown_ids else [])]

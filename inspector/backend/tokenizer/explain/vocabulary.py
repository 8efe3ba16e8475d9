"""Every piece of a tokenizer, as columns that cross to the window in a few milliseconds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from inspector.backend.base import progress
from inspector.backend.text.characters import hex_bytes, readable, visible
from inspector.backend.text.facts import Fact, character_facts
from inspector.backend.tokenizer.base import PieceKind, Tokenizer
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.tokenizer.whisper_layouts import WINDOW_STEPS

KINDS = tuple(kind for kind in PieceKind if kind is not PieceKind.OUT_OF_RANGE)
S = TypeVar("S", str, bytes)


class PackedStrings(Generic[S]):
    """Many short strings as one, since unpickling a quarter of a million would hold up the window."""

    def __init__(self, empty: S, items: Sequence[S]) -> None:
        self._all: S = empty.join(items)
        self._edges = np.cumsum([0, *map(len, items)])

    def __getitem__(self, row: int) -> S:
        return self._all[self._edges[row] : self._edges[row + 1]]

    def unpacked(self) -> list[S]:
        edges = self._edges.tolist()
        return [self._all[start:end] for start, end in pairwise(edges)]


class Row(NamedTuple):
    """One piece of the vocabulary."""

    id: int
    piece: str
    text: str
    bytes: str
    kind: str
    score: float | None
    script: str


@dataclass(frozen=True)
class Vocabulary:
    ids: NDArray[np.int64]  # ascending
    pieces: PackedStrings[str]
    data: PackedStrings[bytes]
    kind: NDArray[np.uint8]  # into KINDS
    score: NDArray[np.float64]
    script: NDArray[np.intp]  # into `scripts`
    scripts: tuple[str, ...]
    score_name: str | None

    def __len__(self) -> int:
        return len(self.ids)

    def row(self, at: int) -> Row:
        data = self.data[at]
        score = float(self.score[at])
        shown = None if np.isnan(score) else int(score) if score.is_integer() else round(score, 4)
        text = data.decode("utf-8", "surrogateescape")
        kind = KINDS[self.kind[at]]
        text = readable(data) if kind is PieceKind.BYTE else text
        return Row(
            int(self.ids[at]), self.pieces[at], text, hex_bytes(data), kind.value, shown, self.scripts[self.script[at]]
        )

    def find(self, id: int) -> int | None:
        at = int(self.ids.searchsorted(id)) if 0 <= id < 1 << 62 else len(self)
        return at if at < len(self) and self.ids[at] == id else None

    def counts(self, uses: dict[int, int]) -> NDArray[np.int64]:
        counts = np.zeros(len(self), np.int64)
        known = {id: count for id, count in uses.items() if 0 <= id <= self.ids[-1]}
        ids = np.fromiter(known, np.int64, len(known))
        places = self.ids.searchsorted(ids)
        found = self.ids[places] == ids
        counts[places[found]] = np.fromiter(known.values(), np.int64, len(known))[found]
        return counts


@lru_cache(maxsize=2)
def vocabulary_of(tokenizer: Tokenizer) -> Vocabulary:
    """Every piece of a tokenizer, in the order of the ids."""
    from inspector.backend.text.writing_systems import script_of

    progress.report(f"Listing the pieces of {tokenizer.name}")
    ids = sorted({*tokenizer.get_vocab().values(), *_unlisted_ids(tokenizer)})
    kinds = list(map(tokenizer.piece_kind, ids))
    data = list(map(tokenizer.piece_bytes, ids))
    scores = tokenizer.scores()
    names = [script_of(text) if (text := each.decode("utf-8", "ignore")) else "" for each in data]
    scripts = sorted(set(names))
    return Vocabulary(
        np.array(ids, np.int64),
        PackedStrings("", [tokenizer.id_to_piece(id) or "" for id in ids]),
        PackedStrings(b"", data),
        np.array(list(map(KINDS.index, kinds)), np.uint8),
        np.array(list(map(scores.get, ids)), float),
        np.array(list(map({name: at for at, name in enumerate(scripts)}.get, names)), np.intp),
        tuple(scripts),
        tokenizer.score_name,
    )


def _unlisted_ids(tokenizer: Tokenizer) -> Iterable[int]:
    """Whisper writes timestamps whether or not its file lists them."""
    begin = getattr(tokenizer, "timestamp_begin", None)
    return range(begin, begin + WINDOW_STEPS + 1) if begin else ()


def piece_facts(spec: TokenizerSpec, id: int) -> list[Fact]:
    tokenizer = spec.load()
    piece = tokenizer.id_to_piece(id) or ""
    data = tokenizer.piece_bytes(id)
    about = [Fact("Id", str(id)), Fact("Piece", visible(piece)), Fact("Kind", tokenizer.piece_kind(id).value)]
    if data:
        about.append(Fact("Bytes", hex_bytes(data)))
    facts = [Fact("Piece", parts=tuple(about))]
    if text := data.decode("utf-8", "ignore"):
        facts.append(character_facts(text))
    if parts := _merges(tokenizer, piece):
        facts.append(Fact("Built from", help="BPE makes each piece by joining two shorter ones.", parts=parts))
    return facts


def _merges(tokenizer: Tokenizer, piece: str, depth: int = 0) -> tuple[Fact, ...]:
    facts = []
    for part in (tokenizer.merged_from(piece) or ()) if depth < 8 else ():
        id = tokenizer.piece_to_id(part)
        label = visible(part) if id is None or id in tokenizer.unknown_ids else readable(tokenizer.piece_bytes(id))
        facts.append(Fact(label, f"id {id}", link=id, parts=_merges(tokenizer, part, depth + 1), is_glyph=True))
    return tuple(facts)

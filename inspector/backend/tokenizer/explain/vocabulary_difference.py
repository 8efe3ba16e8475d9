"""Two vocabularies side by side: the pieces that were added, removed and renumbered."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.base.files import PathLike, write_atomically
from inspector.backend.text.characters import fold, readable, visible
from inspector.backend.text.spreadsheets import table_bytes
from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.explain.vocabulary import PackedStrings
from inspector.backend.tokenizer.families.shared.byte_level import bytes_of
from inspector.backend.tokenizer.loading import TokenizerSpec, load_tokenizer

ChangeKind = Literal["added", "removed", "renumbered"]
CHANGE_KINDS: tuple[ChangeKind, ...] = ("added", "removed", "renumbered")
_ABSENT = -1
_LARGE = 100_000  # pieces


class PieceChange(NamedTuple):
    """A piece that one vocabulary lacks, or that has another id in each."""

    change: ChangeKind
    piece: str
    text: str  # as a person reads it
    old_id: int | None
    new_id: int | None


@dataclass(frozen=True, eq=False, repr=False)
class VocabularyDifference:
    """What `compare_vocabularies` finds. It is a sequence of changes: the added, the removed, then the renumbered.

    difference = compare_vocabularies("openai/whisper-tiny", "openai/whisper-large-v3-turbo")
    difference.added  # {"<|yue|>": 50358, ...}
    """

    old_name: str
    new_name: str
    unchanged: int  # pieces with the same id in both
    # Columns, which reach the window in milliseconds:
    pieces: PackedStrings[str]
    old_ids: NDArray[np.int64]
    new_ids: NDArray[np.int64]
    byte_level: tuple[bool, bool]  # whether the old and the new spell their pieces in bytes

    def __len__(self) -> int:
        return len(self.old_ids)

    def __getitem__(self, row: int) -> PieceChange:
        row = range(len(self))[row]
        piece, data = self.pieces[row], self.spelt_bytes(row)
        text = readable(data) if data else visible(piece.replace("▁", " "))
        old, new = int(self.old_ids[row]), int(self.new_ids[row])
        if old == _ABSENT:
            return PieceChange("added", piece, text, None, new)
        if new == _ABSENT:
            return PieceChange("removed", piece, text, old, None)
        return PieceChange("renumbered", piece, text, old, new)

    def spelt_bytes(self, row: int) -> bytes:
        """What a byte-level piece stands for, as `áº¹` does for ẹ. Any other piece has none."""
        is_byte_level = self.byte_level[int(self.new_ids[row] != _ABSENT)]
        return bytes_of(self.pieces[row]) if is_byte_level else b""

    def __iter__(self) -> Iterator[PieceChange]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<VocabularyDifference {self.summary}>"

    @property
    def added(self) -> dict[str, int]:
        """The pieces that only the new vocabulary has, with their ids."""
        return {self.pieces[row]: int(self.new_ids[row]) for row in self.rows("added")}

    @property
    def removed(self) -> dict[str, int]:
        """The pieces that only the old vocabulary has, with their ids."""
        return {self.pieces[row]: int(self.old_ids[row]) for row in self.rows("removed")}

    @property
    def renumbered(self) -> dict[str, tuple[int, int]]:
        """The pieces whose id has changed, with the old id and the new."""
        return {self.pieces[row]: (int(self.old_ids[row]), int(self.new_ids[row])) for row in self.rows("renumbered")}

    @property
    def keeps_ids(self) -> bool:
        """Whether every id of the old vocabulary stands for the same piece in the new."""
        return len(self.rows("added")) == len(self)

    @property
    def summary(self) -> str:
        """The counts, and whether old ids still hold."""
        if not len(self):
            return f"{self.old_name} and {self.new_name} have the same {self.unchanged:,} pieces, with the same ids."
        added, removed, renumbered = (len(self.rows(kind)) for kind in CHANGE_KINDS)
        outcome = "Every old id is unchanged." if self.keeps_ids else "Ids of the one cannot be read with the other."
        return (
            f"From {self.old_name} to {self.new_name}: {counted(added, 'piece')} added, {removed:,} removed, "
            f"{renumbered:,} renumbered and {self.unchanged:,} unchanged. {outcome}"
        )

    def rows(self, change: ChangeKind | None = None, search: str = "") -> NDArray[np.intp]:
        """The places of one kind of change. `search` is an id, or text whose case and accents are ignored."""
        is_added, is_removed = self.old_ids == _ABSENT, self.new_ids == _ABSENT
        kinds = {"added": is_added, "removed": is_removed, "renumbered": ~(is_added | is_removed)}
        wanted = kinds[change] if change else np.ones(len(self), bool)
        if search := search.strip():
            key = fold(search)
            found = np.array([key in each for each in _search_keys(self)], bool)
            if search.isdecimal() and len(search) < 12:
                found |= (self.old_ids == int(search)) | (self.new_ids == int(search))
            wanted = wanted & found
        return np.flatnonzero(wanted)

    def to_dict(self, rows: Iterable[int] | None = None) -> dict[str, Any]:
        """As `token-inspector vocab --against --json` prints it. `rows` limits the changes that are listed."""
        return {
            "old": self.old_name,
            "new": self.new_name,
            **{kind: len(self.rows(kind)) for kind in CHANGE_KINDS},
            "unchanged": self.unchanged,
            "keeps_ids": self.keeps_ids,
            "changes": [each._asdict() for each in self._at(rows)],
        }

    def save(self, path: PathLike, rows: Iterable[int] | None = None) -> None:
        """Write the changes as CSV."""
        write_atomically(Path(path), table_bytes(PieceChange._fields, self._at(rows)))

    def _at(self, rows: Iterable[int] | None) -> Iterator[PieceChange]:
        return iter(self) if rows is None else map(self.__getitem__, rows)


@lru_cache(maxsize=1)
def _search_keys(difference: VocabularyDifference) -> list[str]:
    """Each piece with its text. They are folded as one string, which is far quicker."""
    spelt = map(difference.spelt_bytes, range(len(difference))) if any(difference.byte_level) else repeat(b"")
    both = zip(difference.pieces.unpacked(), spelt, strict=False)
    keys = (f"{piece} {data.decode('utf-8', 'ignore')}".replace("\n", " ") for piece, data in both)
    return fold("\n".join(keys)).split("\n")[: len(difference)]


def compare_vocabularies(old: Tokenizer | PathLike, new: Tokenizer | PathLike) -> VocabularyDifference:
    """The pieces that were added, removed and renumbered from one tokenizer to another.

    Pieces are compared as the vocabularies spell them, so `Ġthe` is not `▁the`.
    """
    before, after = (each if isinstance(each, Tokenizer) else load_tokenizer(each) for each in (old, new))
    old_pieces, old_ids = _pieces_and_ids(before)
    new_pieces, new_ids = _pieces_and_ids(after)

    # Most pairs are relatives, so what stands at the same place in both is set aside before any piece is looked up.
    common = min(len(old_ids), len(new_ids))
    same = np.flatnonzero((old_ids[:common] == new_ids[:common]) & (old_pieces[:common] == new_pieces[:common]))
    old_pieces, old_ids, new_pieces, new_ids = (
        np.delete(each, same) for each in (old_pieces, old_ids, new_pieces, new_ids)
    )
    places = dict(zip(new_pieces.tolist(), range(len(new_ids)), strict=True))
    place = np.fromiter(map(places.get, old_pieces.tolist(), repeat(-1)), np.intp)
    added = np.delete(np.arange(len(new_ids)), place[place >= 0])
    pieces = np.append(old_pieces, new_pieces[added])
    was = np.append(old_ids, np.full(len(added), _ABSENT))
    now = np.append(np.append(new_ids, _ABSENT)[place], new_ids[added])

    rows = np.flatnonzero(was != now)
    is_renumbered = (was[rows] != _ABSENT) & (now[rows] != _ABSENT)
    rows = rows[np.lexsort((now[rows], was[rows], is_renumbered))]
    return VocabularyDifference(
        before.name,
        after.name,
        unchanged=len(same) + len(pieces) - len(rows),
        pieces=PackedStrings("", pieces[rows].tolist()),
        old_ids=was[rows],
        new_ids=now[rows],
        byte_level=(_is_byte_level(before), _is_byte_level(after)),
    )


def _pieces_and_ids(tokenizer: Tokenizer) -> tuple[NDArray[Any], NDArray[Any]]:
    """In the order of the ids. Asking for each id of a large vocabulary is quicker than `get_vocab`."""
    if tokenizer.total_size > _LARGE:
        pieces = list(map(tokenizer.id_to_piece, range(tokenizer.total_size)))
        if all(pieces):  # the ids have no gaps
            return np.array(pieces, object), np.arange(len(pieces))
    vocabulary = tokenizer.get_vocab()
    ids = np.fromiter(vocabulary.values(), np.int64)
    order = ids.argsort()
    return np.array(list(vocabulary), object)[order], ids[order]


def _is_byte_level(tokenizer: Tokenizer) -> bool:
    space = tokenizer.piece_to_id("Ġ")
    return space is not None and tokenizer.piece_bytes(space) == b" "


def compare_specs(
    old: TokenizerSpec, new: TokenizerSpec, change: ChangeKind | None, search: str
) -> tuple[VocabularyDifference, NDArray[np.intp]]:
    """For the window: the difference, and the rows that its filters leave."""
    difference = _kept_difference(old.load(), new.load())
    return difference, difference.rows(change, search)


_kept_difference = lru_cache(maxsize=1)(compare_vocabularies)

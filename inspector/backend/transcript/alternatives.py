"""What the recogniser weighed beside what it wrote: other tokens in a token's place, and other readings of a segment.

Both are tables beside the tiers, with a row for each alternative. They name their token or segment by its `row_id`,
which no edit or selection changes, so they are never rewritten. A file without alternatives has empty tables.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inspector.backend.transcript.tiers import Floats, Indexes, TokenType, finite, rows_under


class Alternative(NamedTuple):
    """A token that might have stood in another's place."""

    type: TokenType
    probability: float


class Reading(NamedTuple):
    """Another text for a whole segment, from an n-best list or a beam."""

    text: str
    confidence: float | None = None  # the file's own figure, on whatever scale its writer uses
    probability: float | None = None  # its share among all the listed readings, where their scores tell


def _no_rows() -> Indexes:
    return np.zeros(0, np.int32)


@dataclass(frozen=True, eq=False)
class TokenAlternatives:
    """The runners-up of tokens: in the order of the tokens, best first, and without the token itself."""

    token: Indexes = field(default_factory=_no_rows)  # its `row_id`; never decreases
    label: Indexes = field(default_factory=_no_rows)  # into `types`
    probability: NDArray[np.float32] = field(default_factory=lambda: np.zeros(0, np.float32))
    types: tuple[TokenType, ...] = ()

    @classmethod
    def of(cls, token: ArrayLike, label: ArrayLike, probability: ArrayLike, types: Iterable[TokenType]) -> Self:
        """A table of these rows, in any order. Those without a probability above 0 and up to 1 are left out."""
        tokens = np.asarray(token, np.int32)
        with np.errstate(over="ignore"):
            probabilities = np.asarray(probability, np.float32)
        kept = np.flatnonzero((probabilities > 0) & (probabilities <= 1))
        order = kept[np.lexsort((-probabilities[kept], tokens[kept]))]
        return cls(tokens[order], np.asarray(label, np.int32)[order], probabilities[order], tuple(types))

    @classmethod
    def from_ids(
        cls,
        ids: NDArray[Any],
        probabilities: NDArray[Any],
        written: NDArray[Any],
        describe: Callable[[int], TokenType] = TokenType,
        tokens: NDArray[Any] | None = None,
    ) -> Self:
        """A table from the top few ids of each token, and their probabilities: two arrays of tokens by ranks.

        `written` is each token's own id, which is left out. `tokens` are their rows, if not 0, 1, 2 and so on.
        """
        rows, ranks = np.nonzero(ids != written[:, None])
        distinct, label = np.unique(ids[rows, ranks], return_inverse=True)
        token = rows if tokens is None else tokens[rows]
        return cls.of(token, label, probabilities[rows, ranks], map(describe, distinct.tolist()))

    def __len__(self) -> int:
        return len(self.token)

    def at(self, row_id: int) -> list[Alternative]:
        """The alternatives of one token, best first."""
        found = rows_under(self.token, row_id, row_id)
        rows = slice(found.start, found.stop)
        types = map(self.types.__getitem__, self.label[rows].tolist())
        return list(map(Alternative, types, shortest_decimals(self.probability[rows]).tolist()))

    def described(self, describe: Callable[[TokenType], TokenType]) -> Self:
        """The same table, once a tokenizer has said what its ids stand for."""
        return replace(self, types=tuple(map(describe, self.types)))


@dataclass(frozen=True, eq=False)
class Readings:
    """The other readings of segments: in the order of the segments, and best first."""

    segment: Indexes = field(default_factory=_no_rows)  # its `row_id`; never decreases
    text: tuple[str, ...] = ()
    confidence: Floats = field(default_factory=lambda: np.zeros(0))  # NaN where the file gives none
    probability: Floats = field(default_factory=lambda: np.zeros(0))

    @classmethod
    def of(cls, rows: Iterable[tuple[int, Reading]]) -> Self:
        """A table of readings, each with its segment, that are already in order."""
        pairs = list(rows)
        return cls(
            segment=np.array([segment for segment, _ in pairs], np.int32),
            text=tuple(each.text for _, each in pairs),
            confidence=np.array([each.confidence for _, each in pairs], float),
            probability=np.array([each.probability for _, each in pairs], float),
        )

    def __len__(self) -> int:
        return len(self.segment)

    def at(self, row_id: int) -> list[Reading]:
        """The other readings of one segment, best first."""
        return [
            Reading(self.text[row], finite(self.confidence[row].item()), finite(self.probability[row].item()))
            for row in rows_under(self.segment, row_id, row_id)
        ]


def shortest_decimals(probabilities: NDArray[np.float32]) -> Floats:
    """The numbers as they are written for people and files: 0.1, where widening them would give 0.10000000149."""
    return probabilities.astype(str).astype(np.float64)

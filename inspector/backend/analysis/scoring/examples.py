"""The commonest confusions, each with the places where it occurs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from inspector.backend.analysis.scoring.alignment_layout import Columns
from inspector.backend.analysis.scoring.comparison import Comparison, confused
from inspector.backend.analysis.scoring.rates import Confused, Confusion
from inspector.backend.transcript.tiers import SECOND, Indexes

Places = Mapping[Confused, Sequence[int]]


class Example(NamedTuple):
    """One place where a confusion occurs."""

    file: str
    recording: str | None
    column: int
    start_us: int | None
    texts: tuple[str, str]  # of the reference and the hypothesis, with the word in brackets among its neighbours

    @classmethod
    def at(cls, columns: Columns, column: int, file: str = "") -> "Example":
        """The example in a column of an alignment."""
        recording = columns.names[columns.group[column]]
        return cls(file, recording, column, columns.start_us(column), columns.in_context(column))

    def to_dict(self) -> dict[str, Any]:
        start = None if self.start_us is None else self.start_us / SECOND
        place = {"file": self.file, "recording": self.recording, "start": start}
        return place | {"reference": self.texts[0], "hypothesis": self.texts[1]}


@dataclass(frozen=True, eq=False)
class Confusions:
    """A table of confusions, commonest first, with the places of each.

    It is kept as lists of texts and numbers, because thousands of small objects are slow to hand over.
    """

    texts: tuple[list[str], list[str]]
    times: list[int]
    edges: list[int]  # row `n` has the places from `edges[n]` up to `edges[n + 1]`
    places: Indexes

    @classmethod
    def of(cls, ranked: Sequence[Confusion], places: Places) -> "Confusions":
        found = [places[each.reference, each.hypothesis] for each in ranked]
        return cls(
            ([each.reference for each in ranked], [each.hypothesis for each in ranked]),
            [each.times for each in ranked],
            [0, *accumulate(map(len, found))],
            np.array([place for each in found for place in each], np.int32),
        )

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, row: int) -> Confusion:
        return Confusion(self.texts[0][row], self.texts[1][row], self.times[row])

    def examples(self, row: int) -> list[int]:
        """The places of one confusion."""
        return list(self.places[self.edges[row] : self.edges[row + 1]].tolist())


class Tables(NamedTuple):
    """The three tables of confusions that the Compare page shows."""

    words: Confusions
    graphemes: Confusions
    marks: Confusions  # the words that differ in tone or diacritics alone


def places_in(comparison: Comparison) -> tuple[Places, Places]:
    """The columns in which each confusion of words, and of graphemes, occurs."""
    words = defaultdict[Confused, list[int]](list)
    graphemes = defaultdict[Confused, list[int]](list)
    for column, pair in zip(*confused(comparison.words), strict=True):
        words[pair].append(column)
    wrong, pairs = confused(comparison.graphemes)
    # A word that has the same slip twice is one example.
    for column, pair in dict.fromkeys(zip(comparison.word_columns[wrong].tolist(), pairs, strict=True)):
        graphemes[pair].append(column)
    return words, graphemes

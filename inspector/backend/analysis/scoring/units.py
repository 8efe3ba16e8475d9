"""Two transcripts as the words or graphemes that are counted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspector.backend.analysis.scoring.alternatives import best_options, first_options
from inspector.backend.analysis.scoring.markup import ScoredWords, mark_quotations, mend_graphemes, read_alternations
from inspector.backend.analysis.scoring.orthography import APOSTROPHES, cut, folded
from inspector.backend.analysis.scoring.pairing import Kept, pair
from inspector.backend.text.characters import GRAPHEME, UNSPACED
from inspector.backend.transcript.build.draft import Pool
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import Indexes, Mask

_LONGEST_WORDS = 4  # graphemes on average; text with longer ones has spaces between phrases only
BY_GRAPHEME = "The script has no spaces between words, so each of its characters counts as a word."


@dataclass(frozen=True, eq=False)
class Side:
    key: Indexes  # the same for units that count as equal
    form: Indexes  # into `written` and `plain`
    group: Indexes
    source: Indexes  # for a word its row in the transcript, and for a grapheme its word among these

    def __len__(self) -> int:
        return len(self.key)

    def take(self, places: Mask) -> "Side":
        return Side(self.key[places], self.form[places], self.group[places], self.source[places])

    def edges(self, groups: int) -> list[int]:
        return list(self.group.searchsorted(np.arange(groups + 1, dtype=np.int32)).tolist())


@dataclass(frozen=True, eq=False)
class Units:
    reference: Side
    hypothesis: Side
    keys: list[str]
    written: list[str]
    plain: list[str]
    names: list[str | None]  # of each group's recording
    warnings: list[str]

    def groups(self) -> Iterator[tuple[slice, slice]]:
        edges = (pairwise(side.edges(len(self.names))) for side in (self.reference, self.hypothesis))
        return ((slice(*one), slice(*other)) for one, other in zip(*edges, strict=True))


def words_of(reference: Transcript, hypothesis: Transcript, keep_punctuation: bool, kept: Kept | None = None) -> Units:
    sides = (reference, hypothesis)
    texts = Pool[str]()
    names, runs, warnings = pair(reference, hypothesis, kept)
    streams = [ScoredWords.of(side, run, texts) for side, run in zip(sides, runs, strict=True)]
    alphabet = "".join(set("".join(texts)))
    by_grapheme = bool(UNSPACED.search(alphabet)) and not _are_spaced(sides, streams)
    for side, stream in zip(sides, streams, strict=True):
        if by_grapheme:
            mend_graphemes(stream, side)
        if "{" in alphabet:
            read_alternations(stream, side)
    if not keep_punctuation and set(APOSTROPHES) & set(alphabet):
        mark_quotations(streams)
    written, plain, counts = cut(list(texts), keep_punctuation, by_grapheme)
    keys = Pool[str]()
    key = keys.numbers(folded("\n".join(plain)).split("\n") if plain else ())
    found = []
    alternations = []
    for stream in streams:
        form, owner, edges = _expanded(stream.text, counts)
        found.append(Side(key[form], form, stream.group[owner], stream.row[owner]))
        alternations.append([(each.group, edges[list(each.bounds)]) for each in stream.alternations])
    heard = found[1].take(first_options(len(found[1]), [bounds.tolist() for _, bounds in alternations[1]]))
    units = Units(found[0], heard, list(keys), written, plain, names, warnings + [BY_GRAPHEME] * by_grapheme)
    return _with_best_options(units, alternations[0]) if alternations[0] else units


def _expanded(items: Indexes, counts: Sequence[int]) -> tuple[Indexes, Indexes, NDArray[np.int64]]:
    """Item `n` stands for `counts[n]` parts, numbered in a row. Gives the parts, their owners and their edges."""
    sizes = np.array(counts, np.int64)
    edges = np.append(0, np.cumsum(sizes[items]))
    owner = np.arange(len(items), dtype=np.int32).repeat(sizes[items])
    parts = ((np.cumsum(sizes) - sizes)[items] - edges[:-1])[owner] + np.arange(len(owner))
    return parts.astype(np.int32), owner, edges


def _are_spaced(sides: Sequence[Transcript], streams: Sequence[ScoredWords]) -> bool:
    """Whether someone has cut both texts into words. An engine's own pieces are not words, and neither are phrases."""
    lengths = np.array([len(GRAPHEME.findall(text)) * bool(UNSPACED.search(text)) for text in streams[0].texts])
    for side, stream in zip(sides, streams, strict=True):
        own = lengths[stream.text][lengths[stream.text] > 0]
        spaced = side.format == "ctm" or len(" ".join(side.segments.texts()).split()) >= len(side.words)
        if len(own) and not (spaced and own.mean() <= _LONGEST_WORDS):
            return False
    return len(sides[0].words) > len(sides[0].segments)


def _with_best_options(units: Units, alternations: list[tuple[int, NDArray[Any]]]) -> Units:
    kept = np.ones(len(units.reference), bool)
    groups = list(units.groups())
    for group, found in groupby(alternations, lambda each: each[0]):
        mine, theirs = groups[group]
        bounds = [(each - mine.start).tolist() for _, each in found]
        kept[mine] = best_options(units.reference.key[mine], bounds, units.hypothesis.key[theirs], units.keys)
    return replace(units, reference=units.reference.take(kept))


def graphemes_of(words: Units) -> Units:
    """One space stands between two words, except beside a script that is written without."""
    keys = Pool[str]()
    letters = Pool[str]()
    spelt = [[" ", *GRAPHEME.findall(text)] for text in words.plain]
    letter = letters.numbers(chain.from_iterable(spelt))
    counts = list(map(len, spelt))
    key = keys.numbers(map(folded, letters))
    unspaced = np.array([bool(UNSPACED.match(each)) for each in letters], bool)

    def side(of: Side) -> Side:
        parts, owner, edges = _expanded(of.form, counts)
        form = letter[parts]
        kept = np.ones(len(parts), bool)
        spaces = edges[:-1]
        kept[spaces] = ~(unspaced[form[spaces - 1]] | unspaced[form[spaces + 1]]) & (np.diff(of.group, prepend=-1) == 0)
        return Side(key[form], form, of.group[owner], owner).take(kept)

    forms = list(letters)
    return Units(side(words.reference), side(words.hypothesis), list(keys), forms, forms, words.names, words.warnings)

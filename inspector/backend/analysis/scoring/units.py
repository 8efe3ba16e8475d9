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
from inspector.backend.analysis.scoring.pairing import Kept, Pairing, pair
from inspector.backend.base.sums import sums_before
from inspector.backend.text.characters import GRAPHEME, UNSPACED
from inspector.backend.transcript.build.draft import Pool
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import Indexes, Mask

_LONGEST_WORDS = 4  # graphemes on average; text with longer ones has spaces between phrases only
_BY_GRAPHEME = "The script has no spaces between words, so each of its characters counts as a word."

_Choice = tuple[int, NDArray[Any]]  # the group of an alternation, and the bounds of its options among the units


@dataclass(frozen=True, eq=False)
class Side:
    """The units of the reference or of the hypothesis, with a place in each array for each unit."""

    key: Indexes  # the same for units that count as equal
    form: Indexes  # into `written` and `plain`
    group: Indexes
    source: Indexes  # for a word its row in the transcript, and for a grapheme its word among these

    def __len__(self) -> int:
        return len(self.key)

    def take(self, places: Mask) -> "Side":
        """Only these units."""
        return Side(self.key[places], self.form[places], self.group[places], self.source[places])

    def edges(self, groups: int) -> list[int]:
        """Where each group starts and, last, the number of units."""
        return list(self.group.searchsorted(np.arange(groups + 1, dtype=np.int32)).tolist())


@dataclass(frozen=True, eq=False)
class Units:
    """Both sides as numbers, and the texts that the numbers stand for."""

    reference: Side
    hypothesis: Side
    keys: list[str]  # the text that each key stands for, with no case
    written: list[str]  # each form as its file has it
    plain: list[str]  # the same without what scoring leaves aside
    names: list[str | None]  # of each group's recording
    warnings: list[str]
    by_grapheme: bool = False  # the script has no spaces, so each of its characters is taken for a word

    @property
    def all_warnings(self) -> list[str]:
        """Those about the pairing, and one about a script without spaces."""
        return [*self.warnings, _BY_GRAPHEME] if self.by_grapheme else list(self.warnings)

    def groups(self) -> Iterator[tuple[slice, slice]]:
        """For each group, its units in the reference and in the hypothesis."""
        edges = (pairwise(side.edges(len(self.names))) for side in (self.reference, self.hypothesis))
        return ((slice(*one), slice(*other)) for one, other in zip(*edges, strict=True))


def words_of(reference: Transcript, hypothesis: Transcript, keep_punctuation: bool, kept: Kept | None = None) -> Units:
    """The words that are counted, by the rules of `orthography`, with each `{ a / b }` decided."""
    return paired_words(reference, hypothesis, keep_punctuation, pair(reference, hypothesis, kept))


def paired_words(reference: Transcript, hypothesis: Transcript, keep_punctuation: bool, pairing: Pairing) -> Units:
    """As `words_of`, for words that are in their groups already."""
    sides = (reference, hypothesis)
    texts = Pool[str]()
    names, runs, warnings = pairing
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
    key = keys.numbers(folded("\n".join(plain)).split("\n") if plain else ())  # one call is far quicker than many

    def side_of(stream: ScoredWords) -> tuple[Side, list[_Choice]]:
        form, owner, edges = _expanded(stream.text, counts)
        choices = [(each.group, edges[list(each.bounds)]) for each in stream.alternations]
        return Side(key[form], form, stream.group[owner], stream.row[owner]), choices

    said, said_choices = side_of(streams[0])
    heard, heard_choices = side_of(streams[1])
    # Only the reference may choose: a hypothesis that hedges is held to its first option.
    heard = heard.take(first_options(len(heard), [bounds.tolist() for _, bounds in heard_choices]))
    units = Units(said, heard, list(keys), written, plain, names, warnings, by_grapheme)
    return _with_best_options(units, said_choices) if said_choices else units


def _expanded(items: Indexes, counts: Sequence[int]) -> tuple[Indexes, Indexes, NDArray[np.int64]]:
    """Each item replaced by its parts, where item `n` has `counts[n]` of them and all parts are numbered in a row.

    Gives the parts, the place in `items` that each comes from, and where each item's parts start. With counts of
    `[2, 1]`, the items `[1, 0]` give `[2, 0, 1]`, `[0, 1, 1]` and `[0, 1, 3]`.
    """
    sizes = np.array(counts, np.int64)
    edges = sums_before(sizes[items])
    owner = np.arange(len(items), dtype=np.int32).repeat(sizes[items])
    first_part = sums_before(sizes)[items]
    place_in_item = np.arange(len(owner)) - edges[owner]
    parts = first_part[owner] + place_in_item
    return parts.astype(np.int32), owner, edges


def _are_spaced(sides: Sequence[Transcript], streams: Sequence[ScoredWords]) -> bool:
    """Whether someone has cut both texts into words. An engine's own pieces are not words, and neither are phrases."""
    lengths = np.array([len(GRAPHEME.findall(text)) if UNSPACED.search(text) else 0 for text in streams[0].texts])
    for side, stream in zip(sides, streams, strict=True):
        own = lengths[stream.text][lengths[stream.text] > 0]
        spaced = side.format == "ctm" or len(" ".join(side.segments.texts()).split()) >= len(side.words)
        if len(own) and not (spaced and own.mean() <= _LONGEST_WORDS):
            return False
    return len(sides[0].words) > len(sides[0].segments)


def _with_best_options(units: Units, alternations: list[_Choice]) -> Units:
    kept = np.ones(len(units.reference), bool)
    groups = list(units.groups())
    for group, found in groupby(alternations, lambda each: each[0]):
        mine, theirs = groups[group]
        bounds = [(each - mine.start).tolist() for _, each in found]
        kept[mine] = best_options(units.reference.key[mine], bounds, units.hypothesis.key[theirs], units.keys)
    return replace(units, reference=units.reference.take(kept))


def graphemes_of(words: Units) -> Units:
    """The same words as graphemes. One space stands between two words, except beside a script without spaces."""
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
        beside_unspaced = unspaced[form[spaces - 1]] | unspaced[form[spaces + 1]]
        opens_group = np.diff(of.group, prepend=-1) != 0
        kept[spaces] = ~(beside_unspaced | opens_group)
        return Side(key[form], form, of.group[owner], owner).take(kept)

    forms = list(letters)
    return Units(side(words.reference), side(words.hypothesis), list(keys), forms, forms, words.names, words.warnings)

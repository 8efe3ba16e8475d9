"""What can only be read across several words: `{ a / b }`, quotations, and letters that an engine cut in two."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, product
from math import prod
from typing import NamedTuple

import numpy as np
import regex

from inspector.backend.analysis.scoring.orthography import APART, APOSTROPHES, edges, folded
from inspector.backend.analysis.scoring.pairing import WordOrder
from inspector.backend.base.errors import InspectorError
from inspector.backend.text.characters import UNSPACED
from inspector.backend.transcript.build.draft import Pool
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import Indexes, Mask

_SIGN = re.compile(r"([{}/])")
_MOST_OPTIONS = 1000
_DEEPEST = 10  # alternations within alternations
_LONGEST_QUOTATION = 60  # words
_CONTINUES = regex.compile(r"[\p{GCB=Extend}\p{GCB=SpacingMark}]")
_JOINS_NEXT = regex.compile(r"\p{ccc=9}")  # a virama
_EDGE_APOSTROPHE = re.compile(rf"^\W*[{APOSTROPHES}]|[{APOSTROPHES}]\W*$")

Part = tuple[int, str]  # a place in the run, and text
Options = list[list[Part]]  # each way to read an alternation; a plain word has one


class Alternation(NamedTuple):
    """Where one `{ a / b }` stands among a side's words."""

    group: int
    bounds: tuple[int, ...]  # option `n` has the words from `bounds[n]` up to `bounds[n + 1]`


@dataclass
class ScoredWords:
    """A side's words. All the options of an alternation stand in a row, until one is chosen."""

    row: Indexes
    group: Indexes
    text: Indexes  # into `texts`, which the two sides share
    texts: Pool[str]
    alternations: list[Alternation] = field(default_factory=list)

    @classmethod
    def of(cls, transcript: Transcript, run: WordOrder, texts: Pool[str]) -> "ScoredWords":
        """A transcript's words in the given order, with their texts added to the pool."""
        labels = transcript.words.labels
        label = transcript.words.label[run.row]
        used = np.flatnonzero(np.bincount(label))
        numbers = np.zeros(len(labels), np.int32)
        numbers[used] = texts.numbers(map(labels.__getitem__, used.tolist()))
        return cls(run.row, run.group, numbers[label], texts)

    def where(self, test: Callable[[str], object]) -> Mask:
        """For each word, whether its text passes a test, which is made once for each different text."""
        return np.fromiter(map(bool, map(test, self.texts)), bool, len(self.texts))[self.text]

    def take(self, places: Indexes | Mask) -> None:
        """Keep only these words."""
        self.row = self.row[places]
        self.group = self.group[places]
        self.text = self.text[places]


def mend_graphemes(stream: ScoredWords, transcript: Transcript) -> None:
    """Join words that are halves of one grapheme. Whisper makes a word of a Thai tone mark."""
    texts = list(stream.texts)
    segment = transcript.words.segment[stream.row]
    continues = stream.where(_CONTINUES.match)
    wants_next = stream.where(lambda text: _JOINS_NEXT.match(text[-1]))
    is_unspaced = stream.where(lambda text: UNSPACED.match(text[-1]))
    joins = (continues[1:] | wants_next[:-1]) & is_unspaced[:-1] & (segment[1:] == segment[:-1])
    kept = np.ones(len(segment), bool)
    whole: dict[int, str] = {}
    for at in np.flatnonzero(joins)[::-1].tolist():
        whole[at] = texts[stream.text[at]] + (whole.pop(at + 1, None) or texts[stream.text[at + 1]])
        kept[at + 1] = False
    stream.text[list(whole)] = stream.texts.numbers(whole.values())
    stream.take(kept)


def read_alternations(stream: ScoredWords, transcript: Transcript) -> None:
    """Replace each `{ a / b }` by the words of all its options, and note their bounds in `alternations`."""
    opens = np.flatnonzero(stream.where(lambda text: "{" in text)).tolist()
    texts = list(stream.texts)
    segment = transcript.words.segment[stream.row].tolist()
    numbers = stream.text.tolist()
    places: list[int] = []
    written: list[int] = []
    done = 0

    def add(parts: Sequence[Part]) -> int:
        """Append an option, and give the place after it."""
        places.extend(place for place, _ in parts)
        written.extend(stream.texts[text] for _, text in parts)
        return len(places)

    for start in opens:
        if start < done:
            continue
        stop = next((at for at in range(start, len(segment)) if segment[at] != segment[start]), len(segment))
        places += range(done, start)
        written += numbers[done:start]
        words = [(at, texts[numbers[at]]) for at in range(start, stop)]
        for options in _Braces(words, transcript.path.name).items():
            bounds = (len(places), *map(add, options))
            if len(options) > 1:
                stream.alternations.append(Alternation(int(stream.group[start]), bounds))
        done = stop
    stream.take(np.array([*places, *range(done, len(segment))], np.int32))
    stream.text = np.array(written + numbers[done:], np.int32)


class _Braces:
    """Reads the `{ a / b }` in one segment. Braces with no slash, or that never close, are only text."""

    def __init__(self, words: list[Part], file_name: str) -> None:
        self._file_name = file_name
        self._parts: list[Part] = []  # the words, cut before and after each brace and slash
        for place, text in words:
            self._parts += [(place, each) for each in _SIGN.split(text) if each.strip()]
        self._closing = self._matching_braces()

    def items(self) -> Iterator[Options]:
        """Each word, or each alternation with its options."""
        return self._items(0, len(self._parts), depth=0)

    def _matching_braces(self) -> dict[int, int]:
        """For the opening brace of each alternation, its closing one."""
        closing: dict[int, int] = {}
        unclosed: list[int] = []
        with_slash: set[int] = set()
        for at, (_, text) in enumerate(self._parts):
            if text == "{":
                unclosed.append(at)
            elif text == "/" and unclosed:
                with_slash.add(unclosed[-1])
            elif text == "}" and unclosed:
                start = unclosed.pop()
                if start in with_slash:
                    closing[start] = at
        return closing

    def _items(self, at: int, stop: int, depth: int) -> Iterator[Options]:
        while at < stop:
            if at in self._closing:
                yield self._options(at + 1, self._closing[at], depth + 1)
                at = self._closing[at] + 1
                continue
            # A word that was cut at signs which turn out to mean nothing is put together again.
            place, text = self._parts[at]
            at += 1
            while at < stop and at not in self._closing:
                next_place, next_text = self._parts[at]
                parts_options = depth > 0 and "/" in (text, next_text)
                if next_place != place or parts_options:
                    break
                text += next_text
                at += 1
            yield [[(place, text)]]

    def _options(self, at: int, stop: int, depth: int) -> Options:
        """Every way to read what stands between two braces, with inner alternations multiplied out."""
        if depth >= _DEEPEST:
            raise self._too_many()
        branches: list[list[Options]] = [[]]
        for item in self._items(at, stop, depth):
            word = item[0][0][1] if len(item) == 1 else ""
            if word == "/":
                branches.append([])
            elif word != "@":  # which stands for no word
                branches[-1].append(item)
        if sum(prod(map(len, branch)) for branch in branches) > _MOST_OPTIONS:
            raise self._too_many()
        return [list(chain(*choice)) for branch in branches for choice in product(*branch)]

    def _too_many(self) -> InspectorError:
        return InspectorError(
            f"{self._file_name} nests too many alternatives in one {{ a / b }}. Write fewer, or side by side."
        )


class _EdgeApostrophe(NamedTuple):
    """A word, and the edge at which it has an apostrophe."""

    word: str
    is_before: bool

    @classmethod
    def of(cls, text: str, is_before: bool) -> "_EdgeApostrophe":
        _, core, _ = edges(text)
        return cls(folded(core), is_before)


def mark_quotations(streams: Sequence[ScoredWords]) -> None:
    """Set apart the apostrophes that open and close a quotation. Any other at a word's edge is a letter, as in `ha'`.

    A word that has the apostrophe somewhere without a partner, on either side, keeps it everywhere.
    """
    texts = list(streams[0].texts)
    letters: set[_EdgeApostrophe] = set()
    quotations = [list(_quotations(stream, texts, letters)) for stream in streams]
    for stream, found in zip(streams, quotations, strict=True):
        for first, last in found:
            opening = _EdgeApostrophe.of(texts[stream.text[first]], is_before=True)
            closing = _EdgeApostrophe.of(texts[stream.text[last]], is_before=False)
            if opening in letters or closing in letters:
                continue
            marked = {at: list(edges(texts[stream.text[at]])) for at in (first, last)}  # which may be one word
            marked[first][0] += APART  # after the punctuation in front
            marked[last][1] += APART  # after the word itself
            stream.text[list(marked)] = stream.texts.numbers(map("".join, marked.values()))


def _quotations(stream: ScoredWords, texts: list[str], letters: set[_EdgeApostrophe]) -> Iterator[tuple[int, int]]:
    """The first and last word of each quotation. Apostrophes that have no partner are added to `letters`."""

    def take_as_letter(at: int, is_before: bool) -> None:
        letters.add(_EdgeApostrophe.of(texts[stream.text[at]], is_before))

    opened = None
    for at in np.flatnonzero(stream.where(_EDGE_APOSTROPHE.search)).tolist():
        before, core, after = edges(texts[stream.text[at]])
        opens = bool(core) and before.endswith(("'", "‘"))
        closes = bool(core) and ("'" in after or "’" in after)
        if opened is not None:
            is_out_of_reach = at - opened > _LONGEST_QUOTATION or stream.group[at] != stream.group[opened]
            if opens or is_out_of_reach:
                take_as_letter(opened, is_before=True)
                opened = None
        if opens:
            opened = at
        if closes and opened is not None:
            yield opened, at
            opened = None
        elif closes and after[0] in APOSTROPHES:
            take_as_letter(at, is_before=False)
    if opened is not None:
        take_as_letter(opened, is_before=True)

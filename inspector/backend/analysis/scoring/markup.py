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
_LONGEST_QUOTATION = 60  # words
_CONTINUES = regex.compile(r"[\p{GCB=Extend}\p{GCB=SpacingMark}]")
_JOINS_NEXT = regex.compile(r"\p{ccc=9}")
_EDGE_APOSTROPHE = re.compile(rf"^\W*[{APOSTROPHES}]|[{APOSTROPHES}]\W*$")

Part = tuple[int, str]  # a place in the run, and text


class Alternation(NamedTuple):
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
        labels = transcript.words.labels
        label = transcript.words.label[run.row]
        used = np.flatnonzero(np.bincount(label))
        numbers = np.zeros(len(labels), np.int32)
        numbers[used] = texts.numbers(map(labels.__getitem__, used.tolist()))
        return cls(run.row, run.group, numbers[label], texts)

    def where(self, test: Callable[[str], object]) -> Mask:
        return np.fromiter(map(bool, map(test, self.texts)), bool, len(self.texts))[self.text]

    def take(self, places: Indexes | Mask) -> None:
        self.row = self.row[places]
        self.group = self.group[places]
        self.text = self.text[places]


def mend_graphemes(stream: ScoredWords, transcript: Transcript) -> None:
    """Whisper makes a word of a Thai tone mark."""
    texts = list(stream.texts)
    segment = transcript.words.segment[stream.row]
    joins = stream.where(_CONTINUES.match)[1:] | stream.where(lambda text: _JOINS_NEXT.match(text[-1]))[:-1]
    joins &= stream.where(lambda text: UNSPACED.match(text[-1]))[:-1] & (segment[1:] == segment[:-1])
    kept = np.ones(len(segment), bool)
    whole: dict[int, str] = {}
    for at in np.flatnonzero(joins)[::-1].tolist():
        whole[at] = texts[stream.text[at]] + (whole.pop(at + 1, None) or texts[stream.text[at + 1]])
        kept[at + 1] = False
    stream.text[list(whole)] = stream.texts.numbers(whole.values())
    stream.take(kept)


def read_alternations(stream: ScoredWords, transcript: Transcript) -> None:
    opens = np.flatnonzero(stream.where(lambda text: "{" in text)).tolist()
    texts = list(stream.texts)
    segment = transcript.words.segment[stream.row].tolist()
    numbers = stream.text.tolist()
    places: list[int] = []
    written: list[int] = []
    done = 0

    def add(parts: Sequence[Part]) -> int:
        places.extend(place for place, _ in parts)
        written.extend(stream.texts[text] for _, text in parts)
        return len(places)

    for start in opens:
        if start < done:
            continue
        stop = next((at for at in range(start, len(segment)) if segment[at] != segment[start]), len(segment))
        places += range(done, start)
        written += numbers[done:start]
        for options in _items([(at, texts[numbers[at]]) for at in range(start, stop)], transcript):
            bounds = (len(places), *map(add, options))
            if len(options) > 1:
                stream.alternations.append(Alternation(int(stream.group[start]), bounds))
        done = stop
    stream.take(np.array([*places, *range(done, len(segment))], np.int32))
    stream.text = np.array(written + numbers[done:], np.int32)


def _items(words: list[Part], transcript: Transcript) -> Iterator[list[list[Part]]]:
    """Each word, or each alternation with its options. Braces with no slash, or that never close, are only text."""
    signs = [(place, each) for place, text in words for each in _SIGN.split(text) if each.strip()]
    closes: dict[int, int] = {}
    open: list[int] = []
    slashed: set[int] = set()
    for at, (_, text) in enumerate(signs):
        if text == "{":
            open.append(at)
        elif text == "/" and open:
            slashed.add(open[-1])
        elif text == "}" and open and (start := open.pop()) in slashed:
            closes[start] = at

    def items(at: int, stop: int, depth: int) -> Iterator[list[list[Part]]]:
        while at < stop:
            (place, text), at = signs[at], at + 1
            if at - 1 in closes:
                yield options(at, closes[at - 1], depth + 1)
                at = closes[at - 1] + 1
                continue
            while (
                at < stop and at not in closes and signs[at][0] == place and not (depth and "/" in (text, signs[at][1]))
            ):
                text = text + signs[at][1]
                at = at + 1
            yield [[(place, text)]]

    def options(at: int, stop: int, depth: int) -> list[list[Part]]:
        rows: list[list[list[list[Part]]]] = [[]]
        for item in items(at, stop, depth) if depth < 10 else ():
            sign = item[0][0][1] if len(item) == 1 else ""
            if sign == "/":
                rows.append([])
            elif sign != "@":
                rows[-1].append(item)
        if depth >= 10 or sum(prod(map(len, row)) for row in rows) > _MOST_OPTIONS:
            raise InspectorError(
                f"{transcript.path.name} nests too many alternatives in one {{ a / b }}. Write fewer, or side by side."
            )
        return [list(chain(*choice)) for row in rows for choice in product(*row)]

    return items(0, len(signs), 0)


def mark_quotations(streams: Sequence[ScoredWords]) -> None:
    """An apostrophe at a word's edge is a letter, as in `ha'`, unless it opens or closes a quotation.

    A word that has the apostrophe somewhere without a partner, on either side, keeps it everywhere.
    """
    texts = list(streams[0].texts)
    letters: set[str] = set()
    pairs = [list(_quotations(stream, texts, letters)) for stream in streams]
    for stream, found in zip(streams, pairs, strict=True):
        for first, last in found:
            if not {_spelt(texts[stream.text[first]], 0), _spelt(texts[stream.text[last]], 1)} & letters:
                new = {at: list(edges(texts[stream.text[at]])) for at in (first, last)}
                new[first][0] += APART
                new[last][1] += APART
                stream.text[list(new)] = stream.texts.numbers(map("".join, new.values()))


def _spelt(text: str, side: int) -> str:
    return f"{side}{folded(edges(text)[1])}"


def _quotations(stream: ScoredWords, texts: list[str], letters: set[str]) -> Iterator[tuple[int, int]]:
    opened = None
    for at in np.flatnonzero(stream.where(_EDGE_APOSTROPHE.search)).tolist():
        before, core, after = edges(text := texts[stream.text[at]])
        opens = bool(core) and before.endswith(("'", "‘"))
        closes = bool(core) and ("'" in after or "’" in after)
        if opened is not None and (
            opens or at - opened > _LONGEST_QUOTATION or stream.group[at] != stream.group[opened]
        ):
            letters.add(_spelt(texts[stream.text[opened]], 0))
            opened = None
        opened = at if opens else opened
        if closes and opened is not None:
            yield opened, at
            opened = None
        elif closes and after[0] in APOSTROPHES:
            letters.add(_spelt(text, 1))
    if opened is not None:
        letters.add(_spelt(texts[stream.text[opened]], 0))

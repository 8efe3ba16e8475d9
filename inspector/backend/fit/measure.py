"""How well one tokenizer writes a sample."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from inspector.backend.base import progress
from inspector.backend.fit.sample import Sample
from inspector.backend.text.characters import code_point, visible
from inspector.backend.text.wording import counted, listed
from inspector.backend.tokenizer.base import PieceKind, Tokenizer

MOST_COLLAPSES = 500
_MOST_PER_COLLAPSE = 12
_BATCH = 5000  # words encoded between reports of progress
_NORMALISED_WORDS = 2000  # the commonest that have two forms


class Fate(StrEnum):
    """From best to worst."""

    WHOLE = "whole"
    SPLIT = "split"
    BYTES = "bytes"
    REWRITTEN = "rewritten"
    DROPPED = "dropped"
    UNKNOWN = "unknown"


class LetterFit(NamedTuple):
    """What a tokenizer makes of one letter."""

    fate: Fate
    ids: tuple[int, ...]
    becomes: str  # what the round trip gives
    is_lost: bool  # more than its case or its Unicode form

    def describe(self) -> str:
        if self.fate is Fate.REWRITTEN:
            rewritten = f"rewritten to \u2068{visible(self.becomes)}\u2069"
            return rewritten if self.is_lost else f"{rewritten} (same letter)"
        counts = {Fate.SPLIT: f"split in {len(self.ids)}", Fate.BYTES: f"bytes only ({len(self.ids)})"}
        return counts.get(self.fate, self.fate.value)


class Collapse(NamedTuple):
    """Different spellings that the model cannot tell apart."""

    level: str  # grapheme or word
    forms: tuple[str, ...]
    more: int  # further forms, not listed
    ids: tuple[int, ...]
    cause: str  # unknown, rewritten or case
    attested: bool  # at least two of the forms are in the sample
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Fit:
    tokenizer: str
    tokens_per_word: float
    tokens_per_grapheme: float
    unknown_share: float  # of the tokens
    round_trip_share: float  # of the words
    letters: dict[str, LetterFit]
    collapses: list[Collapse]
    words_with_two_forms: int  # that are spelt differently in NFC and NFD
    words_whose_ids_differ: int
    normalisation: str
    verdict: str


class _Writer:
    """Encodes a word as it would stand in running text, after a space."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        if tokenizer.is_sampling:
            tokenizer = tokenizer.with_options(sp_model_kwargs={})
        self.tokenizer = tokenizer
        self.unknown = tokenizer.unknown_ids
        first = tokenizer.encode("a").ids[:1]
        self._lead = "" if first and tokenizer.piece_bytes(first[0]).startswith(b" ") else " "
        self._known: dict[str, tuple[int, ...]] = {}

    def prepare(self, words: list[str]) -> None:
        found = self.tokenizer.ids_of_each([self._lead + word for word in words])
        self._known.update(zip(words, map(tuple, found), strict=True))

    def ids(self, word: str) -> tuple[int, ...]:
        if word not in self._known:
            self.prepare([word])
        return self._known[word]

    def decoded(self, ids: Iterable[int]) -> str:
        return self.tokenizer.decode_labels(ids).strip(" ")

    def letter(self, letter: str, example: str | None) -> LetterFit:
        tokenizer = self.tokenizer
        ids = tuple(id for id in tokenizer.encode(letter).ids if tokenizer.piece_bytes(id) != b" ")
        becomes = self.decoded(ids)
        if self.unknown.intersection(ids) and example and self.decoded(self.ids(example)) == example:
            # WordPiece may know a letter only inside a word.
            found = tokenizer.encode(example)
            at = example.find(letter)
            spans = zip(found.ids, found.offsets, strict=True)
            ids = tuple(id for id, (a, b) in spans if a < at + len(letter) and at < b)
            becomes = letter
        if self.unknown.intersection(ids):
            return LetterFit(Fate.UNKNOWN, ids, becomes, True)
        if not becomes:
            return LetterFit(Fate.DROPPED, ids, "", not letter.isspace())
        if becomes != letter:
            return LetterFit(Fate.REWRITTEN, ids, becomes, _plain(becomes) != _plain(letter))
        in_bytes = any(tokenizer.piece_kind(id) is PieceKind.BYTE for id in ids)
        return LetterFit(Fate.BYTES if in_bytes else Fate.SPLIT if len(ids) > 1 else Fate.WHOLE, ids, letter, False)


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _plain(text: str) -> str:
    return _nfc(text.casefold())


def measure(tokenizer: Tokenizer, sample: Sample) -> Fit:
    writer = _Writer(tokenizer)
    tokens = unknown = survived = 0
    changed: dict[str, str] = {}
    spellings = list(sample.words)
    for number, (word, count) in enumerate(sample.words.items()):
        if number % _BATCH == 0:
            if number:
                progress.report(f"Trying the sample in {tokenizer.name}", number / len(spellings))
            writer.prepare(spellings[number : number + _BATCH])
        ids = writer.ids(word)
        tokens += len(ids) * count
        unknown += sum(map(writer.unknown.__contains__, ids)) * count
        if (decoded := writer.decoded(ids)) == word or _nfc(decoded) == _nfc(word):
            survived += count
        else:
            changed[word] = decoded
    letters = {letter: writer.letter(letter, sample.example.get(letter)) for letter, _ in sample.letters.most_common()}
    collapses = _collapses(writer, sample, letters, changed)
    two_forms, differ, normalisation = _normalisation(writer, sample)
    words = sample.words.total()
    rates = tokens / words, tokens / sample.letters_in_words, unknown / max(tokens, 1), survived / words
    verdict = _verdict(writer, sample, letters, rates[3], rates[1])
    return Fit(tokenizer.name, *rates, letters, collapses, two_forms, differ, normalisation, verdict)


def _collapses(
    writer: _Writer, sample: Sample, letters: dict[str, LetterFit], changed: dict[str, str]
) -> list[Collapse]:
    """A spelling that is rewritten collapses with what it becomes, whether or not the sample has that too."""
    by_letter: defaultdict[tuple[int, ...], dict[str, str]] = defaultdict(dict)
    by_word: defaultdict[tuple[int, ...], dict[str, str]] = defaultdict(dict)
    for letter, fit in letters.items():
        if not letter.isspace():
            by_letter[fit.ids].setdefault(_nfc(letter), letter)
    for word, _ in sample.words.most_common() if sample.kind != "alphabet" else ():
        by_word[writer.ids(word)].setdefault(_nfc(word), word)
    found = []
    for level, groups in (("grapheme", by_letter), ("word", by_word)):
        room = MOST_COLLAPSES  # for those whose second form is not in the sample, each of which costs an encoding
        for ids, spellings in groups.items():
            forms = list(spellings.values())
            unknown = bool(writer.unknown.intersection(ids))
            becomes = letters[forms[0]].becomes if level == "grapheme" else changed.get(forms[0], forms[0])
            attested = len(forms) > 1
            if not attested:
                if (
                    unknown
                    or not room
                    or becomes in ("", forms[0])
                    or _plain(becomes) == _plain(forms[0])
                    or writer.ids(becomes) != writer.ids(forms[0])
                ):
                    continue
                forms.append(becomes)
                room -= 1
            cause = (
                "unknown"
                if unknown
                else "case"
                if len(set(map(_plain, forms))) == 1
                else "rewritten"
                if ids
                else "dropped"
            )
            shown = tuple(forms[:_MOST_PER_COLLAPSE])
            examples = tuple(
                sample.example[each] for each in shown if level == "grapheme" and sample.example.get(each, each) != each
            )
            found.append(Collapse(level, shown, len(forms) - len(shown), ids, cause, attested, examples))
    found.sort(key=lambda each: (each.cause == "case", not each.attested, each.level == "word"))
    return found[:MOST_COLLAPSES]


def _normalisation(writer: _Writer, sample: Sample) -> tuple[int, int, str]:
    pairs = ((_nfc(word), unicodedata.normalize("NFD", word)) for word, _ in sample.words.most_common())
    forms = list(dict.fromkeys(islice((pair for pair in pairs if pair[0] != pair[1]), _NORMALISED_WORDS)))
    writer.prepare([form for pair in forms for form in pair])
    differ = [composed for composed, decomposed in forms if writer.ids(composed) != writer.ids(decomposed)]
    if not forms:
        return 0, 0, "The sample has no accents that can be typed in two ways (NFC and NFD)."
    if not differ:
        return len(forms), 0, "Composed and decomposed accents (NFC and NFD) get the same ids."
    words = f"{len(differ):,} of {counted(len(forms), 'accented word')}"
    return (
        len(forms),
        len(differ),
        f"Composed and decomposed accents (NFC and NFD) get different ids in {words}, such as "
        f"\u2068{differ[0][:30]}\u2069.",
    )


def percent(share: float) -> str:
    """Never rounded to all or none."""
    return "<0.1%" if 0 < share < 0.001 else ">99.9%" if 0.999 < share < 1 else f"{share:.1%}".replace(".0%", "%")


def _named(letter: str) -> str:
    """A lone hyphen or quotation mark would be lost in the sentence."""
    shown = f"\u2068{visible(letter)}\u2069"
    return f"{shown} ({code_point(letter)})" if len(letter) == 1 and unicodedata.category(letter)[0] == "P" else shown


def _verdict(
    writer: _Writer, sample: Sample, letters: dict[str, LetterFit], survived: float, per_grapheme: float
) -> str:
    """About the letters of words. Lost punctuation shows in the table only."""
    name = writer.tokenizer.name
    lost = {
        letter: fit
        for letter, fit in letters.items()
        if fit.is_lost and (letter in sample.example or not sample.letters[letter])
    }

    def some(*fates: Fate) -> str:
        return listed((_named(each) for each, fit in lost.items() if fit.fate in fates), most=4)

    unit = "letters" if sample.kind == "alphabet" else "phrases" if sample.is_unspaced else "words"
    changed = f"{percent(1 - survived)} of the {unit} come back changed"
    if lost:
        faults = (
            ("has no token for", some(Fate.UNKNOWN)),
            ("drops", some(Fate.DROPPED)),
            ("rewrites", some(Fate.REWRITTEN)),
        )
        said = ", and ".join(f"{verb} {which}" for verb, which in faults if which)
        raised = [each for each in lost if not writer.unknown.intersection(writer.ids(each.upper()))]
        hint = (
            " (it knows capitals only, so switch on its option do_lower_case)"
            if "a" in raised and "do_lower_case" in writer.tokenizer.options
            else ""
        )
        what = "all of this" if survived >= 0.5 else "this"
        return f"{name} cannot write {what}: it {said}{hint}, so {changed}."
    if survived < 1:
        return f"{name} has every letter, but changes case or spacing, so {changed}."
    in_bytes = sum(count for letter, count in sample.letters.items() if letters[letter].fate is Fate.BYTES)
    cost = f"{per_grapheme:.2f} tokens for each grapheme"
    if in_bytes:
        share = percent(in_bytes / sample.letters.total())
        return f"{name} loses nothing, but must spell {share} of the graphemes in raw bytes, and needs {cost}."
    return f"{name} writes all of this with nothing lost, using {cost}."

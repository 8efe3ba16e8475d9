"""How well one tokenizer writes a sample."""

import heapq
from dataclasses import dataclass

from inspector.backend.base import progress
from inspector.backend.fit.collapses import Collapse, find_collapses
from inspector.backend.fit.label_lengths import LongLabels
from inspector.backend.fit.sample import Sample
from inspector.backend.fit.unicode_forms import Form, FormFit, compare_forms, try_form
from inspector.backend.fit.verdict import Measured, verdict
from inspector.backend.fit.verdict import percent as percent
from inspector.backend.fit.writer import Fate as Fate
from inspector.backend.fit.writer import LetterFit as LetterFit
from inspector.backend.fit.writer import WordFit, Writer
from inspector.backend.text.characters import nfc
from inspector.backend.tokenizer.base import Tokenizer

MOST_WORST_WORDS = 100
_BATCH = 5000  # words encoded between reports of progress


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
    forms: tuple[FormFit, ...] = ()
    worst_words: tuple[WordFit, ...] = ()
    long_labels: LongLabels = LongLabels()  # noqa: RUF009 (a tuple)

    @property
    def remarks(self) -> str:
        """The sentences that follow the verdict."""
        return f"{self.long_labels.sentence} {self.normalisation}".strip()


def measure(tokenizer: Tokenizer, sample: Sample, forms: tuple[Form, ...] = ("NFC", "NFD")) -> Fit:
    """`forms` are the Unicode forms in which the text may reach the tokenizer."""
    writer = Writer(tokenizer)
    tokens = unknown = survived = 0
    changed: dict[str, str] = {}
    lost_words = []
    spellings = list(sample.words)
    for number, (word, count) in enumerate(sample.words.items()):
        if number % _BATCH == 0:
            if number:
                progress.report(f"Trying the sample in {tokenizer.name}", number / len(spellings))
            writer.prepare(spellings[number : number + _BATCH])
        ids = writer.ids(word)
        got = writer.word(word, count)
        tokens += len(ids) * count
        unknown += sum(map(writer.unknown.__contains__, ids)) * count
        if got.becomes == word or nfc(got.becomes) == nfc(word):
            survived += count
        else:
            changed[word] = got.becomes
        if got.is_lost:
            lost_words.append(got)
    lost_words.sort(key=lambda each: -each.occurrences)
    letters = {letter: writer.letter(letter, sample.example.get(letter)) for letter, _ in sample.letters.most_common()}
    in_forms = [try_form(writer, sample, form) for form in forms]
    words = sample.words.total()
    found = Measured(letters, lost_words, in_forms, survived / words, tokens / sample.letters_in_words)
    two_forms, differ, normalisation = compare_forms(writer, sample)
    return Fit(
        tokenizer.name,
        tokens_per_word=tokens / words,
        tokens_per_grapheme=found.per_grapheme,
        unknown_share=unknown / max(tokens, 1),
        round_trip_share=found.survived,
        letters=letters,
        collapses=find_collapses(writer, sample, letters, changed),
        words_with_two_forms=two_forms,
        words_whose_ids_differ=differ,
        normalisation=normalisation,
        verdict=verdict(writer, sample, found),
        forms=tuple(in_forms),
        worst_words=_worst_words(writer, sample, lost_words),
    )


def _worst_words(writer: Writer, sample: Sample, lost_words: list[WordFit]) -> tuple[WordFit, ...]:
    """The commonest that are lost, and then those that take the most tokens."""
    worst = {each.word: each for each in lost_words[:MOST_WORST_WORDS]}
    split = (word for word in sample.words if word not in worst and len(writer.ids(word)) > 1)
    room = MOST_WORST_WORDS - len(worst)
    longest = heapq.nlargest(room, split, key=lambda word: (len(writer.ids(word)), sample.words[word]))
    return *worst.values(), *(writer.word(word, sample.words[word]) for word in longest)

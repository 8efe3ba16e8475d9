"""A sentence to listen to, and its text as the model's tokens."""

import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import regex

from inspector.backend.model.whisper import Whisper
from inspector.backend.text.characters import spans_in
from inspector.backend.transcript.model import Transcript

_SPOKEN = regex.compile(r"[\p{L}\p{M}\p{N}\p{Sk}\p{Co}]")  # the last two hold tone letters and a project's own
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー、。！？「」]"
)


class Sentence(NamedTuple):
    """Words that were said between two times, in microseconds on the transcript's clock."""

    words: tuple[str, ...]
    start_us: int
    end_us: int
    text: str | None = None  # shows which words have a space between them; without it, their script says

    @classmethod
    def of(cls, transcript: Transcript, segment: int) -> "Sentence":
        """One of a transcript's segments. An untimed one has no length."""
        segments = transcript.segments
        words = tuple(map(transcript.words.text, transcript.words_of(segment)))
        return cls(words, int(segments.start[segment]), int(segments.end[segment]), segments.text(segment))

    def spaces(self) -> list[bool]:
        """For each word, whether a space comes before it. The first has none."""
        if self.text is not None:
            return [self.text[start - 1 : start].isspace() for start, _ in spans_in(self.text, self.words)]
        pairs = zip(("", *self.words), self.words, strict=False)
        return [bool(one) and not (_UNSPACED.match(one[-1]) and _UNSPACED.match(other)) for one, other in pairs]


class Spelling(NamedTuple):
    """A sentence as tokens. In a script without spaces, two words may share one."""

    tokens: list[int]
    of_word: list[range]  # for each word, the places of its tokens
    is_spoken: list[bool]  # for each token; not so for punctuation
    is_whole: list[bool]  # for each token, whether it starts a character


def spelt(model: Whisper, words: Sequence[str], spaces: Sequence[bool], with_capital: bool) -> Spelling:
    """The tokens for words, in the form that the model is used to. `spaces` says which have a space before them."""
    is_shouted = sum(map(str.isupper, words)) > 1 and " ".join(words).isupper()  # as CTC models write
    text = ""
    ends: list[int] = []
    for word, has_space in zip(words, spaces, strict=True):
        usual = unicodedata.normalize("NFC", " ".join((word.lower() if is_shouted else word).split()))
        if with_capital and not ends:
            usual = usual[:1].title() + usual[1:]
        text += " " * has_space + usual.replace("<|", "< ")  # text that looks like a control token stays text
        ends.append(len(text))
    encoding = model.tokenizer.encode(text)
    places: list[list[int]] = [[] for _ in words]
    for place, (start, end) in enumerate(encoding.offsets):
        first = min(bisect_right(ends, start), len(words) - 1)
        for word_number in range(first, max(first, bisect_right(ends, end - 1)) + 1):
            places[word_number].append(place)
    return Spelling(
        tokens=model.rows_of(encoding.pieces),
        of_word=[range(each[0], each[-1] + 1) if each else range(0) for each in places],
        is_spoken=[bool(_SPOKEN.search(text, start, end)) for start, end in encoding.offsets],
        is_whole=[not _continues(model.tokenizer.piece_bytes(id)) for id in encoding.ids],
    )


def _continues(data: bytes) -> bool:
    return bool(data) and data[0] >> 6 == 0b10

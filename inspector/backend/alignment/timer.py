"""What times the words of a segment: the sound alone, a model that listens, or a recogniser's logits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

Span = tuple[int, int]  # a start and an end, in microseconds on the transcript's clock


class Utterance(NamedTuple):
    """Words that were said in this order, somewhere between two times."""

    words: tuple[str, ...]
    start_us: int
    end_us: int


class WordTimer(Protocol):
    """Something that can tell when each word of an utterance was said.

    It need not be careful about edges or order: `fitting.py` keeps its times between those that must not move.
    """

    # Whether it knows the words that it hears. If so, its times are also taken in place of the recogniser's.
    recognises: bool

    def time_words(self, utterances: Sequence[Utterance]) -> Iterator[Sequence[Span] | None]:
        """For each utterance in turn, a span for each of its words, or None if it cannot tell."""
        ...

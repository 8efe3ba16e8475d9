"""Laying tokens over sound, in as many passes as the model's 30 seconds and its decoder's length need."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from inspector.backend.model.sentence import Spelling
from inspector.backend.model.whisper import MOST_TOKENS, Aligned, Sound
from inspector.backend.transcript.tiers import SECOND, Floats, Times

WINDOW_US = 30 * SECOND
_SURPLUS = 1.3  # a pass gets this much more than its even share of the text, in case the speech is quick there
_TRUSTED = 0.7  # the part of a pass that is kept. Tokens that lie beyond its sound pile up in the rest


class Pass(NamedTuple):
    """Some of a sentence's tokens, as the model heard them in one stretch of sound."""

    sound: Sound
    places: range  # of the tokens
    edges: Times  # on the transcript's clock: where each starts and, last, where the last ends
    probabilities: Floats


def passes(
    spelling: Spelling,
    start_us: int,
    end_us: int,
    listen: Callable[[int, int], Sound],
    align: Callable[[Sound, list[int]], Aligned],
) -> Iterator[Pass]:
    """Passes that together hold each token once. Each begins where the one before was still sure."""
    count = len(spelling.tokens)
    first = 0
    while first < count:
        left = count - first
        room = end_us - start_us
        is_last = left <= MOST_TOKENS and room <= WINDOW_US
        length = room if is_last else min(WINDOW_US, room, round(room * MOST_TOKENS / _SURPLUS / left))
        share = left if is_last else int(np.ceil(_SURPLUS * left * length / max(room, 1))) + 2
        stop = first + min(share if room else left, left, MOST_TOKENS)
        sound = listen(start_us, start_us + length)
        edges, probabilities = align(sound, spelling.tokens[first:stop])
        edges = np.minimum(edges, length)
        kept = left if is_last else _trusted(spelling, first, edges, length)
        yield Pass(sound, range(first, first + kept), start_us + edges[: kept + 1], probabilities[:kept])
        first += kept
        start_us += int(edges[kept])


def _trusted(spelling: Spelling, first: int, edges: Times, length: int) -> int:
    """How many tokens of a pass to keep: at least one, and if possible up to the start of a word."""
    early = max(int(edges.searchsorted(length * _TRUSTED, "right")) - 1, 1)
    if first + early == len(spelling.tokens):
        return early
    word_starts = {each.start for each in spelling.of_word if first < each.start <= first + early}
    whole = [place for place in range(first + 1, first + early + 1) if spelling.is_whole[place]]
    return max(word_starts.intersection(whole) or whole or [first + early]) - first

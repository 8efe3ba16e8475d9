"""Times for retyped words, from the letters that they share with the words that they replace.

Say that "mikuni", a pause and "wasi" become "mi khuni wasipi". The runs "mik", "uni" and "wasi" are found in both, and
keep their times. Other letters share the time between those, not counting the pause, which no word then straddles.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein

from inspector.backend.corrections.edits.old_letters import OldLetters, old_letters, sounded
from inspector.backend.corrections.entries import EntryWord
from inspector.backend.text.characters import UNSPACED
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND, Floats, Mask

Span = tuple[int, int]

_PAUSE = SECOND * 15 // 100  # a shorter gap may be the closure of a stop
_ALIKE = 0.5
_SHORTEST_RUN = 3  # letters; any two sentences share shorter runs by chance


def is_respelling(gone: Sequence[EntryWord], texts: Sequence[str]) -> bool:
    """Whether each new word stands for one old word, and so takes its times."""
    if len(gone) != len(texts):
        return False
    if len(gone) == 1 or any(word.timing == "edited" for word in gone):
        return True
    old = [sounded(word.text) for word in gone]
    new = [sounded(text) for text in texts]
    only_spaces_moved = old != new and "".join(old) == "".join(new)
    return not only_spaces_moved and all(
        Indel.normalized_similarity(*pair) >= _ALIKE for pair in zip(old, new, strict=True)
    )


def respelt(word: EntryWord, text: str) -> EntryWord:
    """A new word at the very times of an old one."""
    same_sound = letters(word.text) == letters(text) or word.timing == "edited"
    return EntryWord(text, word.start_us, word.end_us, word.timing if same_sound else "estimated")


def are_in_order(words: Sequence[EntryWord]) -> bool:
    """Whether the words follow one another, and take some time. A recogniser's need not."""
    times = [time for word in words for time in (word.start_us, word.end_us)]
    return times == sorted(times) and any(word.end_us > word.start_us for word in words)


def matched_spans(gone: Sequence[EntryWord], texts: Sequence[str], source: Transcript) -> list[Span]:
    """A span for each new word, in order, within the time of the old ones. One that was only added has no length."""
    old = old_letters(gone, source)
    new = [sounded(text) for text in texts]
    starts, ends, is_matched = _letter_times(old, "".join(new))
    breaks = _breaks(gone, old)

    spans = []
    for first, stop in pairwise(accumulate(map(len, new), initial=0)):
        start, end = float(starts[first]), float(ends[stop - 1])
        if len(texts) > 1:
            shared = np.flatnonzero(is_matched[first:stop]) + first
            core = (starts[shared[0]], ends[shared[-1]]) if len(shared) else ((start + end) / 2,) * 2
            start, end = _between_breaks(start, end, core, breaks)
        spans.append((start, end))
    return _on_the_recording(spans, gone, old.word_edges)


def _letter_times(old: OldLetters, new: str) -> tuple[Floats, Floats, Mask]:
    """Each new letter's start and end on the old letters' clock, and whether it is one of them."""
    starts, ends = np.zeros((2, len(new)))
    is_matched = np.zeros(len(new), bool)
    shortest = 1 if UNSPACED.search(new) else min(_SHORTEST_RUN, len(new), len(old.text))
    *blocks, closing = Levenshtein.opcodes(old.text, new).as_matching_blocks()
    old_at = new_at = 0
    for a, b, size in [*(block for block in blocks if block.size >= shortest), closing]:
        shares = np.linspace(old.edges[old_at], old.edges[a], b - new_at + 1)
        starts[new_at:b], ends[new_at:b] = shares[:-1], shares[1:]
        starts[b : b + size], ends[b : b + size] = old.edges[a : a + size], old.edges[a + 1 : a + size + 1]
        is_matched[b : b + size] = True
        old_at, new_at = a + size, b + size
    return starts, ends, is_matched


def _breaks(gone: Sequence[EntryWord], old: OldLetters) -> Floats:
    """The moments that a new word should not straddle: the two ends, the pauses, and the edges that the user set."""
    inner = (b.start_us - a.end_us >= _PAUSE or "edited" in (a.timing, b.timing) for a, b in pairwise(gone))
    return np.compress([True, *inner, True], old.word_edges)


def _between_breaks(start: float, end: float, core: tuple[float, ...], breaks: Floats) -> tuple[float, float]:
    """A word's span, cut off at the nearest breaks around the part of it that is sure."""
    before = int(breaks.searchsorted(core[0], "right")) - 1
    after = min(max(int(breaks.searchsorted(core[1])), before + 1), len(breaks) - 1)
    return max(start, breaks[before]), min(end, breaks[after])


def _on_the_recording(spans: list[tuple[float, float]], gone: Sequence[EntryWord], edges: Floats) -> list[Span]:
    """The spans in real time. What is left of an old word goes to the new word that has the part beside it."""
    # Times are whole microseconds, so half of one allows for rounding.
    with_length = [at for at, (start, end) in enumerate(spans) if end - start >= 1]
    found = {}
    for before, at, after in zip([None, *with_length], with_length, [*with_length[1:], None], strict=False):
        start, end = spans[at]
        first = int(edges.searchsorted(start + 0.5, "right")) - 1
        last = int(edges.searchsorted(end - 0.5, "left")) - 1
        opens_word = before is None or spans[before][1] <= edges[first] + 0.5
        next_start = edges[-1] if after is None else spans[after][0]
        closes_word = next_start >= edges[last + 1] - 0.5
        found[at] = (
            gone[first].start_us + (0 if opens_word else _whole_ms(start - edges[first])),
            gone[last].end_us if closes_word else gone[last].start_us + _whole_ms(next_start - edges[last]),
        )
    result = [(gone[0].start_us, gone[0].start_us)]
    for at in range(len(spans)):
        result.append(found.get(at, (result[-1][1], result[-1][1])))
    return result[1:]


def _whole_ms(length: float) -> int:
    return max(int(length + 0.5) // 1000 * 1000, 0)

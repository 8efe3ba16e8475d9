"""The times of tokens whose words were aligned anew. Only estimates follow: they were shares of the word to begin with.

Under an edge that the user moved they stay, and so still show where the recogniser had the word.
"""

from dataclasses import replace

import numpy as np

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.transcript.tiers import NO_ROW, Floats, Indexes, Timing, Tokens


def with_their_words(transcript: Corrected, tokens: Tokens, near: range) -> Tokens:
    """The tokens, which are linked to the transcript's words, with new times for those of the rows `near`."""
    source = transcript.source
    part = slice(near.start, near.stop)
    start = source.tokens.start[part].copy()
    end = source.tokens.end[part].copy()

    at = np.flatnonzero((tokens.word[part] != NO_ROW) & (tokens.timing[part] == Timing.ESTIMATED))
    words, old_words = transcript.words, source.words
    now, then = tokens.word[part][at], source.tokens.word[part][at]
    has_moved = (words.start[now] != old_words.start[then]) | (words.end[now] != old_words.end[then])
    has_moved &= (words.timing[now] == Timing.ESTIMATED) & (old_words.timing[then] != Timing.NONE)
    at, now, then = at[has_moved], now[has_moved], then[has_moved]

    old_length = old_words.end[then] - old_words.start[then]
    length = words.end[now] - words.start[now]
    for times, equal_share in zip((start, end), _equal_shares(then), strict=True):
        share = np.where(old_length > 0, (times[at] - old_words.start[then]) / np.maximum(old_length, 1), equal_share)
        times[at] = words.start[now] + np.rint(share.clip(0, 1) * length).astype(np.int64)

    if np.array_equal(start, tokens.start[part]) and np.array_equal(end, tokens.end[part]):
        return tokens  # as after most edits, which then copy no column
    all_starts, all_ends = tokens.start.copy(), tokens.end.copy()
    all_starts[part], all_ends[part] = start, end
    return replace(tokens, start=all_starts, end=all_ends)


def _equal_shares(word: Indexes) -> tuple[Floats, Floats]:
    """Where in its word each token starts and ends, from 0 to 1, for a word that had no length to share."""
    first = word.searchsorted(word, "left")
    count = word.searchsorted(word, "right") - first
    place = np.arange(len(word)) - first
    return place / count, (place + 1) / count

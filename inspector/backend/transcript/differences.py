"""Where a segment's other readings differ from its words, and what that says of each word."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import regex
from rapidfuzz.distance import Levenshtein

from inspector.backend.text.characters import UNSPACED, Span
from inspector.backend.transcript.tiers import Floats

if TYPE_CHECKING:
    from inspector.backend.transcript.model import Transcript

# What is compared: a word or, in a script without spaces, a grapheme.
_UNIT = regex.compile(rf"(?={UNSPACED.pattern})\X|(?:(?!{UNSPACED.pattern})\S)+")
_OUTER_PUNCTUATION = regex.compile(r"^[^\P{P}']+|[^\P{P}']+$")
_MOST_TOGETHER = 3  # words; a longer run of changed words is taken one by one


class Difference(NamedTuple):
    """Some of a segment's words, counted from its first, and what another reading has in their place."""

    words: range
    text: str


class Dissent(NamedTuple):
    """For each word, how far the other readings of its segment disagree with it. NaN where there are none."""

    readings: Floats  # how many others its segment has
    against: Floats  # how many of those disagree
    probability: Floats  # of these together, where the file's scores tell


def shared_places(text: str, other: str) -> list[tuple[Span, Span]]:
    """Where each word that two texts share stands in the one and in the other. Case and punctuation do not count."""
    ours = list(_UNIT.finditer(text))
    theirs = list(_UNIT.finditer(other))
    steps = Levenshtein.opcodes([_folded(each[0]) for each in ours], [_folded(each[0]) for each in theirs])
    return [
        (ours[step.src_start + at].span(), theirs[step.dest_start + at].span())
        for step in steps
        if step.tag == "equal"
        for at in range(step.src_end - step.src_start)
    ]


@lru_cache(maxsize=1 << 16)
def _folded(unit: str) -> str:
    return _OUTER_PUNCTUATION.sub("", unit).casefold()


def differences(text: str, words: Sequence[Span], other: str) -> Iterator[Difference]:
    """The places where another reading differs from a text, whose words stand at `words`."""
    starts = [start for start, _ in words]
    ends = [end for _, end in words]
    found: list[tuple[range, Span]] = []
    for (start, end), (other_start, other_end) in _changes(text, other):
        first = bisect_right(ends, start)
        stop = bisect_left(starts, end)
        if first >= stop:  # only added words, which go with the word before them
            first = max(stop - 1, 0)
            stop = first + 1
        # Up to the edges of the words, the two texts are alike.
        other_start -= max(start - starts[first], 0)
        other_end += max(ends[stop - 1] - end, 0)
        if found and first < found[-1][0].stop:
            earlier, (other_start, _) = found.pop()
            first = earlier.start
        found.append((range(first, stop), (max(other_start, 0), other_end)))
    for rows, (start, end) in found:
        parts = other[start:end].split()
        if len(parts) == len(rows) > _MOST_TOGETHER:
            yield from (Difference(range(row, row + 1), part) for row, part in zip(rows, parts, strict=True))
        else:
            yield Difference(rows, " ".join(parts))


def _changes(text: str, other: str) -> Iterator[tuple[Span, Span]]:
    """The stretches between shared words that hold more than spaces, in the one text and in the other."""
    done = other_done = 0
    end_of_both = ((len(text), len(text)), (len(other), len(other)))
    for (start, end), (other_start, other_end) in (*shared_places(text, other), end_of_both):
        if _folded(text[done:start].strip()) or _folded(other[other_done:other_start].strip()):
            yield (done, start), (other_done, other_start)
        done, other_done = end, other_end


def dissent_of(transcript: "Transcript") -> Dissent:
    """What the other readings say of each word of an uncorrected transcript."""
    if not len(transcript.readings):
        unknown = np.broadcast_to(np.nan, len(transcript.words))  # which takes no memory
        return Dissent(unknown, unknown, unknown)
    count, against, probability = np.full((3, len(transcript.words)), np.nan)
    for segment in np.flatnonzero(np.isin(transcript.segments.row_id, transcript.readings.segment)).tolist():
        readings = transcript.readings_of(segment)
        text = transcript.segments.text(segment)
        spans = transcript.word_spans(segment)
        disagrees = np.zeros((len(readings), len(spans)))
        for row, reading in zip(disagrees, readings, strict=True):
            for each in differences(text, spans, reading.text):
                kept = set(map(_folded, each.text.split()))  # a reading that only adds a word agrees with its neighbour
                row[each.words] = [_folded(text[slice(*spans[word])]) not in kept for word in each.words]
        words = transcript.words_of(segment)
        count[words.start : words.stop] = len(readings)
        against[words.start : words.stop] = disagrees.sum(axis=0)
        probability[words.start : words.stop] = np.array([each.probability for each in readings], float) @ disagrees
    return Dissent(count, against, np.clip(probability, 0, 1))

"""Segments for files that give only words, and words for files that list them apart from their segments."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from inspector.backend.transcript.build.draft import Segment, Word
from inspector.backend.transcript.build.words import letters

PAUSE_S = 0.7
_SENTENCE_PAUSE_S = 0.25
_MOST_WORDS = 40
_ENDS_SENTENCE = tuple(".?!。？！؟।")


def cut_at_pauses(words: Sequence[Word], lead_with_spaces: bool = False) -> Iterator[range]:
    """Runs of words between pauses and changes of speaker, short enough to read."""
    first = 0
    for at, (before, word) in enumerate(pairwise(words), 1):
        known = before.end is not None and word.start is not None
        gap = (word.start or 0) - (before.end or 0) if known else 0
        is_long = at - first >= _MOST_WORDS // 2
        ends_sentence = before.text.endswith(_ENDS_SENTENCE)
        pauses = gap >= PAUSE_S or (gap >= _SENTENCE_PAUSE_S and (ends_sentence or is_long))
        must = word.speaker != before.speaker or gap < -5 * PAUSE_S
        may = not lead_with_spaces or word.text[:1].isspace()
        if must or (may and (pauses or (is_long and ends_sentence) or at - first >= _MOST_WORDS)):
            yield range(first, at)
            first = at
    if words:
        yield range(first, len(words))


def segments_from(words: Sequence[Word], recording: str | None = None, lead_with_spaces: bool = False) -> list[Segment]:
    runs = cut_at_pauses(words, lead_with_spaces)
    return [
        Segment(words=words[run.start : run.stop], speaker=words[run.start].speaker, recording=recording)
        for run in runs
    ]


def with_words(segment: Segment, words: Sequence[Word]) -> list[Segment]:
    """A service's phrase. Its words win where its text spells them otherwise, and it is cut where speakers change."""
    if len({word.speaker for word in words}) > 1:
        return segments_from(words, segment.recording)
    if words:
        segment.words = words
        segment.speaker = segment.speaker if words[0].speaker is None else words[0].speaker
        if letters(segment.text or "") != letters("".join(word.text for word in words)):
            segment.text = None
    return [segment]


def share_words(segments: list[Segment], words: Sequence[Word]) -> list[Segment]:
    """Give each word to its segment: by spelling where the two agree, and otherwise by time."""
    if not segments:
        return segments_from(words)
    written = [letters(each.text or "") for each in segments]
    spelt = [letters(word.text) for word in words]
    shared: list[list[Word]] = [[] for _ in segments]
    outside: list[Word] = []
    if all(written) and all(spelt) and "".join(written) == "".join(spelt):
        edges = list(accumulate(map(len, written)))
        for word, place in zip(words, accumulate(map(len, spelt), initial=0), strict=False):
            shared[bisect_right(edges, place)].append(word)
    else:
        starts = list(accumulate((each.start or 0 for each in segments), max))
        for word in words:
            middle = ((word.start or 0) + (word.end or word.start or 0)) / 2
            at = max(bisect_right(starts, middle) - 1, 0)
            inside = (segments[at].start or 0) <= middle <= (segments[at].end or middle)
            (shared[at] if inside else outside).append(word)
    for segment, found in zip(segments, shared, strict=True):
        segment.words = found
    return in_time_order([*segments, *segments_from(outside)]) if outside else segments


def in_time_order(segments: Iterable[Segment]) -> list[Segment]:
    return sorted(
        segments, key=lambda each: (each.words[0].start if each.start is None and each.words else each.start) or 0
    )


def add_punctuation(words: list[Word], mark: str) -> None:
    """Services list punctuation as items of its own, and it belongs to the word before."""
    if words:
        words[-1].text += mark.strip()

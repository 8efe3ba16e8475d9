"""Segments for files that give only words, and words for files that list them apart from their segments."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from inspector.backend.transcript.build.draft import Segment, Word
from inspector.backend.transcript.build.words import letters

PAUSE_S = 0.7
_SENTENCE_PAUSE_S = 0.25
_JUMP_BACK_S = 5 * PAUSE_S  # as where a second channel follows the first
_MOST_WORDS = 40
ENDS_SENTENCE = tuple(".?!。？！؟।")


def cut_at_pauses(words: Sequence[Word], lead_with_spaces: bool = False) -> Iterator[range]:
    """Runs of words between pauses and changes of speaker, short enough to read."""
    first = 0
    for at, (before, word) in enumerate(pairwise(words), 1):
        gap = 0.0 if before.end is None or word.start is None else word.start - before.end
        must_cut = word.speaker != before.speaker or gap < -_JUMP_BACK_S
        starts_word = not lead_with_spaces or word.text[:1].isspace()
        if must_cut or (starts_word and _is_good_cut(before, gap, words_so_far=at - first)):
            yield range(first, at)
            first = at
    if words:
        yield range(first, len(words))


def _is_good_cut(last: Word, gap: float, words_so_far: int) -> bool:
    """Whether to end a segment here. A long pause is enough, and so are any two of the weaker signs."""
    if gap >= PAUSE_S or words_so_far >= _MOST_WORDS:
        return True
    is_long = words_so_far >= _MOST_WORDS // 2
    ends_sentence = last.text.endswith(ENDS_SENTENCE)
    if gap >= _SENTENCE_PAUSE_S:
        return is_long or ends_sentence
    return is_long and ends_sentence


def segments_from(words: Sequence[Word], recording: str | None = None, lead_with_spaces: bool = False) -> list[Segment]:
    """Segments for words that have none, cut at pauses."""
    runs = cut_at_pauses(words, lead_with_spaces)
    return [
        Segment(words=words[run.start : run.stop], speaker=words[run.start].speaker, recording=recording)
        for run in runs
    ]


def with_words(segment: Segment, words: Sequence[Word]) -> list[Segment]:
    """A service's phrase with its words, cut where the speaker changes. If its text differs, the words win."""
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
    if all(written) and all(spelt) and "".join(written) == "".join(spelt):
        owners = _owners_by_spelling(written, spelt)
    else:
        owners = _owners_by_time(segments, words)
    shared: list[list[Word]] = [[] for _ in segments]
    outside: list[Word] = []
    for word, owner in zip(words, owners, strict=True):
        if owner is None:
            outside.append(word)
        else:
            shared[owner].append(word)
    for segment, found in zip(segments, shared, strict=True):
        segment.words = found
    return in_time_order([*segments, *segments_from(outside)]) if outside else segments


def _owners_by_spelling(written: list[str], spelt: list[str]) -> Iterator[int | None]:
    """For each word, the segment that its first letter falls in."""
    segment_ends = list(accumulate(map(len, written)))
    place = 0
    for word in spelt:
        yield bisect_right(segment_ends, place)
        place += len(word)


def _owners_by_time(segments: list[Segment], words: Sequence[Word]) -> Iterator[int | None]:
    """For each word, the segment that its middle falls in, if any."""
    starts = list(accumulate((each.start or 0 for each in segments), max))
    for word in words:
        start = word.start or 0
        middle = (start + (word.end or start)) / 2
        at = max(bisect_right(starts, middle) - 1, 0)
        is_inside = (segments[at].start or 0) <= middle <= (segments[at].end or middle)
        yield at if is_inside else None


def in_time_order(segments: Iterable[Segment]) -> list[Segment]:
    """The segments by their start or, where they have none, by their first word's."""
    return sorted(segments, key=_start_of)


def _start_of(segment: Segment) -> float:
    if segment.start is None and segment.words:
        return segment.words[0].start or 0
    return segment.start or 0

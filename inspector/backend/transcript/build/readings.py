"""From a file's n-best lists to each segment's other readings."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from inspector.backend.transcript.alternatives import Reading, Readings
from inspector.backend.transcript.build.byte_alignment import without_markers
from inspector.backend.transcript.build.draft import Draft, Segment
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.differences import shared_places

MOST_READINGS = 30  # of one stretch; no service gives more


def with_readings(segments: list[Segment], readings: Sequence[Reading]) -> list[Segment]:
    """The segments, with other readings of all of them together. The builder gives each segment its part."""
    if segments:
        segments[0].readings = readings
        segments[0].readings_cover = len(segments)
    return segments


def end_to_end(lists: Sequence[Sequence[str]]) -> list[Reading]:
    """Readings of several stretches together: all their second texts, then all their third, and so on.

    Each list starts with the stretch's best text, which stands in once its others run out.
    """
    lists = [each for each in lists if each]
    ranks = range(1, min(max(map(len, lists), default=0), MOST_READINGS + 1))
    return [Reading(join_words(each[rank] if rank < len(each) else each[0] for each in lists)) for rank in ranks]


def shares_of(log_likelihoods: Sequence[float | None]) -> list[float | None]:
    """Each reading's share of the probability of all that are listed. None for all, unless each has a score."""
    scores = np.array(log_likelihoods, float)
    if not len(scores) or not np.isfinite(scores).all():
        return [None] * len(scores)
    with np.errstate(over="ignore"):
        weights = np.exp(scores - scores.max())
    return list((weights / weights.sum()).round(6).tolist())


def readings_table(draft: Draft, texts: list[str]) -> Readings:
    """The other readings of the segments that are left in a draft, whose texts these are."""
    rows: list[tuple[int, Reading]] = []
    for labels, readings in draft.readings.items():
        first, stop = draft.segments.label.searchsorted(np.array([labels.start, labels.stop], np.int32)).tolist()
        kept = readings[:MOST_READINGS] if first < stop else ()
        parts = [_cut_like(texts[first:stop], without_markers(each.text).strip()) for each in kept]
        for at, segment in enumerate(range(first, stop)):
            own = (reading._replace(text=part[at]) for reading, part in zip(kept, parts, strict=True))
            rows += ((segment, each) for each in _distinct(own, texts[segment]))
    return Readings.of(rows)


def _cut_like(texts: list[str], other: str) -> list[str]:
    """Another reading of several segments, cut where they meet."""
    if len(texts) == 1:
        return [other]
    whole = " ".join(texts)
    places = [((0, 0), (0, 0)), *shared_places(whole, other), ((len(whole) + 1,) * 2, (len(other),) * 2)]
    starts = [start for (start, _), _ in places]
    cuts = [0]
    for edge in accumulate(len(text) + 1 for text in texts[:-1]):
        after = bisect_right(starts, edge - 1)
        (_, end), (_, other_end) = places[after - 1]
        (start, _), (other_start, _) = places[after]
        cut = other_end + _share_before(other[other_end:other_start], whole[end:edge], whole[edge:start])
        cuts.append(max(cut, cuts[-1]))
    return [other[start:end].strip() for start, end in pairwise([*cuts, len(other)])]


def _share_before(text: str, left: str, right: str) -> int:
    """How much of a changed stretch goes before an edge that has the words `left` and `right` on its two sides."""
    if not right.strip():
        return len(text)
    if not left.strip():
        return 0
    wanted = len(text) * len(left) // (len(left) + len(right))
    spaces = [at for at, character in enumerate(text) if character.isspace()]
    return min(spaces, key=lambda at: abs(at - wanted), default=wanted)


def _distinct(readings: Iterable[Reading], text: str) -> Iterator[Reading]:
    """Without those that are empty or the text itself. Those that are alike add up their probabilities."""
    found: dict[str, Reading] = {}
    for each in readings:
        first = found.setdefault(each.text, each)
        if first is not each and first.probability is not None and each.probability is not None:
            found[each.text] = first._replace(probability=round(first.probability + each.probability, 6))
    return (each for each in found.values() if each.text not in ("", text))

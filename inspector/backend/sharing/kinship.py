"""Whether two transcripts are of one recording, judged by their texts and times."""

from collections.abc import Sequence

from inspector.backend.corrections.merge.passages import Passage, is_timed
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.tiers import SECOND

_ENOUGH_TEXT = 0.3  # of either's runs of letters
_ENOUGH_TIMES = 0.6  # of both's segments
_WINDOW = 10 * SECOND
_RUN = 5  # letters
_UNTIMED_RUN = 10  # longer, since it may be found anywhere


def share_text(one: Sequence[Passage], other: Sequence[Passage]) -> bool:
    """Whether much of one's text is in the other, at about the same time if both have times."""
    by_time = all(any(is_timed(each.entry) for each in side) for side in (one, other))
    first = _runs(one, by_time)
    second = _runs(other, by_time)
    if not first or not second:
        return False
    fewer, more = sorted((first, second), key=len)
    found = sum(any((window + step, run) in more for step in (0, -1, 1)) for window, run in fewer)
    return found >= _ENOUGH_TEXT * len(fewer)


def share_times(one: Sequence[Passage], other: Sequence[Passage]) -> bool:
    """Whether most segments of the two start and end at the very same times, as in a file that was only retyped."""
    first, second = (
        {(each.entry.start_us, each.entry.end_us) for each in side if is_timed(each.entry)} for side in (one, other)
    )
    return len(first & second) >= _ENOUGH_TIMES * max(len(first), len(second), 1)


def _runs(passages: Sequence[Passage], by_time: bool) -> set[tuple[int, str]]:
    """Each run of letters, with the number of the window of time that it lies in."""
    length = _RUN if by_time else _UNTIMED_RUN
    found = set()
    for entry, _, _ in passages:
        text = letters(entry.text)
        for at in range(max(len(text) - length + 1, 1) if text else 0):
            time = entry.start_us + (entry.end_us - entry.start_us) * at // len(text)
            found.add((time // _WINDOW if by_time else 0, text[at : at + length]))
    return found

"""Which of EXMARaLDA's events make one utterance. A tier is cut wherever any other tier needs a point in time."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from inspector.backend.transcript.build.words import letters

_MOSTLY = 0.8
_LONGEST_SENTENCES = 40  # words, on average
_CLOSED = re.compile(r"""[.?!…|˙。？！][\s"'”’»)\]]*$""")  # as HIAT and other conventions end an utterance


class Event(NamedTuple):
    """A text between two places on the timeline."""

    first: int
    last: int
    text: str


Run = list[Event]  # events of one tier that follow one another


def utterance_runs(speech: Sequence[Event], others: Iterable[Sequence[Event]]) -> list[Run]:
    """A tier of speech in utterances. `others` are the speaker's other tiers."""
    sentences = _sentences(speech, others)
    starts = [sentence.first for sentence in sentences]
    is_spaced = _is_spaced(speech)
    closes_utterances = not sentences and _closes_utterances(speech)
    runs = [[speech[0]]]
    for before, event in pairwise(speech):
        at = bisect_right(starts, before.first) - 1
        in_one_sentence = at >= 0 and event.last <= sentences[at].last
        goes_on = _is_cut(before.text, event.text, is_spaced) or (closes_utterances and not _is_closed(before))
        if in_one_sentence or (before.last == event.first and goes_on):
            runs[-1].append(event)
        else:
            runs.append([event])
    return runs


def run_texts(runs: Sequence[Run]) -> list[str]:
    """The text of each run. In a tier whose events mostly end in a space, those that do not are parts of a word."""
    gap = "" if _is_spaced([event for run in runs for event in run]) else " "
    return [gap.join(event.text for event in run) for run in runs]


def annotation_runs(events: Sequence[Event], utterances: dict[int, int]) -> list[Run]:
    """A tier's events by utterance, if they fill each one that they touch, as glosses do. Otherwise one by one.

    `utterances` has the last place of each, under its first.
    """
    runs: list[Run] = []
    is_full = True
    for event in events:
        if is_full:
            runs.append([])
        elif event.first != runs[-1][-1].last:
            break
        runs[-1].append(event)
        is_full = utterances.get(runs[-1][0].first) == event.last
    return runs if is_full else [[event] for event in events]


def _sentences(speech: Sequence[Event], others: Iterable[Sequence[Event]]) -> Sequence[Event]:
    """Where the speech has an event for each word: the finest tier that groups nearly all of them, if one does."""
    if sum(len(event.text.split()) == 1 for event in speech) < _MOSTLY * len(speech):
        return []
    opening = {event.first: at for at, event in enumerate(speech)}
    closing = {event.last: at for at, event in enumerate(speech)}
    best: list[Event] = []
    for tier in others:
        fitting = [event for event in tier if event.first in opening and event.last in closing]
        covered = sum(closing[event.last] - opening[event.first] + 1 for event in fitting)
        groups_words = 2 * len(fitting) <= covered <= _LONGEST_SENTENCES * len(fitting)
        if groups_words and covered >= _MOSTLY * len(speech) and len(fitting) > len(best):
            best = fitting
    return best


def _closes_utterances(speech: Sequence[Event]) -> bool:
    """Whether the transcriber ends utterances with a mark, so that an event without one goes on in the next."""
    last_of_turns = [*(before for before, event in pairwise(speech) if before.last != event.first), speech[-1]]
    words = sum(len(event.text.split()) for event in speech)
    are_short = words <= _LONGEST_SENTENCES * sum(map(_is_closed, speech))
    return are_short and 2 * sum(map(_is_closed, last_of_turns)) > len(last_of_turns)


def _is_closed(event: Event) -> bool:
    return bool(_CLOSED.search(event.text.rstrip()[-8:]))


def _is_spaced(events: Sequence[Event]) -> bool:
    return 2 * sum(event.text[-1].isspace() for event in events) > len(events)


def _is_cut(before: str, after: str, is_spaced: bool) -> bool:
    """Whether the point between two events lies inside a word or a ((description))."""
    if before.rfind("((") > before.rfind("))") and "))" in after:
        return True
    return is_spaced and bool(letters(before[-1]) and letters(after[0]))

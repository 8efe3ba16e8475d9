"""The cheapest way to lay a sentence's letters over its frames, with pauses allowed only between words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from inspector.backend.alignment.letter_kinds import ends_phrase, kinds_in
from inspector.backend.alignment.sound_costs import Costs
from inspector.backend.base.sums import sums_before
from inspector.backend.transcript.tiers import Floats

_UNEVEN = 2.5  # the cost of a letter that is about three times as long as usual
_PAUSE = 6.0  # of starting a pause, so that the closure of a stop is not taken for one
_DRAWN_OUT = 2  # letters at the end of a word, which speakers often lengthen
_LONGEST = 6  # times a letter's usual length
_SLOWEST = 30  # frames for a letter; any more sound than that is not in the text
# Frames of speech that a word may lie from where an even pace would put it. This keeps the work in step with the text.
_REACH = 500


class _Front(NamedTuple):
    """The least cost of all so far, for each frame from `first` on at which it could end."""

    first: int
    cost: Floats


class _Step(NamedTuple):
    """For each frame from `first` on, the length of the letter or pause that best ends there."""

    first: int
    length: NDArray[np.unsignedinteger]


def word_frames(texts: Sequence[str], costs: Costs) -> list[tuple[int, int]] | None:
    """Each word's first frame and the one after its last, or None if the words cannot be fitted in."""
    words = [kinds_in(text) for text in texts]
    count = len(costs.pause)
    letters = sum(map(len, words))
    if letters > count:
        return None
    spoken = sums_before(costs.speech + 0.02)  # a little for silence too, so that it never stands still
    stretch, final_stretch = _length_costs(float(np.clip(spoken[-1] / letters, 1, _SLOWEST)))
    letter_totals = [sums_before(row) for row in costs.letter]
    pause_totals = sums_before(costs.pause)

    front = _Front(0, np.zeros(1))
    steps = []
    done = 0
    for word, pause_cost in zip(words, _pause_costs(texts), strict=True):
        first = int(spoken.searchsorted(spoken[-1] * done / letters - _REACH))
        done += len(word)
        last = min(int(spoken.searchsorted(spoken[-1] * done / letters + _REACH)), count)
        front, step = _pause(front, pause_totals, pause_cost, first, last)
        steps.append(step)
        for at, kind in enumerate(word):
            is_final = at >= len(word) - _DRAWN_OUT
            front, step = _letter(front, letter_totals[kind], final_stretch if is_final else stretch)
            steps.append(step)
    front, last_pause = _pause(front, pause_totals, 0, count, count)
    if not np.isfinite(front.cost[-1]):
        return None

    edges = [count]
    for step in reversed([*steps, last_pause]):
        edges.append(edges[-1] - int(step.length[edges[-1] - step.first]))
    edges.reverse()
    stops = np.cumsum([len(word) + 1 for word in words]).tolist()
    return [(edges[stop - len(word)], edges[stop]) for word, stop in zip(words, stops, strict=True)]


def _pause_costs(texts: Sequence[str]) -> list[float]:
    """The cost of a pause before each word. Where the writer punctuates, most pauses are at the punctuation."""
    breaks = [ends_phrase(text) for text in texts[:-1]]
    inside_phrase = 2 * _PAUSE if any(breaks) else _PAUSE
    return [_PAUSE, *(0 if is_break else inside_phrase for is_break in breaks)]


def _length_costs(usual: float) -> tuple[Floats, Floats]:
    """The cost of each length in frames, for a letter inside a word and for one at its end. A silent one lasts 0."""
    share = np.arange(int(_LONGEST * usual) + 1) / usual
    costs = _UNEVEN * np.log((share + 0.3) / 1.3) ** 2
    return costs, np.where(share > 1, costs / 2, costs)


def _letter(front: _Front, totals: Floats, stretch: Floats) -> tuple[_Front, _Step]:
    """One more letter, of any length that `stretch` gives a cost for."""
    totals = totals[front.first : front.first + len(front.cost)]
    before = np.concatenate((np.full(len(stretch) - 1, np.inf), front.cost - totals))
    choices = sliding_window_view(before, len(stretch))[:, ::-1] + stretch
    length = choices.argmin(axis=1)
    cost = choices[np.arange(len(length)), length] + totals
    return _Front(front.first, cost), _Step(front.first, length.astype(np.uint8))


def _pause(front: _Front, totals: Floats, opening: float, first: int, last: int) -> tuple[_Front, _Step]:
    """A pause of any length or none, after which only the frames `first` to `last` are kept."""
    totals = totals[front.first : last + 1]
    direct = np.full(len(totals), np.inf)
    direct[: len(front.cost)] = front.cost
    before = direct - totals
    least = np.minimum.accumulate(before)
    frames = np.arange(len(totals))
    began = np.maximum.accumulate(np.where(before == least, frames, 0))
    paused = least + totals + opening
    length = np.where(paused < direct, frames - began, 0).astype(np.uint32)
    kept = slice(first - front.first, None)
    return _Front(first, np.minimum(paused, direct)[kept]), _Step(first, length[kept].copy())

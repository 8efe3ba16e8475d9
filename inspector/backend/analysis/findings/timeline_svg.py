"""A recording's timeline as SVG: its speech, its text and its findings. Its size does not grow with the recording."""

import html
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from inspector.backend.analysis.arrays import ranges
from inspector.backend.analysis.findings.packed import PackedFindings
from inspector.backend.audio.speech import Speech
from inspector.backend.display.lanes import Lane, build_lanes
from inspector.backend.text.wording import clock
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND, Mask, Times

_GUTTER = 70  # pixels, as are the next four
_WIDTH = 900
_ROW = 20
_RULER = 22
_TICK_LABEL = 50
_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600)
_ROUND_NUMBERS = [each * 10**power for power in range(12) for each in (1, 2, 5)]


def timeline_svg(
    transcript: Transcript, recording: int, speech: Speech | None, findings: PackedFindings, anchor: str
) -> str:
    """One recording as an `<svg>` element. A finding links to the element whose id is `anchor` and its row."""
    lanes = build_lanes(transcript, recording)
    speech = speech if lanes.timed else None
    end = max(lanes.end, speech.end_us if speech else 0)
    edges = np.linspace(0, end, _WIDTH + 1).astype(np.int64)
    text = np.zeros(_WIDTH, bool)
    for lane in lanes.lanes:
        if lane.role == "segments":
            text |= lane.covered(edges)

    rows = []
    if speech:
        spoken = speech.stretches.within(edges[:-1], edges[1:]) > 0
        rows.append(_Row("Speech", _bars(spoken, "speech")))
    rows.append(_Row("Text", _bars(text, "text")))
    for lane in findings.lanes(recording):
        rows.append(_Row(str(lane.owner).capitalize(), "".join(_marks(lane, end, findings, anchor))))

    ruler = "".join(_ticks(end, lanes.timed))
    body = "".join(row.drawn(_RULER + at * _ROW) for at, row in enumerate(rows))
    size = f"0 0 {_GUTTER + _WIDTH + 4} {_RULER + len(rows) * _ROW}"
    return f"<svg viewBox='{size}' role='img' aria-label='Timeline'>{ruler}{body}</svg>"


class _Row(NamedTuple):
    name: str
    bars: str

    def drawn(self, top: int) -> str:
        background = _bar(0, _WIDTH, "empty")
        return f"<g transform='translate(0 {top})'><text y='12'>{self.name}</text>{background}{self.bars}</g>"


def _marks(lane: Lane, end: int, findings: PackedFindings, anchor: str) -> Iterator[str]:
    """The findings of one severity. Of those that start in one pixel, the longest is drawn."""
    shortest_first = sorted(zip(_pixels(lane.end, end), _pixels(lane.start, end), lane.rows.tolist(), strict=True))
    longest = {left: (right, row) for right, left, row in shortest_first}
    for left, (right, row) in longest.items():
        bar = _bar(left, max(right - left, 3), str(lane.owner))
        yield f"<a href='#{anchor}{row}'><title>{html.escape(findings[row].reason)}</title>{bar}</a>"


def _pixels(times: Times, end: int) -> list[int]:
    return list(np.clip(times / end * _WIDTH, 0, _WIDTH).astype(int).tolist())


def _bar(x: int, width: int, style: str) -> str:
    return f"<rect class='{style}' x='{_GUTTER + x}' width='{width}' height='{_ROW - 5}'/>"


def _bars(mask: Mask, style: str) -> str:
    return "".join(_bar(run.start, len(run), style) for run in ranges(mask))


def _ticks(end: int, timed: bool) -> Iterator[str]:
    """At most ten or so, at round times or, with no times, at round numbers of words."""
    steps = _ROUND_NUMBERS
    if timed:
        steps = [*_STEPS_S, *(3600 * hours for hours in _ROUND_NUMBERS)]
    step = next(each for each in steps if each >= end / SECOND / 10)
    for seconds in range(0, end // SECOND + 1, step):
        x = _GUTTER + round(seconds * SECOND / end * _WIDTH)
        if x < _GUTTER + _WIDTH - _TICK_LABEL:
            name = clock(seconds, 0) if timed else f"word {seconds + 1:,}"
            yield f"<path d='M{x}.5 4v14'/><text x='{x + 4}' y='14'>{name}</text>"

"""A recording's timeline as SVG: its speech, its text and its findings. Its size does not grow with the recording."""

import html
from collections.abc import Iterator

import numpy as np

from inspector.backend.analysis.findings.lengths import ranges
from inspector.backend.analysis.findings.packed import PackedFindings
from inspector.backend.audio.speech import Speech
from inspector.backend.display.lanes import build_lanes
from inspector.backend.text.wording import clock
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND, Mask

_GUTTER = 70
_WIDTH = 900
_ROW = 20
_RULER = 22
_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600)


def timeline_svg(
    transcript: Transcript, recording: int, speech: Speech | None, findings: PackedFindings, anchor: str
) -> str:
    """A finding links to the element whose id is `anchor` and its row."""
    lanes = build_lanes(transcript, recording)
    speech = speech if lanes.timed else None
    end = max(lanes.end, speech.end_us if speech else 0)
    edges = np.linspace(0, end, _WIDTH + 1).astype(np.int64)
    text = np.zeros(_WIDTH, bool)
    for lane in lanes.lanes:
        text |= lane.covered(edges) & (lane.role == "segments")
    rows = [("Speech", _bars(speech.stretches.within(edges[:-1], edges[1:]) > 0, "speech"))] if speech else []
    rows.append(("Text", _bars(text, "text")))
    for lane in findings.lanes(recording):
        left, right = (np.clip(each / end * _WIDTH, 0, _WIDTH).astype(int).tolist() for each in (lane.start, lane.end))
        # Of the findings that start in one pixel, the longest is drawn.
        marks = {x: (stop, row) for stop, x, row in sorted(zip(right, left, lane.rows.tolist(), strict=True))}
        drawn = (
            f"<a href='#{anchor}{row}'><title>{html.escape(findings[row].reason)}</title>"
            f"{_bar(x, max(stop - x, 3), str(lane.owner))}</a>"
            for x, (stop, row) in marks.items()
        )
        rows.append((str(lane.owner).capitalize(), "".join(drawn)))
    body = "".join(
        f"<g transform='translate(0 {_RULER + at * _ROW})'><text y='12'>{name}</text>"
        f"{_bar(0, _WIDTH, 'empty')}{bars}</g>"
        for at, (name, bars) in enumerate(rows)
    )
    size = f"0 0 {_GUTTER + _WIDTH + 4} {_RULER + len(rows) * _ROW}"
    return f"<svg viewBox='{size}' role='img' aria-label='Timeline'>{''.join(_ticks(end, lanes.timed))}{body}</svg>"


def _bar(x: int, width: int, style: str) -> str:
    return f"<rect class='{style}' x='{_GUTTER + x}' width='{width}' height='{_ROW - 5}'/>"


def _bars(mask: Mask, style: str) -> str:
    return "".join(_bar(run.start, len(run), style) for run in ranges(mask))


def _ticks(end: int, timed: bool) -> Iterator[str]:
    least = end / SECOND / 10
    steps = (each * 10**power for power in range(12) for each in (1, 2, 5))
    step = next(each for each in ((*_STEPS_S, *(3600 * each for each in steps)) if timed else steps) if each >= least)
    for seconds in range(0, end // SECOND + 1, step):
        if (x := _GUTTER + round(seconds * SECOND / end * _WIDTH)) < _GUTTER + _WIDTH - 50:
            name = clock(seconds, 0) if timed else f"word {seconds + 1:,}"
            yield f"<path d='M{x}.5 4v14'/><text x='{x + 4}' y='14'>{name}</text>"

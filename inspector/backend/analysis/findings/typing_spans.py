"""Cutting a long skipped or failed stretch at its pauses, into spans that are ready to type."""

import numpy as np

from inspector.backend.analysis.findings.model import Finding
from inspector.backend.audio.speech import Stretches
from inspector.backend.transcript.tiers import SECOND, Times

LONGEST = 6 * SECOND  # about as much as one can keep in mind while typing
_SHORTEST = SECOND
_CLEAR_PAUSE = SECOND  # always parts two spans
_MARGIN = SECOND // 10  # the detector's edges are tight


def is_worth_cutting(finding: Finding) -> bool:
    """Whether a finding is a skipped or failed stretch that is too long to type in one go."""
    if finding.start_us is None or finding.end_us is None:
        return False
    has_no_usable_text = finding.kind == "failed_decoding" or (finding.kind == "no_text" and not finding.words)
    return has_no_usable_text and finding.end_us - finding.start_us > LONGEST


def spans_to_type(speech: Stretches, start_us: int, end_us: int) -> list[tuple[int, int]]:
    """The speech between two times as spans in order, none longer than `LONGEST` and none outside those times.

    Cuts go into the longest pauses. Speech that has no pause is cut into equal parts.
    """
    rows = slice(speech.end.searchsorted(start_us, "right"), speech.start.searchsorted(end_us))
    start = np.maximum(speech.start[rows], start_us)
    end = np.minimum(speech.end[rows], end_us)
    if not len(start) or end_us <= start_us:
        return []
    pauses = start[1:] - end[:-1]
    margins = np.minimum(np.concatenate(([start[0] - start_us], pauses // 2, [end_us - end[-1]])), _MARGIN)
    start = start - margins[:-1]
    end = end + margins[1:]

    spans: list[tuple[int, int]] = []
    waiting = np.split(np.arange(len(start)), np.flatnonzero(pauses >= _CLEAR_PAUSE) + 1)
    while waiting:
        bursts = waiting.pop()
        low = int(start[bursts[0]])
        high = int(end[bursts[-1]])
        if high - low > LONGEST and len(bursts) > 1:
            waiting += np.split(bursts, [_best_pause(start[bursts], end[bursts], pauses[bursts[:-1]]) + 1])
        else:
            spans += _equal_parts(low, high)
    return sorted(spans)


def _best_pause(start: Times, end: Times, pauses: Times) -> int:
    """The longest pause that leaves no scrap on either side. Of equal ones, that nearest the middle."""
    shorter_side = np.minimum(end[:-1] - start[0], end[-1] - start[1:])
    return int(np.lexsort((shorter_side, pauses, shorter_side >= _SHORTEST))[-1])


def _equal_parts(start: int, end: int) -> list[tuple[int, int]]:
    count = -(-(end - start) // LONGEST)
    return [(start + (end - start) * at // count, start + (end - start) * (at + 1) // count) for at in range(count)]

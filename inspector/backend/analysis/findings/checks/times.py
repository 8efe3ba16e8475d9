"""Times that do not fit the sound, or each other."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import duration
from inspector.backend.analysis.findings.lengths import ranges
from inspector.backend.analysis.findings.model import Finding, Fix, Severity
from inspector.backend.text.wording import clock
from inspector.backend.transcript.tiers import SECOND, Timing

_WORD_SLACK = 6 * SECOND // 10
_SEGMENT_SLACK = 3 * SECOND // 2
_FAR = 3 * SECOND
_SCRAP = SECOND // 5  # of speech at a word's edge, which may be its neighbour's
_ROUNDING = SECOND // 2


def timed_over_silence(evidence: Evidence) -> Iterator[Finding]:
    if len(evidence.speech):
        skipped = evidence.explained | evidence.vouched | ~evidence.heard | evidence.is_label
        for finding in list(_segments(evidence, skipped)):
            skipped[finding.words.start : finding.words.stop] = True
            yield finding
        yield from _words(evidence, skipped)


def _sound_in(evidence: Evidence, start: np.ndarray, end: np.ndarray, scrap: int) -> tuple[np.ndarray, np.ndarray]:
    """Where each span's speech starts and ends, leaving out what only spills over its edges."""
    speech = evidence.speech
    first, last = speech.next_from(start), speech.last_until(end)
    inner_first, inner_last = speech.next_from(start + scrap), speech.last_until(end - scrap)
    has_inner = inner_first < inner_last
    first = np.where(has_inner & (inner_first > start + scrap), inner_first, first)
    return first, np.where(has_inner & (inner_last < end - scrap), inner_last, last)


def _segments(evidence: Evidence, skipped: np.ndarray) -> Iterator[Finding]:
    """Those whose words were spread evenly, by us or by the engine, so that they move together."""
    segments = evidence.segments
    timing = evidence.transcript.words.timing
    first, last = _sound_in(evidence, segments.start, segments.end, 2 * _SCRAP)
    lead = first - segments.start
    tail = segments.end - last
    candidates = (first < last) & (np.maximum(lead, tail) >= _SEGMENT_SLACK) & (segments.count(skipped) == 0)
    for at in np.flatnonzero(candidates & (evidence.transcript.segments.timing != Timing.EDITED)).tolist():
        words = segments.words(at)
        rows = slice(words.start, words.stop)
        outside = np.count_nonzero((evidence.end[rows] <= first[at]) | (evidence.start[rows] >= last[at]))
        if outside >= 3 or (timing[rows] == Timing.ESTIMATED).all():
            span = int(segments.start[at]), int(segments.end[at])
            yield _with_edge(evidence, words, span, int(first[at]), int(last[at]))


def _words(evidence: Evidence, skipped: np.ndarray) -> Iterator[Finding]:
    start, end = evidence.start, evidence.end
    measured = (evidence.transcript.words.timing == Timing.SOURCE) & ~skipped
    first, last = _sound_in(evidence, start, end, _SCRAP)
    loose = measured & (first < last) & (np.maximum(first - start, end - last) >= _WORD_SLACK)
    for row in np.flatnonzero(loose).tolist():
        yield _with_edge(
            evidence, range(row, row + 1), (int(start[row]), int(end[row])), int(first[row]), int(last[row])
        )
    for words in ranges(measured & (evidence.speech.within(start - _SCRAP, end + _SCRAP) == 0), evidence.opens_segment):
        length = int(end[words[-1]] - start[words[0]])
        reason = f"{evidence.quote(words)} is timed where there is no speech, and may belong to the speech beside it."
        yield evidence.finding("mistimed", _severity(length), reason, words, weight=length / SECOND / 10)


def _with_edge(evidence: Evidence, words: range, span: tuple[int, int], first: int, last: int) -> Finding:
    side: Literal["start", "end"] = "start" if first - span[0] >= span[1] - last else "end"
    edge, error = (first, first - span[0]) if side == "start" else (last, span[1] - last)
    time = round(evidence.own_time(edge), -4)
    how = "before the speech, which starts" if side == "start" else "after the speech, which ends"
    reason = f"{evidence.quote(words)} {side}s {duration(error)} {how} at {clock(time / SECOND)}."
    return evidence.finding(
        "mistimed", _severity(error), reason, words, span, Fix(side, words, time), error / SECOND / 10
    )


def _severity(error: int) -> Severity:
    return "medium" if error >= _FAR else "low"


def impossible_times(evidence: Evidence) -> Iterator[Finding]:
    transcript = evidence.transcript
    spans = evidence.segments
    segments = transcript.segments
    words = transcript.words
    free = (segments.timing != Timing.NONE) & (spans.count(evidence.explained) == 0) & (spans.stop > spans.first)
    # Speakers overlap, and some files list one after the other, so each is compared only with itself.
    order = np.lexsort((segments.speaker, segments.recording))
    order = order[segments.timing[order] != Timing.NONE]
    back = np.zeros(len(segments), np.int64)
    alike = (np.diff(segments.speaker[order]) == 0) & (np.diff(segments.recording[order]) == 0)
    back[order[1:]] = -np.diff(segments.start[order]) * alike
    length = evidence.lengths[segments.recording]
    beyond = (length > 0) & (segments.end > length + _ROUNDING) & (spans.letters > 0)
    for run in ranges(free & beyond, np.append(evidence.opens_recording, True)[spans.first]):
        rows = spans.words(run[0], run[-1])
        over = int(segments.end[run].max() - length[run[0]])
        reason = f"{evidence.quote(rows)} ends {duration(over)} after the recording does."
        yield evidence.finding("bad_time", _severity(over), reason, rows, weight=0.5)
    reversed_ = segments.end < segments.start
    for at in np.flatnonzero(free & (reversed_ | (segments.start < 0) | (back > _ROUNDING))).tolist():
        fault = (
            f"ends {duration(segments.start[at] - segments.end[at])} before it starts"
            if reversed_[at]
            else "starts before the recording does"
            if segments.start[at] < 0
            else f"starts {duration(back[at])} earlier than the segment before it"
        )
        yield evidence.finding(
            "bad_time", "medium", f"{evidence.quote(spans.words(at))} {fault}.", spans.words(at), weight=0.5
        )
    backwards = words.end < words.start
    backwards[1:] |= (evidence.start[1:] < evidence.start[:-1] - _ROUNDING) & ~evidence.opens_segment[1:]
    for run in ranges(backwards & evidence.timed & (free & ~reversed_)[words.segment], evidence.opens_segment):
        yield evidence.finding(
            "bad_time", "medium", f"The times of {evidence.quote(run)} run backwards.", run, weight=0.2
        )

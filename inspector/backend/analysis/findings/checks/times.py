"""Times that do not fit the sound, or each other."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from inspector.backend.analysis.arrays import ranges
from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import duration
from inspector.backend.analysis.findings.model import Finding, Fix, Severity
from inspector.backend.text.wording import clock
from inspector.backend.transcript.tiers import SECOND, Mask, Segments, Times, Timing

# How far into a pause each may reach. Whisper gives most pauses to a word beside them, which does harm only where it
# moves the edge of a subtitle or an annotation.
_EDGE_SLACK = 8 * SECOND // 10  # the first or last word of a segment, outwards
_WORD_SLACK = 2 * SECOND
_SEGMENT_SLACK = 3 * SECOND // 2
_FAR = 3 * SECOND  # an error this large is more than low
_SCRAP = SECOND // 5  # of speech at a word's edge, which may be its neighbour's
_ROUNDING = SECOND // 2


def timed_over_silence(evidence: Evidence) -> Iterator[Finding]:
    """Segments and words whose times reach well into a pause."""
    if len(evidence.speech):
        skipped = evidence.explained | evidence.vouched | ~evidence.heard | evidence.is_label
        for finding in list(_segments(evidence, skipped)):
            skipped[finding.words.start : finding.words.stop] = True
            yield finding
        yield from _words(evidence, skipped)


def _sound_in(evidence: Evidence, start: Times, end: Times, scrap: int) -> tuple[Times, Times]:
    """Where each span's speech starts and ends, leaving out what only spills over its edges."""
    speech = evidence.possible_speech
    first = speech.next_from(start)
    last = speech.last_until(end)
    inner_first = speech.next_from(start + scrap)
    inner_last = speech.last_until(end - scrap)
    has_inner = inner_first < inner_last
    first = np.where(has_inner & (inner_first > start + scrap), inner_first, first)
    last = np.where(has_inner & (inner_last < end - scrap), inner_last, last)
    return first, last


def _segments(evidence: Evidence, skipped: Mask) -> Iterator[Finding]:
    """Mistimed segments whose words were spread evenly, by us or by the engine, so that they move together."""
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


def _words(evidence: Evidence, skipped: Mask) -> Iterator[Finding]:
    """Mistimed words whose times the engine measured."""
    start, end = evidence.start, evidence.end
    measured = (evidence.transcript.words.timing == Timing.SOURCE) & ~skipped
    first, last = _sound_in(evidence, start, end, _SCRAP)
    closes_segment = np.roll(evidence.opens_segment, -1)
    is_early = first - start >= np.where(evidence.opens_segment, _EDGE_SLACK, _WORD_SLACK)
    is_late = end - last >= np.where(closes_segment, _EDGE_SLACK, _WORD_SLACK)
    loose = measured & (first < last) & (is_early | is_late)
    for row in np.flatnonzero(loose).tolist():
        span = (int(start[row]), int(end[row]))
        yield _with_edge(evidence, range(row, row + 1), span, int(first[row]), int(last[row]))
    in_pause = measured & (evidence.possible_speech.within(start - 2 * _SCRAP, end + 2 * _SCRAP) == 0)
    for words in ranges(in_pause, evidence.opens_segment):
        length = int(end[words[-1]] - start[words[0]])
        reason = f"{evidence.quote(words)} is timed where there is no speech, and may belong to the speech beside it."
        yield evidence.finding("mistimed", _severity(length), reason, words, weight=length / SECOND / 10)


def _with_edge(evidence: Evidence, words: range, span: tuple[int, int], first: int, last: int) -> Finding:
    """The finding for words whose speech lasts only from `first` to `last`. Its fix moves the worse edge."""
    lead = first - span[0]
    tail = span[1] - last
    side: Literal["start", "end"]
    if lead >= tail:
        side = "start"
        edge = first
        fault = f"starts {duration(lead)} before the speech, which starts"
    else:
        side = "end"
        edge = last
        fault = f"ends {duration(tail)} after the speech, which ends"
    error = max(lead, tail)
    time = round(evidence.own_time(edge), -4)  # to a hundredth of a second
    reason = f"{evidence.quote(words)} {fault} at {clock(time / SECOND)}."
    fix = Fix(side, words, time)
    return evidence.finding("mistimed", _severity(error), reason, words, span, fix, weight=error / SECOND / 10)


def _severity(error: int) -> Severity:
    return "medium" if error >= _FAR else "low"


def impossible_times(evidence: Evidence) -> Iterator[Finding]:
    """Times that run backwards, or lie outside the recording."""
    spans = evidence.segments
    is_timed = evidence.transcript.segments.timing != Timing.NONE
    has_words = spans.stop > spans.first
    candidates = is_timed & has_words & (spans.count(evidence.explained) == 0)
    yield from _past_the_end(evidence, candidates)
    yield from _segments_out_of_order(evidence, candidates)
    yield from _words_out_of_order(evidence, candidates)


def _past_the_end(evidence: Evidence, candidates: Mask) -> Iterator[Finding]:
    spans = evidence.segments
    segments = evidence.transcript.segments
    length = evidence.lengths[segments.recording]
    beyond = (length > 0) & (segments.end > length + _ROUNDING) & (spans.letters > 0)
    for run in ranges(candidates & beyond, evidence.segment_opens_recording):
        words = spans.words(run[0], run[-1])
        over = int(segments.end[run].max() - length[run[0]])
        reason = f"{evidence.quote(words)} ends {duration(over)} after the recording does."
        yield evidence.finding("bad_time", _severity(over), reason, words, weight=0.5)


def _segments_out_of_order(evidence: Evidence, candidates: Mask) -> Iterator[Finding]:
    segments = evidence.transcript.segments
    is_reversed = segments.end < segments.start
    step_back = _steps_back(segments)
    for at in np.flatnonzero(candidates & (is_reversed | (segments.start < 0) | (step_back > _ROUNDING))).tolist():
        if is_reversed[at]:
            fault = f"ends {duration(segments.start[at] - segments.end[at])} before it starts"
        elif segments.start[at] < 0:
            fault = "starts before the recording does"
        else:
            fault = f"starts {duration(step_back[at])} earlier than the segment before it"
        words = evidence.segments.words(at)
        yield evidence.finding("bad_time", "medium", f"{evidence.quote(words)} {fault}.", words, weight=0.5)


def _steps_back(segments: Segments) -> Times:
    """How much earlier each segment starts than the one before it.

    Speakers overlap, and some files list one after the other, so each speaker is compared only with themselves.
    """
    order = np.lexsort((segments.speaker, segments.recording))
    order = order[segments.timing[order] != Timing.NONE]
    same_voice = (np.diff(segments.speaker[order]) == 0) & (np.diff(segments.recording[order]) == 0)
    back = np.zeros(len(segments), np.int64)
    back[order[1:]] = np.where(same_voice, -np.diff(segments.start[order]), 0)
    return back


def _words_out_of_order(evidence: Evidence, candidates: Mask) -> Iterator[Finding]:
    segments = evidence.transcript.segments
    words = evidence.transcript.words
    in_sound_segment = (candidates & (segments.end >= segments.start))[words.segment]
    backwards = words.end < words.start
    backwards[1:] |= (evidence.start[1:] < evidence.start[:-1] - _ROUNDING) & ~evidence.opens_segment[1:]
    for run in ranges(backwards & evidence.timed & in_sound_segment, evidence.opens_segment):
        reason = f"The times of {evidence.quote(run)} run backwards."
        yield evidence.finding("bad_time", "medium", reason, run, weight=0.2)

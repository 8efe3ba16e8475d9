"""Speech that the recogniser skipped."""

from collections.abc import Iterator

import numpy as np

from inspector.backend.analysis.arrays import ranges
from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import duration
from inspector.backend.analysis.findings.model import Finding, Fix, Severity
from inspector.backend.audio.speech import Stretches
from inspector.backend.transcript.tiers import SECOND, Mask, Times

# About how much speech each of these takes.
_WORD = 6 * SECOND // 10
_PHRASE = 12 * SECOND // 10
_SENTENCE = 2 * SECOND

_ONE_STRETCH = 2 * SECOND  # bursts of speech that are no further apart make one finding
_LONG_GAP = 5 * SECOND


def speech_with_no_text(evidence: Evidence) -> Iterator[Finding]:
    """Speech that has no text, or far too little."""
    if len(evidence.speech):
        yield from _no_text(evidence)
        yield from _too_little_text(evidence)


def _no_text(evidence: Evidence) -> Iterator[Finding]:
    phrases = evidence.phrases
    loop_starts, loop_ends = np.array(evidence.looped, np.int64).reshape(-1, 2).T
    text = Stretches.of(np.append(phrases.start, loop_starts), np.append(phrases.end, loop_ends))
    start, end, runs_on = _speech_outside(evidence.speech, text)
    opens = np.ones(len(start), bool)
    opens[1:] = (start[1:] - end[:-1] > _ONE_STRETCH) | (text.within(end[:-1], start[1:]) > 0)
    spoken = evidence.segments.letters > 0
    segments = Stretches.of(evidence.segments.start[spoken], evidence.segments.end[spoken])
    for run in ranges(np.ones(len(start), bool), opens):
        lengths = end[run] - start[run]
        amount = int(lengths.sum())
        if amount < _WORD:
            continue
        span = (int(start[run[0]]), int(end[run[-1]]))
        if segments.within(*span) > amount / 2:  # it lies in a segment, whose words may only be timed badly
            is_high = amount >= 2 * _SENTENCE
        else:
            is_high = amount >= _SENTENCE or lengths[~runs_on[run]].sum() >= _PHRASE
        severity: Severity = "high" if is_high else "medium"
        reason = f"There is no text for {duration(amount)} of speech."
        yield evidence.finding("no_text", severity, reason, span=span, fix=Fix("type"), weight=amount / SECOND)


def _speech_outside(speech: Stretches, text: Stretches) -> tuple[Times, Times, Mask]:
    """The starts and ends of speech with no text, and whether each piece adjoins speech that has some."""
    bare = speech.without(text)
    runs_on = (speech.within(bare.start - 1, bare.start) > 0) | (speech.within(bare.end, bare.end + 1) > 0)
    # The end of a sentence that was timed a little short is not the start of a skipped one.
    kept = ~runs_on | (bare.end - bare.start >= _WORD)
    return bare.start[kept], bare.end[kept], runs_on[kept]


def _too_little_text(evidence: Evidence) -> Iterator[Finding]:
    """Phrases over far more speech than they take: some engines stretch a sentence over one that they skipped."""
    phrases = evidence.phrases
    speech = evidence.speech
    needed = phrases.letters * SECOND / evidence.pace
    sparse = (phrases.speech > 2 * needed) & (phrases.speech - needed > _SENTENCE)
    for at in np.flatnonzero(sparse & (phrases.count(evidence.explained | evidence.vouched) == 0)).tolist():
        words = phrases.words(at)
        amount = int(phrases.speech[at])
        needs = int(needed[at])
        span = (int(phrases.start[at]), int(phrases.end[at]))
        is_high = amount > 3 * needs + _SENTENCE
        if is_high:  # the words were probably said at one end or the other
            before = int(speech.before(span[0]))
            margin = needs if needs > _PHRASE else 0
            span = speech.time_after(before + margin), speech.time_after(before + amount - margin - 1)
        evidence.explain(words)
        severity: Severity = "high" if is_high else "medium"
        quote = evidence.quote(words)
        reason = f"There is only {quote}, about {duration(needs)} of text, for {duration(amount)} of speech."
        yield evidence.finding("no_text", severity, reason, words, span, weight=(amount - needs) / SECOND)


def long_gaps(evidence: Evidence) -> Iterator[Finding]:
    """Long times with no text, in recordings whose sound is not at hand to tell a skipped sentence from a pause."""
    phrases = evidence.phrases
    recording = evidence.recording[phrases.first]
    numbers = np.unique(evidence.recording[evidence.timed])
    # Empty spans at each recording's start and end make gaps of the time before the first word and after the last.
    edges = np.concatenate((evidence.offsets[numbers], evidence.offsets[numbers] + evidence.lengths[numbers]))
    start = np.append(phrases.start, edges)
    end = np.append(phrases.end, edges)
    order = np.argsort(start, kind="stable")
    start = start[order]
    end = np.maximum.accumulate(end[order])
    recording = np.concatenate((recording, numbers, numbers))[order]
    in_one_unheard = (recording[1:] == recording[:-1]) & ~evidence.is_heard[recording[1:]]
    gaps = np.where(in_one_unheard, start[1:] - end[:-1], 0)
    pauses = gaps[gaps > 0]
    usual_pause = np.median(pauses) if len(pauses) >= 20 else 0
    least = max(_LONG_GAP, 3 * usual_pause)
    for at in np.flatnonzero(gaps >= least).tolist():
        reason = f"There is no text for {duration(gaps[at])}, which may be a pause or skipped speech."
        span = int(end[at]), int(start[at + 1])
        yield evidence.finding("gap", "low", reason, span=span, weight=int(gaps[at]) / SECOND)

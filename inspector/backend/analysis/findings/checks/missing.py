"""Speech that the recogniser skipped."""

from collections.abc import Iterator

import numpy as np

from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import duration
from inspector.backend.analysis.findings.lengths import ranges
from inspector.backend.analysis.findings.model import Finding, Fix
from inspector.backend.audio.speech import Stretches
from inspector.backend.transcript.tiers import SECOND

_WORD, _PHRASE, _SENTENCE = 6 * SECOND // 10, 12 * SECOND // 10, 2 * SECOND  # of speech
_ONE_STRETCH = 2 * SECOND
_LONG_GAP = 5 * SECOND


def speech_with_no_text(evidence: Evidence) -> Iterator[Finding]:
    if not len(evidence.speech):
        return
    speech = evidence.speech
    phrases = evidence.phrases
    looped = np.array(evidence.looped, np.int64).reshape(-1, 2).T
    text = Stretches.of(np.append(phrases.start, looped[0]), np.append(phrases.end, looped[1]))
    bare = speech.without(text)
    # The end of a sentence that was timed a little short is not the start of a skipped one.
    spill = (speech.within(bare.start - 1, bare.start) + speech.within(bare.end, bare.end + 1)) > 0
    kept = ~spill | (bare.end - bare.start >= _WORD)
    start = bare.start[kept]
    end = bare.end[kept]
    spill = spill[kept]
    opens = np.ones(len(start), bool)
    opens[1:] = (start[1:] - end[:-1] > _ONE_STRETCH) | (text.within(end[:-1], start[1:]) > 0)
    spoken = evidence.segments.letters > 0
    segments = Stretches.of(evidence.segments.start[spoken], evidence.segments.end[spoken])
    for run in ranges(np.ones(len(start), bool), opens):
        span = (int(start[run[0]]), int(end[run[-1]]))
        lengths = end[run] - start[run]
        if (amount := int(lengths.sum())) >= _WORD:
            is_inside = segments.within(*span) > amount / 2  # its words may only be timed badly
            is_high = amount >= _SENTENCE * (1 + is_inside) or (lengths[~spill[run]].sum() >= _PHRASE and not is_inside)
            reason = f"There is no text for {duration(amount)} of speech."
            yield evidence.finding(
                "no_text", "high" if is_high else "medium", reason, span=span, fix=Fix("type"), weight=amount / SECOND
            )
    yield from _too_little_text(evidence)


def _too_little_text(evidence: Evidence) -> Iterator[Finding]:
    """An engine that times only segments stretches a sentence over the one that it skipped."""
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
            margin = needs * (needs > _PHRASE)
            span = speech.time_after(before + margin), speech.time_after(before + amount - margin - 1)
        evidence.explain(words)
        reason = (
            f"There is only {evidence.quote(words)}, about {duration(needs)} of text, for {duration(amount)} of speech."
        )
        yield evidence.finding(
            "no_text", "high" if is_high else "medium", reason, words, span, weight=(amount - needs) / SECOND
        )


def long_gaps(evidence: Evidence) -> Iterator[Finding]:
    """Without the sound, a skipped sentence cannot be told from a pause."""
    phrases = evidence.phrases
    recording = evidence.recording[phrases.first]
    numbers = np.unique(evidence.recording[evidence.timed])
    # Empty spans at each recording's start and end make gaps of the time before the first word and after the last.
    edges = np.concatenate((evidence.offsets[numbers], evidence.offsets[numbers] + evidence.lengths[numbers]))
    start, end = np.append(phrases.start, edges), np.append(phrases.end, edges)
    order = np.argsort(start, kind="stable")
    start = start[order]
    end = np.maximum.accumulate(end[order])
    recording = np.r_[recording, numbers, numbers][order]
    gaps = (start[1:] - end[:-1]) * ((recording[1:] == recording[:-1]) & ~evidence.is_heard[recording[1:]])
    pauses = gaps[gaps > 0]
    least = max(_LONG_GAP, 3 * np.median(pauses) if len(pauses) >= 20 else 0)
    for at in np.flatnonzero(gaps >= least).tolist():
        reason = f"There is no text for {duration(gaps[at])}, which may be a pause or skipped speech."
        span = int(end[at]), int(start[at + 1])
        yield evidence.finding("gap", "low", reason, span=span, weight=int(gaps[at]) / SECOND)

"""A decoder that is stuck, told from a speaker who repeats something."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from inspector.backend.analysis.findings.checks.stock_phrases import is_stock
from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import duration, quoted
from inspector.backend.analysis.findings.lengths import runs, spoken_length
from inspector.backend.analysis.findings.model import Finding, Fix, Severity
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.tiers import SECOND, Indexes, Times

_LONGEST_UNIT = 64  # words
_PHRASE = 12  # letters; what is shorter is often repeated in speech
_LONG_WORD = 20
_INSIDE_WORD = re.compile(r"(\D{1,40}?)\1{3,}")


class Repetition(NamedTuple):
    words: range
    period: int

    @property
    def copies(self) -> int:
        return len(self.words) // self.period

    @property
    def unit(self) -> range:
        return self.words[: self.period]


def loops(evidence: Evidence) -> Iterator[Finding]:
    for run in _runs(evidence):
        if not evidence.explained[run.words.start + run.period : run.words.stop].all() and (
            found := _judged(evidence, run)
        ):
            yield found
    yield from _inside_words(evidence)


def _keys(evidence: Evidence) -> Indexes:
    """Equal for words with the same letters. Labels and what the user has vouched for equal nothing."""
    words = evidence.transcript.words
    seen: dict[str, int] = {}
    plain = (label.casefold() if label.isalpha() and label.isascii() else letters(label) for label in words.labels)
    keys = np.array([seen.setdefault(each, len(seen)) for each in plain], np.int32)[words.label]
    alone = np.flatnonzero(evidence.is_label | evidence.vouched)
    keys[alone] = -1 - alone
    if evidence.opens_recording[1:].any():
        return np.where(keys < 0, keys, keys + np.cumsum(evidence.opens_recording) * len(seen))
    return keys


def _runs(evidence: Evidence) -> list[Repetition]:
    """Three copies or more, the longest run first, each with its shortest period."""
    keys = _keys(evidence)
    found: dict[tuple[int, int], Repetition] = {}
    for period in range(1, min(_LONGEST_UNIT, len(keys) // 3) + 1):
        first, stop = runs(keys[period:] == keys[:-period])
        long = stop - first >= 2 * period
        for start, end in zip(first[long].tolist(), (stop[long] + period).tolist(), strict=True):
            if (start, end) not in found:
                found[start, end] = _trimmed(evidence, Repetition(range(start, end), period))
    return sorted(found.values(), key=lambda run: (-len(run.words), run.period))


def _trimmed(evidence: Evidence, run: Repetition) -> Repetition:
    """The good sentence beside a loop may happen to end or begin with the same words."""
    start = run.words.start
    stop = run.words.stop
    period = run.period
    opens = evidence.opens_segment
    aligned = np.flatnonzero(opens[start : start + period] & opens[start + period : start + 2 * period])
    if len(aligned) and stop - (start + aligned[0]) >= 3 * period:
        start += int(aligned[0])
    whole = stop - (stop - start) % period
    return Repetition(range(start, whole if stop < len(opens) and opens[whole] and not opens[stop] else stop), period)


def _judged(evidence: Evidence, run: Repetition) -> Finding | None:
    words = run.words
    copies = run.copies
    size = evidence.length(run.unit)
    clues = _clues(evidence, run)
    is_phrase = size >= _PHRASE
    if not size or copies < (3 if is_phrase else 4 if clues and size > _PHRASE / 2 else 6):
        return None
    severity: Severity = "high" if clues or copies >= (4 if is_phrase else 10) else "medium"
    if not clues and copies < 10 and _is_conversation(evidence, run):
        return None
    if not clues and _is_said_apart(evidence, run):
        severity = "medium"
    if severity == "medium" and copies == 3:
        return None
    rest = words[run.period :]
    span = evidence.span(words)
    fix = Fix("delete", rest, keeps_one=True)
    if evidence.heard[words.start]:
        if _is_spoken(evidence, run.unit, rest):
            words = rest
            span = (min(evidence.span(run.unit)[1], evidence.span(rest)[0]), span[1])
        elif _share_of_speech(evidence, run.unit) < 0.1 and _share_of_speech(evidence, rest) < 0.1:
            fix = Fix("delete", words)
    evidence.explain(words)
    evidence.looped.append(span)
    reason = f"{evidence.quote(run.unit)} is written {copies:,} times in a row{clues}."
    return evidence.finding("loop", severity, reason, words, span, fix)


def _clues(evidence: Evidence, run: Repetition) -> str:
    """What else speaks against it, as the end of a sentence."""
    rest = run.words[run.period :]
    if evidence.timed[rest.start]:
        start, end = evidence.span(rest)
        if evidence.length(rest) * SECOND > 30 * (end - start):
            return f", in only {duration(end - evidence.span(run.unit)[0])}"
        if evidence.heard[rest.start]:
            speech = evidence.speech.within(start, end) / SECOND
            if speech * evidence.pace * 3 < evidence.length(rest):
                return ", mostly over no speech"
            if speech > 3 + 2 * evidence.length(rest) / evidence.pace and evidence.length(run.unit) > _PHRASE / 2:
                return ", over far more sound than that takes to say"
        lengths = _lengths(evidence, run)
        if lengths.max() > 4 * lengths.min() + SECOND // 5 and evidence.length(run.unit) >= _PHRASE:
            return f", lasting anything from {duration(lengths.min())} to {duration(lengths.max())}"
    return ", and is a phrase that recognisers often invent" if is_stock(evidence, run.unit) and run.copies > 4 else ""


def _lengths(evidence: Evidence, run: Repetition) -> Times:
    first = run.words.start + run.period * np.arange(run.copies)
    lengths: Times = np.abs(evidence.end[first + run.period - 1] - evidence.start[first])
    return lengths


def _is_conversation(evidence: Evidence, run: Repetition) -> bool:
    segments = evidence.transcript.words.segment[run.words.start : run.words.stop]
    return len(np.unique(evidence.transcript.segments.speaker[segments])) > 1


def _is_said_apart(evidence: Evidence, run: Repetition) -> bool:
    """Each copy has a burst of speech to itself, as when a word is elicited."""
    start, end = evidence.span(run.words)
    bursts = evidence.speech.start.searchsorted(end) - evidence.speech.end.searchsorted(start)
    return bool(run.period <= 3 and bursts == run.copies)


def _share_of_speech(evidence: Evidence, words: range) -> float:
    start, end = evidence.span(words)
    return float(evidence.speech.within(start, end + 1) / (end + 1 - start))


def _is_spoken(evidence: Evidence, unit: range, rest: range) -> bool:
    """Whether the first copy looks like a real sentence, on which the decoder then stuck."""
    start, end = evidence.span(unit)
    expected = evidence.length(unit) / evidence.pace * SECOND
    speech = evidence.speech.within(start, end)
    if not max(0.6 * expected, SECOND) <= speech <= 1.7 * expected:
        return False
    pause = 2 * SECOND // 5
    return bool(_share_of_speech(evidence, rest) < 0.3 or evidence.speech.within(end - pause, end + pause) < 2 * pause)


def _inside_words(evidence: Evidence) -> Iterator[Finding]:
    """As in a script without spaces, where a whole segment can be one word."""
    words = evidence.transcript.words
    found: dict[int, re.Match[str]] = {}
    for label in np.flatnonzero(evidence.characters.counts >= _LONG_WORD).tolist():
        if match := max(_INSIDE_WORD.finditer(words.labels[label]), key=lambda each: len(each[0]), default=None):
            size = sum(map(spoken_length, match[1]))
            copies = len(match[0]) // len(match[1])
            if size and copies >= (4 if size >= _PHRASE else 10) and len(match[0]) >= _LONG_WORD:
                found[label] = match
    for row in np.flatnonzero(np.isin(words.label, list(found)) & ~(evidence.explained | evidence.vouched)).tolist():
        match = found[int(words.label[row])]
        word = range(row, row + 1)
        text, (start, end) = match.string, evidence.span(word)
        span = start + (end - start) * match.start() // len(text), start + (end - start) * match.end() // len(text)
        fix = Fix("shorten", word, text=text[: match.end(1)] + text[match.end() :], keeps_one=True)
        evidence.explain(word)
        reason = f"{quoted(match[1])} is written {len(match[0]) // len(match[1]):,} times in a row."
        yield evidence.finding("loop", "high", reason, word, span, fix)

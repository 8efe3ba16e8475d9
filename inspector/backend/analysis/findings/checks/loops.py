"""A decoder that is stuck, told from a speaker who repeats something."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from inspector.backend.analysis.arrays import runs
from inspector.backend.analysis.findings.checks.stock_phrases import is_stock
from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import duration, quoted
from inspector.backend.analysis.findings.lengths import spoken_length
from inspector.backend.analysis.findings.model import Finding, Fix, Severity
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.tiers import SECOND, Indexes, Times

_LONGEST_UNIT = 64  # words
_PHRASE = 12  # letters; what is shorter is often repeated in speech
_LONG_WORD = 20  # characters
_FASTEST = 30  # letters a second
_INSIDE_WORD = re.compile(r"(\D{1,40}?)\1{3,}")


class Repetition(NamedTuple):
    """Words that are the same few again and again. The last copy may be cut short."""

    words: range
    period: int  # the number of words in one copy

    @property
    def copies(self) -> int:
        return len(self.words) // self.period

    @property
    def unit(self) -> range:
        """The first copy."""
        return self.words[: self.period]

    @property
    def rest(self) -> range:
        """All but the first copy."""
        return self.words[self.period :]


def loops(evidence: Evidence) -> Iterator[Finding]:
    """Words, or parts of one word, that are written over and over."""
    for run in _runs(evidence):
        if evidence.explained[run.rest.start : run.rest.stop].all():  # it lies in a longer loop
            continue
        if found := _judged(evidence, run):
            yield found
    yield from _inside_words(evidence)


def _keys(evidence: Evidence) -> Indexes:
    """A number for each word, equal for the same letters. Labels and what the user has vouched for equal nothing."""
    words = evidence.transcript.words
    seen: dict[str, int] = {}
    plain = (label.casefold() if label.isalpha() and label.isascii() else letters(label) for label in words.labels)
    keys = np.array([seen.setdefault(each, len(seen)) for each in plain], np.int32)[words.label]
    alone = np.flatnonzero(evidence.is_label | evidence.vouched)
    keys[alone] = -1 - alone
    if evidence.opens_recording[1:].any():  # no loop runs on into the next recording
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
    """A run cut back to the edges of segments: a good sentence beside it may end or begin with the same words."""
    start = run.words.start
    stop = run.words.stop
    period = run.period
    opens = evidence.opens_segment
    aligned = np.flatnonzero(opens[start : start + period] & opens[start + period : start + 2 * period])
    if len(aligned) and stop - (start + aligned[0]) >= 3 * period:
        start += int(aligned[0])
    whole = stop - (stop - start) % period
    if stop < len(opens) and opens[whole] and not opens[stop]:
        stop = whole
    return Repetition(range(start, stop), period)


def _judged(evidence: Evidence, run: Repetition) -> Finding | None:
    """The finding for a repetition, unless a speaker may well have said it."""
    clue = _clue(evidence, run)
    severity = _severity(evidence, run, has_clue=clue is not None)
    if severity is None:
        return None
    words = run.words
    span = evidence.span(words)
    fix = Fix("delete", run.rest, keeps_one=True)
    if evidence.heard[words.start]:
        if _is_spoken(evidence, run.unit, run.rest):
            words = run.rest
            span = (min(evidence.span(run.unit)[1], evidence.span(run.rest)[0]), span[1])
        elif _share_of_speech(evidence, run.unit) < 0.1 and _share_of_speech(evidence, run.rest) < 0.1:
            fix = Fix("delete", words)
    evidence.explain(words)
    evidence.looped.append(span)
    reason = f"{evidence.quote(run.unit)} is written {run.copies:,} times in a row"
    if clue:
        reason += f", {clue}"
    return evidence.finding("loop", severity, f"{reason}.", words, span, fix if severity == "high" else None)


def _severity(evidence: Evidence, run: Repetition, has_clue: bool) -> Severity | None:
    """None for what people do say. The shorter the unit, the more copies it takes."""
    size = evidence.length(run.unit)
    is_phrase = size >= _PHRASE
    if is_phrase:
        fewest = 3
    elif has_clue and size > _PHRASE / 2:
        fewest = 4
    else:
        fewest = 6
    if not size or run.copies < fewest:
        return None
    if has_clue:
        return "high"
    if run.copies == 3:  # a refrain, with nothing else against it
        return None
    if run.copies < 10 and _is_conversation(evidence, run):
        return None
    if _is_said_apart(evidence, run):
        return "medium"
    return "high" if is_phrase or run.copies >= 10 else "medium"


def _clue(evidence: Evidence, run: Repetition) -> str | None:
    """What else speaks against a repetition, as the end of a sentence."""
    if evidence.timed[run.rest.start] and (clue := _clue_from_times(evidence, run)):
        return clue
    if run.copies > 4 and is_stock(evidence, run.unit):
        return "and is a phrase that recognisers often invent"
    return None


def _clue_from_times(evidence: Evidence, run: Repetition) -> str | None:
    start, end = evidence.span(run.rest)
    rest_letters = evidence.length(run.rest)
    unit_letters = evidence.length(run.unit)
    if rest_letters * SECOND > _FASTEST * (end - start):
        return f"in only {duration(end - evidence.span(run.unit)[0])}"
    if evidence.heard[run.rest.start]:
        speech_s = evidence.speech.within(start, end) / SECOND
        possible_s = evidence.possible_speech.within(start, end) / SECOND
        if possible_s * evidence.pace * 3 < rest_letters:
            return "mostly over no speech"
        if speech_s > 3 + 2 * rest_letters / evidence.pace and unit_letters > _PHRASE / 2:
            return "over far more sound than that takes to say"
    lengths = _lengths(evidence, run)
    if lengths.max() > 4 * lengths.min() + SECOND // 5 and unit_letters >= _PHRASE:
        return f"lasting anything from {duration(lengths.min())} to {duration(lengths.max())}"
    return None


def _lengths(evidence: Evidence, run: Repetition) -> Times:
    """How long each whole copy lasts."""
    first = run.words.start + run.period * np.arange(run.copies)
    lengths: Times = np.abs(evidence.end[first + run.period - 1] - evidence.start[first])
    return lengths


def _is_conversation(evidence: Evidence, run: Repetition) -> bool:
    segments = evidence.transcript.words.segment[run.words.start : run.words.stop]
    return len(np.unique(evidence.transcript.segments.speaker[segments])) > 1


def _is_said_apart(evidence: Evidence, run: Repetition) -> bool:
    """Whether each copy has a burst of speech to itself, as when a word is elicited."""
    start, end = evidence.span(run.words)
    bursts = evidence.speech.start.searchsorted(end) - evidence.speech.end.searchsorted(start)
    return bool(run.period <= 3 and bursts == run.copies)


def _share_of_speech(evidence: Evidence, words: range) -> float:
    start, end = evidence.span(words)
    return float(evidence.possible_speech.within(start, end + 1) / (end + 1 - start))


def _is_spoken(evidence: Evidence, unit: range, rest: range) -> bool:
    """Whether the first copy looks like a real sentence, on which the decoder then stuck."""
    start, end = evidence.span(unit)
    expected = evidence.length(unit) / evidence.pace * SECOND
    speech = evidence.speech.within(start, end)
    if not max(0.6 * expected, SECOND) <= speech <= 1.7 * expected:
        return False
    pause = 2 * SECOND // 5
    ends_in_pause = evidence.speech.within(end - pause, end + pause) < 2 * pause
    return bool(ends_in_pause or _share_of_speech(evidence, rest) < 0.3)


def _inside_words(evidence: Evidence) -> Iterator[Finding]:
    """Loops within one word, as in a script without spaces, where a whole segment can be one word."""
    words = evidence.transcript.words
    matches: dict[int, re.Match[str]] = {}
    for label in np.flatnonzero(evidence.characters.counts >= _LONG_WORD).tolist():
        if match := _loop_in(words.labels[label]):
            matches[label] = match
    looping = np.isin(words.label, list(matches)) & ~(evidence.explained | evidence.vouched)
    for row in np.flatnonzero(looping).tolist():
        match = matches[int(words.label[row])]
        word = range(row, row + 1)
        text = match.string
        start, end = evidence.span(word)
        length = end - start
        span = (start + length * match.start() // len(text), start + length * match.end() // len(text))
        fix = Fix("shorten", word, text=text[: match.end(1)] + text[match.end() :], keeps_one=True)
        evidence.explain(word)
        reason = f"{quoted(match[1])} is written {_copies(match):,} times in a row."
        yield evidence.finding("loop", "high", reason, word, span, fix)


def _loop_in(text: str) -> re.Match[str] | None:
    """The longest repetition in a text, if it is too long to be real. Its first group is the unit."""
    match = max(_INSIDE_WORD.finditer(text), key=lambda each: len(each[0]), default=None)
    if match is None or len(match[0]) < _LONG_WORD:
        return None
    size = sum(map(spoken_length, match[1]))
    fewest = 4 if size >= _PHRASE else 10
    return match if size and _copies(match) >= fewest else None


def _copies(match: re.Match[str]) -> int:
    return len(match[0]) // len(match[1])

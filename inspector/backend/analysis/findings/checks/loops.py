"""A decoder that is stuck, told from a speaker who repeats something."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from inspector.backend.analysis.findings.checks.stock_phrases import is_stock
from inspector.backend.analysis.findings.evidence import Scene
from inspector.backend.analysis.findings.labels import duration, quoted
from inspector.backend.analysis.findings.lengths import runs, spoken_length
from inspector.backend.analysis.findings.model import Finding, Fix, Severity
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.tiers import SECOND, Indexes, Times

_LONGEST_UNIT = 64  # words
_PHRASE = 12  # letters; what is shorter is often repeated in speech
_LONG_WORD = 20
_INSIDE_WORD = re.compile(r"(\D{1,40}?)\1{3,}")


class Run(NamedTuple):
    words: range
    period: int

    @property
    def copies(self) -> int:
        return len(self.words) // self.period

    @property
    def unit(self) -> range:
        return self.words[: self.period]


def loops(scene: Scene) -> Iterator[Finding]:
    for run in _runs(scene):
        if not scene.explained[run.words.start + run.period : run.words.stop].all() and (found := _judged(scene, run)):
            yield found
    yield from _inside_words(scene)


def _keys(scene: Scene) -> Indexes:
    """Equal for words with the same letters. Labels and what the user has vouched for equal nothing."""
    words, seen = scene.transcript.words, dict[str, int]()
    plain = (label.casefold() if label.isalpha() and label.isascii() else letters(label) for label in words.labels)
    keys = np.array([seen.setdefault(each, len(seen)) for each in plain], np.int32)[words.label]
    alone = np.flatnonzero(scene.is_label | scene.vouched)
    keys[alone] = -1 - alone
    if scene.opens_recording[1:].any():
        return np.where(keys < 0, keys, keys + np.cumsum(scene.opens_recording) * len(seen))
    return keys


def _runs(scene: Scene) -> list[Run]:
    """Three copies or more, the longest run first, each with its shortest period."""
    keys, found = _keys(scene), dict[tuple[int, int], Run]()
    for period in range(1, min(_LONGEST_UNIT, len(keys) // 3) + 1):
        first, stop = runs(keys[period:] == keys[:-period])
        long = stop - first >= 2 * period
        for start, end in zip(first[long].tolist(), (stop[long] + period).tolist(), strict=True):
            if (start, end) not in found:
                found[start, end] = _trimmed(scene, Run(range(start, end), period))
    return sorted(found.values(), key=lambda run: (-len(run.words), run.period))


def _trimmed(scene: Scene, run: Run) -> Run:
    """The good sentence beside a loop may happen to end or begin with the same words."""
    start, stop, period = run.words.start, run.words.stop, run.period
    opens = scene.opens_segment
    aligned = np.flatnonzero(opens[start : start + period] & opens[start + period : start + 2 * period])
    if len(aligned) and stop - (start + aligned[0]) >= 3 * period:
        start += int(aligned[0])
    whole = stop - (stop - start) % period
    return Run(range(start, whole if stop < len(opens) and opens[whole] and not opens[stop] else stop), period)


def _judged(scene: Scene, run: Run) -> Finding | None:
    words, copies, size = run.words, run.copies, scene.length(run.unit)
    evidence, is_phrase = _evidence(scene, run), size >= _PHRASE
    if not size or copies < (3 if is_phrase else 4 if evidence and size > _PHRASE / 2 else 6):
        return None
    severity: Severity = "high" if evidence or copies >= (4 if is_phrase else 10) else "medium"
    if not evidence and copies < 10 and _is_conversation(scene, run):
        return None
    if not evidence and _is_said_apart(scene, run):
        severity = "medium"
    if severity == "medium" and copies == 3:
        return None
    rest, span = words[run.period :], scene.span(words)
    fix = Fix("delete", rest, keeps_one=True)
    if scene.heard[words.start]:
        if _is_spoken(scene, run.unit, rest):
            words, span = rest, (min(scene.span(run.unit)[1], scene.span(rest)[0]), span[1])
        elif _share_of_speech(scene, run.unit) < 0.1 and _share_of_speech(scene, rest) < 0.1:
            fix = Fix("delete", words)
    scene.explain(words)
    scene.looped.append(span)
    reason = f"{scene.quote(run.unit)} is written {copies:,} times in a row{evidence}."
    return scene.finding("loop", severity, reason, words, span, fix)


def _evidence(scene: Scene, run: Run) -> str:
    """What else speaks against it, as the end of a sentence."""
    rest = run.words[run.period :]
    if scene.timed[rest.start]:
        start, end = scene.span(rest)
        if scene.length(rest) * SECOND > 30 * (end - start):
            return f", in only {duration(end - scene.span(run.unit)[0])}"
        if scene.heard[rest.start]:
            speech = scene.speech.within(start, end) / SECOND
            if speech * scene.pace * 3 < scene.length(rest):
                return ", mostly over no speech"
            if speech > 3 + 2 * scene.length(rest) / scene.pace and scene.length(run.unit) > _PHRASE / 2:
                return ", over far more sound than that takes to say"
        lengths = _lengths(scene, run)
        if lengths.max() > 4 * lengths.min() + SECOND // 5 and scene.length(run.unit) >= _PHRASE:
            return f", lasting anything from {duration(lengths.min())} to {duration(lengths.max())}"
    return ", and is a phrase that recognisers often invent" if is_stock(scene, run.unit) and run.copies > 4 else ""


def _lengths(scene: Scene, run: Run) -> Times:
    first = run.words.start + run.period * np.arange(run.copies)
    lengths: Times = np.abs(scene.end[first + run.period - 1] - scene.start[first])
    return lengths


def _is_conversation(scene: Scene, run: Run) -> bool:
    segments = scene.transcript.words.segment[run.words.start : run.words.stop]
    return len(np.unique(scene.transcript.segments.speaker[segments])) > 1


def _is_said_apart(scene: Scene, run: Run) -> bool:
    """Each copy has a burst of speech to itself, as when a word is elicited."""
    start, end = scene.span(run.words)
    bursts = scene.speech.start.searchsorted(end) - scene.speech.end.searchsorted(start)
    return bool(run.period <= 3 and bursts == run.copies)


def _share_of_speech(scene: Scene, words: range) -> float:
    start, end = scene.span(words)
    return float(scene.speech.within(start, end + 1) / (end + 1 - start))


def _is_spoken(scene: Scene, unit: range, rest: range) -> bool:
    """Whether the first copy looks like a real sentence, on which the decoder then stuck."""
    start, end = scene.span(unit)
    expected, speech = scene.length(unit) / scene.pace * SECOND, scene.speech.within(start, end)
    if not max(0.6 * expected, SECOND) <= speech <= 1.7 * expected:
        return False
    pause = 2 * SECOND // 5
    return bool(_share_of_speech(scene, rest) < 0.3 or scene.speech.within(end - pause, end + pause) < 2 * pause)


def _inside_words(scene: Scene) -> Iterator[Finding]:
    """As in a script without spaces, where a whole segment can be one word."""
    words, found = scene.transcript.words, dict[int, re.Match[str]]()
    for label in np.flatnonzero(scene.characters.counts >= _LONG_WORD).tolist():
        if match := max(_INSIDE_WORD.finditer(words.labels[label]), key=lambda each: len(each[0]), default=None):
            size, copies = sum(map(spoken_length, match[1])), len(match[0]) // len(match[1])
            if size and copies >= (4 if size >= _PHRASE else 10) and len(match[0]) >= _LONG_WORD:
                found[label] = match
    for row in np.flatnonzero(np.isin(words.label, list(found)) & ~(scene.explained | scene.vouched)).tolist():
        match, word = found[int(words.label[row])], range(row, row + 1)
        text, (start, end) = match.string, scene.span(word)
        span = start + (end - start) * match.start() // len(text), start + (end - start) * match.end() // len(text)
        fix = Fix("shorten", word, text=text[: match.end(1)] + text[match.end() :], keeps_one=True)
        scene.explain(word)
        reason = f"{quoted(match[1])} is written {len(match[0]) // len(match[1]):,} times in a row."
        yield scene.finding("loop", "high", reason, word, span, fix)

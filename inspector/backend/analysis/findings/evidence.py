"""A transcript and its sound, measured once for all the checks."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import regex

from inspector.backend.analysis.findings.labels import quoted
from inspector.backend.analysis.findings.lengths import Characters, runs, spoken_length
from inspector.backend.analysis.findings.model import Finding, Fix, Severity
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.audio.speech import Speech, Stretches
from inspector.backend.corrections.corrected import STATUSES, Corrected
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, SECOND, Floats, Mask, Tier, Times, Timing

USUAL_PACE = 14.0  # letters for each second of speech
_PAUSE = 3 * SECOND // 2  # between two words, enough to part a segment
_APART = 1000 * SECOND
_LABEL = regex.compile(r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）|【[^【】]*】|\*[^*]+\*|<[^<>]+>|[♪♫♬🎵🎶]+")
_OPENS_LABEL = "[(（【*<♪♫♬🎵🎶"


class Spans:
    """Runs of words, such as segments, with their times on the evidence's clock."""

    def __init__(self, evidence: "Evidence", first: Any, stop: Any, start: Times, end: Times) -> None:
        self.first = first
        self.stop = stop
        self.start = start
        self.end = end
        self.letters: Floats = evidence.letters_before[stop] - evidence.letters_before[first]
        self.speech: Times = evidence.speech.within(start, end)

    def words(self, first: int, last: int | None = None) -> range:
        return range(self.first[first], self.stop[first if last is None else last])

    def count(self, words: Mask) -> Times:
        """How many of each one's words are marked."""
        before = np.concatenate(([0], np.cumsum(words)))
        counts: Times = before[self.stop] - before[self.first]
        return counts


class Evidence:
    """A file's recordings are laid end to end on one clock, so that a thousand of them cost no more than one.

    `start` and `end` are the words' times on that clock, in order even where the file's are not.
    """

    def __init__(self, transcript: Transcript, speech: Mapping[int, Speech], settings: CheckSettings) -> None:
        self.transcript = transcript
        self.settings = settings
        segments = transcript.segments
        words = transcript.words
        self.recording = segments.recording[words.segment]
        self.timed: Mask = (words.timing != Timing.NONE) & (segments.timing != Timing.NONE)[words.segment]
        self.characters = Characters(words.labels)
        self.is_label = self._labels()
        self.letters: Floats = self.characters.total(spoken_length)[words.label] * ~self.is_label
        self.letters_before = np.concatenate(([0], np.cumsum(self.letters)))
        self.opens_segment: Mask = np.diff(words.segment, prepend=NO_ROW) != 0
        self.opens_recording: Mask = np.diff(self.recording, prepend=NO_ROW - 1) != 0
        self.explained = np.zeros(len(words), bool)  # words that an earlier finding is about
        self.looped: list[tuple[int, int]] = []  # the times of the loops that were found
        self.vouched = self._vouched()
        untimed = set(self.recording[~self.timed].tolist()) if speech else set()
        self._lay_out({number: each for number, each in speech.items() if number not in untimed})
        edges = words.segment.searchsorted(np.arange(len(segments) + 1, dtype=np.int32))
        self.segments = Spans(self, edges[:-1], edges[1:], *self._on_clock(segments, segments.recording))

    def _lay_out(self, speech: Mapping[int, Speech]) -> None:
        """What is kept for each recording has one more place, the last, for NO_ROW."""
        transcript = self.transcript
        count = len(self.transcript.recordings) + 1
        self.is_heard, self.lengths, self.offsets = np.zeros(count, bool), *np.zeros((2, count), np.int64)
        self.lengths[:] = (transcript.duration_us or 0) * (count <= 2)
        for number, each in speech.items():
            self.is_heard[number] = True
            self.lengths[number] = each.end_us
        if count > 1:
            reach = self.lengths.copy()
            for tier, owner in (
                (transcript.segments, transcript.segments.recording),
                (transcript.words, self.recording),
            ):
                np.maximum.at(reach, owner, np.maximum(tier.start, tier.end))
            self.offsets = np.cumsum(reach + _APART) - reach - _APART
        parts = [(each.stretches, self.offsets[number]) for number, each in speech.items()]
        self.speech = Stretches.of(
            np.concatenate([self.offsets[:0], *(each.start + by for each, by in parts)]),
            np.concatenate([self.offsets[:0], *(each.end + by for each, by in parts)]),
        )
        self.heard: Mask = self.is_heard[self.recording]
        self.start, self.end = self._on_clock(transcript.words, self.recording)

    def _on_clock(self, tier: Tier, recording: Any) -> tuple[Times, Times]:
        start, end = (np.maximum(each, 0) + self.offsets[recording] for each in (tier.start, tier.end))
        return np.minimum(start, end), np.maximum(start, end)

    def _labels(self) -> Mask:
        """Words of a label such as `[Music]`, which are neither invented nor speech."""
        transcript = self.transcript
        words = transcript.words
        found = np.zeros(len(transcript.words), bool)
        suspects = self.characters.total(_OPENS_LABEL.__contains__)[words.label] > 0
        for segment in np.unique(words.segment[suspects]).tolist():
            text = transcript.segments.text(segment)
            rows = transcript.words_of(segment)
            rest = _LABEL.sub(lambda match: " " * len(match[0]), text)
            if rest != text:
                spans = transcript.word_spans(segment)
                found[rows.start : rows.stop] = [not any(map(str.isalnum, rest[start:end])) for start, end in spans]
        return found

    def _vouched(self) -> Mask:
        """Words that the user has typed or checked."""
        transcript = self.transcript
        vouched: Mask = transcript.words.row_id == NO_ROW
        if isinstance(transcript, Corrected):
            vouched |= (transcript.segments.status == STATUSES.index("checked"))[transcript.words.segment]
        return vouched

    @cached_property
    def phrases(self) -> Spans:
        """Segments without their labels, parted at long pauses: some engines put a minute into one."""
        opens = self.opens_segment.copy()
        segment = self.transcript.words.segment
        opens[1:] |= self.start[1:] - self.end[:-1] >= _PAUSE
        # A word that spans a long silence is as good as a pause.
        adrift = self.heard & (self.end - self.start >= 2 * _PAUSE) & (self.transcript.words.timing == Timing.SOURCE)
        adrift[adrift] = self.speech.within(self.start[adrift], self.end[adrift]) == 0
        opens[1:] |= adrift[1:] != adrift[:-1]
        first, stop = runs(self.timed & ~self.is_label, opens)
        start = self.start[first]
        end = self.end[stop - 1]
        own = segment[first]
        start = np.where(self.segments.first[own] == first, np.minimum(start, self.segments.start[own]), start)
        end = np.where(self.segments.stop[own] == stop, np.maximum(end, self.segments.end[own]), end)
        return Spans(self, first, stop, np.minimum(start, end), np.maximum(start, end))

    @cached_property
    def row_of_original(self) -> Times:
        """Where each of the recogniser's words stands now."""
        rows = np.full(len(self.transcript.original.words) + 1, NO_ROW)
        rows[self.transcript.words.row_id] = np.arange(len(self.transcript.words))
        return rows

    @cached_property
    def pace(self) -> float:
        """Letters for each second of speech in this file, held near the usual while there is little to go by."""
        phrases = self.phrases
        known = (phrases.speech >= SECOND) & (phrases.letters > 0)
        paces = phrases.letters[known] * SECOND / phrases.speech[known]
        return float(np.clip(np.median(np.append(paces, [USUAL_PACE] * 2)), 6, 20))

    @cached_property
    def usual_certainty(self) -> float:
        scores = self.transcript.original.certainty  # so that a correction changes no finding elsewhere
        known = scores[~np.isnan(scores)]
        return float(np.median(known)) if len(known) else np.nan

    def certainty(self, words: range) -> float:
        scores = self.transcript.certainty[words.start : words.stop]
        return np.nan if np.isnan(scores).all() else float(np.nanmean(scores))

    def is_doubtful(self, words: range) -> bool:
        """The recogniser was far less sure here than in the rest of the file."""
        return self.certainty(words) < min(0.5, 0.7 * self.usual_certainty)

    def chance_of_silence(self, words: range) -> float:
        """Whisper's own `no_speech_prob` for the window in which the words start."""
        window = int(self.transcript.segments.window[self.transcript.words.segment[words.start]])
        return 0 if window == NO_ROW else self.transcript.windows.scores_of(window).no_speech_prob or 0

    def length(self, words: range) -> float:
        return float(self.letters_before[words.stop] - self.letters_before[words.start])

    def span(self, words: range) -> tuple[int, int]:
        """With a whole segment's own times, which can be wider than those of its words."""
        rows = slice(words.start, words.stop)
        segments = self.segments
        if len(words) == 1:
            start, end = int(self.start[words.start]), int(self.end[words.start])
        else:
            start, end = int(self.start[rows].min()), int(self.end[rows].max())
        first, last = self.transcript.words.segment[words.start], self.transcript.words.segment[words.stop - 1]
        if segments.first[first] == words.start and segments.stop[first] <= words.stop:
            start = min(start, int(segments.start[first]))
        if segments.stop[last] == words.stop and segments.first[last] >= words.start:
            end = max(end, int(segments.end[last]))
        return start, end

    def quote(self, words: range) -> str:
        return quoted(join_words(map(self.transcript.words.text, words[:45])))

    def explain(self, words: range) -> None:
        self.explained[words.start : words.stop] = True

    def own_time(self, time: int) -> int:
        """On the clock of the recording that it falls in."""
        return time - int(self.offsets[self._recording_at(time)])

    def _recording_at(self, time: int) -> int:
        number = int(self.offsets.searchsorted(time, "right")) - 1
        return NO_ROW if number == len(self.offsets) - 1 else number

    def finding(
        self,
        kind: str,
        severity: Severity,
        reason: str,
        words: range = range(0),
        span: tuple[int, int] | None = None,
        fix: Fix | None = None,
        weight: float | None = None,
    ) -> Finding:
        span = span or self.span(words)
        number = int(self.recording[words.start]) if words else self._recording_at(span[0])
        start, end = (int(each - self.offsets[number]) for each in span)
        times = (start, end) if not words or self.timed[words.start] else (None, None)
        name = None if number == NO_ROW else self.transcript.recordings[number]
        weight = self.length(words) / USUAL_PACE if weight is None else weight
        return Finding(kind, severity, times[0], times[1], reason, name, words, fix, weight)

"""A transcript and its sound, measured once for all the checks."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import regex

from inspector.backend.analysis.arrays import runs
from inspector.backend.analysis.findings.labels import quoted
from inspector.backend.analysis.findings.lengths import Characters, spoken_length
from inspector.backend.analysis.findings.model import Finding, Fix, Severity
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.analysis.words import checked_segments
from inspector.backend.audio.speech import Speech, Stretches
from inspector.backend.base.sums import sums_before
from inspector.backend.corrections.entries import Dismissal
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, SECOND, Floats, Mask, Tier, Times, Timing

USUAL_PACE = 14.0  # letters for each second of speech
_SLOWEST_PACE = 6
_QUICKEST_PACE = 20
_PAUSE = 3 * SECOND // 2  # between two words, enough to part a segment
_APART = 1000 * SECOND  # between two recordings on the clock, which no check reaches across
_MOST_QUOTED = 45  # words
_LABEL = regex.compile(r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）|【[^【】]*】|\*[^*]+\*|<[^<>]+>|[♪♫♬🎵🎶]+")
_OPENS_LABEL = "[(（【*<♪♫♬🎵🎶"


class Spans:
    """Runs of words, such as segments, with their times on the evidence's clock."""

    def __init__(self, evidence: "Evidence", first: Any, stop: Any, start: Times, end: Times) -> None:
        self.first = first  # the row of each one's first word
        self.stop = stop  # the row after its last
        self.start = start
        self.end = end
        self.letters: Floats = evidence.letters_before[stop] - evidence.letters_before[first]
        self.speech: Times = evidence.speech.within(start, end)  # how much of it is speech

    def words(self, first: int, last: int | None = None) -> range:
        """The rows of the words in span number `first`, or in all the spans from `first` to `last`."""
        return range(self.first[first], self.stop[first if last is None else last])

    def count(self, words: Mask) -> Times:
        """How many of each one's words are marked."""
        before = sums_before(words)
        counts: Times = before[self.stop] - before[self.first]
        return counts


class Evidence:
    """What the checks know about a transcript, mostly as arrays with a place for each word.

    A file's recordings are laid end to end on one clock, so that a thousand of them cost no more than one. Checks
    work on that clock, and `finding` turns its times back into the recording's own. A "letter" is a unit of
    `spoken_length`, and times are in microseconds.

    Only `explained` and `looped` change after it is built: with them a check tells later ones what it has reported.
    """

    def __init__(self, transcript: Transcript, speech: Mapping[int, Speech], settings: CheckSettings) -> None:
        self.transcript = transcript
        self.settings = settings
        segments = transcript.segments
        words = transcript.words

        # From the text, for each word.
        self.recording = segments.recording[words.segment]
        self.timed: Mask = (words.timing != Timing.NONE) & (segments.timing != Timing.NONE)[words.segment]
        self.characters = Characters(words.labels)
        self.is_label = self._labels()
        self.letters: Floats = np.where(self.is_label, 0, self.characters.total(spoken_length)[words.label])
        self.letters_before = sums_before(self.letters)
        self.opens_segment: Mask = np.diff(words.segment, prepend=NO_ROW) != 0
        self.opens_recording: Mask = np.diff(self.recording, prepend=NO_ROW - 1) != 0
        is_typed = words.row_id == NO_ROW
        self.vouched: Mask = is_typed | checked_segments(transcript)[words.segment]  # the user stands by these

        # For each recording, with one more place, the last, for NO_ROW.
        speech = self._usable(speech)
        self.is_heard = np.zeros(len(transcript.recordings) + 1, bool)  # its sound is at hand
        self.is_heard[list(speech)] = True
        self.lengths = self._lengths(speech)  # 0 where it is unknown
        self.offsets = self._offsets()  # where it starts on the clock

        # On the clock.
        self.speech = self._joined({number: each.stretches for number, each in speech.items()})
        self._speech_by_recording = speech
        self.heard: Mask = self.is_heard[self.recording]  # for each word
        self.start, self.end = self._on_clock(words, self.recording)
        edges = words.segment.searchsorted(np.arange(len(segments) + 1, dtype=np.int32))
        self.segments = Spans(self, edges[:-1], edges[1:], *self._on_clock(segments, segments.recording))

        self.explained = np.zeros(len(words), bool)  # words that an earlier finding is about
        self.looped: list[tuple[int, int]] = []  # the times of the loops that were found

    def _usable(self, speech: Mapping[int, Speech]) -> Mapping[int, Speech]:
        """Without the recordings that have an untimed word, since their sound cannot be set against their text."""
        if not speech:
            return speech
        untimed = set(self.recording[~self.timed].tolist())
        return {number: each for number, each in speech.items() if number not in untimed}

    def _lengths(self, speech: Mapping[int, Speech]) -> Times:
        transcript = self.transcript
        lengths = np.zeros(len(transcript.recordings) + 1, np.int64)
        if len(transcript.recordings) <= 1:  # with several, a stated length could be that of any
            lengths[:] = transcript.duration_us or 0
        for number, each in speech.items():
            lengths[number] = each.end_us
        return lengths

    def _offsets(self) -> Times:
        if not self.transcript.recordings:
            return np.zeros(1, np.int64)
        segments = self.transcript.segments
        words = self.transcript.words
        reach = self.lengths.copy()  # text may go on after the sound
        np.maximum.at(reach, segments.recording, np.maximum(segments.start, segments.end))
        np.maximum.at(reach, self.recording, np.maximum(words.start, words.end))
        return sums_before(reach + _APART)[:-1]

    def _joined(self, by_recording: Mapping[int, Stretches]) -> Stretches:
        starts = [np.zeros(0, np.int64)]
        ends = [np.zeros(0, np.int64)]
        for number, each in by_recording.items():
            starts.append(each.start + self.offsets[number])
            ends.append(each.end + self.offsets[number])
        return Stretches.of(np.concatenate(starts), np.concatenate(ends))

    @cached_property
    def possible_speech(self) -> Stretches:
        """The speech, and all that may be speech. Only its absence can count against a text."""
        faint = self._joined({number: each.faint for number, each in self._speech_by_recording.items()})
        return Stretches.of(np.append(self.speech.start, faint.start), np.append(self.speech.end, faint.end))

    @cached_property
    def sounds(self) -> Stretches:
        """Where anything rises over the background, be it speech or not."""
        return self._joined({number: each.sounds for number, each in self._speech_by_recording.items()})

    def _on_clock(self, tier: Tier, recording: Any) -> tuple[Times, Times]:
        """A tier's starts and ends. No item ends before it starts, even where the file says so."""
        offset = self.offsets[recording]
        start = np.maximum(tier.start, 0) + offset
        end = np.maximum(tier.end, 0) + offset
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

    @cached_property
    def segment_opens_recording(self) -> Mask:
        """For each segment, whether it is the first of its recording."""
        past_last_word = True
        opens: Mask = np.append(self.opens_recording, past_last_word)[self.segments.first]
        return opens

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
        # A phrase at the edge of its segment reaches as far as the segment does.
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
        median = np.median(np.append(paces, [USUAL_PACE, USUAL_PACE]))
        return float(np.clip(median, _SLOWEST_PACE, _QUICKEST_PACE))

    @cached_property
    def usual_certainty(self) -> float:
        """The median certainty of the recogniser's words, or NaN if the file gives none."""
        scores = self.transcript.original.certainty  # so that a correction changes no finding elsewhere
        known = scores[~np.isnan(scores)]
        return float(np.median(known)) if len(known) else np.nan

    def certainty(self, words: range) -> float:
        """The mean certainty of some words, or NaN if none has any."""
        scores = self.transcript.certainty[words.start : words.stop]
        return np.nan if np.isnan(scores).all() else float(np.nanmean(scores))

    def is_doubtful(self, words: range) -> bool:
        """Whether the recogniser was far less sure of these words than of the rest of the file."""
        return self.certainty(words) < min(0.5, 0.7 * self.usual_certainty)

    def chance_of_silence(self, words: range) -> float:
        """Whisper's own `no_speech_prob` for the window in which the words start."""
        window = int(self.transcript.segments.window[self.transcript.words.segment[words.start]])
        if window == NO_ROW:
            return 0
        return self.transcript.windows.scores_of(window).no_speech_prob or 0

    def length(self, words: range) -> float:
        """The number of letters in some words."""
        return float(self.letters_before[words.stop] - self.letters_before[words.start])

    def span(self, words: range) -> tuple[int, int]:
        """When some words start and end. A whole segment has its own times, which can be wider than its words'."""
        rows = slice(words.start, words.stop)
        segments = self.segments
        if len(words) == 1:  # the usual case, and far quicker
            start, end = int(self.start[words.start]), int(self.end[words.start])
        else:
            start, end = int(self.start[rows].min()), int(self.end[rows].max())
        first = self.transcript.words.segment[words.start]
        last = self.transcript.words.segment[words.stop - 1]
        if segments.first[first] == words.start and segments.stop[first] <= words.stop:
            start = min(start, int(segments.start[first]))
        if segments.stop[last] == words.stop and segments.first[last] >= words.start:
            end = max(end, int(segments.end[last]))
        return start, end

    def quote(self, words: range) -> str:
        """Some words in quotation marks, shortened to fit in a reason."""
        return quoted(join_words(map(self.transcript.words.text, words[:_MOST_QUOTED])))

    def explain(self, words: range) -> None:
        """Note that a finding accounts for these words, so that later checks leave them alone."""
        self.explained[words.start : words.stop] = True

    def own_time(self, time: int) -> int:
        """A time of the common clock, counted from the start of the recording that it falls in."""
        return time - int(self.offsets[self._recording_at(time)])

    def _recording_at(self, time: int) -> int:
        number = int(self.offsets.searchsorted(time, "right")) - 1
        return NO_ROW if number == len(self.offsets) - 1 else number

    def recordings_at(self, times: Times) -> Times:
        """The number of the recording that each time of the common clock falls in, or NO_ROW."""
        numbers = self.offsets.searchsorted(times, "right") - 1
        return np.where(numbers == len(self.offsets) - 1, NO_ROW, numbers)

    def times_of(self, places: Sequence[Finding | Dismissal]) -> Stretches:
        """The time that some findings cover, on the common clock."""
        unnamed = 0 if len(self._numbers) == 1 else NO_ROW
        timed = [each for each in places if each.start_us is not None]
        offsets = self.offsets[[self._numbers.get(each.recording or "", unnamed) for each in timed]]
        start = np.array([each.start_us for each in timed], np.int64)
        end = np.array([each.end_us for each in timed], np.int64)
        return Stretches.of(np.maximum(start, 0) + offsets, np.maximum(end, 0) + offsets)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.transcript.recordings)}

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
        """A finding about some words, or about a span of the clock that has none.

        Unless they are given, the span is that of the words, and the weight is the seconds that they take to say.
        """
        start, end = span or self.span(words)
        number = int(self.recording[words.start]) if words else self._recording_at(start)
        name = None if number == NO_ROW else self.transcript.recordings[number]
        if weight is None:
            weight = self.length(words) / USUAL_PACE
        if words and not self.timed[words.start]:
            return Finding(kind, severity, None, None, reason, name, words, fix, weight)
        offset = self.offsets[number]
        return Finding(kind, severity, int(start - offset), int(end - offset), reason, name, words, fix, weight)

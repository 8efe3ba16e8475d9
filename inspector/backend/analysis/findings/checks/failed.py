"""Stretches where the recogniser failed as a whole, as in a language that it does not know."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from inspector.backend.analysis.arrays import looked_up, ranges
from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import duration
from inspector.backend.analysis.findings.model import Finding
from inspector.backend.analysis.words import window_score
from inspector.backend.base.sums import sums_before
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, SECOND, Floats, Mask

KIND = "failed_decoding"
_HOT = 0.5  # from this temperature on, Whisper itself no longer trusts the text as context
_LOWEST_LOGPROB = -0.8  # Whisper's own limit of -1 lets most of an unknown language pass
_LOWEST_SCORE = 0.45  # the mean of the words
_ENOUGH_WORDS = 8  # for their mean to say anything
_PASSAGE = 40  # words that are judged together where a file has no windows
_SHORTEST = 30  # letters; the scores of less are mostly those of its first word
_SHORTEST_CLIP = 12  # the same where that is half of the file
_ONE_STRETCH = 10 * SECOND  # failed segments that are no further apart make one finding


class Decoding(NamedTuple):
    """How the decoding went around each segment. NaN where the file does not say."""

    temperature: Floats
    avg_logprob: Floats
    mean_score: Floats

    @property
    def failed(self) -> Mask:
        """For each segment, whether any of the three shows a failure."""
        return (self.temperature >= _HOT) | (self.avg_logprob < _LOWEST_LOGPROB) | (self.mean_score < _LOWEST_SCORE)

    @property
    def known(self) -> Mask:
        """For each segment, whether there is a score to judge it by."""
        return ~np.isnan(self.avg_logprob) | ~np.isnan(self.mean_score) | self.failed


def decoding_of(transcript: Transcript) -> Decoding:
    """The scores of each segment's window or passage, as the recogniser gave them: a correction changes none."""
    window = transcript.segments.window
    return Decoding(
        looked_up(window_score(transcript, "temperature"), window, np.nan),
        looked_up(window_score(transcript, "avg_logprob"), window, np.nan),
        looked_up(_mean_scores(transcript.original), transcript.segments.row_id, np.nan),
    )


def _mean_scores(transcript: Transcript) -> Floats:
    """For each segment, the mean score of the words in its window, or else in its passage."""
    segments = transcript.segments
    scores = _word_scores(transcript)
    known = ~np.isnan(scores)
    words_before = sums_before(np.bincount(transcript.words.segment, minlength=len(segments)))[:-1]
    opens = (np.diff(segments.window, prepend=NO_ROW) != 0) | (np.diff(segments.recording, prepend=NO_ROW) != 0)
    opens |= (segments.window == NO_ROW) & (np.diff(words_before // _PASSAGE, prepend=0) != 0)
    passage = np.cumsum(opens)
    of_word = passage[transcript.words.segment[known]]
    counts = np.bincount(of_word, minlength=len(segments) + 1)
    totals = np.bincount(of_word, scores[known], len(segments) + 1)
    means: Floats = np.where(counts >= _ENOUGH_WORDS, totals / np.maximum(counts, 1), np.nan)[passage]
    return means


def _word_scores(transcript: Transcript) -> Floats:
    """The mean of each word's tokens, or else its own score. The weakest token would count against long words."""
    tokens = transcript.tokens
    scored = (tokens.word != NO_ROW) & ~np.isnan(tokens.confidence)
    counts = np.bincount(tokens.word[scored], minlength=len(transcript.words))
    totals = np.bincount(tokens.word[scored], tokens.confidence[scored], len(transcript.words))
    return np.where(counts > 0, totals / np.maximum(counts, 1), transcript.words.confidence)


def failed_decodings(evidence: Evidence) -> Iterator[Finding]:
    """Runs of segments that were decoded at a high temperature, or with a very low mean score."""
    segments = evidence.segments
    decoding = decoding_of(evidence.transcript)
    is_open = 2 * segments.count(evidence.vouched) < segments.stop - segments.first
    opens = evidence.segment_opens_recording.copy()
    opens[1:] |= segments.start[1:] - segments.end[:-1] > _ONE_STRETCH
    shortest = np.clip(evidence.letters_before[-1] / 2, _SHORTEST_CLIP, _SHORTEST)
    for run in ranges(decoding.failed & is_open, opens):
        words = segments.words(run[0], run[-1])
        rows = slice(words.start, words.stop)
        if evidence.letters[rows][~evidence.explained[rows]].sum() < shortest:
            continue  # too little to judge, or it is a loop or an invention and is listed as that
        start, end = evidence.span(words)
        extent = duration(end - start) if evidence.timed[rows].all() else f"{len(words):,} words"
        reason = f"The recogniser failed on {extent} from {evidence.quote(words)}: {_clue(decoding, run)}."
        yield evidence.finding(KIND, "medium", reason, words)


def _clue(decoding: Decoding, run: range) -> str:
    temperature, avg_logprob, mean_score = (column[run.start : run.stop] for column in decoding)
    if (mean_score < _LOWEST_SCORE).any():
        return f"it was only {np.nanmean(mean_score):.0%} sure of the words"
    if (avg_logprob < _LOWEST_LOGPROB).any():
        return f"its mean log probability fell to {np.nanmin(avg_logprob):.2f}"
    return f"it had to guess, at a temperature of {np.nanmax(temperature):.1f}"


def without_symptoms(evidence: Evidence, findings: list[Finding]) -> list[Finding]:
    """The findings less the small ones inside a failed stretch, where nearly every word would have one."""
    failed = np.zeros(len(evidence.letters), bool)
    for each in findings:
        if each.kind == KIND:
            failed[each.words.start : each.words.stop] = True
    if not failed.any():
        return findings
    sound = evidence.times_of([each for each in findings if each.kind == KIND])

    def is_symptom(finding: Finding) -> bool:
        if finding.severity != "low" and finding.kind not in ("unsure", "disagreement"):
            return False
        if finding.words:
            return bool(failed[finding.words.start : finding.words.stop].all())
        own = evidence.times_of([finding])
        return bool(len(own) and (sound.within(own.start, own.end) == own.end - own.start).all())

    return [each for each in findings if not is_symptom(each)]

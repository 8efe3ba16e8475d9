"""Text that nobody said: there is no speech under it, or no time to say it in."""

from collections.abc import Iterator

import numpy as np
import regex

from inspector.backend.analysis.arrays import ranges
from inspector.backend.analysis.findings.checks import witnesses
from inspector.backend.analysis.findings.checks.stock_phrases import is_stock
from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import duration
from inspector.backend.analysis.findings.model import Finding, Fix
from inspector.backend.transcript.tiers import SECOND, Mask, Times

_SPILL = 3 * SECOND // 5  # how far a neighbour's speech may reach into a segment, since engines time roughly
_ONE_RUN = 5 * SECOND  # silent phrases that are no further apart make one finding
_ENDS_SENTENCE = regex.compile(r"\p{Sentence_Terminal}\W*$")


def text_over_no_speech(evidence: Evidence) -> Iterator[Finding]:
    """Phrases that are written where the recording has no speech."""
    phrases = evidence.phrases
    speech = evidence.speech
    if not evidence.heard.any():
        return
    silent = _is_silent(evidence)
    for at in np.flatnonzero(silent).tolist():
        silent[at] = _is_invented(evidence, at)
    opens = np.ones(len(silent), bool)
    has_words_between = phrases.first[1:] != phrases.stop[:-1]
    is_far = np.abs(phrases.start[1:] - phrases.end[:-1]) > _ONE_RUN
    has_speech_between = speech.within(phrases.end[:-1], phrases.start[1:]) > _SPILL
    opens[1:] = has_words_between | is_far | has_speech_between
    # A phrase that may have been said must not be deleted along with its neighbours.
    is_faint = np.zeros(len(silent), bool)
    is_faint[silent] = [witnesses.may_be_faint(evidence, at) for at in np.flatnonzero(silent).tolist()]
    opens[1:] |= is_faint[1:] != is_faint[:-1]
    for run in ranges(silent, opens):
        words = phrases.words(run[0], run[-1])
        span = int(phrases.start[run].min()), int(phrases.end[run].max())
        judge = witnesses.over_faint_speech if is_faint[run[0]] else witnesses.over_no_speech
        if found := judge(evidence, words, span):
            evidence.explain(words)
            yield found


def _is_silent(evidence: Evidence) -> Mask:
    """Phrases with no speech of their own."""
    phrases = evidence.phrases
    speech = evidence.speech
    segment = evidence.transcript.words.segment
    start, end = phrases.start, phrases.end
    needed = np.maximum(phrases.letters, 2) * SECOND / evidence.pace
    own_speech = phrases.speech - _spilt_speech(evidence)
    has_little = (own_speech <= np.minimum(needed / 4, _SPILL)) & (phrases.speech <= 0.3 * (end - start))
    # A phrase of no length holds no speech, even in the middle of some.
    in_pause = speech.within(start, np.maximum(end, start + 1)) <= phrases.speech
    # Whoever corrected one word of a segment has heard the others.
    vouched = evidence.segments.count(evidence.vouched)[segment[phrases.first]] > 0
    unexplained = phrases.count(evidence.explained) == 0
    silent: Mask = has_little & in_pause & evidence.heard[phrases.first] & ~vouched & unexplained
    return silent


def _spilt_speech(evidence: Evidence) -> Times:
    """For each phrase, the speech at its edges that runs on from just outside, and so is probably a neighbour's."""
    speech = evidence.speech
    start, end = evidence.phrases.start, evidence.phrases.end
    margin = _SPILL // 3
    runs_in = speech.within(start - margin, start) == margin
    runs_out = speech.within(end, end + margin) == margin
    at_start = speech.within(start, np.minimum(start + _SPILL, end))
    at_end = speech.within(np.maximum(end - _SPILL, start), end)
    return np.where(runs_in, at_start, 0) + np.where(runs_out, at_end, 0)


def _is_invented(evidence: Evidence, at: int) -> bool:
    """Whether a silent phrase was invented, rather than being real words timed a little beside their sound."""
    phrases = evidence.phrases
    speech = evidence.speech
    transcript = evidence.transcript
    words = phrases.words(at)
    start = int(phrases.start[at])
    end = int(phrases.end[at])
    stock = is_stock(evidence, words)
    own = transcript.words_of(int(transcript.words.segment[words.start]))
    if own != words and not stock:
        closes = words.stop == own.stop or _ENDS_SENTENCE.search(transcript.words.text(words[-1]))
        opens = words.start == own.start or _ENDS_SENTENCE.search(transcript.words.text(words.start - 1))
        if not (opens and closes) and len(words) < 4:  # a few words of a sentence that goes on elsewhere
            return False
    middle = (start + end) // 2
    pause = speech.next_from(middle) - speech.last_until(middle)
    room = 5 if stock else 15  # letters
    could_belong_beside = 0 < evidence.length(words) < room and pause < 2 * SECOND
    return not could_belong_beside


def impossible_rates(evidence: Evidence) -> Iterator[Finding]:
    """Segments with more text than anybody could say in their time."""
    segments = evidence.segments
    too_fast = segments.letters * SECOND > witnesses.FASTEST * (segments.end - segments.start + SECOND // 5)
    long_enough = segments.letters >= 15
    unsettled = segments.count(evidence.explained | evidence.vouched | ~evidence.timed) == 0
    for run in ranges(too_fast & long_enough & unsettled, evidence.segment_opens_recording):
        words = segments.words(run[0], run[-1])
        given = duration(int((segments.end[run] - segments.start[run]).sum()))
        needs = duration(evidence.length(words) * SECOND / evidence.pace)
        reason = f"{evidence.quote(words)} takes about {needs} to say but is given {given}"
        clue = _sign_of_invention(evidence, words)
        evidence.explain(words)
        if clue:
            yield evidence.finding("too_fast", "high", f"{reason}, and {clue}.", words, fix=Fix("delete", words))
        else:
            yield evidence.finding("too_fast", "medium", f"{reason}.", words)


def _sign_of_invention(evidence: Evidence, words: range) -> str | None:
    if witnesses.is_echo(evidence, words):
        return "repeats the text beside it"
    if evidence.is_doubtful(words):
        return "the recogniser was unsure of it"
    return None

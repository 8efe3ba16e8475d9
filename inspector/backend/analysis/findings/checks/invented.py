"""Text that nobody said: there is no speech under it, or no time to say it in."""

from collections.abc import Iterator

import numpy as np
import regex

from inspector.backend.analysis.findings.checks.stock_phrases import is_stock
from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import duration
from inspector.backend.analysis.findings.lengths import ranges
from inspector.backend.analysis.findings.model import Finding, Fix
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.tiers import SECOND, Mask

_SPILL = 3 * SECOND // 5  # how far a neighbour's speech may reach into a segment, since engines time roughly
_ONE_RUN = 5 * SECOND
_FASTEST = 40  # letters a second, which is twice the pace of a very quick speaker
_ENDS_SENTENCE = regex.compile(r"\p{Sentence_Terminal}\W*$")


def text_over_no_speech(evidence: Evidence) -> Iterator[Finding]:
    phrases = evidence.phrases
    speech = evidence.speech
    if not evidence.heard.any():
        return
    silent = _is_silent(evidence)
    for at in np.flatnonzero(silent).tolist():
        silent[at] = _is_invented(evidence, at)
    opens = np.ones(len(silent), bool)
    opens[1:] = (
        (phrases.first[1:] != phrases.stop[:-1])
        | (np.abs(phrases.start[1:] - phrases.end[:-1]) > _ONE_RUN)
        | (speech.within(phrases.end[:-1], phrases.start[1:]) > _SPILL)
    )
    for run in ranges(silent, opens):
        words = phrases.words(run[0], run[-1])
        start, end = int(phrases.start[run].min()), int(phrases.end[run].max())
        where = f"over {duration(end - start)} with no speech" if end - start > SECOND // 10 else "over no speech"
        if evidence.own_time(start) >= evidence.lengths[evidence.recording[words.start]]:
            where = "after the end of the recording"
        evidence.explain(words)
        reason = f"{evidence.quote(words)} is written {where}."
        yield evidence.finding("no_speech", "high", reason, words, (start, end), Fix("delete", words))


def _is_silent(evidence: Evidence) -> Mask:
    """Phrases with no speech of their own."""
    phrases = evidence.phrases
    speech = evidence.speech
    segment = evidence.transcript.words.segment
    start, end = phrases.start, phrases.end
    spill = sum(
        np.where(speech.within(*outside) == _SPILL // 3, speech.within(*inside), 0)
        for outside, inside in (
            ((start - _SPILL // 3, start), (start, np.minimum(start + _SPILL, end))),
            ((end, end + _SPILL // 3), (np.maximum(end - _SPILL, start), end)),
        )
    )
    needed = np.maximum(phrases.letters, 2) * SECOND / evidence.pace
    little = (phrases.speech - spill <= np.minimum(needed / 4, _SPILL)) & (phrases.speech <= 0.3 * (end - start))
    in_pause = speech.within(start, np.maximum(end, start + 1)) <= phrases.speech
    # Whoever corrected one word of a segment has heard the others.
    vouched = evidence.segments.count(evidence.vouched)[segment[phrases.first]] > 0
    silent: Mask = (
        little & in_pause & evidence.heard[phrases.first] & ~vouched & (phrases.count(evidence.explained) == 0)
    )
    return silent


def _is_invented(evidence: Evidence, at: int) -> bool:
    """Rather than real words that were timed a little beside their sound."""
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
        if not (opens and closes) and len(words) < 4:
            return False
    middle = (start + end) // 2
    pause = speech.next_from(middle) - speech.last_until(middle)
    return bool(pause >= 2 * SECOND or not 0 < evidence.length(words) < (5 if stock else 15))


def impossible_rates(evidence: Evidence) -> Iterator[Finding]:
    segments = evidence.segments
    fast = segments.letters * SECOND > _FASTEST * (segments.end - segments.start + SECOND // 5)
    fast &= (segments.letters >= 15) & (segments.count(evidence.explained | evidence.vouched | ~evidence.timed) == 0)
    for run in ranges(fast, np.append(evidence.opens_recording, True)[segments.first]):
        words = segments.words(run[0], run[-1])
        length = int((segments.end[run] - segments.start[run]).sum())
        clues = (
            ", and repeats the text beside it"
            if _is_echo(evidence, words)
            else ", and the recogniser was unsure of it"
            if evidence.is_doubtful(words)
            else ""
        )
        evidence.explain(words)
        needs = duration(evidence.length(words) * SECOND / evidence.pace)
        reason = f"{evidence.quote(words)} takes about {needs} to say but is given {duration(length)}{clues}."
        fix = Fix("delete", words) if clues else None
        yield evidence.finding("too_fast", "high" if clues else "medium", reason, words, fix=fix)


def _is_echo(evidence: Evidence, words: range) -> bool:
    text = evidence.transcript.words.text
    reach = 2 * len(words) + 20
    own = letters("".join(map(text, words)))
    return own in letters("".join(map(text, range(max(words.start - reach, 0), words.start))))

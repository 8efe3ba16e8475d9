"""Weighing text under which the detector heard no speech. Its word alone is never enough to advise deleting."""

from inspector.backend.analysis.findings.checks.stock_phrases import is_stock
from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import duration
from inspector.backend.analysis.findings.model import Finding, Fix, Severity
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.tiers import SECOND

FASTEST = 40  # letters a second, which is twice the pace of a very quick speaker
_NEAR = SECOND // 5  # how far a word's sound may lie outside its times
_STRAY_SHARE = 0.03
_LONG_PAUSE = 8 * SECOND
_SENTENCE = 15  # letters
_SURE = 0.8  # the mean score of some words
_UNSURE = 0.5
_SILENT_WINDOW = 0.6  # Whisper's own limit for `no_speech_prob`


def may_be_faint(evidence: Evidence, at: int) -> bool:
    """Whether a second listening heard enough under a silent phrase for a fair part of it."""
    phrases = evidence.phrases
    start = int(phrases.start[at]) - _NEAR
    end = int(phrases.end[at]) + _NEAR
    faint = evidence.possible_speech.within(start, end) - evidence.speech.within(start, end)
    needed = phrases.letters[at] * SECOND / evidence.pace
    # Over a long time, music or clatter will fool the detector for a moment.
    return bool(faint > 0 and faint + phrases.speech[at] > needed / 4 and faint > (end - start) * _STRAY_SHARE)


def over_faint_speech(evidence: Evidence, words: range, span: tuple[int, int]) -> Finding | None:
    """The finding for text over a faint voice, unless the recogniser had no trouble with it."""
    if evidence.certainty(words) >= _SURE:
        return None
    reason = f"{evidence.quote(words)} is written over sound that is too faint or short to be sure of. It may be right."
    severity: Severity = "medium" if evidence.length(words) >= _SENTENCE else "low"
    return evidence.finding("no_speech", severity, reason, words, span)


def over_no_speech(evidence: Evidence, words: range, span: tuple[int, int]) -> Finding:
    """The finding for text under which neither listening heard speech. It is high only if something else agrees."""
    start, end = span
    written = f"{evidence.quote(words)} is written"
    if evidence.own_time(start) >= evidence.lengths[evidence.recording[words.start]]:
        reason = f"{written} after the end of the recording."
        return evidence.finding("no_speech", "high", reason, words, span, Fix("delete", words))
    where = f"over {duration(end - start)} with no speech" if end - start > SECOND // 10 else "over no speech"
    if witness := _second_witness(evidence, words, span):
        reason = f"{written} {where}, and {witness}."
        return evidence.finding("no_speech", "high", reason, words, span, Fix("delete", words))
    reason = f"{written} {where} that the detector can hear. There is sound, so it may be right."
    return evidence.finding("no_speech", "medium", reason, words, span)


def _second_witness(evidence: Evidence, words: range, span: tuple[int, int]) -> str | None:
    """What speaks against a text beside the detector, which misses whispers, song and distant voices."""
    start, end = span
    length = evidence.length(words)
    certainty = evidence.certainty(words)
    sound = evidence.sounds.within(start, end)
    if end - start > _NEAR and sound <= min(length * SECOND / evidence.pace, end - start) / 10:
        return "the sound there is silent or steady"
    if length >= _SENTENCE and length * SECOND > FASTEST * (end - start):
        return "there is no time to say it"
    if is_stock(evidence, words):
        return "recognisers often invent it"
    is_apart = _stands_apart(evidence, words, span)
    # A lone "okay" gets a low score even where it was said, so that counts only away from other speech.
    if certainty < _UNSURE and (length >= _SENTENCE or is_apart):
        return "the recogniser was unsure of it"
    if is_apart and evidence.chance_of_silence(words) >= _SILENT_WINDOW:
        return "the recogniser too thought that there was none"
    # A detector that hears nobody in the whole recording may be deaf to all of it.
    hears_others = evidence.speech.within(*_whole_recording(evidence, words)) > 0
    is_sure = certainty >= _SURE
    if is_apart and hears_others and not is_sure:
        return "it stands apart from the rest of the speech"
    if is_echo(evidence, words) and length >= _SENTENCE:
        return "it repeats the text before it"
    return None


def _stands_apart(evidence: Evidence, words: range, span: tuple[int, int]) -> bool:
    """Whether a text lies in a long pause. A word or two need more: listeners answer softly when a speaker stops."""
    start, end = _whole_recording(evidence, words)
    middle = sum(span) // 2
    before = middle - max(evidence.speech.last_until(middle), start)
    after = min(evidence.speech.next_from(middle), end) - middle
    if before + after >= min(2 * _LONG_PAUSE, end - start):
        return True
    if evidence.length(words) < _SENTENCE:
        return bool(min(before, after) >= _LONG_PAUSE // 2)
    return bool(before + after >= _LONG_PAUSE)


def _whole_recording(evidence: Evidence, words: range) -> tuple[int, int]:
    number = evidence.recording[words.start]
    start = int(evidence.offsets[number])
    return start, start + int(evidence.lengths[number])


def is_echo(evidence: Evidence, words: range) -> bool:
    """Whether the same letters stand shortly before these words."""
    text = evidence.transcript.words.text
    reach = 2 * len(words) + 20
    own = letters("".join(map(text, words)))
    before = range(max(words.start - reach, 0), words.start)
    return own in letters("".join(map(text, before)))

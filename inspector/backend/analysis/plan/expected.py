"""How many errors to expect in each word, and in speech that has no words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.analysis.arrays import looked_up
from inspector.backend.analysis.findings.dismissals import dismissals_in
from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.model import Finding
from inspector.backend.analysis.plan.model import CAUSES, Cause
from inspector.backend.analysis.words import checked_segments, window_score
from inspector.backend.audio.speech import Stretches
from inspector.backend.base.sums import sums_before
from inspector.backend.transcript.tiers import NO_ROW, SECOND, Floats, Mask, Times, Timing

# The chance that a word is wrong.
_USUAL_CHANCE = 0.15  # with no score
_LEAST_CHANCE = 0.01
_IN_NO_TIME = 0.5  # if it was given no time at all
_ALONE = 0.5  # the share of its doubt that a word keeps among sure ones
_COMPANY = 2.0  # how quickly that share grows with their doubt
_USUAL_LETTERS = 5
_MODEL_POWER = 0.3  # so a word to which a local model gives 0.1 is wrong half of the time

# Words that are missing.
_MISSING_PER_SECOND = 2.5  # of speech that has no text
_MISSING_IN_GAP = 0.2  # for each second, when there is no recording to say whether anybody speaks
_SLACK = 3 * SECOND // 10  # so much speech beside or under a word is mostly rough timing, or a drawl
_WEIGHT_OF_SLACK = 0.15
_PIECE = SECOND // 2
_MOST_PIECES = 200  # for one gap, or a wrong time in a small file could fill the memory

# The chance that a finding is right about a word. Kinds that only restate the scores or the times add nothing.
_CHANCES = {"high": 0.9, "medium": 0.5, "low": 0.3}
_DISAGREEMENT = 0.5  # one of the two recognisers is wrong
_ADDS_NOTHING = frozenset({"unsure", "mistimed", "bad_time", "token_mismatch", "no_text", "gap"})


class Expected(NamedTuple):
    """Words or pieces of sound on the evidence's clock, each with the errors that it is expected to hold."""

    start: Times
    end: Times
    errors: Floats
    cause: NDArray[np.uint8]  # into CAUSES
    word: NDArray[np.intp]  # its row, or NO_ROW

    def take(self, rows: NDArray[np.intp]) -> "Expected":
        """Only these, in this order."""
        return Expected(self.start[rows], self.end[rows], self.errors[rows], self.cause[rows], self.word[rows])

    def joined(self, other: "Expected") -> "Expected":
        """These, and then the others."""
        columns: list[Any] = [np.append(self[at], other[at]) for at in range(len(self))]
        return Expected(*columns)


def word_scores(evidence: Evidence) -> Floats:
    """Each word's certainty, or else that of its segment or its window. NaN where the file has none of them."""
    transcript = evidence.transcript
    segments = transcript.segments
    of_window = np.exp(np.minimum(looked_up(window_score(transcript, "avg_logprob"), segments.window, np.nan), 0))
    of_segment = np.where(np.isnan(segments.confidence), of_window, segments.confidence)
    return np.where(np.isnan(transcript.certainty), of_segment[transcript.words.segment], transcript.certainty)


def in_words(evidence: Evidence, scores: Floats, findings: Sequence[Finding]) -> Expected:
    """The errors that are expected in each word of the transcript."""
    has_score = ~np.isnan(scores)
    chance = np.where(has_score, _chance_by_scores(scores, evidence.letters), _USUAL_CHANCE)
    cause = np.where(has_score, CAUSES.index("scores"), CAUSES.index("words")).astype(np.uint8)
    by_model = _chance_by_model(evidence.transcript.model_probability)
    is_scored = ~np.isnan(by_model)
    cause[is_scored & (~has_score | (by_model > chance))] = CAUSES.index("model")
    chance = np.where(is_scored, np.where(has_score, (chance + by_model) / 2, by_model), chance)
    chance = _either(chance, np.where(_is_squeezed(evidence), _IN_NO_TIME, 0))
    if len(evidence.transcript.readings):
        contested = _chance_by_readings(evidence)
        cause[contested > chance] = CAUSES.index("scores")
        chance = _either(chance, contested)
    for name, accused in _accusations(evidence, findings).items():
        cause[accused > chance] = CAUSES.index(name)
        chance = _either(chance, accused)
    chance[evidence.letters == 0] = _LEAST_CHANCE  # a label or a punctuation mark
    hidden = _hidden_words(evidence)
    cause[hidden > chance] = CAUSES.index("no_text")
    return Expected(evidence.start, evidence.end, chance + hidden, cause, np.arange(len(scores)))


def _either(one: Floats, other: Floats) -> Floats:
    """The chance of at least one of two independent things."""
    return 1 - (1 - one) * (1 - other)


def _chance_by_scores(scores: Floats, letters: Floats) -> Floats:
    """The chance that each word is wrong.

    A low score among high ones is often only a choice of comma or capital. Mishearing spreads over several words.
    A long word's score is the mean of several tokens, of which one wrong one is enough.
    """
    if not len(scores):
        return scores
    doubt = np.clip(1 - np.nan_to_num(scores, nan=1 - _USUAL_CHANCE), _LEAST_CHANCE, 1)
    around = np.convolve(np.pad(doubt, 2, "edge"), [0.25, 0.25, 0, 0.25, 0.25], "valid")
    by_length = np.sqrt(np.clip(letters, 2, 12) / _USUAL_LETTERS)
    chance: Floats = np.minimum(doubt * by_length * (_ALONE + _COMPANY * around), _CHANCES["high"])
    return chance


def _chance_by_model(probability: Floats) -> Floats:
    """The chance that each word is wrong, or NaN. Even a right word is often one of several that it weighs."""
    chance: Floats = np.clip(1 - probability**_MODEL_POWER, _LEAST_CHANCE, _CHANCES["high"])
    return chance


def _chance_by_readings(evidence: Evidence) -> Floats:
    """For words with no score of their own, the chance that they are wrong by the share of readings against them."""
    dissent = evidence.transcript.dissent
    share = np.nan_to_num(dissent.against / (dissent.readings + 1))
    return np.where(np.isnan(evidence.transcript.certainty), share * _DISAGREEMENT, 0)


def _is_squeezed(evidence: Evidence) -> Mask:
    """Words of no length, for which the aligner found no sound. Some engines give no word a length."""
    is_measured = evidence.transcript.words.timing == Timing.SOURCE
    squeezed: Mask = is_measured & (evidence.end == evidence.start)
    return squeezed & (2 * np.count_nonzero(squeezed) < np.count_nonzero(is_measured))


def _hidden_words(evidence: Evidence) -> Floats:
    """The skipped words under each word: engines stretch a word over the repeats and asides that they leave out."""
    if not len(evidence.speech):
        return np.zeros(len(evidence.letters))
    needed = evidence.letters * SECOND / evidence.pace
    surplus = evidence.speech.within(evidence.start, evidence.end) - needed
    return np.where(evidence.is_label, 0, _words_in(np.maximum(surplus, 0)))


def _words_in(speech: Floats | Times) -> Floats:
    """How many words to expect in so many microseconds of speech that no text accounts for."""
    counted = np.maximum(speech - _SLACK, 0) + _WEIGHT_OF_SLACK * np.minimum(speech, _SLACK)
    words: Floats = counted / SECOND * _MISSING_PER_SECOND
    return words


def _accusations(evidence: Evidence, findings: Sequence[Finding]) -> dict[Cause, Floats]:
    """For each word, the chance that it is wrong by the findings alone, and by a second recogniser alone."""
    by_finding = np.zeros(len(evidence.letters))
    by_other = np.zeros(len(evidence.letters))
    if len(disputed := _disputed_time(evidence, findings)):
        middle = (evidence.start + evidence.end) // 2
        by_other[evidence.timed & (disputed.within(middle, middle + 1) > 0)] = _DISAGREEMENT
    for each in findings:
        rows = slice(each.words.start, each.words.stop)
        if each.kind == "disagreement":
            by_other[rows] = _DISAGREEMENT
        elif each.kind not in _ADDS_NOTHING:
            by_finding[rows] = np.maximum(by_finding[rows], _CHANCES[each.severity])
    return {"finding": by_finding, "disagreement": by_other}


def _disputed_time(evidence: Evidence, findings: Sequence[Finding]) -> Stretches:
    """The disagreements that name no words: this side has none there, or the rows have changed since."""
    return evidence.times_of([each for each in findings if each.kind == "disagreement" and not each.words])


def between_words(evidence: Evidence, findings: Sequence[Finding], settled: Stretches) -> Expected:
    """The words that are expected to be missing, in short pieces of the sound that no word covers."""
    spoken = evidence.timed & ~evidence.is_label
    covered = Stretches.of(
        np.append(evidence.start[spoken], settled.start), np.append(evidence.end[spoken], settled.end)
    )
    bare = evidence.speech.without(covered)
    gaps = evidence.times_of([each for each in findings if each.kind == "gap"]).without(covered)
    theirs = _disputed_time(evidence, findings).without(covered)
    found = _pieces(bare, _words_in(bare.end - bare.start), "no_text", most=None)
    found = found.joined(_pieces(gaps, (gaps.end - gaps.start) / SECOND * _MISSING_IN_GAP, "finding"))
    only_theirs = (theirs.end - theirs.start) / SECOND * _MISSING_PER_SECOND * _DISAGREEMENT
    return found.joined(_pieces(theirs, only_theirs, "disagreement"))


def settled_time(evidence: Evidence) -> Stretches:
    """The sound that the user has dealt with: checked segments, typed words, and speech dismissed as not wanted."""
    transcript = evidence.transcript
    checked = checked_segments(transcript) & (transcript.segments.timing != Timing.NONE)
    vouched = evidence.vouched & evidence.timed
    unwanted = evidence.times_of([each for each in dismissals_in(transcript) if each.kind == "no_text"])
    start = np.concatenate((evidence.segments.start[checked], evidence.start[vouched], unwanted.start))
    end = np.concatenate((evidence.segments.end[checked], evidence.end[vouched], unwanted.end))
    return Stretches.of(start, end)


def _pieces(sound: Stretches, errors: Floats, cause: Cause, most: int | None = _MOST_PIECES) -> Expected:
    """Each stretch and its errors in equal pieces that are about as long as a word."""
    lengths = sound.end - sound.start
    counts = np.clip(-(-lengths // _PIECE), 1, most)
    owner = np.arange(len(sound)).repeat(counts)
    place = np.arange(len(owner)) - sums_before(counts)[owner]
    start = sound.start[owner] + lengths[owner] * place // counts[owner]
    end = sound.start[owner] + lengths[owner] * (place + 1) // counts[owner]
    causes = np.full(len(start), CAUSES.index(cause), np.uint8)
    return Expected(start, end, (errors / counts)[owner], causes, np.full(len(start), NO_ROW))

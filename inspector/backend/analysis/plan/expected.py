"""How many errors to expect in each word, and in speech that has no words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.analysis.arrays import looked_up, sums_before
from inspector.backend.analysis.findings.dismissals import dismissals_in
from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.model import Finding
from inspector.backend.analysis.plan.model import CAUSES, Cause
from inspector.backend.analysis.words import checked_segments, window_score
from inspector.backend.audio.speech import Stretches
from inspector.backend.transcript.tiers import NO_ROW, SECOND, Floats, Times, Timing

_USUAL_CHANCE = 0.15  # that a word with no score is wrong
_LEAST_CHANCE = 0.01
_MISSING_PER_SECOND = 2.0  # words in speech that has no text
_MISSING_IN_GAP = 0.2  # the same for a long gap, when there is no recording to say whether anybody speaks
_PIECE = SECOND // 2
_MOST_PIECES = 200  # for one stretch, or a wrong time in a small file could fill the memory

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
    chance = np.where(has_score, np.clip(1 - scores, _LEAST_CHANCE, 1), _USUAL_CHANCE)
    cause = np.where(has_score, CAUSES.index("scores"), CAUSES.index("words")).astype(np.uint8)
    for name, accused in _accusations(len(scores), findings).items():
        cause[accused > chance] = CAUSES.index(name)
        chance = 1 - (1 - chance) * (1 - accused)
    chance[evidence.letters == 0] = _LEAST_CHANCE  # a label or a punctuation mark
    return Expected(evidence.start, evidence.end, chance, cause, np.arange(len(scores)))


def _accusations(size: int, findings: Sequence[Finding]) -> dict[Cause, Floats]:
    """For each word, the chance that it is wrong by the findings alone, and by a second recogniser alone."""
    by_finding = np.zeros(size)
    by_other = np.zeros(size)
    for each in findings:
        rows = slice(each.words.start, each.words.stop)
        if each.kind == "disagreement":
            by_other[rows] = _DISAGREEMENT
        elif each.kind not in _ADDS_NOTHING:
            by_finding[rows] = np.maximum(by_finding[rows], _CHANCES[each.severity])
    return {"finding": by_finding, "disagreement": by_other}


def between_words(evidence: Evidence, findings: Sequence[Finding], settled: Stretches) -> Expected:
    """The words that are expected to be missing, in short pieces of the sound that no word covers."""
    spoken = evidence.timed & ~evidence.is_label
    covered = Stretches.of(
        np.append(evidence.start[spoken], settled.start), np.append(evidence.end[spoken], settled.end)
    )
    gaps = evidence.times_of([each for each in findings if each.kind == "gap"])
    theirs = evidence.times_of([each for each in findings if each.kind == "disagreement" and not each.words])
    found = _pieces(evidence.speech.without(covered), _MISSING_PER_SECOND, "no_text")
    found = found.joined(_pieces(gaps.without(covered), _MISSING_IN_GAP, "finding"))
    return found.joined(_pieces(theirs.without(covered), _MISSING_PER_SECOND, "disagreement"))


def settled_time(evidence: Evidence) -> Stretches:
    """The sound that the user has dealt with: checked segments, typed words, and speech dismissed as not wanted."""
    transcript = evidence.transcript
    checked = checked_segments(transcript) & (transcript.segments.timing != Timing.NONE)
    vouched = evidence.vouched & evidence.timed
    unwanted = evidence.times_of([each for each in dismissals_in(transcript) if each.kind == "no_text"])
    start = np.concatenate((evidence.segments.start[checked], evidence.start[vouched], unwanted.start))
    end = np.concatenate((evidence.segments.end[checked], evidence.end[vouched], unwanted.end))
    return Stretches.of(start, end)


def _pieces(sound: Stretches, per_second: float, cause: Cause) -> Expected:
    """Each stretch in equal pieces that are about as long as a word."""
    lengths = sound.end - sound.start
    counts = np.clip(-(-lengths // _PIECE), 1, _MOST_PIECES)
    owner = np.arange(len(sound)).repeat(counts)
    place = np.arange(len(owner)) - sums_before(counts)[owner]
    start = sound.start[owner] + lengths[owner] * place // counts[owner]
    end = sound.start[owner] + lengths[owner] * (place + 1) // counts[owner]
    errors = (end - start) / SECOND * per_second
    return Expected(start, end, errors, np.full(len(start), CAUSES.index(cause), np.uint8), np.full(len(start), NO_ROW))

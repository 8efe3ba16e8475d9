"""Single words that stand out: by their score, their script, or the user's alphabet and word list."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import regex

from inspector.backend.analysis.arrays import ranges
from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import quoted
from inspector.backend.analysis.findings.model import Finding, Severity
from inspector.backend.base.sums import sums_before
from inspector.backend.text.alphabet import BETWEEN_ITEMS, SPELLS, Alphabet, folded
from inspector.backend.text.characters import UNSPACED
from inspector.backend.text.wording import listed
from inspector.backend.text.writing_systems import script_of
from inspector.backend.transcript.tiers import Mask

_LEAST_SURE_SHARE = 0.05
_FEWEST_AGAINST = 2
_OWN_SCRIPT_SHARE = 0.2
_WRITTEN_TOGETHER = {"Hiragana": "Han", "Katakana": "Han", "Bopomofo": "Han"}
_GREEK_IN_IPA = "βθχγεφλ"
_OUTER = regex.compile(r"^[^\p{L}\p{M}\p{N}\p{Sk}']+|[^\p{L}\p{M}\p{N}\p{Sk}']+$")


def unsure_words(evidence: Evidence) -> Iterator[Finding]:
    """The words that the recogniser doubted most: by their scores or, where they have none, by its other readings."""
    yield from _least_sure(evidence)
    if len(evidence.transcript.readings):
        yield from _contested(evidence)


def _contested(evidence: Evidence) -> Iterator[Finding]:
    """Words that most of an n-best list has otherwise. Every list differs somewhere, so one dissenter is nothing."""
    transcript = evidence.transcript
    dissent = transcript.dissent
    is_outvoted = (dissent.against >= _FEWEST_AGAINST) & (2 * dissent.against > dissent.readings + 1)
    is_open = np.isnan(transcript.certainty) & ~(evidence.explained | evidence.vouched) & (evidence.letters > 0)
    for words in ranges(is_outvoted & is_open, evidence.opens_segment):
        against = int(dissent.against[words.start : words.stop].min())
        total = int(dissent.readings[words.start]) + 1
        reason = f"Of the recogniser's {total} readings, {against} have something else for {evidence.quote(words)}."
        yield evidence.finding("unsure", "low", reason, words, weight=against / total * len(words) / 4)


def _least_sure(evidence: Evidence) -> Iterator[Finding]:
    """Each of the least sure words, with the unsure ones beside it."""
    certainty = evidence.transcript.certainty
    usual = evidence.usual_certainty
    known = evidence.transcript.original.certainty
    if np.isnan(usual):
        return
    unsure = evidence.transcript.unsure & ~(evidence.explained | evidence.vouched) & (evidence.letters > 0)
    worst = unsure & (certainty <= min(np.nanquantile(known, _LEAST_SURE_SHARE), 0.6 * usual))
    worst_before = sums_before(worst)
    scores = sums_before(np.where(np.isnan(certainty), 0, certainty))
    for words in ranges(unsure, evidence.opens_segment):
        if worst_before[words.stop] > worst_before[words.start]:
            score = float(scores[words.stop] - scores[words.start]) / len(words)
            quote = evidence.quote(words)
            reason = f"The recogniser was {score:.0%} sure of {quote}, against {usual:.0%} in most of the file."
            severity: Severity = "medium" if len(words) >= 3 else "low"
            yield evidence.finding("unsure", severity, reason, words, weight=(1 - score) * len(words) / 4)


def script_changes(evidence: Evidence) -> Iterator[Finding]:
    """Words with letters of a script that the file seldom uses."""
    characters = evidence.characters
    names = sorted(set(map(_script, characters.used)) - {"Common"})
    if len(names) < 2:
        return
    label = evidence.transcript.words.label
    uses = np.bincount(label[~evidence.is_label], minlength=len(characters.counts))
    # The number of letters, with a row for each script and a column for each different word.
    counts = np.array([characters.total(partial(_is_of_script, name)) for name in names])
    totals = counts @ uses
    main = names[totals.argmax()]
    if main == "Latin" and "Greek" in names:
        counts[names.index("Greek")] -= characters.total(_GREEK_IN_IPA.__contains__)
    is_own_script = totals >= min(_OWN_SCRIPT_SHARE * totals.sum(), totals.max())
    counts[is_own_script] = 0
    is_foreign = (counts.sum(axis=0) > 0)[label]
    for words in ranges(is_foreign & _unexplained(evidence) & ~evidence.vouched, evidence.opens_segment):
        other = names[counts[:, label[words.start]].argmax()]
        reason = f"{evidence.quote(words)} has {_shown(other)} letters, and most of the text is {_shown(main)}."
        yield evidence.finding("script_change", "low", reason, words)


def _script(character: str) -> str:
    name = script_of(character) if character.isalpha() else "Common"
    return _WRITTEN_TOGETHER.get(name, name)


def _is_of_script(name: str, character: str) -> bool:
    return _script(character) == name


def _shown(script: str) -> str:
    return {"Han": "Chinese or Japanese", "Other": "other"}.get(script, script)


def outside_alphabet(evidence: Evidence) -> Iterator[Finding]:
    """Words that cannot be spelt with the user's alphabet."""
    alphabet = Alphabet(evidence.settings.alphabet)
    if not alphabet.letters:
        return
    text = evidence.transcript.words.text
    for words in _failing(evidence, lambda word: bool(alphabet.outside(word))):
        found = dict.fromkeys(letter for row in words[:50] for letter in alphabet.outside(text(row)))
        reason = f"{evidence.quote(words)} has {listed(map(quoted, found))}, which the alphabet does not."
        yield evidence.finding("alphabet", "medium", reason, words, weight=0.1)


def outside_word_list(evidence: Evidence) -> Iterator[Finding]:
    """Words that the user's word list does not have."""
    known = {_bare(each) for each in BETWEEN_ITEMS.split(evidence.settings.word_list)} - {""}

    if not known:
        return

    def is_unknown(word: str) -> bool:
        bare = _bare(word)
        if not SPELLS.search(bare) or bare in known or bare.strip("'") in known:
            return False
        return not UNSPACED.search(word)  # where there are no spaces, the engine's pieces are not words

    for words in _failing(evidence, is_unknown):
        verb = "is" if len(words) == 1 else "are"
        reason = f"{evidence.quote(words)} {verb} not in the word list."
        yield evidence.finding("word_list", "low", reason, words, weight=0.1)


def _failing(evidence: Evidence, fails: Callable[[str], bool]) -> list[range]:
    """The runs of words that fail a test, which is made once for each different word."""
    words = evidence.transcript.words
    label_fails = np.array(list(map(fails, words.labels)), bool)
    return ranges(label_fails[words.label] & _unexplained(evidence), evidence.opens_segment)


def _unexplained(evidence: Evidence) -> Mask:
    return ~(evidence.explained | evidence.is_label)


def _bare(word: str) -> str:
    """A word as it is looked up: without case, and without the punctuation round it."""
    return _OUTER.sub("", folded(word))

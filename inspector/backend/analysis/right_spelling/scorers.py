"""What can say how likely a correction was: the file's logits, or the alternatives of its tokens."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from inspector.backend.analysis.right_spelling.question import Question, WrittenToken
from inspector.backend.ctc.texts import log_probability
from inspector.backend.tokenizer.spelling import spelt
from inspector.backend.transcript.build.words import letters


class Chances(NamedTuple):
    """The probabilities of both spellings, from 0 to 1."""

    written: float
    right: float | None  # None if it cannot be written
    by: str  # whose they are, such as "the recogniser's logits"
    is_upper_bound: bool = False  # `right` is the most that it can be
    caveat: str = ""  # why `right` may be lower than the sound deserves


# Gives None for a question that it has nothing to go by. It runs in a worker, so it must be picklable.
Scorer = Callable[[Question], Chances | None]


def by_logits(question: Question) -> Chances | None:
    """Each spelling summed over all the ways in which the frames of its stretch can give it."""
    from inspector.backend.formats.engines.ctc_logits import open_logits

    if not question.logits or not question.stretch:
        return None
    logits = open_logits(question.logits)
    tokenizer = logits.tokenizer
    written = [token.type.id for token in question.tokens if token.type.id is not None]
    if logits.has_space_between_words:  # the one at its end is allowed for
        written = written[:-1] if written[-1:] == [logits.space] else written
    right = spelt(tokenizer, question.right).ids

    def probability(ids: list[int]) -> float | None:
        assert question.stretch
        found = log_probability(logits, ids, *question.stretch, question.recording)
        return None if found is None else math.exp(found)

    if (of_written := probability(written)) is None:
        return None
    can_be_written = tokenizer.unknown_ids.isdisjoint(right)
    if not can_be_written:
        return Chances(of_written, None, "the recogniser's logits")
    needed = _frames_needed(right)
    room = len(logits.frames_between(*question.stretch, question.recording))
    spaces = 2 if logits.has_space_between_words else 0
    is_tight = needed > _frames_needed(written) and needed + spaces >= room
    caveat = f"it needs {needed} frames, and only {room} lie between its neighbours" if is_tight else ""
    return Chances(of_written, probability(right), "the recogniser's logits", caveat=caveat)


def _frames_needed(ids: Sequence[int]) -> int:
    """One for each piece, and one for the blank inside a double letter."""
    return len(ids) + sum(one == other for one, other in pairwise(ids))


def by_alternatives(question: Question) -> Chances | None:
    """Exact only if the last token alone differs: after any other, the recogniser would have weighed things anew."""
    tokens = [token for token in question.tokens if token.type.data]
    if not any(token.alternatives for token in tokens) or any(token.probability is None for token in tokens):
        return None
    first = tokens[0].type.data or b""
    rest = first[: len(first) - len(first.lstrip())] + question.right.encode()
    while len(tokens) > 1 and _is_shared_punctuation(tokens[-1], rest):
        rest = rest.removesuffix(tokens.pop().type.data or b"")
    right, is_exact = _chance_of(rest, tokens)
    written = math.prod(token.probability or 0 for token in tokens)
    return Chances(written, right, "the recogniser's alternatives", not is_exact)


def _is_shared_punctuation(token: WrittenToken, right: bytes) -> bool:
    text = (token.type.data or b"").decode(errors="ignore")
    return bool(text) and not letters(text) and right.endswith(text.encode())


def _chance_of(text: bytes, tokens: Sequence[WrittenToken]) -> tuple[float, bool]:
    """The probability of a text along these tokens, or the most that it can be, and whether it is the former."""
    if not text or not tokens:
        return 1, False  # nothing says how likely it was to stop, or to go on
    token, *later = tokens
    own = token.type.data or b""
    ways = [
        (each.probability, each.type.data == text)
        for each in token.alternatives
        if each.type.data and text.startswith(each.type.data)
    ]
    if text.startswith(own):
        chance, is_exact = _chance_of(text.removeprefix(own), later)
        ways.append(((token.probability or 0) * chance, is_exact))
    if ways:
        return min(sum(chance for chance, _ in ways), 1), all(is_exact for _, is_exact in ways)
    listed = [each.probability for each in token.alternatives]
    return max(min([1 - (token.probability or 0) - sum(listed), *listed]), 0), False


FROM_THE_FILE: tuple[Scorer, ...] = (by_logits, by_alternatives)

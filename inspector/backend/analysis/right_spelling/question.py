"""A correction and what it replaced, in a form that is small enough to send to a worker."""

import math
from typing import NamedTuple

from rapidfuzz.distance import Indel

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.revert import replaced_at
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.transcript.alternatives import Alternative
from inspector.backend.transcript.build.words import join_words, letters
from inspector.backend.transcript.logits_file import LogitsFile
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, SECOND, Timing, TokenType

MOST_WORDS = 12  # on either side; the probability of a longer text says nothing about a spelling
_REACH = SECOND  # into the pause on either side


class WrittenToken(NamedTuple):
    """One of the recogniser's tokens, with what else it weighed there."""

    type: TokenType
    probability: float | None
    alternatives: tuple[Alternative, ...]


class Question(NamedTuple):
    """Words that were typed in a row, and the recogniser's in their place."""

    right: str
    written: str  # empty where it had nothing
    tokens: tuple[WrittenToken, ...]
    before: str  # the text of the segment around them, for a model that reads as well as listens
    after: str
    stretch: tuple[int, int] | None  # from the word before to the word after, in microseconds
    recording: str | None
    tokenizer: TokenizerSpec | None
    logits: LogitsFile | None
    segment: tuple[int, int] | None = None  # the times of the whole segment


def question_about(transcript: Corrected, word: int) -> Question | None:
    """None unless the user typed this word."""
    segment = int(transcript.words.segment[word])
    around = transcript.words_of(segment)
    if not (typed := _typed_run(transcript, word, around)):
        return None
    if replaced := replaced_at(transcript, typed):
        typed, replaced = _narrowed(transcript, word, typed, replaced)
    stretch = _with_pauses(transcript.original, replaced) if replaced else _with_pauses(transcript, typed)
    if max(len(typed), len(replaced)) > MOST_WORDS:  # only the tokenizer has anything to say
        typed, replaced, stretch = range(word, word + 1), range(0), None
    original = transcript.original
    choice = transcript.choice
    return Question(
        right=_text(transcript, typed),
        written=_text(original, replaced),
        tokens=_tokens(original, replaced),
        before=_text(transcript, range(around.start, typed.start)),
        after=_text(transcript, range(typed.stop, around.stop)),
        stretch=stretch,
        recording=transcript.recording(segment),
        tokenizer=choice.spec if choice and choice.available else None,
        logits=transcript.logits,
        segment=(int(transcript.segments.start[segment]), int(transcript.segments.end[segment])) if stretch else None,
    )


def _typed_run(transcript: Corrected, word: int, around: range) -> range:
    row_id = transcript.words.row_id
    if row_id[word] != NO_ROW:
        return range(0)
    kept = [row for row in around if row_id[row] != NO_ROW]
    first = max((row + 1 for row in kept if row < word), default=around.start)
    return range(first, min((row for row in kept if row > word), default=around.stop))


def _narrowed(transcript: Corrected, word: int, typed: range, replaced: range) -> tuple[range, range]:
    """The part of each that this word belongs to, between words that only changed their case or punctuation."""
    new = [letters(transcript.words.text(row)) for row in typed]
    old = [letters(transcript.original.words.text(row)) for row in replaced]
    at = word - typed.start
    new_start = old_start = 0
    for new_at, old_at, size in Indel.opcodes(new, old).as_matching_blocks():  # the last is empty, and at the ends
        if at < new_at:
            return typed[new_start:new_at], replaced[old_start:old_at]
        if at < new_at + size:
            return typed[at:][:1], replaced[old_at + at - new_at :][:1]
        new_start, old_start = new_at + size, old_at + size
    return typed, replaced


def _text(transcript: Transcript, words: range) -> str:
    return join_words(map(transcript.words.text, words))


def _tokens(original: Transcript, words: range) -> tuple[WrittenToken, ...]:
    """From the first token of these words to the last, and so with the spaces between them."""
    rows = [row for word in words for row in original.tokens_of_word(word)]
    if not rows or not original.has_own_tokens:
        return ()
    tokens = []
    for row in range(rows[0], rows[-1] + 1):
        confidence = float(original.tokens.confidence[row])
        probability = None if math.isnan(confidence) else confidence
        tokens.append(WrittenToken(original.tokens.type(row), probability, tuple(original.alternatives_of_token(row))))
    return tuple(tokens)


def _with_pauses(transcript: Transcript, rows: range) -> tuple[int, int] | None:
    """The time of some words, and of the pauses up to the words on either side."""
    words = transcript.words
    if words.timing[rows[0]] == Timing.NONE:
        return None
    start = int(words.start[rows[0]])
    end = int(words.end[rows[-1]])
    recording = transcript.segments.recording[words.segment[rows[0]]]

    def is_beside(row: int) -> bool:
        return 0 <= row < len(words) and transcript.segments.recording[words.segment[row]] == recording

    earliest = int(words.end[rows.start - 1]) if is_beside(rows.start - 1) else 0
    latest = int(words.start[rows.stop]) if is_beside(rows.stop) else end + _REACH
    return min(max(start - _REACH, earliest), start), max(min(end + _REACH, latest), end)

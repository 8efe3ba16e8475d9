"""Faults in the ids and bytes that the text was made from."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspector.backend.analysis.arrays import ranges
from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import quoted
from inspector.backend.analysis.findings.model import Finding
from inspector.backend.text.characters import hex_bytes, lone_bytes
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.whisper_layouts import WINDOW_S
from inspector.backend.transcript.build.byte_alignment import squeezed, without_markers
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, TokenKind, Tokens, TokenType, Words, rows_under

_TIMESTAMP = re.compile(r"<\|(\d+\.\d+)\|>")
# Arbitrary values, so that different bytes almost never have the same sum.
_BYTE_VALUES = np.array(random.Random(0).sample(range(1, 1 << 24), 256), float)


def broken_characters(evidence: Evidence) -> Iterator[Finding]:
    """Words with the replacement character, which stands for bytes that make no character."""
    transcript = evidence.transcript
    broken = evidence.characters.total("\ufffd".__eq__)[transcript.words.label] > 0
    for words in ranges(broken & ~evidence.explained, evidence.opens_segment):
        lone = lone_bytes(_bytes_of(transcript, words[:20]))
        cause = f": no character is written with the bytes {hex_bytes(lone[:8])} alone" if lone else ""
        reason = f"{evidence.quote(words)} has a broken character{cause}."
        yield evidence.finding("broken_character", "medium", reason, words, weight=0.4)


def _bytes_of(transcript: Transcript, words: range) -> bytes:
    """What the tokens of some words spell."""
    rows = [row for word in words for row in transcript.tokens_of_word(word)]
    return b"".join(transcript.tokens.type(row).data or b"" for row in rows)


def unknown_tokens(evidence: Evidence) -> Iterator[Finding]:
    """The unknown token, and ids outside the vocabulary. One finding covers all of those in a segment."""
    original = evidence.transcript.original
    tokens = original.tokens
    odd = np.array([each.kind is TokenKind.UNKNOWN or _is_outside(each) for each in tokens.types], bool)
    rows = np.flatnonzero(odd[tokens.label] & (tokens.segment != NO_ROW))
    if not len(rows):
        return
    segment_starts = np.flatnonzero(np.diff(tokens.segment[rows])) + 1
    for group in np.split(rows, segment_starts):
        owners = tokens.word[group]
        if owners.min() == NO_ROW:  # one of them belongs to no word
            written = original.words_of(tokens.segment[group[0]])
        else:
            written = range(owners.min(), owners.max() + 1)
        if words := _still_there(evidence, written):
            types = dict.fromkeys(map(tokens.type, group.tolist()))
            outside = [each.id for each in types if _is_outside(each)]
            fault = f"ids outside the vocabulary: {listed(outside)}" if outside else "the recogniser's unknown token"
            reason = f"{evidence.quote(words)} has {fault}."
            yield evidence.finding("unknown_token", "medium", reason, words, weight=0.4)


def _is_outside(token: TokenType) -> bool:
    """Whether an id is past the vocabulary. Whisper reads those as timestamps, though no window lasts that long."""
    if token.kind is TokenKind.TIMESTAMP and (seconds := _TIMESTAMP.fullmatch(token.piece or "")):
        return float(seconds[1]) > WINDOW_S
    return token.kind is TokenKind.OUT_OF_RANGE


def token_mismatches(evidence: Evidence) -> Iterator[Finding]:
    """Segments whose ids spell something other than their text."""
    original = evidence.transcript.original
    tokens = original.tokens
    if not (original.has_own_tokens and len(tokens) and len(original.segments)):
        return
    # Equal sums of the bytes clear nearly every segment without building its text.
    count = len(original.segments)
    spelt = _byte_sums(tokens, [each.data or b"" for each in tokens.types], count)
    written = _byte_sums(original.words, original.words.labels, count)
    for segment in np.flatnonzero((spelt != written) & (spelt > 0)).tolist():
        text = _spelt_by(original, segment)
        if _letters(text) == _letters(original.segments.text(segment)):
            continue
        if words := _still_there(evidence, original.words_of(segment)):
            reason = f"The text is {evidence.quote(words)}, but its ids spell {quoted(without_markers(text))}."
            yield evidence.finding("token_mismatch", "medium", reason, words, weight=0.3)


def _byte_sums(tier: Tokens | Words, labels: Sequence[str | bytes], segments: int) -> NDArray[Any]:
    """For each segment, a checksum of the bytes that a tier has there. `labels` is the text of each of its labels."""
    data = list(map(squeezed, labels))
    owner = np.arange(len(data)).repeat(np.fromiter(map(len, data), np.int64, len(data)))
    values = _BYTE_VALUES[np.frombuffer(b"".join(data), np.uint8)]
    of_label = np.bincount(owner, values, len(data))
    return np.bincount(tier.segment, of_label[tier.label], segments)


def _spelt_by(transcript: Transcript, segment: int) -> str:
    rows = rows_under(transcript.tokens.segment, segment, segment)
    return b"".join(transcript.tokens.type(row).data or b"" for row in rows).decode("utf-8", "replace")


def _letters(text: str) -> str:
    return "".join(without_markers(text).replace("\ufffd", "").replace("⁇", "").casefold().split())


def _still_there(evidence: Evidence, original_rows: range) -> range:
    """The rows that some of the recogniser's words have now, unless the user has changed or checked any."""
    if not original_rows or evidence.transcript.replaced[original_rows.start : original_rows.stop].any():
        return range(0)
    words = range(evidence.row_of_original[original_rows[0]], evidence.row_of_original[original_rows[-1]] + 1)
    return range(0) if (evidence.vouched[words] | evidence.explained[words]).any() else words

"""Faults in the ids and bytes that the text was made from."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import quoted
from inspector.backend.analysis.findings.lengths import ranges
from inspector.backend.analysis.findings.model import Finding
from inspector.backend.text.characters import hex_bytes
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.whisper_layouts import WINDOW_S
from inspector.backend.transcript.build.byte_alignment import squeezed, without_markers
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, TokenKind, TokenType, rows_under

_TIMESTAMP = re.compile(r"<\|(\d+\.\d+)\|>")
_BYTE_VALUES = np.random.default_rng(0).integers(1, 1 << 24, 256).astype(float)


def broken_characters(evidence: Evidence) -> Iterator[Finding]:
    transcript = evidence.transcript
    broken = evidence.characters.total("\ufffd".__eq__)[transcript.words.label] > 0
    for words in ranges(broken & ~evidence.explained, evidence.opens_segment):
        tokens = (transcript.tokens.type(row) for word in words[:20] for row in transcript.tokens_of_word(word))
        spelt = b"".join(each.data or b"" for each in tokens).decode("utf-8", "surrogateescape")
        lone = bytes(ord(each) - 0xDC00 for each in spelt if "\udc80" <= each <= "\udcff")
        cause = f": no character is written with the bytes {hex_bytes(lone[:8])} alone" if lone else ""
        reason = f"{evidence.quote(words)} has a broken character{cause}."
        yield evidence.finding("broken_character", "medium", reason, words, weight=0.4)


def unknown_tokens(evidence: Evidence) -> Iterator[Finding]:
    original = evidence.transcript.original
    tokens = original.tokens
    odd = np.array([each.kind is TokenKind.UNKNOWN or _is_outside(each) for each in tokens.types], bool)
    rows = np.flatnonzero(odd[tokens.label] & (tokens.segment != NO_ROW))
    for group in np.split(rows, np.flatnonzero(np.diff(tokens.segment[rows])) + 1) if len(rows) else ():
        own = tokens.word[group]
        heard = range(own.min(), own.max() + 1) if own.min() != NO_ROW else original.words_of(tokens.segment[group[0]])
        if words := _still_there(evidence, heard):
            types = list(dict.fromkeys(map(tokens.type, group.tolist())))
            outside = [each.id for each in types if _is_outside(each)]
            fault = f"ids outside the vocabulary: {listed(outside)}" if outside else "the recogniser's unknown token"
            yield evidence.finding(
                "unknown_token", "medium", f"{evidence.quote(words)} has {fault}.", words, weight=0.4
            )


def _is_outside(token: TokenType) -> bool:
    """Whisper reads every id past its vocabulary as a timestamp, though no window lasts that long."""
    if token.kind is TokenKind.TIMESTAMP and (seconds := _TIMESTAMP.fullmatch(token.piece or "")):
        return float(seconds[1]) > WINDOW_S
    return token.kind is TokenKind.OUT_OF_RANGE


def token_mismatches(evidence: Evidence) -> Iterator[Finding]:
    original = evidence.transcript.original
    tokens = original.tokens
    if not (original.has_own_tokens and len(tokens) and len(original.segments)):
        return
    # Equal sums of the bytes clear nearly every segment without building its text.
    spelt, written = (
        np.bincount(tier.segment, _sums(texts)[tier.label], len(original.segments))
        for tier, texts in (
            (tokens, [each.data or b"" for each in tokens.types]),
            (original.words, original.words.labels),
        )
    )
    for segment in np.flatnonzero((spelt != written) & (spelt > 0)).tolist():
        text = _spelt_by(original, segment)
        if _letters(text) != _letters(original.segments.text(segment)) and (
            words := _still_there(evidence, original.words_of(segment))
        ):
            reason = f"The text is {evidence.quote(words)}, but its ids spell {quoted(without_markers(text))}."
            yield evidence.finding("token_mismatch", "medium", reason, words, weight=0.3)


def _sums(texts: Any) -> np.ndarray:
    data = list(map(squeezed, texts))
    owner = np.arange(len(data)).repeat(np.fromiter(map(len, data), np.int64, len(data)))
    return np.bincount(owner, _BYTE_VALUES[np.frombuffer(b"".join(data), np.uint8)], len(data))


def _spelt_by(transcript: Transcript, segment: int) -> str:
    rows = rows_under(transcript.tokens.segment, segment, segment)
    return b"".join(transcript.tokens.type(row).data or b"" for row in rows).decode("utf-8", "replace")


def _letters(text: str) -> str:
    return "".join(without_markers(text).replace("\ufffd", "").replace("⁇", "").casefold().split())


def _still_there(evidence: Evidence, heard: range) -> range:
    """The rows that some of the recogniser's words have now, unless the user has changed or checked any."""
    if not heard or evidence.transcript.replaced[heard.start : heard.stop].any():
        return range(0)
    words = range(evidence.row_of_original[heard[0]], evidence.row_of_original[heard[-1]] + 1)
    return range(0) if (evidence.vouched[words] | evidence.explained[words]).any() else words

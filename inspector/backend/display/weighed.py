"""What the recogniser weighed at a selection, as sections of the Details pane with a bar for each probability."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from inspector.backend.text.characters import is_right_to_left, is_whole, visible
from inspector.backend.text.facts import Fact
from inspector.backend.text.wording import percentage
from inspector.backend.transcript.alternatives import Alternative
from inspector.backend.transcript.build.builder import token_label
from inspector.backend.transcript.differences import differences
from inspector.backend.transcript.lookup import values_at
from inspector.backend.transcript.model import UNSURE_BELOW, Transcript
from inspector.backend.transcript.respelling import as_spelt, is_blank, respelt
from inspector.backend.transcript.selection import ORIGINAL, SEGMENTS, TOKENS, WORDS, Selection
from inspector.backend.transcript.tiers import NO_ROW, Indexes, Mask, TokenKind, TokenType

MOST_BARS = 5
_TOKEN_HELP = "What else the recogniser weighed in this token's place, and what the word would then be."
_LIST_HELP = "What the recogniser's other readings of the segment have, from its n-best list or its beams."


def sections(transcript: Transcript, selection: Selection) -> list[Fact]:
    """The sections that open Details for one word, token or segment. A file with no such evidence has none."""
    if selection.first != selection.last:
        return []
    row = selection.first
    source = transcript.original
    if selection.tier == TOKENS:
        return _token_section(source, int(transcript.tokens.row_id[row]), "Weighed here")
    if selection.tier == SEGMENTS:
        return _segment_section(transcript, row)
    if selection.tier == WORDS:
        row = int(transcript.words.row_id[row])
    if selection.tier not in (WORDS, ORIGINAL) or row == NO_ROW:
        return []
    return [*_weakest_section(source, row), *_word_section(source, row)]


def weakest_token(transcript: Transcript, word: int) -> int | None:
    """The row of a word's least certain token, if any has a confidence."""
    confidence = transcript.tokens.confidence
    scored = [row for row in transcript.tokens_of_word(word) if not math.isnan(confidence[row])]
    return min(scored, key=confidence.__getitem__, default=None)


def weak_tokens(transcript: Transcript, rows: Indexes) -> Mask:
    """Which of these tokens deserve a listen: those that the recogniser doubted, in a word that is still unsure."""
    in_unsure_word = values_at(transcript.unsure, transcript.tokens.word[rows], default=False)
    weak: Mask = in_unsure_word & (transcript.tokens.confidence[rows] < UNSURE_BELOW)
    return weak


def token_bars(
    tokens: Sequence[TokenType],
    at: int,
    probability: float,
    others: Iterable[Alternative],
    spelling: Callable[[TokenType], TokenType] = lambda other: other,
) -> tuple[Fact, ...]:
    """A bar for one of a word's tokens and for each of its alternatives, likeliest first.

    `spelling` gives what an alternative would write there, if that may be something other than itself.
    """
    pieces = [each.data or b"" for each in tokens]
    bars = [_bar(letters_of(pieces, at, tokens[at]), probability, "written")]
    for other, chance in list(others)[:MOST_BARS]:
        text = respelt(pieces, at, spelling(other)) if len(tokens) > 1 else None
        bars.append(
            _bar(letters_of(pieces, at, other), chance, f"gives \u2068{visible(text, False)}\u2069" if text else "")
        )
    return tuple(sorted(bars, key=lambda each: -1 if each.bar is None else -each.bar))


def letters_of(pieces: Sequence[bytes], at: int, token: TokenType) -> str:
    """A token in the place of one of a word's, as a person reads it.

    Half a character is shown as the character that it makes with its neighbours, such as `ẹ (part)`.
    """
    if is_blank(token):
        return "(nothing)"
    text = token_label(token)
    if token.kind is TokenKind.TEXT and token.data and not is_whole(token.data):
        text = _completed(b"".join(pieces[:at]), token.data, b"".join(pieces[at + 1 :])) or text
    return text.replace("␣", "␣ ") if is_right_to_left(text) else text  # or it looks like one more joined letter


def _completed(before: bytes, data: bytes, after: bytes) -> str | None:
    """The characters that some bytes help to write, with as few of their neighbours as that takes."""
    for lead in range(min(len(before), 3) + 1):
        for trail in range(min(len(after), 3) + 1):
            if is_whole(whole := before[len(before) - lead :] + data + after[:trail]):
                return f"\u2068{visible(whole.decode())}\u2069 (part)"
    return None


def _bar(text: str, probability: float | None, note: str) -> Fact:
    if probability is None or math.isnan(probability):
        return Fact(text, note, is_glyph=True)
    return Fact(text, " · ".join(filter(None, (percentage(probability), note))), is_glyph=True, bar=probability)


def _weakest_section(source: Transcript, word: int) -> list[Fact]:
    rows = source.tokens_of_word(word)
    if (token := weakest_token(source, word)) is None:
        return []
    title = f"Weakest token ({rows.index(token) + 1} of {len(rows)})" if len(rows) > 1 else "Weighed here"
    if len(rows) > 1 and not source.alternatives_of_token(token):
        bars = token_bars(list(map(source.tokens.type, rows)), rows.index(token), source.tokens.confidence[token], ())
        return [Fact(title, help="The file lists no alternatives for it.", parts=bars)]
    return _token_section(source, token, title)


def _token_section(source: Transcript, token: int, title: str) -> list[Fact]:
    if not (others := source.alternatives_of_token(token)):
        return []
    word = int(source.tokens.word[token])
    rows = [token] if word == NO_ROW else source.tokens_of_word(word)
    types = list(map(source.tokens.type, rows))
    confidence = float(source.tokens.confidence[token])
    bars = token_bars(types, rows.index(token), confidence, others, partial(as_spelt, source, token))
    return [Fact(title, help=_TOKEN_HELP, parts=bars)]


def _word_section(source: Transcript, word: int) -> list[Fact]:
    segment = int(source.words.segment[word])
    if not (readings := source.readings_of(segment)):
        return []
    place = word - source.words_of(segment).start
    spans = source.word_spans(segment)
    votes: dict[str, list[float | None]] = {}
    for reading in readings:
        for words, text in differences(source.segments.text(segment), spans, reading.text):
            if place in words:
                votes.setdefault(text, []).append(reading.probability)
    bars = []
    for text, shares in list(votes.items())[:MOST_BARS]:
        probability = None if None in shares else sum(filter(None, shares))
        note = f"in {len(shares)} of {len(readings) + 1} readings"
        bars.append(_bar(visible(text, spaces=False) or "(nothing)", probability, note))
    return [Fact("Other readings", help=_LIST_HELP, parts=tuple(bars))] if bars else []


def _segment_section(transcript: Transcript, segment: int) -> list[Fact]:
    rows = []
    for rank, each in enumerate(transcript.readings_of(segment), 2):
        figure = "" if each.probability is None else f" · {percentage(each.probability)}"
        rows.append(Fact(f"No. {rank}{figure}", visible(each.text, spaces=False)))
    return [Fact("Other readings", help=_LIST_HELP, parts=tuple(rows))] if rows else []

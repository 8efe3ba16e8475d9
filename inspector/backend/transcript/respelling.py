"""What a word becomes when one of its tokens gives way to an alternative."""

from collections.abc import Sequence

import regex
from rapidfuzz.distance import Levenshtein

from inspector.backend.text.characters import is_whole
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import TokenKind, TokenType

_BLANK = regex.compile(r"[<\[](?:pad|blank|blk|eps)[>\]]", regex.IGNORECASE)
_LETTER = regex.compile(r"[\p{L}\p{M}\p{N}\ufffd]")
_MOST_SWALLOWED = 8  # tokens
_NOTHING = TokenType(None, "<blank>", b"", TokenKind.SPECIAL)


def is_blank(token: TokenType) -> bool:
    """Whether this is CTC's way of writing nothing."""
    return token.kind is TokenKind.SPECIAL and bool(_BLANK.fullmatch(token.piece or ""))


def as_spelt(source: Transcript, token: int, other: TokenType) -> TokenType:
    """What an alternative writes in a token's place. In CTC's frames, one that touches its like is only a repeat."""
    if source.format != "ctc-frames":
        return other
    tokens = source.tokens
    beside = []
    if token > 0 and tokens.end[token - 1] == tokens.start[token]:
        beside.append(tokens.type(token - 1).id)
    if token + 1 < len(tokens) and tokens.start[token + 1] == tokens.end[token]:
        beside.append(tokens.type(token + 1).id)
    return _NOTHING if other.id in beside else other


def respelt(pieces: Sequence[bytes], at: int, other: TokenType) -> str | None:
    """The text of a word's tokens with another in the place of one. None if that gives no word of whole characters.

    The recogniser never went on from the alternative, so how it would have ended the word is unknown. The rest of the
    word is kept, but for the tokens that the alternative already covers: in `so·es`, `sews` gives `sews`, not `sewses`.
    """
    if is_blank(other):
        endings = [b"".join(pieces[at + 1 :])]
    elif other.kind is TokenKind.TEXT and other.data:
        if at == 0 and pieces[0][:1].isspace() and not other.data[:1].isspace():
            return None  # it would have continued the word before
        stops = range(at + 1, min(len(pieces), at + _MOST_SWALLOWED) + 1)
        endings = [other.data + b"".join(pieces[stop:]) for stop in stops]
        if at and other.data[:1].isspace() and not _LETTER.search(b"".join(pieces[at:]).decode("utf-8", "replace")):
            endings = [b""]  # the next word, in place of a comma
    else:
        return None
    written = b"".join(pieces).decode("utf-8", "replace").strip()
    spelt = (b"".join(pieces[:at]) + ending for ending in endings)
    texts = [" ".join(each.decode().split()) for each in spelt if is_whole(each)]
    if _LETTER.search(written):
        texts = [text for text in texts if _LETTER.search(text) or not text]
    if len(texts) > 1:  # or an alternative that starts the word's own ending would give the word itself
        texts = [text for text in texts if text != written]
    return min(texts, key=lambda text: _distance(text, written), default=None)


def _distance(text: str, written: str) -> tuple[int, int]:
    return Levenshtein.distance(text, written), abs(len(text) - len(written))

"""A token with its log probability and its runners-up, as OpenAI writes it and others after it."""

import math
import re
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from inspector.backend.text.characters import is_whole, readable
from inspector.backend.transcript.tiers import TokenKind, TokenType

ROUNDING = 0.001  # a log probability may be this far above 0
NOT_LOGPROBS = (
    "Some of the file's token scores are above 0, so they are logits and not log probabilities. They were left out."
)
_BY_ID = re.compile(r"token_id:(\d{1,9})")
_ESCAPED = re.compile(r"bytes:(.*)|((?: |\\x[0-9a-f]{2})*\\x[0-9a-f]{2})", re.DOTALL)
_CONTROL = re.compile(r"<\|[\w.]+\|>|</?s>|<(?:eos|pad|end_of_turn)>")


class Logprob(Struct, gc=False):
    """One token that was weighed."""

    token: str | None = None
    logprob: float | None = None
    bytes: list[Annotated[int, Meta(ge=0, le=255)]] | None = None
    id: int | None = None

    @property
    def probability(self) -> float | None:
        return probability_of(self.logprob)

    @property
    def type(self) -> TokenType:
        """Its bytes are unknown where the file has only an id, or has lost half a character but kept the id."""
        text = (self.token or "").encode(errors="replace").decode()
        data = _unescaped(text) if self.bytes is None else bytes(self.bytes)
        id = self.id
        if by_id := _BY_ID.fullmatch(text):
            id = int(by_id[1])
            data = b"" if data == text.encode() else data
        if id is not None and (not data or "\ufffd".encode() in data):
            return TokenType(id)
        if _CONTROL.fullmatch(text):
            return TokenType(id, text, b"", TokenKind.SPECIAL)
        return TokenType(id, data.decode() if is_whole(data) else readable(data), data)


class Step(Logprob, gc=False):
    """The token that was written, with the likeliest ones in its place. It may be among them."""

    top_logprobs: list[Logprob] | None = None


def probability_of(logprob: float | None) -> float | None:
    """None for what cannot be a log probability."""
    return math.exp(min(logprob, 0)) if logprob is not None and logprob <= ROUNDING else None


def runners_up(top: Iterable[Logprob] | None, written: TokenType) -> list[tuple[TokenType, float]]:
    """The tokens of a `top_logprobs` with their probabilities, without the one that was written."""
    found = ((each.type, each.probability) for each in top or ())
    return [(other, probability) for other, probability in found if probability and not _is_same(other, written)]


def _is_same(one: TokenType, other: TokenType) -> bool:
    if one.id is not None and other.id is not None:
        return one.id == other.id
    return one.data == other.data and (bool(one.data) or one.piece == other.piece)


def _unescaped(text: str) -> bytes:
    """Where there is no list of bytes, OpenAI spells half a character as `bytes:\\xe1\\xba`."""
    if not (match := _ESCAPED.fullmatch(text)):
        return text.encode()
    return re.sub(
        rb"\\x([0-9a-f]{2})", lambda byte: bytes.fromhex(byte[1].decode()), (match[1] or match[2] or "").encode()
    )

"""What a tokenizer makes of the ids in a file."""

from inspector.backend.tokenizer.base import TEXT_KINDS, PieceKind, Tokenizer
from inspector.backend.transcript.tiers import TokenKind, TokenType

UNKNOWN_TEXT = "⁇".encode()
_KINDS = {PieceKind.TIMESTAMP: TokenKind.TIMESTAMP, PieceKind.OUT_OF_RANGE: TokenKind.OUT_OF_RANGE}


def type_of(tokenizer: Tokenizer, id: int) -> TokenType:
    """The piece, bytes and kind that a tokenizer gives an id."""
    piece = tokenizer.id_to_piece(id)
    kind = tokenizer.piece_kind(id)
    if id in tokenizer.unknown_ids:
        return TokenType(id, piece, UNKNOWN_TEXT, TokenKind.UNKNOWN)
    if kind in TEXT_KINDS:
        return TokenType(id, piece, tokenizer.piece_bytes(id))
    return TokenType(id, piece, b"", _KINDS.get(kind, TokenKind.SPECIAL))

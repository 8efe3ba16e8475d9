"""The alphabet in which GPT-2 and Whisper spell bytes, such as `Ġ` for a space."""

_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_OTHERS = sorted(set(range(256)) - set(_PRINTABLE))
_LETTER_OF_BYTE = {byte: byte for byte in _PRINTABLE} | {byte: 0x100 + place for place, byte in enumerate(_OTHERS)}
_BYTE_OF_LETTER = {letter: byte for byte, letter in _LETTER_OF_BYTE.items()}


def piece_of(data: bytes) -> str:
    return data.decode("latin-1").translate(_LETTER_OF_BYTE)


def bytes_of(piece: str) -> bytes:
    """A piece that is not in the alphabet stands for itself, as it does in the library's decoder."""
    try:
        return bytes(_BYTE_OF_LETTER[ord(letter)] for letter in piece)
    except KeyError:
        return piece.encode()

"""The tokens with which a model would have written a text, and the letters that it could not have written."""

import unicodedata
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from inspector.backend.text.characters import GRAPHEME, WORD_CHARACTER
from inspector.backend.tokenizer.base import Encoding, PieceKind, Tokenizer


class Spelt(NamedTuple):
    """A text as near as a tokenizer comes to it."""

    text: str  # in the tokenizer's case and Unicode form, and without the punctuation that it lacks
    ids: list[int]  # with an unknown id for what it has no piece for
    lost: list[str]  # the letters that do not come back from those ids


def spelt(tokenizer: Tokenizer, text: str) -> Spelt:
    """A model that writes only capitals and no commas has not misspelt “Hello,” as HELLO."""
    cases = (text, text.lower(), text.upper())
    forms = [*cases, *(unicodedata.normalize(form, case) for form in ("NFC", "NFD") for case in cases)]
    encodings = {form: tokenizer.encode(form) for form in dict.fromkeys(forms)}
    nearest = min(encodings, key=lambda form: _distance(tokenizer, form, encodings[form]))
    encoding = encodings[nearest]
    if marks := {
        each for each in _unknown(tokenizer, nearest, encoding) if not WORD_CHARACTER.match(each) and each.strip()
    }:
        nearest = " ".join("".join(each for each in nearest if each not in marks).split())
        encoding = tokenizer.encode(nearest)
    known = [id for id in encoding.ids if id not in tokenizer.unknown_ids]
    return Spelt(nearest, encoding.ids, _lost(text, tokenizer.decode_labels(known)))


def _distance(tokenizer: Tokenizer, text: str, encoding: Encoding) -> tuple[int, int]:
    """Falling back to bytes is a sign of the wrong case too."""
    in_bytes = sum(tokenizer.piece_kind(id) is PieceKind.BYTE for id in encoding.ids)
    unknown = unicodedata.normalize("NFD", _unknown(tokenizer, text, encoding))
    return len(unknown), 0 if tokenizer.family == "whisper" else in_bytes


def _unknown(tokenizer: Tokenizer, text: str, encoding: Encoding) -> str:
    spans = zip(encoding.ids, encoding.offsets, strict=True)
    return "".join(text[start:end] for id, (start, end) in spans if id in tokenizer.unknown_ids)


def _lost(text: str, decoded: str) -> list[str]:
    before, after = (_letters(each) for each in (text, decoded))
    folded = [letter.casefold() for letter in before]
    changes = Levenshtein.editops(folded, [letter.casefold() for letter in after])
    return list(dict.fromkeys(before[change.src_pos] for change in changes if change.tag != "insert"))


def _letters(text: str) -> list[str]:
    return [each for each in GRAPHEME.findall(unicodedata.normalize("NFC", text)) if WORD_CHARACTER.search(each)]

"""SentencePiece's compiled rules for rewriting text, and how to make them spare some letters."""

from collections.abc import Callable, Iterable
from functools import lru_cache

import sentencepiece
from sentencepiece import sentencepiece_model_pb2

from inspector.backend.text.characters import nfc

_ERRORS_ONLY = 2


def damaged(spellings: Iterable[str], normalise: Callable[[str], str]) -> list[str]:
    """Those of which a normaliser changes more than the case, the Unicode form and the spaces around."""
    return [each for each in spellings if _plain(normalise(each)) != _plain(each)]


def _plain(text: str) -> str:
    return nfc(text.lower()).strip(" ▁")


def compiled(rules: Iterable[tuple[str, str]]) -> bytes:
    """Pairs of a text and its replacement, as a model's `precompiled_charsmap`."""
    if not (pairs := list(rules)):
        return b""
    sentencepiece.set_min_log_level(_ERRORS_ONLY)
    spec = sentencepiece.SentencePieceNormalizer(norm_map=pairs).serialized_normalizer_spec()
    return bytes(sentencepiece_model_pb2.NormalizerSpec.FromString(spec).precompiled_charsmap)


@lru_cache(maxsize=2)  # it takes over a second, and the trial and the final tokenizer mostly spare the same
def sparing(charsmap: bytes, characters: frozenset[str]) -> bytes:
    """The rules without those that rewrite one of these characters. Those that only compose accents stay."""
    sentencepiece.set_min_log_level(_ERRORS_ONLY)
    spec = sentencepiece_model_pb2.NormalizerSpec(precompiled_charsmap=charsmap)
    rules = dict(sentencepiece.SentencePieceNormalizer(normalizer_spec=spec).decompile())
    spared = {each for each in characters if nfc(rules.get(each, each)) != nfc(each)}
    kept = {old: new for old, new in rules.items() if spared.isdisjoint(old)}
    # Without its rule, a decomposed letter would get other ids than the composed one.
    composing = {old: nfc(old) for old in rules.keys() - kept.keys() if nfc(old) != old}
    return compiled((kept | composing).items())

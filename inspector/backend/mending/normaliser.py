"""Changing the normaliser of a `tokenizer.json` no more than it takes to keep some letters."""

import base64
import json
from collections.abc import Iterator
from typing import Any

import tokenizers

from inspector.backend.mending import rules

Part = dict[str, Any]  # a normaliser or a pre-tokenizer, as the file has it
NFC: Part = {"type": "NFC"}
_UNICODE_FORMS = ("NFC", "NFD", "NFKC", "NFKD")


def running(normaliser: Part | None, pre_tokenizer: Part | None = None) -> Any:
    """A tokenizer of the library with these parts and no vocabulary, which is quick to make."""
    model = {"type": "WordLevel", "vocab": {}, "unk_token": ""}
    parts = {"normalizer": normaliser or sequence([]), "pre_tokenizer": pre_tokenizer, "model": model}
    return tokenizers.Tokenizer.from_str(json.dumps(parts))


def sequence(steps: list[Part]) -> Part:
    return {"type": "Sequence", "normalizers": steps}


def damaged_by(normaliser: Part | None, spellings: list[str]) -> list[str]:
    """The spellings that a normaliser does not keep."""
    return rules.damaged(spellings, running(normaliser).normalizer.normalize_str)


def keeping(normaliser: Part | None, spellings: list[str]) -> Part:
    """A normaliser that keeps these spellings, and treats composed and decomposed accents alike."""
    steps = _steps(normaliser)
    kept = [] if steps and steps[0]["type"] in _UNICODE_FORMS else [NFC]
    for step in steps:
        harmless = (
            choice for choice in _choices(kept, step, spellings) if not damaged_by(sequence(kept + choice), spellings)
        )
        kept += next(harmless, [])
    return sequence(kept)


def _steps(normaliser: Part | None) -> list[Part]:
    if normaliser and normaliser["type"] == "Sequence":
        return [step for each in normaliser["normalizers"] for step in _steps(each)]
    return [normaliser] if normaliser else []


def _choices(before: list[Part], step: Part, spellings: list[str]) -> Iterator[list[Part]]:
    """What may stand for a step, the least change first. If none keeps the letters, the step is left out."""
    yield [step]
    match step["type"]:
        case "NFKC" | "NFKD":
            yield [{"type": step["type"].replace("K", "")}]
        case "BertNormalizer":
            yield [step | {"strip_accents": False}]
            yield [step | {"clean_text": False}]  # which removes joiners
            yield [step | {"strip_accents": False, "clean_text": False}]
        case "Precompiled":
            # The library replaces a whole grapheme by what its first rule gives, and so drops a second mark.
            composing = [] if before[-1:] == [NFC] else [NFC]
            yield [*composing, step]
            lost = damaged_by(sequence([*before, *composing, step]), spellings)
            charsmap = rules.sparing(base64.b64decode(step["precompiled_charsmap"]), frozenset("".join(lost)))
            yield [*composing, *precompiled(charsmap)]


def precompiled(charsmap: bytes) -> list[Part]:
    """The step that applies SentencePiece's rules, if there are any."""
    return [{"type": "Precompiled", "precompiled_charsmap": base64.b64encode(charsmap).decode()}] if charsmap else []

"""Adding letters to a `tokenizer.json`."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from inspector.backend.mending import normaliser
from inspector.backend.mending.made import Made, cannot_mend, json_bytes, nothing_to_add
from inspector.backend.mending.material import Material
from inspector.backend.text.characters import nfc, visible
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.families.shared.tokenizers_library import FILE as FILE
from inspector.backend.tokenizer.families.shared.tokenizers_library import LibraryTokenizer
from inspector.backend.tokenizer.tokenizer_files import CONFIG

Document = dict[str, Any]  # what a `tokenizer.json` holds

# A model's own class, such as XLMRobertaTokenizer, builds its usual normaliser and ignores the one in the file.
GENERAL_CLASS = "PreTrainedTokenizerFast"
_KEPT_SETTINGS = (
    "model_max_length",
    "padding_side",
    "truncation_side",
    "additional_special_tokens",
    "chat_template",
)


def add_to_json(tokenizer: LibraryTokenizer, material: Material) -> Made:
    """The tokenizer's `tokenizer.json`, with pieces for the letters that it lacks and a normaliser that keeps them."""
    document = json.loads(tokenizer.definition)
    if _kind(document["model"]) == "WordLevel":
        raise cannot_mend(tokenizer.name, "its tokens are whole words, so it never spells")
    spellings = material.spellings()
    lost = normaliser.damaged_by(document.get("normalizer"), spellings)
    if not lost and not _missing(document, [*spellings, *material.punctuation]):
        in_bytes = document["model"].get("byte_fallback") or "ByteLevel" in str(document.get("pre_tokenizer"))
        raise nothing_to_add(tokenizer.name, bool(in_bytes))
    mend_document(document, material)
    notes = ["Composed and decomposed accents (NFC and NFD) now get the same ids."]
    if lost:
        notes.insert(0, normaliser_note(lost))
    return Made({FILE: json_bytes(document, indent=None), CONFIG: general_config(tokenizer)}, tuple(notes))


def normaliser_note(lost: Iterable[str]) -> str:
    letters = (f"\u2068{visible(each)}\u2069" for each in dict.fromkeys(nfc(each.lower()) for each in lost))
    shown = listed(letters, most=8)
    return f"The normaliser no longer strips or rewrites {shown}, so words that lost those get other ids."


def mend_document(document: Document, material: Material) -> None:
    """Change a `tokenizer.json` so that it writes the material."""
    document["normalizer"] = normaliser.keeping(document.get("normalizer"), material.spellings())
    if pieces := _missing(document, [*material.in_both_cases(), *material.punctuation]):
        _append(document, pieces)


def general_config(tokenizer: Tokenizer) -> bytes:
    """The settings with which transformers runs a `tokenizer.json` as it stands, in place of this tokenizer."""
    old = tokenizer.files.json(CONFIG) if tokenizer.family == "tokenizer_json" else {}
    config = {"tokenizer_class": GENERAL_CLASS} | {name: old[name] for name in _KEPT_SETTINGS if name in old}
    roles = dict(tokenizer.special_ids)
    if "roberta" in str(tokenizer.files.json("config.json").get("model_type")):  # its class gave it these two
        roles |= {"cls": roles.get("bos"), "sep": roles.get("eos")}
    for role, id in roles.items():
        if id is not None:
            config[f"{role}_token"] = tokenizer.id_to_piece(id) or ""
    has_types = tokenizer.family == "tokenizer_json" and any(tokenizer.encode("a", "a", True).type_ids)
    inputs = ["input_ids", *(["token_type_ids"] if has_types else []), "attention_mask"]
    return json_bytes(config | {"model_input_names": inputs, "clean_up_tokenization_spaces": False})


def _kind(model: dict[str, Any]) -> str:
    """Older files do not name it."""
    signs = {"unk_id": "Unigram", "merges": "BPE", "max_input_chars_per_word": "WordPiece"}
    return str(model.get("type") or next((kind for key, kind in signs.items() if key in model), "WordLevel"))


def _missing(document: Document, spellings: list[str]) -> list[str]:
    """The pieces of one character that the vocabulary needs for these spellings, and lacks."""
    model = document["model"]
    if model.get("byte_fallback"):
        return []
    known = {piece for piece, _ in model["vocab"]} if _kind(model) == "Unigram" else set(model["vocab"])
    known |= {token["content"] for token in document.get("added_tokens", [])}
    return sorted(set(_needed(document, spellings)) - known)


def _needed(document: Document, spellings: list[str]) -> Iterator[str]:
    """WordPiece and some BPE models spell a character differently inside a word, or at its end."""
    parts = normaliser.running(document.get("normalizer"), document.get("pre_tokenizer"))
    prefix = document["model"].get("continuing_subword_prefix") or ""
    suffix = document["model"].get("end_of_word_suffix") or ""
    for spelling in spellings:
        # Three in a row stand first, inside and last, unless the pre-tokenizer parts them as it does punctuation.
        for text in map(parts.normalizer.normalize_str, (spelling, spelling * 3)):
            words = parts.pre_tokenizer.pre_tokenize_str(text) if parts.pre_tokenizer else [(text, None)]
            for word, _ in words:
                for at, character in enumerate(word):
                    yield (prefix if at else "") + character + (suffix if at == len(word) - 1 else "")


def _append(document: Document, pieces: list[str]) -> None:
    """The library numbers added tokens from the vocabulary's end, so they must enter it first to keep their ids."""
    vocabulary = document["model"]["vocab"]
    added = {token["id"]: token["content"] for token in document.get("added_tokens", [])}
    if isinstance(vocabulary, list):
        lowest = min(score for _, score in vocabulary)
        vocabulary += [[added[id], lowest] for id in sorted(added) if id >= len(vocabulary)]
        vocabulary += [[piece, lowest] for piece in pieces]
        return
    for id, content in added.items():
        vocabulary.setdefault(content, id)
    vocabulary |= {piece: id for id, piece in enumerate(pieces, max(vocabulary.values()) + 1)}

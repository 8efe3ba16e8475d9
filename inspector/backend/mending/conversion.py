"""A SentencePiece model as a `tokenizer.json`, since transformers has no class for a bare model."""

from typing import Any

from inspector.backend.mending.json_letters import Document
from inspector.backend.mending.normaliser import NFC, Part, precompiled, sequence

Proto = Any  # a ModelProto of sentencepiece, whose classes are made as it is imported
SPACE = "▁"


def as_document(model: Proto, pieces: list[str]) -> Document:
    """`pieces` has each piece at its id, which need not be the id that the model gives it."""
    entries = {entry.piece: entry for entry in model.pieces}
    trainer = model.trainer_spec
    unknown = next(entry.piece for entry in model.pieces if entry.type == entry.UNKNOWN)
    if trainer.model_type == trainer.BPE:
        ids = {piece: id for id, piece in enumerate(pieces)}
        cutting = {"type": "BPE", "vocab": ids, "merges": _merges(model), "unk_token": unknown, "fuse_unk": True}
    else:
        scored = [[piece, entries[piece].score if piece in entries else 0.0] for piece in pieces]
        cutting = {"type": "Unigram", "vocab": scored, "unk_id": pieces.index(unknown)}
    return {
        "version": "1.0",
        "added_tokens": [token for id, piece in enumerate(pieces) if (token := _added(id, piece, entries.get(piece)))],
        "normalizer": _normaliser(model.normalizer_spec),
        "pre_tokenizer": _spaces(model),
        "post_processor": None,
        "decoder": _decoder(model),
        "model": cutting | {"byte_fallback": trainer.byte_fallback},
    }


def _added(id: int, piece: str, entry: Proto | None) -> Part | None:
    """The token for a piece that is matched whole. One that the model does not have is a special of fairseq's."""
    is_special = entry is None or entry.type in (entry.CONTROL, entry.UNKNOWN)
    if entry is not None and not is_special and entry.type != entry.USER_DEFINED:
        return None
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    return {"id": id, "content": piece, **flags, "special": is_special}


def _merges(model: Proto) -> list[list[str]]:
    """SentencePiece stores none: it joins whichever neighbours make the piece with the best score."""
    scores = {entry.piece: entry.score for entry in model.pieces if entry.type == entry.NORMAL}
    best_first = sorted(scores, key=lambda piece: -scores[piece])
    halves = ([piece[:at], piece[at:]] for piece in best_first for at in range(1, len(piece)))
    return [pair for pair in halves if pair[0] in scores and pair[1] in scores]


def _normaliser(spec: Proto) -> Part:
    steps = [NFC, *precompiled(spec.precompiled_charsmap)]
    if spec.remove_extra_whitespaces:
        steps.append({"type": "Replace", "pattern": {"Regex": r"\s+"}, "content": " "})
        steps.append({"type": "Strip", "strip_left": True, "strip_right": True})
    return sequence(steps)


def _spaces(model: Proto) -> Part:
    spec = model.normalizer_spec
    return {
        "type": "Metaspace",
        "replacement": SPACE,
        "prepend_scheme": "always" if spec.add_dummy_prefix else "never",
        "split": model.trainer_spec.split_by_whitespace and spec.remove_extra_whitespaces,
    }


def _decoder(model: Proto) -> Part:
    if not model.trainer_spec.byte_fallback:
        return _spaces(model)
    return {"type": "Sequence", "decoders": [_spaces(model), {"type": "ByteFallback"}, {"type": "Fuse"}]}

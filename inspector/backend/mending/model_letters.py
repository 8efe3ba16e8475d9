"""Adding letters to a SentencePiece model."""

import json
from typing import Any

import sentencepiece
from sentencepiece import sentencepiece_model_pb2

from inspector.backend.mending import json_letters, rules
from inspector.backend.mending.conversion import Proto, as_document
from inspector.backend.mending.made import Made, cannot_mend, json_bytes, nothing_to_add
from inspector.backend.mending.material import Material
from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.tokenizer_files import CONFIG

MODEL_FILE = "tokenizer.model"


def add_to_bare_model(tokenizer: Tokenizer, material: Material) -> Made:
    """The model with the letters that it lacks, and the same as a `tokenizer.json` for transformers."""
    _, model = _model_in(tokenizer.saved_files())
    if model.trainer_spec.treat_whitespace_as_suffix:
        raise cannot_mend(tokenizer.name, "it marks the ends of words, which transformers cannot do with such a model")
    new, notes = _spare_letters(tokenizer, model, material)
    old = [tokenizer.id_to_piece(id) or "" for id in range(tokenizer.total_size)]
    if tokenizer.options.get("id_map") == "fairseq":
        _hold_ids(model, ["<mask>"])
    append_pieces(model, new)
    document = as_document(model, [*old, *new])
    json_letters.mend_document(document, material)
    document["post_processor"] = _template(tokenizer)
    files = {
        MODEL_FILE: model.SerializeToString(),
        json_letters.FILE: json_bytes(document, indent=None),
        CONFIG: json_letters.general_config(tokenizer),
    }
    return with_disagreement(Made(files, notes), material)


def add_to_layered_model(tokenizer: Tokenizer, material: Material) -> Made:
    """The files of a transformers class that runs a SentencePiece model, with the letters that it lacks."""
    files = tokenizer.saved_files()
    name, model = _model_in(files)
    ids = tokenizer.get_vocab()
    if "vocab.json" in files:  # the model only cuts, and this file numbers
        new, notes = _spare_letters(tokenizer, model, material, ids)
        numbered = json.loads(files["vocab.json"]) | ids
        files["vocab.json"] = json_bytes(numbered | {piece: id for id, piece in enumerate(new, max(ids.values()) + 1)})
    else:
        new, notes = _spare_letters(tokenizer, model, material)
        beyond = range(len(model.pieces), max(ids.values()) + 1) if new else ()
        _hold_ids(model, [tokenizer.id_to_piece(id) or f"<unused {id}>" for id in beyond])
    append_pieces(model, new)
    return Made(files | {name: model.SerializeToString()}, notes)


def append_pieces(model: Proto, pieces: list[str], score: float | None = None) -> None:
    """Put those that it lacks after a model's pieces. They get its lowest score, so old words are cut as before."""
    known = {entry.piece for entry in model.pieces}
    lowest = min(entry.score for entry in model.pieces)
    for piece in pieces:
        if piece not in known:
            model.pieces.add(piece=piece, score=lowest if score is None else score)
    model.trainer_spec.vocab_size = len(model.pieces)


def with_disagreement(made: Made, material: Material) -> Made:
    """Adds a note if the model and its `tokenizer.json` cut some words differently, as they may where scores tie."""
    words = list(material.words)
    tokenizer = made.load()
    processor = sentencepiece.SentencePieceProcessor(model_proto=made.files[MODEL_FILE])
    cuts = zip(processor.encode(words, out_type=str), tokenizer.ids_of_each(words), strict=True)
    differing = sum(pieces != list(map(tokenizer.id_to_piece, ids)) for pieces, ids in cuts)
    if not differing:
        return made
    note = (
        f"{MODEL_FILE} cuts {counted(differing, 'word')} of the text differently from {json_letters.FILE}, which "
        "transformers and this program use. Keep to one of them in training and in use."
    )
    return made._replace(notes=(*made.notes, note))


def _model_in(files: dict[str, bytes]) -> tuple[str, Proto]:
    name = next(iter(files))  # each of these families saves its model first
    return name, sentencepiece_model_pb2.ModelProto.FromString(files[name])


def _spare_letters(
    tokenizer: Tokenizer, model: Proto, material: Material, ids: dict[str, int] | None = None
) -> tuple[list[str], tuple[str, ...]]:
    """Make the model's rules keep the letters. Gives the characters that then have no id, and the notes."""
    trainer = model.trainer_spec
    if trainer.model_type == trainer.WORD:
        raise cannot_mend(tokenizer.name, "its tokens are whole words, so it never spells")
    known = {entry.piece for entry in model.pieces}
    known = known if ids is None else known & ids.keys()

    def missing(spellings: list[str]) -> list[str]:
        texts = [each.lower() for each in spellings] if tokenizer.options.get("do_lower_case") else spellings
        characters = set("".join(_normaliser(model).normalize([*texts, *material.punctuation])))
        return [] if trainer.byte_fallback else sorted(characters - known - {" "})

    lost = rules.damaged(material.spellings(), _normaliser(model).normalize)
    if not lost and not missing(material.spellings()):
        raise nothing_to_add(tokenizer.name, trainer.byte_fallback)
    if lost:
        spec = model.normalizer_spec
        spec.precompiled_charsmap = rules.sparing(spec.precompiled_charsmap, frozenset("".join(lost)))
        spec.name = "user_defined"
    return missing(material.in_both_cases()), (json_letters.normaliser_note(lost),) if lost else ()


def _normaliser(model: Proto) -> Any:
    return sentencepiece.SentencePieceNormalizer(normalizer_spec=model.normalizer_spec, add_dummy_prefix=False)


def _hold_ids(model: Proto, names: list[str]) -> None:
    """Fill the ids after the model's own that are taken already, with pieces that it never writes."""
    for name in names:
        entry = model.pieces.add(piece=name)
        entry.type = entry.CONTROL


def _template(tokenizer: Tokenizer) -> dict[str, Any]:
    """The post-processor that puts the same tokens round a text as the tokenizer does."""

    def parts(pair: str | None) -> list[dict[str, Any]]:
        found = tokenizer.encode("a", pair, add_special_tokens=True)
        every = [
            {"SpecialToken": {"id": piece, "type_id": 0}}
            if sequence is None
            else {"Sequence": {"id": "AB"[sequence], "type_id": 0}}
            for piece, sequence in zip(found.pieces, found.sequence_ids, strict=True)
        ]
        return [part for at, part in enumerate(every) if "SpecialToken" in part or part not in every[:at]]

    specials = {tokenizer.id_to_piece(id): id for id in tokenizer.all_special_ids}
    table = {piece: {"id": piece, "ids": [id], "tokens": [piece]} for piece, id in specials.items()}
    return {"type": "TemplateProcessing", "single": parts(None), "pair": parts("a"), "special_tokens": table}

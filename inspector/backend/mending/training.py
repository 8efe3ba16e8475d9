"""Training a SentencePiece model that keeps every letter with its marks."""

import io
from itertools import count

import sentencepiece
from sentencepiece import sentencepiece_model_pb2

from inspector.backend.base.errors import InspectorError
from inspector.backend.mending import json_letters, rules
from inspector.backend.mending.conversion import Proto, as_document
from inspector.backend.mending.made import Made, json_bytes
from inspector.backend.mending.material import Material, cutter, forms
from inspector.backend.mending.model_letters import MODEL_FILE, append_pieces, with_disagreement
from inspector.backend.text.characters import nfc
from inspector.backend.tokenizer.tokenizer_files import CONFIG

_USUAL_PIECES = 1000  # the most that is chosen unasked
_LETTERS_FOR_A_PIECE = 30
_SPECIALS = {"pad": "<pad>", "unk": "<unk>", "bos": "<s>", "eos": "</s>"}  # the first can be CTC's blank
_PRIVATE_USE = 0xF0000
_RELUCTANCE = 10  # how much worse than any trained piece a spare character scores


def train(material: Material, size: int | None) -> Made:
    """A unigram model of `size` pieces, or fewer if the text has no more, or else of a size that suits the text."""
    letters = sorted(letter for letter, uses in material.letters.items() if uses)
    every = {*map(nfc, material.in_both_cases()), *map(nfc, material.punctuation), *material.letters}
    spare = sorted({*every, *"".join(every)} - set(letters))
    least = len(_SPECIALS) + 1 + len(letters) + len(spare)
    if size is not None and size < least:
        raise InspectorError(f"A size of {size:,} is too small: the letters and special tokens alone take {least:,}.")
    wanted = size or least + min(material.letters.total() // _LETTERS_FOR_A_PIECE, max(_USUAL_PIECES - least, least))
    model = _trained(material, letters, wanted - len(spare))
    lowest = min(entry.score for entry in model.pieces)
    # Beside a letter with its marks, the bare letter and a lone mark must be the last resort.
    append_pieces(model, [each for each in (*letters, *spare) if len(each) > 1], lowest)
    append_pieces(model, [*letters, *spare], lowest * _RELUCTANCE)
    document = as_document(model, [entry.piece for entry in model.pieces])
    model.normalizer_spec.name = "user_defined"
    model.normalizer_spec.precompiled_charsmap = _composing(material)
    config = {
        "tokenizer_class": json_letters.GENERAL_CLASS,
        **{f"{role}_token": piece for role, piece in _SPECIALS.items()},
        "model_input_names": ["input_ids", "attention_mask"],
        "clean_up_tokenization_spaces": False,
    }
    files = {
        MODEL_FILE: model.SerializeToString(),
        json_letters.FILE: json_bytes(document, indent=None),
        CONFIG: json_bytes(config),
    }
    notes = [
        "Composed and decomposed accents (NFC and NFD) get the same ids, and no piece parts a letter from its marks."
    ]
    if size and len(model.pieces) < size:
        notes.append(f"The text has only enough for {len(model.pieces):,} of the {size:,} pieces that were asked for.")
    return with_disagreement(Made(files, tuple(notes)), material)


def _trained(material: Material, letters: list[str], size: int) -> Proto:
    """The trainer sees each letter of several characters as one private character, so that it cannot cut it."""
    used = set("".join(letters))
    free = (chr(point) for point in count(_PRIVATE_USE) if chr(point) not in used)
    stand_ins = {letter: next(free) for letter in letters if len(letter) > 1}
    cut = cutter(letter for letter in material.letters if len(letter) > 1)
    spelt = {word: "".join(stand_ins.get(each, each) for each in cut.findall(nfc(word))) for word in material.words}
    written = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(spelt[word] for word in sorted(material.words.elements())),
            model_writer=written,
            vocab_size=size,
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            split_by_unicode_script=False,  # a glottal stop or a tone letter is of no script
            split_by_number=False,  # digits may be tones
            num_threads=1,  # the same text then gives the same model
            minloglevel=2,
            **{f"{role}_id": id for id, role in enumerate(_SPECIALS)},
        )
    except (RuntimeError, ValueError) as error:
        raise InspectorError(f"SentencePiece cannot train on this text: {str(error).rpartition('] ')[2]}") from None
    model = sentencepiece_model_pb2.ModelProto.FromString(written.getvalue())
    back = {ord(stand_in): letter for letter, stand_in in stand_ins.items()}
    entries = {entry.piece.translate(back): (entry.score, entry.type) for entry in model.pieces}
    model.ClearField("pieces")
    for piece, (score, kind) in entries.items():
        model.pieces.add(piece=piece, score=score, type=kind)
    return model


def _composing(material: Material) -> bytes:
    """Rules that put the material's letters in NFC. The library has no such rules, only NFKC, which turns ʰ into h."""
    composed = {form: nfc(form) for each in material.in_both_cases() for form in forms(each) if form != nfc(form)}
    return rules.compiled((composed | dict.fromkeys("\t\n\r\u00a0", " ")).items())

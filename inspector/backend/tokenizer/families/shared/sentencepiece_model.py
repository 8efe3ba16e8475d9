"""A SentencePiece model, with the offsets, bytes and facts that the library leaves to its callers."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

import sentencepiece

from inspector.backend.base.errors import InspectorError
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.base import Cut, PieceKind, Step
from inspector.backend.tokenizer.options import Option
from inspector.backend.tokenizer.tokenizer_files import TokenizerFiles

SPACE = "▁"
ENCODING_FLAGS = ("add_bos", "add_eos", "reverse", "emit_unk_piece")
_SAMPLING = ("enable_sampling", "nbest_size", "alpha")
_NUMBERS: dict[str, tuple[type, ...]] = {"nbest_size": (int,), "alpha": (int, float)}
SP_MODEL_KWARGS = Option("sp_model_kwargs", "settings", None, "Settings passed to the SentencePiece model.")


def check_kwargs(kwargs: Mapping[str, Any], owner: str) -> None:
    for name, value in kwargs.items():
        if name not in (*ENCODING_FLAGS, *_SAMPLING):
            known = listed((*ENCODING_FLAGS, *_SAMPLING), most=10)
            raise InspectorError(f"{owner}: sp_model_kwargs has no setting {name!r}. It has {known}.")
        if type(value) not in _NUMBERS.get(name, (bool,)) or not abs(value) < 1e9:
            raise InspectorError(f"{owner}: {name} in sp_model_kwargs cannot be {value!r:.60}.")


def without_sampling(kwargs: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in kwargs.items() if name in ENCODING_FLAGS}


def load_model(files: TokenizerFiles, usual_name: str) -> "SentencePieceModel":
    return model_in(files, files.model_name(usual_name) or usual_name)


def model_in(files: TokenizerFiles, name: str) -> "SentencePieceModel":
    data = files.read(name)
    try:
        return _parse(data)
    except (RuntimeError, ValueError, OSError):
        if data[:1] in (b"", b"\n") or not any(data[:64]):  # as a model starts, or a copy that was never filled
            raise files.damaged(name, "SentencePiece cannot read it") from None
        raise files.foreign(name, "a SentencePiece model") from None


@lru_cache(maxsize=4)
def _parse(data: bytes) -> "SentencePieceModel":
    """Shared, so that changing an option does not load the model again."""
    return SentencePieceModel(data)


class SentencePieceModel:
    def __init__(self, data: bytes) -> None:
        self.processor = sentencepiece.SentencePieceProcessor()
        self.processor.load_from_serialized_proto(data)
        self.size: int = self.processor.get_piece_size()
        self.unk_id: int = self.processor.unk_id()
        # The library loads texts that are not UTF-8, and raises only when they are asked for.
        self.pieces: list[str] = self.processor.id_to_piece(list(range(self.size)))
        self.processor.decode([self.unk_id])

    @cached_property
    def vocab(self) -> dict[str, int]:
        return {piece: id for id, piece in enumerate(self.pieces)}

    def cut(self, text: str, kwargs: Mapping[str, Any]) -> Cut:
        """The library refuses offsets together with the four flags, so they are applied here, in its order."""
        sampling = {name: kwargs[name] for name in _SAMPLING if name in kwargs}
        try:
            found = self.processor.encode(text, return_type="offset_mapping", **sampling)
        except (RuntimeError, ValueError, TypeError) as error:
            raise InspectorError(f"SentencePiece cannot encode with {sampling}: {error}") from None
        cut = Cut(found["ids"], found["pieces"], found["offsets"])
        if kwargs.get("emit_unk_piece"):
            cut.pieces[:] = self.processor.id_to_piece(cut.ids)
        if kwargs.get("reverse"):
            cut = Cut(cut.ids[::-1], cut.pieces[::-1], cut.offsets[::-1])
        if kwargs.get("add_bos") and (bos := self.processor.bos_id()) >= 0:
            cut = Cut([bos, *cut.ids], [self.pieces[bos], *cut.pieces], [(0, 0), *cut.offsets])
        if kwargs.get("add_eos") and (eos := self.processor.eos_id()) >= 0:
            cut = Cut([*cut.ids, eos], [*cut.pieces, self.pieces[eos]], [*cut.offsets, (len(text), len(text))])
        return cut

    def decode_pieces(self, pieces: list[str]) -> str:
        return str(self.processor.decode(pieces)) if pieces else ""

    def decode_ids(self, ids: list[int]) -> str:
        return str(self.processor.decode([id for id in ids if 0 <= id < self.size]))

    def normalise(self, text: str) -> Step:
        spec = self._proto.normalizer_spec
        try:
            normalised = self.processor.normalize(text)
        except (RuntimeError, ValueError):
            raise InspectorError("The SentencePiece model's normaliser is damaged. Get a fresh copy.") from None
        if spec.add_dummy_prefix:
            normalised = normalised.removeprefix(SPACE)
        return Step(f"the normaliser ({spec.name or 'unnamed'})", normalised.replace(SPACE, " "))

    def kind(self, id: int) -> PieceKind:
        if self.processor.is_byte(id):
            return PieceKind.BYTE
        if self.processor.is_unknown(id):
            return PieceKind.SPECIAL
        return PieceKind.CONTROL if self.processor.is_control(id) else PieceKind.NORMAL

    def scores(self) -> list[float]:
        return list(self.processor.get_score(list(range(self.size))))

    def merged_from(self, piece: str) -> tuple[str, str] | None:
        """SentencePiece stores no merges: it joins the neighbours whose join scores best, which is replayed here."""
        trainer = self._proto.trainer_spec
        if trainer.model_type != trainer.BPE or piece not in self.vocab:
            return None
        entry = self._proto.pieces[self.vocab[piece]]
        parts = list(piece) if entry.type == entry.NORMAL else []
        while len(parts) > 2:
            places = [at for at in range(len(parts) - 1) if parts[at] + parts[at + 1] in self.vocab]
            if not places:
                return None
            best = max(places, key=lambda at: self.processor.get_score(self.vocab[parts[at] + parts[at + 1]]))
            parts[best : best + 2] = [parts[best] + parts[best + 1]]
        return (parts[0], parts[1]) if len(parts) == 2 else None

    @cached_property
    def _proto(self) -> Any:
        from sentencepiece import sentencepiece_model_pb2  # needs protobuf, which encoding does not

        return sentencepiece_model_pb2.ModelProto.FromString(self.processor.serialized_model_proto())


def piece_bytes(piece: str, kind: PieceKind) -> bytes:
    if kind is PieceKind.BYTE:
        return bytes.fromhex(piece[3:5])
    if kind is PieceKind.NORMAL:
        return piece.replace(SPACE, " ").encode()
    return piece.encode() if kind is PieceKind.ADDED else b""

"""A bare SentencePiece model, with its own ids or those that fairseq gives it."""

from inspector.backend.tokenizer.base import Cut, PieceKind, Step, Template, Tokenizer
from inspector.backend.tokenizer.families.shared.sentencepiece_model import (
    SP_MODEL_KWARGS,
    check_kwargs,
    load_model,
    piece_bytes,
)
from inspector.backend.tokenizer.options import Option

_FAIRSEQ_SPECIALS = ("<s>", "<pad>", "</s>", "<unk>")
_FAIRSEQ_ID_OF_MODEL_ID = (3, 0, 2)


class SentencePieceTokenizer(Tokenizer):
    """A SentencePiece model with no layer of transformers over it."""

    family = "sentencepiece"
    title = "SentencePiece"
    OPTIONS = (
        Option("id_map", "choice", "none", "fairseq numbers the pieces as XLM-R does.", ("none", "fairseq")),
        SP_MODEL_KWARGS,
    )

    def _load(self) -> None:
        self._model = model = load_model(self.files, "tokenizer.model")
        self._fairseq = self.option_specs["id_map"].choose(self.options["id_map"], self.name) == "fairseq"
        self._kwargs = self.options["sp_model_kwargs"] or {}
        check_kwargs(self._kwargs, self.name)
        self.vocab_size = model.size
        if self._fairseq:
            self._pieces = [*_FAIRSEQ_SPECIALS, *model.pieces[3:], "<mask>"]
            self.special_ids = {"bos": 0, "eos": 2, "unk": 3, "pad": 1, "mask": model.size + 1}
        else:
            self._pieces = model.pieces
            ids = {role: getattr(model.processor, f"{role}_id")() for role in ("bos", "eos", "unk", "pad")}
            self.special_ids = {role: None if id < 0 else id for role, id in ids.items()}
            if self.files.json("config.json").get("model_type") == "xlm-roberta":
                self.warnings.append(
                    "This is an XLM-R model, which numbers its pieces differently. Set id_map to fairseq."
                )
        self.total_size = len(self._pieces)
        self.all_special_ids = sorted(id for id in self.special_ids.values() if id is not None)

    def get_vocab(self) -> dict[str, int]:
        return {piece: id for id, piece in enumerate(self._pieces)}

    def piece_to_id(self, piece: str) -> int:
        if self._fairseq and piece in (*_FAIRSEQ_SPECIALS, "<mask>"):  # the model's own first ids may be other pieces
            return self.total_size - 1 if piece == "<mask>" else _FAIRSEQ_SPECIALS.index(piece)
        return self._from_model(self._model.processor.piece_to_id(piece))

    def id_to_piece(self, id: int) -> str | None:
        return self._pieces[id] if 0 <= id < self.total_size else None

    def piece_kind(self, id: int) -> PieceKind:
        if id in self.all_special_ids:
            return PieceKind.SPECIAL
        model_id = self._to_model(id)
        return PieceKind.OUT_OF_RANGE if model_id is None else self._model.kind(model_id)

    def piece_bytes(self, id: int) -> bytes:
        return piece_bytes(self.id_to_piece(id) or "", self.piece_kind(id))

    def steps(self, text: str) -> list[Step]:
        return [self._model.normalise(text)]

    @property
    def is_sampling(self) -> bool:
        return bool(self._kwargs.get("enable_sampling"))

    @property
    def score_name(self) -> str:
        return "Score"

    def scores(self) -> dict[int, float]:
        return {self._from_model(id): score for id, score in enumerate(self._model.scores())}

    def merged_from(self, piece: str) -> tuple[str, str] | None:
        return self._model.merged_from(piece)

    def _from_model(self, id: int) -> int:
        if not self._fairseq:
            return id
        return _FAIRSEQ_ID_OF_MODEL_ID[id] if id < 3 else id + 1

    def _to_model(self, id: int) -> int | None:
        if self._fairseq:
            if id in _FAIRSEQ_ID_OF_MODEL_ID:
                return _FAIRSEQ_ID_OF_MODEL_ID.index(id)
            id = id - 1 if id > 3 else -1
        return id if 0 <= id < self._model.size else None

    def _template(self) -> Template:
        return Template(before=(self.special_ids["bos"],), after=(self.special_ids["eos"],))

    def _cut(self, text: str) -> Cut:
        cut = self._model.cut(text, self._kwargs)
        return cut._replace(ids=list(map(self._from_model, cut.ids))) if self._fairseq else cut

    def _decode(self, ids: list[int], skip_specials: bool, spaces: bool) -> str:
        known = [id for id in map(self._to_model, ids) if id is not None]
        if skip_specials:
            known = [id for id in known if self._model.kind(id) in (PieceKind.NORMAL, PieceKind.BYTE)]
        return self._model.decode_ids(known)

    def _files_to_save(self) -> list[str]:
        return [self.files.model_name("tokenizer.model") or ""]

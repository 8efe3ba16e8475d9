"""What the four transformers families that cut with a SentencePiece model share."""

from abc import abstractmethod
from functools import cached_property
from itertools import groupby
from typing import Any, ClassVar

from inspector.backend.tokenizer.base import PieceKind, Span, Step
from inspector.backend.tokenizer.families.shared.sentencepiece_model import (
    check_kwargs,
    load_model,
    piece_bytes,
    without_sampling,
)
from inspector.backend.tokenizer.families.shared.traced_text import Traced
from inspector.backend.tokenizer.families.shared.transformers_layer import LayeredTokenizer


class LayeredSentencePiece(LayeredTokenizer):
    """A layered tokenizer whose text is cut by a SentencePiece model."""

    MODEL_FILE: ClassVar[str]

    def _load(self) -> None:
        self._model = load_model(self.files, self.MODEL_FILE)
        kwargs = self.options["sp_model_kwargs"] or {}
        if "sp_model_kwargs" not in self.given_options:
            if kwargs.get("enable_sampling"):
                self.warnings.append(
                    "The files ask for random sampling. It is off, so that the same text gives the same ids."
                )
            kwargs = without_sampling(kwargs)
        check_kwargs(kwargs, self.name)
        self.options["sp_model_kwargs"] = dict(kwargs)
        super()._load()

    def piece_bytes(self, id: int) -> bytes:
        return piece_bytes(self.id_to_piece(id) or "", self.piece_kind(id))

    @property
    def is_sampling(self) -> bool:
        return bool(self._kwargs.get("enable_sampling"))

    @property
    def score_name(self) -> str:
        return "Score"

    def scores(self) -> dict[int, float]:
        scored = zip(self._model.pieces, self._model.scores(), strict=True)
        return {self._base[piece]: score for piece, score in scored if piece in self._base}

    def merged_from(self, piece: str) -> tuple[str, str] | None:
        return self._model.merged_from(piece)

    @abstractmethod
    def _join(self, run: list[str]) -> str:
        """The family's join rule."""

    @property
    def _kwargs(self) -> dict[str, Any]:
        return self._effective("sp_model_kwargs") or {}

    @property
    def _out_of_range_as(self) -> str | None:
        return None

    @cached_property
    def _unknown_id(self) -> int | None:
        return self._model.unk_id if self._base is self._model.vocab else super()._unknown_id

    def _base_vocabulary(self) -> dict[str, int]:
        return self._model.vocab

    def _base_kind(self, piece: str) -> PieceKind:
        return self._model.kind(self._model.vocab[piece]) if piece in self._model.vocab else PieceKind.NORMAL

    def _cut_stretch(self, stretch: Traced) -> tuple[list[str], list[Span]]:
        cut = self._model.cut(stretch.text, self._kwargs)
        return cut.pieces, [stretch.span(*span) for span in cut.offsets]

    def _stretch_steps(self, stretch: str) -> list[Step]:
        return [self._model.normalise(stretch)]

    def _is_free_standing(self, piece: str) -> bool:
        if piece in self._specials:
            return piece in self._additional and self._added.ids[piece] >= self.vocab_size
        return piece in self._added.ids

    def _decode(self, ids: list[int], skip_specials: bool, spaces: bool) -> str:
        strings = [each for each in self._strings(ids, self._out_of_range_as) if each is not None]
        if skip_specials:
            strings = [each for each in strings if each not in self._specials]
        runs = [(free, list(run)) for free, run in groupby(strings, self._is_free_standing)]
        parts = []
        for at, (free, run) in enumerate(runs):
            if free:
                parts += run
            elif (text := self._join(run)) or at == len(runs) - 1:
                parts.append(text)
        return self._cleaned((" " if spaces else "").join(parts))

    def _files_to_save(self) -> list[str]:
        return [self.files.model_name(self.MODEL_FILE) or self.MODEL_FILE]

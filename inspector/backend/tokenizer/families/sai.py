"""SAI's chat tokenizer."""

from inspector.backend.tokenizer.base import Template
from inspector.backend.tokenizer.families.shared.sentencepiece_model import SP_MODEL_KWARGS
from inspector.backend.tokenizer.families.shared.transformers_layer import (
    CLEAN_UP,
    LOWER_CASE,
    SPLIT_SPECIALS,
    token_options,
)
from inspector.backend.tokenizer.families.shared.transformers_sentencepiece import LayeredSentencePiece
from inspector.backend.tokenizer.options import Option


class SaiTokenizer(LayeredSentencePiece):
    """The SentencePiece tokenizer of SAI's chat model."""

    family = "sai"
    title = "SAI"
    MODEL_FILE = "tokenizer.model"
    OPTIONS = (
        SPLIT_SPECIALS,
        CLEAN_UP,
        LOWER_CASE.ignored(),
        Option("add_prefix_space", "flag", False, "Stored, but never used.", no_effect=True),
        SP_MODEL_KWARGS.ignored(),
        *token_options(("<|im_start|>", "<|im_end|>"), unk="[UNK]", bos="[BOS]", eos="[EOS]", pad="[UNK]"),
    )

    def _load(self) -> None:
        super()._load()
        self.notes.append("Specials that are control pieces vanish from decoded text. They stay in the token list.")
        if self.special_ids["pad"] == self.special_ids["unk"]:
            self.notes.append("Padding and unknown share an id.")
        if self.special_ids["unk"] != self._model.unk_id:
            self.warnings.append(
                f"Unknown characters get the model's own id {self._model.unk_id}, which is not a special token. "
                "They are counted as unknown all the same."
            )

    def _template(self) -> Template:
        return Template(before=(self.special_ids["bos"],), after=(self.special_ids["eos"],))

    def _join(self, run: list[str]) -> str:
        return self._model.decode_pieces(run)

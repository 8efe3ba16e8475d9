"""Fairseq's Speech2Text: the model only cuts the text, and the ids come from `vocab.json`."""

from typing import Any

from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.base import Template
from inspector.backend.tokenizer.families.shared.sentencepiece_model import SP_MODEL_KWARGS
from inspector.backend.tokenizer.families.shared.transformers_layer import (
    CLEAN_UP,
    LOWER_CASE,
    SPLIT_SPECIALS,
    token_options,
    vocabulary_file,
)
from inspector.backend.tokenizer.families.shared.transformers_sentencepiece import LayeredSentencePiece
from inspector.backend.tokenizer.options import Option

_MUSTC = ("pt", "fr", "ru", "nl", "ro", "it", "es", "de")


class Speech2TextTokenizer(LayeredSentencePiece):
    """The tokenizer of fairseq's Speech2Text models."""

    family = "speech2text"
    title = "Speech2Text"
    MODEL_FILE = "sentencepiece.bpe.model"
    OPTIONS = (
        LOWER_CASE,
        Option("do_upper_case", "flag", False, "Upper-case the decoded text."),
        Option("lang_codes", "choice", None, "The set of target languages, in a multilingual model.", (None, "mustc")),
        Option("tgt_lang", "choice", None, "The language whose tag starts the template; pt if none.", (None, *_MUSTC)),
        SPLIT_SPECIALS,
        CLEAN_UP,
        SP_MODEL_KWARGS,
        *token_options(bos="<s>", eos="</s>", unk="<unk>", pad="<pad>"),
    )

    def _load(self) -> None:
        multilingual = self.option_specs["lang_codes"].choose(self.options["lang_codes"], self.name)
        self._tags = [f"<lang:{code}>" for code in _MUSTC] if multilingual else []
        super()._load()
        self.language_id: int | None = None
        if multilingual:
            tag = f"<lang:{self.option_specs['tgt_lang'].choose(self.options['tgt_lang'], self.name) or 'pt'}>"
            self.language_id = self._model.vocab.get(tag, self._model.unk_id)
            if self.language_id != self.piece_to_id(tag):
                self.warnings.append(
                    f"The template starts with {self.language_id}, the SentencePiece model's id for {tag}. vocab.json "
                    f"gives that tag {self.piece_to_id(tag)}, and reads {self.language_id} as "
                    f"{self.id_to_piece(self.language_id)}. transformers does the same."
                )
        else:
            self.option_specs["tgt_lang"] = self.option_specs["tgt_lang"].ignored()
        if missing := len(self._model.vocab.keys() - self.get_vocab().keys()):
            self.warnings.append(
                f"vocab.json lacks {counted(missing, 'piece')} of the model; these get the unknown id."
            )

    def _base_vocabulary(self) -> dict[str, int]:
        return vocabulary_file(self, self.files.json("vocab.json"))

    def _additional_specials(self) -> list[Any]:
        return [*self._tags, *super()._additional_specials()]

    def _is_language_tag(self, piece: str) -> bool:
        return piece.startswith("<lang:")

    @property
    def _out_of_range_as(self) -> str | None:
        return self._named.get("unk")

    def _template(self) -> Template:
        return Template(before=(self.language_id,), after=(self.special_ids["eos"],))

    def _join(self, run: list[str]) -> str:
        case = str.upper if self.options["do_upper_case"] else str
        groups = self._groups(run)
        return "".join(
            f"{each[0]} " if special else case(self._model.decode_pieces(each)) for special, each in groups
        ).strip()

    def _files_to_save(self) -> list[str]:
        return [*super()._files_to_save(), "vocab.json"]

"""Cohere's speech recogniser, as `CohereAsrTokenizer` has it."""

import re

from inspector.backend.tokenizer.base import Span, Template
from inspector.backend.tokenizer.families.shared.sentencepiece_model import SP_MODEL_KWARGS, SPACE
from inspector.backend.tokenizer.families.shared.traced_text import Traced
from inspector.backend.tokenizer.families.shared.transformers_layer import (
    CLEAN_UP,
    LOWER_CASE,
    SPLIT_SPECIALS,
    token_options,
)
from inspector.backend.tokenizer.families.shared.transformers_sentencepiece import LayeredSentencePiece
from inspector.backend.tokenizer.options import Option


class CohereAsrTokenizer(LayeredSentencePiece):
    """The SentencePiece tokenizer of Cohere's speech recogniser."""

    family = "cohere_asr"
    title = "Cohere ASR"
    MODEL_FILE = "tokenizer.model"
    OPTIONS = (
        Option("add_prefix_space", "flag", False, "Drop one leading space when decoding. Encoding never changes."),
        SPLIT_SPECIALS,
        CLEAN_UP,
        LOWER_CASE.ignored(),
        SP_MODEL_KWARGS,
        *token_options(bos="<|startoftranscript|>", eos="<|endoftext|>", unk="<unk>", pad="<pad>"),
    )

    def _load(self) -> None:
        super()._load()
        self.notes += [
            "The model receives ids only, with no attention mask.",
            "The class defines a template for pairs, which is shown here, but transformers refuses to encode one.",
            "The template is not the recogniser's prompt, which also has language, emotion and other tags.",
        ]

    def _is_language_tag(self, piece: str) -> bool:
        return bool(re.fullmatch(r"<\|([a-z]{2}|unklang)\|>", piece))

    def _template(self) -> Template:
        bos = self.special_ids["bos"]
        eos = self.special_ids["eos"]
        return Template((bos,), (eos,), (eos,))

    def _cut_stretch(self, stretch: Traced) -> tuple[list[str], list[Span]]:
        pieces, spans = super()._cut_stretch(stretch)
        if stretch.text.startswith(" ") and pieces[:1] != [SPACE]:
            return [SPACE, *pieces], [stretch.span(0, 1), *spans]
        return pieces, spans

    def _join(self, run: list[str]) -> str:
        if self.options["add_prefix_space"]:
            run = [run[0].removeprefix(SPACE), *run[1:]]
        text = []
        for at, (special, group) in enumerate(self._groups(run)):
            if special:
                text.append(group[0])
            else:
                space = " " if at > 0 and group[0].startswith(SPACE) else ""
                text.append(space + self._model.decode_pieces(group))
        return "".join(text)

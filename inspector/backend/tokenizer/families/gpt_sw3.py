"""GPT-SW3, which cleans and composes the text before the model sees it."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import Any

import regex

from inspector.backend.tokenizer.base import Span, Step, as_ids, check_text
from inspector.backend.tokenizer.families.shared.sentencepiece_model import SP_MODEL_KWARGS
from inspector.backend.tokenizer.families.shared.traced_text import Traced
from inspector.backend.tokenizer.families.shared.transformers_layer import (
    CLEAN_UP,
    LOWER_CASE,
    SPLIT_SPECIALS,
    token_options,
)
from inspector.backend.tokenizer.families.shared.transformers_sentencepiece import LayeredSentencePiece
from inspector.backend.tokenizer.options import Option

_DELETED = regex.compile(r"[\x00-\x08\x0b-\x1f\x7f-\xa0\xad\u200b]+")
_WHITESPACES = "\u2002\u2003\u2005\u2008\u2009\u200a\u202f\u3000\ufffc"
# A character with all that may compose with it. NFC never reaches across two of these.
_COMPOSABLE = regex.compile(r"(?s).[\P{ccc=0}\P{NFC_QC=Y}]*")
_DEFAULTS = {"eos": "<|endoftext|>", "unk": "<unk>", "pad": "<pad>", "bos": "<s>"}
_BORROWED_IN_7B = {"pad": "unk", "bos": "eos"}


class GptSw3Tokenizer(LayeredSentencePiece):
    """The SentencePiece tokenizer of the GPT-SW3 models."""

    family = "gpt_sw3"
    title = "GPT-SW3"
    MODEL_FILE = "spiece.model"
    OPTIONS = (
        LOWER_CASE,
        SPLIT_SPECIALS,
        Option("whitespaces", "text", _WHITESPACES, "The characters that are replaced with a plain space."),
        Option("remove_space", "flag", False, "Stored, but never used.", no_effect=True),
        Option("keep_accents", "flag", False, "Stored, but never used.", no_effect=True),
        CLEAN_UP.ignored(),
        SP_MODEL_KWARGS,
        *token_options(),  # here a missing token means the default, which depends on the name
    )

    def preprocess(self, text: str) -> str:
        """The text as the model sees it: without control characters, with plain spaces, and in NFC."""
        return unicodedata.normalize("NFC", self._spaces.sub(" ", _DELETED.sub("", text)))

    def encode_fast(self, text: str | Sequence[str]) -> list[Any]:
        """Ids straight from the model, for a text or a list of texts. Added tokens and lower-casing play no part."""
        if isinstance(text, list | tuple):
            return [self.encode_fast(each) for each in text]
        check_text(text)
        return self._model.cut(self.preprocess(str(text)), self._kwargs).ids

    def decode_fast(self, ids: int | Iterable[int]) -> str:
        """Text straight from the model. Added tokens play no part."""
        return self._model.decode_ids(as_ids(ids))

    @cached_property
    def _spaces(self) -> regex.Pattern[str]:
        return regex.compile("|".join(map(regex.escape, self.options["whitespaces"])) or "(?!)")

    def _token_setting(self, role: str) -> Any:
        if (setting := super()._token_setting(role)) is not None:
            return setting
        if role in _BORROWED_IN_7B and "gpt-sw3-7b" in self.files.source:
            self.notes.append(f"The name contains gpt-sw3-7b, so {role} defaults to the {_BORROWED_IN_7B[role]} token.")
            return self._token_setting(_BORROWED_IN_7B[role])
        return _DEFAULTS.get(role)

    def _cut_stretch(self, stretch: Traced) -> tuple[list[str], list[Span]]:
        stretch = stretch.rewrite(_DELETED, lambda _: "").rewrite(self._spaces, lambda _: " ")
        if not unicodedata.is_normalized("NFC", stretch.text):
            stretch = stretch.rewrite(_COMPOSABLE, partial(unicodedata.normalize, "NFC"))
        return super()._cut_stretch(stretch)

    def _stretch_steps(self, stretch: str) -> list[Step]:
        preprocessed = self.preprocess(stretch)
        return [Step("preprocessing", preprocessed), *super()._stretch_steps(preprocessed)]

    def _join(self, run: list[str]) -> str:
        groups = list(self._groups(run))
        text = [" "] if groups[0][0] else []
        for at, (special, group) in enumerate(groups):
            # Upstream writes the space that is meant to precede a special in front of the group instead.
            space = " " if at + 1 < len(groups) else ""
            text.append(group[0] if special else space + self._model.decode_pieces(group))
        return "".join(text)

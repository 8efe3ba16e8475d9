"""The phone vocabularies of CTC models, as `Wav2Vec2PhonemeCTCTokenizer` reads them."""

import re
from collections.abc import Iterable
from itertools import groupby

from inspector.backend.tokenizer.base import TEXT_KINDS, Span, Step, Tokenizer, as_ids
from inspector.backend.tokenizer.families.ctc import CtcTokenizer, Entry
from inspector.backend.tokenizer.families.shared.added_tokens import AddedToken
from inspector.backend.tokenizer.families.shared.traced_text import Traced
from inspector.backend.tokenizer.families.shared.transformers_layer import (
    CLEAN_UP,
    SPLIT_SPECIALS,
    token_options,
    vocabulary_file,
)
from inspector.backend.tokenizer.options import Option

_PHONE = re.compile("[^ ]+")


class PhonemeCtcTokenizer(CtcTokenizer):
    """A vocabulary of phones, each of any number of characters. In text, spaces stand between them."""

    family = "phoneme_ctc"
    title = "CTC phones"
    OPTIONS = (
        next(option for option in CtcTokenizer.OPTIONS if option.name == "group_tokens"),
        Option("word_delimiter_token", "token", None, "The piece that stands between words, if there is one."),
        Option("do_phonemize", "flag", True, "Upstream first has espeak turn spelling into phones.").ignored(),
        SPLIT_SPECIALS,
        CLEAN_UP,
        *token_options(bos="<s>", eos="</s>", unk="<unk>", pad="<pad>"),
    )

    def _load(self) -> None:
        super()._load()
        self.notes.append("Type phones with a space between them, as in “tʰ a”.")
        if self.options["do_phonemize"]:
            self.warnings.append(
                "This tokenizer has espeak turn spelling into phones, which is not done here. Give it the phones."
            )

    def char_offsets(self, frame_ids: Iterable[int]) -> list[Entry]:
        """Each phone that the frames spell, with its first frame and the one after its last."""
        return [entry for entry in super().char_offsets(frame_ids) if entry[0] != " "]

    def word_offsets(self, frame_ids: Iterable[int]) -> list[Entry]:
        """Each word that the frames spell. With no delimiter, each phone stands alone."""
        entries = super().char_offsets(frame_ids)
        if self.options["word_delimiter_token"] is None:
            return entries
        words = [list(run) for is_space, run in groupby(entries, lambda entry: entry[0] == " ") if not is_space]
        return [("".join(entry[0] for entry in word), word[0][1], word[-1][2]) for word in words]

    def ids_of_each(self, texts: list[str]) -> list[list[int]]:
        return Tokenizer.ids_of_each(self, texts)

    def decode_labels(self, ids: Iterable[int]) -> str:
        phones = (self.delimiter if text == " " else text for text, _, _ in self._entries(as_ids(ids), merge=False))
        return " ".join(phones)

    def piece_bytes(self, id: int) -> bytes:
        stands_alone = self.options["word_delimiter_token"] is None and self.piece_kind(id) in TEXT_KINDS
        return b" " * stands_alone + super().piece_bytes(id)

    def _word_delimiter(self) -> str | None:
        setting = self.options["word_delimiter_token"]
        return AddedToken.parse(setting, self.name).content if setting else None

    def _base_vocabulary(self) -> dict[str, int]:
        return vocabulary_file(self, self.files.json("vocab.json"))

    def _base_units(self) -> dict[int, AddedToken]:
        return {}

    def _cut_stretch(self, stretch: Traced) -> tuple[list[str], list[Span]]:
        stretch = stretch.lstrip().rstrip()
        phones = [match for match in _PHONE.finditer(stretch.text) if match[0].strip()]
        return [match[0] for match in phones], [stretch.span(*match.span()) for match in phones]

    def _stretch_steps(self, stretch: str) -> list[Step]:
        return []

    @property
    def _lower_cases(self) -> bool:
        return False

    def _text(self, texts: Iterable[str]) -> str:
        return self._cleaned(" ".join(text for text in texts if text != " ").strip())

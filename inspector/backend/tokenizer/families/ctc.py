"""The character vocabularies of CTC models such as wav2vec2, whose ids come one to an audio frame."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from itertools import groupby
from typing import ClassVar

import regex

from inspector.backend.base.errors import OptionNeededError
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.base import TEXT_KINDS, PieceKind, Span, Step, as_ids
from inspector.backend.tokenizer.families.shared.added_tokens import AddedToken
from inspector.backend.tokenizer.families.shared.traced_text import Traced
from inspector.backend.tokenizer.families.shared.transformers_layer import (
    CLEAN_UP,
    SPLIT_SPECIALS,
    LayeredTokenizer,
    token_options,
    vocabulary_file,
)
from inspector.backend.tokenizer.options import Option

Entry = tuple[str, int, int]  # text, first frame, frame after the last
_SPACE = regex.compile(" ")
_OTHER_NAMES = {
    "pad_token": ("[PAD]", "<PAD>", "[pad]", "<blank>", "<blk>", "<BLANK>"),
    "unk_token": ("[UNK]", "<UNK>", "[unk]"),
}
_CHANGES_CASE = regex.compile(r"\p{Changes_When_Uppercased}")


class CtcTokenizer(LayeredTokenizer):
    """The character vocabulary of a CTC model. Decoding merges repeated ids and drops blanks."""

    family = "ctc"
    title = "CTC"
    is_ctc = True
    OPTIONS: ClassVar[tuple[Option, ...]] = (
        Option(
            "group_tokens", "flag", True, "Read ids as audio frames, so that repeats merge. Off: read them as labels."
        ),
        Option("target_lang", "choice", None, "The vocabulary to use, where the file has one for each language."),
        Option(
            "do_lower_case", "flag", False, "The vocabulary is upper case: raise the text, and lower it again after."
        ),
        Option("word_delimiter_token", "token", "|", "The piece that stands for a space."),
        Option("replace_word_delimiter_char", "text", " ", "What the delimiter is decoded as."),
        SPLIT_SPECIALS,
        CLEAN_UP,
        *token_options(bos="<s>", eos="</s>", unk="<unk>", pad="<pad>"),
    )

    def _load(self) -> None:
        self.options["word_delimiter_token"] = self._word_delimiter()
        self.delimiter: str = self.options["word_delimiter_token"] or " "
        self._find_unnamed_specials()
        super()._load()
        self.blank_id = self.special_ids["pad"]

    def _find_unnamed_specials(self) -> None:
        """A `vocab.json` may come without the settings that name its blank, which would then be decoded as text."""
        stated = self._stored_options() | self.given_options
        unnamed = [option for option in _OTHER_NAMES if option not in stated]
        pieces = self._base_vocabulary() if unnamed else {}
        for option in unnamed:
            found = next((piece for piece in (self.options[option], *_OTHER_NAMES[option]) if piece in pieces), None)
            if found and found != self.options[option]:
                self.options[option] = found
                self.notes.append(f"Nothing names the {option}, so {found} is taken for it.")
            elif not found and option == "pad_token":
                self.warnings.append(
                    "vocab.json has no <pad>, and nothing names its blank. Set pad_token to the blank."
                )

    @property
    def frame_seconds(self) -> float | None:
        """How long a frame lasts, if the model's own settings say."""
        strides = self.files.json("config.json").get("conv_stride")
        rate = self.files.json("preprocessor_config.json").get("sampling_rate", 16000)
        if isinstance(strides, list) and strides and all(type(n) is int and 0 < n < 1e6 for n in [*strides[:20], rate]):
            return float(math.prod(strides[:20]) / rate)
        return None

    def char_offsets(self, frame_ids: Iterable[int]) -> list[Entry]:
        """Each character that the frames spell, with its first frame and the one after its last."""
        return self._entries(as_ids(frame_ids), self.options["group_tokens"])

    def word_offsets(self, frame_ids: Iterable[int]) -> list[Entry]:
        """Each word that the frames spell, with its first frame and the one after its last."""
        space = self.options["replace_word_delimiter_char"]
        runs = groupby(self.char_offsets(frame_ids), lambda entry: entry[0] == space)
        words = [list(run) for is_space, run in runs if not is_space]
        return [("".join(entry[0] for entry in word), word[0][1], word[-1][2]) for word in words]

    def ids_of_each(self, texts: list[str]) -> list[list[int]]:
        """Apart from added tokens, a character gets the same ids wherever it stands."""
        alone = {character: self._cut(character).ids for character in set().union(*texts)}
        return [
            self._cut(text).ids
            if self._added.occur_in(text) or (self._lower_cases and self._added.occur_in(self._lowered(text).text))
            else [id for character in text for id in alone[character]]
            for text in texts
        ]

    def decode_labels(self, ids: Iterable[int]) -> str:
        return self._text(map(self._label, as_ids(ids)))

    def piece_bytes(self, id: int) -> bytes:
        piece = self.id_to_piece(id) or ""
        if piece == self.delimiter:
            return b" "
        if self.piece_kind(id) not in TEXT_KINDS:
            return b""
        return (piece.lower() if self._lower_cases else piece).encode()

    def _word_delimiter(self) -> str | None:
        return AddedToken.parse(self.options["word_delimiter_token"] or " ", self.name).content

    def _base_vocabulary(self) -> dict[str, int]:
        entries = self.files.json("vocab.json")
        language = self.options["target_lang"]
        option = self.option_specs["target_lang"]
        if not entries or not all(isinstance(each, dict) for each in entries.values()):
            self.option_specs["target_lang"] = option.ignored()
            return vocabulary_file(self, entries)
        languages = tuple(sorted(entries))
        self.option_specs["target_lang"] = option = Option(option.name, "choice", None, option.help, languages)
        if language is None:
            choices = listed(languages, most=12, last="or")
            message = f"{self.name} has a vocabulary for each language. Set target_lang to {choices}."
            raise OptionNeededError(message, "target_lang", languages)
        return vocabulary_file(self, entries[option.choose(language, self.name)])

    def _base_kind(self, piece: str) -> PieceKind:
        return PieceKind.NORMAL

    def _base_units(self) -> dict[int, AddedToken]:
        return {id: AddedToken(piece, lstrip=True, rstrip=True) for piece, id in self._base.items() if len(piece) > 1}

    def _cut_stretch(self, stretch: Traced) -> tuple[list[str], list[Span]]:
        if self._lower_cases:
            stretch = stretch.rewrite(_CHANGES_CASE, str.upper)
        stretch = stretch.rewrite(_SPACE, lambda _: self.delimiter)
        return list(stretch.text), list(zip(stretch.starts, stretch.ends, strict=True))

    def _stretch_steps(self, stretch: str) -> list[Step]:
        return [Step("upper-casing", stretch.upper())] if self._lower_cases else []

    def _entries(self, ids: list[int], merge: bool, skip_specials: bool = False) -> list[Entry]:
        """Repeats merge before blanks go. The other order, which upstream takes when skipping, loses double letters."""
        strings = self._strings(ids, self._named.get("unk"))
        runs = (
            ((piece, len(list(run))) for piece, run in groupby(strings)) if merge else ((each, 1) for each in strings)
        )
        left_out = {self._named.get("pad"), *(self._specials if skip_specials else ())}
        space = self.options.get("replace_word_delimiter_char", " ")
        entries = []
        frame = 0
        for piece, length in runs:
            if piece is not None and piece not in left_out:
                entries.append((space if piece == self.delimiter else piece, frame, frame + length))
            frame += length
        return entries

    @cached_property
    def _label(self) -> Callable[[int], str]:
        return lru_cache(maxsize=1 << 16)(lambda id: "".join(text for text, _, _ in self._entries([id], merge=False)))

    def _text(self, texts: Iterable[str]) -> str:
        text = "".join(texts).strip()
        return self._cleaned(text.lower() if self._lower_cases else text)

    def _decode(self, ids: list[int], skip_specials: bool, spaces: bool) -> str:
        return self._text(text for text, _, _ in self._entries(ids, self.options["group_tokens"], skip_specials))

    def _files_to_save(self) -> list[str]:
        return ["vocab.json", "config.json", "preprocessor_config.json"]

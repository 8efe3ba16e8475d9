"""tiktoken's files, which hold only ranks. The rule that splits text first and the special tokens are in code."""

from typing import NamedTuple

from inspector.backend.base.errors import OptionNeededError
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.families.shared import byte_bpe
from inspector.backend.tokenizer.families.shared.added_tokens import AddedToken, stored_tokens
from inspector.backend.tokenizer.families.shared.tokenizers_library import LibraryTokenizer
from inspector.backend.tokenizer.families.shared.transformers_layer import SPLIT_SPECIALS
from inspector.backend.tokenizer.file_kinds import FileKind
from inspector.backend.tokenizer.options import Option

_END = "<|endoftext|>"
_ENDINGS = "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_SIGNS = r" ?[^\s\p{L}\p{N}]+"
_SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"


def _llama3_specials() -> dict[str, int]:
    """Llama 3 has 256. Its later versions gave names to some more of the reserved ones."""
    named = {0: "begin_of_text", 1: "end_of_text", 6: "start_header_id", 7: "end_header_id", 9: "eot_id"}
    reserved = (f"reserved_special_token_{number}" for number in range(256))
    return {f"<|{named.get(at) or next(reserved)}|>": 128000 + at for at in range(256)}


def _qwen_specials() -> dict[str, int]:
    names = [_END, "<|im_start|>", "<|im_end|>", *(f"<|extra_{number}|>" for number in range(205))]
    return {name: id for id, name in enumerate(names, 151643)}


class Encoding(NamedTuple):
    """One of the published ways to split text, and the special tokens of the file that has this many ranks."""

    pattern: str
    sizes: tuple[int, ...]
    specials: dict[str, int]


ENCODINGS = {
    "gpt2": Encoding(byte_bpe.GPT2_PATTERN, (50256, 50280), {_END: 50256}),
    "cl100k_base": Encoding(
        rf"{_ENDINGS}|{_LEAD}\p{{L}}+|\p{{N}}{{1,3}}|{_SIGNS}[\r\n]*|\s+\z|\s*[\r\n]|\s+(?!\S)|\s",
        (100256,),
        {
            _END: 100257,
            "<|fim_prefix|>": 100258,
            "<|fim_middle|>": 100259,
            "<|fim_suffix|>": 100260,
            "<|endofprompt|>": 100276,
        },
    ),
    "o200k_base": Encoding(
        rf"{_LEAD}{_UPPER}*{_LOWER}+{_ENDINGS}?|{_LEAD}{_UPPER}+{_LOWER}*{_ENDINGS}?"
        rf"|\p{{N}}{{1,3}}|{_SIGNS}[\r\n/]*|{_SPACES}",
        (199998,),
        {_END: 199999, "<|endofprompt|>": 200018},
    ),
    "llama3": Encoding(
        rf"{_ENDINGS}|{_LEAD}\p{{L}}+|\p{{N}}{{1,3}}|{_SIGNS}[\r\n]*|{_SPACES}",
        (128000,),
        _llama3_specials(),
    ),
    "qwen": Encoding(
        rf"{_ENDINGS}|{_LEAD}\p{{L}}+|\p{{N}}|{_SIGNS}[\r\n]*|{_SPACES}",
        (151643,),
        _qwen_specials(),
    ),
}


class TiktokenTokenizer(LibraryTokenizer):
    """Byte-level BPE from a file of ranks."""

    family = "tiktoken"
    title = "tiktoken"
    OPTIONS = (
        Option("encoding", "choice", None, "Whose rule splits the text first. The file does not say.", (*ENCODINGS,)),
        SPLIT_SPECIALS,
    )

    def _load(self) -> None:
        super()._load()
        ids = self._library.token_to_id
        end = ids(_END) or ids("<|end_of_text|>")
        self.special_ids = {"bos": ids("<|begin_of_text|>"), "eos": end, "unk": None, "pad": None}

    def _build(self) -> byte_bpe.Definition:
        name = self.files.first(FileKind.RANKS, "tiktoken file")
        self._used = [name, "added_tokens.json"]
        ranks = byte_bpe.read_ranks(self.files, name)
        chosen = self.options["encoding"] or self._encoding_of_size(len(ranks))
        self.options["encoding"] = self.option_specs["encoding"].choose(chosen, self.name)
        encoding = ENCODINGS[chosen]
        specials = encoding.specials if len(ranks) in encoding.sizes else {}
        stored = stored_tokens(self.files, specials)
        renumbered = {token.content for token in stored.values()}
        added = {id: AddedToken(piece, special=True) for piece, id in specials.items() if piece not in renumbered}
        added |= stored
        if not added:
            self.notes.append("A tiktoken file lists no special tokens, so ids past its ranks are out of range.")
        definition = byte_bpe.from_ranks(self.files, name, ranks, encoding.pattern)
        if chosen == "qwen":
            definition["normalizer"] = {"type": "NFC"}
        return byte_bpe.with_added(definition, added)

    def _encoding_of_size(self, size: int) -> str:
        for name, encoding in ENCODINGS.items():
            if size in encoding.sizes:
                self.notes.append(f"It is taken for {name}, which has as many ranks.")
                return name
        raise OptionNeededError(
            f"{self.name} does not say how text is split before its ranks apply. "
            f"Set encoding to {listed(ENCODINGS, most=10, last='or')}. Whisper's relatives use gpt2.",
            "encoding",
            (*ENCODINGS,),
        )

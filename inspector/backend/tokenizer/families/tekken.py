"""Mistral's `tekken.json`, which Voxtral uses: tiktoken's ranks, after a block of special ids."""

import base64

from inspector.backend.base.limits import MAX_SYMBOLS, check_count
from inspector.backend.tokenizer.base import Template
from inspector.backend.tokenizer.families.shared import byte_bpe
from inspector.backend.tokenizer.families.shared.added_tokens import AddedToken
from inspector.backend.tokenizer.families.shared.tokenizers_library import LibraryTokenizer
from inspector.backend.tokenizer.file_kinds import FileKind
from inspector.backend.tokenizer.options import Option

# Files up to version 7 do not list theirs.
_OLDER_SPECIALS = (
    "<unk>", "<s>", "</s>", "[INST]", "[/INST]", "[AVAILABLE_TOOLS]", "[/AVAILABLE_TOOLS]", "[TOOL_RESULTS]",
    "[/TOOL_RESULTS]", "[TOOL_CALLS]", "[IMG]", "<pad>", "[IMG_BREAK]", "[IMG_END]", "[PREFIX]", "[MIDDLE]", "[SUFFIX]",
    "[SYSTEM_PROMPT]", "[/SYSTEM_PROMPT]", "[TOOL_CONTENT]",
)  # fmt: skip
_ROLES = {"bos": "<s>", "eos": "</s>", "unk": "<unk>", "pad": "<pad>"}


class TekkenTokenizer(LibraryTokenizer):
    """Byte-level BPE as mistral-common's `Tekkenizer` runs it."""

    family = "tekken"
    title = "Tekken"
    OPTIONS = (Option("split_special_tokens", "flag", True, "Cut typed specials like other text, as Mistral does."),)

    def _load(self) -> None:
        super()._load()
        self.special_ids = {role: self._library.token_to_id(piece) for role, piece in _ROLES.items()}

    def _build(self) -> byte_bpe.Definition:
        name = self.files.first(FileKind.TEKKEN, "tekken.json")
        self._used = [name]
        stated = self.files.json(name)
        if not {"config", "vocab"} <= stated.keys():
            raise self.files.foreign(name, "a tekken file, which has a config and a vocab")
        try:
            config = stated["config"]
            first = config["default_num_special_tokens"]
            check_count(first, "special tokens", self.name, MAX_SYMBOLS // 20)
            in_use = stated["vocab"][: config["default_vocab_size"] - first]
            ranks = {base64.b64decode(each["token_bytes"], validate=True): first + each["rank"] for each in in_use}
            specials = [str(each["token_str"]) for each in stated.get("special_tokens") or ()] or [*_OLDER_SPECIALS]
            specials = [*specials, *(f"<SPECIAL_{id}>" for id in range(len(specials), first))][:first]
            pattern = str(config["pattern"])
        except (KeyError, TypeError, ValueError) as error:
            raise self.files.damaged(name, f"{error} is missing or wrong") from None
        added = {id: AddedToken(piece, special=True) for id, piece in enumerate(specials)}
        return byte_bpe.with_added(byte_bpe.from_ranks(self.files, name, ranks, pattern), added)

    def _template(self) -> Template:
        return Template(before=(self.special_ids["bos"],), after=(self.special_ids["eos"],))

"""Any `tokenizer.json`, just as the tokenizers library runs it."""

from typing import Any

from inspector.backend.tokenizer.base import Encoding
from inspector.backend.tokenizer.families.shared.tokenizers_library import LibraryTokenizer
from inspector.backend.tokenizer.families.shared.transformers_layer import ROLES, SPLIT_SPECIALS
from inspector.backend.tokenizer.tokenizer_files import CONFIG


class JsonTokenizer(LibraryTokenizer):
    """A `tokenizer.json` of no family that we know more about."""

    family = "tokenizer_json"
    title = "tokenizer.json"
    OPTIONS = (SPLIT_SPECIALS,)

    def _load(self) -> None:
        super()._load()
        # The file flags its specials but gives them no roles, so those are read from the config or the usual spelling.
        config = self.files.json(CONFIG) if self.files.is_whole_folder else {}
        usual = {"bos": "<s>", "eos": "</s>", "unk": getattr(self._library.model, "unk_token", None)}
        self.special_ids = dict.fromkeys(("bos", "eos", "unk", "pad"))
        for role in ROLES:
            spellings = (_content(config.get(f"{role}_token")), usual.get(role), f"<{role}>", f"[{role.upper()}]")
            ids = (self._library.token_to_id(piece) for piece in spellings if piece)
            if found := [id for id in ids if id is not None and (role == "unk" or id in self.all_special_ids)]:
                self.special_ids[role] = found[0]

    def _encode(self, text: str, pair: str | None, with_template: bool) -> Encoding:
        found = self._library_encode(text, pair, with_template)
        sequences = [
            None if added else each or 0
            for added, each in zip(found.special_tokens_mask, found.sequence_ids, strict=True)
        ]
        return Encoding(found.ids, found.tokens, found.offsets, sequences, found.type_ids)


def _content(setting: Any) -> str | None:
    content = setting.get("content") if isinstance(setting, dict) else setting
    return content if isinstance(content, str) else None

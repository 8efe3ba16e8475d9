"""The added-token table of a transformers tokenizer, and how it cuts a text into stretches."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

import regex

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import check_ids
from inspector.backend.tokenizer.families.shared.traced_text import Traced
from inspector.backend.tokenizer.tokenizer_files import CONFIG, TokenizerFiles

_FLAGS = ("lstrip", "rstrip", "single_word", "normalized", "special")


@dataclass(frozen=True)
class AddedToken:
    content: str
    lstrip: bool = False
    rstrip: bool = False
    single_word: bool = False
    normalized: bool = False
    special: bool = False

    @classmethod
    def parse(cls, setting: Any, owner: str) -> "AddedToken":
        match setting:
            case str(content) if content:
                return cls(content, special=True)
            case {"content": str(content)} if content:
                flags = {flag: bool(setting.get(flag)) for flag in _FLAGS}
                return cls(content, **flags | {"normalized": bool(setting.get("normalized", not flags["special"]))})
        raise InspectorError(f"{owner}: {setting!r:.60} is not a token. Give a text, or an object with `content`.")


def has_older_layout(files: TokenizerFiles) -> bool:
    return "added_tokens_decoder" not in files.json(CONFIG)


def named_specials(files: TokenizerFiles) -> set[str]:
    """Every string that the settings name as a special token."""
    specials = set()
    for settings in (files.json(CONFIG), files.json("special_tokens_map.json")):
        for key, value in settings.items():
            if key.endswith(("_token", "_special_tokens")):
                tokens = value if isinstance(value, list) else [value]
                contents = (each.get("content") if isinstance(each, dict) else each for each in tokens)
                specials |= {each for each in contents if isinstance(each, str)}
    return specials


def stored_tokens(files: TokenizerFiles, specials: Iterable[str]) -> dict[int, AddedToken]:
    """The table as the files give it, before the specials are entered."""
    special = set(specials)
    try:
        if not has_older_layout(files):
            entries = files.json(CONFIG)["added_tokens_decoder"]
        else:
            plain = files.json("added_tokens.json")
            entries = {id: {"content": content, "special": content in special} for content, id in plain.items()}
            entries |= {entry["id"]: entry for entry in files.json("tokenizer.json").get("added_tokens", [])}
        tokens = {int(id): AddedToken.parse(entry, files.name) for id, entry in entries.items()}
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        raise InspectorError(f"{files.name} has a damaged list of added tokens. Get a fresh copy.") from None
    check_ids(tokens, files.name)
    return tokens


def saved_tokens(tokens: dict[int, AddedToken]) -> dict[str, Any]:
    return {str(id): asdict(token) for id, token in sorted(tokens.items())}


def _any_of(strings: Iterable[str]) -> str:
    return "|".join(map(regex.escape, sorted(strings, key=len, reverse=True))) or "(?!)"


class AddedTokens:
    def __init__(self, tokens: dict[int, AddedToken], specials: Iterable[str]) -> None:
        self.by_id = tokens
        self.ids = {token.content: id for id, token in sorted(tokens.items())}
        self._pattern = regex.compile(_any_of(self.ids))
        self._spared = {*specials, *(each.content for each in tokens.values() if each.normalized and not each.special)}
        self._cased = regex.compile(_any_of(self._spared) + r"|\p{Changes_When_Lowercased}")

    def lower_case(self, text: Traced) -> Traced:
        """One character at a time, as upstream does, so that a final sigma is not special."""
        return text.rewrite(self._cased, lambda found: found if found in self._spared else found.lower())

    def occur_in(self, text: str) -> bool:
        return bool(self._pattern.search(text))

    def split(self, text: Traced) -> list[Traced]:
        """The matches and the stretches between them, after the matches' flags have acted on their neighbours."""
        edges = sorted(
            {0, len(text.text), *(edge for match in self._pattern.finditer(text.text) for edge in match.span())}
        )
        items = [text[start:end] for start, end in pairwise(edges)]
        for at in range(len(items)):
            if items[at].text in self.ids:
                self._apply_flags(items, at)
        return [item for item in items if item.text]

    def _apply_flags(self, items: list[Traced], at: int) -> None:
        item = items[at]
        token = self.by_id[self.ids[item.text]]
        left = items[at - 1].text if at else ""
        right = items[at + 1].text if at + 1 < len(items) else ""
        if token.rstrip and right:
            items[at + 1] = items[at + 1].lstrip()
        if token.lstrip and left:
            items[at - 1] = items[at - 1].rstrip()
        if token.single_word and left and left[-1] != " ":
            items[at - 1] = items[at - 1] + item
            items[at] = item[:0]
        elif token.single_word and right and right[0] != " ":
            items[at + 1] = item + items[at + 1]
            items[at] = item[:0]

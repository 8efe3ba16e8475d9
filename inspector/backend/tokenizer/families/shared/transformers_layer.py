"""The layer that transformers puts over a base vocabulary: specials, added tokens, stretches and runs."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import check_ids
from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.base import Cut, PieceKind, Step, Tokenizer
from inspector.backend.tokenizer.families import FAMILIES
from inspector.backend.tokenizer.families.shared.added_tokens import (
    AddedToken,
    AddedTokens,
    has_older_layout,
    saved_tokens,
    stored_tokens,
)
from inspector.backend.tokenizer.families.shared.traced_text import Traced
from inspector.backend.tokenizer.options import Option
from inspector.backend.tokenizer.tokenizer_files import CONFIG, SAVED_SETTINGS

ROLES = {
    "bos": "start",
    "eos": "end",
    "unk": "unknown",
    "sep": "separator",
    "pad": "padding",
    "cls": "classification",
    "mask": "mask",
}
ADDITIONAL = "additional_special_tokens"
LOWER_CASE = Option("do_lower_case", "flag", False, "Lower-case the text before it is cut.")
SPLIT_SPECIALS = Option("split_special_tokens", "flag", False, "Cut typed special and added tokens like other text.")
CLEAN_UP = Option(
    "clean_up_tokenization_spaces", "flag", False, "When decoding, remove a space before . , ? ! and n't."
)
_CLEAN_UPS = (" .", " ?", " !", " ,", " ' ", " n't", " 'm", " 's", " 've", " 're")


def token_options(additional: tuple[str, ...] = (), **defaults: str) -> tuple[Option, ...]:
    named = (Option(f"{role}_token", "token", defaults.get(role), f"The {use} token.") for role, use in ROLES.items())
    return (*named, Option(ADDITIONAL, "tokens", additional, "Further tokens that count as special."))


def vocabulary_file(tokenizer: Tokenizer, entries: dict[str, Any]) -> dict[str, int]:
    """The entries of a `vocab.json`, checked."""
    tokenizer.files.read("vocab.json")
    if not entries or not all(type(id) is int and id >= 0 for id in entries.values()):
        raise tokenizer.files.foreign("vocab.json", "a vocabulary that gives each piece an id")
    check_ids(entries.values(), tokenizer.name)
    return entries


class LayeredTokenizer(Tokenizer):
    """A base vocabulary under the special and added tokens of transformers."""

    def _stored_options(self) -> dict[str, Any]:
        stored = self.files.json(CONFIG)
        if has_older_layout(self.files):
            older = self.files.json("special_tokens_map.json")
            if isinstance(stored.get(ADDITIONAL), list) and isinstance(older.get(ADDITIONAL), list):
                older[ADDITIONAL] = stored[ADDITIONAL] + older[ADDITIONAL]
            stored |= older
        flags = {option.name for option in self.OPTIONS if option.kind == "flag"}
        return {name: bool(value) if name in flags else value for name, value in stored.items()}

    def _load(self) -> None:
        self._base = self._base_vocabulary()
        self._base_pieces = {id: piece for piece, id in self._base.items()}
        settings = {role: self._token_setting(role) for role in ROLES}
        named = {role: AddedToken.parse(each, self.name) for role, each in settings.items() if each is not None}
        additional = [AddedToken.parse(each, self.name) for each in self._additional_specials()]
        self._named = {role: token.content for role, token in named.items()}
        self._additional = list(dict.fromkeys(token.content for token in additional))
        self._specials = {*self._named.values(), *self._additional}
        self._entered = self._enter_specials([*named.values(), *additional])
        self._added = AddedTokens(self._entered | self._base_units(), self._specials)
        if lost := self._specials - self._added.ids.keys():
            raise InspectorError(
                f"{self.name} gives the id of its special token {min(lost)!r:.60} to another. Get a fresh copy."
            )
        self.vocab_size = len(self._base)
        self.total_size = len(self._base.keys() | self._added.ids.keys())
        self.special_ids = dict.fromkeys(("bos", "eos", "unk", "pad"))
        self.special_ids |= {role: self._added.ids[piece] for role, piece in self._named.items()}
        self.all_special_ids = sorted(self._added.ids[piece] for piece in self._specials)
        self.options |= {f"{role}_token": self._named.get(role) for role in ROLES} | {ADDITIONAL: self._additional}
        if hidden := sum(self._base_pieces.get(id, piece) != piece for piece, id in self._added.ids.items()):
            self.warnings.append(f"{counted(hidden, 'added token')} took the id of another piece in the vocabulary.")

    def _enter_specials(self, specials: list[AddedToken]) -> dict[int, AddedToken]:
        table = stored_tokens(self.files, self._specials)
        entered = {token.content for token in table.values()}
        size = len(entered | self._base.keys())
        # A list and its repeat in special_tokens_map.json can disagree, and the one with flags is meant.
        flagged = {token.content: token for token in specials if token != AddedToken(token.content, special=True)}
        for content in dict.fromkeys(token.content for token in specials):
            if content not in entered:
                table[self._base.get(content, size)] = replace(flagged.get(content, AddedToken(content)), special=True)
                if content not in self._base:
                    size += 1
        return table

    def get_vocab(self) -> dict[str, int]:
        return self._base | self._added.ids

    def piece_to_id(self, piece: str) -> int | None:
        return self._added.ids.get(piece, self._base.get(piece, self._unknown_id))

    def id_to_piece(self, id: int) -> str | None:
        return self._added.by_id[id].content if id in self._added.by_id else self._base_pieces.get(id)

    def piece_kind(self, id: int) -> PieceKind:
        piece = self.id_to_piece(id)
        if piece is None:
            return PieceKind.OUT_OF_RANGE
        if piece in self._specials:
            return PieceKind.LANGUAGE if self._is_language_tag(piece) else PieceKind.SPECIAL
        return self._base_kind(piece) if piece in self._base else PieceKind.ADDED

    @cached_property
    def unknown_ids(self) -> frozenset[int]:
        return frozenset(id for id in (self._unknown_id, self.special_ids["unk"]) if id is not None)

    def steps(self, text: str) -> list[Step]:
        steps = [Step("lower-casing", self._lowered(text).text)] if self._lower_cases else []
        items = self._items(text)
        if (joined := "".join(item.text for item in items)) != (steps[-1].text if steps else text):
            steps.append(Step("removing spaces beside added tokens", joined))
        traces = [None if self._is_added(item) else self._stretch_steps(item.text) for item in items]
        for at, (name, _) in enumerate(self._stretch_steps("")):
            parts = (trace[at].text if trace else item.text for item, trace in zip(items, traces, strict=True))
            steps.append(Step(name, "".join(parts)))
        return steps

    @abstractmethod
    def _base_vocabulary(self) -> dict[str, int]: ...

    @abstractmethod
    def _base_kind(self, piece: str) -> PieceKind: ...

    @abstractmethod
    def _cut_stretch(self, stretch: Traced) -> tuple[list[str], list[tuple[int, int]]]:
        """The family's stretch rule: pieces, and their spans in the text as it was given."""

    @abstractmethod
    def _stretch_steps(self, stretch: str) -> list[Step]: ...

    def _token_setting(self, role: str) -> Any:
        return self.options[f"{role}_token"]

    def _additional_specials(self) -> list[Any]:
        setting = self.options[ADDITIONAL]
        return list(self.option_specs[ADDITIONAL].default if setting is None else setting)

    def _base_units(self) -> dict[int, AddedToken]:
        """Base entries that the family matches as whole units."""
        return {}

    def _is_language_tag(self, piece: str) -> bool:
        return False

    @cached_property
    def _unknown_id(self) -> int | None:
        """For a string in neither place: the base vocabulary's id for the unknown token."""
        return self._base.get(self._named.get("unk", ""), self.special_ids["unk"])

    @property
    def _lower_cases(self) -> bool:
        return bool(self._effective("do_lower_case"))

    def _effective(self, name: str) -> Any:
        return None if self.option_specs[name].no_effect else self.options[name]

    def _lowered(self, text: str) -> Traced:
        return self._added.lower_case(Traced.of(text)) if self._lower_cases else Traced.of(text)

    def _items(self, text: str) -> list[Traced]:
        lowered = self._lowered(text)
        if self.options["split_special_tokens"]:
            return [lowered] if text else []
        return self._added.split(lowered)

    def _is_added(self, item: Traced) -> bool:
        return not self.options["split_special_tokens"] and item.text in self._added.ids

    def _cut(self, text: str) -> Cut:
        pieces: list[str] = []
        offsets: list[tuple[int, int]] = []
        for item in self._items(text):
            found = ([item.text], [item.span(0, len(item.text))]) if self._is_added(item) else self._cut_stretch(item)
            pieces += found[0]
            offsets += found[1]
        ids = {piece: self.piece_to_id(piece) for piece in set(pieces)}
        # With no unknown token at all upstream gives None. -1 keeps the token in sight, as out of range.
        known = {piece: -1 if id is None else id for piece, id in ids.items()}
        return Cut([known[piece] for piece in pieces], pieces, offsets)

    def _strings(self, ids: list[int], missing: str | None = None) -> Iterator[str | None]:
        """The string of each id, with `missing` for one that is out of range."""
        return (missing if piece is None else piece for piece in map(self.id_to_piece, ids))

    def _groups(self, run: list[str]) -> Iterator[tuple[bool, list[str]]]:
        """Each special alone, and the groups of other strings between them."""
        for special, strings in groupby(run, self._specials.__contains__):
            group = list(strings)
            yield from ((True, [each]) for each in group) if special else [(False, group)]

    def _cleaned(self, text: str) -> str:
        for spaced in _CLEAN_UPS if self._effective("clean_up_tokenization_spaces") else ():
            text = text.replace(spaced, spaced.strip())
        return text

    def _saved_config(self) -> dict[str, Any]:
        """The newer layout, with every setting spelt out, so that the folder's name no longer matters."""
        kept = {key: value for key, value in self.files.json(CONFIG).items() if key not in ("auto_map", SAVED_SETTINGS)}
        table = {"added_tokens_decoder": saved_tokens(self._entered)}
        return kept | self.options | table | {"tokenizer_class": FAMILIES[self.family].upstream_class}

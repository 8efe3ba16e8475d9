"""Whisper, as faster-whisper's `Tokenizer` wraps it."""

import re
import string
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.sums import sums_before
from inspector.backend.text.characters import inside_character
from inspector.backend.tokenizer.base import TEXT_KINDS, PieceKind, Template, as_ids
from inspector.backend.tokenizer.families.shared import byte_bpe
from inspector.backend.tokenizer.families.shared.added_tokens import AddedToken
from inspector.backend.tokenizer.families.shared.tokenizers_library import LibraryTokenizer
from inspector.backend.tokenizer.file_kinds import FileKind
from inspector.backend.tokenizer.options import Option
from inspector.backend.tokenizer.whisper_layouts import (
    ENGLISH,
    LANGUAGES,
    MULTILINGUAL,
    NAMED_TOKENS,
    V3,
    WINDOW_STEPS,
    timestamp_piece,
)

_UNSPACED_LANGUAGES = {"zh", "ja", "th", "lo", "my", "yue"}
_TIMESTAMP = re.compile(r"<\|\d+\.\d\d\|>")
_LANGUAGE_TAG = re.compile(r"<\|[a-z]{2,3}([_-][A-Za-z]{2,4})?\|>")


class WhisperTokenizer(LibraryTokenizer):
    """Whisper's byte-level tokenizer, with its tokens for languages, tasks and times."""

    family = "whisper"
    title = "Whisper"
    OPTIONS = (
        Option("multilingual", "flag", True, "Off for the English-only models, which take no language or task."),
        Option("language", "choice", "en", "The language tag in the start sequence.", tuple(sorted(LANGUAGES))),
        Option(
            "task", "choice", "transcribe", "Write what is said, or put it into English.", ("transcribe", "translate")
        ),
        Option("large_v3", "flag", False, "For large-v3 and turbo, whose tag for Cantonese moves the later ids up."),
    )

    def _build(self) -> byte_bpe.Definition | None:
        """A file of ranks lacks the special tokens, which Whisper's own code numbers on from it."""
        opened = self.files.opened
        has_own = "tokenizer.json" in self.files or "vocab.json" in self.files
        names = self.files.named(FileKind.RANKS)
        if not names or (has_own and opened not in names):
            del self.options["large_v3"], self.option_specs["large_v3"]  # the files themselves list the tags
            return super()._build()
        name = self.files.first(FileKind.RANKS, "tiktoken file")
        self._used = [name]
        ranks = byte_bpe.read_ranks(self.files, name)
        if len(ranks) not in (ENGLISH.eot, MULTILINGUAL.eot):
            raise InspectorError(f"{self.name} is not a Whisper tokenizer: it has {len(ranks):,} ranks. Try tiktoken.")
        if "large_v3" not in {**self._stored_options(), **self.given_options}:
            self.options["large_v3"] = bool(re.search("v3|turbo", name))
        layout = ENGLISH if len(ranks) == ENGLISH.eot else V3 if self.options["large_v3"] else MULTILINGUAL
        if layout is not ENGLISH:
            self.notes.append(f"Every multilingual Whisper has these ranks. The special ids are {layout.title}'s.")
        added = {
            id: AddedToken(layout.control_piece(id), special=id < layout.timestamp_begin)
            for id in range(layout.eot, layout.size)
        }
        return byte_bpe.with_added(byte_bpe.from_ranks(self.files, name, ranks, byte_bpe.GPT2_PATTERN), added)

    def _load(self) -> None:
        super()._load()
        ids = {name: self._library.token_to_id(piece) for name, piece in NAMED_TOKENS.items()}
        if missing := [NAMED_TOKENS[name] for name, id in ids.items() if id is None]:
            raise InspectorError(f"{self.name} is not a Whisper tokenizer: it lacks {missing[0]}. Try another family.")
        self.special_ids = ids
        self.eot: int = ids["eot"]
        self.timestamp_begin: int = ids["no_timestamps"] + 1
        if "multilingual" not in {**self._stored_options(), **self.given_options}:
            self.options["multilingual"] = self.eot != ENGLISH.eot
        tags = (token.content for token in self._added.values() if _LANGUAGE_TAG.fullmatch(token.content))
        codes = sorted({*LANGUAGES, *(tag[2:-2] for tag in tags)})  # a fine-tuned model may add its own
        self.option_specs["language"] = replace(self.option_specs["language"], choices=tuple(codes))
        self.language_code = "en"
        self.language_id = None
        self.task_id = None
        if self.options["multilingual"]:
            self.task_id = ids[self.option_specs["task"].choose(self.options["task"], self.name)]
            self.language_code = self.option_specs["language"].choose(self.options["language"], self.name)
            self.language_id = self._library.token_to_id(f"<|{self.language_code}|>")
            if self.language_id is None:
                self.warnings.append(
                    f"This file has no <|{self.language_code}|>, so the start sequence lacks a language."
                )
        else:
            self.option_specs |= {name: self.option_specs[name].ignored() for name in ("language", "task")}
        self.sot_sequence: list[int] = [id for id in (ids["sot"], self.language_id, self.task_id) if id is not None]
        if self.language_code in ("km", "bo"):
            self.notes.append("Whisper cuts Khmer and Tibetan at spaces, so whole phrases come out as one word.")

    def _stored_options(self) -> dict[str, Any]:
        stated = None if self.files.opened else self.files.json("generation_config.json").get("is_multilingual")
        return ({"multilingual": stated} if isinstance(stated, bool) else {}) | super()._stored_options()

    def is_timestamp(self, id: int) -> bool:
        """Whether an id is a time. The file need not list the times, and a fine-tuned one may put text past them."""
        return id >= self.timestamp_begin and id not in self._text_past_timestamps

    def is_past_window(self, id: int) -> bool:
        """Whether an id is a time after the end of Whisper's 30-second window."""
        return self.is_timestamp(id) and id - self.timestamp_begin > WINDOW_STEPS

    def id_to_piece(self, id: int) -> str | None:
        return timestamp_piece(id - self.timestamp_begin) if self.is_timestamp(id) else super().id_to_piece(id)

    def piece_kind(self, id: int) -> PieceKind:
        if self.is_timestamp(id):
            return PieceKind.TIMESTAMP
        kind = super().piece_kind(id)
        if id < self.eot or kind is PieceKind.OUT_OF_RANGE:
            return kind
        if _LANGUAGE_TAG.fullmatch(self.id_to_piece(id) or ""):
            return PieceKind.LANGUAGE
        return PieceKind.SPECIAL if id < self.timestamp_begin else kind

    def decode_with_timestamps(self, ids: Iterable[int]) -> str:
        """The text of ids, with times written out as `<|1.00|>`."""
        return b"".join(self._spell(as_ids(ids))).decode("utf-8", "replace")

    def decode_to_bytes(self, ids: list[int], skip_specials: bool, spaces: bool) -> bytes:
        """Unlike `decode`, this writes the timestamps that the file does not list."""
        controls = {
            id: (self.id_to_piece(id) or "").encode() for id in set(ids) if self.piece_kind(id) not in TEXT_KINDS
        }
        if skip_specials:
            controls = dict.fromkeys(controls, b"")
        return b"".join(map(controls.get, ids, self._spell(ids)))

    def split_units(self, ids: Iterable[int]) -> tuple[list[str], list[list[int]]]:
        """The shortest runs of tokens that make whole characters."""
        return self._split(as_ids(ids), into_words=False)

    def split_words(self, ids: Iterable[int]) -> tuple[list[str], list[list[int]]]:
        """Words as Whisper times them. The texts add up to `decode_with_timestamps`, and the ids to the input."""
        return self._split(as_ids(ids), into_words=self.language_code not in _UNSPACED_LANGUAGES)

    def _split(self, ids: list[int], into_words: bool) -> tuple[list[str], list[list[int]]]:
        spelt = self._spell(ids)
        data = b"".join(spelt)
        text = data.decode("utf-8", "replace")
        inside = np.append(inside_character(data), False)
        byte_edges = sums_before(np.fromiter(map(len, spelt), np.int64, len(ids)))
        whole = ~inside[byte_edges]
        token_edges = np.flatnonzero(whole)
        text_edges = (np.cumsum(~inside) - 1)[byte_edges[whole]]
        if into_words and ids:
            starts = self._word_starts(ids, token_edges, text, text_edges)
            token_edges = token_edges[starts]
            text_edges = text_edges[starts]
        return [text[a:b] for a, b in pairwise(text_edges.tolist())], [
            ids[a:b] for a, b in pairwise(token_edges.tolist())
        ]

    def _word_starts(
        self, ids: list[int], token_edges: NDArray[np.int64], text: str, text_edges: NDArray[np.int64]
    ) -> NDArray[np.bool_]:
        controls = {id for id in set(ids) if id >= self.eot and id not in self._text_past_timestamps}
        units = [text[a:b] for a, b in pairwise(text_edges.tolist())]
        # Upstream's test for punctuation is a substring test, and real word timings rest on it.
        opening = {unit for unit in set(units) if unit.startswith(" ") or unit.strip() in string.punctuation}
        starts = np.ones(len(token_edges), bool)
        starts[:-1] = np.fromiter(map(opening.__contains__, units), bool, len(units))
        starts[:-1] |= np.fromiter(map(controls.__contains__, ids), bool, len(ids))[token_edges[:-1]]
        starts[0] = True
        return starts

    def _spell(self, ids: list[int]) -> list[bytes]:
        known = self._spellings
        for id in set(ids) - known.keys():
            known[id] = (
                timestamp_piece(id - self.timestamp_begin).encode() if self.is_timestamp(id) else self.piece_bytes(id)
            )
        return list(map(known.__getitem__, ids))

    @cached_property
    def _spellings(self) -> dict[int, bytes]:
        return {}

    @cached_property
    def _text_past_timestamps(self) -> frozenset[int]:
        late = {id: token.content for id, token in self._added.items() if id >= self.timestamp_begin}
        return frozenset(id for id, piece in late.items() if not _TIMESTAMP.fullmatch(piece))

    def _template(self) -> Template:
        return Template(before=(*self.sot_sequence, self.special_ids["no_timestamps"]), after=(self.eot,))

    def _decode(self, ids: list[int], skip_specials: bool, spaces: bool) -> str:
        if skip_specials:
            ids = [id for id in ids if id < self.eot or self.piece_kind(id) in TEXT_KINDS]
        return super()._decode(ids, skip_specials, spaces)

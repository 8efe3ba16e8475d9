"""A tokenizer's files, held in memory so that it can be saved or sent to another process."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inspector.backend.base.errors import EncodingNeededError, InspectorError, TokenizerDamagedError
from inspector.backend.base.files import decode_text, read_bytes
from inspector.backend.base.limits import MAX_TOKENIZER_BYTES

CONFIG = "tokenizer_config.json"
SAVED_SETTINGS = "token_inspector"  # the key in CONFIG under which `save` records the family and its options
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_VOCABULARIES = ("tokenizer.json", "vocab.json")
_SETTINGS = (
    CONFIG,
    "special_tokens_map.json",
    "added_tokens.json",
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
)

Stamps = frozenset[tuple[str, int, int]]  # the name, size and time of change of each file


def is_vocabulary_file(name: str) -> bool:
    """Whether a file of this name holds pieces, and not only settings."""
    return "/" not in name and (name.lower() in _VOCABULARIES or name.lower().endswith(".model"))


def is_tokenizer_file(name: str) -> bool:
    """Whether a file of this name is part of a tokenizer. No other is read or fetched: no weights and no Python."""
    return is_vocabulary_file(name) or name.lower() in _SETTINGS


def stamps_of(path: Path) -> Stamps:
    """The state of the files that loading this file or folder would read. Empty if they cannot be reached."""
    try:
        if path.is_dir():
            paths = _files_in(path)
        elif is_tokenizer_file(path.name):
            paths = [path, *_files_in(path.parent)]
        else:
            paths = [path]
        states = {each.name: each.stat() for each in paths}
    except (OSError, ValueError):
        return frozenset()
    return frozenset((name, state.st_size, state.st_mtime_ns) for name, state in states.items())


def _files_in(folder: Path) -> list[Path]:
    names = filter(is_tokenizer_file, os.listdir(folder))  # noqa: PTH208  (a path for each of many recordings is slow)
    return sorted(folder / name for name in names if (folder / name).is_file())


@dataclass(frozen=True)
class TokenizerFiles:
    """The contents of a tokenizer's files, and where they came from."""

    source: str  # the Hugging Face name or the absolute path
    name: str  # as shown to the user
    folder: Path
    contents: dict[str, bytes]  # by file name, in lower case
    opened: str | None = None  # the file that was opened directly, if one was

    @classmethod
    def from_folder(cls, folder: Path, hub_name: str | None = None) -> "TokenizerFiles":
        """Every tokenizer file in a folder. `hub_name` is its name on Hugging Face, if it came from there."""
        try:
            paths = _files_in(folder)
        except OSError as error:
            raise InspectorError(f"{folder} cannot be read: {error.strerror}.") from None
        contents = {path.name.lower(): read_bytes(path, MAX_TOKENIZER_BYTES) for path in paths}
        return cls(hub_name or str(folder), hub_name or _short_name(folder), folder, contents)

    @classmethod
    def from_file(cls, path: Path) -> "TokenizerFiles":
        """The file, whatever it is called, with the settings beside it for a family that the user names."""
        data = read_bytes(path, MAX_TOKENIZER_BYTES)
        known = is_tokenizer_file(path.name)
        opened = path.name.lower() if known else "tokenizer.json"
        beside = cls.from_folder(path.parent).contents if known else {}
        return cls(str(path), _short_name(path), path.parent, {**beside, opened: data}, opened)

    def __contains__(self, name: str) -> bool:
        return name in self.contents

    def read(self, name: str) -> bytes:
        """The bytes of a file that the family cannot do without."""
        if name not in self.contents:
            raise InspectorError(f"{self.name} has no {name}. Add that file, or choose another family.")
        return self.contents[name]

    def text(self, name: str) -> str:
        try:
            return decode_text(self.read(name), self.describe(name))
        except EncodingNeededError:
            raise self.damaged(name, "it is not UTF-8 text") from None

    def json(self, name: str) -> dict[str, Any]:
        """The object in a JSON file, or an empty one if there is no such file."""
        if name not in self.contents:
            return {}
        try:
            value = json.loads(text := self.text(name))
            if _SURROGATE.search(text):  # `json` lets half of a pair through, and no library takes one
                json.dumps(value, ensure_ascii=False).encode()
        except (ValueError, RecursionError) as error:
            raise self.damaged(name, error) from None
        if not isinstance(value, dict):
            raise self.damaged(name, "it does not hold a JSON object")
        return value

    def model_name(self, usual: str = "") -> str | None:
        """The SentencePiece model to use: the file that was opened, the family's usual one, or the first."""
        models = [name for name in self.contents if name.endswith(".model")]
        return next((name for name in (self.opened, usual, *models) if name in models), None)

    def describe(self, name: str) -> str:
        """One of the files, as a message names it."""
        return self.name if name == self.opened else f"{name} in {self.name}"

    def damaged(self, name: str, cause: object) -> InspectorError:
        """The error to raise for a file that cannot be parsed."""
        return TokenizerDamagedError(
            f"{self.describe(name)} is damaged or not a tokenizer file ({cause}). Get a fresh copy."
        )


def _short_name(path: Path) -> str:
    """Nearly every tokenizer is called `tokenizer`, so the folder above tells them apart."""
    generic = path.name.lower() == "tokenizer" or is_tokenizer_file(path.name)
    return f"{path.parent.name}/{path.name}" if generic else path.name

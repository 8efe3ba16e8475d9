"""A tokenizer's files, held in memory so that it can be saved or sent to another process."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from inspector.backend.base.errors import (
    EncodingNeededError,
    InspectorError,
    TokenizerDamagedError,
    TokenizerForeignError,
    TokenizerIncompleteError,
)
from inspector.backend.base.files import decode_text, read_bytes
from inspector.backend.base.limits import MAX_TOKENIZER_BYTES, MAX_YAML_BYTES
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.file_kinds import CONFIG as CONFIG
from inspector.backend.tokenizer.file_kinds import (
    FileKind,
    files_in,
    head_of,
    is_tokenizer_file,
    is_vocabulary_file,
    kind_by_name,
    kind_of,
)
from inspector.backend.tokenizer.hub.names import name_in_cache

SAVED_SETTINGS = "token_inspector"  # the key in CONFIG under which `save` records the family and its options
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_LFS_POINTER = re.compile(rb"(\xef\xbb\xbf)?version https://git-lfs")
_WEB_PAGE = re.compile(rb"\s*<(!doctype html|html[ >].*<)", re.IGNORECASE)
_JSON_OBJECT = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*["}]|\xff\xfe\{')
_JSON_VOCABULARY = re.compile(rb'(\xef\xbb\xbf)?\s*\{(\s*"([^"\\]|\\.)*"\s*:\s*\d+\s*,){3}')

Stamps = frozenset[tuple[str, int, int]]  # the name, size and time of change of each file


def stamps_of(path: Path) -> Stamps:
    """The state of the files that loading this file or folder would read. Empty if they cannot be reached."""
    try:
        if path.is_dir():
            paths = files_in(path)
        elif _has_neighbours(path.name, head_of(path)):
            paths = [path, *files_in(path.parent)]
        else:
            paths = [path]
        states = {each.name: each.stat() for each in paths}
    except (OSError, ValueError):
        return frozenset()
    return frozenset((name, state.st_size, state.st_mtime_ns) for name, state in states.items())


def _has_neighbours(name: str, data: bytes) -> bool:
    """Whether the files beside this one may be part of the same tokenizer."""
    return kind_of(name, data) not in (None, FileKind.NEMO)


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
        paths = _listed(folder)
        contents = _contents_of(paths)
        archives = [path for path in paths if kind_by_name(path.name) is FileKind.NEMO]
        if archives and not any(map(is_vocabulary_file, contents)):
            if len(archives) > 1:
                raise InspectorError(f"{folder} holds {listed(path.name for path in archives)}. Open one of them.")
            contents = _unpacked(archives[0])
        return cls(hub_name or str(folder), hub_name or _short_name(folder), folder, contents)

    @classmethod
    def from_file(cls, path: Path) -> "TokenizerFiles":
        """The file, whatever it is called, with those beside it that may belong to it."""
        if kind_by_name(path.name) is FileKind.NEMO and path.is_file():
            return cls(str(path), path.name, path.parent, _unpacked(path))
        data = read_bytes(path, MAX_TOKENIZER_BYTES)
        opened = path.name.lower()
        beside = {}
        if _has_neighbours(opened, data):
            beside = _contents_of(_listed(path.parent))
        elif _JSON_OBJECT.match(data):
            opened = "vocab.json" if _JSON_VOCABULARY.match(data) else "tokenizer.json"
        return cls(str(path), _short_name(path), path.parent, {**beside, opened: data}, opened)

    def __contains__(self, name: str) -> bool:
        return name in self.contents

    @property
    def is_whole_folder(self) -> bool:
        """Whether the folder's settings apply. A `vocab.json` is nothing without them, so it stands for its folder."""
        return self.opened in (None, "vocab.json")

    @cached_property
    def class_name(self) -> str:
        """The transformers class that the settings name, if any."""
        match self.json(CONFIG):
            case {"tokenizer_class": str(name)}:
                return name
            case {"auto_map": {"AutoTokenizer": [str(name), *_]}}:
                return name.rpartition(".")[2]
        return ""

    @cached_property
    def kinds(self) -> dict[str, FileKind]:
        """What each file is. One that shows no sign of anything else can only be a symbol table."""
        return {name: kind_of(name, data) or FileKind.TABLE for name, data in self.contents.items()}

    def named(self, kind: FileKind) -> list[str]:
        """The files of one kind, with the one that was opened first."""
        return sorted((name for name in self.kinds if self.kinds[name] is kind), key=lambda name: name != self.opened)

    def first(self, kind: FileKind, called: str) -> str:
        """The name of a file of this kind, which the family cannot do without."""
        if not (names := self.named(kind)):
            raise InspectorError(f"{self.name} has no {called}. Add that file, or choose another family.")
        if names[0] != self.opened and len({self.contents[name] for name in names}) > 1:
            raise InspectorError(f"{self.name} holds {listed(names)}. Open one of them.")
        return names[0]

    def read(self, name: str) -> bytes:
        """The bytes of a file that the family cannot do without."""
        if name not in self.contents:
            raise TokenizerIncompleteError(f"{self.name} has no {name}. Add that file, or choose another family.")
        _refuse_placeholder(self.contents[name], self.describe(name))
        return self.contents[name]

    def text(self, name: str) -> str:
        try:
            return decode_text(self.read(name), self.describe(name))
        except EncodingNeededError as error:
            if self.kinds[name] is not FileKind.TABLE:
                raise self.damaged(name, "it is not UTF-8 text") from None
            if b"\0" in self.contents[name] and not kind_by_name(name):
                raise self.foreign(name, "a tokenizer's file of any kind that is known here") from None
            cause = str(error).partition(" Name the")[0]
            raise TokenizerForeignError(f"{cause} Save it as UTF-8, which the toolkits expect too.") from None

    def json_value(self, name: str) -> Any:
        try:
            value = json.loads(text := self.text(name))
            if _SURROGATE.search(text):  # `json` lets half of a pair through, and no library takes one
                json.dumps(value, ensure_ascii=False).encode()
        except (ValueError, RecursionError) as error:
            raise self.damaged(name, error) from None
        return value

    def json(self, name: str) -> dict[str, Any]:
        """The object in a JSON file, or an empty one if there is no such file."""
        value = self.json_value(name) if name in self.contents else {}
        if not isinstance(value, dict):
            raise self.foreign(name, "a JSON object")
        return value

    def yaml(self, name: str) -> dict[str, Any]:
        """A toolkit's settings. Every value stays text, so that the tokens `no` and `1` do, and no tag is acted on."""
        import yaml  # type: ignore[import-untyped]  # slow to import

        if len(self.read(name)) > MAX_YAML_BYTES:
            raise InspectorError(f"{self.describe(name)} is larger than the limit of {MAX_YAML_BYTES >> 20} MB.")
        try:
            value = yaml.load(self.text(name), yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError, ValueError) as error:
            raise self.damaged(name, " ".join(str(error).split())[:120]) from None
        if not isinstance(value, dict):
            raise self.foreign(name, "a toolkit's settings")
        return value

    def model_name(self, usual: str = "") -> str | None:
        """The SentencePiece model to use: the file that was opened, the family's usual one, or the first."""
        models = self.named(FileKind.MODEL)
        return next((name for name in (self.opened, usual, *models) if name in models), None)

    def describe(self, name: str) -> str:
        """One of the files, as a message names it."""
        return self.name if name == self.opened else f"{name} in {self.name}"

    def damaged(self, name: str, cause: object) -> InspectorError:
        """The error to raise for a file that is of the right kind, but cannot be parsed."""
        return TokenizerDamagedError(f"{self.describe(name)} is damaged ({cause}). Get a fresh copy.")

    def foreign(self, name: str, expected: str) -> InspectorError:
        """The error to raise for a file that may be sound, but is something else."""
        return TokenizerForeignError(f"{self.describe(name)} is not {expected}. Check that it is the right file.")


def _listed(folder: Path) -> list[Path]:
    try:
        return files_in(folder)
    except OSError as error:
        raise InspectorError(f"{folder} cannot be read: {error.strerror}.") from None


def _contents_of(paths: list[Path]) -> dict[str, bytes]:
    small = (path for path in paths if kind_by_name(path.name) is not FileKind.NEMO)
    return {path.name.lower(): read_bytes(path, MAX_TOKENIZER_BYTES) for path in small}


def _unpacked(archive: Path) -> dict[str, bytes]:
    from inspector.backend.tokenizer.nemo_archive import read_archive  # slow to import

    _refuse_placeholder(head_of(archive), archive.name)
    return read_archive(archive)


def _refuse_placeholder(data: bytes, name: str) -> None:
    """Two things that people are given when they think that they have downloaded a file."""
    if _LFS_POINTER.match(data):
        raise TokenizerForeignError(
            f"{name} is a Git LFS pointer, which only stands in for the real file. "
            "Run “git lfs pull” in its folder, or download the file itself."
        )
    if _WEB_PAGE.match(data):
        raise TokenizerForeignError(f"{name} is a web page that was saved in its place. Download the raw file.")


def _short_name(path: Path) -> str:
    """Nearly every tokenizer is called `tokenizer`, so the folder above tells them apart."""
    generic = path.name.lower() == "tokenizer" or is_tokenizer_file(path.name)
    return name_in_cache(path) or (f"{path.parent.name}/{path.name}" if generic else path.name)

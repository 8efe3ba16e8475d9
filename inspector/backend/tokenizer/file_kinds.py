"""What each file of a tokenizer is, going by its name and its first bytes. Toolkits agree on few names."""

import os
import re
from enum import Enum, auto
from pathlib import Path

from inspector.backend.base.files import decode_text
from inspector.backend.base.limits import MAX_YAML_BYTES
from inspector.backend.base.media_files import is_recording

CONFIG = "tokenizer_config.json"
NEMO_CONFIG = "model_config.yaml"
HEAD_BYTES = 4096
MOST_FILES_SNIFFED = 200  # in a larger folder, only the usual names are found


class FileKind(Enum):
    TOKENIZER_JSON = auto()
    VOCAB_JSON = auto()
    MODEL = auto()  # SentencePiece's
    TABLE = auto()
    RANKS = auto()  # tiktoken's
    TEKKEN = auto()
    NEMO = auto()
    COMPANION = auto()  # settings or merges, which are nothing without a vocabulary


_COMPANIONS = (
    CONFIG,
    NEMO_CONFIG,
    "special_tokens_map.json",
    "added_tokens.json",
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
    "merges.txt",
)
_NAMES = {
    FileKind.TOKENIZER_JSON: re.compile(r"tokenizer\.json"),
    FileKind.VOCAB_JSON: re.compile(r"vocab\.json"),
    FileKind.MODEL: re.compile(r".*\.(model(\.v\d\w*)?|bpemodel|spm)|tokenizer\.ckpt"),
    FileKind.TABLE: re.compile(
        r"(.*[._-])?(tokens|units|words|phones|token_list|lang_char)\.txt|(dict|spm)([._].*)?\.txt"
        r"|vocab\.txt|tokens\.json|token_list|config\.yaml"
    ),
    FileKind.RANKS: re.compile(r".*\.tiktoken"),
    FileKind.TEKKEN: re.compile(r"tekken.*\.json"),
    FileKind.NEMO: re.compile(r".*\.nemo"),
    FileKind.COMPANION: re.compile("|".join(map(re.escape, _COMPANIONS))),
}
# A model is a protocol buffer whose first field is a piece: its length, its text, then the tag of its score.
_MODEL_START = re.compile(rb"\n[\x08-\x7f]\n[\x01-\x40][^\x00-\x1f]{1,64}\x15")
_RANKS_START = re.compile(rb"(\xef\xbb\xbf)?([A-Za-z0-9+/]{2}== \d+\r?\n){8}")
_TEKKEN_START = re.compile(rb'"(default_num_special_tokens|token_bytes)"\s*:')
_NUMBERED_LINE = re.compile(r"\S*[ \t]+\d+( #fairseq:overwrite)?")
_JSON_SYMBOLS = re.compile(r'\s*\[\s*"')
_TABLE_MARK = re.compile(r"^(▁|<(blank|blk|unk|eps|pad|s)>|\[PAD\])", re.MULTILINE | re.IGNORECASE)


def kind_by_name(name: str) -> FileKind | None:
    if "/" in name or name.startswith("._"):  # macOS leaves a `._` twin of each file on a shared drive
        return None
    return next((kind for kind, pattern in _NAMES.items() if pattern.fullmatch(name.lower())), None)


def is_vocabulary_file(name: str) -> bool:
    """Whether a file of this name holds pieces, and not only settings."""
    return kind_by_name(name) not in (None, FileKind.COMPANION) and name.lower() != "config.yaml"


def is_tokenizer_file(name: str) -> bool:
    """Whether a file of this name may be part of a tokenizer. No other is fetched: no weights and no Python."""
    return kind_by_name(name) not in (None, FileKind.NEMO)


def kind_of(name: str, data: bytes) -> FileKind | None:
    """Contents count for more than the name: sherpa's `tokens.txt` for Whisper is a tiktoken file."""
    if _MODEL_START.match(data):
        return FileKind.MODEL
    if _RANKS_START.match(data):
        return FileKind.RANKS
    if data[:HEAD_BYTES].lstrip().startswith(b"{") and _TEKKEN_START.search(data, 0, HEAD_BYTES):
        return FileKind.TEKKEN
    if kind := kind_by_name(name):
        return kind
    is_marked_table = name.lower().endswith(".txt") and starts_as_table(data) and _TABLE_MARK.search(_start(data))
    return FileKind.TABLE if is_marked_table else None


def starts_as_table(data: bytes) -> bool:
    """Whether a file starts with symbols and numbers, or with bare symbols among which is a toolkit's own."""
    text = _start(data)
    lines = [line.rstrip(" \t\r") for line in re.split("[\r\n]", text) if line.strip()]
    if len(data) >= HEAD_BYTES:
        lines = lines[:-1]  # it may be cut short
    if _JSON_SYMBOLS.match(text):
        return True
    if len(lines) < 2 or holds_only_numbers(data):
        return False
    if all(map(_NUMBERED_LINE.fullmatch, lines)):
        return True
    is_list = not any(" " in line.strip() for line in lines)
    return is_list and (bool(_TABLE_MARK.search(text)) or sum(len(line) == 1 for line in lines) > len(lines) / 2)


def holds_only_numbers(data: bytes) -> bool:
    """A dump of ids is often called `tokens.txt` too."""
    return bool(re.fullmatch(r"(tensor|array|[-\s,()\[\]])*[0-9][-0-9\s,()\[\]]*", _start(data)))


def is_vocabulary(path: Path) -> bool:
    """Whether a file holds pieces. A `words.txt` may as well be a transcript, so a table must look like one."""
    head = head_of(path)
    kind = kind_of(path.name, head)
    if kind is not FileKind.TABLE:
        return kind not in (None, FileKind.COMPANION)
    if path.suffix.lower() == ".yaml":
        return has_token_list(head_of(path, MAX_YAML_BYTES))
    is_named_so = path.name.lower() in ("tokens.txt", "units.txt") and not holds_only_numbers(head)
    return is_named_so or starts_as_table(head)


def has_token_list(settings: bytes) -> bool:
    """Whether a `config.yaml` is ESPnet's, with the tokens written out in it."""
    return bool(re.search(rb"^token_list:\s*[-\[]", settings, re.MULTILINE))


def _start(data: bytes) -> str:
    return decode_text(data[:HEAD_BYTES], "", errors="replace")


def head_of(path: Path, size: int = HEAD_BYTES) -> bytes:
    """A file's first bytes, or none if it is not an ordinary file that can be read."""
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(size)
    except (OSError, ValueError):
        return b""


def files_in(folder: Path) -> list[Path]:
    """The files of a folder that belong to a tokenizer, whatever they are called."""
    names = os.listdir(folder)  # noqa: PTH208  (a path for each of many recordings is slow)
    found = {name for name in names if kind_by_name(name)}
    if len(names) <= MOST_FILES_SNIFFED and not any(name.lower() == "tokenizer.json" for name in found):
        others = (folder / name for name in names if name not in found and not name.startswith("."))
        found |= {path.name for path in others if not is_recording(path) and kind_of(path.name, head_of(path))}
    return sorted(folder / name for name in found if (folder / name).is_file())

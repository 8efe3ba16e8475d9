"""Reading and writing files, with failures turned into messages."""

import codecs
import hashlib
import io
import os
import re
import stat
import sys
import time
import unicodedata
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import webencodings

from inspector.backend.base import windows
from inspector.backend.base.errors import EncodingNeededError, InspectorError
from inspector.backend.base.limits import MAX_FILE_BYTES

PathLike = str | os.PathLike[str]
ENCODINGS = {
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "windows-1258": "Vietnamese",
    "windows-874": "Thai",
    "macintosh": "old Mac files",
    "shift_jis": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "euc-kr": "Korean",
    "utf-16le": "Unicode with no byte-order mark",
}
_WEB_LABELS = {re.sub("[_-]", "", label): label for label in webencodings.LABELS} | {
    "macroman": "macintosh",
    "macosroman": "macintosh",
    "utf8sig": "utf-8",
    "utf8bom": "utf-8",
}
# Python also has codecs that are no character sets, such as rot-13 and zlib.
_HOLDS_FILES = re.compile(r"cp\d|mac-|iso8859|koi8|euc_|shift_jis|gb|big5|tis-|utf-(8|16|32)")
_DRAFT_PREFIX = ".token-inspector-"
_DRAFT_LIFE_S = 600


class Fingerprint(NamedTuple):
    """What changes when a file is written or replaced."""

    size: int
    modified_ns: int
    inode: int


def fingerprint(path: Path) -> Fingerprint | None:
    """None if there is no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return Fingerprint(status.st_size, status.st_mtime_ns, status.st_ino)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            os.scandir(path).close()  # if it cannot be read, no file in it can be chosen
            raise InspectorError(f"{path} is a folder. Choose a file inside it.")
        if status.st_size > limit:
            raise _too_large(path, limit)
        with path.open("rb") as file:
            return file.read() if stat.S_ISREG(status.st_mode) else read_stream(file, path, limit)
    except (OSError, ValueError) as error:
        if isinstance(error, FileNotFoundError) and not windows.hidden_cause(error):
            raise InspectorError(f"{path} does not exist. Check its name and folder.") from None
        raise InspectorError(f"{path} cannot be read: {cause_of(error)}.") from None


def digest_of(path: Path) -> str:
    """The SHA-256 of a file."""
    return hashlib.sha256(read_bytes(path)).hexdigest()


def is_same_file(first: Path, second: Path) -> bool:
    """Whether two paths lead to one file that exists."""
    try:
        return first.samefile(second)
    except (OSError, ValueError):
        return False


def name_key(name: str) -> str:
    """A file's name as it is compared with others: Windows ignores case, and macOS decomposes accents."""
    return unicodedata.normalize("NFC", name).casefold()


def printable(path: Path) -> str:
    """A path as text, even if its name is not valid Unicode."""
    return os.fsencode(path).decode("utf-8", "replace")


def read_stream(stream: BinaryIO, name: object, limit: int = MAX_FILE_BYTES) -> bytes:
    """A pipe does not tell its size, and may never end."""
    data = io.BytesIO()
    while block := stream.read(1 << 20):
        data.write(block)
        if data.tell() > limit:
            raise _too_large(name, limit)
    return data.getvalue()


def _too_large(name: object, limit: int) -> InspectorError:
    return InspectorError(f"{name} is larger than the limit of {limit >> 20:,} MB. Split it into smaller files.")


def decode_text(data: bytes, name: str, encoding: str | None = None, errors: str = "strict") -> str:
    """The one place where a file's bytes become text. Nothing is guessed: a wrong guess rewrites an orthography."""
    try:
        return str(webencodings.decode(data, _encoding_named(encoding or "utf-8"), errors)[0])
    except LookupError:
        raise InspectorError(
            f"{name} cannot be read: {encoding!r} is not a known encoding. Try a name such as windows-1252."
        ) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise EncodingNeededError(
            f"{name} is not {(encoding or error.encoding).upper()} text: line {line} has the byte "
            f"{error.object[error.start]:02X}. Name the encoding that it was saved in, such as windows-1252."
        ) from None


def _encoding_named(name: str) -> webencodings.Encoding:
    """By its name on the web or in Python, however it is punctuated: latin-1, mac_roman, UTF16, cp850."""
    bare = re.sub(r"[\s_-]", "", name.lower())
    if label := _WEB_LABELS.get(bare):
        return webencodings.lookup(label)
    if not bare.isalnum():
        raise LookupError(name)
    codec = codecs.lookup(re.sub(r"(?i)^win(dows)?[\s_-]?", "cp", name.strip()))
    if not _HOLDS_FILES.match(codec.name):
        raise LookupError(name)
    return webencodings.Encoding(codec.name, codec)


def read_text(path: PathLike, encoding: str | None = None) -> str:
    return decode_text(read_bytes(Path(path)), Path(path).name, encoding)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise InspectorError(f"{path} cannot be written: {cause_of(error)}. Choose another place.") from None


def sync_folder(folder: Path) -> None:
    """A new name survives a power cut only once its folder is on the disk. Windows and some drives cannot do this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_atomically(path: Path, data: bytes, last_check: Callable[[], object] = lambda: None) -> None:
    """Write a file through `replacing`."""
    with replacing(path, last_check) as out:
        out.write(data)


@contextmanager
def replacing(path: Path, last_check: Callable[[], object] = lambda: None) -> Iterator[BinaryIO]:
    """A file to write, which leaves either the old one or the whole new one, whatever happens on the way.

    A file that is replaced keeps its permissions, and a link stays a link to it.
    """
    with writing_to(path):
        target = Path(os.path.realpath(path)) if path.is_symlink() else path.absolute()
        mark = hashlib.sha256(os.fsencode(target.name)).hexdigest()[:8]
        _remove_leftover_drafts(target.parent, mark)
        draft = windows.unlimited(target.with_name(f"{_DRAFT_PREFIX}{mark}-{uuid.uuid4().hex[:12]}.tmp"))
        try:
            with draft.open("xb") as out:
                _take_permissions(target, draft)
                yield out
                out.flush()
                os.fsync(out.fileno())
            windows.once_free(lambda: _take_place(draft, target, last_check))
            sync_folder(target.parent)
        finally:
            with suppress(OSError):
                draft.unlink()


def _take_place(draft: Path, target: Path, last_check: Callable[[], object]) -> None:
    """The check comes before each try, since whoever had the file open may have written to it."""
    last_check()
    draft.replace(target)


def _take_permissions(old: Path, new: Path) -> None:
    try:
        status = old.stat()
    except FileNotFoundError:
        return
    if not stat.S_ISREG(status.st_mode):
        raise OSError("it is a folder" if stat.S_ISDIR(status.st_mode) else "it is not an ordinary file")
    if sys.platform != "win32":  # there the mode only says read-only, and such a file cannot be replaced
        with suppress(OSError):  # only root may give a file away, and some drives have no permissions
            os.chown(new, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
        with suppress(OSError):
            new.chmod(stat.S_IMODE(status.st_mode))


def _remove_leftover_drafts(folder: Path, mark: str) -> None:
    """A killed program leaves its draft. A recent one of another file may still be being written."""
    for draft in _drafts_in(folder):
        with suppress(OSError):
            if draft.name.startswith(_DRAFT_PREFIX + mark) or time.time() - draft.stat().st_mtime > _DRAFT_LIFE_S:
                draft.unlink()


@lru_cache(maxsize=64)
def _drafts_in(folder: Path) -> list[Path]:
    """Listed once, since it is earlier runs that leave them, and a batch writes a thousand files into one folder."""
    try:
        return list(folder.glob(f"{_DRAFT_PREFIX}*.tmp"))
    except OSError:
        return []


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise InspectorError(f"The folder {path} cannot be made: {cause_of(error)}. Choose another place.") from None


def cause_of(error: Exception) -> str:
    """Why a file could not be used, as a clause such as “permission denied”."""
    return windows.hidden_cause(error) or str(getattr(error, "strerror", None) or error).lower().rstrip(".")

"""The tokenizer's files inside a `.nemo` archive. Nothing is unpacked to the disk, and the weights are passed over."""

import gzip
import posixpath
import tarfile
import zlib
from pathlib import Path

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError, TokenizerDamagedError
from inspector.backend.base.files import cause_of
from inspector.backend.base.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_MEMBERS, MAX_TOKENIZER_BYTES
from inspector.backend.tokenizer.file_kinds import NEMO_CONFIG, head_of

_GZIP_START = b"\x1f\x8b"
_TAR_MARK = slice(257, 262)
_LONGEST_HEADER = 1 << 16


class _Member(tarfile.TarInfo):
    """`tarfile` reads a long name or an extended header whole, however long it claims to be."""

    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        if not self.isreg() and self.size > _LONGEST_HEADER:
            raise tarfile.ReadError("one of its headers is too long")
        member: tarfile.TarInfo = super()._proc_member(archive)  # type: ignore[misc]
        return member


def read_archive(path: Path) -> dict[str, bytes]:
    """The archive's settings and SentencePiece models, by name in lower case."""
    head = head_of(path)
    is_compressed = head.startswith(_GZIP_START)
    if not is_compressed and head[_TAR_MARK] != b"ustar":
        raise InspectorError(f"{path.name} is not a NeMo archive, which is a tar file. Download it again.")
    progress.report(f"Looking inside {path.name}")
    try:
        with tarfile.open(path, "r:gz" if is_compressed else "r:", tarinfo=_Member) as archive:
            contents = _wanted_members(archive, path.name, is_compressed)
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError) as error:
        raise TokenizerDamagedError(f"{path.name} is damaged or cut short ({error}). Get a fresh copy.") from None
    except OSError as error:
        raise InspectorError(f"{path} cannot be read: {cause_of(error)}.") from None
    if NEMO_CONFIG not in contents:
        raise InspectorError(f"{path.name} is not a NeMo archive: it holds no {NEMO_CONFIG}.")
    return contents


def _wanted_members(archive: tarfile.TarFile, name: str, is_compressed: bool) -> dict[str, bytes]:
    contents = {}
    room = MAX_TOKENIZER_BYTES
    for count, member in enumerate(archive, 1):
        if count > MAX_ARCHIVE_MEMBERS:
            raise InspectorError(f"{name} holds more files than the limit of {MAX_ARCHIVE_MEMBERS:,}.")
        if is_compressed and member.offset_data + member.size > MAX_ARCHIVE_BYTES:  # passing over means inflating
            raise InspectorError(
                f"{name} is compressed, and unpacks to more than the limit of {MAX_ARCHIVE_BYTES >> 30} GB. "
                "Unpack it, and open its folder."
            )
        file = posixpath.basename(member.name).lower()
        is_wanted = file == NEMO_CONFIG or (file.endswith(".model") and not file.startswith("._"))
        if not is_wanted or not member.isreg():
            continue
        room -= member.size
        if room < 0:
            raise InspectorError(f"The tokenizer in {name} is larger than the limit of {MAX_TOKENIZER_BYTES >> 20} MB.")
        if stream := archive.extractfile(member):
            contents[file] = stream.read()
    return contents

"""The arrays of `.npy` and `.npz` files, read a part at a time and never unpickled."""

import io
import math
import shutil
import struct
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import cause_of
from inspector.backend.base.limits import MAX_ARRAY_BYTES, MAX_TIERS, check_count

NPY = b"\x93NUMPY"
_ZIP = b"PK\x03\x04"
_ZIP_HEADER = struct.Struct("<26xHH")  # of a member: the lengths of its name and of its extra field, which follow it
_DAMAGE = (ValueError, EOFError, SyntaxError, TypeError, TokenError, struct.error, zlib.error, zipfile.BadZipFile)


class Array(Protocol):
    """A numpy array, or one that is still in its file."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    def __getitem__(self, index: Any, /) -> Any: ...


def starts_as_arrays(start: bytes) -> bool:
    """Whether these first bytes are those of an `.npy` file, or of an archive of them."""
    if start.startswith(_ZIP) and len(start) > _ZIP_HEADER.size:
        name_length, _ = _ZIP_HEADER.unpack_from(start)
        return start[_ZIP_HEADER.size :][:name_length].endswith(b".npy")
    return start.startswith(NPY)


@dataclass
class StoredArray:
    """An array in a file. Indexing it gives a copy of that part."""

    path: Path
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    is_fortran: bool
    offset: int  # of its numbers in the file or, if it is compressed, in its member
    compressed_member: str | None = None

    def __getitem__(self, index: Any) -> NDArray[Any]:
        if not math.prod(self.shape):
            return np.zeros(self.shape, self.dtype)[index]  # type: ignore[no-any-return]
        with _reading(self.path):
            # Mapped anew each time: a lasting map would keep every page that was read, and lock the file on Windows.
            place = self._unpacked if self.compressed_member else self.path
            mapped = np.memmap(place, self.dtype, "r", self.offset, self.shape, "F" if self.is_fortran else "C")
            return np.array(mapped[index], order="C")

    @cached_property
    def _unpacked(self) -> IO[bytes]:
        """A compressed array cannot be read from its middle, so it goes to a temporary file with no name."""
        unpacked = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as this array)
        weakref.finalize(self, unpacked.close)
        with zipfile.ZipFile(self.path) as archive, archive.open(self.compressed_member or "") as member:
            shutil.copyfileobj(member, unpacked)
        unpacked.flush()
        return unpacked


def arrays_in(path: Path) -> dict[str, Array]:
    """The arrays of numbers in a file, by name. That of an `.npy` file has the empty name."""
    with _reading(path), path.open("rb") as file:
        size = path.stat().st_size
        _check_size(size, path)
        if file.read(len(NPY)) == NPY:
            file.seek(0)
            arrays = {"": _described(file, size, path)}
        else:
            arrays = dict(_members(file, path))
    return _numeric(arrays, path)


def array_from(data: bytes, path: Path) -> dict[str, Array]:
    """The same for an `.npy` file that came through a pipe, and is in memory already."""
    with _reading(path):
        _numeric({"": _described(io.BytesIO(data), len(data), path)}, path)
        return {"": np.load(io.BytesIO(data), allow_pickle=False)}


def _numeric(arrays: dict[str, StoredArray], path: Path) -> dict[str, Array]:
    numeric: dict[str, Array] = {name: array for name, array in arrays.items() if array.dtype.kind in "iuf"}
    if arrays and not numeric:
        dtype = next(iter(arrays.values())).dtype
        kind = "pickled objects, which are never opened" if dtype.hasobject else f"{dtype}, not numbers"
        raise InspectorError(f"{path.name} holds {kind}. Save the ids or logits as an array of numbers, or as JSON.")
    if not numeric:
        raise InspectorError(f"{path.name} holds no arrays. Save it again.")
    return numeric


def _members(file: IO[bytes], path: Path) -> Iterator[tuple[str, StoredArray]]:
    with zipfile.ZipFile(file) as archive:
        members = [each for each in archive.infolist() if each.filename.endswith(".npy")]
        check_count(len(members), "arrays", path.name, MAX_TIERS)
        _check_size(sum(each.file_size for each in members), path)
        for member in members:
            with archive.open(member) as stream:
                array = _described(stream, member.file_size, path)
            if member.compress_type == zipfile.ZIP_STORED:
                file.seek(member.header_offset)
                name_and_extra = sum(_ZIP_HEADER.unpack(file.read(_ZIP_HEADER.size)))
                array.offset += file.tell() + name_and_extra
            else:
                array.compressed_member = member.filename
            yield member.filename.removesuffix(".npy"), array


def _described(stream: IO[bytes], size: int, path: Path) -> StoredArray:
    """The header is checked against the size, since numpy would allocate whatever it claims."""
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, is_fortran, dtype = read_header(stream)
    is_short = math.prod(shape) * dtype.itemsize > size - stream.tell()
    if not dtype.hasobject and (is_short or not all(0 <= length <= size for length in shape)):
        raise InspectorError(f"{path.name} is cut off: its header promises an array of shape {shape}. Save it again.")
    return StoredArray(path, shape, dtype, is_fortran, stream.tell())


def _check_size(size: int, path: Path) -> None:
    if size > MAX_ARRAY_BYTES:
        raise InspectorError(
            f"{path.name} holds more than the limit of {MAX_ARRAY_BYTES >> 30} GB of arrays. Split it into parts."
        )


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InspectorError(f"{path} cannot be read: {cause_of(error)}.") from None
    except (*_DAMAGE, RuntimeError) as error:  # zipfile has the last for a password, or an unknown compression
        kind = ".npz" if path.suffix.lower() == ".npz" else ".npy"
        raise InspectorError(f"{path.name} is a damaged {kind} file ({str(error)[:80]}). Save it again.") from None

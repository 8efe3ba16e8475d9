"""Safetensors files, read one tensor at a time. The format's own library cannot give bfloat16 to numpy."""

import math
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import cause_of
from inspector.backend.model.files.model_folder import ModelFolder

_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_MOST_HEADER_BYTES = 10 << 20
_LENGTH_BYTES = 8
_LFS_POINTER = b"version "


class _Entry(msgspec.Struct):
    """A tensor, as the header describes it."""

    dtype: str
    shape: tuple[int, ...]
    data_offsets: tuple[int, int]


class Tensors:
    """The tensors of one model, in one file or several."""

    def __init__(self, folder: ModelFolder, files: list[str]) -> None:
        self._folder = folder
        self._places: dict[str, tuple[Path, int, _Entry]] = {}
        for file in files:
            try:
                self._read_header(folder.path / file)
            except OSError as error:
                raise self._unreadable(error) from None

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def read(self, name: str, *shape: int) -> NDArray[np.float32]:
        """A tensor that must have this shape."""
        if name not in self._places:
            raise self._folder.damaged(f"its weights lack {name}")
        path, offset, entry = self._places[name]
        if entry.dtype not in _TYPES:
            raise InspectorError(
                f"The model {self._folder.name} is quantised already ({entry.dtype:.20}). "
                "Use its weights in float32, float16 or bfloat16."
            )
        first, stop = entry.data_offsets
        stored_as = np.dtype(_TYPES[entry.dtype])
        if entry.shape != shape or stop - first != math.prod(shape) * stored_as.itemsize:
            raise self._folder.damaged(f"the size of {name} does not fit its config.json")
        try:
            values = np.fromfile(path, stored_as, math.prod(shape), offset=offset + first)
        except OSError as error:
            raise self._unreadable(error) from None
        if entry.dtype == "BF16":  # the upper half of a float32
            values = (values.astype("<u4") << 16).view("<f4")
        if values.size != math.prod(shape) or not np.isfinite(values).all():
            raise self._folder.damaged(f"{name} holds values that are not numbers")
        return values.astype(np.float32, copy=False).reshape(shape)

    def _read_header(self, path: Path) -> None:
        with path.open("rb") as file:
            opening = file.read(_LENGTH_BYTES)
            length = int.from_bytes(opening, "little")
            header = file.read(length) if length <= _MOST_HEADER_BYTES else b""
        if opening == _LFS_POINTER:
            raise self._folder.damaged(f"{path.name} is only Git LFS's pointer to the weights")
        try:
            members = msgspec.json.decode(header, type=dict[str, msgspec.Raw])
            members.pop("__metadata__", None)
            entries = {name: msgspec.json.decode(member, type=_Entry) for name, member in members.items()}
        except (msgspec.DecodeError, ValueError, RecursionError):
            raise self._folder.damaged(f"{path.name} is not a safetensors file") from None
        offset = _LENGTH_BYTES + length
        room = path.stat().st_size - offset
        for name, entry in entries.items():
            if not 0 <= entry.data_offsets[0] <= entry.data_offsets[1] <= room:
                raise self._folder.damaged(f"{path.name} is cut off")
            self._places[name.removeprefix("model.")] = (path, offset, entry)

    def _unreadable(self, error: OSError) -> InspectorError:
        return InspectorError(f"The model {self._folder.name} cannot be read: {cause_of(error)}.")

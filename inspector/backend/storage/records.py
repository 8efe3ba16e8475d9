"""The small JSON files in which the data folder remembers things.

They go through Python's own JSON because, unlike msgspec's, it can hold a file name that is not valid Unicode.
"""

import json
from pathlib import Path
from typing import TypeVar

import msgspec

from inspector.backend.base.files import make_folder, write_atomically

T = TypeVar("T")


def read_record(path: Path, kind: type[T]) -> T | None:
    """The record in a file, or None if that is missing or damaged."""
    try:
        return msgspec.convert(json.loads(path.read_bytes()), kind, str_keys=True)
    except (OSError, ValueError, RecursionError):
        return None


def write_record(path: Path, record: object) -> None:
    """Write a record whole or not at all, and make its folder if need be."""
    make_folder(path.parent)
    write_atomically(path, json.dumps(msgspec.to_builtins(record)).encode())

"""The review files and journals in a folder, each with the source that it belongs to."""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

import msgspec

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import Fingerprint, fingerprint, read_text
from inspector.backend.base.limits import MAX_ARRAY_BYTES, MAX_FILE_BYTES
from inspector.backend.storage.review_file import names
from inspector.backend.storage.review_file.schema import Head, Origin

_HEAD_BYTES = 16_384
_SOURCE_LINE = re.compile(rb'\n "source": (\{.*\}),\r?\n')


class Copy(NamedTuple):
    """A file of corrections, of which only the start has been read."""

    path: Path
    origin: Origin | None = None  # None if it does not say: it is damaged, or a journal of version 1
    source_path: Path | None = None

    @property
    def is_journal(self) -> bool:
        return names.is_journal_name(self.path)


@dataclass(frozen=True)
class SourceId:
    """A recogniser's file, known by its path and, when that is not enough, by its content."""

    path: Path  # absolute

    @classmethod
    def of(cls, path: Path) -> "SourceId":
        return cls(absolute(path))

    @cached_property
    def seen(self) -> Fingerprint | None:
        return fingerprint(self.path)

    @property
    def size(self) -> int | None:
        return self.seen.size if self.seen else None

    @cached_property
    def sha256(self) -> str | None:
        """None if the file cannot be read."""
        if not os.path.isfile(self.path):  # noqa: PTH113 (a pipe can be read only once, and Path.is_file can raise)
            return None
        is_arrays = self.path.suffix.lower() in (".npy", ".npz")
        if (self.size or 0) > (MAX_ARRAY_BYTES if is_arrays else MAX_FILE_BYTES):
            return None
        try:
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError:
            return None

    def has_content_of(self, origin: Origin) -> bool:
        return origin.size in (None, self.size) and origin.sha256 == self.sha256


class Catalogue:
    """Copies, indexed so that a corpus can ask for each of a thousand sources."""

    def __init__(self, copies: Iterable[Copy]) -> None:
        self.copies = list(copies)
        self._by_source: dict[Path, list[Copy]] = {}
        self._by_stem: dict[str, list[Copy]] = {}
        for copy in self.copies:
            if copy.source_path:
                self._by_source.setdefault(copy.source_path, []).append(copy)
            stem = names.stem_of_copy(copy.path.name) or ""
            if copy.origin:  # it is checked by content, so any case will do: macOS opens talk.json as TALK.json too
                stem = stem.casefold()
            for each in {stem, re.sub(r"\.[0-9]+$", "", stem)}:  # also without the number of `talk.json.2`
                self._by_stem.setdefault(each, []).append(copy)
        self._orphans_by_size: dict[int | None, list[Copy]] = {}
        for source in filterfalse(fingerprint, self._by_source):
            for copy in self._by_source[source]:
                self._orphans_by_size.setdefault(copy.origin.size if copy.origin else None, []).append(copy)

    @classmethod
    def of_folder(cls, folder: Path, file_names: Iterable[str] | None = None) -> "Catalogue":
        """A folder that cannot be read has none."""
        folder = absolute(folder)
        if file_names is None:
            file_names = []
            with suppress(OSError, ValueError):
                file_names = os.listdir(folder)  # noqa: PTH208 (a Path for each of 100,000 files is slow)
        paths = {folder / name for name in file_names if names.stem_of_copy(name) and not name.startswith("._")}
        # The first journal gives way to a review file at once, which may have happened since the names were listed.
        paths |= {path.with_suffix(".json") for path in paths if names.is_journal_name(path)}
        return cls(filter(None, map(copy_at, sorted(paths, key=str))))

    def copies_of(self, source: SourceId) -> list[Copy]:
        """Those that name the source, those that are named after it, and those whose source was renamed to it."""
        found = list(self._by_source.get(source.path, ()))
        stems = (source.path.stem, source.path.name)
        for stem in dict.fromkeys((*stems, *map(str.casefold, stems))):
            named = (copy for copy in self._by_stem.get(stem, ()) if copy.source_path != source.path)
            found += (copy for copy in named if (source.has_content_of(copy.origin) if copy.origin else stem in stems))
        if self._orphans_by_size:
            orphans = (copy for size in (source.size, None) for copy in self._orphans_by_size.get(size, ()))
            found += (copy for copy in orphans if copy.origin and source.has_content_of(copy.origin))
        return list(dict.fromkeys(found))


def absolute(path: Path) -> Path:
    """Without `..`, and with its links left as they are."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def source_of(origin: Origin, folder: Path) -> SourceId:
    """The source that a copy in this folder names or, if that was renamed, the file beside it with its content."""
    named = SourceId.of(names.followed(origin.path, folder))
    if named.size is None and origin.size is not None:
        with suppress(OSError, ValueError):
            beside = map(SourceId.of, sorted(named.path.parent.iterdir()))
            return next((each for each in beside if each.has_content_of(origin)), named)
    return named


def copy_at(path: Path) -> Copy | None:
    """None if the file is not there, or is something else with a similar name."""
    found = fingerprint(path)
    return _read_head(path, found) if found else None


@lru_cache(maxsize=20_000)
def _read_head(path: Path, found: Fingerprint) -> Copy | None:
    is_journal = names.is_journal_name(path)
    if not (names.is_review(path) or path.name.lower().endswith(".review" + names.JOURNAL_SUFFIX)):
        return None
    try:
        origin = _origin_in(path, is_journal)
    except (InspectorError, OSError, ValueError, RecursionError):
        origin = None
    return Copy(path, origin, names.followed(origin.path, path.parent) if origin else None)


def _origin_in(path: Path, is_journal: bool) -> Origin | None:
    with path.open("rb") as file:
        start = file.read(_HEAD_BYTES)
    if is_journal:
        return msgspec.json.decode(start.partition(b"\n")[0], type=Head).source
    if line := _SOURCE_LINE.search(start):
        return msgspec.json.decode(line[1], type=Origin)
    return msgspec.json.decode(read_text(path), type=Head).source  # another program has laid it out anew

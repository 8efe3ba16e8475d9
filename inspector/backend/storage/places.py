"""Where this computer keeps the corrections of those sources whose review file is not simply the one beside them."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec

from inspector.backend.base.files import fingerprint
from inspector.backend.storage.catalogue import SourceId
from inspector.backend.storage.records import read_record, write_record


class Places(msgspec.Struct, frozen=True):
    """The record of one source. Paths are absolute."""

    source: str = ""
    size: int | None = None
    sha256: str | None = None  # by which the record is found when the source is moved or renamed
    current: str | None = None  # the review file that was last saved to, or chosen
    elsewhere: tuple[str, ...] = ()  # those that were saved in other folders


@dataclass(frozen=True)
class PlaceIndex:
    """A folder with a small file for each record, so that two windows never write the same one. It is read once."""

    folder: Path

    def of(self, source: SourceId) -> Places:
        as_spelt = _digest(str(source.path))  # the key that release 0.1.0 gave it
        if own := self._records.get(key_of(source.path)) or self._records.get(as_spelt):
            return own
        moved = [each for each in self._of_gone_sources if each.size == source.size and each.sha256 == source.sha256]
        # Each renaming leaves a record behind, and the next one begins with its places, so the longest is the latest.
        moved.sort(key=lambda each: len(each.elsewhere))
        elsewhere = tuple(dict.fromkeys(place for each in moved for place in each.elsewhere))
        return msgspec.structs.replace(moved[-1], elsewhere=elsewhere) if moved else Places()

    def put(self, key: str, places: Places) -> None:
        write_record(self.folder / f"{key}.json", places)

    def has(self, key: str) -> bool:
        return key in self._records

    def read(self, key: str) -> Places | None:
        """One record as it is now. None if it is missing or damaged."""
        return read_record(self.folder / f"{key}.json", Places)

    @cached_property
    def _records(self) -> dict[str, Places]:
        records = {}
        with suppress(OSError):
            for path in sorted(self.folder.glob("*.json")):
                if record := self.read(path.stem):
                    records[path.stem] = record
        return records

    @cached_property
    def _of_gone_sources(self) -> list[Places]:
        with_places = (each for each in self._records.values() if each.sha256 and each.elsewhere)
        return [each for each in with_places if not fingerprint(Path(each.source))]


def key_of(source: Path) -> str:
    """On Windows, `c:\\field` and `C:\\Field` are one folder."""
    return _digest(os.path.normcase(source))


def _digest(path: str) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:24]

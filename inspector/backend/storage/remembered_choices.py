"""How the user chose to have files and folders read, as this computer remembers it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

import msgspec

from inspector.backend.storage.catalogue import absolute
from inspector.backend.storage.places import key_of
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.storage.records import read_record, write_record


class _Record(msgspec.Struct):
    path: str  # of a file or a folder, absolute
    choice: ReadingChoice


class RememberedChoices:
    """A folder with a small file for each record, so that two windows never write the same one. Each is read once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._with_inherited: dict[Path, ReadingChoice] = {}

    def of(self, path: Path) -> ReadingChoice:
        """The choice for a file or a folder. What it leaves open comes from the folders that it is in."""
        path = absolute(path)
        if path not in self._with_inherited:
            inherited = self.of(path.parent) if path.parent != path else NO_CHOICE
            self._with_inherited[path] = self._own(path).over(inherited)
        return self._with_inherited[path]

    def choose_for_file(self, path: Path, choice: ReadingChoice) -> None:
        """Change the matters that the choice settles, and keep the others."""
        path = absolute(path)
        self.put(path, choice.over(self._own(path)))

    def choose_for_folder(self, folder: Path, choice: ReadingChoice) -> None:
        """The choice takes the place of earlier ones on the same matters, for all that is in the folder."""
        folder = absolute(folder)
        settled = {name: value for name, value in asdict(choice.for_many()).items() if value is not None}
        cleared = dict.fromkeys(settled)
        if "shared_format" in settled:
            cleared["format"] = None
        for record in self._records():
            if Path(record.path).is_relative_to(folder):
                self.put(Path(record.path), replace(record.choice, **cleared))
        # An empty value is kept only to undo a wider folder's. Otherwise it would set corrections aside for nothing.
        inherited = asdict(self.of(folder))
        kept = {name: value for name, value in settled.items() if value or inherited[name]}
        self.put(folder, replace(self._own(folder), **kept))

    def put(self, path: Path, choice: ReadingChoice) -> None:
        """Replace all that is remembered of one file or folder."""
        path = absolute(path)
        if choice == self._own(path):
            return
        write_record(self._place(path), _Record(str(path), choice))
        self._with_inherited.clear()

    def _own(self, path: Path) -> ReadingChoice:
        record = read_record(self._place(path), _Record)
        return record.choice if record else NO_CHOICE

    def _records(self) -> Iterator[_Record]:
        with suppress(OSError):
            yield from filter(None, (read_record(path, _Record) for path in sorted(self._folder.glob("*.json"))))

    def _place(self, path: Path) -> Path:
        return self._folder / f"{key_of(path)}.json"

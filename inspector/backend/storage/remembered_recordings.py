"""Which recording the user chose for which transcript, as this computer remembers it."""

import json
from pathlib import Path

import msgspec

from inspector.backend.base.files import make_folder, write_atomically
from inspector.backend.storage.catalogue import absolute
from inspector.backend.storage.places import key_of


class RememberedRecordings:
    """A folder with a small file for each transcript. `name` picks one of several recordings that it covers."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def chosen(self, transcript: Path, name: str | None) -> Path | None:
        path = self.all_of(transcript).get(name or "")
        return Path(path) if path else None

    def all_of(self, transcript: Path) -> dict[str, str]:
        """The paths by name. A damaged record is as good as none."""
        try:
            return msgspec.convert(json.loads(self._place(transcript).read_bytes()), dict[str, str])
        except (OSError, ValueError, RecursionError):
            return {}

    def remember(self, transcript: Path, name: str | None, recording: Path) -> None:
        make_folder(self._folder)
        paths = self.all_of(transcript) | {name or "": str(absolute(recording))}
        # Python's own JSON, which can hold a file name that is not valid Unicode.
        write_atomically(self._place(transcript), json.dumps(paths, indent=1).encode())

    def _place(self, transcript: Path) -> Path:
        return self._folder / f"{key_of(absolute(plain_path(transcript)))}.json"


def plain_path(transcript: Path) -> Path:
    """The same for a dump and its review file."""
    return transcript.absolute().with_name(transcript.stem.removesuffix(".review") or transcript.name)

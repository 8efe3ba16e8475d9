"""Which recording the user chose for which transcript, as this computer remembers it."""

from pathlib import Path

from inspector.backend.storage.catalogue import absolute
from inspector.backend.storage.places import key_of
from inspector.backend.storage.records import read_record, write_record


class RememberedRecordings:
    """A folder with a small file for each transcript. `name` picks one of several recordings that it covers."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def chosen(self, transcript: Path, name: str | None) -> Path | None:
        path = self.all_of(transcript).get(name or "")
        return Path(path) if path else None

    def all_of(self, transcript: Path) -> dict[str, str]:
        """The paths by name. A damaged record is as good as none."""
        return read_record(self._place(transcript), dict[str, str]) or {}

    def remember(self, transcript: Path, name: str | None, recording: Path) -> None:
        paths = self.all_of(transcript) | {name or "": str(absolute(recording))}
        write_record(self._place(transcript), paths)

    def _place(self, transcript: Path) -> Path:
        return self._folder / f"{key_of(absolute(plain_path(transcript)))}.json"


def plain_path(transcript: Path) -> Path:
    """The same for a dump and its review file."""
    return transcript.absolute().with_name(transcript.stem.removesuffix(".review") or transcript.name)

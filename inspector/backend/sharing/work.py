"""A review at one moment, as exporting and merging need it."""

from pathlib import Path
from typing import NamedTuple

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.document import Document
from inspector.backend.corrections.entries import Corrections, Export
from inspector.backend.storage.autosave import Autosave
from inspector.backend.storage.catalogue import absolute
from inspector.backend.storage.memory import Memory
from inspector.backend.storage.review_file.names import followed, link_to
from inspector.backend.storage.writer import Writer


class Work(NamedTuple):
    """The transcript, its corrections and their past. It is quick to make, and can be sent to a worker."""

    transcript: Corrected
    corrections: Corrections
    memory: Memory

    @classmethod
    def of(cls, document: Document, saver: Writer | Autosave) -> "Work":
        return cls(document.transcript, document.corrections.copy(), saver.memory(document.corrections.outside))

    @property
    def name(self) -> str:
        """The source's name."""
        return self.transcript.source.path.name

    def link_to(self, path: Path) -> str:
        """A path as the record of a merge holds it."""
        return link_to(absolute(path), absolute(self.transcript.source.path).parent)

    def exported_to(self, path: Path) -> Export | None:
        """The last export to a path."""
        place = absolute(path)
        return next((each for each in reversed(self.memory.exports) if Path(each.path) == place), None)

    def last_seen_at(self, path: Path) -> Export | None:
        """What a file held when it was last exported or merged."""
        export = self.exported_to(path)
        for merged in self.corrections.outside.exports:
            if merged.path == self.link_to(path) and (not export or merged.id == export.id):
                return merged
        return export

    def shared_files(self) -> list[Path]:
        """The files that were exported, or merged as exports."""
        folder = absolute(self.transcript.source.path).parent
        merged = (followed(each.path, folder) for each in self.corrections.outside.exports)
        return list(dict.fromkeys((*(Path(each.path) for each in self.memory.exports), *merged)))

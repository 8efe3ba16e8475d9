"""One saved copy of the corrections: a review file together with its journal."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.base.files import Fingerprint, fingerprint
from inspector.backend.corrections.entries import Corrections
from inspector.backend.storage.review_file.history import History
from inspector.backend.storage.review_file.names import followed, journal_of
from inspector.backend.storage.review_file.patches import Journalled
from inspector.backend.storage.review_file.schema import Alternative, Ancestry, Export, Origin
from inspector.backend.storage.review_file.unknown_members import UnknownMembers


class Fingerprints(NamedTuple):
    """How a review file and its journal looked at one moment."""

    review: Fingerprint | None = None
    journal: Fingerprint | None = None

    @classmethod
    def of(cls, review: Path) -> "Fingerprints":
        return cls(fingerprint(review), fingerprint(journal_of(review)))


@dataclass
class DiskState:
    """What was at a place when we last read or wrote it."""

    seen: Fingerprints = field(default_factory=Fingerprints)
    ancestry: Ancestry = field(default_factory=dict)  # of the file with its journal
    journal_length: int = 0  # of its whole lines, if it is one that we can add to
    journalled: Journalled = field(default_factory=dict)  # by the lines that we added to it
    journal_is_foreign: bool = False  # it holds corrections that these lack, so it must never be deleted
    needs_rewrite: bool = False  # a new journal would have nothing here to extend


@dataclass
class SavedReview:
    """All that is kept about one source. Before the first correction it is only a place that is still empty."""

    path: Path
    source: Origin
    corrections: Corrections = field(default_factory=Corrections)
    history: History = field(default_factory=History)
    audio: Path | None = None
    exports: tuple[Export, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    unknown: UnknownMembers = field(default_factory=UnknownMembers)
    # The recogniser's output as JSON, to be written back as it is. An array passes between processes without a copy.
    original: NDArray[np.uint8] | None = None
    disk: DiskState = field(default_factory=DiskState)

    @property
    def source_path(self) -> Path:
        return followed(self.source.path, self.path.parent)

    @property
    def has_file(self) -> bool:
        return self.disk.seen.review is not None

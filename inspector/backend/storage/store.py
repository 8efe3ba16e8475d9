"""The review store: which corrections belong to a source, wherever they are, and where new ones go.

The window, the corpus, Compare and the commands all ask it, so they all use the same corrections.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from inspector.backend.base import bundled
from inspector.backend.base.folders import data_folder
from inspector.backend.storage.catalogue import Catalogue, Copy, SourceId, absolute, copy_at
from inspector.backend.storage.places import PlaceIndex, Places, key_of
from inspector.backend.storage.remembered_choices import RememberedChoices
from inspector.backend.storage.remembered_recordings import RememberedRecordings
from inspector.backend.storage.review_file.names import free_place, journal_of, number_of_name, stem_of_copy

_LOCK_WAIT_S = 10


@dataclass(frozen=True)
class Found:
    """All that is known of one source's corrections before any of them is read."""

    source: SourceId
    copies: tuple[Copy, ...] = ()
    current: Path | None = None  # the one that this computer last saved to, if that is not the usual place
    elsewhere: tuple[Path, ...] = ()  # where the user chose to save
    unreachable: tuple[Path, ...] = ()  # those of them that are not there now


@dataclass(frozen=True)
class Store:
    """The corrections that one user can reach."""

    folder: Path = field(default_factory=data_folder)

    @property
    def fallback_folder(self) -> Path:
        """For corrections that cannot stand beside their source."""
        return absolute(self.folder / "corrections")

    def finder(self) -> "Finder":
        return Finder(self, self._index())

    def choices(self) -> RememberedChoices:
        return RememberedChoices(self.folder / "readings")

    def recordings(self) -> RememberedRecordings:
        return RememberedRecordings(self.folder / "recordings")

    def new_place(self, source: Path) -> Path:
        """Beside the source, except that nothing is written inside the installation."""
        is_bundled = source.is_relative_to(bundled.resource())
        return free_place(source, self.fallback_folder if is_bundled else source.parent)

    def remember(self, path: Path, review: Path) -> None:
        """Make this review file the one that opens with a source, on this computer."""
        source = SourceId.of(path)
        review = absolute(review)
        index = self._index()
        old = index.of(source)
        is_found_anyway = review.parent in (source.path.parent, self.fallback_folder) and _is_listed(review)
        elsewhere = old.elsewhere if is_found_anyway else tuple(dict.fromkeys((*old.elsewhere, str(review))))
        new = Places(str(source.path), source.size or old.size, source.sha256 or old.sha256, str(review), elsewhere)
        if new != old:
            index.put(key_of(source.path), new)

    def current_of(self, path: Path) -> Path | None:
        """The review file that was last remembered for a source. It is quick enough to ask while a window is idle."""
        places = self._index().read(key_of(absolute(path)))
        return Path(places.current) if places and places.current else None

    def forget(self, path: Path, review: Path) -> None:
        """Stop looking for a source's review file that was saved elsewhere."""
        source = SourceId.of(path)
        index = self._index()
        old = index.of(source)
        current = None if old.current == str(review) else old.current
        elsewhere = tuple(each for each in old.elsewhere if each != str(review))
        index.put(key_of(source.path), replace(old, current=current, elsewhere=elsewhere))

    def adopt(self, places: Mapping[str, str]) -> None:
        """Take over the places that earlier releases kept in the settings, under the same keys."""
        index = self._index()
        for key, review in places.items():
            if key.isalnum() and not index.has(key):
                index.put(key, Places(current=review, elsewhere=(review,)))

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One of this user's windows and scripts at a time looks at a place and writes to it.

        Saving goes on without the lock if it cannot be had. A writer still notices afterwards if it was overwritten.
        """
        from filelock import FileLock  # not at the top: only a writer needs it, and it is slow to import

        lock = FileLock(self.folder / "saving.lock", timeout=_LOCK_WAIT_S)
        with suppress(OSError, NotImplementedError):
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _index(self) -> PlaceIndex:
        return PlaceIndex(self.folder / "places")


class Finder:
    """Finds the corrections of many sources, and lists each folder only once. It does not see later changes."""

    def __init__(self, store: Store, index: PlaceIndex) -> None:
        self._store = store
        self._index = index
        self.choices = store.choices()
        self._catalogues: dict[Path, Catalogue] = {}

    def catalogue(self, folder: Path, file_names: list[str] | None = None) -> Catalogue:
        folder = absolute(folder)
        if folder not in self._catalogues:
            self._catalogues[folder] = Catalogue.of_folder(folder, file_names)
        return self._catalogues[folder]

    def find(self, path: Path) -> Found:
        source = SourceId.of(path)
        places = self._index.of(source)
        elsewhere = tuple(map(Path, places.elsewhere))
        copies = self.catalogue(source.path.parent).copies_of(source) + self._in_fallback.copies_of(source)
        unreachable = []
        for review in elsewhere:
            there = filter(None, map(copy_at, (review, journal_of(review))))
            own = [copy for copy in there if _may_belong(copy, source)]
            copies += own
            if not own:
                unreachable.append(review)
        current = Path(places.current) if places.current else None
        return Found(source, tuple(dict.fromkeys(copies)), current, elsewhere, tuple(unreachable))

    @cached_property
    def _in_fallback(self) -> Catalogue:
        return self.catalogue(self._store.fallback_folder)


def is_usual_place(review: Path, source: Path) -> bool:
    """Whether it is the first name that we would give, beside the source."""
    return absolute(review).parent == absolute(source).parent and number_of_name(review, source) == 0


def _may_belong(copy: Copy, source: SourceId) -> bool:
    """Another source's corrections may have been saved over these."""
    return not copy.origin or copy.source_path == source.path or source.has_content_of(copy.origin)


def _is_listed(review: Path) -> bool:
    return stem_of_copy(review.name) is not None

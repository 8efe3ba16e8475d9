"""Where the corrections to a file are, and where new ones go."""

import hashlib
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec
import platformdirs

from inspector.backend.base import bundled
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import read_bytes
from inspector.backend.storage.review_file.load import Saved, fingerprint, fingerprints, read_saved
from inspector.backend.storage.review_file.schema import SUFFIX

_NUMBERS_TRIED = 5  # even past a missing one, which the user may have deleted


class Search(NamedTuple):
    reviews: list[tuple[Saved, msgspec.Raw]]  # the best first
    problems: list[str]  # about those that cannot be read


def spare_folder() -> Path:
    """For corrections that cannot stand beside their source."""
    return platformdirs.user_data_path("token-inspector", appauthor=False) / "corrections"


def digest_of(source: Path) -> str:
    return hashlib.sha256(read_bytes(source)).hexdigest()


def home_of(source: Path, spare: Path) -> Path:
    return spare if source.is_relative_to(bundled.resource()) else source.parent


def names_for(source: Path, folder: Path) -> Iterator[Path]:
    yield from dict.fromkeys(folder / (name + SUFFIX) for name in (source.stem, source.name))
    yield from (folder / f"{source.name}.{number}{SUFFIX}" for number in count(2))


def free_place(source: Path, folder: Path) -> Path:
    return next(path for path in names_for(source, folder) if not any(fingerprints(path)))


def taken_places(source: Path, folder: Path) -> Iterator[Path]:
    """Those with a review file or a journal, whichever source they belong to."""
    for number, path in enumerate(names_for(source, folder)):
        if any(fingerprints(path)):
            yield path
        elif number > _NUMBERS_TRIED:
            return


def find_reviews(source: Path, spare: Path, elsewhere: Path | None = None) -> Search:
    """Those of this very content come first, and among them the latest."""
    places = [*filter(None, [elsewhere]), *taken_places(source, source.parent), *taken_places(source, spare)]
    places = [path for path in dict.fromkeys(places) if fingerprint(path)]
    search = Search([], [])
    digest = digest_of(source) if places else ""
    for path in places:
        try:
            saved, original = read_saved(path)
        except InspectorError as error:
            search.problems.append(str(error))
            continue
        # A file that was renamed along with its review is known by its content.
        renamed = saved.source.sha256 == digest and not (
            path.parent == source.parent and fingerprint(saved.source_path)
        )
        if saved.source_path == source or renamed:
            search.reviews.append((saved, original))
    search.reviews.sort(key=lambda each: (each[0].source.sha256 == digest, _touched(each[0])), reverse=True)
    return search


def _touched(saved: Saved) -> int:
    return max(each[1] for each in saved.seen if each)

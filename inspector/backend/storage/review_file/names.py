"""The names of review files and journals, and the links in them to other files."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from inspector.backend.storage.review_file.schema import FORMAT

SUFFIX = ".review.json"
JOURNAL_SUFFIX = ".journal"
# Sync programs and file managers put their remark before the last suffix: `talk.review (conflicted copy).json`.
_ANY_COPY = re.compile(r"(?is)(?P<stem>.+)\.review(?:[^a-z].*)?\.(?:json|journal)")


def is_review_name(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIX)


def is_journal_name(path: Path) -> bool:
    return path.name.lower().endswith(JOURNAL_SUFFIX)


def stem_of_copy(name: str) -> str | None:
    """`talk` for any name that a copy of `talk.review.json` or its journal may have, and None for other names."""
    match = _ANY_COPY.fullmatch(name)
    return match["stem"] if match else None


def is_review(path: Path) -> bool:
    """Whether a file holds corrections: by its name, so that a damaged one is refused as such, or by how it starts."""
    if is_review_name(path):
        return True
    if not os.path.isfile(path):  # noqa: PTH113 (a pipe can be read only once, and Path.is_file can raise)
        return False
    with suppress(OSError), path.open("rb") as file:
        return bool(re.match(rb'\W*format"\s*:\s*"' + FORMAT.encode(), file.read(200)))
    return False


def journal_of(review: Path) -> Path:
    return review.with_suffix(JOURNAL_SUFFIX)


def names_for(source: Path) -> Iterator[str]:
    """The names that we give to a source's review files, in the order in which they are used. There is no last one."""
    yield source.stem + SUFFIX
    if source.suffix:
        yield source.name + SUFFIX
    for number in count(2):
        yield f"{source.name}.{number}{SUFFIX}"


def number_of_name(review: Path, source: Path) -> int | None:
    """The place of a review file's name in `names_for`, or None if we would not have named it so."""
    name = review.with_suffix(".json").name
    if name == source.stem + SUFFIX:
        return 0
    match = re.fullmatch(rf"{re.escape(source.name)}(?:\.([0-9]{{1,6}}))?{re.escape(SUFFIX)}", name)
    return int(match[1] or 1) if match else None


def free_place(source: Path, folder: Path) -> Path:
    """The first of a source's names that has neither a review file nor a journal."""
    places = (folder / name for name in names_for(source))
    return next(path for path in places if not os.path.lexists(path) and not os.path.lexists(journal_of(path)))


def link_to(target: Path, folder: Path) -> str:
    """A relative link, so that a folder can be moved or sent to a colleague."""
    try:
        link = Path(os.path.relpath(target, folder)).as_posix()
    except ValueError:  # on another drive
        link = target.absolute().as_posix()
    return link.encode(errors="replace").decode()


def followed(link: str, folder: Path) -> Path:
    """Where a link leads. A stranger's file must not make us contact another computer, as a UNC path would."""
    if os.name == "nt":
        link = link.replace("\\", "/")
    if link.startswith("//"):
        link = link.rpartition("/")[2]
    return Path(os.path.normpath(folder / link))

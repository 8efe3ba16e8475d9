"""Decoding a review file or a journal, with whatever is wrong turned into a message."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from inspector.backend.base.errors import EncodingNeededError, InspectorError
from inspector.backend.storage.review_file.schema import FORMAT, VERSION, Version


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    """A ValueError inside the block names what is wrong with the file."""
    try:
        yield
    except (ValueError, RecursionError, EncodingNeededError) as error:
        cause = "it is not UTF-8" if isinstance(error, EncodingNeededError) else str(error)
        cause = cause.replace("`", "").replace(" - at $.", ", at ")
        raise InspectorError(
            f"{path.name} is damaged or cut off ({cause[:1].lower()}{cause[1:200]}), and was left as it is. "
            "Restore it from a backup, or mend it in a text editor."
        ) from None


def version_of(data: str | bytes, path: Path) -> int:
    """The version of the format, if it is one that we read."""
    found = msgspec.json.decode(data, type=Version)
    if found.format != FORMAT or found.version < 1:
        raise ValueError("it does not start as a review file does")
    if found.version > VERSION:
        raise InspectorError(
            f"{path.name} was saved by a newer Token Inspector, in version {found.version} of the format, and was left "
            f"as it is. This one reads up to version {VERSION}: update it."
        )
    return found.version

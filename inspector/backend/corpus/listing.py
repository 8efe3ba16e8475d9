"""The recordings in a folder, going by names alone so that a thousand files are listed at once."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from inspector.backend.audio.find_recording import SUFFIXES
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import cause_of
from inspector.backend.storage.review_file.load import fingerprints
from inspector.backend.storage.review_file.schema import SUFFIX
from inspector.backend.tokenizer.tokenizer_files import is_tokenizer_file

MAX_FILES = 200_000
# Tokens, then word times, then segment times, then text alone.
RICHEST_FIRST = (
    ".json", ".jsonl", ".npy", ".eaf", ".textgrid", ".cha", ".exb", ".trs", ".flextext", ".ctm", ".vtt", ".srt",
    ".sbv", ".tsv", ".csv", ".stm", ".aud", ".trn", ".txt",
)  # fmt: skip
_ANY_SUFFIX = "|".join(map(re.escape, RICHEST_FIRST))
_AUDIO_SUFFIX = "|".join(map(re.escape, SUFFIXES))
# whisper.cpp writes `talk.wav.json`, and a second review file is `talk.srt.review.json`.
_NAME = re.compile(
    rf"(?ais)(?P<name>.+?)(?:(?:{_AUDIO_SUFFIX})?"
    rf"(?:(?P<review>(?:(?:{_ANY_SUFFIX})(?:\.\d+)?)?{re.escape(SUFFIX)})|(?P<text>{_ANY_SUFFIX}))"
    rf"|(?P<audio>{_AUDIO_SUFFIX}))"
)


class Group(NamedTuple):
    """The files of one recording, which share a folder and a name."""

    name: str  # from the corpus's folder, with no suffix
    sources: tuple[Path, ...]  # the richest first
    reviews: tuple[Path, ...] = ()  # the latest first
    recordings: tuple[Path, ...] = ()  # those of its name or, failing that, the only one in its folder

    @property
    def source(self) -> Path | None:
        return self.sources[0] if self.sources else None

    @property
    def path(self) -> Path:
        """What to open."""
        return (self.reviews or self.sources)[0]

    @property
    def files(self) -> tuple[Path, ...]:
        return *self.reviews, *self.sources, *self.recordings


def list_folder(folder: Path) -> list[Group]:
    """With its subfolders, in the order in which a person would sort the names."""
    try:
        os.scandir(folder).close()
    except (OSError, ValueError) as error:
        raise InspectorError(f"The folder {folder} cannot be read: {cause_of(error)}.") from None
    groups: list[Group] = []
    seen = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        if (seen := seen + len(names) + len(folders)) > MAX_FILES:
            raise InspectorError(f"{folder} holds more than the limit of {MAX_FILES:,} files. Choose a folder in it.")
        groups += _groups(Path(parent), names, Path(parent).relative_to(folder))
    return sorted(groups, key=lambda group: natural_order(group.name))


def transcripts_in(paths: Iterable[Path]) -> list[Path]:
    """A file is itself. A folder gives each recording's review file, or else its richest transcript."""
    found = ([group.path for group in list_folder(path)] if os.path.isdir(path) else [path] for path in paths)  # noqa: PTH112 (Path.is_dir can raise)
    return list(dict.fromkeys(path for each in found for path in each))


def natural_order(name: str) -> list[str | int]:
    """`day2` comes before `day10`."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"([0-9]{1,18})", name.casefold()))]


def _groups(parent: Path, names: list[str], inside: Path) -> Iterator[Group]:
    found: dict[str, list[re.Match[str]]] = {}
    for name in sorted(names):
        if not name.startswith(".") and not is_tokenizer_file(name) and (match := _NAME.fullmatch(name)):
            found.setdefault(unicodedata.normalize("NFC", match["name"]).casefold(), []).append(match)

    def paths(matches: list[re.Match[str]], kind: str, order: tuple[str, ...]) -> tuple[Path, ...]:
        ranked = sorted((order.index(each[kind].lower()), each[0]) for each in matches if each[kind])
        return tuple(parent / name for _, name in ranked)

    recordings = {key: own for key, matches in found.items() if (own := paths(matches, "audio", SUFFIXES))}
    only = next(iter(recordings.values())) if len(recordings) == 1 else ()
    for key, matches in found.items():
        reviews = sorted((parent / each[0] for each in matches if each["review"]), key=_touched, reverse=True)
        if (sources := paths(matches, "text", RICHEST_FIRST)) or reviews:
            yield Group((inside / matches[0]["name"]).as_posix(), sources, tuple(reviews), recordings.get(key, only))


def _touched(review: Path) -> int:
    return max((each[1] for each in fingerprints(review) if each), default=0)

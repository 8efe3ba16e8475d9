"""The recordings in a folder, going by names and the starts of a few files, so that a thousand are listed at once."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import cause_of, name_key
from inspector.backend.base.media_files import SUFFIXES
from inspector.backend.corpus.settings.finding import nearest_file, word_lists_of
from inspector.backend.corpus.settings.model import FILE_NAME
from inspector.backend.storage.catalogue import Copy, absolute
from inspector.backend.storage.review_file.names import number_of_name, stem_of_copy
from inspector.backend.storage.store import Finder, Found
from inspector.backend.tokenizer.file_kinds import FileKind, is_vocabulary, kind_by_name

MAX_FILES = 200_000
# Tokens, then word times, then segment times, then text alone.
RICHEST_FIRST = (
    ".json", ".jsonl", ".npy", ".npz", ".eaf", ".textgrid", ".cha", ".exb", ".trs", ".flextext", ".xml", ".ctm",
    ".html", ".htm", ".vtt", ".srt", ".sbv", ".tsv", ".csv", ".stm", ".aud", ".trn", ".txt",
)  # fmt: skip
_SYSTEM_FOLDERS = ("lost+found", "System Volume Information", "$RECYCLE.BIN")  # at the top of a drive
_SELDOM_TRANSCRIPTS = (".xml", ".html", ".htm")  # listed only if their start shows that we read them
_ANY_SUFFIX = "|".join(map(re.escape, RICHEST_FIRST))
_AUDIO_SUFFIX = "|".join(map(re.escape, SUFFIXES))
# whisper.cpp writes `talk.wav.json`.
_NAME = re.compile(rf"(?ais)(?P<name>.+?)(?:(?:{_AUDIO_SUFFIX})?(?P<text>{_ANY_SUFFIX})|(?P<audio>{_AUDIO_SUFFIX}))")
# The stem of a second review file is `talk.srt` or `talk.srt.2`.
_REVIEW_STEM = re.compile(rf"(?ais)(?P<name>.+?)(?:{_AUDIO_SUFFIX})?(?:(?:{_ANY_SUFFIX})(?:\.\d+)?)?")


class Group(NamedTuple):
    """The files of one recording, which share a folder and a name."""

    name: str  # from the corpus's folder, with no suffix
    path: Path  # what to open: the richest source with corrections, or a review whose source is gone, or the richest
    sources: tuple[Path, ...]  # the richest first
    reviews: tuple[Path, ...] = ()  # all the review files and journals of `path`, wherever they are
    recordings: tuple[Path, ...] = ()  # those of its name or, failing that, the only one in its folder
    unused_reviews: tuple[Path, ...] = ()  # the corrections to its other sources
    places: tuple[Path | None, ...] = ()  # what the store remembers of it, which also decides what is opened

    @property
    def files(self) -> tuple[Path, ...]:
        return *self.reviews, *self.unused_reviews, *self.sources, *self.recordings

    @property
    def title(self) -> str:
        """Its name and, if it has several transcripts, which is opened and which are not."""
        others = [source.suffix for source in self.sources if source != self.path]
        if not others or self.path not in self.sources:
            return self.name
        return f"{self.name}{self.path.suffix} (also {', '.join(others)})"

    @property
    def shown_path(self) -> Path:
        """The file that a command names in its output: the review file, where that is simply the one beside it."""
        files = [each for each in self.reviews if each.suffix.lower() == ".json"]
        if len(files) == 1 and files[0].parent == self.path.parent and number_of_name(files[0], self.path) is not None:
            return files[0]
        return self.path


def list_folder(folder: Path, finder: Finder) -> list[Group]:
    """The recordings in a folder and its subfolders, in the order in which a person would sort the names.

    A subfolder that cannot be read is listed too, so that whatever opens the groups tells the user of it.
    """
    try:
        os.scandir(folder).close()
    except (OSError, ValueError) as error:
        raise InspectorError(f"The folder {folder} cannot be read: {cause_of(error)}.") from None
    groups: list[Group] = []
    settings_files = {nearest_file(folder)}
    seen = 0

    def add_unreadable(error: OSError) -> None:
        path = Path(error.filename)
        groups.append(Group(path.relative_to(folder).as_posix(), path, ()))

    for parent, folders, names in os.walk(folder, onerror=add_unreadable):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _SYSTEM_FOLDERS]
        if (seen := seen + len(names) + len(folders)) > MAX_FILES:
            raise InspectorError(f"{folder} holds more than the limit of {MAX_FILES:,} files. Choose a folder in it.")
        groups += _groups(Path(parent), names, Path(parent).relative_to(folder), finder)
        if FILE_NAME in names:
            settings_files.add(Path(parent, FILE_NAME))
    if word_lists := word_lists_of(filter(None, settings_files)):
        groups = [group for group in groups if absolute(group.path) not in word_lists]
    return sorted(groups, key=lambda group: natural_order(group.name))


def natural_order(name: str) -> list[str | int]:
    """`day2` comes before `day10`."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"([0-9]{1,18})", name.casefold()))]


def _groups(parent: Path, names: list[str], inside: Path, finder: Finder) -> Iterator[Group]:
    copies = finder.catalogue(parent, names).copies
    matches: dict[str, list[re.Match[str]]] = {}
    for name in sorted(set(names) - {copy.path.name for copy in copies}):
        if (match := _NAME.fullmatch(name)) and _is_listed(parent, name):
            matches.setdefault(name_key(match["name"]), []).append(match)
    sources = {key: _ranked(parent, own, "text", RICHEST_FIRST) for key, own in matches.items()}
    recordings = {key: found for key, own in matches.items() if (found := _ranked(parent, own, "audio", SUFFIXES))}
    only_recording = next(iter(recordings.values())) if len(recordings) == 1 else ()
    corrections = {source: finder.find(source) for own in sources.values() for source in own}
    orphans = _orphans(copies, corrections)
    for key in dict.fromkeys([*(key for key, own in sources.items() if own), *orphans]):
        name = matches[key][0]["name"] if key in matches else _recording_name(orphans[key][0])
        own_corrections = {source: corrections[source] for source in sources.get(key, ())}
        group = _with_corrections((inside / name).as_posix(), parent, own_corrections, orphans.get(key, []), finder)
        yield group._replace(recordings=recordings.get(key, only_recording))


def _is_listed(parent: Path, name: str) -> bool:
    if name.startswith("."):
        return False
    if kind := kind_by_name(name):
        return kind is FileKind.TABLE and not is_vocabulary(parent / name)
    if not name.lower().endswith(_SELDOM_TRANSCRIPTS):
        return True
    from inspector.backend.formats.registry import starts_as_transcript  # slow to import

    return starts_as_transcript(parent / name)


def _ranked(parent: Path, matches: list[re.Match[str]], kind: str, order: tuple[str, ...]) -> tuple[Path, ...]:
    ranked = sorted((order.index(each[kind].lower()), each[0]) for each in matches if each[kind])
    return tuple(parent / name for _, name in ranked)


def _orphans(copies: list[Copy], corrections: dict[Path, Found]) -> dict[str, list[Copy]]:
    """The review files whose source is not in the folder, by recording, and the plainest name first."""
    claimed = {copy for found in corrections.values() for copy in found.copies}
    keys: dict[Path, str] = {}  # so that the copies of one source stay together, whatever they are named
    orphans: dict[str, list[Copy]] = {}
    for copy in sorted(copies, key=lambda each: len(each.path.name)):
        if copy not in claimed and not copy.is_journal and not copy.path.name.startswith("."):
            key = keys.setdefault(copy.source_path or copy.path, name_key(_recording_name(copy)))
            orphans.setdefault(key, []).append(copy)
    return orphans


def _recording_name(review: Copy) -> str:
    match = _REVIEW_STEM.fullmatch(stem_of_copy(review.path.name) or "")
    return match["name"] if match else review.path.name


def _with_corrections(name: str, parent: Path, found: dict[Path, Found], orphans: list[Copy], finder: Finder) -> Group:
    def as_listed(copy: Copy) -> Path:
        return parent / copy.path.name if copy.path.parent == absolute(parent) else copy.path

    # A damaged review file does not say which of the sources is its own, so one that does say comes first.
    surely = [source for source, own in found.items() if own.unreachable or any(copy.origin for copy in own.copies)]
    if orphans and not surely:
        path = as_listed(orphans[0])
        chosen = finder.find(orphans[0].source_path or path)
        used = list(dict.fromkeys([orphans[0], *chosen.copies]))
    else:
        path = (surely or [source for source, own in found.items() if own.copies] or list(found))[0]
        chosen = found[path]
        used = list(chosen.copies)
    every = dict.fromkeys([*(copy for own in found.values() for copy in own.copies), *orphans])
    unused = [copy for copy in every if copy not in used and not copy.is_journal]
    return Group(
        name,
        path,
        tuple(found),
        reviews=tuple(map(as_listed, used)),
        unused_reviews=tuple(map(as_listed, unused)),
        places=(chosen.current, *chosen.unreachable),
    )

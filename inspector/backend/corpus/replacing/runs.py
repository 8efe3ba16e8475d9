"""What each run of a replacement has changed, kept in the data folder so that it can be undone after a restart.

A run is a folder. It has a record for each transcript, which reaches the disk before the transcript is changed and is
removed once the change has been taken back. So a crash at any moment leaves nothing changed that has no record.
"""

import os
import shutil
import uuid
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import fingerprint, sync_folder, writing_to
from inspector.backend.corrections.entries import Change, Corrections, Entries, Row
from inspector.backend.storage.catalogue import absolute
from inspector.backend.storage.places import key_of
from inspector.backend.storage.records import read_record, write_record
from inspector.backend.storage.store import Store

MOST_RUNS = 100
_HEAD = "run.json"
T = TypeVar("T")


class Record(msgspec.Struct, frozen=True):
    """What a run has done to one transcript."""

    review: str  # the review file that it went to
    original_digest: str
    before: dict[Row, Entries]  # all its corrections, so that later splits and joins can be followed
    changed: dict[Row, Entries | None]
    count: int

    def corrections_before(self) -> Corrections:
        return Corrections(dict(self.before))

    def corrections_after(self) -> Corrections:
        corrections = self.corrections_before()
        corrections.update(Change(self.changed))
        return corrections


class _Head(msgspec.Struct):
    title: str
    names: dict[str, str]  # of the transcripts that it set out to change, by their source's absolute path


class Run(NamedTuple):
    """One replacement, and the transcripts of it that are in question."""

    folder: Path
    title: str
    names: dict[Path, str]  # by their source

    def write(self, source: Path, record: Record) -> None:
        write_record(self._place(source), record)

    def read(self, source: Path) -> Record:
        return _read(self._place(source), Record)

    def forget(self, source: Path) -> None:
        with writing_to(self.folder):
            self._place(source).unlink(missing_ok=True)
        sync_folder(self.folder)

    def _place(self, source: Path) -> Path:
        return self.folder / _record_name(source)


def begin_run(store: Store, title: str, names: dict[Path, str]) -> Run:
    """A new run, for which the oldest may have to go."""
    earlier = _folders(store)
    number = _number(earlier[0]) + 1 if earlier else 1  # and not the time, since clocks get set back
    folder = _home(store) / f"{number:06}-{uuid.uuid4().hex[:8]}"
    write_record(folder / _HEAD, _Head(title, {str(source): name for source, name in names.items()}))
    sync_folder(folder.parent)
    for old in earlier[MOST_RUNS - 1 :]:
        shutil.rmtree(old, ignore_errors=True)
    return Run(folder, title, names)


def last_run(store: Store, paths: Iterable[Path]) -> Run | None:
    """The latest run that has changes to undo in any of these sources or folders, with only those transcripts."""
    real_folder = cache(os.path.realpath)

    def real(path: str) -> str:
        """The same by whichever link its folder was reached. Texts, since there may be a hundred thousand."""
        folder, name = os.path.split(path)
        return os.path.join(real_folder(folder), name, "")  # noqa: PTH118

    places = tuple(real(each) for path in paths for each in (str(absolute(path)), os.path.realpath(path)))
    for folder in _folders(store):
        with suppress(InspectorError):  # with no head, it was stopped before it changed anything
            head = _read(folder / _HEAD, _Head)
            run = _with_records(folder, head, [source for source in head.names if real(source).startswith(places)])
            if run.names:
                return run
    return None


def reloaded(run: Run) -> Run:
    """The run with all the transcripts in which it still has changes to undo, wherever they are."""
    head = _read(run.folder / _HEAD, _Head)
    return _with_records(run.folder, head, head.names)


def _with_records(folder: Path, head: _Head, sources: Iterable[str]) -> Run:
    """The run with those of these transcripts that have a record."""
    recorded = (source for source in sources if fingerprint(folder / _record_name(Path(source))))
    return Run(folder, head.title, {Path(source): head.names[source] for source in recorded})


def _home(store: Store) -> Path:
    return absolute(store.folder / "replacements")


def _folders(store: Store) -> list[Path]:
    """The latest first."""
    with suppress(OSError):
        return sorted(_home(store).glob("[0-9]" * 6 + "-*"), reverse=True)
    return []


def _number(folder: Path) -> int:
    return int(folder.name.partition("-")[0])


def _record_name(source: Path) -> str:
    return f"{key_of(source)}.json"


def _read(path: Path, kind: type[T]) -> T:
    if (record := read_record(path, kind)) is None:
        raise InspectorError(f"The record of the replacement, {path}, is missing or damaged.")
    return record

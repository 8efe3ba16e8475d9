"""Exporting so that the review remembers what it sent."""

import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.entries import Export, Snapshot
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import Format, export
from inspector.backend.sharing.outside_changes import unmerged_changes
from inspector.backend.sharing.reading_back import read_back
from inspector.backend.sharing.work import Work
from inspector.backend.storage.catalogue import absolute


class Sent(NamedTuple):
    """An export that has been written."""

    repairs: list[str]
    export: Export | None  # for the writer to remember; None if the file cannot be read back


def send(work: Work, path: Path, format: Format, options: ExportOptions, overwrite: bool = False) -> Sent:
    """Write an export. Without `overwrite` it replaces only an earlier one that has no changes left to merge."""
    if not overwrite:
        if change := unmerged_changes(work, path):
            first = "Merge it first, choose" if change.can_merge else "Choose"
            raise InspectorError(f"{change.sentence} {first} another name, or allow overwriting (--overwrite).")
        overwrite = work.exported_to(path) is not None
    repairs = export(work.transcript, path, format, options, overwrite)
    try:
        held = read_back(work, path).export
    except InspectorError:
        return Sent(repairs, None)
    usual = vars(ExportOptions())
    record = replace(
        held,
        id=uuid.uuid4().hex[:16],
        path=str(absolute(path)),
        revision=next((each.id for each in reversed(work.memory.history.revisions)), None),
        saved=datetime.now(UTC).isoformat(timespec="microseconds"),
        options={name: value for name, value in vars(options).items() if value != usual[name]},
        corrections=Snapshot.of(work.corrections),
    )
    return Sent(repairs, record)

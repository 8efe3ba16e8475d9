"""Exporting so that the review remembers what it sent."""

import os
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import Export, Snapshot
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import Format, export
from inspector.backend.sharing.outside_changes import unmerged_changes
from inspector.backend.sharing.reading_back import read_back
from inspector.backend.sharing.work import Work
from inspector.backend.storage.catalogue import absolute
from inspector.backend.storage.review import OpenReview
from inspector.backend.transcript.model import Transcript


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


def export_saved(
    review: OpenReview | None,
    transcript: Transcript,
    path: Path,
    format: Format,
    options: ExportOptions,
    overwrite: bool,
) -> list[str]:
    """For a batch: export a review's transcript, and have its review file remember that if it can do so unnoticed."""
    if review is None or not isinstance(transcript, Corrected) or not _can_remember(review):
        return export(transcript, path, format, options, overwrite)
    writer = review.writer()
    sent = send(Work.of(review.document, writer)._replace(transcript=transcript), path, format, options, overwrite)
    if sent.export:
        writer.remember(sent.export)
        try:
            writer.save(compact=True)
        except InspectorError as error:
            return [*sent.repairs, f"The review file cannot remember this export. {error}"]
    return sent.repairs


def _can_remember(review: OpenReview) -> bool:
    """No review file is made or moved for this, and one of version 1 stays so that its release can still open it."""
    saved = review.saved
    revisions = saved.history.revisions
    is_version_2 = not revisions or revisions[-1].undo is not None
    return saved.has_file and is_version_2 and all(os.access(each, os.W_OK) for each in (saved.path, saved.path.parent))

"""Exporting so that the review remembers what it sent."""

import dataclasses
import os
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from inspector.backend.base.errors import InspectorError, OverwriteNeededError
from inspector.backend.base.files import write_atomically
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import Export, Snapshot
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.project_eaf import ProjectEaf, read_project_eaf
from inspector.backend.export.registry import FORMATS, Format, check_target, export
from inspector.backend.sharing.added_tiers import projects_part, tier_names_in
from inspector.backend.sharing.outside_changes import unmerged_changes
from inspector.backend.sharing.reading_back import read_back
from inspector.backend.sharing.unread import as_read, left_unread
from inspector.backend.sharing.updating import updated_export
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
            raise OverwriteNeededError(f"{change.sentence} {first} another name, or allow overwriting.")
        earlier = work.exported_to(path)
        overwrite = earlier is not None and (not earlier.added_tiers or _adds_again(earlier, path, options))
    repairs, like = _write(work, path, format, options, overwrite)
    try:
        unread = None if like else left_unread(work, path, format)
        held = unread or read_back(work, path, like).export
    except InspectorError:
        return Sent(repairs, None)
    record = replace(
        held,
        id=uuid.uuid4().hex[:16],
        path=str(absolute(path)),
        revision=next((each.id for each in reversed(work.memory.history.revisions)), None),
        saved=datetime.now(UTC).isoformat(timespec="microseconds"),
        options=like.options if like else _chosen(options),
        corrections=Snapshot.of(work.corrections),
    )
    return Sent(repairs, record)


def _write(
    work: Work, path: Path, format: Format, options: ExportOptions, overwrite: bool
) -> tuple[list[str], Export | None]:
    """Write the file, keeping a project's own work in it. Returns the repairs, and how it is to be read back."""
    check_target(work.transcript, path, format, options, overwrite)
    last = work.last_seen_at(path) if format == FORMATS["eaf"] else None
    if last and (last.added_tiers or work.transcript.outside_tiers) and (file := _readable(path)):
        if last.added_tiers and _adds_again(last, path, options):
            chosen = _chosen(options) | {"add_to": last.options.get("add_to")}
            with projects_part(file, last) as part:
                repairs, like = _add(work, path, dataclasses.replace(options, add_to=str(part)))
            kept = f"Only the tiers that were added before are replaced. The rest of {path.name} is as it was."
            return [kept, *repairs], replace(like, options=chosen)
        last = as_read(work, last)
        if last and (updated := updated_export(work, path, last, options)):
            repairs = [f"{path.name} keeps its tiers as they were left in ELAN, and takes the corrections since."]
            write_atomically(path, format.write(updated, path, ExportOptions(), repairs))
            return repairs, last
    if options.add_to:
        return _add(work, path, options)
    return export(work.transcript, path, format, options, overwrite), None


def _add(work: Work, path: Path, options: ExportOptions) -> tuple[list[str], Export]:
    before = tier_names_in(Path(options.add_to or ""))
    repairs = export(work.transcript, path, FORMATS["eaf"], options, overwrite=True)
    added = tuple(name for name in tier_names_in(path) if name not in before)
    return repairs, Export("", "eaf", "", options=_chosen(options), added_tiers=added, project_tiers=before)


def _adds_again(last: Export, path: Path, options: ExportOptions) -> bool:
    """Whether the options name no other file to start from than the last time, or than the file itself."""
    names = (path.name, Path(last.options.get("add_to") or "").name)
    return not options.template and (not options.add_to or Path(options.add_to).name in names)


def _readable(path: Path) -> ProjectEaf | None:
    try:
        return read_project_eaf(path)
    except InspectorError:
        return None


def _chosen(options: ExportOptions) -> dict[str, Any]:
    """The options that are not the usual ones."""
    usual = vars(ExportOptions())
    return {name: value for name, value in vars(options).items() if value != usual[name]}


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

"""Exporting a whole corpus."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from inspector.backend.base import progress
from inspector.backend.corpus.members import Corpus, Member, finder_for, open_member, with_chosen_recording
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import Exported, Format, export_files
from inspector.backend.sharing.sending import export_saved
from inspector.backend.storage.review import OpenReview
from inspector.backend.transcript.model import Transcript


def exported(
    corpus: Corpus, folder: Path, format: Format, options: ExportOptions, overwrite: bool = False
) -> Iterator[Exported]:
    """Into subfolders like the corpus's own. None of its files is ever replaced."""
    members: dict[Path, dict[Path, Member]] = {}
    for member in corpus.members:
        members.setdefault(member.request.path.parent, {})[member.request.path] = member
    places = {member.request.path: at for at, member in enumerate(corpus.members)}
    tell = progress.reporter()
    finder = finder_for(corpus.members)
    warnings: dict[Path, list[str]] = {}
    review: OpenReview | None = None  # the one that was last read

    def reading(path: Path) -> Transcript:
        nonlocal review
        tell("Exporting the corpus", places[path] / len(places))
        member = members[path.parent][path]
        review = open_member(member, finder)
        warnings[path] = review.warnings()
        return with_chosen_recording(member, review.transcript)

    def writing(*arguments: Any) -> list[str]:
        return export_saved(review, *arguments)

    for parent, own in members.items():
        kept = [path for member in own.values() for path in member.group.files]
        target = folder / parent.relative_to(corpus.folder)
        with progress.listening(lambda *_: None):
            done = list(export_files(list(own), reading, target, format, options, overwrite, kept, writing))
        yield from (each._replace(warnings=tuple(warnings.get(each.source, ()))) for each in done)


def export_corpus(corpus: Corpus, folder: Path, format: Format, options: ExportOptions) -> list[Exported]:
    return list(exported(corpus, folder, format, options))

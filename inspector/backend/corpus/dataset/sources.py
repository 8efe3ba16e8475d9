"""The transcripts that a dataset is made from."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from inspector.backend.corpus.dataset.report import REPORT_NAME
from inspector.backend.corpus.listing import Group
from inspector.backend.corpus.members import Corpus, Member, open_corpus, open_member, with_chosen_recording
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.export.registry import naming_recording
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.store import Finder


class Opened(NamedTuple):
    """A transcript with its corrections, and what must be said of those, such as that there are other copies."""

    transcript: Corrected
    warnings: list[str]


class Source(NamedTuple):
    """One transcript: on the disk, or open in the window."""

    name: str
    content: Member | Opened
    audio: Path | None = None  # its recording, if the user has named it
    corpus_folder: Path | None = None

    def opened(self, finder: Finder | None) -> Opened:
        content = self.content
        if isinstance(content, Member):
            review = open_member(content, finder)
            content = Opened(with_chosen_recording(content, review.transcript), review.warnings())
        return content._replace(transcript=naming_recording(content.transcript, self.audio))


def sources_at(requests: Iterable[OpenRequest]) -> list[Source]:
    """Those of files and folders. A file comes with its corrections, since the marks are among them."""
    sources: list[Source] = []
    for request in requests:
        path = request.path
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
            folder_request = replace(request, choice=request.choice.for_many())
            sources += sources_of(open_corpus(folder_request))
        else:
            sources.append(Source(path.name, Member(Group(path.stem, path, (path,)), request, "")))
    return sources


def sources_of(corpus: Corpus) -> Iterator[Source]:
    """Those of a corpus, less the manifests of any dataset that was written into it."""
    for member in corpus.members:
        path = member.request.path
        if not any(os.path.lexists(folder / REPORT_NAME) for folder in path.parents[:2]):
            name = Path(member.group.name).with_name(path.name).as_posix()
            yield Source(name, member, corpus_folder=corpus.folder)

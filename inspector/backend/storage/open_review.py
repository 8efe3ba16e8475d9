"""Opening a file together with the corrections that were made to it before."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.storage.open_transcript import is_review, open_transcript
from inspector.backend.storage.review_file import locations
from inspector.backend.storage.review_file.load import (
    Saved,
    fingerprint,
    read_first_journal,
    read_original,
    read_saved,
    with_corrections,
)
from inspector.backend.storage.review_file.original_columns import original_digest
from inspector.backend.storage.review_file.schema import Origin, link_to
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.transcript.model import Transcript


@dataclass(frozen=True)
class OpenRequest:
    path: Path
    tokenizer: TokenizerSpec | None = None
    encoding: str | None = None
    tier: str | tuple[str, ...] | None = None
    spare: Path = field(default_factory=locations.spare_folder)
    kept_at: Path | None = None  # where the user once chose to keep this file's corrections
    exactly: bool = False  # only corrections to this very content and tier will do


@dataclass(frozen=True)
class Work:
    transcript: Corrected
    saved: Saved
    shape: str
    source_changed: bool = False
    others: tuple[Path, ...] = ()  # further review files of the same source
    problems: tuple[str, ...] = ()


def resume(request: OpenRequest) -> Work:
    if is_review(request.path):
        return _from_review(request, *read_saved(request.path))
    before = _review_files(request)
    work = _with_reviews(request)
    # The first journal may become a review file while the source is read, and then neither is seen.
    return work if work.transcript.is_touched or before == _review_files(request) else _with_reviews(request)


def _review_files(request: OpenRequest) -> list[object]:
    folders = request.path.parent, request.spare
    return [fingerprint(path) for folder in folders for path in locations.taken_places(request.path, folder)]


def _with_reviews(request: OpenRequest) -> Work:
    reviews, problems = locations.find_reviews(request.path, request.spare, request.kept_at)
    fresh = _from_source(request, problems) if request.exactly else None
    others = [saved.path for saved, _ in reviews]
    for saved, original in reviews:
        saved.source = saved.source if saved.source_path == request.path else _renamed(saved, request.path)
        try:
            work = _from_review(request, saved, original)
        except InspectorError as error:
            problems.append(str(error))
            others.remove(saved.path)
            continue
        if not fresh or (work.shape == fresh.shape and not work.source_changed):
            others.remove(saved.path)
            return replace(work, others=tuple(others), problems=(*problems, *work.problems))
    return replace(fresh or _from_source(request, problems), others=tuple(others))


def _renamed(saved: Saved, source: Path) -> Origin:
    return msgspec.structs.replace(saved.source, path=link_to(source, saved.path.parent))


def _read(request: OpenRequest) -> Transcript:
    tokenizer = request.tokenizer.load() if request.tokenizer else None
    return open_transcript(request.path, tokenizer, request.encoding, request.tier)


def _from_source(request: OpenRequest, problems: list[str]) -> Work:
    source = request.path
    original = _read(request)
    shape = original_digest(original)
    digest = locations.digest_of(source)
    home = locations.home_of(source, request.spare)

    def origin(place: Path) -> Origin:
        return Origin(link_to(source, place.parent), digest, request.tier, request.encoding)

    for place in (each for folder in (home, request.spare) for each in locations.taken_places(source, folder)):
        try:
            if not fingerprint(place) and (saved := read_first_journal(place, origin(place), shape)).journal:
                return Work(with_corrections(original, saved), saved, shape, problems=tuple(problems))
        except InspectorError as error:
            problems.append(str(error))
    place = locations.free_place(source, home)
    return Work(Corrected.untouched(original), Saved(place, shape, origin(place)), shape, problems=tuple(problems))


def _from_review(request: OpenRequest, saved: Saved, encoded: msgspec.Raw) -> Work:
    original = read_original(saved, encoded)
    source = saved.source_path
    shape = original_digest(original)
    problems: list[str] = []
    try:
        is_there = True
        changed = locations.digest_of(source) != saved.source.sha256
    except InspectorError:
        is_there = changed = False
    # The corrections may have been made offline, before the tokens could be read.
    if request.tokenizer or (original.choice and original.choice.problem):
        again = replace(request, path=source, encoding=saved.source.encoding, tier=saved.source.tier)
        if is_there and not changed and original_digest(reread := _read(again)) == shape:
            original = reread
        elif request.tokenizer:
            problems.append(
                "That tokenizer was not used: the corrections belong to the words as they were first read, "
                + (
                    "and it would cut them differently."
                    if is_there and not changed
                    else f"and {source.name} is gone or changed."
                )
            )
    transcript = with_corrections(original, saved)
    transcript = transcript if is_there else replace(transcript, path=saved.path)
    return Work(transcript, saved, shape, changed, problems=tuple(problems))

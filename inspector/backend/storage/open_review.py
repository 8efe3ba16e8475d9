"""Opening a source together with the corrections that were made to it before."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import fingerprint
from inspector.backend.corrections.document import Document
from inspector.backend.storage.catalogue import SourceId, absolute, copy_at
from inspector.backend.storage.choice import Copies, begins_at_original
from inspector.backend.storage.read_source import read_source, reading
from inspector.backend.storage.review import OpenReview, Standing
from inspector.backend.storage.review_file import names
from inspector.backend.storage.review_file.history import contains
from inspector.backend.storage.review_file.journal import Journal, read_journal
from inspector.backend.storage.review_file.load import read_original, read_saved, with_corrections
from inspector.backend.storage.review_file.original_columns import original_digest
from inspector.backend.storage.review_file.saved import Fingerprints, SavedReview
from inspector.backend.storage.review_file.schema import JournalHead, Origin
from inspector.backend.storage.store import Finder, Found, Store
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.transcript.model import Transcript


@dataclass(frozen=True)
class OpenRequest:
    """What to open, and how to read it."""

    path: Path  # a source, whose corrections are looked for, or one copy of them
    tokenizer: TokenizerSpec | Tokenizer | None = None
    encoding: str | None = None
    tier: str | tuple[str, ...] | None = None
    store: Store = field(default_factory=Store)
    exactly: bool = False  # only corrections to this very content and tier will do
    author: str | None = None  # of the corrections that will be made


def open_review(request: OpenRequest, finder: Finder | None = None) -> OpenReview:
    """The file with its corrections, ready for more. A batch passes one finder for all its files."""
    if names.is_review(request.path):
        return reading(request.path, lambda: open_as_saved(request, finder, may_read_source=True))
    found = (finder or request.store.finder()).find(request.path)
    review = _from_best_copy(request, found)
    if review.saved.has_file:
        return review
    # Another window may have made the first review file while we read the source.
    usual = request.path.with_name(next(names.names_for(request.path)))
    if fingerprint(usual) and (later := request.store.finder().find(request.path)).copies != found.copies:
        return _from_best_copy(request, later)
    return review


def open_as_saved(request: OpenRequest, finder: Finder | None = None, may_read_source: bool = False) -> OpenReview:
    """Just the review file that is named, even if the source has a later one."""
    if names.is_journal_name(request.path):
        return _from_journal(request)
    saved = read_saved(request.path)
    copies = Copies((finder or request.store.finder()).find(saved.source_path), request.store, saved)
    review = _from_copy(request, saved, copies, may_read_source)
    best = next(copies.best_first(), saved)
    if best is not saved:
        is_outdated = contains(best.history.ancestry, saved.history.ancestry) or review.standing.source_changed
        review.standing = replace(review.standing, is_preferred=False, can_be_preferred=not is_outdated)
    return review


def _from_best_copy(request: OpenRequest, found: Found) -> OpenReview:
    copies = reading(request.path, lambda: Copies(found, request.store))
    fresh = _read(request) if request.exactly else None
    for saved in copies.best_first():
        if fresh and saved.source.sha256 != found.source.sha256:
            continue
        try:
            review = _from_copy(request, saved, copies, may_read_source=True)
        except InspectorError as error:
            copies.refuse(saved, error)
            continue
        if not fresh or original_digest(review.transcript.original) == original_digest(fresh):
            return review
    return _from_source(request, fresh or _read(request), copies)


def _read(request: OpenRequest) -> Transcript:
    tokenizer = request.tokenizer.load() if isinstance(request.tokenizer, TokenizerSpec) else request.tokenizer
    return read_source(request.path, tokenizer, request.encoding, request.tier)


def _from_copy(request: OpenRequest, saved: SavedReview, copies: Copies, may_read_source: bool) -> OpenReview:
    source = copies.found.source
    if absolute(saved.source_path) != source.path:  # it was renamed or moved
        saved.source = structs.replace(saved.source, path=names.link_to(source.path, saved.path.parent))
    original = read_original(saved)
    is_there = source.sha256 is not None
    has_changed = is_there and source.sha256 != saved.source.sha256
    problems = []
    # The corrections may have been made offline, before the tokens could be read.
    if may_read_source and (request.tokenizer or (original.choice and original.choice.problem)):
        if is_there and not has_changed and (reread := _read_again(request, saved, original)):
            original = reread
            saved.original = None
        elif request.tokenizer:
            cause = "it would cut them differently"
            if has_changed or not is_there:
                cause = f"{source.path.name} is gone or changed"
            problems.append(
                "That tokenizer was not used: the corrections belong to the words as they were first read, "
                f"and {cause}."
            )
    transcript = with_corrections(original, saved)
    if not is_there:
        transcript = replace(transcript, path=saved.path)
    standing = replace(_standing(saved, copies, problems), source_changed=has_changed)
    if is_there and not has_changed:
        saved.source = structs.replace(saved.source, size=source.size)
    return OpenReview(Document(transcript, saved.corrections, request.author), saved, request.store, standing)


def _read_again(request: OpenRequest, saved: SavedReview, stored: Transcript) -> Transcript | None:
    """The source with its tokens, if that reading has the same words."""
    again = _read(replace(request, path=saved.source_path, encoding=saved.source.encoding, tier=saved.source.tier))
    if original_digest(again) != original_digest(stored):
        return None
    return replace(again, remarks=stored.remarks, source_note_tiers=stored.source_note_tiers)


def _from_source(request: OpenRequest, original: Transcript, copies: Copies) -> OpenReview:
    """Where there is no review file yet, a kill may still have left the first corrections in its journal."""
    source = copies.found.source
    digest = original_digest(original)
    for journal in sorted(copies.journals, key=lambda each: each.path.with_suffix(".json") != copies.found.current):
        if begins_at_original(journal, digest) and _awaits_its_file(journal):
            try:
                return _continuing(request, original, journal, copies)
            except InspectorError as error:
                copies.problems.append(str(error))
    saved = _empty_place(request, source, request.store.new_place(request.path))
    document = Document(with_corrections(original, saved), saved.corrections, request.author)
    return OpenReview(document, saved, request.store, _standing(saved, copies))


def _awaits_its_file(journal: Journal) -> bool:
    review = journal.path.with_suffix(".json")
    return names.is_review_name(review) and not fingerprint(review)


def _continuing(request: OpenRequest, original: Transcript, journal: Journal, copies: Copies) -> OpenReview:
    saved = _empty_place(request, copies.found.source, journal.path.with_suffix(".json"))
    journal.replay(saved)
    if not isinstance(journal.head, JournalHead):
        saved.history.record_unknown(saved.corrections)
        original = replace(original, remarks={}, source_note_tiers=())  # version 1 corrected a source without them
    saved.disk.ancestry = saved.history.ancestry
    saved.disk.seen = Fingerprints(None, journal.seen)
    document = Document(with_corrections(original, saved), saved.corrections, request.author)
    return OpenReview(document, saved, request.store, _standing(saved, copies))


def _from_journal(request: OpenRequest) -> OpenReview:
    """Only the corrections in one journal, on the recogniser's text. Further ones go to a review file of their own."""
    journal = read_journal(request.path)
    if not journal:
        raise InspectorError(f"{request.path.name} is missing or empty, so it holds no corrections.")
    origin = journal.head.source if isinstance(journal.head, JournalHead) else _origin_beside(request.path)
    source = SourceId.of(names.followed(origin.path, request.path.parent))
    if source.sha256 != origin.sha256:
        raise InspectorError(f"{request.path.name} corrects {source.path.name}, which is gone or has changed.")
    request = replace(request, path=source.path, encoding=origin.encoding, tier=origin.tier)
    saved = _empty_place(request, source, request.store.new_place(source.path))
    saved.corrections.update(journal.change())
    noted = (tier for entries in saved.corrections.slots.values() for entry in entries for tier, _ in entry.notes)
    saved.corrections.tiers = tuple(dict.fromkeys((*saved.corrections.tiers, *noted)))
    saved.history.record_unknown(saved.corrections)
    saved.disk.needs_rewrite = True
    saved.disk.ancestry = saved.history.ancestry
    document = Document(with_corrections(_read(request), saved), saved.corrections, request.author)
    standing = _standing(saved, Copies(request.store.finder().find(source.path), request.store))
    return OpenReview(document, saved, request.store, standing)


def _origin_beside(journal: Path) -> Origin:
    """A journal of version 1 does not name its source, but its review file does."""
    review = copy_at(journal.with_name(f"{names.stem_of_copy(journal.name)}{names.SUFFIX}"))
    if not review or not review.origin:
        raise InspectorError(f"{journal.name} does not say which file it corrects. Open that file.")
    return review.origin


def _empty_place(request: OpenRequest, source: SourceId, place: Path) -> SavedReview:
    link = names.link_to(source.path, place.parent)
    return SavedReview(place, Origin(link, source.sha256 or "", request.tier, request.encoding, source.size))


def _standing(saved: SavedReview, copies: Copies, problems: list[str] | None = None) -> Standing:
    return Standing(
        others=copies.other_than(saved),
        unreachable=copies.found.unreachable,
        problems=(*copies.problems, *(problems or ())),
        has_rivals=len(copies.reviews) > 1 or copies.found.current is not None,
    )

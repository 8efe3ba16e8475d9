"""Opening a source together with the corrections that were made to it before."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from msgspec import structs

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import fingerprint
from inspector.backend.corrections.document import Document
from inspector.backend.formats.edition import EDITION
from inspector.backend.storage.catalogue import Copy, SourceId, absolute, copy_at, source_of
from inspector.backend.storage.choice import Copies, begins_at_original
from inspector.backend.storage.chosen_reading import Reading, read_as_chosen, reads_alike, speech_tier_names
from inspector.backend.storage.read_source import reading
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.storage.renewal import renewal_of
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
from inspector.backend.transcript.build.retokenize import with_cut_tokens
from inspector.backend.transcript.model import Transcript


@dataclass(frozen=True)
class OpenRequest:
    """What to open, and how to read it."""

    path: Path  # a source, whose corrections are looked for, or one copy of them
    tokenizer: TokenizerSpec | Tokenizer | None = None
    choice: ReadingChoice = NO_CHOICE  # it is an error if the source cannot be read so
    preferred: ReadingChoice = NO_CHOICE  # gives way where it does not fit, as remembered choices do
    store: Store = field(default_factory=Store)
    exactly: bool = False  # only corrections to this very content will do
    author: str | None = None  # of the corrections that will be made


def open_review(request: OpenRequest, finder: Finder | None = None) -> OpenReview:
    """The file with its corrections, ready for more. A batch passes one finder for all its files."""
    if names.is_review(request.path):
        return reading(request.path, lambda: open_as_saved(request, finder, may_read_source=True))
    finder = finder or request.store.finder()
    request = replace(request, preferred=request.preferred.over(finder.choices.of(request.path)))
    found = finder.find(request.path)
    review = _from_best_copy(request, found)
    if review.saved.has_file:
        return review
    # Another window may have made the first review file while we read the source.
    usual = request.path.with_name(next(names.names_for(request.path)))
    if fingerprint(usual) and (later := request.store.finder().find(request.path)).copies != found.copies:
        return _from_best_copy(request, later)
    return review


def open_and_remember(request: OpenRequest) -> OpenReview:
    """For the window, where a choice that the file can be read with holds from then on."""
    review = open_review(request)
    if request.choice and not names.is_review(request.path):
        try:
            request.store.choices().choose_for_file(request.path, request.choice)
        except InspectorError as error:
            problem = f"This way of reading {request.path.name} cannot be remembered. {error}"
            review.standing = replace(review.standing, unmet=(*review.standing.unmet, problem))
    return review


def open_as_saved(request: OpenRequest, finder: Finder | None = None, may_read_source: bool = False) -> OpenReview:
    """Just the review file that is named, even if the source has a later one."""
    if names.is_journal_name(request.path):
        return _from_journal(request)
    saved = read_saved(request.path)
    finder = finder or request.store.finder()
    copies = Copies(finder.find(saved.source_path), request.store, saved)
    review = _from_copy(request, saved, copies, may_read_source)
    best = next(copies.best_first(), saved)
    if may_read_source:
        _compare_editions(review, copies.found.source)
        if finder.choices.of(saved.source_path):
            best = _opened_with_source(request, saved, finder)
    if best is not saved:
        is_outdated = contains(best.history.ancestry, saved.history.ancestry) or review.standing.source_changed
        review.standing = replace(review.standing, is_preferred=False, can_be_preferred=not is_outdated)
    return review


def _opened_with_source(request: OpenRequest, saved: SavedReview, finder: Finder) -> SavedReview:
    """The corrections that the source opens with: these, others, or a place that is still empty."""
    try:
        used = open_review(OpenRequest(saved.source_path, store=request.store), finder).saved
    except InspectorError:
        return saved
    return saved if absolute(used.path) == absolute(saved.path) else used


def _from_best_copy(request: OpenRequest, found: Found) -> OpenReview:
    copies = reading(request.path, lambda: Copies(found, request.store))
    read_afresh = cache(partial(_read, request))
    for saved in copies.best_first():
        if request.exactly and saved.source.sha256 != found.source.sha256:
            continue
        try:
            review = _from_copy(request, saved, copies, may_read_source=True)
        except InspectorError as error:
            copies.refuse(saved, error)
            continue
        if _was_read_as_chosen(request, review) or _reads_as_chosen(request, review, read_afresh):
            _compare_editions(review, found.source)
            return review
    return _from_source(request, read_afresh(), copies)


def _was_read_as_chosen(request: OpenRequest, review: OpenReview) -> bool:
    """Whether the review file itself says so, which spares reading the source."""
    wanted = request.choice.over(request.preferred)
    used = review.choice
    format = wanted.shared_format if wanted.format is None else wanted.format
    return (
        format in (None, used.format)
        and (wanted.tier in (None, used.tier) or not review.transcript.tiers)
        and (wanted.encoding in (None, used.encoding) or not used.encoding)  # what read as UTF-8 is UTF-8
        and (wanted.edition or 0) <= review.saved.source.edition
    )


def _reads_as_chosen(request: OpenRequest, review: OpenReview, read_afresh: Callable[[], Reading]) -> bool:
    """Whether the choice comes to the very text that was corrected. If so, the review takes that choice as its own."""
    try:
        fresh = read_afresh()
    except InspectorError:
        if request.choice:
            raise
        return True  # there is no other text to show
    stored = review.transcript.original
    if not reads_alike(stored, fresh.transcript) or speech_tier_names(stored) != speech_tier_names(fresh.transcript):
        return False
    if not review.standing.source_changed:
        review.saved.source = _read_with(review.saved.source, fresh.choice)
    review.standing = replace(review.standing, unmet=fresh.unmet)
    return True


def _compare_editions(review: OpenReview, source: SourceId) -> None:
    """Note it if today's readers would read the source differently. If not, the next saving spares us asking again."""
    saved = review.saved
    if saved.source.edition >= EDITION or source.sha256 != saved.source.sha256:
        return
    renewal = renewal_of(source.path, saved.source, review.transcript.original)
    if renewal.is_same:
        saved.source = structs.replace(saved.source, edition=EDITION)
    review.standing = replace(review.standing, renewal=renewal)


def _read(request: OpenRequest) -> Reading:
    return read_as_chosen(request.path, _tokenizer(request), request.choice, request.preferred)


def _tokenizer(request: OpenRequest) -> Tokenizer | None:
    return request.tokenizer.load() if isinstance(request.tokenizer, TokenizerSpec) else request.tokenizer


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
    if original.logits:
        seen = source.seen if is_there and not has_changed else None
        original = replace(original, logits=original.logits._replace(path=source.path, seen=seen))
    transcript = with_corrections(original, saved)
    if not is_there:
        transcript = replace(transcript, path=saved.path)
    standing = replace(_standing(saved, copies, problems), source_changed=has_changed)
    if is_there and not has_changed:
        saved.source = structs.replace(saved.source, size=source.size)
    return OpenReview(Document(transcript, saved.corrections, request.author), saved, request.store, standing)


def _read_again(request: OpenRequest, saved: SavedReview, stored: Transcript) -> Transcript | None:
    """The source with its tokens, if that reading has the same words."""
    tokenizer = _tokenizer(request)
    try:
        again = read_as_chosen(saved.source_path, tokenizer, ReadingChoice.recorded_in(saved.source)).transcript
    except InspectorError:
        if saved.source.edition < EDITION:  # a file that we now refuse must still open with its corrections
            return None
        raise
    if original_digest(again) == original_digest(stored) and again.speakers == stored.speakers:
        return replace(again, remarks=stored.remarks, source_note_tiers=stored.source_note_tiers)
    if tokenizer and not again.has_own_tokens and reads_alike(stored, again):  # only our estimates have changed
        return with_cut_tokens(stored, tokenizer)
    return None


def _from_source(request: OpenRequest, fresh: Reading, copies: Copies) -> OpenReview:
    """Where there is no review file yet, a kill may still have left the first corrections in its journal."""
    source = copies.found.source
    digest = original_digest(fresh.transcript)
    for journal in sorted(copies.journals, key=lambda each: each.path.with_suffix(".json") != copies.found.current):
        if begins_at_original(journal, digest) and _awaits_its_file(journal):
            try:
                return _continuing(request, fresh, journal, copies)
            except InspectorError as error:
                copies.problems.append(str(error))
    saved = _empty_place(fresh.choice, source, request.store.new_place(request.path))
    document = Document(with_corrections(fresh.transcript, saved), saved.corrections, request.author)
    return OpenReview(document, saved, request.store, replace(_standing(saved, copies), unmet=fresh.unmet))


def _awaits_its_file(journal: Journal) -> bool:
    review = journal.path.with_suffix(".json")
    return names.is_review_name(review) and not fingerprint(review)


def _continuing(request: OpenRequest, fresh: Reading, journal: Journal, copies: Copies) -> OpenReview:
    original = fresh.transcript
    saved = _empty_place(fresh.choice, copies.found.source, journal.path.with_suffix(".json"))
    journal.replay(saved)
    if not isinstance(journal.head, JournalHead):
        saved.history.record_unknown(saved.corrections)
        original = replace(original, remarks={}, source_note_tiers=())  # version 1 corrected a source without them
    saved.disk.ancestry = saved.history.ancestry
    saved.disk.seen = Fingerprints(None, journal.seen)
    document = Document(with_corrections(original, saved), saved.corrections, request.author)
    return OpenReview(document, saved, request.store, replace(_standing(saved, copies), unmet=fresh.unmet))


def _from_journal(request: OpenRequest) -> OpenReview:
    """Only the corrections in one journal, on the recogniser's text. Further ones go to a review file of their own."""
    journal = read_journal(request.path)
    if not journal:
        raise InspectorError(f"{request.path.name} is missing or empty, so it holds no corrections.")
    origin = journal.head.source if isinstance(journal.head, JournalHead) else _origin_beside(request.path)
    source = source_of(origin, request.path.parent)
    if source.sha256 != origin.sha256:
        raise InspectorError(f"{request.path.name} corrects {source.path.name}, which is gone or has changed.")
    choice = ReadingChoice.recorded_in(origin)
    saved = _empty_place(choice, source, request.store.new_place(source.path))
    beside = _review_beside(request.path)
    if origin.edition < EDITION and beside and beside.origin == origin:  # today's readers may give another text
        original = read_original(read_saved(beside.path))
        saved.source = structs.replace(saved.source, edition=origin.edition)
    else:
        original = read_as_chosen(source.path, _tokenizer(request), choice).transcript
    if isinstance(journal.head, JournalHead) and journal.head.original_digest != original_digest(original):
        raise InspectorError(f"{request.path.name} corrects {source.path.name} as it was read before, and not as now.")
    saved.corrections.update(journal.change())
    noted = (tier for entries in saved.corrections.slots.values() for entry in entries for tier, _ in entry.notes)
    saved.corrections.tiers = tuple(dict.fromkeys((*saved.corrections.tiers, *noted)))
    saved.history.record_unknown(saved.corrections)
    saved.disk.needs_rewrite = True
    saved.disk.ancestry = saved.history.ancestry
    document = Document(with_corrections(original, saved), saved.corrections, request.author)
    standing = _standing(saved, Copies(request.store.finder().find(source.path), request.store))
    return OpenReview(document, saved, request.store, standing)


def _review_beside(journal: Path) -> Copy | None:
    return copy_at(journal.with_name(f"{names.stem_of_copy(journal.name)}{names.SUFFIX}"))


def _origin_beside(journal: Path) -> Origin:
    """A journal of version 1 does not name its source, but its review file does."""
    review = _review_beside(journal)
    if not review or not review.origin:
        raise InspectorError(f"{journal.name} does not say which file it corrects. Open that file.")
    return review.origin


def _empty_place(choice: ReadingChoice, source: SourceId, place: Path) -> SavedReview:
    origin = Origin(names.link_to(source.path, place.parent), source.sha256 or "", size=source.size)
    return SavedReview(place, _read_with(origin, choice))


def _read_with(origin: Origin, choice: ReadingChoice) -> Origin:
    """The origin of a text that today's readers give with this choice."""
    return structs.replace(
        origin,
        format=choice.format or None,
        tier=choice.tier or None,
        encoding=choice.encoding or None,
        edition=EDITION,
    )


def _standing(saved: SavedReview, copies: Copies, problems: list[str] | None = None) -> Standing:
    return Standing(
        others=copies.other_than(saved),
        unreachable=copies.found.unreachable,
        problems=(*copies.problems, *(problems or ())),
        has_rivals=len(copies.reviews) > 1 or copies.found.current is not None,
    )

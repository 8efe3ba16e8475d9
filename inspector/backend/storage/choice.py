"""Choosing among several copies of a source's corrections, and finding those that the chosen one does not contain.

The choice never depends on the files' dates, so it is the same tomorrow, and after a backup has touched them all.
"""

from collections.abc import Iterator
from pathlib import Path

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.entries import Corrections
from inspector.backend.storage.catalogue import Copy, absolute
from inspector.backend.storage.reading_choice import ReadingChoice
from inspector.backend.storage.review_file.history import contains
from inspector.backend.storage.review_file.journal import Journal, read_journal
from inspector.backend.storage.review_file.load import read_saved
from inspector.backend.storage.review_file.names import journal_of, number_of_name
from inspector.backend.storage.review_file.saved import SavedReview
from inspector.backend.storage.review_file.schema import JournalHead
from inspector.backend.storage.store import Found, Store, is_usual_place


class Copies:
    """The copies of one source's corrections, read."""

    def __init__(self, found: Found, store: Store, opened: SavedReview | None = None) -> None:
        """`opened` has been read already."""
        self.found = found
        self._store = store
        self.reviews: list[SavedReview] = []
        self.journals: list[Journal] = []  # those that are no part of a review file
        self.problems: list[str] = []  # about those that cannot be read
        copies = list(found.copies)
        if opened:
            self.reviews.append(opened)
            copies = [copy for copy in copies if copy.path != absolute(opened.path)]
            if opened.disk.journal_is_foreign:  # whatever the two are named, and wherever they are
                journal = absolute(journal_of(opened.path))
                copies = [*(copy for copy in copies if copy.path != journal), Copy(journal)]
        for copy in copies:
            if not copy.is_journal:
                self._read_review(copy)
        for copy in copies:
            if copy.is_journal:
                self._read_journal(copy)

    def best_first(self) -> Iterator[SavedReview]:
        """The preferred copy, unless another in one of our own places was made from it; and so on with the rest."""
        left = sorted(self.reviews, key=self._preference, reverse=True)
        while left:
            best = left[0]
            for other in left[1:]:
                if self._takes_over(other, best):
                    best = other
            left = [each for each in left if each is not best]
            yield best

    def refuse(self, saved: SavedReview, error: InspectorError) -> None:
        """Note a copy that turned out to be damaged."""
        self.reviews = [each for each in self.reviews if each is not saved]
        self.problems.append(str(error))

    def other_than(self, chosen: SavedReview) -> tuple[Path, ...]:
        """The files with corrections that this copy does not have."""
        reviews = [each.path for each in self.reviews if each is not chosen and _adds_to(each, chosen)]
        return *reviews, *(each.path for each in self.journals if each.adds_to(chosen))

    def _read_review(self, copy: Copy) -> None:
        try:
            self.reviews.append(read_saved(copy.path))
        except InspectorError as error:
            self.problems.append(str(error))

    def _read_journal(self, copy: Copy) -> None:
        """A journal that its review file has replayed, or was refused with, is accounted for."""
        owners = [each for each in self.reviews if absolute(journal_of(each.path)) == copy.path]
        if owners and not any(each.disk.journal_is_foreign for each in owners):
            return
        if not owners and copy.origin is None and copy.path.with_suffix(".json").exists():
            return  # version 1 does not name its source, and this one's review file is not ours
        try:
            if journal := read_journal(copy.path):
                self.journals.append(journal)
        except InspectorError as error:
            if str(error) not in self.problems:
                self.problems.append(str(error))

    def _preference(self, saved: SavedReview) -> tuple[bool, bool, bool, bool, bool, int, int]:
        path = absolute(saved.path)
        source = self.found.source
        number = number_of_name(path, source.path) or 0
        # Version 1 went on in the second file after a conflict, and kept no note of that. It gave no size either.
        is_version_1 = saved.source.size is None
        return (
            saved.source.sha256 == source.sha256,
            path == self.found.current,
            saved.source_path == source.path or path.parent == source.path.parent,
            path.parent == self._store.fallback_folder,
            self._is_own_place(path),
            saved.source.edition,
            number if is_version_1 else -number,
        )

    def _takes_over(self, other: SavedReview, best: SavedReview) -> bool:
        """Whether a copy has all that the best so far has, and either more or a better place."""
        ancestry = other.history.ancestry
        if other.source.sha256 != best.source.sha256 or not contains(ancestry, best.history.ancestry):
            return False
        if ancestry != best.history.ancestry:
            return self._is_own_place(other.path)
        # A copy that was made only because the usual place was out of reach for a while is not needed.
        return is_usual_place(other.path, self.found.source.path) and absolute(best.path) not in self.found.elsewhere

    def _is_own_place(self, review: Path) -> bool:
        """Whether we would save there. A conflicted copy is used unasked only if there is no other."""
        review = absolute(review)
        if review == self.found.current or review in self.found.elsewhere:
            return True
        return number_of_name(review, self.found.source.path) is not None


def begins_at_original(journal: Journal, original_digest: str) -> bool:
    """Whether it holds the first corrections to this reading of a source, made before there was a review file."""
    if isinstance(journal.head, JournalHead):
        return not journal.head.extends and journal.head.original_digest == original_digest
    return journal.head.extends == original_digest


def _adds_to(other: SavedReview, chosen: SavedReview) -> bool:
    if contains(chosen.history.ancestry, other.history.ancestry):
        return False
    is_same_reading = ReadingChoice.recorded_in(other.source) == ReadingChoice.recorded_in(chosen.source)
    if other.corrections == Corrections():
        # All that an empty copy can add is that it has undone what the chosen one holds.
        is_later = is_same_reading and contains(other.history.ancestry, chosen.history.ancestry)
        return is_later and chosen.corrections != Corrections()
    return other.corrections != chosen.corrections or other.source.sha256 != chosen.source.sha256 or not is_same_reading

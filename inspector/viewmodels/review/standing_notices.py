"""The banners that say which corrections were opened, and which others there are."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inspector.backend.formats.edition import EDITION
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.storage.review import OpenReview, prefer
from inspector.backend.tasks.bring_back import OtherCorrections
from inspector.backend.tasks.open_file import Opened
from inspector.backend.text.wording import listed
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Level, Notice, Notices, Offer
from inspector.viewmodels.common.reading_menu import format_offers
from inspector.viewmodels.merging.merger import Merger
from inspector.viewmodels.merging.watch import Watch
from inspector.viewmodels.review.state import ReviewState

_MOST_OTHERS = 2  # the next get their banners as these are merged


class StandingNotices(QObject):
    """Posts them when a transcript opens, and takes them down when it closes."""

    open_wanted = Signal(object)  # an OpenRequest

    def __init__(self, review: ReviewState, watch: Watch, merger: Merger, jobs: Jobs, notices: Notices) -> None:
        super().__init__(review)
        self._review = review
        self._watch = watch
        self._merger = merger
        self._jobs = jobs
        self._notices = notices
        self._posted: list[str] = []
        self._about_others: dict[str, str] = {}  # the text under each key, so that a closed banner stays closed
        review.about_to_open.connect(self._clear)
        review.opened.connect(self._on_opened)
        watch.changed.connect(self._tell_of_others)

    def _clear(self) -> None:
        self._notices.dismiss(*self._posted)
        self._posted = []
        self._about_others = {}

    def _on_opened(self) -> None:
        if file := self._review.file:
            if problems := file.review.standing.problems:
                self._post("unreadable", "warning", *problems)
            if unmet := file.review.standing.unmet:
                self._post("unmet", "warning", *unmet)
            self._tell_of_source(file)
            self._tell_of_renewal(file.review)
            self._tell_of_unreachable(file)

    def _tell_of_source(self, file: Opened) -> None:
        review = file.review
        if review.standing.source_changed:
            text = self.tr(
                "{} has changed since you corrected it. This is the earlier version, with your corrections. "
                "Both are kept."
            )
            fresh = OpenRequest(review.source, preferred=review.choice, exactly=True)
            offers = (self._carrying(fresh), self._opening(self.tr("Open the new version"), fresh))
            self._post("source", "warning", text.format(review.source.name), offers=offers)
        elif review.saved.has_file and file.request.path == review.source and not file.is_demo:
            text = self.tr("Your corrections were opened from {}.").format(review.name_of(review.saved.path))
            self._notices.post("done", Notice("info", (text,), page="review"))

    def _tell_of_renewal(self, review: OpenReview) -> None:
        renewal = review.standing.renewal
        if not renewal.is_different:
            return

        def renewed(choice: ReadingChoice) -> OpenRequest:
            as_before = replace(review.choice, edition=EDITION)
            return OpenRequest(review.source, choice=choice.over(as_before), exactly=True)

        offers = format_offers(renewal.refusal, lambda choice: self.open_wanted.emit(renewed(choice)))
        text = review.renewal_warning()
        if not renewal.refusal:
            offers.append(self._carrying(renewed(NO_CHOICE)))
            offers.append(self._opening(self.tr("Open the new reading"), renewed(NO_CHOICE)))
            text += " " + self.tr("The new one can start with or without them, and both are kept.")
        self._post("renewal", "warning", text, offers=tuple(offers))

    def _tell_of_others(self) -> None:
        if not (file := self._review.file):
            return
        wanted = self._banners_about_others(file.review)
        self._notices.dismiss(*(self._about_others.keys() - wanted.keys()))
        for key, (text, offers) in wanted.items():
            if self._about_others.get(key) != text:
                self._post(key, "warning", text, offers=tuple(offers))
        self._about_others = {key: text for key, (text, _) in wanted.items()}

    def _banners_about_others(self, review: OpenReview) -> dict[str, tuple[str, list[Offer]]]:
        """One for each other copy. The first also says if the source does not open with the ones shown."""
        copies = self._watch.unmerged.copies[:_MOST_OTHERS]
        banners = {f"others {each.path}": self._banner_about(review, each) for each in copies}
        standing = review.standing
        if standing.can_be_preferred and not banners:
            banners["others"] = (
                self.tr("{} opens with other corrections or another reading.").format(review.source.name),
                [],
            )
        if banners and not standing.is_preferred:
            key, (text, offers) = next(iter(banners.items()))
            if standing.can_be_preferred:
                offers.append((self.tr("Use these from now on"), partial(self._prefer, review)))
            banners[key] = text + " " + self.tr("The corpus and Compare do not use the ones shown."), offers
        return banners

    def _banner_about(self, review: OpenReview, other: OtherCorrections) -> tuple[str, list[Offer]]:
        name = review.name_of(other.path)
        if other.path in self._watch.rivals:
            text = self.tr("Another window or program has saved other corrections in {}").format(name)
        else:
            text = self.tr("{} has other corrections in {}").format(review.source.name, name)
        if other.whose:
            text += self.tr(", made {}").format(other.whose)
        if other.changes:
            text += ": " + listed(other.changes, 4)
        text += ". " + self.tr("They are not in the text shown here.")
        offers = [self._opening(self.tr("Open those"), OpenRequest(other.path))]
        if other.can_merge:
            offers.insert(0, (self.tr("Merge them"), partial(self._merger.merge, other.path)))
        return text, offers

    def _tell_of_unreachable(self, file: Opened) -> None:
        review = file.review
        for place in review.standing.unreachable:
            offers = (
                self._opening(self.tr("Try again"), file.request),
                (self.tr("Forget that place"), partial(self._forget, review, place)),
            )
            self._post(f"unreachable {place}", "warning", review.unreachable_warning(place), offers=offers)

    def _prefer(self, review: OpenReview) -> None:
        def done(_: object) -> None:
            review.standing = replace(review.standing, is_preferred=True, can_be_preferred=False)
            self._tell_of_others()

        work = partial(prefer, review.store, review.source, review.saved.path, review.choice)
        self._jobs.submit(Queue.WRITES, "places", work, done=done)

    def _forget(self, review: OpenReview, place: Path) -> None:
        def done(_: object) -> None:
            left = tuple(each for each in review.standing.unreachable if each != place)
            review.standing = replace(review.standing, unreachable=left)
            self._notices.dismiss(f"unreachable {place}")

        self._jobs.submit(Queue.WRITES, "places", review.store.forget, review.source, place, done=done)

    def _carrying(self, request: OpenRequest) -> Offer:
        return self.tr("Carry my corrections over"), partial(self._merger.carry_over, request)

    def _opening(self, title: str, request: OpenRequest) -> Offer:
        return title, partial(self.open_wanted.emit, request)

    def _post(self, key: str, level: Level, *lines: str, offers: tuple[Offer, ...] = ()) -> None:
        self._posted.append(key)
        self._notices.post(key, Notice(level, lines, offers, "review", guards_work=True))

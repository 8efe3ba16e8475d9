"""The banners that say which corrections were opened, and which others there are."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inspector.backend.formats.edition import EDITION
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.storage.review import OpenReview, prefer
from inspector.backend.tasks.open_file import Opened
from inspector.backend.text.wording import shortened
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.notices import Level, Notice, Notices, Offer
from inspector.viewmodels.common.reading_menu import format_offers
from inspector.viewmodels.review.state import ReviewState

_MOST_OFFERS = 2


class StandingNotices(QObject):
    """Posts them when a transcript opens, and takes them down when it closes."""

    open_wanted = Signal(object)  # an OpenRequest

    def __init__(self, review: ReviewState, jobs: Jobs, notices: Notices) -> None:
        super().__init__(review)
        self._review = review
        self._jobs = jobs
        self._notices = notices
        self._posted: list[str] = []
        review.opened.connect(self._on_opened)

    def _on_opened(self) -> None:
        self._notices.dismiss(*self._posted)
        self._posted = []
        if file := self._review.file:
            if problems := file.review.standing.problems:
                self._post("unreadable", "warning", *problems)
            if unmet := file.review.standing.unmet:
                self._post("unmet", "warning", *unmet)
            self._tell_of_source(file)
            self._tell_of_renewal(file.review)
            self._tell_of_others(file.review)
            self._tell_of_unreachable(file)

    def _tell_of_source(self, file: Opened) -> None:
        review = file.review
        if review.standing.source_changed:
            text = self.tr(
                "{} has changed since you corrected it. This is the earlier version, with your corrections. "
                "Both are kept."
            )
            fresh = OpenRequest(review.source, preferred=review.choice, exactly=True)
            offer = self._opening(self.tr("Open the new version"), fresh)
            self._post("source", "warning", text.format(review.source.name), offers=(offer,))
        elif review.saved.has_file and file.request.path == review.source and not file.is_demo:
            text = self.tr("Your corrections were opened from {}.").format(review.name_of(review.saved.path))
            self._notices.post("done", Notice("info", (text,), page="review"))
        if later := file.continued_in:
            text = self.tr("{} is newer than these corrections. Changes made in ELAN or Praat are only in that file.")
            offer = self._opening(self.tr("Open it"), OpenRequest(later))
            self._post("continued", "info", text.format(later.name), offers=(offer,))

    def _tell_of_renewal(self, review: OpenReview) -> None:
        renewal = review.standing.renewal
        if not renewal.is_different:
            return

        def renew(choice: ReadingChoice) -> None:
            as_before = replace(review.choice, edition=EDITION)
            self.open_wanted.emit(OpenRequest(review.source, choice=choice.over(as_before), exactly=True))

        offers = format_offers(renewal.refusal, renew)
        text = review.renewal_warning()
        if not renewal.refusal:
            offers.append((self.tr("Open the new reading"), partial(renew, NO_CHOICE)))
            text += " " + self.tr("The new one starts without them, and both are kept.")
        self._post("renewal", "warning", text, offers=tuple(offers))

    def _tell_of_others(self, review: OpenReview) -> None:
        others = review.standing.others[:_MOST_OFFERS]
        if not (others or review.standing.can_be_preferred):
            self._notices.dismiss("others")
            return
        offers = []
        for path in others:
            title = self.tr("Open those") if len(others) == 1 else self.tr("Open {}").format(shortened(path.name, 32))
            offers.append(self._opening(title, OpenRequest(path)))
        text = review.others_warning() or self.tr("{} opens with another reading.").format(review.source.name)
        if not review.standing.is_preferred:
            text += " " + self.tr("The corpus and Compare do not use the ones shown.")
        if review.standing.can_be_preferred:
            offers.append((self.tr("Use these from now on"), partial(self._prefer, review)))
        self._post("others", "warning", text, offers=tuple(offers))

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
            if self._review.file and self._review.file.review is review:
                self._tell_of_others(review)

        work = partial(prefer, review.store, review.source, review.saved.path, review.choice)
        self._jobs.submit(Queue.WRITES, "places", work, done=done)

    def _forget(self, review: OpenReview, place: Path) -> None:
        def done(_: object) -> None:
            left = tuple(each for each in review.standing.unreachable if each != place)
            review.standing = replace(review.standing, unreachable=left)
            self._notices.dismiss(f"unreachable {place}")

        self._jobs.submit(Queue.WRITES, "places", review.store.forget, review.source, place, done=done)

    def _opening(self, title: str, request: OpenRequest) -> Offer:
        return title, partial(self.open_wanted.emit, request)

    def _post(self, key: str, level: Level, *lines: str, offers: tuple[Offer, ...] = ()) -> None:
        self._posted.append(key)
        self._notices.post(key, Notice(level, lines, offers, "review"))

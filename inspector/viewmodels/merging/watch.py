"""Noticing work that was done elsewhere and is not merged."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from inspector.backend.corrections.document import Outcome
from inspector.backend.storage.catalogue import absolute
from inspector.backend.tasks.bring_back import Looks, Unmerged, find_unmerged, looks_of
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.review.save_status import SaveStatus
from inspector.viewmodels.review.state import ReviewState

_KEY = "unmerged"
_NOTHING = Looks({}, {})


class Watch(QObject):
    """The exports and the other copies of the corrections that have something to merge.

    A thread first sees whether any of them looks different from last time. Only then does a worker read them.
    """

    changed = Signal()

    def __init__(self, review: ReviewState, save_status: SaveStatus, jobs: Jobs) -> None:
        super().__init__(review)
        self._review = review
        self._save_status = save_status
        self._jobs = jobs
        self.unmerged = Unmerged()
        self.rivals: list[Path] = []  # where other windows have saved since the transcript was opened
        self._looks: Looks | None = _NOTHING  # what `unmerged` was read from, or None if it no longer holds
        review.opened.connect(self._on_opened)
        review.edited.connect(self._on_edited)
        save_status.changed.connect(self._on_saved)

    @property
    def others(self) -> list[Path]:
        """The copies with corrections that the open one lacks. Until a look ends, those found on opening count too."""
        found = [each.path for each in self.unmerged.copies]
        if (file := self._review.file) and self._jobs.is_pending(_KEY):
            found += map(absolute, file.review.others)
        return list(dict.fromkeys(found))

    def look(self) -> None:
        """Look again, as when the user comes back from another program."""
        file = self._review.file
        state = self._save_status.state
        if not file or not state:
            return
        known = [*self.rivals, *file.review.standing.others]
        work = partial(looks_of, self._save_status.work(), file.review.store, state.path, known)
        self._jobs.submit(Queue.LISTING, _KEY, work, done=self._read)

    def _read(self, looks: Looks) -> None:
        file = self._review.file
        if not file or looks == self._looks:
            return
        if looks == _NOTHING:
            self._show(looks, Unmerged())
            return
        work = partial(find_unmerged, self._save_status.work(), list(looks.copies), file.review.others)
        self._jobs.submit(Queue.BATCH, _KEY, work, done=partial(self._show, looks))

    def _show(self, looks: Looks, unmerged: Unmerged) -> None:
        self._looks = looks
        self.unmerged = unmerged
        self.changed.emit()

    def _on_opened(self) -> None:
        self._jobs.cancel(_KEY, at_once=False)
        self.rivals = []
        self._show(_NOTHING, Unmerged())
        self.look()

    def _on_edited(self, outcome: Outcome) -> None:
        """Only a merge, or undoing one, changes what has been taken in."""
        if outcome.change.outside is not None:
            self._looks = None
            self.look()

    def _on_saved(self) -> None:
        state = self._save_status.state
        places = (state.rival, state.left_to_rival) if state else ()
        if new := [absolute(path) for path in places if path and absolute(path) not in self.rivals]:
            self.rivals += new
            self.look()

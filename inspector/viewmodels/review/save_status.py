"""Keeps the corrections safe, and says whether they are."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from inspector.backend.corrections.document import Outcome
from inspector.backend.storage.autosave import Autosave, SaveState
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.review_file.locations import free_place
from inspector.backend.storage.review_file.schema import SUFFIX, is_review_name
from inspector.backend.tasks.open_file import Opened
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.common.preferences import Preferences
from inspector.viewmodels.review.state import ReviewState


class SaveStatus(QObject):
    changed = Signal()
    place_wanted = Signal()
    open_wanted = Signal(object)
    _told = Signal()  # by the saving thread

    def __init__(self, review: ReviewState, sound: RecordingState, notices: Notices, preferences: Preferences) -> None:
        super().__init__(review)
        self._review = review
        self._sound = sound
        self._notices = notices
        self._preferences = preferences
        self._autosave: Autosave | None = None
        self._retired: list[Autosave] = []  # still folding their journals in
        self._shown: SaveState | None = None
        self._discarding = False
        self._told.connect(self._show_state, Qt.ConnectionType.QueuedConnection)
        review.about_to_open.connect(self._retire)
        review.opened.connect(self._on_opened)
        review.edited.connect(self._record)

    @property
    def state(self) -> SaveState | None:
        return self._autosave.state if self._autosave else None

    def placed(self, request: OpenRequest) -> OpenRequest:
        """The request, with the places where this user's corrections may be."""
        kept_at = self._preferences.text(_key(request.path))
        return replace(request, spare=self._preferences.spare, kept_at=Path(kept_at) if kept_at else None)

    def settle(self) -> bool:
        """Write what is waiting, which is one short line. True if all is then on a disk."""
        return not self._autosave or self._autosave.settle()

    def may_leave(self, retry: Callable[[], object]) -> bool:
        """Whether the transcript can be closed. If its corrections are on no disk, the user is asked first."""
        if not self._autosave or self._discarding or self.settle():
            return True

        def discard() -> None:
            self._discarding = True
            retry()

        text = self.tr("Your latest corrections are not saved, so the transcript stays open. {}")
        offers = (self._elsewhere, (self.tr("Discard them"), discard))
        self._notices.post("saving", Notice("error", (text.format(self._autosave.state.problem),), offers))
        self._shown = self._autosave.state
        return False

    def save_now(self) -> None:
        if self._autosave:
            self._autosave.save_now()

    def suggested_place(self) -> Path:
        return Path.home() / (self._review.transcript.original.path.stem + SUFFIX)

    def save_elsewhere(self, path: Path) -> None:
        source = self._review.transcript.original.path
        if not is_review_name(path):  # the dialog did not ask about replacing this other name
            path = free_place(path, path.parent)
        if self._autosave:
            self._preferences.put(_key(source), str(path))
            self._preferences.flush()
            self._autosave.link(self._sound.path)
            self._autosave.save_now(path)

    def close(self) -> None:
        self._retire()
        for autosave in self._retired:
            autosave.close()

    @property
    def _elsewhere(self) -> tuple[str, Callable[[], object]]:
        return self.tr("Save elsewhere…"), self.place_wanted.emit

    def _retire(self) -> None:
        if self._autosave:
            self._autosave.link(self._sound.path)
            self._autosave.close(wait=False)
            self._retired = [*(each for each in self._retired if not each.is_closed), self._autosave]
        self._autosave = None
        self._shown = None
        self._discarding = False

    def _on_opened(self) -> None:
        self._notices.dismiss("saving", "unreadable", "source", "others", "continued")
        if file := self._review.file:
            work = file.work
            self._autosave = Autosave(
                work.saved, work.transcript.original, work.shape, file.request.spare, self._told.emit
            )
            self._introduce(file)
        self.changed.emit()

    def _introduce(self, file: Opened) -> None:
        work = file.work
        source = file.transcript.original.path
        if work.problems:
            self._notices.post("unreadable", Notice("warning", work.problems, page="review"))
        if work.source_changed:
            text = self.tr("{} has changed since you corrected it. This is the earlier version, with your corrections.")
            fresh = partial(self.open_wanted.emit, OpenRequest(source, tier=work.saved.source.tier, exactly=True))
            offer = self.tr("Open the new version"), fresh
            lines = (text.format(source.name) + " " + self.tr("Both are kept."),)
            self._notices.post("source", Notice("warning", lines, (offer,), "review"))
        elif work.saved.has_file and file.request.path == source and not file.is_demo:
            text = self.tr("Your corrections were opened from {}.").format(work.saved.path.name)
            self._notices.post("done", Notice("info", (text,), page="review"))
        if later := file.continued_in:
            text = self.tr("{} is newer than these corrections. Changes made in ELAN or Praat are only in that file.")
            offer = self.tr("Open it"), partial(self.open_wanted.emit, OpenRequest(later))
            self._notices.post("continued", Notice("info", (text.format(later.name),), (offer,), "review"))
        if work.others:
            text = self.tr(
                "Corrections to another version or other tiers of this file are kept apart, in {}. They are not shown "
                "or exported here."
            ).format(work.others[0].name)
            offer = self.tr("Open those"), partial(self.open_wanted.emit, OpenRequest(work.others[0]))
            self._notices.post("others", Notice("warning", (text,), (offer,), "review"))

    def _record(self, outcome: Outcome) -> None:
        self._notices.dismiss("done")  # old news by now, and the text needs the room
        if self._autosave:
            self._autosave.link(self._sound.path)
            self._autosave.record(outcome.change)
            self.changed.emit()

    def _show_state(self) -> None:
        state = self.state
        before = self._shown
        if state and (state.problem, state.phase == "failed") != (
            before and (before.problem, before.phase == "failed")
        ):
            self._shown = state
            if state.phase == "failed":
                text = self.tr("Your corrections are not saved yet. {}").format(state.problem)
                self._notices.post("saving", Notice("error", (text,), (self._elsewhere,)))
            elif state.problem:
                text = self.tr("{} Your corrections are in {}.").format(state.problem, state.path)
                self._notices.post("saving", Notice("warning", (text,), (self._elsewhere,)))
            else:
                self._notices.dismiss("saving")
        self.changed.emit()


def _key(source: Path) -> str:
    return "kept at/" + hashlib.sha256(os.fsencode(source)).hexdigest()[:24]

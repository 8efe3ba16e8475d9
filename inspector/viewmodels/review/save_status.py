"""Whether the open transcript's corrections are safe, and what to do if they are not."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from inspector.backend.base.folders import home_folder
from inspector.backend.corrections.entries import Export
from inspector.backend.sharing.work import Work
from inspector.backend.storage.autosave import Autosave
from inspector.backend.storage.review_file.names import SUFFIX, free_place, is_review_name
from inspector.backend.storage.writer import SaveState
from inspector.viewmodels.audio.recording import RecordingState
from inspector.viewmodels.common.notices import Notice, Notices, Offer
from inspector.viewmodels.review.state import ReviewState


class SaveStatus(QObject):
    """Starts saving when a transcript opens, and shows how it goes."""

    changed = Signal()
    place_wanted = Signal()
    open_wanted = Signal(object)  # an OpenRequest
    _told = Signal()  # by the saving thread

    def __init__(self, review: ReviewState, sound: RecordingState, notices: Notices) -> None:
        super().__init__(review)
        self._review = review
        self._sound = sound
        self._notices = notices
        self._autosave: Autosave | None = None
        self._retired: list[Autosave] = []  # still compacting their journals
        self._shown: Notice | None = None  # so that a banner that the user has closed stays closed
        self._discarding = False
        self._exports_under_way = 0
        self._leave_later: Callable[[], object] | None = None  # once those exports are remembered
        self._told.connect(self._show_state, Qt.ConnectionType.QueuedConnection)
        review.about_to_open.connect(self._retire)
        review.opened.connect(self._on_opened)
        review.edited.connect(self._on_edited)
        review.amended.connect(self.changed)

    @property
    def state(self) -> SaveState | None:
        return self._autosave.state if self._autosave else None

    def work(self) -> Work:
        """The open review as it is now, for a worker to export or merge."""
        assert self._autosave, "only asked for while a file is open"
        return Work.of(self._review.document, self._autosave)

    def begin_export(self) -> None:
        """Keep the transcript open until `end_export`, so that its review file can remember what was sent."""
        self._exports_under_way += 1

    def end_export(self, export: Export | None) -> None:
        """Remember an export, if one was made."""
        self._exports_under_way -= 1
        if export and self._autosave:
            self._autosave.link(self._sound.path)
            self._autosave.remember(export)
        leave = self._leave_later
        self._leave_later = None
        if leave:
            QTimer.singleShot(0, self, leave)

    def flush(self) -> bool:
        """Write what is waiting, which is one short line. True if all is then on a disk."""
        return not self._autosave or self._autosave.flush()

    def may_leave(self, retry: Callable[[], object]) -> bool:
        """Whether the transcript can be closed. If its corrections are on no disk, the user is asked first."""
        if self._exports_under_way:
            self._leave_later = retry
            return False
        if not self._autosave or self._discarding or self.flush():
            return True

        def discard() -> None:
            self._discarding = True
            retry()

        text = self.tr("Your latest corrections are not saved, so the transcript stays open. {}")
        offers = (self._elsewhere, (self.tr("Discard them"), discard))
        self._notices.post("saving", Notice("error", (text.format(self._autosave.state.problem),), offers))
        self._shown = self._notice_for(self._autosave.state)
        return False

    def save_now(self) -> None:
        if self._autosave:
            self._autosave.save_now()

    def suggested_place(self) -> Path:
        return home_folder() / (self._review.transcript.original.path.stem + SUFFIX)

    def save_elsewhere(self, path: Path) -> None:
        if not is_review_name(path):  # the dialog did not ask about replacing this other name
            path = free_place(path, path.parent)
        if self._autosave:
            self._autosave.link(self._sound.path)
            self._autosave.save_now(path)

    def close(self) -> None:
        self._retire()
        for autosave in self._retired:
            autosave.close()

    @property
    def _elsewhere(self) -> Offer:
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
        self._notices.dismiss("saving")
        if file := self._review.file:
            self._autosave = file.review.save_as_you_go(self._told.emit)
        self.changed.emit()

    def _on_edited(self) -> None:
        self._notices.dismiss("done")  # old news by now, and the text needs the room
        if self._autosave:
            self._autosave.link(self._sound.path)
            self.changed.emit()

    def _show_state(self) -> None:
        notice = self._notice_for(self.state) if self.state else None
        if (notice and notice.lines) != (self._shown and self._shown.lines):
            self._shown = notice
            if notice:
                self._notices.post("saving", notice._replace(guards_work=True))
            else:
                self._notices.dismiss("saving")
        self.changed.emit()

    def _notice_for(self, state: SaveState) -> Notice | None:
        if state.phase == "failed":
            text = self.tr("Your corrections are not saved yet. {}").format(state.problem)
            return Notice("error", (text,), (self._elsewhere,))
        if state.is_superseded and (file := self._review.file):
            text = self.tr("Another window or program has added corrections to {}. They are not shown here yet.")
            offer = self.tr("Show them"), partial(self.open_wanted.emit, file.request)
            return Notice("warning", (text.format(state.path.name),), (offer,))
        # A rival's corrections get the banner that offers to merge them.
        if state.problem and not state.left_to_rival and (file := self._review.file):
            text = self.tr("{} Your corrections are in {}.").format(state.problem, file.review.name_of(state.path))
            return Notice("warning", (text,), (self._elsewhere,))
        return None

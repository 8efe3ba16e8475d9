"""Merging a file into the open transcript."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.sharing.merging import MergeResult, merge_file
from inspector.backend.storage.open_review import OpenRequest
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.messages import Messages
from inspector.viewmodels.common.navigation import Navigation
from inspector.viewmodels.common.notices import Notice, Notices
from inspector.viewmodels.review.editor import Editor
from inspector.viewmodels.review.save_status import SaveStatus
from inspector.viewmodels.review.state import ReviewState
from inspector.viewmodels.review.text_input import TextInput

_HELD = "merge held"


class _Wish(NamedTuple):
    """A merge that the user has asked for."""

    path: Path
    encoding: str | None
    then: Callable[[MergeResult], object] | None


class Merger(QObject):
    """Works out merges in the background, one after another, and makes each one step to undo.

    A result suits only the corrections that it was worked out for, so after any edit it is worked out again. While the
    user types it waits, or the text would move under the caret.
    """

    open_wanted = Signal(object)  # an OpenRequest
    conflicts_wanted = Signal()

    def __init__(
        self,
        review: ReviewState,
        editor: Editor,
        text_input: TextInput,
        save_status: SaveStatus,
        navigation: Navigation,
        jobs: Jobs,
        notices: Notices,
        messages: Messages,
    ) -> None:
        super().__init__(review)
        self._review = review
        self._editor = editor
        self._text_input = text_input
        self._save_status = save_status
        self._navigation = navigation
        self._jobs = jobs
        self._notices = notices
        self._messages = messages
        self._wishes: list[_Wish] = []
        self._is_stale = False  # there has been an edit since the job began
        self._is_held = False  # until the user stops typing
        self._to_carry: tuple[OpenRequest, Path] | None = None
        review.edited.connect(self._on_edited)
        review.amended.connect(self._on_edited)
        review.opened.connect(self._on_opened)
        text_input.ended.connect(self._on_typing_ended, Qt.ConnectionType.QueuedConnection)

    def merge(
        self, path: Path, encoding: str | None = None, then: Callable[[MergeResult], object] | None = None
    ) -> None:
        """Merge an export or a review file. `then` is called once that is done."""
        if not self._review.file:
            return
        if not (self._is_held or self._jobs.is_pending("merge")):  # the user has cancelled any that are left
            self._wishes = []
        self._wishes = [*(each for each in self._wishes if each.path != path), _Wish(path, encoding, then)]
        self._notices.dismiss("error", "done")
        self._navigation.show("review")
        self._merge_now()

    def carry_over(self, request: OpenRequest) -> None:
        """Open another reading or version of the source, and merge the corrections that are open now into it."""
        if state := self._save_status.state:
            self._to_carry = request, state.path
            self.open_wanted.emit(request)

    def _merge_now(self) -> None:
        self._text_input.finish()
        self._work_out()

    def _work_out(self) -> None:
        self._notices.dismiss(_HELD)
        self._is_held = False
        self._is_stale = False
        if not self._wishes:
            return
        wish = self._wishes[0]
        self._jobs.submit(
            Queue.BATCH,
            "merge",
            partial(merge_file, self._save_status.work(), wish.path, encoding=wish.encoding),
            done=self._apply,
            failed=self._refuse,
            activity=self.tr("Merging {}").format(wish.path.name),
        )

    def _apply(self, merged: MergeResult) -> None:
        if self._text_input.field:
            self._hold(merged.path)
            return
        if self._is_stale:
            self._work_out()
            return
        wish = self._wishes.pop(0)
        self._editor.apply(self.tr("merging a file"), lambda _: merged.change, keep_authors=True)
        offers = ((self.tr("Settle now"), self.conflicts_wanted.emit),) if merged.conflicts else ()
        self._notices.post("done", Notice("warning" if offers else "info", (merged.sentence,), offers, "review"))
        if wish.then:
            wish.then(merged)
        self._work_out()

    def _hold(self, path: Path) -> None:
        self._is_held = True
        text = self.tr("{} will be merged when you leave the text that you are typing.").format(path.name)
        self._notices.post(_HELD, Notice("info", (text,), ((self.tr("Merge now"), self._merge_now),), "review"))

    def _refuse(self, error: InspectorError) -> None:
        wish = self._wishes.pop(0)
        again = partial(self.merge, wish.path, then=wish.then)
        self._messages.report(error, self._messages.encoding_offers(error, again))
        self._work_out()

    def _on_edited(self) -> None:
        self._is_stale = True

    def _on_typing_ended(self) -> None:
        if self._is_held and not self._text_input.field:
            self._work_out()

    def _on_opened(self) -> None:
        self._jobs.cancel("merge", at_once=False)
        self._notices.dismiss(_HELD)
        self._wishes = []
        self._is_held = False
        to_carry = self._to_carry
        self._to_carry = None
        if to_carry and (file := self._review.file):
            request, path = to_carry
            if file.request == replace(request, store=file.request.store):
                self.merge(path)

"""Saving corrections as they are made, on a thread of its own. It only decides when; the `Writer` decides how."""

import math
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.faults import UnexpectedError
from inspector.backend.corrections.entries import Change, Export, Outside
from inspector.backend.storage.memory import Memory, with_exports
from inspector.backend.storage.writer import SaveState, Writer

GATHER_S = 0.2  # key presses that come this close share a line of the journal
IDLE_S = 3.0  # with a second more for each 4 MB, after which the journal is compacted
WATCH_S = 2.0  # how often the files are looked at while nothing is typed, and a failed save is tried again
_BYTES_A_SECOND = 4e6
_SOON_S = 0.05


class Autosave:
    """Takes changes on the interface thread, and hands them to a writer on its own."""

    def __init__(self, writer: Writer, changed: Callable[[], object] = lambda: None) -> None:
        """`changed` is called, on either thread, when `state` has changed."""
        self.state = writer.state
        self._writer = writer
        self._changed = changed
        self._wake = threading.Condition()
        self._waiting = Change()
        self._exports: list[Export] = []  # all that were made while it ran
        self._exports_taken = 0  # by the writer
        self._audio: Path | None = None
        self._destination: Path | None = None
        self._hurry = False
        self._closing = False
        self._flushes_asked = 0
        self._flushes_done = 0
        self._is_safe = True  # all that the writer has been given is on a disk
        self._last_change = time.monotonic()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def record(self, change: Change) -> None:
        with self._wake:
            self._waiting = self._waiting.then(change)
            self._last_change = time.monotonic()
            if self.state.phase != "failed":
                self.state = self.state._replace(phase="saving")
            self._wake.notify_all()
        self._changed()

    def remember(self, export: Export) -> None:
        """Save what an export held. Its path is absolute."""
        with self._wake:
            self._exports.append(export)
            self._is_safe = False
            self._hurry = True
            self._wake.notify_all()

    def memory(self, outside: Outside) -> Memory:
        """The history and the exports, without waiting for a disk. `outside` is the document's."""
        memory = self._writer.memory(outside)
        return memory._replace(exports=with_exports(memory.exports, self._exports))

    def link(self, audio: Path | None) -> None:
        """Name the recording, which is written with the next correction."""
        self._audio = audio or self._audio

    def save_now(self, destination: Path | None = None) -> None:
        """Write the whole review file without waiting for a pause, at another place if one is given."""
        with self._wake:
            self._destination = destination or self._destination
            self._hurry = True
            self._wake.notify_all()

    def flush(self) -> bool:
        """Wait until each correction has been tried, which takes one small write. True if all are on a disk."""
        with self._wake:
            self._hurry = True
            self._wake.notify_all()
            if self._is_safe and not self._waiting:
                return True
            self._flushes_asked += 1
            asked = self._flushes_asked
            self._wake.wait_for(lambda: self._flushes_done >= asked or self._closing)
            return self._is_safe and not self._waiting

    def close(self, wait: bool = True) -> None:
        with self._wake:
            self._closing = True
            self._hurry = True
            self._wake.notify_all()
        if wait:
            self._thread.join()

    @property
    def is_closed(self) -> bool:
        return not self._thread.is_alive()

    def _run(self) -> None:
        closing = False
        while not closing:
            with self._wake:
                self._wake.wait_for(lambda: self._waiting or self._hurry, self._next_timeout())
                if self._waiting:
                    self._wake.wait_for(lambda: self._hurry, GATHER_S)
                change = self._waiting
                destination = self._destination
                flushes = self._flushes_asked
                closing = self._closing
                if self._hurry:
                    self._last_change = -math.inf  # as if the pause had long begun
                self._is_safe = self._is_safe and not change
                self._waiting = Change()
                self._destination = None
                self._hurry = False
            failure = self._attempt(partial(self._save, change, destination))
            self._tell(failure, flushes)
            if not failure and self._should_compact(closing):
                self._tell(self._attempt(lambda: self._writer.save(compact=True)), flushes)

    def _save(self, change: Change, destination: Path | None) -> None:
        if change:
            self._writer.record(change)
        for export in self._exports[self._exports_taken :]:
            self._writer.remember(export)
            self._exports_taken += 1
        self._writer.link(self._audio)
        if destination:
            self._writer.move_to(destination)
        self._writer.save()

    def _should_compact(self, closing: bool) -> bool:
        if not self._writer.is_uncompacted:
            return False
        return closing or (time.monotonic() >= self._compact_time() and self._writer.prepare_to_compact())

    def _compact_time(self) -> float:
        """The first file is written at once, so that there is one to see."""
        size = self._writer.file_size
        return 0 if size is None else self._last_change + IDLE_S + size / _BYTES_A_SECOND

    def _next_timeout(self) -> float:
        if self.state.phase == "failed" or not self._writer.is_uncompacted:
            return WATCH_S
        return min(max(self._compact_time() - time.monotonic(), _SOON_S), WATCH_S)

    @staticmethod
    def _attempt(work: Callable[[], object]) -> str:
        """Why the work failed, if it did. This thread must outlive anything, or later work would go unsaved."""
        try:
            work()
        except Exception as error:
            return str(error if isinstance(error, InspectorError) else UnexpectedError.of(error))
        return ""

    def _tell(self, failure: str, flushes: int) -> None:
        with self._wake:
            before = self.state
            self.state = self._writer.state
            if failure:
                self.state = SaveState("failed", self.state.path, failure)
            elif self._waiting:
                self.state = self.state._replace(phase="saving")
            self._is_safe = not self._writer.has_unwritten and self._exports_taken == len(self._exports)
            self._flushes_done = flushes
            self._wake.notify_all()
            has_changed = self.state != before
        if has_changed:
            self._changed()

"""Saving corrections as they are made, on a thread of its own."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.faults import UnexpectedError
from inspector.backend.base.files import make_folder
from inspector.backend.base.worker import Worker
from inspector.backend.corrections.entries import Change
from inspector.backend.storage.review_file import save
from inspector.backend.storage.review_file.load import Saved, fingerprints
from inspector.backend.storage.review_file.locations import free_place
from inspector.backend.storage.review_file.original_columns import encode_original
from inspector.backend.storage.review_file.schema import journal_of
from inspector.backend.transcript.model import Transcript

GATHER_S = 0.2  # key presses that come this close share a line of the journal
IDLE_S = 3.0  # with a second more for each 4 MB, after which the journal is folded in
RETRY_S = 3.0
_MOST_WORDS_ON_A_THREAD = 20_000  # encoding more would hold the GIL for long enough to feel


class SaveState(NamedTuple):
    phase: Literal["unchanged", "saving", "saved", "failed"]
    path: Path
    problem: str = ""  # why saving failed, or why the work is not where it was meant to go


class Autosave:
    """Work that cannot go to its place goes beside it after a conflict, and otherwise to the spare folder."""

    def __init__(
        self, saved: Saved, original: Transcript, shape: str, spare: Path, changed: Callable[[], object] = lambda: None
    ) -> None:
        self.state = SaveState("saved" if saved.has_file else "unchanged", saved.path)
        self._saved = saved
        self._original = original
        self._shape = shape
        self._spare = spare
        self._changed = changed
        self._corrections = saved.corrections.copy()
        self._audio = saved.audio
        self._wake = threading.Condition()
        self._waiting = Change()
        self._unwritten = Change()
        self._destination: list[Path] = []
        self._hurry = False
        self._closing = False
        self._writing = False
        self._encoded: Future[bytes] | None = None
        self._problem = ""
        self._last_change = time.monotonic()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def record(self, change: Change) -> None:
        with self._wake:
            self._waiting = self._waiting.then(change)
            self._last_change = time.monotonic()
            self.state = self.state if self.state.phase == "failed" else self.state._replace(phase="saving")
            self._wake.notify_all()
        self._changed()

    def link(self, audio: Path | None) -> None:
        """The recording is noted with the next correction: finding it is no reason to write anything."""
        self._audio = audio or self._audio

    def save_now(self, destination: Path | None = None) -> None:
        with self._wake:
            self._destination = [destination] if destination else self._destination
            self._hurry = True
            self._wake.notify_all()

    def settle(self) -> bool:
        """Wait until each correction has been tried, which takes one small write. True if all are on a disk."""
        with self._wake:
            self._hurry = True
            self._wake.notify_all()
            self._wake.wait_for(lambda: not (self._waiting or self._writing) or not self._thread.is_alive())
            return not (self._waiting or self._unwritten)

    def close(self, wait: bool = True) -> None:
        with self._wake:
            self._closing = self._hurry = True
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
                self._waiting = Change()
                closing = self._closing
                hurry, self._hurry, self._writing = self._hurry, False, bool(change or self._unwritten)
                destination = self._destination
                self._destination = []
            self._corrections.update(change)
            self._unwritten = self._unwritten.then(change)
            try:
                self._save(destination[0] if destination else None, hurry, closing)
                failure = ""
            except Exception as error:  # this thread must outlive anything, or later work would go unsaved unnoticed
                failure = str(error if isinstance(error, InspectorError) else UnexpectedError.of(error))
            self._tell(failure)

    def _tell(self, failure: str) -> None:
        with self._wake:
            saved = self._saved
            self._writing = False
            if failure:
                self.state = SaveState("failed", saved.path, failure)
            elif self._waiting or (saved.journal and not saved.has_file):
                self.state = SaveState("saving", saved.path, self._problem)
            else:
                self.state = SaveState("saved" if saved.has_file else "unchanged", saved.path, self._problem)
            self._wake.notify_all()
        self._changed()

    def _next_timeout(self) -> float | None:
        if self.state.phase == "failed":
            return RETRY_S
        if not self._saved.journal:
            return None
        return max(self._fold_time() - time.monotonic(), 0.05)

    def _fold_time(self) -> float:
        size = self._saved.seen[0]
        return self._last_change + IDLE_S + size[0] / 4e6 if size else 0

    def _save(self, destination: Path | None, hurry: bool, closing: bool) -> None:
        if destination:
            self._move_to(destination)
        try:
            try:
                self._write(hurry, closing)
            except save.ChangedOnDiskError as error:
                gone = not any(fingerprints(self._saved.path))
                self._start_afresh(self._saved.path if gone else None, self._saved.path.parent)
                self._problem = self._problem if gone else f"{error} Both are kept."
                self._write(hurry, closing)
        except InspectorError as error:
            if self._saved.path.parent == self._spare:
                raise
            self._problem = str(error).removesuffix(" Choose another place.")
            self._start_afresh(None, self._spare)
            self._write(hurry, closing)

    def _write(self, hurry: bool, closing: bool) -> None:
        saved = self._saved
        if self._unwritten:
            if saved.path.parent == self._spare:
                make_folder(self._spare)
            save.append(saved, self._unwritten)
            with self._wake:
                self._unwritten = Change()
                self._writing = False
                self._wake.notify_all()
        if saved.journal and (hurry or time.monotonic() >= self._fold_time()):
            original = self._encode()
            if closing or original.done():
                save.fold(saved, self._result(original), self._audio)
            else:
                self._last_change = 0  # so that it is folded in as soon as it can be

    def _start_afresh(self, path: Path | None, folder: Path) -> None:
        self._saved = save.moved(self._saved, path or free_place(self._saved.source_path, folder), self._shape)
        self._unwritten = self._corrections.as_change()

    def _move_to(self, path: Path) -> None:
        """A copy in the spare folder was only a stopgap, and would be found again in place of this one."""
        old, new = self._saved, save.moved(self._saved, path, self._shape)
        if path == old.path:
            new.journal = old.journal
        try:
            save.replace_whole(new, self._corrections, self._result(self._encode()), self._audio)
        except InspectorError as error:
            self._problem = str(error)
            return
        self._saved = new
        self._unwritten = Change()
        self._problem = ""
        if old.path.parent == self._spare and old.path != path and fingerprints(old.path) == old.seen:
            with suppress(OSError):
                old.path.unlink(missing_ok=True)
                journal_of(old.path).unlink(missing_ok=True)

    def _encode(self) -> Future[bytes]:
        """Once, as the original never changes, and apart, so that the journal does not wait for it."""
        if self._encoded is None:
            pool = ThreadPoolExecutor(1)
            self._encoded = pool.submit(_encoded, self._original)
            pool.shutdown(wait=False)
        return self._encoded

    def _result(self, original: Future[bytes]) -> bytes:
        if original.exception():
            self._encoded = None  # to be tried again
        return original.result()


def _encoded(original: Transcript) -> bytes:
    if len(original.words) <= _MOST_WORDS_ON_A_THREAD:
        return encode_original(original)
    worker = Worker()
    try:
        return bytes(worker.call(encode_original, (original,), lambda *_: None))
    finally:
        worker.close()

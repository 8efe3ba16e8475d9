"""Keeping one copy of the corrections on a disk, and never over what someone else has written there."""

import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from msgspec import structs

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import fingerprint, make_folder
from inspector.backend.corrections.entries import Change, Export, Outside
from inspector.backend.storage.catalogue import absolute
from inspector.backend.storage.memory import Memory, with_exports
from inspector.backend.storage.review_file import save
from inspector.backend.storage.review_file.history import contains, united
from inspector.backend.storage.review_file.journal import read_journal
from inspector.backend.storage.review_file.load import read_saved
from inspector.backend.storage.review_file.names import followed, free_place, journal_of, link_to
from inspector.backend.storage.review_file.saved import DiskState, Fingerprints, SavedReview
from inspector.backend.storage.review_file.schema import Ancestry, JournalLine, Update
from inspector.backend.storage.store import Store, is_usual_place


class SaveState(NamedTuple):
    """What the status bar and the banners say about the corrections."""

    phase: Literal["unchanged", "saving", "saved", "failed"]
    path: Path
    problem: str = ""  # why saving failed, or what happened to the place where the work was
    is_superseded: bool = False  # another window has carried on from these corrections, in the same file
    rival: Path | None = None  # where another window has begun to save other corrections to the same source
    left_to_rival: Path | None = None  # our earlier place, if `problem` is that another window has saved there


class _ChangedMeanwhileError(InspectorError):
    """The place was written to between our look at it and our own writing."""


class Writer:
    """The only thing that writes review files. It is used by one thread at a time, but any may ask for `memory`.

    Work that cannot stay in its place goes to a second file beside it after a conflict, and otherwise to the store's
    fallback folder.
    """

    def __init__(
        self,
        saved: SavedReview,
        store: Store,
        *,
        original_digest: str,
        encode_original: Callable[[], bytes],
        author: str | None,
        has_rivals: bool,
    ) -> None:
        """With `has_rivals` there are other copies, so the store must be told which one is being worked on."""
        self._saved = saved
        self._store = store
        self._original_digest = original_digest
        self._encode_original = encode_original
        self._encoding: Future[bytes] | None = None
        self._has_rivals = has_rivals
        self._line = JournalLine(revision=uuid.uuid4().hex[:16], author=author)  # the last, without its change
        self._unwritten = Change()
        self._must_rewrite = False  # the place lacks what a line of the journal cannot give it
        self._is_uncompacted = False  # the journal holds changes of ours
        self._remembered: Path | None = None
        self._problem = ""
        self._continued_as: Fingerprints | None = None  # how the place looked when another had carried on from ours
        self._merged_before = saved.corrections.outside.copies  # by earlier revisions
        self._in_memory = threading.RLock()  # held while what `memory` reads is changed, and never for the disk
        self._rival: Path | None = None
        self._left_to_rival: dict[str, Path] = {}  # by the problem that tells of it
        self._last_current = store.current_of(saved.source_path)
        self._unplugged: Path | None = None  # the place that was left because its drive went

    @property
    def state(self) -> SaveState:
        saved = self._saved
        left = self._left_to_rival.get(self._problem)
        if self.has_unwritten or (self._is_uncompacted and not saved.has_file):
            return SaveState("saving", saved.path, self._problem, rival=self._rival, left_to_rival=left)
        phase: Literal["saved", "unchanged"] = "saved" if any(saved.disk.seen) else "unchanged"
        return SaveState(phase, saved.path, self._problem, self._continued_as is not None, self._rival, left)

    @property
    def is_edited(self) -> bool:
        return self._line.count > 0

    @property
    def has_unwritten(self) -> bool:
        """Whether a correction is on no disk."""
        return bool(self._unwritten) or self._must_rewrite

    @property
    def is_uncompacted(self) -> bool:
        return self._is_uncompacted

    @property
    def file_size(self) -> int | None:
        review = self._saved.disk.seen.review
        return review.size if review else None

    def record(self, change: Change) -> None:
        """Take in a change, for the next `save`."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        self._line = structs.replace(self._line, count=self._line.count + 1, saved=now)
        with self._in_memory:
            self._saved.history.record(self._line, self._saved.corrections.update(change))
            if change.outside is not None:
                self._saved.history.record_merged(self._line.revision, self._merged_in(change.outside))
                self._must_rewrite = True
        self._unwritten = self._unwritten.then(change)

    def remember(self, export: Export) -> None:
        """Take in an export, whose path is absolute, for the next `save`. It is no correction, and has no undo."""
        link = link_to(Path(export.path), self._saved.path.parent)
        with self._in_memory:
            self._saved.exports = with_exports(self._saved.exports, [structs.replace(export, path=link)])
        self._must_rewrite = True

    def memory(self, outside: Outside) -> Memory:
        """The history and the exports. `outside` is the document's, which may be a step ahead of what was recorded."""
        with self._in_memory:
            saved = self._saved
            history = saved.history.copy()
            history.record_merged(self._line.revision, {})
            folder = absolute(saved.path).parent
            exports = tuple(structs.replace(each, path=str(followed(each.path, folder))) for each in saved.exports)
            ancestry = united(history.ancestry, self._merged_in(outside))
            return Memory(saved.source, saved.corrections.copy(), history, ancestry, exports)

    def _merged_in(self, outside: Outside) -> Ancestry:
        """What this revision has taken in from other copies."""
        return united(*(copy.ancestry for copy in outside.copies if copy not in self._merged_before))

    def link(self, audio: Path | None) -> None:
        """The recording is noted with the next correction: finding it is no reason to write anything."""
        self._saved.audio = audio or self._saved.audio

    def prepare_to_compact(self) -> bool:
        """Begin encoding the original apart, so that the journal does not wait for it. True once that is done."""
        if self._saved.original is None and self._encoding is None:
            pool = ThreadPoolExecutor(1)
            self._encoding = pool.submit(self._encode_original)
            pool.shutdown(wait=False)
        return self._encoding is None or self._encoding.done()

    def save(self, compact: bool = False) -> None:
        """See that all corrections are on a disk, even if nothing is new: their file may have gone since."""
        self._look_for_rival()
        is_worked_on = bool(self._unwritten)
        self._return_to_drive()
        try:
            self._save_here(compact)
        except InspectorError as error:
            if absolute(self._saved.path).parent == self._store.fallback_folder:
                raise
            if not fingerprint(self._saved.path.parent):
                self._unplugged = self._saved.path
            self._problem = str(error).removesuffix(" Choose another place.")
            self._start_afresh(free_place(self._saved.source_path, self._store.fallback_folder))
            self._save_here(compact)
        if is_worked_on and self._rival and self._last_current != absolute(self._saved.path):
            self._remembered = None  # the copy that was last worked in is the one that opens
        if self.is_edited or self._problem:
            self._remember_place()

    def move_to(self, path: Path) -> None:
        """Go on at a place that the user has chosen, and has agreed to replace if it was taken."""
        saved = self._saved
        before = saved.path, saved.source, saved.exports, saved.disk, self._must_rewrite
        was_uncompacted = self._is_uncompacted
        old = saved.path
        was_untouched = Fingerprints.of(old) == saved.disk.seen
        try:
            self._take_original()
            self._start_afresh(path)
            with self._store.writing():
                saved.disk.seen = Fingerprints.of(path)
                saved.disk.journal_is_foreign = self._has_foreign_journal()
                self._compact()
        except InspectorError as error:
            self._is_uncompacted = was_uncompacted
            with self._in_memory:
                saved.path, saved.source, saved.exports, saved.disk, self._must_rewrite = before
            self._problem = str(error)
            return
        self._problem = ""
        self._unplugged = None
        self._has_rivals = True
        self._remember_place()
        if absolute(old).parent == self._store.fallback_folder and old != path and was_untouched and not self._problem:
            with suppress(OSError):  # it was only a stopgap
                old.unlink(missing_ok=True)
                journal_of(old).unlink(missing_ok=True)

    def _look_for_rival(self) -> None:
        """Another window that cannot save in our place tells the store where it has gone."""
        current = self._store.current_of(self._saved.source_path)
        if current not in (None, self._last_current, self._remembered, absolute(self._saved.path)):
            self._rival = current
            self._has_rivals = True
            self._remembered = self._saved.path  # or an idle window would take the choice back
        self._last_current = current

    def _return_to_drive(self) -> None:
        """Go back to a drive that is there again, unless its review file was changed while it was away."""
        place = self._unplugged
        if not place or not fingerprint(place):
            return
        self._unplugged = None
        with suppress(InspectorError):
            found = read_saved(place)
            is_same_source = found.source.sha256 == self._saved.source.sha256
            if is_same_source and contains(self._saved.history.ancestry, found.disk.ancestry):
                self.move_to(place)

    def _save_here(self, compact: bool) -> None:
        wants_compacting = compact and self._is_uncompacted
        looks = Fingerprints.of(self._saved.path)
        if not (self.has_unwritten or wants_compacting) and looks in (self._saved.disk.seen, self._continued_as):
            return
        if compact and (self.has_unwritten or self._is_uncompacted):
            self._take_original()  # before the lock, since it may take seconds
        with self._store.writing():
            try:
                self._write(compact)
            except _ChangedMeanwhileError:
                self._write(compact)

    def _write(self, compact: bool) -> None:
        self._look_at_place()
        saved = self._saved
        if self._continued_as:
            return
        if self.has_unwritten and absolute(saved.path).parent == self._store.fallback_folder:
            make_folder(self._store.fallback_folder)
        if self._must_rewrite or (self._unwritten and saved.disk.needs_rewrite):
            self._compact()
        elif self._unwritten:
            change = structs.asdict(Update.of(self._unwritten)) | {"model_scores": self._unwritten.model_scores}
            save.append(saved, structs.replace(self._line, **change), self._original_digest)
            self._unwritten = Change()
            self._is_uncompacted = True
        if compact and self._is_uncompacted:
            self._compact()

    def _compact(self) -> None:
        def unchanged() -> None:
            if Fingerprints.of(self._saved.path) != self._saved.disk.seen:
                raise _ChangedMeanwhileError(f"{self._saved.path.name} is being changed by another program.")

        self._take_original()
        save.compact(self._saved, unchanged)
        self._must_rewrite = False
        self._unwritten = Change()
        self._is_uncompacted = False

    def _look_at_place(self) -> None:
        """If another window or program has been at our files, decide where and how the work is saved from now on."""
        saved = self._saved
        looks = Fingerprints.of(saved.path)
        self._continued_as = None
        if looks == saved.disk.seen:
            return
        name = saved.path.name
        if not looks.review:
            self._take_place_without_file(looks)
            return
        found = None
        with suppress(InspectorError):
            found = read_saved(saved.path)
        if not found or found.source.sha256 != saved.source.sha256:
            self._go_beside(f"{name} was replaced by another file.")
        elif found.disk.ancestry == saved.disk.ancestry:  # only touched, or compacted by another window
            saved.disk = found.disk
            saved.exports = with_exports(found.exports, saved.exports)
        elif contains(saved.history.ancestry, found.disk.ancestry):
            saved.disk = found.disk
            self._must_rewrite = True
            self._problem = f"{name} was replaced by an older copy, and has been written again."
        elif contains(found.disk.ancestry, saved.history.ancestry):
            self._continued_as = looks
            self._is_uncompacted = False
            self._must_rewrite = False
        else:
            self._make_way(f"{name} was changed by another window or program.")

    def _take_place_without_file(self, looks: Fingerprints) -> None:
        saved = self._saved
        if self._has_foreign_journal():
            if not saved.history.ancestry:
                self._continued_as = looks
                self._must_rewrite = False  # at most an export is not remembered
            else:
                self._make_way(f"{saved.path.name} was begun by another window or program.")
            return
        if saved.has_file:
            self._problem = f"{saved.path.name} was removed, and has been written again."
        self._start_afresh(saved.path)
        saved.disk.seen = looks

    def _has_foreign_journal(self) -> bool:
        try:
            journal = read_journal(journal_of(self._saved.path))
        except InspectorError:
            return True
        return journal is not None and journal.adds_to(self._saved)

    def _make_way(self, cause: str) -> None:
        """Leave our place to other corrections to the same source, which can then be merged."""
        place = self._saved.path
        self._go_beside(cause)
        if self._problem.startswith(cause):
            self._left_to_rival = {self._problem: place}

    def _go_beside(self, cause: str) -> None:
        if self._saved.history.ancestry:
            self._problem = f"{cause} Both are kept."
        self._start_afresh(free_place(self._saved.source_path, self._saved.path.parent))

    def _start_afresh(self, path: Path) -> None:
        """Take an empty place. Links are from the review file's folder, so they change with it."""
        saved = self._saved

        def relinked(link: str) -> str:
            return link_to(followed(link, saved.path.parent), path.parent)

        with self._in_memory:
            saved.source = structs.replace(saved.source, path=relinked(saved.source.path))
            saved.exports = tuple(structs.replace(each, path=relinked(each.path)) for each in saved.exports)
            saved.path = path
        self._must_rewrite = self._must_rewrite or bool(saved.disk.ancestry)
        saved.disk = DiskState()
        self._continued_as = None
        self._is_uncompacted = False

    def _take_original(self) -> None:
        self.prepare_to_compact()
        if encoding := self._encoding:
            self._encoding = None  # so that a failure is tried again
            self._saved.original = np.frombuffer(encoding.result(), np.uint8)

    def _remember_place(self) -> None:
        path = self._saved.path
        source = self._saved.source_path
        if path == self._remembered or (is_usual_place(path, source) and not self._has_rivals):
            return
        try:
            self._store.remember(source, path)
        except InspectorError as error:
            if absolute(path).parent not in (absolute(source).parent, self._store.fallback_folder):
                self._problem = f"The place cannot be remembered, so next time open the review file itself. {error}"
        self._remembered = path
        self._last_current = self._store.current_of(source)

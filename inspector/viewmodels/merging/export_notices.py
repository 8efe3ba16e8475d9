"""The banners about exports that were changed elsewhere."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from inspector.backend.sharing.outside_changes import OutsideChange
from inspector.backend.storage.catalogue import absolute
from inspector.viewmodels.common.notices import Notice, Notices, Offer
from inspector.viewmodels.merging.merger import Merger
from inspector.viewmodels.merging.watch import Watch
from inspector.viewmodels.review.state import ReviewState


class ExportNotices(QObject):
    """One banner for each such file. One that the user has closed comes back only when it has other news."""

    def __init__(self, review: ReviewState, watch: Watch, merger: Merger, notices: Notices) -> None:
        super().__init__(review)
        self._watch = watch
        self._merger = merger
        self._notices = notices
        self._told: dict[Path, str] = {}  # the sentence about each file
        watch.changed.connect(self._follow)

    def stop_export(self, change: OutsideChange, offers: tuple[Offer, ...]) -> None:
        """Ask what to do about changes that an export would overwrite, in place of that file's own banner."""
        text = self.tr("Not exported yet. {} Exporting would overwrite that.").format(change.sentence)
        self._post(change, Notice("warning", (text,), offers))

    def forget(self, path: Path) -> None:
        """Take down a file's banner."""
        self._told.pop(absolute(path), None)
        self._notices.dismiss(_key(path))

    def _follow(self) -> None:
        changes = {absolute(each.path): each for each in self._watch.unmerged.exports}
        for path in self._told.keys() - changes.keys():
            self.forget(path)
        for path, change in changes.items():
            if self._told.get(path) != change.sentence:
                offer = self.tr("Merge the changes"), partial(self._merger.merge, change.path)
                offers = (offer,) if change.can_merge else ()
                self._post(change, Notice("info" if offers else "warning", (change.sentence,), offers, "review"))

    def _post(self, change: OutsideChange, notice: Notice) -> None:
        self._told[absolute(change.path)] = change.sentence
        self._notices.post(_key(change.path), notice._replace(guards_work=True))


def _key(path: Path) -> str:
    return f"changed {absolute(path)}"

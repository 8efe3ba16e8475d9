"""The changes that a replacement would make, as a list to tick and listen through."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal

from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus.replacing.proposals import Listing, Proposal, Rule, Shown, Target, list_replacement
from inspector.backend.storage.catalogue import absolute
from inspector.backend.text.wording import clock, counted
from inspector.backend.transcript.search import in_context
from inspector.viewmodels.audio.audition import Audition
from inspector.viewmodels.common.jobs import Jobs, Queue
from inspector.viewmodels.common.table import Column, Index, TableModel, Tone
from inspector.viewmodels.corpus.recordings import CorpusTable
from inspector.viewmodels.replacing.replacer import Replacer
from inspector.viewmodels.review.state import ReviewState

FILE, TIME, CHANGE, TIER = range(4)
MOST_CHANGES = 20_000
_TICK = Qt.ItemDataRole.CheckStateRole


class ProposalModel(TableModel):
    """The places in the open corpus where some rules apply. Only those that are ticked are ever changed."""

    changed = Signal()  # the ticks, or the status

    def __init__(
        self,
        review: ReviewState,
        table: CorpusTable,
        replacer: Replacer,
        audition: Audition,
        jobs: Jobs,
        *,
        is_offer: bool = False,
    ) -> None:
        """An offer is made unasked: it begins with the open transcript, shows no progress and ticks nothing."""
        super().__init__(parent=review)
        self.columns = [
            Column(self.tr("Recording")),
            Column(self.tr("Time"), numeric=True),
            Column(self.tr("Change")),
            Column(self.tr("Tier")),
        ]
        self._review = review
        self._table = table
        self._replacer = replacer
        self._audition = audition
        self._jobs = jobs
        self._is_offer = is_offer
        self._key = "offer" if is_offer else "list replacement"
        self.rules: Sequence[Rule] = ()
        self.listing = Listing()
        self.ticked: set[int] = set()
        self._is_new = False  # nothing has been listed for these rules yet
        self._is_outdated = False  # the listing that is under way began before the last change
        self._remark = ""
        replacer.changed.connect(self.changed)
        replacer.finished.connect(self.renew)
        audition.silent.connect(self._set_remark)

    def look_for(self, rules: Sequence[Rule]) -> None:
        self.rules = rules
        self._is_new = True
        if not (self._is_offer and self.ticked and rules):
            self._show(Listing(), set())
        self.renew()

    def renew(self) -> None:
        """List the places again. Those that are still there keep their ticks."""
        if not self.rules:
            return
        if self._jobs.is_pending(self._key):  # to stop its worker would lose the transcripts that it has read
            self._is_outdated = True
            return
        self._is_outdated = False
        request = self._table.corpus.request if self._table.corpus else None
        work = partial(list_replacement, request, self.rules, self._shown(), MOST_CHANGES, quietly=self._is_offer)
        activity = "" if self._is_offer else self.tr("Looking for what to replace")
        queue = Queue.CORPUS if request else Queue.SEARCH
        self._jobs.submit(queue, self._key, work, done=self._listed, failed=self._failed, activity=activity)

    @property
    def title(self) -> str:
        return ", ".join(map(str, self.rules))

    @property
    def can_apply(self) -> bool:
        return bool(self.ticked) and not self._replacer.is_busy

    @property
    def has_notes(self) -> bool:
        return any(each.tier.name for each in self.listing.proposals)

    @property
    def details(self) -> list[str]:
        """A sentence for each file that cannot be read, or has other copies of its corrections."""
        return [*self.listing.unread, *self.listing.warnings]

    def status(self) -> str:
        listing = self.listing
        if self._remark or not self.rules or (self._is_new and not self.size()):
            return self._remark
        parts = [self.tr("Nothing to replace")]
        if self.size():
            files = counted(len({each.target.name for each in listing.proposals}), "recording")
            parts = [self.tr("{:,} of {:,} ticked, in {}").format(len(self.ticked), self.size(), files)]
        if listing.is_cut:
            parts.append(self.tr("there are more, for another run"))
        if listing.kept_for_marks:
            parts.append(self.tr("{:,} left to keep marks that you did not type").format(listing.kept_for_marks))
        return " · ".join(parts)

    def toggle(self, row: int) -> None:
        if 0 <= row < self.size():
            self._set_ticks(self.ticked ^ {row})

    def tick_all(self, is_ticked: bool) -> None:
        self._set_ticks(set(range(self.size())) if is_ticked else set())

    def play(self, row: int) -> None:
        if 0 <= row < self.size():
            proposal = self.listing.proposals[row]
            self._set_remark("")
            self._audition.play(proposal.target.request, proposal.recording, proposal.seconds)

    def apply(self) -> None:
        if self.can_apply:
            chosen = [self.listing.proposals[row] for row in sorted(self.ticked)]
            self._audition.stop()
            self.tick_all(False)
            self._replacer.apply(self.title, chosen)

    def size(self) -> int:
        return len(self.listing.proposals)

    def cell(self, row: int, column: int) -> str:
        proposal = self.listing.proposals[row]
        if column == FILE:
            return proposal.target.name
        if column == TIME:
            return clock(proposal.seconds[0], 1) if proposal.seconds else ""
        if column == TIER:
            return proposal.tier.name or ""
        before, old, after = self.context(row)
        return f"{before}{old} → {proposal.new}{after}"

    def context(self, row: int) -> tuple[str, str, str]:
        proposal = self.listing.proposals[row]
        return in_context(proposal.text, proposal.start, proposal.end)

    def preview(self, row: int) -> str:
        return self.listing.proposals[row].new

    def tone(self, row: int, column: int) -> Tone:
        return None if column == CHANGE else "muted"

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == _TICK and index.column() == FILE:
            return Qt.CheckState.Checked if index.row() in self.ticked else Qt.CheckState.Unchecked
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if role != _TICK or index.column() != FILE:
            return False
        if (Qt.CheckState(value) == Qt.CheckState.Checked) != (index.row() in self.ticked):
            self.toggle(index.row())
        return True

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() == FILE else flags

    def _shown(self) -> Shown | None:
        """The open transcript, if it is one of those to look in."""
        if not (file := self._review.file):
            return None
        members = self._table.corpus.members if self._table.corpus else ()
        paths = file.request.path, file.review.source
        name = next((each.group.name for each in members if each.request.path in paths), None)
        if name is None and not self._is_offer:
            return None
        target = Target(name or file.review.source.stem, absolute(file.review.source), file.request)
        return Shown(target, self._review.transcript, file.review.warnings())

    def _listed(self, listing: Listing) -> None:
        if self._is_outdated or not self.rules:
            self.renew()
            return
        if self._is_new and not self._is_offer:
            ticked = set(range(len(listing.proposals)))
        else:
            before = {_identity(self.listing.proposals[row]) for row in self.ticked}
            ticked = {row for row, each in enumerate(listing.proposals) if before and _identity(each) in before}
        self._is_new = False
        if listing != self.listing or not listing.proposals:  # or the user would lose their place in it
            self._show(listing, ticked)

    def _failed(self, error: InspectorError) -> None:
        if self._is_outdated:
            self.renew()
            return
        self._show(Listing(), set())
        self._set_remark(str(error))

    def _show(self, listing: Listing, ticked: set[int]) -> None:
        with self.resetting():
            self.listing = listing
            self.ticked = ticked
        self._set_remark("")

    def _set_ticks(self, ticked: set[int]) -> None:
        self.ticked = ticked
        if self.size():
            self.dataChanged.emit(self.index(0, FILE), self.index(self.size() - 1, FILE), [_TICK])
        self._set_remark("")

    def _set_remark(self, text: str) -> None:
        self._remark = text
        self.changed.emit()


def _identity(proposal: Proposal) -> Hashable:
    return proposal.target.source, proposal[1:]

"""Facts as a tree of labels and values."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QStandardItem, QStandardItemModel

from inspector.backend.text.facts import Fact
from inspector.viewmodels.common.table import BAR_ROLE, LINK_ROLE, TONE_ROLE, Index, plain_tip


class FactModel(QStandardItemModel):
    filled = Signal()
    followed = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(0, 2, parent)
        self._links: list[object] = []  # kept here, since Qt would turn a tuple into a list

    def fill(self, facts: Iterable[Fact]) -> None:
        self.removeRows(0, self.rowCount())
        self._links = []
        for fact in facts:
            self.appendRow(self._row(fact, depth=0))
        self.filled.emit()

    def put_first(self, fact: Fact) -> None:
        """Add a section that took longer to work out."""
        self.insertRow(0, self._row(fact, depth=0))
        self.filled.emit()

    def put_after_bars(self, fact: Fact) -> None:
        """Add a section after the opening ones that weigh something, in place of any with its title."""
        for item in self.findItems(fact.label):
            self.removeRow(item.row())
        place = next((row for row in range(self.rowCount()) if not self._has_bars(row)), self.rowCount())
        self.insertRow(place, self._row(fact, depth=0))
        self.filled.emit()

    def follow(self, index: Index) -> None:
        """Once the click is over, since a link refills the model. The index would be stale by then."""
        if (number := index.data(LINK_ROLE)) is not None:
            QTimer.singleShot(0, self, partial(self._announce, self._links, number))

    def _has_bars(self, row: int) -> bool:
        section = self.item(row)
        return any(section.child(at, 1).data(BAR_ROLE) is not None for at in range(section.rowCount()))

    def _announce(self, links: list[object], number: int) -> None:
        if links is self._links:  # and not of a file that has closed meanwhile
            self.followed.emit(links[number])

    def _row(self, fact: Fact, depth: int) -> list[QStandardItem]:
        label, value = items = [QStandardItem(fact.label), QStandardItem(fact.value)]
        for item in items:
            item.setEditable(False)
            item.setToolTip(plain_tip(fact.help or item.text()))
            if fact.link is not None:
                item.setData(len(self._links), LINK_ROLE)
        if fact.link is not None:
            self._links.append(fact.link)
        tones = ("glyph", "link") if fact.is_glyph else ("muted", "jump")
        label.setData(tones[fact.link is not None] if depth else "heading", TONE_ROLE)
        if fact.bar is not None:
            value.setData(float(fact.bar), BAR_ROLE)
        value.setSelectable(bool(depth))
        label.setSelectable(bool(depth))
        for part in fact.parts:
            label.appendRow(self._row(part, depth + 1))
        return items

"""Problems and remarks, shown in a banner beside the work."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

from inspector.viewmodels.common.navigation import Page

Level = Literal["info", "warning", "error"]
Offer = tuple[str, Callable[[], object]]  # a button's text, and what it does


class Notice(NamedTuple):
    """The contents of one banner. Only the first line shows until the user asks for the rest."""

    level: Level
    lines: tuple[str, ...]
    offers: tuple[Offer, ...] = ()
    page: Page | None = None  # the one page on which it matters
    more: str = ""  # the button that shows the lines after the first


class Notices(QObject):
    """The notices that are up, each under a key that names its subject."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.by_key: dict[str, Notice] = {}

    def post(self, key: str, notice: Notice) -> None:
        """Put a notice up, in place of any with the same key."""
        self.by_key[key] = notice
        self.changed.emit()

    def dismiss(self, *keys: str) -> None:
        """Take down those of these notices that are up."""
        posted = self.by_key.keys() & keys
        for key in posted:
            del self.by_key[key]
        if posted:
            self.changed.emit()

"""Problems and remarks, shown in the banner or the status bar."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

from inspector.viewmodels.common.navigation import Page

Level = Literal["info", "warning", "error"]
Offer = tuple[str, Callable[[], object]]  # a button's text, and what it does


class Notice(NamedTuple):
    """One thing to tell the user. Only the first line shows until the user asks for the rest."""

    level: Level
    lines: tuple[str, ...]
    offers: tuple[Offer, ...] = ()
    page: Page | None = None  # the one page on which it matters
    more: str = ""  # the button that shows the lines after the first
    guards_work: bool = False  # it says that corrections may be lost, or are not the newest

    @property
    def is_routine(self) -> bool:
        """It asks for nothing, so the status bar will do."""
        return self.level == "info" and not self.offers

    @property
    def urgency(self) -> tuple[bool, bool]:
        return self.level == "error", self.guards_work


class Notices(QObject):
    """The notices that are up, each under a key that names its subject."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.by_key: dict[str, Notice] = {}

    def on_page(self, page: Page) -> dict[str, Notice]:
        """Those that matter there, the oldest first."""
        return {key: notice for key, notice in self.by_key.items() if notice.page in (None, page)}

    def pressing(self, page: Page) -> list[str]:
        """The keys of those that need the banner: the most urgent first, and of equals the newest."""
        keys = [key for key, notice in reversed(self.on_page(page).items()) if not notice.is_routine]
        return sorted(keys, key=lambda key: self.by_key[key].urgency, reverse=True)

    def news(self, page: Page) -> str | None:
        """The key of the newest routine one."""
        return next((key for key, notice in reversed(self.on_page(page).items()) if notice.is_routine), None)

    def post(self, key: str, notice: Notice) -> None:
        """Put a notice up, in place of any with the same key."""
        self.by_key.pop(key, None)  # so that they stay in order of age
        self.by_key[key] = notice
        self.changed.emit()

    def dismiss(self, *keys: str) -> None:
        """Take down those of these notices that are up."""
        posted = self.by_key.keys() & keys
        for key in posted:
            del self.by_key[key]
        if posted:
            self.changed.emit()

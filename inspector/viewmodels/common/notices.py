"""Problems and remarks, shown in a banner beside the work."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

Level = Literal["info", "warning", "error"]


class Notice(NamedTuple):
    level: Level
    lines: tuple[str, ...]
    offers: tuple[tuple[str, Callable[[], object]], ...] = ()  # buttons
    page: str | None = None  # the one page on which it matters
    more: str = ""  # the button that shows the lines after the first


class Notices(QObject):
    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.by_key: dict[str, Notice] = {}

    def post(self, key: str, notice: Notice) -> None:
        """Replaces the notice with the same key."""
        self.by_key[key] = notice
        self.changed.emit()

    def dismiss(self, *keys: str) -> None:
        if [key for key in keys if self.by_key.pop(key, None)]:
            self.changed.emit()

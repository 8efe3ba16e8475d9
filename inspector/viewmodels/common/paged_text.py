"""A text that an editor shows one part at a time, since laying out a megabyte would freeze the window."""

from PySide6.QtCore import QObject, Signal

PART = 12_000  # characters


class PagedText(QObject):
    edited = Signal()  # by the user
    part_changed = Signal()  # so the editor must show other text

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.text = ""
        self.start = 0
        self.end = 0

    @property
    def part(self) -> str:
        return self.text[self.start : self.end]

    @property
    def is_paged(self) -> bool:
        return self.end - self.start < len(self.text)

    def replace(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.show_from(self.start if PART < len(text) > self.start else 0)

    def edit_part(self, part: str) -> None:
        if part != self.part:
            self.text = self.text[: self.start] + part + self.text[self.end :]
            self.end = self.start + len(part)
            if len(part) > 2 * PART:
                self.show_from(self.start)
            self.edited.emit()

    def clear(self) -> None:
        self.replace("")
        self.edited.emit()

    def turn(self, by: int) -> None:
        self.show_from(self.end if by > 0 else self._at_space(max(self.start - PART, 0)))

    def reveal(self, position: int) -> None:
        if not self.start <= position <= self.end:
            self.show_from(self._at_space(max(position - 200, 0)))

    def show_from(self, start: int) -> None:
        self.start = start
        self.end = self._at_space(start + PART)
        self.part_changed.emit()

    def _at_space(self, position: int) -> int:
        if not 0 < position < len(self.text):
            return min(position, len(self.text))
        space = self.text.rfind(" ", max(position - 100, 0), position)
        return position if space < 0 else space

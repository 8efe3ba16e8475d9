"""The stretch of the recording that the timeline shows. Times are microseconds."""

from PySide6.QtCore import QObject, Signal

from inspector.backend.transcript.tiers import SECOND

NARROWEST = SECOND // 50
AT_FIRST = 8 * SECOND  # unless the speech is too fast for its words to be read


class Viewport(QObject):
    """The view runs from `start` to `end`, and can move between `low` and `high`."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.low = 0
        self.high = SECOND
        self.start = 0
        self.end = SECOND

    @property
    def length(self) -> int:
        return self.end - self.start

    def set_bounds(self, low: int, high: int, keep_view: bool = False) -> None:
        self.low = low
        self.high = max(high, low + NARROWEST)
        if keep_view:
            self.show(self.start, self.end)
        else:
            self.show(low, low + AT_FIRST)

    def show(self, start: float, end: float) -> None:
        length = min(max(round(end - start), NARROWEST), self.high - self.low)
        self.start = min(
            max(round((start + end - length) / 2) if length > end - start else round(start), self.low),
            self.high - length,
        )
        self.end = self.start + length
        self.changed.emit()

    def show_all(self) -> None:
        self.show(self.low, self.high)

    def frame(self, start: int, end: int) -> None:
        margin = max((end - start) // 8, SECOND // 20)
        self.show(start - margin, end + margin)

    def zoom(self, factor: float, about: float | None = None) -> None:
        """Magnify, keeping the time `about` where it is on the screen."""
        about = (self.start + self.end) / 2 if about is None else about
        length = min(max(self.length / factor, NARROWEST), self.high - self.low)
        start = about - (about - self.start) * length / self.length
        self.show(start, start + length)

    def pan(self, by: float) -> None:
        self.show(self.start + by, self.end + by)

    def centre(self, time: float) -> None:
        self.pan(time - (self.start + self.end) / 2)

    def reveal(self, start: int, end: int) -> None:
        """Scroll only if the stretch is not already in sight."""
        if end - start > self.length:
            if end <= self.start or start >= self.end:
                self.pan(start - self.start - self.length // 20)
        elif start < self.start or end > self.end:
            self.centre((start + end) / 2)

"""What a benchmark reports, and the clocks that they share."""

import gc
import statistics
import time
from collections.abc import Callable
from typing import NamedTuple, Self


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    limit: float | None = None  # the most that is allowed

    @property
    def holds(self) -> bool:
        return self.limit is None or self.value <= self.limit


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def busy_ms(act: Callable[[], object]) -> float:
    """This thread's processor time up to the repainted window, which other programs do not lengthen."""
    from PySide6.QtCore import QCoreApplication

    started = time.thread_time()
    act()
    QCoreApplication.processEvents()
    return 1000 * (time.thread_time() - started)


def median_seconds(*works: Callable[[], object], repeats: int = 3) -> list[float]:
    """The median of each. They take turns, so that a busy moment on the machine falls on all alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(repeats):
        for work, own in zip(works, times, strict=True):
            gc.collect()
            own.append(seconds(work))
    return [statistics.median(own) for own in times]


def wait_until(done: Callable[[], object], timeout_s: float = 300) -> None:
    """Run Qt's event loop, asleep between events so that the workers keep the processor."""
    from PySide6.QtCore import QCoreApplication, QEventLoop, QTimer

    deadline, wake = time.monotonic() + timeout_s, QTimer(interval=20)
    wake.start()
    while not done():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {timeout_s} s")
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    wake.stop()


class StallMeter:
    """The longest that Qt's event loop went without a turn, in a `with` block that runs it."""

    def __init__(self) -> None:
        from PySide6.QtCore import Qt, QTimer

        self.longest_ms, self._last = 0.0, 0.0
        self.longest_busy_ms = 0.0  # of this thread's processor time, which other programs do not lengthen
        self._last_busy = 0.0
        self._timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def __enter__(self) -> Self:
        self._last = time.perf_counter()
        self._last_busy = time.thread_time()
        self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._tick()
        self._timer.stop()

    def _tick(self) -> None:
        now = time.perf_counter()
        self.longest_ms, self._last = max(self.longest_ms, (now - self._last) * 1000), now
        busy = time.thread_time()
        self.longest_busy_ms = max(self.longest_busy_ms, (busy - self._last_busy) * 1000)
        self._last_busy = busy

"""What the window and its workers use at rest, and whether closed files leave memory behind."""

import multiprocessing
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from inspector.backend.base import bundled
from tests.benchmarks.dumps import write_whisper_dump
from tests.benchmarks.measure import Figure
from tests.benchmarks.window import settle, shown_window

REST_S, WARM_UP, FILES = 10, 20, 100


def statistics_of_all() -> list[list[str]]:
    ids = [os.getpid(), *(child.pid for child in multiprocessing.active_children())]
    return [Path(f"/proc/{each}/stat").read_text("utf-8").rpartition(")")[2].split() for each in ids]


def processor_seconds() -> float:
    return sum(int(each[11]) + int(each[12]) for each in statistics_of_all()) / os.sysconf("SC_CLK_TCK")


def megabytes() -> float:
    return sum(int(each[21]) for each in statistics_of_all()) * os.sysconf("SC_PAGE_SIZE") / 1e6


def rest(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def run(folder: Path) -> Iterator[Figure]:
    if sys.platform != "linux":
        print("Use at rest is measured only on Linux.", file=sys.stderr)
        return
    os.environ["TOKEN_INSPECTOR_CACHE"] = str(folder / "cache")
    shutil.copy(bundled.DEMO.with_name("audio.flac"), folder)
    dump = write_whisper_dump(folder / "first.json", 1)
    with shown_window(folder) as window:
        window.session.opener.open_demo()
        settle(window)
        rest(4)  # the speech detector's worker ends
        before = processor_seconds()
        rest(REST_S)
        yield Figure("processor, with the demo open", (processor_seconds() - before) / REST_S * 100, "% of a core", 0.5)
        sizes = []
        for count in (WARM_UP, FILES):
            for number in range(count):
                window.session.router.open_paths([dump := dump.rename(folder / f"{count}-{number}.json")])
                settle(window)
                window.session.opener.close_transcript()
                rest(0.01)
            rest(4)
            sizes.append(megabytes())
        yield Figure(f"growth from {sizes[0]:.0f} MB over {FILES} files of an hour", sizes[1] - sizes[0], "MB", 20)

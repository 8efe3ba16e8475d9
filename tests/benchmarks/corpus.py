"""A folder of a thousand Whisper dumps in the window."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from inspector.backend.base import bundled
from inspector.backend.transcript.search import TextQuery
from tests.benchmarks.measure import Figure, StallMeter, seconds, wait_until
from tests.benchmarks.window import settle, shown_window

FILES = 1000


def run(folder: Path) -> Iterator[Figure]:
    os.environ["TOKEN_INSPECTOR_CACHE"] = str(folder / "cache")
    for number in range(FILES):
        (day := folder / "corpus" / f"day {number // 100}").mkdir(parents=True, exist_ok=True)
        shutil.copyfile(bundled.DEMO, day / f"talk {number}.json")
    for visit in ("first", "second"):
        with shown_window(folder) as window, StallMeter() as stall:
            state = window.session.corpus
            window.session.router.open_paths([folder / "corpus"])
            listed = seconds(lambda state=state: wait_until(lambda: state.table.size() == FILES))
            filled = listed + seconds(lambda: settle(window))
            if visit == "first":
                yield Figure("1,000 files: listed", listed, "s", 1)
                yield Figure("1,000 files: every row filled", filled, "s")
            else:
                yield Figure("1,000 files: reopened from the cache", filled, "s", 2)
                for name, word in (("first search", "bread"), ("next search", "rain")):
                    state.concordance.find(TextQuery(word, whole_words=True), "text")
                    yield Figure(f"1,000 files: {name}", seconds(lambda: settle(window)), "s", 1)
                state.frequencies.count()
                yield Figure("1,000 files: word list", seconds(lambda: settle(window)), "s", 1)
        yield Figure(f"1,000 files: longest stall, {visit} visit", stall.longest_ms, "ms", 100)

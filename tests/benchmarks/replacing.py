"""One replacement in a folder of a thousand Whisper dumps, of which two hundred have the word."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from inspector.backend.base import bundled
from inspector.backend.corpus.replacing import applying
from inspector.backend.corpus.replacing.proposals import Rule, list_replacement
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.transcript.search import TextQuery
from inspector.views.shell.main_window import MainWindow
from tests.benchmarks.measure import Figure, StallMeter, seconds, wait_until
from tests.benchmarks.window import settle, shown_window

FILES = 1000
CHANGED = 200
RULE = Rule(TextQuery("Kusko", whole_words=True), "Qusqu")


def run(folder: Path) -> Iterator[Figure]:
    os.environ["TOKEN_INSPECTOR_CACHE"] = str(folder / "cache")
    os.environ["TOKEN_INSPECTOR_DATA"] = str(folder / "data")
    yield from _in_the_window(folder, _corpus(folder / "corpus"))
    yield from _processor_times(_corpus(folder / "second corpus"))


def _corpus(folder: Path) -> Path:
    plain = bundled.DEMO.read_text("utf-8")
    named = plain.replace("bread", "Kusko")
    for number in range(FILES):
        (day := folder / f"day {number // 100}").mkdir(parents=True, exist_ok=True)
        (day / f"talk {number}.json").write_text(plain if number % (FILES // CHANGED) else named, "utf-8")
    return folder


def _in_the_window(folder: Path, corpus: Path) -> Iterator[Figure]:
    with shown_window(folder) as window:
        session = window.session
        changes = session.replacements

        def timed(start: Callable[[], object]) -> float:
            start()
            return seconds(lambda: settle(window))

        timed(lambda: session.router.open_paths([corpus]))
        window.start_replacing()
        yield Figure("1,000 files: the first listing", timed(lambda: changes.look_for([RULE])), "s")
        with StallMeter() as stall:
            yield Figure("1,000 files: a listing", timed(lambda: changes.look_for([RULE])), "s", 1)
            assert len({each.target.source for each in changes.listing.proposals}) == CHANGED
            yield Figure("200 files: replaced", _until_finished(window, changes.apply), "s", 10)
        yield from _stalls("while listing and replacing", stall)
        with StallMeter() as stall:
            settle(window)
        yield from _stalls("while the corpus is read again", stall)
        assert (changes.size(), len(list(corpus.rglob("*.review.json")))) == (0, CHANGED)
        yield Figure("200 files: undone", _until_finished(window, session.replacer.undo_last), "s")


def _stalls(when: str, stall: StallMeter) -> Iterator[Figure]:
    yield Figure(f"Longest stall {when}", stall.longest_ms, "ms", 100)
    yield Figure(f"Longest stall {when}, processor time", stall.longest_busy_ms, "ms", 100)


def _until_finished(window: MainWindow, start: Callable[[], object]) -> float:
    start()
    return seconds(lambda: wait_until(lambda: not window.session.replacer.is_busy))


def _processor_times(corpus: Path) -> Iterator[Figure]:
    """The workers' part, done in this process. It says more than the clock does on a busy machine."""
    request = OpenRequest(corpus)
    list_replacement(request, [RULE])
    started = time.process_time()
    proposals = list_replacement(request, [RULE]).proposals
    listed = time.process_time()
    report = applying.apply_proposals(applying.begin(request.store, str(RULE), proposals), proposals)
    assert len(report.files) == CHANGED
    yield Figure("1,000 files: a listing, processor time", listed - started, "s", 1)
    yield Figure("200 files: replaced, processor time", time.process_time() - listed, "s", 10)

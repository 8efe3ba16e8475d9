"""XLM-R's 250,000 pieces on the Vocabulary page. Each time runs from the request to the painted table."""

import json
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt

from inspector import compare_vocabularies, load_tokenizer
from inspector.backend.tokenizer.explain.vocabulary_search import COLUMNS
from tests.benchmarks.measure import Figure, StallMeter, seconds
from tests.benchmarks.window import settle, shown_window
from tests.support import WHISPER, XLMR

SEARCHES = ("a", "an", "ing", "CAFE", "▁the", "語", "ʰ", "100-2000", "U+00F1", "0xC3")


def run(folder: Path) -> Iterator[Figure]:
    with shown_window(folder) as window:
        session, field = window.session, window.vocabulary.search.field

        def shown_ms(request: Callable[[], object]) -> float:
            return seconds(lambda: (request(), settle(window))) * 1000

        started = time.perf_counter()
        with StallMeter() as stall:
            session.tokenizer_choice.add(XLMR)
            session.navigation.show("vocabulary")
            settle(window)
        assert session.vocabulary.size() > 250_000
        yield Figure("Load XLM-R", time.perf_counter() - started, "s")
        yield Figure("Load XLM-R: longest stall", stall.longest_ms, "ms", 100)

        rounds = [[shown_ms(partial(field.setText, text)) for text in SEARCHES] for _ in range(5)]
        yield Figure("Slowest kind of search", max(map(statistics.median, zip(*rounds, strict=True))), "ms", 50)
        yield Figure("Slowest search, the first time", max(rounds[0]), "ms")
        window.vocabulary.search.regex.setChecked(True)
        patterns = ("^un.*ed$", "[ŋɛ]", "ing$", r"\d\d", "^.a")
        yield Figure(
            "Regular expression",
            statistics.median(shown_ms(partial(field.setText, each)) for each in patterns),
            "ms",
            50,
        )
        shown_ms(field.clear)
        orders = [Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder] * 2
        sorts = (
            statistics.median(shown_ms(partial(session.vocabulary.sort, column, order)) for order in orders)
            for column in range(len(COLUMNS))
        )
        yield Figure("Sort by the slowest column", max(sorts), "ms", 50)

        session.tokenizer_choice.add(WHISPER)
        settle(window)
        shown = shown_ms(partial(session.vocabulary.changes.compare_with, XLMR))
        yield Figure("Whisper beside XLM-R, in the window", shown, "ms", 1000)
    yield from _differences(folder)


def _differences(folder: Path) -> Iterator[Figure]:
    """At its worst, every one of 250,000 pieces is renumbered."""
    xlmr = load_tokenizer(XLMR)
    library = json.loads(xlmr.files.read("tokenizer.json"))
    library["model"]["vocab"][4:-1] = library["model"]["vocab"][4:-1][::-1]
    (folder / "reversed.json").write_text(json.dumps(library), "utf-8")
    others = {
        "itself": xlmr,
        "itself reversed": load_tokenizer(folder / "reversed.json"),
        "Whisper": load_tokenizer(WHISPER),
    }
    for name, other in others.items():
        yield Figure(f"XLM-R beside {name}", seconds(partial(compare_vocabularies, xlmr, other)), "s", 1)

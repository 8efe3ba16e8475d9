"""One segment of 10,000 words in the window, and how the cost of working on it grows with its length.

Times are the processor time of the interface thread, up to the repainted window.
"""

import json
import random
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import inspector
from inspector.backend.storage.review_file.names import journal_of
from inspector.backend.transcript.search import TextQuery
from inspector.backend.transcript.selection import SEGMENTS, WORDS, Selection
from inspector.viewmodels.review.text_input import Field
from inspector.views.shell.main_window import MainWindow
from tests.benchmarks.dumps import hours_for, whisper_segments
from tests.benchmarks.measure import Figure, StallMeter, busy_ms, wait_until
from tests.benchmarks.window import settle, shown_window

WORD_COUNT = 10_000
ARABIC = "ابتثجحخدذرزسشصضطظعغفقكلمنهوي"
JAPANESE = "あいうえおかきくけこさしすせそたちつてとのはまも日本語話時間山川人"
LATIN = "aeioukmnpstw"


def _made_up(letters: str, count: int, longest: int = 8) -> list[str]:
    chance = random.Random(1)
    return ["".join(chance.choices(letters, k=chance.randint(2, longest))) for _ in range(count)]


def _written(path: Path, text: str) -> Path:
    path.write_text(text, "utf-8")
    return path


def _line(letters: str, path: Path, count: int) -> Path:
    return _written(path.with_suffix(".txt"), " ".join(_made_up(letters, count)))


def _japanese_line(path: Path, count: int) -> Path:
    words = _made_up(JAPANESE, count, 3)
    return _written(path.with_suffix(".txt"), "".join(word + "。" * (at % 12 == 11) for at, word in enumerate(words)))


def _one_segment(path: Path, words: list[dict], **more: object) -> Path:
    text = "".join(word["word"] for word in words)
    segment = {"id": 0, "seek": 0, "start": 0.0, "end": words[-1]["end"], "text": text, "words": words, **more}
    return _written(path.with_suffix(".json"), json.dumps({"text": text, "segments": [segment]}))


def _dump(path: Path, count: int) -> Path:
    segments = list(whisper_segments(hours_for(count)))
    tokens = [token for each in segments for token in each["tokens"] if token < 50257]
    return _one_segment(path, [word for each in segments for word in each["words"]], tokens=tokens)


def _japanese_dump(path: Path, count: int) -> Path:
    words = enumerate(_made_up(JAPANESE, count, 3))
    return _one_segment(path, [{"word": word, "start": at / 2, "end": at / 2 + 0.4} for at, word in words])


def _annotation(path: Path, count: int) -> Path:
    cue = f"1\n00:00:00,000 --> 01:00:00,000\n{' '.join(_made_up(LATIN, count))}\n"
    with inspector.open_review(_written(path.with_name(f"cue {path.name}.srt"), cue)) as review:
        review.set_note(0, "ft", " ".join(_made_up(LATIN[::-1], count)))
    inspector.export_transcript(review.transcript, path.with_suffix(".eaf"))
    return path.with_suffix(".eaf")


SHAPES: dict[str, Callable[[Path, int], Path]] = {
    "a line of text": partial(_line, LATIN),
    "a dump with tokens": _dump,
    "an EAF with a translation": _annotation,
    "a line of Arabic": partial(_line, ARABIC),
    "a line of Japanese": _japanese_line,
    "a dump in Japanese": _japanese_dump,
}


def _keys(window: MainWindow) -> dict[str, list[float]]:
    """The cost of each kind of key, near the start, in the middle and near the end."""
    session, view = window.session, window.review.transcript
    times: dict[str, list[float]] = {}

    def timed(name: str, act: Callable[[], object]) -> None:
        times.setdefault(name, []).append(busy_ms(act))

    def press(key: Qt.Key | str) -> Callable[[], object]:
        return lambda: QTest.keyClick(view.field if session.text_input.field else view, key)

    for share in (0.02, 0.5, 0.98):
        word = int(share * len(session.review.transcript.words))
        timed("selecting a word", partial(session.review.jump_to, Selection.of(WORDS, word)))
        timed("the first letter", press("a"))
        timed("an undo", session.editor.undo)
        position = int(share * len(session.review.transcript.segments.text(0)))
        timed("placing the caret", partial(session.text_input.start_at, Field(0), position))
        for key in (*"a new word", Qt.Key.Key_Backspace):
            timed("a letter", press(key))
        for key in (Qt.Key.Key_Left, *[Qt.Key.Key_Down] * 3):
            timed("an arrow", press(key))
        timed("an undo", session.editor.undo)
        timed("a split", session.text_input.split)
        timed("an undo", session.editor.undo)
        session.text_input.finish()
        timed("selecting the segment", partial(session.review.select, Selection.of(SEGMENTS, 0)))
        bar = view.verticalScrollBar()
        timed("scrolling", partial(bar.setValue, int(share * bar.maximum())))
    return times


def _journal_growth(window: MainWindow, path: Path) -> float:
    """Bytes for each key, once the journal has begun."""
    session = window.session
    session.text_input.start_at(Field(0), len(session.review.transcript.segments.text(0)) // 3)
    sizes = []
    for key in "one two":
        QTest.keyClick(window.review.transcript.field, key)
        wait_until(lambda: session.save_status.state.phase == "saved")
        journal = journal_of(session.save_status.state.path)
        sizes.append(journal.stat().st_size if journal.exists() else 0)
    session.text_input.finish()
    return statistics.median(later - earlier for earlier, later in pairwise(sizes))


def _in_the_window(folder: Path, name: str, path: Path) -> Iterator[Figure]:
    with shown_window(folder) as window:
        with StallMeter() as stall:
            window.session.router.open_paths([path])
            settle(window)
        yield Figure(f"{name}: longest stall while opening", stall.longest_busy_ms, "ms", 500)
        for kind, times in _keys(window).items():
            yield Figure(f"{name}: {kind}, median", statistics.median(times), "ms", 50)
        yield Figure(f"{name}: the journal grows at a key by", _journal_growth(window, path), "bytes", 30_000)
        with StallMeter() as stall:
            window.session.search.find(TextQuery(window.session.review.transcript.segments.text(0)[0]))
            settle(window)
        yield Figure(f"{name}: longest stall while searching", stall.longest_busy_ms, "ms", 100)


def _whole_jobs(path: Path) -> dict[str, float]:
    """Processor seconds for what workers and commands do with the whole segment."""
    times = {}

    def timed(name: str, work: Callable[[], object]) -> None:
        started = time.process_time()
        work()
        times[name] = time.process_time() - started

    source = inspector.open_transcript(path)
    timed("reading", partial(inspector.open_transcript, path))
    timed("checking", partial(inspector.check_transcript, source))
    text = source.segments.text(0)
    copy = path.with_name(f"copy of {path.name}")
    copy.write_bytes(path.read_bytes())
    with inspector.open_review(copy) as theirs:
        theirs.set_text(0, text[:-30] + "x" + text[-30:])
    with inspector.open_review(path) as review:
        timed("replacing", partial(review.replace, text[0], "q", whole_words=False))
        timed("comparing", partial(inspector.score_transcript, review.transcript, source))
        review.undo()
        review.set_text(0, text[:30] + "y" + text[30:])
        timed("merging", partial(review.merge, copy.with_suffix(".review.json")))
        formats = ("eaf", "TextGrid", "srt", "txt") if source.is_timed else ("txt",)
        timed("exporting", lambda: [review.export(path.with_name(f"out {path.stem}.{each}")) for each in formats])
    return times


def run(folder: Path) -> Iterator[Figure]:
    for name, write in SHAPES.items():
        yield from _in_the_window(folder, name, write(folder / name, WORD_COUNT))
        _, short, long = (_whole_jobs(write(folder / f"{name} {n}", n)) for n in (100, WORD_COUNT // 4, WORD_COUNT))
        slowest = max(long, key=long.__getitem__)
        yield Figure(f"{name}: the slowest whole job, {slowest}", long[slowest], "s")
        growth = sum(long.values()) / sum(short.values())
        yield Figure(f"{name}: all whole jobs, against a quarter of the words", growth, "times", 6)

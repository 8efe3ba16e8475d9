"""Every kind of edit at 100 hours with six speakers and sound, in processor time of the interface thread."""

import math
import statistics
import struct
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import soundfile
from PySide6.QtTest import QTest

from inspector.backend.base import bundled
from inspector.backend.transcript.selection import SEGMENTS, WORDS, Selection
from inspector.views.shell.main_window import MainWindow
from tests.benchmarks.dumps import write_whisper_dump
from tests.benchmarks.measure import Figure, busy_ms, wait_until
from tests.benchmarks.window import shown_window

HOURS = 100
SPEAKERS = ("A", "B", "C", "D", "E", "F")
PLACES = 7
RATE = 8000


def _write_recording(path: Path) -> None:
    """8-bit, as a WAV holds at most 4 GB. It has speech around each place, and holes that take no room between."""
    speech, rate = soundfile.read(bundled.resource("demo", "audio.flac"))
    minutes = (speech[:: rate // RATE] * 127 + 128).astype("uint8").tobytes() * math.ceil(240 * rate / len(speech))
    size = HOURS * 3600 * RATE
    header = (b"RIFF", size + 36, b"WAVEfmt ", 16, 1, 1, RATE, RATE, 1, 8, b"data", size)
    with path.open("wb") as out:
        out.write(struct.pack("<4sI8sIHHIIHH4sI", *header))
        for place in range(PLACES):
            out.seek(44 + max(size * place // PLACES - len(minutes) // 2, 0))
            out.write(minutes)
        out.truncate(44 + size)


def _edits(window: MainWindow) -> dict[str, list[float]]:
    session = window.session
    review, editor, text_input = session.review, session.editor, session.text_input
    times: dict[str, list[float]] = {}

    def timed(name: str, selection: Selection | None, act: Callable[[], object]) -> None:
        if selection:
            busy_ms(partial(review.jump_to, selection))
        before = review.transcript
        times.setdefault(name, []).append(busy_ms(act))
        assert review.transcript is not before, f"{name} changed nothing"

    for place in range(PLACES):
        row = 3 + len(review.transcript.segments) * place // PLACES
        segment = Selection.of(SEGMENTS, row)
        word = Selection.of(WORDS, review.transcript.words_of(row)[1])
        review.jump_to(word)
        pictures = session.sound.waveform, session.sound.spectrogram
        wait_until(lambda own=pictures: all(each.latest and each.latest[0] == review.viewport.start for each in own))
        busy_ms(text_input.start)
        for key in "new":
            timed("a typed letter", None, partial(QTest.keyClick, window.review.transcript.field, key))
        timed("moving a boundary", word, partial(editor.nudge, "end", -1))
        timed("marking", segment, partial(editor.toggle, "checked"))
        for name, selection, act in (
            ("a split", word, editor.split),
            ("deleting a word", word, editor.delete),
            ("deleting a segment", segment, editor.delete),
            ("merging two speakers' segments", segment, editor.merge),
            ("another speaker", segment, partial(editor.set_speaker, SPEAKERS[(row + 2) % len(SPEAKERS)])),
            ("a new speaker", segment, partial(editor.set_speaker, "G")),
            ("reverting", segment, editor.revert),
        ):
            timed(name, selection, act)
            timed("an undo", None, editor.undo)
        review.select_stretch(int(review.transcript.segments.start[row]), int(review.transcript.segments.end[row]))
        timed("a new segment", None, text_input.insert)
        timed("leaving it empty", None, text_input.finish)
    return times


def run(folder: Path) -> Iterator[Figure]:
    _write_recording(folder / "long.wav")
    dump = write_whisper_dump(folder / "long.json", HOURS, SPEAKERS)
    with shown_window(folder) as window:
        window.session.router.open_paths([dump])
        wait_until(lambda: window.session.review.file and window.session.sound.waveform.latest, 900)
        transcript = window.session.review.transcript
        assert transcript.speakers == SPEAKERS
        assert len(transcript.tokens)
        for name, times in _edits(window).items():
            yield Figure(f"{HOURS} hours, six speakers: {name}, median", statistics.median(times), "ms", 50)

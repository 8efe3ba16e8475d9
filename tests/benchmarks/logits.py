"""An hour of logits: the time and the memory that reading takes, and the time of what is asked of them later."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from inspector import open_transcript
from inspector.backend.ctc.heat_map import heat_map
from inspector.backend.ctc.texts import word_times
from inspector.backend.formats.engines.ctc_logits import open_logits
from inspector.backend.transcript.tiers import SECOND
from tests.benchmarks.measure import Figure
from tests.logits import JFK, PIECES, letters_tokenizer

FRAMES = 180_000
WIDE = 1024
# Linux counts a child's peak from that of its parent, unless it is asked for this way.
READ = """
import sys, time, inspector
tokenizer = inspector.load_tokenizer(sys.argv[2])
started = time.process_time()
inspector.open_transcript(sys.argv[1], tokenizer)
[peak] = [line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")]
print(time.process_time() - started, int(peak) * 1024 / 1e6)
"""


def write_hour(path: Path, width: int) -> Path:
    """Real logits over and over, with unlikely columns for the pieces that they lack."""
    block = np.pad(np.load(JFK)[0].astype(np.float32), ((0, 0), (0, width - len(PIECES))), constant_values=-30)
    array = np.lib.format.open_memmap(path, "w+", np.float32, (FRAMES, width))
    for at in range(0, FRAMES, len(block)):
        array[at : at + len(block)] = block[: FRAMES - at]
    array.flush()
    return path


def wide_tokenizer(folder: Path) -> Path:
    (folder / "wide").mkdir()
    tokenizer = letters_tokenizer(folder / "wide")
    pieces = [*PIECES, *(chr(0x4E00 + number) for number in range(WIDE - len(PIECES)))]
    (tokenizer / "vocab.json").write_text(json.dumps({piece: id for id, piece in enumerate(pieces)}))
    return tokenizer


def cost(path: Path, tokenizer: Path) -> tuple[float, float]:
    """Seconds of processor time, and megabytes at the peak."""
    command = [sys.executable, "-c", READ, path, tokenizer]
    seconds, megabytes = map(float, subprocess.run(command, capture_output=True, check=True).stdout.split())
    return seconds, megabytes


def milliseconds(work) -> float:
    started = time.process_time()
    work()
    return (time.process_time() - started) * 1000


def run(folder: Path) -> Iterator[Figure]:
    letters = letters_tokenizer(folder)
    narrow = write_hour(folder / "narrow.npy", len(PIECES))
    if os.path.exists("/proc/self/status"):  # noqa: PTH110
        wide = write_hour(folder / "wide.npy", WIDE)
        np.savez_compressed(folder / "wide.npz", logits=np.load(wide, mmap_mode="r"))
        many = wide_tokenizer(folder)
        _, idle = cost(JFK, letters)
        for path, tokenizer in ((narrow, letters), (wide, many), (folder / "wide.npz", many)):
            seconds, peak = cost(path, tokenizer)
            name = f"{path.name} ({path.stat().st_size / 1e6:,.0f} MB)"
            yield Figure(f"reading {name}", seconds, "s", 15)
            yield Figure(f"memory for {name}, over that for 11 s", peak - idle, "MB", 80)
    transcript = open_transcript(narrow, letters)
    logits = open_logits(transcript.logits)
    for seconds, limit in ((10, 20), (3600, 500)):
        took = milliseconds(lambda seconds=seconds: heat_map(logits, None, 0, seconds * SECOND, 600, 40))
        yield Figure(f"the heat map of {seconds} s", took, "ms", limit)
    words = transcript.words.texts()[:22]
    yield Figure("timing 22 words in 11 s", milliseconds(lambda: word_times(logits, words, 0, 11 * SECOND)), "ms", 100)

"""Whole processes, each beside its peer: `show`, the demo and `encode`."""

import importlib.util
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from inspector.backend.tokenizer.hub.cache import hub_folder
from tests.benchmarks.dumps import write_whisper_dump
from tests.benchmarks.measure import Figure
from tests.support import WHISPER

OURS = [sys.executable, "-m", "inspector"]
BARE_JSON = "import json, sys; json.load(open(sys.argv[1]))"
BARE_WINDOW = """
import sys
from PySide6.QtWidgets import QApplication, QMainWindow
application, window = QApplication([]), QMainWindow()
window.resize(1400, 860)
window.show()
window.grab().save(sys.argv[1])
"""
TRANSFORMERS = "import sys, transformers; print(transformers.AutoTokenizer.from_pretrained(sys.argv[1])(sys.argv[2]))"
FROZEN = Path(__file__).parents[2] / "dist" / "token-inspector" / "token-inspector"


def cost(command) -> tuple[float, float]:
    """Seconds, and megabytes at the peak."""
    started = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def side_by_side(*commands, repeats: int = 3) -> list[list[float]]:
    """The median cost of each, after one run that warms the caches."""
    rounds = [[cost(each) for each in commands] for _ in range(repeats + 1)][1:]
    return [[statistics.median(each) for each in zip(*own, strict=True)] for own in zip(*rounds, strict=True)]


def python(script: str, *arguments) -> list:
    return [sys.executable, "-c", script, *arguments]


def run(folder: Path) -> Iterator[Figure]:
    if not hasattr(os, "wait4"):
        print("Whole processes are measured only on Linux and macOS.", file=sys.stderr)
        return
    demo = ["--demo", "--screenshot", folder / "window.png"]
    ours, bare = side_by_side([*OURS, *demo], python(BARE_WINDOW, demo[-1]), repeats=7)
    yield Figure(f"the demo ({ours[0]:.2f} s) over an empty window", ours[0] / bare[0], "×", 5.5)
    if FROZEN.exists():
        frozen, ours = side_by_side([FROZEN, *demo], [*OURS, *demo], repeats=5)
        yield Figure(f"the frozen demo ({frozen[0]:.2f} s) over the installed one", frozen[0] / ours[0], "×", 1.5)

    source = hub_folder(WHISPER)
    if importlib.util.find_spec("transformers"):
        ours, peer = side_by_side([*OURS, "encode", "-t", source, "tʰa"], python(TRANSFORMERS, source, "tʰa"))
        yield Figure(f"encode ({ours[0]:.2f} s) over transformers", ours[0] / peer[0], "×", 1 / 3)
    else:
        print("encode is not measured: its peer needs `pip install transformers`.", file=sys.stderr)

    short, long = (write_whisper_dump(folder / f"{hours}.json", hours) for hours in (10, 100))
    ours, bare, tenth = side_by_side([*OURS, "show", long], python(BARE_JSON, long), [*OURS, "show", short])
    yield Figure(f"show 100 hours ({ours[0]:.2f} s) over json.load", ours[0] / bare[0], "×", 1.0)
    yield Figure(f"its memory ({ours[1]:.0f} MB) over json.load's", ours[1] / bare[1], "×", 0.6)
    yield Figure("show 100 hours over 10 hours", ours[0] / tenth[0], "×", 11)

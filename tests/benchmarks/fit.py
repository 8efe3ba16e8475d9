"""The `fit` command on a megabyte, as a whole process."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from inspector import load_tokenizer
from tests.benchmarks.measure import Figure, seconds
from tests.benchmarks.texts import megabyte
from tests.support import WAV2VEC2, WHISPER, XLMR


def run(folder: Path) -> Iterator[Figure]:
    sample = folder / "sample.txt"
    sample.write_text(text := megabyte(), "utf-8")
    yield Figure("Different words in the megabyte", len(set(text.replace(".", "").split())), "words")
    for name in (WHISPER, XLMR, WAV2VEC2):
        load_tokenizer(name)  # so that no download is timed
        command = [sys.executable, "-m", "inspector", "fit", "-t", name, str(sample)]
        yield Figure(f"1 MB in {name}", seconds(partial(subprocess.check_output, command)), "s", 5)

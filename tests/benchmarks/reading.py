"""Whether reading grows linearly: the time per word in a long file, over that in one an eighth as long."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from inspector import export_transcript, open_transcript
from inspector.backend.export.registry import FORMATS
from tests.benchmarks.dumps import whisper_segments, write_whisper_dump
from tests.benchmarks.measure import Figure, median_seconds
from tests.benchmarks.shapes import SHAPES

HOURS, FACTOR = 0.5, 8
LIMIT = 2  # linear growth gives 1 and quadratic growth 8; the rest is room for caches and the garbage collector


def write_every_format(folder: Path, hours: float) -> int:
    """Returns the number of words that each file holds."""
    folder.mkdir()
    transcript = open_transcript(write_whisper_dump(folder / "openai-whisper.json", hours))
    for format in FORMATS.values():
        export_transcript(transcript, folder / f"export{format.suffix}")
    for level in ("word", "token"):
        export_transcript(transcript, folder / f"export-{level}s.csv", level=level)
    segments = list(whisper_segments(hours))
    for name, shape in SHAPES.items():
        content = shape(segments)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return len(transcript.words)


def run(folder: Path) -> Iterator[Figure]:
    write_every_format(folder / "short", HOURS)
    words = write_every_format(folder / "long", HOURS * FACTOR)
    for path in sorted((folder / "long").iterdir()):
        read = len(open_transcript(path).words)
        assert abs(read - words) < words / 20, f"{path.name} gave {read} of {words} words"  # hyphens part some words
        short, long = median_seconds(*(partial(open_transcript, each) for each in (folder / "short" / path.name, path)))
        yield Figure(f"{path.name} ({long:.2f} s for {read:,} words)", long / short / FACTOR, "×", LIMIT)

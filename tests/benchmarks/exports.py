"""Writing 100,000 words, beside praatio and pympi.

Each side starts from the transcript in memory and ends with the file. Only ours also repairs the times and waits for
the disk: the peers are handed times that are already sound.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pympi
from praatio import textgrid

from inspector import export_transcript, open_transcript
from tests.benchmarks.dumps import hours_for, write_whisper_dump
from tests.benchmarks.measure import Figure, median_seconds

Tiers = dict[str, list[tuple[float, float, str]]]


def with_praatio(tiers: Tiers, path: Path) -> None:
    grid, end = textgrid.Textgrid(), max(items[-1][1] for items in tiers.values())
    for name, items in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, items, 0, end))
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)


def with_pympi(tiers: Tiers, path: Path) -> None:
    eaf = pympi.Eaf()
    for name, items in tiers.items():
        eaf.add_tier(name)
        for start, end, text in items:
            eaf.add_annotation(name, round(start * 1000), round(end * 1000), text)
    path.unlink(missing_ok=True)  # or it makes a backup
    eaf.to_file(str(path))


def run(folder: Path) -> Iterator[Figure]:
    hours = hours_for(105_000)  # reading joins the parts of hyphenated words
    transcript = open_transcript(write_whisper_dump(folder / "long.json", hours))
    export_transcript(transcript, folder / "sound.TextGrid")
    tiers = {
        tier["name"]: [(each["start"], each["end"], each["text"]) for each in tier["items"]]
        for tier in open_transcript(folder / "sound.TextGrid").to_dict()["tiers"]
    }
    assert len(tiers["words"]) == len(transcript.words) >= 100_000
    for suffix, peer, write, limit in (("TextGrid", "praatio", with_praatio, 1), ("eaf", "pympi", with_pympi, 0.5)):
        ours, theirs = median_seconds(
            partial(export_transcript, transcript, folder / f"ours.{suffix}", overwrite=True),
            partial(write, tiers, folder / f"theirs.{suffix}"),
        )
        yield Figure(f"{len(transcript.words):,} words as .{suffix}", ours, "s")
        yield Figure(f"The same with {peer}", theirs, "s")
        yield Figure(f"Ours over {peer}'s", ours / theirs, "×", limit)

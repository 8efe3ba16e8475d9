"""Merging two reviews of 3 hours, and an export of one, with every segment corrected on both sides."""

import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import inspector
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.text import with_text
from inspector.backend.corrections.entries import Change
from inspector.backend.storage.open_review import OpenRequest, open_review
from tests.benchmarks.dumps import write_whisper_dump
from tests.benchmarks.measure import Figure, median_seconds, seconds


def correct_all(source: Path, retyped: Callable[[list[str]], list[str]]) -> None:
    def edit(transcript: Corrected) -> Change:
        texts = (" ".join(retyped(text.split())) for text in transcript.segments.texts())
        return transcript.revised({row: with_text(transcript, row, text) for row, text in enumerate(texts)})

    review = open_review(OpenRequest(source))
    writer = review.writer()
    review.document.edit("all", edit)
    writer.save(compact=True)


def merge_seconds(review: inspector.Review, other: Path) -> float:
    def merge_and_undo() -> None:
        review.merge(other)
        assert review.undo()

    return median_seconds(merge_and_undo)[0]


def run(folder: Path) -> Iterator[Figure]:
    os.environ["TOKEN_INSPECTOR_DATA"] = str(folder / "data")
    (folder / "mine").mkdir()
    mine = write_whisper_dump(folder / "mine/talk.json", 3)
    theirs = shutil.copytree(folder / "mine", folder / "theirs") / mine.name
    correct_all(mine, lambda words: ["mine", *words[1:]])
    correct_all(theirs, lambda words: [*words[:-1], "theirs"])
    their_review = theirs.with_suffix(".review.json")
    eaf = folder / "talk.eaf"
    with inspector.open_review(mine) as review:
        size = f"{len(review.transcript.segments):,} segments"
        yield Figure(f"Merge two reviews of 3 hours, {size}, and undo", merge_seconds(review, their_review), "s", 2)
        yield Figure("Export it as .eaf, and remember that", seconds(lambda: review.export(eaf)), "s")
        yield Figure("See that the export has not changed", 1000 * seconds(review.changed_exports), "ms", 100)
        eaf.write_text(eaf.read_text("utf-8").replace(">mine ", ">ours "), "utf-8")
        yield Figure("Merge the edited .eaf, and undo", merge_seconds(review, eaf), "s")

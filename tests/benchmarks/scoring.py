"""Scoring one text of 100,000 words with 15% errors, beside jiwer in the same run."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path

import jiwer

from inspector import open_transcript, score_transcript
from tests.benchmarks.measure import Figure, median_seconds
from tests.benchmarks.texts import made_up_text

WORDS, ERRORS, VOCABULARY = 100_000, 0.15, 30_000


def texts() -> tuple[list[str], list[str]]:
    """Word frequencies follow Zipf's law. The errors are substitutions, deletions and insertions in equal parts."""
    choose = random.Random(1)
    vocabulary = list(dict.fromkeys(made_up_text(12 * VOCABULARY).replace(".", "").split()))[:VOCABULARY]
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    reference, hypothesis = choose.choices(vocabulary, cum_weights=weights, k=WORDS), list[str]()
    for word in reference:
        other = choose.choice(vocabulary)
        hypothesis += choose.choice([[other], [], [word, other]]) if choose.random() < ERRORS else [word]
    return reference, hypothesis


def run(folder: Path) -> Iterator[Figure]:
    paths, joined = [folder / "reference.txt", folder / "hypothesis.txt"], list(map(" ".join, texts()))
    for path, text in zip(paths, joined, strict=True):
        path.write_text(text, "utf-8")
    ours, theirs = partial(score_transcript, *map(open_transcript, paths)), partial(jiwer.process_words, *joined)
    yield Figure("Word error rate", 100 * ours().error_rate, "%")
    yield Figure("Difference from jiwer's rate", abs(ours().error_rate - theirs().wer), "", 0)
    own, other = median_seconds(ours, theirs, repeats=5)
    yield Figure("100,000 words in jiwer", other, "s")
    yield Figure("100,000 words", own, "s", other / 2)

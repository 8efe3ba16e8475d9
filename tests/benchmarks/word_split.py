"""Whisper's word split, with and without a character that never completes."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from inspector import load_tokenizer
from tests.benchmarks.measure import Figure, median_seconds
from tests.benchmarks.texts import made_up_text
from tests.support import WHISPER

TOKENS = 100_000


def run(folder: Path) -> Iterator[Figure]:
    tokenizer = load_tokenizer(WHISPER)
    ids, half = tokenizer.encode(made_up_text(4 * TOKENS)).ids[:TOKENS], tokenizer.encode("ʰ").ids[0]
    assert len(ids) == TOKENS
    cases = {
        "100,000 tokens": ids,
        "100,000 tokens after a broken character": [half, *ids[1:]],
        "100,000 tokens, all broken characters": [half] * TOKENS,
    }
    times = median_seconds(*(partial(tokenizer.split_words, each) for each in cases.values()), repeats=5)
    for name, taken in zip(cases, times, strict=True):
        yield Figure(name, taken * 1000, "ms", 100)

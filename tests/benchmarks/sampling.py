"""How often the 95% interval of a random sample holds the true error rate.

To add real speech, set SPEECH_FOLDER to a folder with a subfolder for each recording. Each holds `audio.ogg`, dumps
named `whisper-MODEL.json`, and `reference.json`, whose `utterances` have a `start`, an `end` and a `text`.
"""

import json
import os
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import inspector
from inspector.backend.analysis.sample.interval import FEWEST
from inspector.backend.analysis.sample.tally import Counts, tally
from inspector.backend.analysis.scoring.comparison import HYPOTHESIS, REFERENCE, Comparison
from inspector.backend.transcript.tiers import NO_ROW, SECOND
from tests.backend.analysis.sample.made import Population, clustered, coverage, draw, every_stretch, limits_of
from tests.benchmarks.measure import Figure

DRAWS = 2000
SIZES = (FEWEST, 50, 100, 300)
MADE_UP = ((0.02, 0), (0.05, 0.02), (0.15, 0), (0.15, 0.03), (0.4, 0.05), (0.8, 0.05))  # a rate, and the share ruined
MOST_MISSED = 8  # percent
NARROW_ENOUGH = 0.1
COPIES = 400  # of each real stretch, to stand for a large corpus


def figures(name: str, population: Population, sizes: tuple[int, ...] = SIZES) -> Iterator[Figure]:
    random = np.random.default_rng(1)
    name = f"{name}, true rate {population.rate:.1%}"
    for size in sizes:
        limits = [limits_of(population, draw(random, population, size)) for _ in range(DRAWS)]
        covered, width = coverage(population, limits)
        yield Figure(
            f"{name}, {size} stretches, {100 * width:.0f} points wide: missed", 100 - 100 * covered, "%", MOST_MISSED
        )
    if sizes == SIZES:
        covered, _ = coverage(population, [until_narrow(random, population) for _ in range(DRAWS)])
        yield Figure(f"{name}, until 10 points wide: missed", 100 - 100 * covered, "%", MOST_MISSED)


def until_narrow(random: np.random.Generator, population: Population) -> tuple[float, float]:
    """The interval of a user who looks after every ten stretches, and stops once it is narrow enough."""
    order = draw(random, population, 1000)
    for size in range(FEWEST + 10, len(order), 10):
        low, high = limits_of(population, order[:size])
        if high - low <= NARROW_ENOUGH:
            break
    return low, high


def corrected_counts(dump: Path, folder: Path) -> list[Counts]:
    """Correct a copy of a dump to its reference as a user would, check every stretch, and count the errors in each."""
    folder.mkdir()
    shutil.copy(dump.with_name("audio.ogg"), folder)
    utterances = json.loads(dump.with_name("reference.json").read_text("utf-8"))["utterances"]
    said = folder / "said.stm"
    said.write_text("".join(f"a 1 A {each['start']} {each['end']} {each['text']}\n" for each in utterances), "utf-8")
    with inspector.open_review(shutil.copy(dump, folder)) as review:
        type_in(review, inspector.open_transcript(said))
        for stretch in every_stretch(review.transcript):
            review.mark_stretch(stretch)
        return tally(review.transcript).counts


def type_in(review: inspector.Review, reference: inspector.Transcript) -> None:
    """Each word goes into the segment that it aligns with or, if it was skipped between segments, into a new one."""
    output = review.transcript
    comparison = Comparison.of(reference, output)
    columns = zip(
        comparison.rows(REFERENCE), comparison.rows(HYPOTHESIS), comparison.nearest_rows(HYPOTHESIS), strict=True
    )
    kept = defaultdict(list)
    skipped = defaultdict(list)
    for word, partner, nearest in {column[0]: column for column in columns if column[0] != NO_ROW}.values():
        middle = (reference.words.start[word] + reference.words.end[word]) // 2
        if partner == NO_ROW and not ((output.segments.start <= middle) & (middle <= output.segments.end)).any():
            skipped[reference.words.segment[word]].append(word)
        else:
            kept[output.words.segment[nearest]].append(word)
    for row in reversed(range(len(output.segments))):
        review.set_text(row, " ".join(map(reference.words.text, kept[row])))
    for words in skipped.values():
        start = reference.words.start[words[0]] / SECOND
        end = reference.words.end[words[-1]] / SECOND
        review.insert(start, end, " ".join(map(reference.words.text, words)))


def real_speech(speech: Path, folder: Path) -> Iterator[Figure]:
    by_model = defaultdict(list)
    for number, dump in enumerate(sorted(speech.glob("*/whisper-*.json"))):
        by_model[dump.stem] += corrected_counts(dump, folder / str(number))
    for model, counts in by_model.items():
        for unit in ("words", "characters"):
            scores = [getattr(each, unit) for each in counts]
            real = Population(
                np.array([each.errors for each in scores]), np.array([each.reference_units for each in scores])
            )
            yield from figures(f"{model}, {unit}, {len(counts)} in all", real, (FEWEST,))
            yield from figures(f"{model}, {unit}, repeated", Population(*(np.tile(each, COPIES) for each in real)))


def run(folder: Path) -> Iterator[Figure]:
    for rate, ruined in MADE_UP:
        yield from figures(f"Made up, {ruined:.0%} ruined", clustered(np.random.default_rng(0), rate, ruined))
    if speech := os.environ.get("SPEECH_FOLDER"):
        yield from real_speech(Path(speech), folder)

"""Which of the sequences that `generate()` returned are beams of one recording, and not a batch of several."""

from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel

from inspector.backend.formats.json_tree import Json

GUESSED = (
    "The sequences were read as beams, since they are alike and their scores fall. If each is a recording of its own, "
    "add “num_return_sequences”: 1 to the file."
)
_ALIKE = 0.6  # the share of their ids that two beams have in common, at least


class Grouping(NamedTuple):
    """The rows of each recording, best first."""

    groups: list[range]
    is_guessed: bool = False


def grouping(
    output: Json, sequences: list[list[int]], scores: list[float] | None, beams: list[list[int]] | None
) -> Grouping:
    """By `num_return_sequences` if that was saved, by `beam_indices` if those were, and otherwise by likeness."""
    count = len(sequences)
    if (size := output["num_return_sequences"].read(int | None)) is not None:
        if size < 1 or count % size:
            raise output["num_return_sequences"].refusal(f"{count} sequences cannot be shared out in that way")
        return Grouping([range(first, first + size) for first in range(0, count, size)])
    if scores is None:
        return Grouping([range(row, row + 1) for row in range(count)])
    # Whisper's own `generate()` returns its best beam several times over, each as if from another input.
    is_copy = [one == other for one, other in pairwise(zip(sequences, scores, strict=True))]
    if beams:  # every beam of one input starts from the same row
        continues = [copy or one[:1] == other[:1] for copy, (one, other) in zip(is_copy, pairwise(beams), strict=True)]
        return Grouping(_runs(continues))
    falls = [one >= other for one, other in pairwise(scores)]
    groups = _runs([fall and _are_alike(*pair) for fall, pair in zip(falls, pairwise(sequences), strict=True)])
    if len(set(map(len, groups))) > 1:  # each input has as many as the others
        return Grouping(_runs(is_copy))
    return Grouping(groups, is_guessed=groups != _runs(is_copy))


def _runs(continues: list[bool]) -> list[range]:
    """`continues` says of each row but the first whether it goes with the one before."""
    firsts = [0, *(row for row, each in enumerate(continues, 1) if not each), len(continues) + 1]
    return [range(first, stop) for first, stop in pairwise(firsts)]


def without_padding(ids: list[int]) -> list[int]:
    """Without the repeats of the last id, which fill a short row up."""
    stop = len(ids)
    while stop > 1 and ids[stop - 1] == ids[stop - 2]:
        stop -= 1
    return ids[:stop]


def _are_alike(one: list[int], other: list[int]) -> bool:
    return Indel.normalized_similarity(without_padding(one), without_padding(other)) >= _ALIKE

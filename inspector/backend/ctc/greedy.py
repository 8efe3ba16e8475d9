"""The tokens that frames spell when each gives its best piece, with their probabilities and runners-up."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.base import progress
from inspector.backend.ctc.logits import Logits

RANKS = 5  # the token and its runners-up


class Runs(NamedTuple):
    """Tokens, each with the frames in which it is repeated."""

    id: NDArray[Any]
    first: NDArray[np.intp]
    stop: NDArray[np.intp]


class Decoded(NamedTuple):
    """Tokens, each with the best ids in its surest frame, itself first, and their probabilities."""

    runs: Runs
    ranked: NDArray[np.int32]
    probabilities: NDArray[np.float32]
    broken_frames: int  # that are all NaN, as when half precision overflows


def collapsed(ids: NDArray[Any], blank: int | None) -> Runs:
    """Repeats merge before the blanks go, so that double letters survive."""
    edges = np.flatnonzero(np.diff(ids, prepend=ids[:1] - 1, append=ids[-1:] - 1))
    first, stop = edges[:-1], edges[1:]
    kept = ids[first] != blank
    return Runs(ids[first][kept], first[kept], stop[kept])


def decode(logits: Logits, recording: str | None) -> Decoded:
    """The tokens of one recording. Only the best few pieces of each frame are ever held."""
    frames = logits.recordings[recording]
    ranks = min(RANKS, frames.width)
    ranked = np.full((len(frames), ranks), logits.blank, np.int32)
    probabilities = np.zeros((len(frames), ranks), np.float32)
    broken = 0
    for block in frames.blocks(0, len(frames)):
        scores = frames.scores(block.start, block.stop)
        broken += int(np.isnan(scores).all(axis=1).sum())
        scores = logits.normalised(scores)
        spoken = np.flatnonzero(scores.argmax(axis=1) != logits.blank)
        scores = scores[spoken]
        rows = np.arange(len(spoken))
        for rank in range(ranks):
            best = scores.argmax(axis=1)
            ranked[block.start + spoken, rank] = best
            probabilities[block.start + spoken, rank] = np.exp(scores[rows, best])
            scores[rows, best] = -np.inf
        progress.report("Reading the logits", block.stop / len(frames))
    runs = collapsed(ranked[:, 0], logits.blank)
    peaks = _peaks(runs, probabilities[:, 0])
    return Decoded(runs, ranked[peaks], probabilities[peaks], broken)


def _peaks(runs: Runs, best: NDArray[np.float32]) -> NDArray[np.intp]:
    """Each token's surest frame. At its edges it gives way to the blank, which is no doubt about the letter."""
    peaks = runs.first.copy()
    for row in np.flatnonzero(runs.stop - runs.first > 1).tolist():
        peaks[row] += best[runs.first[row] : runs.stop[row]].argmax()
    return peaks

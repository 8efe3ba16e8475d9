"""The probabilities of the pieces that matter in a stretch of time, as a picture."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.ctc.logits import Logits
from inspector.backend.transcript.build.builder import token_label

MOST_SCORES = 40_000_000  # that are read for one picture: seven hours of 32 letters, or five minutes of 5,000 pieces
_MATTERS = 0.03  # the probability that a piece must reach somewhere in the stretch
_NAMED = 0.08  # and that a peak must reach
_MOST_PEAKS = 400


class Peak(NamedTuple):
    """A place where a piece is likely enough to be named."""

    row: int
    column: int
    probability: float


class HeatMap(NamedTuple):
    """A row for each piece but the blank. A column is a frame, or has the highest probabilities of several."""

    start: int
    end: int
    labels: list[str]
    probabilities: NDArray[np.float32]
    peaks: list[Peak]  # the highest first; none where there are too many to name
    left_out: int = 0  # pieces that matter less, and have no row

    def at(self, time: int) -> list[tuple[str, float]]:
        """The pieces that matter at a time, the likeliest first."""
        if not self.start <= time < self.end:
            return []
        column = self.probabilities[:, (time - self.start) * self.probabilities.shape[1] // (self.end - self.start)]
        return [(self.labels[row], float(column[row])) for row in np.argsort(-column) if column[row] >= 0.005]


def heat_map(logits: Logits, recording: str | None, start: int, end: int, columns: int, rows: int) -> HeatMap | None:
    """With at most so many columns and rows. None if the stretch is too long to read."""
    margin = round(logits.frame_us)
    frames = logits.frames_between(start - margin, end + margin, recording)
    if not frames:
        return HeatMap(start, end, [], np.zeros((0, 1), np.float32), [])
    if len(frames) * logits.recordings[recording].width > MOST_SCORES:
        return None
    step = -(-len(frames) // columns)
    frames = range(frames.start - frames.start % step, frames.stop)  # or the columns would flicker as the view moves
    pooled = _pooled(logits, recording, frames, step)
    pooled[:, logits.blank] = 0
    mattering = np.flatnonzero(pooled.max(axis=0) >= _MATTERS)
    ids = mattering[np.argsort(-pooled[:, mattering].sum(axis=0), kind="stable")[:rows]].tolist()
    labels = {id: token_label(logits.type_of(id)) for id in ids}
    ids.sort(key=lambda id: (labels[id].lstrip("␣").casefold(), id))
    probabilities = np.ascontiguousarray(pooled[:, ids].T)
    return HeatMap(
        start=logits.time_of(frames.start),
        end=logits.time_of(frames.start + len(pooled) * step),
        labels=[labels[id] for id in ids],
        probabilities=probabilities,
        peaks=_peaks(probabilities),
        left_out=len(mattering) - len(ids),
    )


def _pooled(logits: Logits, recording: str | None, frames: range, step: int) -> NDArray[np.float32]:
    """The highest probability of each piece in each `step` frames. A mean would wash out spikes of one frame."""
    own = logits.recordings[recording]
    pooled = np.full((-(-len(frames) // step), own.width), -np.inf, np.float32)
    for block in own.blocks(frames.start, frames.stop):
        column = (np.arange(block.start, block.stop) - frames.start) // step
        touched, firsts = np.unique(column, return_index=True)
        highest = np.maximum.reduceat(logits.log_probabilities(block, recording), firsts)
        pooled[touched] = np.maximum(pooled[touched], highest)
    return np.exp(pooled, out=pooled)


def _peaks(probabilities: NDArray[np.float32]) -> list[Peak]:
    """One for each run of columns in which a piece is likely, at the run's end, where its name can follow."""
    edges = np.diff((probabilities >= _NAMED).astype(np.int8), prepend=0, append=0)
    rows, firsts = np.nonzero(edges > 0)
    if len(rows) > _MOST_PEAKS:
        return []
    runs = zip(rows.tolist(), firsts.tolist(), np.nonzero(edges < 0)[1].tolist(), strict=True)
    peaks = [Peak(row, stop - 1, float(probabilities[row, first:stop].max())) for row, first, stop in runs]
    return sorted(peaks, key=lambda peak: -peak.probability)

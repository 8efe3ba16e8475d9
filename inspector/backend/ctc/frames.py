"""The scores of one recording, as a row for each frame and a column for each piece, however they were saved."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inspector.backend.ctc.stored_arrays import Array

Scores = NDArray[np.float32]

_BLOCK = 1 << 19  # scores that are held at a time
_SAMPLE_PARTS = 8
_LARGEST_BATCH = 128  # that is believed to stand after the frames, as in PyTorch's CTC loss


@dataclass(frozen=True)
class Frames:
    """One recording's part of an array."""

    array: Array
    time_axis: int
    piece_axis: int
    item: int = 0  # its place along the axis of the batch, if there is one

    def __len__(self) -> int:
        return self.array.shape[self.time_axis]

    @property
    def width(self) -> int:
        return self.array.shape[self.piece_axis]

    def scores(self, first: int, stop: int) -> Scores:
        """A copy of some frames, as the file has them."""
        index: list[int | slice] = [self.item] * len(self.array.shape)
        index[self.time_axis] = slice(first, stop)
        index[self.piece_axis] = slice(None)
        part = self.array[tuple(index)]
        with np.errstate(over="ignore"):  # the lowest float64 may stand for log(0)
            return np.array(part if self.time_axis < self.piece_axis else part.T, np.float32, order="C")

    def blocks(self, first: int, stop: int) -> Iterator[range]:
        """Runs of frames that are small enough to work on at once."""
        step = max(_BLOCK // self.width, 1)
        return (range(at, min(at + step, stop)) for at in range(first, stop, step))

    def sample(self, share: float = 1) -> Scores:
        """Up to that share of a block of frames, from all over the recording."""
        length = max(int(share * _BLOCK) // self.width // _SAMPLE_PARTS, 1)
        step = max(-(-len(self) // _SAMPLE_PARTS), length)
        return np.concatenate([self.scores(at, at + length) for at in range(0, len(self), step)])


def frames_in(array: Array, widths: Collection[int]) -> list[Frames]:
    """The recordings in an array of two or three axes. `widths` are those that would fit the tokenizer."""
    shape = array.shape
    piece_axis = _piece_axis(shape, widths)
    others = [axis for axis in range(len(shape)) if axis != piece_axis]
    if len(others) == 1:
        return [Frames(array, others[0], piece_axis)]
    batch_axis, time_axis = others
    if shape[time_axis] < shape[batch_axis] and shape[time_axis] <= _LARGEST_BATCH:
        batch_axis, time_axis = time_axis, batch_axis
    return [Frames(array, time_axis, piece_axis, item) for item in range(shape[batch_axis])]


def _piece_axis(shape: tuple[int, ...], widths: Collection[int]) -> int:
    """The last axis or the one before it. Nobody puts the pieces first of three."""
    last = len(shape) - 1
    for axis in (last, last - 1):
        if shape[axis] in widths:
            return axis
    may_be_padded = [min(widths) <= length <= 2 * max(widths) + 128 for length in shape]
    is_transposed = may_be_padded[-2] and not may_be_padded[-1] and shape[-1] > shape[-2]
    return last - 1 if is_transposed else last

"""A file's logits, as the probability of each of the tokenizer's pieces in each frame."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from inspector.backend.ctc.frames import Frames, Scores
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.transcript.build.token_types import type_of
from inspector.backend.transcript.tiers import SECOND, TokenKind, TokenType

_IMPOSSIBLE = -1e4  # stands for log(0), so that a sum of them can still be compared
_MOST_SAMPLED = 8  # recordings


@dataclass(frozen=True)
class Columns:
    """What a sample of the frames shows about an array's columns."""

    are_posteriors: bool
    unused: NDArray[np.intp]  # past the vocabulary, and filled with one value
    best: NDArray[np.intp]  # in each frame of the sample

    @classmethod
    def of(cls, recordings: list[Frames], pieces: int) -> "Columns":
        sampled = recordings[:_MOST_SAMPLED]
        sample = np.concatenate([each.sample(1 / len(sampled)) for each in sampled])
        sample = np.nan_to_num(sample, nan=-np.inf, neginf=-np.inf, posinf=np.inf)
        sample = sample[sample.max(axis=1) > sample.min(axis=1)]  # without the frames that pad a batch
        is_constant = (sample == sample[:1]).all(axis=0)
        unused = np.flatnonzero(is_constant[pieces:] & ~is_constant.all()) + pieces
        sample[:, unused] = -np.inf
        known = sample[np.isfinite(sample)]
        are_posteriors = bool(len(known) and known.min() >= 0 and known.max() <= 1.01)
        return cls(are_posteriors, unused, sample.argmax(axis=1))


@dataclass(frozen=True)
class Logits:
    """The frames of each recording in a file, and how to read them. They stay in the file until they are asked for."""

    recordings: Mapping[str | None, Frames]  # by name; the only one has none
    tokenizer: Tokenizer
    columns: Columns
    blank: int
    frame_s: float

    @cached_property
    def frame_us(self) -> float:
        return self.frame_s * SECOND

    @cached_property
    def space(self) -> int | None:
        """The piece that is only a space, if there is one."""
        names = (getattr(self.tokenizer, "delimiter", "|"), "<space>", "▁", " ")
        ids = (id for id in map(self.tokenizer.piece_to_id, names) if id is not None)
        width = next(iter(self.recordings.values())).width
        return next((id for id in ids if id < width and self.tokenizer.piece_bytes(id) == b" "), None)

    @cached_property
    def has_space_between_words(self) -> bool:
        """Whether words are parted by that piece, as among letters. A subword has its space in it."""
        return self.space is not None and self.tokenizer.id_to_piece(self.space) != "▁"

    def time_of(self, frame: int) -> int:
        """When a frame starts, in microseconds."""
        return round(frame * self.frame_us)

    def frames_between(self, start_us: int, end_us: int, recording: str | None = None) -> range:
        """The frames whose middles lie in a stretch of time. A recording that is not in the file has none."""
        count = len(self.recordings.get(recording, ()))
        first, stop = (min(max(math.ceil(time / self.frame_us - 0.5), 0), count) for time in (start_us, end_us))
        return range(first, max(first, stop))

    def log_probabilities(self, frames: range, recording: str | None = None) -> Scores:
        """A row for each of these frames, and a column for each id."""
        return self.normalised(self.recordings[recording].scores(frames.start, frames.stop))

    def normalised(self, scores: Scores) -> Scores:
        """The file's scores turned into log-probabilities, in place. A frame with no scores is a sure blank."""
        if self.columns.are_posteriors:
            with np.errstate(divide="ignore", invalid="ignore"):
                np.log(scores, out=scores)
        np.clip(np.nan_to_num(scores, copy=False, nan=_IMPOSSIBLE), _IMPOSSIBLE, -_IMPOSSIBLE, out=scores)
        is_padding = scores.max(axis=1) == scores.min(axis=1)
        scores[:, self.columns.unused] = _IMPOSSIBLE
        scores[is_padding] = _IMPOSSIBLE
        scores[is_padding, self.blank] = 0
        scores -= scores.max(axis=1, keepdims=True)
        scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
        return scores

    def type_of(self, id: int) -> TokenType:
        """What a column stands for. The blank may be none of the tokenizer's pieces."""
        if id == self.blank:
            return TokenType(id, self.tokenizer.id_to_piece(id) or "<blank>", b"", TokenKind.SPECIAL)
        return type_of(self.tokenizer, id)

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
_LOG_SCALES = (1.0, -1.0, math.log(10), -math.log(10), math.log(2), -math.log(2))  # to a natural logarithm
_MOST_ROUNDED = 64  # different values, among logits that are only rounded or made up
_USUAL_SPREAD = 30  # from a model's lowest logit to its highest


@dataclass(frozen=True)
class Columns:
    """What a sample of the frames shows about an array's columns."""

    are_posteriors: bool
    unused: NDArray[np.intp]  # past the vocabulary, and filled with one value
    best: NDArray[np.intp]  # in each frame of the sample
    worst: NDArray[np.intp]
    scale: float = 1  # turns the scores into logits; negative for costs, of which the lowest is best
    are_quantised: bool = False  # then the scale is a guess, and only their order is known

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
        are_quantised = False
        scale = 1.0
        if len(known) and not are_posteriors:
            are_quantised = _are_quantised(known, sampled[0])
            scale = _USUAL_SPREAD / max(float(np.ptp(known)), 1) if are_quantised else _log_scale(sample)
        if scale < 0:
            sample = _scaled(sample, scale)
        worst = np.where(np.isfinite(sample), sample, np.inf).argmin(axis=1)
        return cls(are_posteriors, unused, sample.argmax(axis=1), worst, scale, are_quantised)


def _are_quantised(scores: Scores, frames: Frames) -> bool:
    if frames.array.dtype.kind in "iu":
        return True
    return bool((scores == np.rint(scores)).all()) and len(np.unique(scores)) > _MOST_ROUNDED


def _log_scale(sample: Scores) -> float:
    """The factor that makes log-probabilities of the scores, so that each frame's add up to 1. Logits need none."""
    for scale in _LOG_SCALES:
        with np.errstate(over="ignore"):
            totals = np.exp(_scaled(sample, scale)).sum(axis=1)
        if (np.abs(totals - 1) < 0.02).mean() > 0.99:
            return scale
    return 1


def _scaled(sample: Scores, scale: float) -> Scores:
    """An infinite score is an impossible piece, whatever its sign."""
    with np.errstate(over="ignore"):
        return np.where(np.isfinite(sample), sample * np.float32(scale), -np.inf)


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
        elif self.columns.scale != 1:
            scores[:] = _scaled(scores, self.columns.scale)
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

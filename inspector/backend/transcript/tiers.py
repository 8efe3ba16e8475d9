"""Tiers as immutable columns. An object for each token would not fit a hundred hours into an old laptop."""

from dataclasses import dataclass, fields, replace
from enum import IntEnum, StrEnum
from typing import Any, Literal, NamedTuple, Self, TypedDict

import numpy as np
from numpy.typing import NDArray

from inspector.backend.base.limits import MAX_SECONDS as MAX_SECONDS

Times = NDArray[np.int64]  # microseconds on the recording's clock
Indexes = NDArray[np.int32]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

SECOND = 1_000_000
NO_TIME = np.iinfo(np.int64).min
NO_ROW = -1


class Timing(IntEnum):
    """Where an item's times come from."""

    NONE = 0
    SOURCE = 1
    ESTIMATED = 2
    EDITED = 3


class TokenKind(StrEnum):
    """Whether a token stands for text, and what it is if it does not."""

    TEXT = "text"
    TIMESTAMP = "timestamp"
    SPECIAL = "special"
    UNKNOWN = "unknown"
    OUT_OF_RANGE = "out_of_range"


class TokenType(NamedTuple):
    """What all uses of one token share."""

    id: int | None
    piece: str | None = None
    data: bytes | None = None  # the text it stands for; None until a tokenizer says
    kind: TokenKind = TokenKind.TEXT
    fused: bool = False  # whisper.cpp wrote several tokens as one, and kept only the first id


# How a tier's items belong to those of its parent. These are ELAN's stereotypes.
Relation = Literal[
    "root",  # it has no parent
    "included",  # timed items inside the parent's, with gaps allowed
    "time_subdivision",  # timed items that fill the parent's
    "symbolic_subdivision",  # parts in order, with no times of their own
    "associated",  # at most one item for each of the parent's, such as a translation
]


class TierInfo(NamedTuple):
    """What a tier of an annotation file is, apart from its items. Readers, review files and writers all keep this."""

    name: str
    speaker: str | None = None
    parent: str | None = None  # the name of the tier that it depends on
    relation: Relation = "root"


class TimedColumns(TypedDict):
    """The columns that every tier has beside its labels, as keywords for building one."""

    row_id: Indexes
    start: Times
    end: Times
    timing: NDArray[np.uint8]
    confidence: Floats


@dataclass(frozen=True, eq=False)
class Tier:
    """Labelled stretches of time, as read-only columns with a row for each."""

    row_id: Indexes  # its row in the recogniser's output, or NO_ROW for what the user typed
    start: Times
    end: Times
    timing: NDArray[np.uint8]
    confidence: Floats  # NaN where the file gives none
    label: Indexes  # into `labels`
    labels: tuple[str, ...]

    def __post_init__(self) -> None:
        for column in self.columns().values():
            column.flags.writeable = False

    def __len__(self) -> int:
        return len(self.label)

    def columns(self) -> dict[str, NDArray[Any]]:
        """The fields that have a value for each row, by name."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, np.ndarray)}

    def timed_columns(self) -> TimedColumns:
        """The rows' ids, times and confidence, for building another kind of tier from this one."""
        return TimedColumns(
            row_id=self.row_id, start=self.start, end=self.end, timing=self.timing, confidence=self.confidence
        )

    def take(self, rows: NDArray[Any] | slice) -> Self:
        """The same kind of tier with only these rows, given as numbers, a mask or a slice."""
        changes: dict[str, Any] = {name: column[rows] for name, column in self.columns().items()}
        return replace(self, **changes)

    def text(self, row: int) -> str:
        """The label of one row."""
        return self.labels[int(self.label[row])]

    def texts(self) -> list[str]:
        """The label of every row."""
        return list(map(self.labels.__getitem__, self.label.tolist()))

    def spans(self) -> list[tuple[int, int]]:
        """The start and end of every row, in microseconds."""
        return list(zip(self.start.tolist(), self.end.tolist(), strict=True))

    def seconds(self, row: int) -> tuple[float, float] | None:
        """A row's start and end in seconds, or None if it is untimed."""
        if self.timing[row] == Timing.NONE:
            return None
        return int(self.start[row]) / SECOND, int(self.end[row]) / SECOND


@dataclass(frozen=True, eq=False)
class Segments(Tier):
    """The utterances, or whatever stretches of speech the recogniser gave as a whole."""

    speaker: Indexes  # into the transcript's speakers, or NO_ROW
    recording: Indexes  # into its recordings, or NO_ROW
    window: Indexes  # into its windows, or NO_ROW


@dataclass(frozen=True, eq=False)
class Words(Tier):
    """The words of all segments, in order. A segment's words spell its text."""

    segment: Indexes  # never decreases
    pieced: Mask  # joined from the engine's pieces, so that `confidence` is that of the weakest


@dataclass(frozen=True, eq=False)
class Tokens(Tier):
    """The recogniser's tokens. `label` also indexes `types`; the labels are the types as a person reads them."""

    segment: Indexes  # never decreases; NO_ROW only in a transcript with no segments
    word: Indexes
    types: tuple[TokenType, ...]

    def type(self, row: int) -> TokenType:
        """One token's id, piece and bytes."""
        return self.types[int(self.label[row])]

    def of_kind(self, *kinds: TokenKind, rows: NDArray[Any] | None = None) -> Mask:
        """For each token, or for each of these few, whether it is of one of these kinds."""
        if rows is None:
            return np.array([each.kind in kinds for each in self.types], bool)[self.label]
        labels, places = np.unique(self.label[rows], return_inverse=True)
        return np.array([self.types[label].kind in kinds for label in labels.tolist()], bool)[places]


@dataclass(frozen=True, eq=False)
class NamedTier(Tier):
    """One of a TextGrid's or EAF's own tiers."""

    info: TierInfo
    points: bool = False  # Praat's TextTier
    is_speech: bool = False  # the segments or words were taken from it

    @property
    def name(self) -> str:
        return self.info.name

    @property
    def speaker(self) -> str | None:
        return self.info.speaker


class WindowScores(NamedTuple):
    """How Whisper rated its own decoding of one window, under its own names."""

    avg_logprob: float | None = None
    no_speech_prob: float | None = None
    compression_ratio: float | None = None
    temperature: float | None = None


@dataclass(frozen=True, eq=False)
class Windows(Tier):
    """The stretches of up to 30 seconds that Whisper decoded one at a time."""

    scores: Floats  # a row of WindowScores for each

    def scores_of(self, row: int) -> WindowScores:
        """One window's scores, with None for those that the file lacks."""
        return WindowScores(*map(finite, self.scores[row].tolist()))


class Splice(NamedTuple):
    """The rows that an edit took out, and those that stand in their place."""

    old_segments: range = range(0)
    new_segments: range = range(0)
    old_words: range = range(0)
    new_words: range = range(0)


def finite(value: float) -> float | None:
    """The value, or None for NaN and the infinities."""
    return value if np.isfinite(value) else None


def rows_under(parents: Indexes, first: int, last: int) -> range:
    """The rows of a child tier whose parents are `first` to `last`."""
    start, stop = parents.searchsorted(np.array([first, last + 1], parents.dtype))  # a wider type would copy the column
    return range(start, stop)

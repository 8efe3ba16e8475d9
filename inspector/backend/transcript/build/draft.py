"""What a reader found, gathered into columns for the builder. Times here are seconds, and NaN where missing."""

import struct
from array import array
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from itertools import chain, islice
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from inspector.backend.transcript.alternatives import Reading, TokenAlternatives
from inspector.backend.transcript.logits_file import LogitsFile
from inspector.backend.transcript.model import Remark, TokenizerChoice
from inspector.backend.transcript.model_scores import ModelScores
from inspector.backend.transcript.tiers import NO_ROW, Floats, Indexes, Mask, NamedTier, TokenType, WindowScores

T = TypeVar("T", bound=Hashable)
_BATCH = 100  # segments held as objects at a time: few enough to stay in the processor's cache


class Word(Struct, gc=False):
    """A word as a reader found it."""

    text: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    speaker: str | int | None = None
    estimated: bool = False


class Token(NamedTuple):
    """A token as a reader found it. Its type may be a bare id."""

    type: TokenType | int
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    estimated: bool = False
    alternatives: Sequence[tuple[TokenType | int, float]] = ()  # other tokens, each with its probability


class Window(NamedTuple):
    """A stretch that Whisper decoded in one go."""

    start: float | None
    scores: WindowScores = WindowScores()
    estimated: bool = False


class Segment(Struct, gc=False):
    """A segment as a reader found it, with what its file has. Text may be left to follow from the words or tokens."""

    text: str | None = None
    start: float | None = None
    end: float | None = None
    words: Sequence[Word] = ()
    ids: Sequence[int] = ()  # tokens about which the file says no more
    tokens: Sequence[Token] = ()
    speaker: str | int | None = None
    recording: str | None = None
    window: Window | None = None
    confidence: float | None = None
    estimated: bool = False
    remark: Remark | None = None
    readings: Sequence[Reading] = ()  # its other readings, best first
    readings_cover: int = 1  # how many segments those are of, from this one on


class Pool(dict[T, int], Generic[T]):
    """A dict that numbers each distinct value in the order of its first use."""

    def __missing__(self, value: T) -> int:
        self[value] = number = len(self)
        return number

    def numbers(self, values: Iterable[T]) -> Indexes:
        """The number of each value."""
        return np.fromiter(map(self.__getitem__, values), np.int32)


@dataclass
class Rows:
    """The columns of a tier that is still being built, and so may be changed in place."""

    label: Indexes
    parent: Indexes  # the segment of a word or token, and the window of a segment
    start: Floats
    end: Floats
    confidence: Floats
    estimated: Mask
    pieced: Mask  # joined from pieces, so that `confidence` is that of the weakest

    @classmethod
    def untimed(cls, label: Indexes, parent: Indexes) -> "Rows":
        """Rows with no times and no confidence."""
        start, end, confidence = (np.full(len(label), np.nan) for _ in range(3))
        estimated, pieced = np.zeros((2, len(label)), bool)
        return cls(label, parent, start, end, confidence, estimated, pieced)

    @classmethod
    def of(cls, items: Sequence[Any], label: Indexes, parent: Indexes) -> "Rows":
        """Rows with the times and confidence of these segments, words or tokens."""
        start = _floats([item.start for item in items])
        end = _floats([item.end for item in items])
        confidence = _floats([item.confidence for item in items])
        estimated = np.array([item.estimated for item in items], bool)
        return cls(label, parent, start, end, confidence, estimated, np.zeros(len(items), bool))

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> "Rows":
        """The rows of all the parts, one after another."""
        parts = parts or [cls.untimed(np.zeros(0, np.int32), np.zeros(0, np.int32))]
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))

    def __len__(self) -> int:
        return len(self.label)

    def take(self, rows: NDArray[Any]) -> "Rows":
        """A copy of these rows, given as numbers or a mask."""
        return Rows(*(getattr(self, each.name)[rows] for each in fields(self)))

    def by_parent(self) -> "Rows":
        """The rows in the order of their parents, and otherwise as they were."""
        return self if (np.diff(self.parent) >= 0).all() else self.take(np.argsort(self.parent, kind="stable"))

    def edges(self, parents: int) -> NDArray[np.int64]:
        """Where each parent's rows begin: parent `n` has those from `edges[n]` up to `edges[n + 1]`."""
        return np.searchsorted(self.parent, np.arange(parents + 1, dtype=np.int32))


@dataclass
class Draft:
    """All that a reader found in a file. `builder.build` makes a transcript of it."""

    format: str
    texts: list[str | None]
    segments: Rows  # `label` counts them
    speaker: Indexes
    recording: Indexes
    words: Rows
    word_texts: Pool[str]
    tokens: Rows
    types: list[TokenType]
    windows: list[Window]
    speakers: list[str]
    recordings: list[str]
    language: str | None = None
    duration: float | None = None
    choice: TokenizerChoice | None = None
    words_lead_with_spaces: bool = False  # as Whisper's do, so that one without a space continues the last
    times_some_words: bool = False  # so that the others lacking times is no surprise
    warnings: list[str] = field(default_factory=list)
    tiers: tuple[NamedTier, ...] = ()
    source_document: object = None
    has_own_tokens: bool = True
    remarks: dict[int, Remark] = field(default_factory=dict)  # by the row of a segment
    note_tiers: tuple[str, ...] = ()
    notes_in_tiers: bool = False  # the remarks are still to be found in `tiers`, as they are with a `source_document`
    named_media: tuple[str, ...] = ()
    logits: LogitsFile | None = None
    token_alternatives: TokenAlternatives = field(default_factory=TokenAlternatives)  # by the rows of `tokens`
    model_scores: tuple[ModelScores, ...] = ()
    readings: dict[range, Sequence[Reading]] = field(default_factory=dict)  # by the `label`s of their segments

    @classmethod
    def gather(cls, format: str, segments: Iterable[Segment], **facts: Any) -> "Draft":
        """A draft of these segments. `facts` are its other fields, such as `language`."""
        gatherer = _Gatherer()
        stream = iter(segments)
        while batch := list(islice(stream, _BATCH)):
            gatherer.add(batch)
        tokens = gatherer.tokens.rows()
        return cls(
            format=format,
            texts=gatherer.texts,
            segments=gatherer.segments.rows(),
            speaker=np.array(gatherer.speaker, np.int32),
            recording=np.array(gatherer.recording, np.int32),
            words=gatherer.words.rows(),
            word_texts=gatherer.word_texts,
            tokens=tokens.by_parent(),
            types=_as_types(gatherer.types),
            windows=gatherer.windows,
            speakers=list(gatherer.speakers),
            recordings=list(gatherer.recordings),
            remarks=gatherer.remarks,
            token_alternatives=gatherer.alternatives.table(tokens.parent),
            readings=gatherer.readings,
            **facts,
        )

    def warn(self, message: str) -> None:
        """Add a warning, unless it is there already."""
        if message not in self.warnings:
            self.warnings.append(message)

    def token_ids(self) -> NDArray[np.int64]:
        """The id of each token, with -1 for one that has none or is absurd."""
        ids = [each.id if each.id is not None and 0 <= each.id < 1 << 40 else -1 for each in self.types]
        return np.array(ids, np.int64)[self.tokens.label]


class _GrowingRows:
    """Columns that grow in place. Joining them from parts would need twice the memory."""

    def __init__(self) -> None:
        self.count = 0
        self._columns = {each.name: bytearray() for each in fields(Rows)}

    def append(self, rows: Rows) -> None:
        self.count += len(rows)
        for name, column in self._columns.items():
            column.extend(getattr(rows, name).data)

    def rows(self) -> Rows:
        empty = Rows.joined([])
        return Rows(*(np.frombuffer(column, getattr(empty, name).dtype) for name, column in self._columns.items()))


class _Gatherer:
    """Turns batches of segments into columns, so that a long file is never held as objects."""

    def __init__(self) -> None:
        self.texts: list[str | None] = []
        self.segments = _GrowingRows()
        self.words = _GrowingRows()
        self.tokens = _GrowingRows()
        self.windows: list[Window] = []
        self.speaker: list[int] = []
        self.recording: list[int] = []
        self.remarks: dict[int, Remark] = {}
        self.readings: dict[range, Sequence[Reading]] = {}
        self.alternatives = _AlternativeGatherer()
        self.speakers = Pool[str]()
        self.recordings = Pool[str]()
        self.word_texts = Pool[str]()
        self.types = Pool[TokenType | int]()

    def add(self, batch: list[Segment]) -> None:
        numbers = np.arange(len(self.texts), len(self.texts) + len(batch), dtype=np.int32)
        for row, each in enumerate(batch, len(self.texts)):
            if each.remark and (each.remark.status or each.remark.notes):
                self.remarks[row] = each.remark
            if each.readings:
                self.readings[range(row, row + each.readings_cover)] = each.readings
        self.texts += [each.text for each in batch]
        self.speaker += [_number(self.speakers, each.speaker) for each in batch]
        self.recording += [_number(self.recordings, each.recording) for each in batch]
        self.segments.append(Rows.of(batch, numbers, np.array([self._window(each) for each in batch], np.int32)))

        words = list(chain.from_iterable(each.words for each in batch))
        labels = self.word_texts.numbers([word.text for word in words])
        self.words.append(Rows.of(words, labels, numbers.repeat([len(each.words) for each in batch])))

        labels = self.types.numbers(chain.from_iterable(each.ids for each in batch))
        self.tokens.append(Rows.untimed(labels, numbers.repeat([len(each.ids) for each in batch])))
        if tokens := list(chain.from_iterable(each.tokens for each in batch)):
            labels = self.types.numbers([token.type for token in tokens])
            self.alternatives.add(tokens, first=self.tokens.count)
            self.tokens.append(Rows.of(tokens, labels, numbers.repeat([len(each.tokens) for each in batch])))

    def _window(self, segment: Segment) -> int:
        if segment.window is None:
            return NO_ROW
        if not self.windows or segment.window != self.windows[-1]:
            self.windows.append(segment.window)
        return len(self.windows) - 1


class _AlternativeGatherer:
    """Turns the alternatives that tokens bring one by one into columns."""

    def __init__(self) -> None:
        self.token = array("i")
        self.label = array("i")
        self.probability = array("d")
        self.types = Pool[TokenType | int]()

    def add(self, tokens: list[Token], first: int) -> None:
        for row, token in enumerate(tokens, first):
            for other, probability in token.alternatives:
                if other != token.type:
                    self.token.append(row)
                    self.label.append(self.types[other])
                    self.probability.append(probability)

    def table(self, parents: Indexes) -> TokenAlternatives:
        """The table for the tokens that were added, once they are put in the order of these segments."""
        if not self.token:
            return TokenAlternatives()
        new_rows = np.argsort(np.argsort(parents, kind="stable"))
        return TokenAlternatives.of(new_rows[self.token], self.label, self.probability, _as_types(self.types))


def _floats(values: list[float | None]) -> Floats:
    """With NaN for None and the infinities."""
    try:
        column = np.frombuffer(struct.pack(f"{len(values)}d", *values))  # twice as quick as NumPy's own ways
    except struct.error:
        column = np.fromiter(values, float, len(values))
    return np.where(np.isinf(column), np.nan, column)


def _as_types(found: Iterable[TokenType | int]) -> list[TokenType]:
    return [TokenType(each) if isinstance(each, int) else each for each in found]


def _number(pool: Pool[str], name: str | int | None) -> int:
    if name is None or name == "":
        return NO_ROW
    return pool[str(name).encode(errors="replace").decode()]  # a lone surrogate could never be saved

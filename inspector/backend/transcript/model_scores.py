"""How likely a local model found words. These scores are always kept apart from the recogniser's `confidence`.

A score belongs to a word's text at its times, and not to a row. So it lapses when the word is retyped or moved, and
holds again after an undo, with nothing to keep in step.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Self

import numpy as np
from msgspec import Meta, Struct, structs
from numpy.typing import ArrayLike, NDArray

from inspector.backend.transcript.lookup import values_at
from inspector.backend.transcript.tiers import MAX_SECONDS, NO_ROW, SECOND, Floats, Indexes, Timing

if TYPE_CHECKING:
    from inspector.backend.transcript.model import Transcript

Keys = NDArray[np.uint64]
_Microseconds = Annotated[int, Meta(ge=-MAX_SECONDS * SECOND, le=MAX_SECONDS * SECOND)]
_Probability = Annotated[float, Meta(ge=0, le=1)]
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class ModelScores(Struct, frozen=True, omit_defaults=True, gc=False):
    """One model's scores for some words of one recording, in columns, as the review file holds them."""

    model: str
    text: tuple[str, ...]
    start_us: tuple[_Microseconds, ...]
    end_us: tuple[_Microseconds, ...]
    probability: tuple[_Probability | None, ...]
    language: str | None = None  # the tag that it listened with
    recording: str | None = None

    def __post_init__(self) -> None:
        if not len(self.text) == len(self.start_us) == len(self.end_us) == len(self.probability):
            raise ValueError("the columns of a model's scores differ in length")

    def keys(self) -> Keys:
        return _keys(self.start_us, self.end_us, _hashes(self.text), _hashes([self.recording or ""]))

    def take(self, rows: Sequence[int]) -> Self:
        """The scores of only these of its words."""
        columns = {name: getattr(self, name) for name in ("text", "start_us", "end_us", "probability")}
        return structs.replace(self, **{name: tuple(column[row] for row in rows) for name, column in columns.items()})


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """The latest score of each word that was ever scored, for looking up."""

    key: Keys = field(default_factory=lambda: np.zeros(0, np.uint64))  # sorted
    probability: Floats = field(default_factory=lambda: np.zeros(0))
    model: Indexes = field(default_factory=lambda: np.zeros(0, np.int32))  # into `models`
    models: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.key)

    def plus(self, later: Sequence[ModelScores]) -> "ScoreTable":
        """The table with these scores too. They take the place of any for the same words."""
        models = tuple(dict.fromkeys((*self.models, *(each.model for each in later))))
        key = np.concatenate([self.key, *(each.keys() for each in later)])
        probability = np.concatenate([self.probability, *(np.array(each.probability, float) for each in later)])
        owners = (np.full(len(each.text), models.index(each.model), np.int32) for each in later)
        model = np.concatenate([self.model, *owners])
        kept = _latest(key)
        return ScoreTable(key[kept], probability[kept], model[kept], models)

    def places_of(self, transcript: "Transcript", rows: slice = slice(None)) -> Indexes:
        """Where the table has each of these words of a transcript, or NO_ROW."""
        if not len(self):
            return np.full(len(transcript.words.label[rows]), NO_ROW, np.int32)
        words = transcript.words.take(rows)
        labels, label = np.unique(words.label, return_inverse=True)
        texts = _hashes(words.labels[each] for each in labels.tolist())[label]
        recordings = _hashes((*transcript.recordings, ""))[transcript.segments.recording[words.segment]]
        wanted = _keys(words.start, words.end, texts, recordings)
        at = np.minimum(self.key.searchsorted(wanted), len(self) - 1)
        return np.where(self.key[at] == wanted, at, NO_ROW).astype(np.int32)

    def of_words(self, transcript: "Transcript", rows: slice = slice(None)) -> Floats:
        """The scores of these words of a transcript, with NaN for those that have none."""
        return values_at(self.probability, self.places_of(transcript, rows), default=np.nan)

    def models_of(self, transcript: "Transcript", rows: slice = slice(None)) -> list[str]:
        """The models whose scores hold for any of these words."""
        places = self.places_of(transcript, rows)
        return [self.models[each] for each in np.unique(self.model[places[places != NO_ROW]]).tolist()]


def scores_for(
    transcript: "Transcript", rows: ArrayLike, probabilities: ArrayLike, model: str, language: str | None = None
) -> tuple[ModelScores, ...]:
    """A model's probabilities for these words as they stand now. NaN is no score, and an untimed word takes none."""
    words = transcript.words.take(np.asarray(rows, np.intp))
    values = np.asarray(probabilities, float)
    recording = transcript.segments.recording[words.segment]
    is_scored = (values >= 0) & (values <= 1) & (words.timing != Timing.NONE)
    found = []
    for number in np.unique(recording[is_scored]).tolist():
        chosen = is_scored & (recording == number)
        own = words.take(chosen)
        start, end, probability = (tuple(column.tolist()) for column in (own.start, own.end, values[chosen]))
        name = None if number == NO_ROW else transcript.recordings[number]
        found.append(ModelScores(model, tuple(own.texts()), start, end, probability, language, name))
    return tuple(found)


def standing_scores(transcript: "Transcript") -> tuple[ModelScores, ...]:
    """The scores that hold for a transcript's words, in the form in which they are stored."""
    table = transcript.model_scores
    places = table.places_of(transcript)
    owner = values_at(table.model, places, default=NO_ROW)
    found: list[ModelScores] = []
    for number, model in enumerate(table.models):
        rows = np.flatnonzero(owner == number)
        found += scores_for(transcript, rows, table.probability[places[rows]], model)
    return tuple(found)


def consolidated(scores: Sequence[ModelScores]) -> tuple[ModelScores, ...]:
    """The same scores, less those that later ones replace, with one record for each model, language and recording."""
    if len(scores) < 2:
        return tuple(scores)
    keys = np.concatenate([each.keys() for each in scores])
    is_kept = np.zeros(len(keys), bool)
    is_kept[_latest(keys)] = True
    groups: dict[tuple[str, str | None, str | None], list[ModelScores]] = {}
    for each, kept in zip(scores, np.split(is_kept, np.cumsum([len(each.text) for each in scores])), strict=False):
        if kept.any():
            part = each if kept.all() else each.take(np.flatnonzero(kept).tolist())
            groups.setdefault((each.model, each.language, each.recording), []).append(part)
    return tuple(map(_joined, groups.values()))


def not_among(scores: Sequence[ModelScores], known: Sequence[ModelScores]) -> tuple[ModelScores, ...]:
    """The scores for words that `known` has no score for."""
    keys = ScoreTable().plus(known).key
    new = (each.take(np.flatnonzero(~np.isin(each.keys(), keys)).tolist()) for each in scores)
    return tuple(each for each in new if each.text)


def _joined(parts: list[ModelScores]) -> ModelScores:
    names = ("text", "start_us", "end_us", "probability")
    return structs.replace(
        parts[0], **{name: tuple(value for part in parts for value in getattr(part, name)) for name in names}
    )


def _latest(keys: Keys) -> NDArray[np.intp]:
    """The last place of each key, in the order of the keys."""
    order = np.argsort(keys, kind="stable")
    in_order = keys[order]
    is_last = np.ones(len(keys), bool)
    is_last[:-1] = in_order[:-1] != in_order[1:]
    return order[is_last]


def _hashes(texts: Iterable[str]) -> Keys:
    """Python's own `hash` differs from one process to the next."""
    return np.fromiter((zlib.crc32(text.encode(errors="replace")) for text in texts), np.uint64)


def _keys(start: ArrayLike, end: ArrayLike, texts: Keys, recordings: Keys) -> Keys:
    """One number for each word, from all that identifies it."""
    key = texts ^ (recordings << np.uint64(32))
    for times in (start, end):
        key = (key ^ (key >> np.uint64(29))) * _MIXER + np.asarray(times, np.int64).astype(np.uint64)
    return key

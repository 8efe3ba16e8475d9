"""Finding text on every tier: the speech, its notes and translations, and the source's other tiers."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.transcript import search
from inspector.backend.transcript.model import Remark, Transcript
from inspector.backend.transcript.search import TextQuery
from inspector.backend.transcript.selection import SEGMENTS, Selection
from inspector.backend.transcript.tier_links import read_as_remarks
from inspector.backend.transcript.tiers import Indexes

TierHits = NDArray[np.int64]  # for each hit: its row, start and end, and its tier's place among those searched
ROW, START, END, TIER = range(4)


class TextTier(NamedTuple):
    """A tier that holds text. The rows of the speech and of its notes are the segments."""

    name: str | None = None  # None for the speech
    place: int | None = None  # among the source's own tiers, for one that can only be read

    @property
    def is_editable(self) -> bool:
        return self.place is None

    def text(self, transcript: Transcript, row: int) -> str:
        if self.place is not None:
            return transcript.tiers[self.place].text(row)
        return transcript.segments.text(row) if self.name is None else transcript.note(row, self.name)

    def selection(self, transcript: Transcript, row: int, start: int, end: int) -> Selection:
        """What to show for a hit: its words, the segment of its note, or its annotation."""
        if self.place is not None:
            return Selection.of(self.place, row)
        if self.name is not None:
            return Selection.of(SEGMENTS, row)
        return search.selection_of_hit(transcript, row, start, end)

    def size(self, transcript: Transcript) -> int:
        """How many rows it has in a transcript, which may have lost the tier since it was searched."""
        if self.place is None:
            return len(transcript.segments)
        return len(transcript.tiers[self.place]) if self.place < len(transcript.tiers) else 0


SPEECH = TextTier()


class Texts(NamedTuple):
    """All that a search needs of one tier, so that little is sent to a worker."""

    tier: TextTier
    labels: tuple[str, ...]
    label: Indexes


def editable_tiers(transcript: Transcript) -> list[TextTier]:
    """The speech, and then the tiers of notes."""
    return [SPEECH, *map(TextTier, transcript.note_tiers)]


def source_tiers(transcript: Transcript, places: Iterable[int] | None = None) -> list[TextTier]:
    """The source's tiers that are neither speech nor notes. Their `places` take a while to work out, if not given."""
    original = transcript.original
    if places is None:
        others = [place for place, tier in enumerate(original.tiers) if not tier.is_speech]
        with_segments = read_as_remarks(original) if others else set()
        places = (place for place in others if place not in with_segments)
    return [TextTier(original.tiers[place].name, place) for place in places]


def texts_of(transcript: Corrected, tiers: Sequence[TextTier], rows: range | None = None) -> list[Texts]:
    """The texts of whole tiers or, of tiers that are editable, of some segments only."""
    if rows is None:
        return [_whole(transcript, tier) for tier in tiers]
    return [_listed(tier, [tier.text(transcript, row) for row in rows]) for tier in tiers]


def find_in_tiers(tiers: Sequence[Texts], query: TextQuery) -> TierHits:
    """All hits: segment by segment on the editable tiers, which must be given first, and then tier by tier."""
    editable = [np.zeros((0, 4), np.int64)]
    others: list[TierHits] = []
    for number, texts in enumerate(tiers):
        hits = search.find_text(texts.labels, texts.label, query)
        if len(hits):
            numbered = np.column_stack((hits, np.full(len(hits), number)))
            (editable if texts.tier.is_editable else others).append(numbered)
    by_segment = np.concatenate(editable)
    return np.concatenate([by_segment[np.argsort(by_segment[:, ROW], kind="stable")], *others])


def _whole(transcript: Corrected, tier: TextTier) -> Texts:
    if tier.place is not None:
        own = transcript.tiers[tier.place]
        return Texts(tier, own.labels, own.label)
    segments = transcript.segments
    if tier.name is None:
        return Texts(tier, segments.labels, segments.label)
    # As `transcript.note` for each row, which is too slow for a search that follows typing.
    no_remark = Remark()
    pairs = zip(segments.entry.tolist(), segments.row_id.tolist(), strict=True)
    notes = ((entry or transcript.remarks.get(row_id, no_remark)).notes for entry, row_id in pairs)
    return _listed(tier, [dict(each).get(tier.name, "") if each else "" for each in notes])


def _listed(tier: TextTier, texts: list[str]) -> Texts:
    numbers: dict[str, int] = {}
    label = [numbers.setdefault(text, len(numbers)) for text in texts]
    return Texts(tier, tuple(numbers), np.array(label, np.int32))

"""A tier of an annotation file as a reader found it, before the speech is chosen."""

from typing import NamedTuple

from inspector.backend.transcript.tiers import TierInfo


class Item(NamedTuple):
    """One annotation, interval or point, timed in seconds."""

    text: str
    start: float | None
    end: float | None
    estimated: bool = False
    confidence: None = None


class SourceTier(NamedTuple):
    """A tier as a reader found it."""

    info: TierInfo
    items: list[Item]
    aligned: bool = True  # has times of its own, and is not a tier of points
    points: bool = False
    type: str = ""  # ELAN's linguistic type

    @property
    def name(self) -> str:
        return self.info.name

    @property
    def speaker(self) -> str | None:
        return self.info.speaker

"""What TextGrid and EAF share: named tiers, and which of them hold the speech."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inspector.backend.errors import InspectorError
from inspector.backend.formats.source import Source
from inspector.backend.transcript.builder import check_limit, tier_columns
from inspector.backend.transcript.draft import Draft, Pool, Rows, Segment, Word
from inspector.backend.transcript.segmenting import in_time_order, share_words
from inspector.backend.transcript.tiers import NamedTier
from inspector.backend.wording import listed

OVERLAP = re.compile(r"(?:^| )overlap \d+$")  # how our exports name a further tier for one speaker
OURS = re.compile(r"(?is)(?:(.+) - )?(utterances|words)")
MAX_TIERS = 2000


class Item(NamedTuple):
    text: str
    start: float | None
    end: float | None
    estimated: bool = False
    confidence: None = None


class SourceTier(NamedTuple):
    name: str
    items: list[Item]
    aligned: bool = True  # has times of its own, and is not a tier of points
    points: bool = False
    speaker: str | None = None


def named_tier(
    source: Source, name: str, items: Sequence[Item], points: bool = False, speaker: str | None = None
) -> NamedTier:
    labels = Pool[str]()
    rows = Rows.of(items, labels.numbers(item.text for item in items), np.zeros(len(items), np.int32))
    check_limit(rows, source.name)
    return NamedTier(*tier_columns(rows), tuple(labels), name, points, speaker)


def draft_from_tiers(source: Source, format: str, tiers: list[SourceTier], document: object) -> Draft:
    if len(tiers) > MAX_TIERS:
        raise InspectorError(f"{source.name} has {len(tiers):,} tiers, past the limit of {MAX_TIERS:,}.")
    warnings: list[str] = []
    pairs = {} if source.tier is not None else _named_as_ours(tiers)
    if not pairs:
        chosen = _asked_for(source, tiers) if source.tier is not None else _first_of_each_speaker(tiers)
        pairs = {tier.speaker: {"utterances": tier} for tier in chosen}
        if chosen and source.tier is None and len(chosen) < len(tiers):
            warnings.append(
                f"The text is taken from {listed(f'“{tier.name}”' for tier in chosen)}. Another tier can be chosen."
            )
    segments = [segment for owner, pair in pairs.items() for segment in _segments(owner, pair)]
    named = tuple(named_tier(source, each.name, each.items, each.points, each.speaker) for each in tiers)
    return Draft.gather(
        format, in_time_order(segments), warnings=warnings, tiers=named, document=document, times_some_words=True
    )


def _named_as_ours(tiers: list[SourceTier]) -> dict[str | None, dict[str, SourceTier]]:
    pairs: dict[str | None, dict[str, SourceTier]] = {}
    for tier in tiers:
        if (match := OURS.fullmatch(tier.name.strip())) and not tier.points and tier.items:
            pairs.setdefault(match[1], {}).setdefault(match[2].lower(), tier)
    return pairs


def _asked_for(source: Source, tiers: list[SourceTier]) -> list[SourceTier]:
    if found := [tier for tier in tiers if tier.name == source.tier]:
        return found[:1]
    raise InspectorError(
        f"{source.name} has no tier “{source.tier}”. It has {listed((f'“{tier.name}”' for tier in tiers), 12)}."
    )


def _first_of_each_speaker(tiers: list[SourceTier]) -> list[SourceTier]:
    """Where some tiers name a speaker, those that name none are notes and markers."""
    spoken = [tier for tier in tiers if tier.aligned and any(item.text.strip() for item in tier.items)]
    first: dict[str | None, SourceTier] = {}
    for tier in [tier for tier in spoken if tier.speaker] or spoken:
        first.setdefault(tier.speaker, tier)
    return list(first.values())


def _segments(owner: str | None, pair: dict[str, SourceTier]) -> list[Segment]:
    speaker = next((tier.speaker for tier in pair.values() if tier.speaker), OVERLAP.sub("", owner or "") or None)
    utterances, words = (
        [item for item in pair[role].items if item.text.strip()] if role in pair else []
        for role in ("utterances", "words")
    )
    segments = in_time_order(Segment(each.text, each.start, each.end, estimated=each.estimated) for each in utterances)
    timed = [
        Word(each.text, each.start, each.end, estimated=each.estimated)
        for each in sorted(words, key=lambda each: each.start or 0)
    ]
    segments = share_words(segments, timed) if timed else segments
    for segment in segments:
        segment.speaker = speaker
        if not segment.words and len((segment.text or "").split()) == 1:  # a tier of words or phones under another name
            segment.words = [Word(segment.text or "", segment.start, segment.end, estimated=segment.estimated)]
    return segments

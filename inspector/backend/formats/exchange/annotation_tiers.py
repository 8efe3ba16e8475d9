"""What TextGrid and EAF share: named tiers, and which of them hold the speech."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from inspector.backend.base.errors import InspectorError
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import listed
from inspector.backend.transcript.build.builder import check_limit, timed_columns
from inspector.backend.transcript.build.draft import Draft, Pool, Rows, Segment, Word
from inspector.backend.transcript.build.segments import in_time_order, share_words
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.tier_names import speech_name, split_owner
from inspector.backend.transcript.tiers import NamedTier, TierInfo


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


Pair = dict[str, SourceTier]  # a speaker's "utterances" and "words"


def named_tier(source: SourceFile, tier: SourceTier, is_speech: bool = False) -> NamedTier:
    """A reader's tier as the transcript keeps it."""
    pool = Pool[str]()
    label = pool.numbers(item.text for item in tier.items)
    rows = Rows.of(tier.items, label, np.zeros(len(tier.items), np.int32))
    check_limit(rows, source.name)
    return NamedTier(
        **timed_columns(rows), label=label, labels=tuple(pool), info=tier.info, points=tier.points, is_speech=is_speech
    )


def draft_from_tiers(source: SourceFile, format: str, tiers: list[SourceTier], document: object) -> Draft:
    """A draft that keeps all the tiers, with segments and words from those that hold the speech."""
    warnings: list[str] = []
    chosen = _speech_tiers(source, tiers, warnings)
    segments: list[Segment] = []
    for speaker, pair in _by_speaker(chosen):
        segments += _segments(speaker, pair, tiers)
    speech_ids = set(map(id, chosen))  # two tiers of a TextGrid may be equal
    return Draft.gather(
        format,
        in_time_order(segments),
        warnings=warnings,
        tiers=tuple(named_tier(source, each, is_speech=id(each) in speech_ids) for each in tiers),
        source_document=document,
        times_some_words=True,
    )


def _speech_tiers(source: SourceFile, tiers: list[SourceTier], warnings: list[str]) -> list[SourceTier]:
    """Those that the user asked for, or those named as in our exports, or failing both a guess."""
    if source.speech_tiers:
        return [_asked_for(source, tiers, name) for name in dict.fromkeys(source.speech_tiers)]
    if pairs := _named_as_ours(tiers):
        return [tier for pair in pairs.values() for tier in pair.values()]
    guessed = _first_of_each_speaker(tiers)
    if 0 < len(guessed) < len(tiers):
        warnings.append(
            f"The speech is taken from {listed(f'“{tier.name}”' for tier in guessed)}. To choose other tiers, use "
            "“Speech” above the timeline (in a command, --tier)."
        )
    return guessed


def _named_as_ours(tiers: list[SourceTier]) -> dict[str, Pair]:
    """The tiers that are named as the speech of our exports, by their owner."""
    pairs: dict[str, Pair] = {}
    for tier in tiers:
        if (name := speech_name(tier.name)) and not tier.points and tier.items:
            pairs.setdefault(name.owner, {}).setdefault(name.role, tier)
    for pair in pairs.values():
        if "utterances" not in pair and _holds_phrases(pair["words"]):
            pair["utterances"] = pair.pop("words")
    return pairs


def _holds_phrases(tier: SourceTier) -> bool:
    """Whether one label in four has several words, so that they are no single words whatever the tier is called."""
    labels = [item.text.split() for item in tier.items if item.text.strip()]
    phrases = [parts for parts in labels if len(parts) > 1 and all(map(str.isalpha, parts[:2]))]
    return 4 * len(phrases) >= len(labels) > 0


def _asked_for(source: SourceFile, tiers: list[SourceTier], name: str) -> SourceTier:
    if found := next((tier for tier in tiers if tier.name == name), None):
        return found
    raise InspectorError(
        f"{source.name} has no tier “{name}”. It has {listed((f'“{tier.name}”' for tier in tiers), 12)}."
    )


def _first_of_each_speaker(tiers: list[SourceTier]) -> list[SourceTier]:
    """The first timed tier of each speaker.

    Where some tiers name a speaker, those that name none are notes and markers. Where none does, an ELAN file that
    sorts its top tiers into types has a speaker for each tier of the first type.
    """
    spoken = [tier for tier in tiers if tier.aligned and any(item.text.strip() for item in tier.items)]
    first: dict[str | None, SourceTier] = {}
    for tier in [tier for tier in spoken if tier.speaker] or spoken:
        first.setdefault(tier.speaker, tier)
    top = [tier for tier in spoken if tier.info.parent is None]
    if None in first and len({tier.type for tier in top}) > 1 and not top[0].type.startswith("default"):
        return [tier for tier in top if tier.type == top[0].type]
    return list(first.values())


def _by_speaker(chosen: list[SourceTier]) -> Iterator[tuple[str | None, Pair]]:
    """Each speaker and their tiers. A tier's name stands for its speaker where nothing else tells the tiers apart."""
    pairs = _named_as_ours(chosen)
    for owner, pair in pairs.items():
        named = next((tier.speaker for tier in pair.values() if tier.speaker), None)
        yield named or split_owner(owner)[0], pair
    paired = {id(tier) for pair in pairs.values() for tier in pair.values()}
    speakers = Counter(tier.speaker for tier in chosen)
    for tier in chosen:
        if id(tier) not in paired:
            is_distinct = len(chosen) == 1 or (tier.speaker and speakers[tier.speaker] == 1)
            yield tier.speaker if is_distinct else tier.name, {"utterances": tier}


def _segments(speaker: str | None, pair: Pair, tiers: list[SourceTier]) -> list[Segment]:
    """One speaker's segments, with the words that any tier gives times for."""
    utterances = [each for each in pair["utterances"].items if each.text.strip()] if "utterances" in pair else []
    segments = in_time_order(Segment(each.text, each.start, each.end, estimated=each.estimated) for each in utterances)
    if "words" in pair and (words := _words(pair["words"])):
        segments = share_words(segments, words)
    elif segments:
        for child in (tier for tier in tiers if tier.aligned and tier.info.parent == pair["utterances"].name):
            _time_words_by(_words(child), segments)
    for segment in segments:
        segment.speaker = speaker
        if not segment.words and len((segment.text or "").split()) == 1:  # a tier of words or phones under another name
            segment.words = [Word(segment.text or "", segment.start, segment.end, estimated=segment.estimated)]
    return segments


def _words(tier: SourceTier) -> list[Word]:
    items = sorted((each for each in tier.items if each.text.strip()), key=lambda each: each.start or 0)
    return [Word(each.text, each.start, each.end, estimated=each.estimated) for each in items]


def _time_words_by(child: list[Word], segments: list[Segment]) -> None:
    """Give a dependent tier's times to each segment whose words it repeats, punctuation apart."""
    starts = [word.start or 0 for word in child]
    for segment in segments:
        texts = (segment.text or "").split()
        first = bisect_left(starts, segment.start or 0)
        words = child[first : first + len(texts)]
        if not segment.words and [letters(word.text) for word in words] == list(map(letters, texts)):
            pairs = zip(texts, words, strict=True)
            segment.words = [Word(text, word.start, word.end, estimated=word.estimated) for text, word in pairs]

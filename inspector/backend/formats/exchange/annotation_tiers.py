"""What TextGrid and EAF share: a draft made of named tiers, some of which hold the speech."""

from dataclasses import replace

import numpy as np

from inspector.backend.formats.exchange import speech_choice
from inspector.backend.formats.exchange.source_tier import SourceTier
from inspector.backend.formats.exchange.tier_segments import Voice, segments_of, speakers_of, voices_of
from inspector.backend.formats.exchange.tier_tree import Node, tier_tree
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import listed
from inspector.backend.transcript.build.builder import check_limit, timed_columns
from inspector.backend.transcript.build.draft import Draft, Pool, Rows, Segment
from inspector.backend.transcript.build.segments import in_time_order
from inspector.backend.transcript.pause_labels import is_pause
from inspector.backend.transcript.tier_names import is_words
from inspector.backend.transcript.tiers import NamedTier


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
    kept = [named_tier(source, tier) for tier in tiers]  # first, since it refuses impossible times
    warnings: list[str] = []
    nodes = tier_tree(tiers)
    chosen = _speech_tiers(source, nodes, warnings)
    voices = voices_of(chosen)
    segments: list[Segment] = []
    for voice, speaker in zip(voices, speakers_of(voices), strict=True):
        segments += segments_of(voice, speaker)
    if pauses := _pause_labels(voices):
        warnings.append(f"Labels that mark a pause are not read as words: {listed(f'“{each}”' for each in pauses)}.")
    speech = set(chosen)
    return Draft.gather(
        format,
        in_time_order(segments),
        warnings=warnings,
        tiers=tuple(replace(tier, is_speech=node in speech) for tier, node in zip(kept, nodes, strict=True)),
        source_document=document,
        times_some_words=True,
    )


def _speech_tiers(source: SourceFile, nodes: list[Node], warnings: list[str]) -> list[Node]:
    """Those that the user asked for, or those named as in our exports, or failing both a guess."""
    if source.speech_tiers:
        return speech_choice.asked_for(source.speech_tiers, nodes, source.name)
    if ours := speech_choice.named_as_ours(nodes):
        return ours
    guessed = speech_choice.guessed(nodes)
    names = listed((f"“{node.name}”" for node in guessed), 12)
    if all(is_words(node.name) for node in guessed):  # as an aligner writes them, which leaves no doubt
        return guessed
    if len(guessed) < len(nodes):
        warnings.append(f"The speech is taken from {names}. Other tiers can be chosen instead.")
    elif len(guessed) > 1:
        warnings.append(f"The speech is taken from every tier: {names}. Fewer can be chosen instead.")
    return guessed


def _pause_labels(voices: list[Voice]) -> list[str]:
    tiers = [node.tier for voice in voices if not voice.is_ours for node in voice.tiers]
    return sorted({item.text.strip() for tier in tiers for item in tier.items if is_pause(item.text)})

"""The tiers of a TextGrid or EAF, before either format's syntax."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from inspector.backend.export.options import ExportOptions
from inspector.backend.export.repair import (
    MILLISECOND,
    RepairedRows,
    SpeakerTrack,
    changes,
    in_sequence,
    repair,
    rounded,
    split_overlaps,
)
from inspector.backend.export.retype_in_place import retyped_texts
from inspector.backend.export.review_tiers import Additions, additions, is_corrected
from inspector.backend.formats.exchange.annotation_tiers import OURS
from inspector.backend.text.wording import counted, listed
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, NamedTier, Times, Timing


class OutTier(NamedTuple):
    name: str
    start: Times
    end: Times
    texts: list[str]
    speaker: str | None = None
    parent: int | None = None  # the place of the parent tier, which comes earlier
    relation: Literal["root", "included", "associated"] = "root"  # associated: one item for each of the parent's


def lay_out(transcript: Transcript, options: ExportOptions, resolution: int, repairs: list[str]) -> list[OutTier]:
    if transcript.tiers and not options.chooses_tiers:
        new = corrected_tiers(transcript, options, resolution, repairs)
        own = [each for tier in transcript.tiers for each in own_tier(tier, resolution, repairs)]
        names = names_beside(new, [tier.name for tier in own], repairs)
        return [*new, *(tier._replace(name=name) for tier, name in zip(own, names, strict=True))]
    if transcript.tiers:
        repairs.append(
            "Only the speech was written, and not the file's other tiers: "
            f"{listed((each.name for each in transcript.tiers), 12)}."
        )
    return _speech_tiers(transcript, options, resolution, repairs)


def corrected_tiers(
    transcript: Transcript, options: ExportOptions, resolution: int, repairs: list[str]
) -> list[OutTier]:
    """For a TextGrid or EAF. What cannot go into its own tiers goes beside them."""
    if not is_corrected(transcript):
        return []
    if retyped_texts(transcript) is not None:
        marks = (tier for tier in _speech_tiers(transcript, options, resolution, []) if tier.relation == "associated")
        return list(map(_standing_alone, marks))
    tiers = _speech_tiers(transcript, options, resolution, repairs)
    names = listed(f"“{tier.name}”" for tier in tiers)
    repairs.append(
        f"The corrections are in new tiers, {names}. The file's own tiers keep the text as it was, because words, "
        "boundaries or speakers have changed that other tiers may depend on."
    )
    return tiers


def _standing_alone(tier: OutTier) -> OutTier:
    kept = np.array(list(map(bool, tier.texts)), bool)
    return OutTier(tier.name, tier.start[kept], tier.end[kept], list(filter(None, tier.texts)), tier.speaker)


def names_beside(new: list[OutTier], names: list[str], repairs: list[str]) -> list[str]:
    """Names for a file's own tiers, such that only the new ones are taken for the speech when it is read again."""
    taken = {tier.name for tier in new}
    found = []
    has_speech = any(tier.parent is not None for tier in new)
    for name in names:
        renamed = name
        if name in taken or (has_speech and OURS.fullmatch(name.strip())):
            tries = (f"{name} (before correction{f' {at}' * (at > 1)})" for at in count(1))
            renamed = next(each for each in tries if each not in names and each not in taken)
            repairs.append(f"The tier “{name}” is now “{renamed}”.")
        found.append(renamed)
    return found


def _speech_tiers(transcript: Transcript, options: ExportOptions, resolution: int, repairs: list[str]) -> list[OutTier]:
    added = Additions({}) if options.preset else additions(transcript, options)
    nothing = RepairedRows(np.zeros(0, np.intp), np.zeros(0, np.int64), np.zeros(0, np.int64))
    tiers: list[OutTier] = []
    for track in repair(transcript, resolution, repairs) or [SpeakerTrack(None, 1, nothing, nothing)]:
        first = len(tiers)
        tiers += _speaker_tiers(transcript, track, options, resolution, first)
        tiers += _added_tiers(added, track, options, first)
        if track.number > 1:
            repairs.append(
                f"{counted(len(track.segments.rows), 'segment')} overlapped others, and went to a further tier for "
                f"{_owner(track)}."
            )
    if added.deleted:
        tiers += own_tier(added.deleted, resolution, [])
    if options.tokens and not len(transcript.tokens):
        repairs.append("The file has no tokens, so there is no tier of them. Give it a tokenizer to have one.")
    return tiers


def _owner(track: SpeakerTrack) -> str:
    return " ".join(filter(None, [track.speaker, f"overlap {track.number - 1}" * (track.number > 1)]))


def _speaker_tiers(
    transcript: Transcript, track: SpeakerTrack, options: ExportOptions, resolution: int, first: int
) -> Iterator[OutTier]:
    def name(role: str) -> str:
        return " - ".join(filter(None, [_owner(track), options.tier_name(role)]))

    segments = track.segments
    words = track.words
    # The aligner reads every tier as a speaker, and takes the tier's name for the speaker's.
    title = _owner(track) or name("utterances") if options.preset else name("utterances")
    yield OutTier(title, segments.start, segments.end, transcript.segments.take(segments.rows).texts(), track.speaker)
    if options.preset or not (options.words or options.tokens or options.confidence):
        return
    yield OutTier(
        name("words"),
        words.start,
        words.end,
        transcript.words.take(words.rows).texts(),
        track.speaker,
        first,
        "included",
    )
    if options.tokens and len(transcript.tokens):
        title = name("tokens") + ("" if transcript.has_own_tokens else f" as {transcript.tokenizer} would cut them")
        yield OutTier(title, *_tokens(transcript, words, resolution), track.speaker, first + 1, "included")
    if options.confidence:
        texts = ["" if np.isnan(value) else f"{value:.2f}" for value in transcript.certainty[words.rows].tolist()]
        yield OutTier(name("confidence"), words.start, words.end, texts, track.speaker, first + 1, "associated")


def _added_tiers(added: Additions, track: SpeakerTrack, options: ExportOptions, parent: int) -> Iterator[OutTier]:
    segments = track.segments
    for name, texts in [
        (options.tier_name("original"), added.original),
        *added.notes.items(),
        ("status", added.status),
    ]:
        if texts is not None:
            title = " - ".join(filter(None, [_owner(track), name]))
            own = [texts[row] for row in segments.rows.tolist()]
            yield OutTier(title, segments.start, segments.end, own, track.speaker, parent, "associated")


def _tokens(transcript: Transcript, words: RepairedRows, resolution: int) -> tuple[Times, Times, list[str]]:
    """Each word is shared among its tokens. In a word too short for that, they stand together."""
    tokens = transcript.tokens
    owned: dict[int, list[int]] = {}
    for row in np.flatnonzero((tokens.word != NO_ROW) & np.isin(tokens.word, words.rows)).tolist():
        owned.setdefault(int(tokens.word[row]), []).append(row)
    own_start = rounded(tokens.start, resolution).tolist()
    items: list[tuple[int, int, str]] = []
    for start, end, word in words.items():
        texts = [tokens.text(row) for row in owned.get(word, ())]
        if end - start < len(texts) * MILLISECOND:
            texts = [" ".join(texts)]
        edges = [start]
        for at in range(1, len(texts)):
            edges.append(
                min(max(own_start[owned[word][at]], edges[-1] + MILLISECOND), end - (len(texts) - at) * MILLISECOND)
            )
        items += zip(edges, [*edges[1:], end], texts, strict=False)
    return (
        np.array([each[0] for each in items], np.int64),
        np.array([each[1] for each in items], np.int64),
        [each[2] for each in items],
    )


def own_tier(tier: NamedTier, resolution: int, repairs: list[str]) -> Iterator[OutTier]:
    start = rounded(tier.start, resolution)
    end = np.maximum(rounded(tier.end, resolution), start + MILLISECOND * tier.points)
    if tier.points:
        repairs.append(f"“{tier.name}” is a tier of points. Each was given a length of 1 ms.")
    if guessed := int((tier.timing == Timing.ESTIMATED).sum()):
        repairs.append(
            f"In “{tier.name}”, {counted(guessed, 'annotation')} had no times in the file, and got estimated ones."
        )
    rows = np.argsort(start, kind="stable")
    for number, lane in enumerate(split_overlaps(rows, start, end) or [rows]):
        run = RepairedRows(lane, *in_sequence(start[lane], end[lane])) if len(lane) else RepairedRows(lane, start, end)
        repairs += [] if tier.points else changes(tier, run, f"In “{tier.name}”,", resolution)
        name = f"{tier.name} overlap {number}" if number else tier.name
        repairs += [f"{counted(len(lane), 'annotation')} overlapped others, and went to the tier “{name}”."] * bool(
            number
        )
        yield OutTier(name, run.start, run.end, tier.take(lane).texts(), tier.speaker)


def with_distinct_names(tiers: list[OutTier], repairs: list[str]) -> list[OutTier]:
    taken = {tier.name for tier in tiers}
    seen = Counter[str]()
    named = []
    for tier in tiers:
        name = tier.name
        seen[name] += 1
        if seen[name] > 1 or not name.strip():
            stem = name.strip() or "tier"
            name = next(each for number in range(2, len(tiers) + 3) if (each := f"{stem} {number}") not in taken)
            taken.add(name)
            repairs.append(f"ELAN needs a different name for each tier, so “{tier.name}” became “{name}”.")
        named.append(tier._replace(name=name))
    return named

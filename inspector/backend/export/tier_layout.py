"""The tiers of a TextGrid or EAF, before either format's syntax."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from inspector.backend.export.in_place.corrections import planned_tiers
from inspector.backend.export.in_place.outside import as_planned, outside_tiers
from inspector.backend.export.in_place.plan import PlannedTier
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.repair import (
    MILLISECOND,
    RepairedRows,
    SpeakerTrack,
    changes,
    in_sequence,
    overlap_messages,
    repair,
    rounded,
    split_overlaps,
)
from inspector.backend.export.review_tiers import Additions, additions
from inspector.backend.text.wording import counted, listed
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tier_links import TierLinks
from inspector.backend.transcript.tier_names import MODEL_PROBABILITY, STATUS, role_in
from inspector.backend.transcript.tiers import NO_ROW, Floats, NamedTier, TierInfo, Times, Timing


class OutTier(NamedTuple):
    """A tier whose items have a length and follow one another, ready to be written."""

    info: TierInfo
    start: Times
    end: Times
    texts: list[str]
    points: bool = False  # each is at its start

    @property
    def name(self) -> str:
        return self.info.name


def lay_out(transcript: Transcript, options: ExportOptions, resolution: int, repairs: list[str]) -> list[OutTier]:
    """The tiers of a file that is written afresh: all of the source's, or else the speech, notes and marks."""
    if transcript.tiers and not options.chooses_tiers and not _has_only_segments_to_time(transcript.original):
        return _converted(transcript, resolution, repairs)
    if transcript.tiers and (lost := _not_laid_out(transcript.original, options)):
        repairs.append(f"These tiers of the file were left out: {listed(lost, 12)}.")
    added = Additions({}) if options.preset else additions(transcript, options, repairs)
    tracks = repair(transcript, resolution, repairs) or [SpeakerTrack.empty()]
    repairs += overlap_messages(tracks)
    tiers: list[OutTier] = []
    for track in tracks:
        name = partial(options.full_tier_name, owner=track.owner, is_only_owner=len(tracks) == 1)
        speech = list(_speech_tiers(transcript, track, options, name, resolution))
        tiers += speech
        tiers += _added_tiers(added, track, name, parent=speech[0].name)
    if added.deleted:
        tiers += own_tier(added.deleted, resolution, [])
    for outside in () if options.preset else outside_tiers(transcript):
        tiers += _written(as_planned(outside, resolution), resolution, repairs)
    if options.tokens and not len(transcript.tokens):
        repairs.append("The file has no tokens, so there is no tier of them. Give it a tokenizer to have one.")
    return tiers


def _has_only_segments_to_time(source: Transcript) -> bool:
    """Whether a source is untimed and its segments carry its notes, so that its tiers would add nothing but clashes."""
    return not source.is_timed and source.source_document is None


def _converted(transcript: Transcript, resolution: int, repairs: list[str]) -> list[OutTier]:
    """All of a source's tiers with the corrections in them, for writing in another format than its own."""
    tiers: list[OutTier] = []
    for planned in planned_tiers(transcript, resolution, repairs):
        tiers += _written(planned, resolution, repairs)
    return tiers


def _written(planned: PlannedTier, resolution: int, repairs: list[str]) -> list[OutTier]:
    tier = planned.as_named_tier()
    if planned.points:
        return [OutTier(tier.info, tier.start, tier.end, tier.texts(), points=True)]
    return list(own_tier(tier, resolution, repairs))


def _not_laid_out(source: Transcript, options: ExportOptions) -> list[str]:
    """The names of a source's tiers that are neither speech nor notes that will be written."""
    notes = [] if options.preset else TierLinks(source).note_tiers
    written = {note.place for note in notes if source.remarks}
    if _has_only_segments_to_time(source) and not options.preset:
        roles = [role_in(tier.name, tier.speaker or "") for tier in source.tiers]
        written |= {place for place, role in enumerate(roles) if role in source.note_tiers}
    return [f"“{tier.name}”" for place, tier in enumerate(source.tiers) if not tier.is_speech and place not in written]


def _speech_tiers(
    transcript: Transcript, track: SpeakerTrack, options: ExportOptions, name: Callable[[str], str], resolution: int
) -> Iterator[OutTier]:
    """A track's utterances, and then those of its words, tokens and confidence that were asked for."""
    speaker = track.speaker
    segments = track.segments
    words = track.words
    # The aligner reads every tier as a speaker, and takes the tier's name for the speaker's.
    title = track.owner if options.preset and track.owner else name("utterances")
    texts = transcript.segments.take(segments.rows).texts()
    yield OutTier(TierInfo(title, speaker), segments.start, segments.end, texts)
    if options.preset or not (options.words or options.tokens or options.confidence):
        return
    texts = transcript.words.take(words.rows).texts()
    yield OutTier(TierInfo(name("words"), speaker, title, "included"), words.start, words.end, texts)
    if options.tokens and len(transcript.tokens):
        title = name("tokens")
        if not transcript.has_own_tokens:
            title += f" as {transcript.tokenizer} would cut them"
        yield OutTier(TierInfo(title, speaker, name("words"), "included"), *_tokens(transcript, words, resolution))
    for role, scores in _word_scores(transcript).items() if options.confidence else ():
        texts = ["" if np.isnan(value) else f"{value:.2f}" for value in scores[words.rows].tolist()]
        yield OutTier(TierInfo(name(role), speaker, name("words"), "associated"), words.start, words.end, texts)


def _word_scores(transcript: Transcript) -> dict[str, Floats]:
    """The recogniser's scores and a local model's, by the role of their tier. There is always at least one."""
    scores = {"confidence": transcript.certainty, MODEL_PROBABILITY: transcript.model_probability}
    known = {role: each for role, each in scores.items() if not np.isnan(each).all()}
    return known or {"confidence": transcript.certainty}


def _added_tiers(added: Additions, track: SpeakerTrack, name: Callable[[str], str], parent: str) -> Iterator[OutTier]:
    segments = track.segments
    columns = [("original", added.original), *added.notes.items(), (STATUS, added.status)]
    for role, texts in columns:
        if texts is not None:
            info = TierInfo(name(role), track.speaker, parent, "associated")
            yield OutTier(info, segments.start, segments.end, [texts[row] for row in segments.rows.tolist()])


def _tokens(transcript: Transcript, words: RepairedRows, resolution: int) -> tuple[Times, Times, list[str]]:
    """The times and texts of the tokens, which share their word's time. In too short a word they stand together."""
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
            earliest = edges[-1] + MILLISECOND
            latest = end - (len(texts) - at) * MILLISECOND
            edges.append(min(max(own_start[owned[word][at]], earliest), latest))
        items += zip(edges, [*edges[1:], end], texts, strict=False)
    return (
        np.array([each[0] for each in items], np.int64),
        np.array([each[1] for each in items], np.int64),
        [each[2] for each in items],
    )


def own_tier(tier: NamedTier, resolution: int, repairs: list[str]) -> Iterator[OutTier]:
    """One of a source's own tiers with its times repaired, and further tiers for the items that overlap."""
    start = rounded(tier.start, resolution)
    end = np.maximum(rounded(tier.end, resolution), start)
    if tier.points:
        end = np.maximum(end, start + MILLISECOND)
        repairs.append(f"“{tier.name}” is a tier of points. Each was given a length of 1 ms.")
    guessed = int((tier.timing == Timing.ESTIMATED).sum())
    if guessed and tier.info.relation != "associated":  # those have their parents' very times
        repairs.append(
            f"In “{tier.name}”, {counted(guessed, 'annotation')} had no times in the file, and got estimated ones."
        )
    if not len(tier):
        yield OutTier(tier.info, start, end, [])
    for number, lane in enumerate(split_overlaps(np.argsort(start, kind="stable"), start, end)):
        run = RepairedRows(lane, *in_sequence(start[lane], end[lane]))
        if not tier.points:
            repairs += changes(tier, run, f"In “{tier.name}”,", resolution)
        info = tier.info
        if number:
            info = TierInfo(f"{tier.name} overlap {number}", tier.speaker)
            repairs.append(f"{counted(len(lane), 'annotation')} overlapped others, and went to the tier “{info.name}”.")
        yield OutTier(info, run.start, run.end, tier.take(lane).texts())


def with_distinct_names(tiers: list[OutTier], repairs: list[str]) -> list[OutTier]:
    """The tiers, with a number after each name that is empty or was used before."""
    taken = {tier.name for tier in tiers}
    seen = Counter[str]()
    latest: dict[str | None, str] = {}  # what the last tier of each name is now called
    named = []
    for tier in tiers:
        name = tier.name
        seen[name] += 1
        if seen[name] > 1 or not name.strip():
            numbered = (f"{tier.name.strip() or 'tier'} {number}" for number in range(2, len(tiers) + 3))
            name = next(each for each in numbered if each not in taken)
            taken.add(name)
            repairs.append(f"ELAN needs a different name for each tier, so “{tier.name}” became “{name}”.")
        named.append(tier._replace(info=tier.info._replace(name=name, parent=latest.get(tier.info.parent))))
        latest[tier.name] = name
    return named

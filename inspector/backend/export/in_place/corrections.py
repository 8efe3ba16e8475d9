"""Which way the corrections go into a file's tiers: the first of these that loses nothing.

1. Only texts, notes and marks have changed. They go into the annotations that they came from.
2. The file is one of our exports. Its speech tiers are brought up to date, whatever has changed.
3. The file's annotations are moved, cut, joined and retyped, with all that depends on them.
4. The speech goes to new tiers beside the file's own, and the tiers of notes follow it.
"""

import numpy as np

from inspector.backend.export.in_place.notes import NotePlanner
from inspector.backend.export.in_place.outside import with_outside_tiers
from inspector.backend.export.in_place.plan import DoesNotFitError, Plan, PlannedTier
from inspector.backend.export.in_place.speech import SpeechPlanner
from inspector.backend.export.in_place.timed_words import add_timed_words
from inspector.backend.export.repair import SpeakerTrack, overlap_messages, repair
from inspector.backend.text.wording import counted, listed
from inspector.backend.transcript.build.byte_alignment import without_markers
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.pause_labels import is_pause
from inspector.backend.transcript.tier_links import TierLinks, has_distinct_times
from inspector.backend.transcript.tier_names import is_words, speech_name
from inspector.backend.transcript.tiers import Timing


def planned_tiers(transcript: Transcript, resolution: int, repairs: list[str]) -> list[PlannedTier]:
    """The tiers of a transcript's source with the corrections in them. What was done is added to `repairs`."""
    return with_outside_tiers(_corrected_tiers(transcript, resolution, repairs), transcript, resolution, repairs)


def _corrected_tiers(transcript: Transcript, resolution: int, repairs: list[str]) -> list[PlannedTier]:
    from inspector.backend.export.in_place.stale import stale_messages

    source = transcript.original
    if not transcript.is_touched and source.source_document is not None:
        return Plan(source.tiers).tiers
    links = TierLinks(source)
    try:
        plan = _retyped(transcript, links) or _rewritten(transcript, links, resolution)
        plan = plan or _in_own_tiers(transcript, links, resolution)
        plan.messages += stale_messages(plan, transcript, links)
        add_timed_words(plan, transcript, links, resolution)
    except DoesNotFitError as reason:
        plan = _beside(transcript, links, repair(transcript, resolution, repairs), str(reason))
    repairs += plan.messages
    return plan.tiers


def _retyped(transcript: Transcript, links: TierLinks) -> Plan | None:
    source = transcript.original
    if not _keeps_segments(transcript) or _has_drifted(source, links):
        return None
    is_only_words = bool(links.word_tiers) and not links.homes
    if len(links.homes) < len(source.segments) and not is_only_words:
        return None
    if links.word_tiers and _is_our_export(source) and transcript.segments.texts() != source.segments.texts():
        return None
    plan = Plan(source.tiers)
    speeches = SpeechPlanner(plan, transcript, links).retype()
    if speeches is None:
        return None
    NotePlanner(plan, transcript, links, speeches).write(segments_moved=False)
    # A new note finds its annotation by its times.
    if plan.new_notes and not all(has_distinct_times(source.tiers[place]) for place in links.segments_in):
        return None
    _summarise(plan, links)
    return plan


def _rewritten(transcript: Transcript, links: TierLinks, resolution: int) -> Plan | None:
    source = transcript.original
    if not _is_our_export(source):
        return None
    plan = Plan(source.tiers)
    tracks = repair(transcript, resolution, plan.messages)
    speeches = SpeechPlanner(plan, transcript, links).rewrite(tracks, resolution)
    NotePlanner(plan, transcript, links, speeches).write(segments_moved=True)
    if plan.loses_text or plan.strands_annotations():
        return None
    is_new = [speech.follows is None for speech in speeches]
    plan.messages += overlap_messages(track for track, new in zip(tracks, is_new, strict=False) if new)
    _summarise(plan, links)
    return plan


def _in_own_tiers(transcript: Transcript, links: TierLinks, resolution: int) -> Plan:
    from inspector.backend.export.in_place.own_tiers import OwnTierPlanner

    source = transcript.original
    if _has_drifted(source, links):
        raise DoesNotFitError("the segments were corrected apart from them before")
    plan = Plan(source.tiers)
    speeches = OwnTierPlanner(plan, transcript, links, resolution).write()
    NotePlanner(plan, transcript, links, speeches).write(segments_moved=True)
    if plan.loses_text:
        raise DoesNotFitError("a note that belongs to no segment would be lost")
    _summarise(plan, links)
    return plan


def _beside(transcript: Transcript, links: TierLinks, tracks: list[SpeakerTrack], reason: str) -> Plan:
    plan = Plan(transcript.original.tiers)
    speeches = SpeechPlanner(plan, transcript, links).add_beside(tracks or [SpeakerTrack.empty()])
    notes = NotePlanner(plan, transcript, links, speeches)
    notes.move_to_new_speech()
    notes.write(segments_moved=True)
    names = _names([*(speech.tier for speech in speeches), *plan.new_speech, *plan.new_notes])
    plan.messages[:0] = [
        *overlap_messages(tracks),
        f"The corrections are in new tiers, {names}. The file's own speech tiers keep the text as it was, because "
        f"{reason}.",
    ]
    if changed := [tier for tier in plan.own if tier.source and tier.count_changes()]:
        plan.messages.append(_corrected_in(changed))
    return plan


def _keeps_segments(transcript: Transcript) -> bool:
    """Whether the segments are the source's, with the same times and speakers, and no word was timed anew."""
    source = transcript.original
    return (
        np.array_equal(source.segments.row_id, transcript.segments.row_id)
        and np.array_equal(source.segments.start, transcript.segments.start)
        and np.array_equal(source.segments.end, transcript.segments.end)
        and all(transcript.speaker(row) == source.speaker(row) for row in range(len(source.segments)))
        and not (transcript.words.timing == Timing.EDITED).any()
    )


def _has_drifted(source: Transcript, links: TierLinks) -> bool:
    """Whether the tiers say something else than the segments. Our JSON has corrections only in the latter."""
    if source.source_document is not None:
        return False
    if not links.homes:
        written = [text for tier in source.tiers if tier.is_speech for text in tier.texts()]
        return _parts(written) != _parts(source.words.texts())
    utterances = [tier for place, tier in enumerate(source.tiers) if tier.is_speech and place not in links.word_tiers]
    written = [text for tier in utterances for text in tier.texts()]
    at_home = all(
        source.tiers[place].text(row).split() == source.segments.text(segment).split()
        for segment, (place, row) in links.homes.items()
    )
    return not at_home or _parts(written) != _parts(source.segments.texts())


def _parts(texts: list[str]) -> list[str]:
    return sorted(without_markers(" ".join(text for text in texts if not is_pause(text))).split())


def _is_our_export(source: Transcript) -> bool:
    """Whether all the speech is in tiers of utterances, with or without words, that are laid out as we do."""
    roles: dict[str, set[str]] = {}
    for tier in source.tiers:
        if not tier.is_speech:
            continue
        name = speech_name(tier.name)
        if name is None or tier.info.relation not in ("root", "included") or not has_distinct_times(tier):
            return False
        if name.role == "utterances" and tier.info.relation != "root":
            return False
        roles.setdefault(name.owner, set()).add(name.role)
    return bool(roles) and all("utterances" in each for each in roles.values())


def _summarise(plan: Plan, links: TierLinks) -> None:
    filled = [tier for tier in plan.own if _only_gains_words(tier)]
    if changed := [tier for tier in plan.own if tier.count_changes() and tier not in filled]:
        message = _corrected_in(changed)
        known = {note.place for note in links.note_tiers}
        others = [tier for tier in plan.own if tier.place not in known and tier.source and not tier.source.is_speech]
        others = [tier for tier in others if tier not in changed]
        if others and any(tier.place not in known for tier in changed):
            message += f" Nothing was changed in {_names(others)}."
        plan.messages.append(message)
    if filled:
        words = counted(sum(tier.count_changes() for tier in filled), "word")
        plan.messages.append(f"{words} added to {_names(filled)}, where there were none.")
    if new := [*plan.new_speech, *plan.new_copies, *plan.new_notes]:
        plan.messages.append(f"{counted(len(new), 'tier')} added: {_names(new)}.")


def _only_gains_words(tier: PlannedTier) -> bool:
    """As when some utterances had no timed words in the source. Nobody has corrected those."""
    return is_words(tier.name) and set(tier.items or ()) > set(tier.source_items())


def _corrected_in(tiers: list[PlannedTier]) -> str:
    return f"{counted(sum(tier.count_changes() for tier in tiers), 'annotation')} corrected in {_names(tiers)}."


def _names(tiers: list[PlannedTier]) -> str:
    return listed(f"“{tier.name}”" for tier in dict.fromkeys(tiers))

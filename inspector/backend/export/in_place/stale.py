"""What the corrections have left out of date, such as the glosses of a sentence that was retyped."""

from inspector.backend.export.in_place.branches import at_time
from inspector.backend.export.in_place.heirs import heirs_of
from inspector.backend.export.in_place.plan import Plan, PlannedTier, Stretches
from inspector.backend.formats.exchange.tier_kinds import Kind, named_kind
from inspector.backend.text.wording import listed, shortened
from inspector.backend.transcript import tier_names
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tier_links import TierLinks


def stale_messages(plan: Plan, transcript: Transcript, links: TierLinks) -> list[str]:
    """A sentence for each segment that was reworded or deleted, and has an analysis which the user did not see."""
    source = transcript.original
    reworded = _reworded(transcript)
    spans = source.segments.spans()
    found = []
    for place, segments in links.segments_in.items():
        changed = [segment for segment in segments if segment in reworded]
        tiers = _analyses(plan, links, place, source.speaker(segments[0])) if changed else []
        filled = {tier: Stretches(item.span for item in tier.source_items() if item.text.strip()) for tier in tiers}
        for segment in changed:
            if names := [f"“{tier.name}”" for tier in tiers if filled[tier].overlap(spans[segment])]:
                what = f"“{shortened(source.segments.text(segment))}” at {at_time(spans[segment][0])}"
                sentence = f"{what} was {reworded[segment]}. Kept, and perhaps out of date: {listed(names, 8)}."
                found.append((segment, sentence))
    return [sentence for _, sentence in sorted(found)]


def _reworded(transcript: Transcript) -> dict[int, str]:
    """What happened to each of the source's segments whose words are not all there as they were."""
    source = transcript.original
    found = {}
    for segment, rows in enumerate(heirs_of(transcript)):
        before = source.segments.text(segment)
        now = " ".join(map(transcript.segments.text, rows))
        if not rows:
            found[segment] = "deleted"
        elif now != before:
            has_typed = any(transcript.words.row_id[word] < 0 for row in rows for word in transcript.words_of(row))
            if has_typed or letters(before) not in letters(now):
                found[segment] = "retyped"
    return found


def _analyses(plan: Plan, links: TierLinks, place: int, speaker: str | None) -> list[PlannedTier]:
    """The tiers about a speech tier's words: its relatives, and independent ones of words, sounds or glosses."""
    by_name = {tier.name: tier for tier in plan.own}
    above = [plan.own[place]]
    while (parent := by_name.get(above[-1].info.parent or "")) and parent not in above:
        above.append(parent)
    found = [tier for tier in plan.descendants(above[-1]) if tier not in above]
    for tier in plan.own:
        is_theirs = len(links.segments_in) == 1 or bool(
            speaker and (speaker in tier.name or speaker == tier.info.speaker)
        )
        if tier.info.parent is None and is_theirs and named_kind(tier.name) in (Kind.WORDS, Kind.SOUNDS, Kind.GLOSSES):
            found.append(tier)
    notes = {note.place for note in links.note_tiers}
    return [
        tier
        for tier in found
        if tier.source is not None
        and not tier.source.is_speech
        and tier.place not in notes
        and not tier_names.is_about_words(tier.name.rpartition(" - ")[2])
    ]

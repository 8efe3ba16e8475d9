"""A tier for words that were timed from the sound, in a file that has only utterances."""

import numpy as np

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.text import is_spread
from inspector.backend.export.in_place.plan import Annotation, Plan
from inspector.backend.export.repair import repair
from inspector.backend.transcript import tier_names
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tier_links import TierLinks
from inspector.backend.transcript.tiers import NO_ROW, TierInfo, Timing

_WITH_OWN_TIMES = ("root", "included")  # in a subdivision, a boundary that is only estimated stays unaligned


def add_timed_words(plan: Plan, transcript: Transcript, links: TierLinks, resolution: int) -> None:
    """Add a tier of words for each speaker whose word times would otherwise be lost."""
    tiers = transcript.original.tiers
    have_tier = {name for name, at in links.words_by_speaker().items() if tiers[at].info.relation in _WITH_OWN_TIMES}
    if not (lacking := _timed_speakers(transcript) - have_tier):
        return
    # Beside tiers with other names, one called `words` would be read as the speech in their place.
    is_ours = all(tier_names.speech_name(tier.name) for tier in tiers if tier.is_speech) and not links.word_tiers
    role = "words" if is_ours else tier_names.WORD_TIMES
    filled = {tier.name for tier in plan.tiers if tier.items}
    for track in repair(transcript, resolution, []):
        name = tier_names.tier_name(track.owner, role)
        if track.speaker in lacking and tier_names.tier_name(track.owner, "words") not in filled:
            tier = plan.add(TierInfo(name, track.speaker))
            tier.put(Annotation((start, end), transcript.words.text(row)) for start, end, row in track.words.items())
            plan.messages.append(f"The words that were timed from the sound are in “{name}”.")


def _timed_speakers(transcript: Transcript) -> set[str | None]:
    """Those with a segment whose estimates have moved, and are now more than shares of its length."""
    if not isinstance(transcript, Corrected):
        return set()
    words = transcript.words
    rows = np.flatnonzero((words.row_id != NO_ROW) & (words.timing == Timing.ESTIMATED))
    before = transcript.source.words.take(words.row_id[rows])
    has_moved = (before.start != words.start[rows]) & (before.end != words.end[rows])
    segments = np.unique(words.segment[rows[has_moved & (before.timing == Timing.ESTIMATED)]]).tolist()
    return {transcript.speaker(row) for row in segments if not is_spread(transcript.full_entry(row))}

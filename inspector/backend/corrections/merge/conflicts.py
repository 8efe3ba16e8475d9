"""Making conflicts, and keeping a list of them tidy."""

from collections.abc import Sequence

from inspector.backend.corrections.entries import Conflict, ConflictKind, Entry
from inspector.backend.corrections.merge.passages import Passage
from inspector.backend.text.wording import clock
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.tiers import SECOND


def conflict_between(kind: ConflictKind, tier: str | None, mine: list[Passage], theirs: list[Passage]) -> Conflict:
    """The conflict between some segments as they stay, and as they would be with the other side kept."""
    my_segments = tuple(each.entry for each in mine)
    their_segments = tuple(each.entry for each in theirs)
    entries = my_segments + their_segments
    slots = [each.slot for each in (*mine, *theirs) if each.slot is not None]
    return Conflict(
        start_us=min(entry.start_us for entry in entries),
        end_us=max(entry.end_us for entry in entries),
        mine=shown(kind, tier, my_segments),
        theirs=shown(kind, tier, their_segments),
        tier=tier,
        speaker=entries[0].speaker,
        recording=entries[0].recording,
        author=next((entry.author for entry in their_segments if entry.author), None),
        kind=kind,
        slots=(min(slots), max(slots)) if slots else None,
        my_segments=my_segments,
        their_segments=their_segments,
    )


def shown(kind: ConflictKind, tier: str | None, entries: Sequence[Entry]) -> str:
    """One side of a conflict, as a person reads it."""
    if tier is not None:
        return join_words(entry.note(tier) for entry in entries)
    if kind == "text" or not entries:
        return join_words(entry.text for entry in entries)
    if kind == "times":
        return f"{clock(entries[0].start_us / SECOND, 3)}–{clock(entries[-1].end_us / SECOND, 3)}"
    return (entries[0].speaker if kind == "speaker" else entries[0].status) or ""


def with_new(standing: Sequence[Conflict], found: Sequence[Conflict], withdrawn: set[str]) -> tuple[Conflict, ...]:
    """All conflicts in the order of the transcript, each of them once.

    `withdrawn` are texts that the other side has since retyped. A conflict over one gives way to a new one there.
    """
    if not found:
        return tuple(standing)
    places = {each.slots for each in found if each.kind == "text"}
    kept = (
        each for each in standing if not (each.kind == "text" and each.slots in places and each.theirs in withdrawn)
    )
    unique = {(each.kind, each.tier, each.slots, each.start_us, each.theirs): each for each in (*kept, *found)}
    return tuple(sorted(unique.values(), key=lambda each: (each.slots or (0, 0), each.start_us)))

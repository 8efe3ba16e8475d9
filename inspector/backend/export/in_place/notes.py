"""The notes and marks, planned into the source's own tiers of them, and into new ones only where it has none."""

from inspector.backend.export.in_place.plan import Annotation, Plan, PlannedTier, Stretches
from inspector.backend.export.in_place.speech import Placed, Speech
from inspector.backend.export.review_tiers import note_columns
from inspector.backend.transcript import tier_names
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tier_links import TierLinks
from inspector.backend.transcript.tier_names import STATUS
from inspector.backend.transcript.tiers import TierInfo


class NotePlanner:
    """Puts one transcript's notes and marks into a plan whose speech is planned already."""

    def __init__(self, plan: Plan, transcript: Transcript, links: TierLinks, speeches: list[Speech]) -> None:
        self._plan = plan
        self._transcript = transcript
        self._source = transcript.original
        self._speeches = speeches
        self._links = links
        self._notes = {plan.own[note.place]: note for note in links.note_tiers}  # those that are written to

    def move_to_new_speech(self) -> None:
        """Hang the source's tiers of notes under the new speech tiers, where nothing is lost by that."""
        successors = {speech.follows: speech for speech in self._speeches if speech.follows is not None}
        staying = [
            tier
            for tier, note in self._notes.items()
            if not self._can_move(tier) or (note.speech is not None and note.speech not in successors)
        ]
        for tier in staying:
            del self._notes[tier]
            if tier.info.relation == "root":
                self._plan.supersede(tier)
        moving = {tier.name for tier in self._notes}
        for tier, note in self._notes.items():
            if note.speech is None:
                continue
            speech = successors[note.speech]
            if tier.info.relation == "associated" and tier.info.parent not in moving:
                tier.info = tier.info._replace(parent=speech.tier.name)
                tier.has_new_parent = True
                self._plan.messages.append(f"“{tier.name}” now depends on “{speech.tier.name}”.")

    def write(self, segments_moved: bool) -> None:
        """Give every tier of notes and marks its items."""
        columns = note_texts(self._transcript, self._plan.messages)
        rows = range(len(self._transcript.segments))
        for note in self._notes.values():
            columns.setdefault(note.name, [""] * len(rows))
        homes = {(note.name, note.speech): tier for tier, note in self._notes.items()}
        for name, texts in columns.items():
            shared = homes.get((name, None))
            sharing: list[Placed] = []
            for speech in self._speeches:
                if name in speech.has_notes:
                    continue
                if speech.follows is not None and (tier := homes.get((name, speech.follows))):
                    self._fill(tier, speech.segments, texts, segments_moved)
                elif shared and _have_room(sharing, speech.segments, texts):
                    sharing += speech.segments
                else:
                    self._add(name, speech, texts)
            if shared:
                self._fill(shared, sharing, texts, segments_moved)

    def _can_move(self, tier: PlannedTier) -> bool:
        """Whether all its texts, and all that depends on it, are notes that the transcript holds."""
        note = self._notes.get(tier)
        if note is None:
            return False
        held = set(note.rows.values()) if was_read(self._source, note.name) else set()
        is_held = all(item.was in held or not item.text.strip() for item in tier.source_items())
        return is_held and all(map(self._can_move, self._plan.children(tier)))

    def _fill(self, tier: PlannedTier, segments: list[Placed], texts: list[str], segments_moved: bool) -> None:
        note = self._notes[tier]
        is_shown = was_read(self._source, note.name)
        before = tier.source_items()
        items = []
        for each in segments:
            was = None if each.continues is None else note.rows.get(each.continues)
            text = texts[each.row]
            if was is not None and (before[was].text.strip() == text or not (text or is_shown)):
                text = before[was].text
            # An emptied annotation stays in ELAN, since others may depend on it.
            if text or (was is not None and tier.info.relation == "associated"):
                items.append(Annotation(each.span, text, was))

        kept = {item.was for item in items}
        linked = set(note.rows.values())
        spoken = Stretches(each.span for each in segments)
        for item in before:
            if item.was in kept or (item.was in linked and is_shown):
                continue
            in_the_way = item.was in linked or (spoken.overlap(item.span) and tier.info.relation == "root")
            in_the_way = in_the_way or (segments_moved and spoken.overlap(item.span))
            if not in_the_way and not self._hangs_anew(tier):
                items.append(item)
            elif item.text.strip():
                self._plan.loses_text = True

        same_texts = {(item.was, item.text) for item in items} == {(item.was, item.text) for item in before}
        if segments_moved or not same_texts:
            tier.put(items)

    def _hangs_anew(self, tier: PlannedTier) -> bool:
        """Whether a tier, or one that it depends on, has moved to a new speech tier."""
        return any(each.has_new_parent for each in self._notes if self._notes[each].speech == self._notes[tier].speech)

    def _add(self, name: str, speech: Speech, texts: list[str]) -> None:
        items = [Annotation(each.span, texts[each.row]) for each in speech.segments if texts[each.row]]
        is_users_own = name != STATUS and name not in self._source.source_note_tiers
        if items or (is_users_own and speech.segments and name in self._transcript.note_tiers):
            self._plan.add(self._new_tier(name, speech)).put(items)

    def _new_tier(self, role: str, speech: Speech) -> TierInfo:
        """A tier of notes for a speech tier. It cannot depend on one of words, whose items are not the segments."""
        name = name_beside(speech.tier.name, speech.speaker, role)
        if self._links.word_tiers.isdisjoint([speech.tier.place, speech.tier.like]):
            return TierInfo(name, speech.speaker, speech.tier.name, "associated")
        return TierInfo(name, speech.speaker)


def note_texts(transcript: Transcript, repairs: list[str]) -> dict[str, list[str]]:
    """Every segment's text on each tier of notes, and on that of the marks."""
    marks: list[str] = [transcript.status(row) or "" for row in range(len(transcript.segments))]
    return note_columns(transcript, repairs) | {STATUS: marks}


def was_read(source: Transcript, name: str) -> bool:
    """Whether the user was shown a tier's texts. A review file of version 1 has the tier, but not as notes."""
    if name == STATUS:
        return any(remark.status for remark in source.remarks.values())
    return name in source.source_note_tiers


def _have_room(placed: list[Placed], more: list[Placed], texts: list[str]) -> bool:
    """Whether more segments' notes fit on a tier that several speakers share."""
    taken = Stretches(each.span for each in placed if texts[each.row])
    return not any(taken.overlap(each.span) for each in more if texts[each.row])


def name_beside(name: str, speaker: str | None, role: str) -> str:
    """The name for a speech tier's tier of notes, made in the same manner as its own."""
    if ours := tier_names.speech_name(name):
        return tier_names.tier_name(ours.owner, role)
    if "@" in name:
        return f"{role}@{name.partition('@')[2]}"
    return tier_names.tier_name(speaker or "", role)

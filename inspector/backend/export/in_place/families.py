"""The tiers that belong to one speaker, and their counterparts for another."""

import re
from dataclasses import dataclass, field

from inspector.backend.export.in_place.branches import Branch
from inspector.backend.export.in_place.plan import DoesNotFitError, Plan, PlannedTier
from inspector.backend.transcript import tier_names
from inspector.backend.transcript.tier_links import TierLinks

_NOBODY = "unknown"  # stands for the speaker in the names of tiers whose segments have none


@dataclass(eq=False)
class Family:
    """One speaker's tiers, such as `ref@A` with `tx@A`, `ft@A` and the words and glosses below."""

    speaker: str | None
    spine: list[PlannedTier]  # those with one annotation for each segment, from the top down; none for bare words
    text: PlannedTier | None  # the last of the spine, if it holds the segments' texts
    words: PlannedTier | None  # the tier of words, if it is read as speech
    place: int | None = None  # of the source's speech tier
    notes: dict[str, PlannedTier] = field(default_factory=dict)  # those that are tied to the spine, by their name

    @property
    def speech(self) -> PlannedTier:
        """The tier that the speech is read from."""
        tier = self.text or self.words
        assert tier
        return tier


class Families:
    """All the speakers' tiers in a plan. Those that a new speaker needs are made like another's."""

    def __init__(self, plan: Plan, has_participants: bool) -> None:
        self.all: list[Family] = []
        self._plan = plan
        self._has_participants = has_participants  # a TextGrid can name a speaker only in a tier's name
        self._counterparts: dict[tuple[PlannedTier, Family], PlannedTier] = {}
        self._owners: dict[PlannedTier, Family] = {}
        self._lineages: dict[PlannedTier, list[PlannedTier]] = {}

    def read(self, links: TierLinks, speakers: list[str | None]) -> None:
        """Find a family for each tier of speech. `speakers` has that of each of the source's segments."""
        own = self._plan.own
        free_words = set(links.word_tiers) - set(links.segments_in)
        by_speaker = links.words_by_speaker()
        places = sorted(links.segments_in, key=lambda place: place in links.word_tiers)
        for place in places:
            speaker = speakers[links.segments_in[place][0]]
            if place not in links.word_tiers:
                words = by_speaker.get(speaker)
                is_taken = words is not None and own[words] in self._owners
                family = Family(speaker, self.spine_to(own[place]), own[place], None, place)
                if words is not None and not is_taken:
                    family.words = own[words]
                    free_words.discard(words)
            elif own[place] in self._owners:  # some of its words lie outside the sentences
                continue
            else:
                frame = links.frame_of(place)
                family = Family(speaker, [] if frame is None else self.spine_to(own[frame]), None, own[place], place)
            notes = (note for note in links.note_tiers if note.speech == place)
            tied = (note for note in notes if own[note.place].info.relation == "associated")
            family.notes = {note.name: own[note.place] for note in tied}
            self.add(family)
        if free_words:
            raise DoesNotFitError(f"it is not clear whose words “{own[min(free_words)].name}” holds")

    def add(self, family: Family) -> None:
        """Take in a family, none of whose tiers may be another's."""
        for tier in self.tiers_of(family):
            if self._owners.setdefault(tier, family) is not family:
                raise DoesNotFitError(f"several tiers of speech depend on “{tier.name}”")
        self.all.append(family)

    def lineage(self, tier: PlannedTier) -> list[PlannedTier]:
        """The tiers from an independent one down to this one."""
        if tier not in self._lineages:
            by_name = {each.name: each for each in self._plan.tiers}
            found = [tier]
            while (name := found[0].info.parent) is not None:
                if name not in by_name or by_name[name] in found:
                    raise DoesNotFitError(f"the parent of “{found[0].name}” is missing or depends on it")
                found.insert(0, by_name[name])
            self._lineages[tier] = found
        return self._lineages[tier]

    def path(self, top: PlannedTier, tier: PlannedTier) -> list[PlannedTier]:
        """The tiers that lead from below one tier down to another."""
        lineage = self.lineage(tier)
        return lineage[lineage.index(top) + 1 :]

    def spine_to(self, tier: PlannedTier) -> list[PlannedTier]:
        """A tier, and above it those whose annotations have just the times of its own."""
        *above, last = self.lineage(tier)
        spine = [last]
        while above and (spine[0].info.relation == "associated" or _has_times_of(spine[0], above[-1])):
            spine.insert(0, above.pop())
        return spine

    def roots_of(self, family: Family) -> list[PlannedTier]:
        """The independent tiers that a family's speech hangs under."""
        return list(dict.fromkeys(self.lineage(tier)[0] for tier in (family.speech, family.words) if tier))

    def tiers_of(self, family: Family) -> list[PlannedTier]:
        """All of a family's tiers, each after its parent."""
        return [tier for root in self.roots_of(family) for tier in self._plan.descendants(root)]

    def copy(self, model: Family, speaker: str | None, overlap: int = 0) -> Family:
        """A family of new, empty tiers with the same types as another's."""
        owner = tier_names.owner_name(speaker if overlap else speaker or _NOBODY, overlap)
        if overlap and speaker == model.speaker and "@" in model.speech.name:
            owner = tier_names.owner_name(model.speech.name.partition("@")[2], overlap)
        made: dict[PlannedTier, PlannedTier] = {}
        for tier in self.tiers_of(model):
            parent = made[self.lineage(tier)[-2]] if tier.info.parent else None
            made[tier] = self._copy_tier(tier, _for_owner(tier.name, model.speaker, owner), speaker, parent)
        family = Family(
            speaker,
            spine=[made[tier] for tier in model.spine],
            text=model.text and made[model.text],
            words=model.words and made[model.words],
            notes={name: made[tier] for name, tier in model.notes.items()},
        )
        self._counterparts.update(((tier, family), twin) for tier, twin in made.items())
        self.add(family)
        return family

    def _copy_tier(self, model: PlannedTier, name: str, speaker: str | None, parent: PlannedTier | None) -> PlannedTier:
        info = model.info._replace(
            name=self._plan.free_name(name), speaker=speaker, parent=parent.name if parent else None
        )
        tier = PlannedTier(info, items=[], like=model.like if model.place is None else model.place)
        self._plan.new_copies.append(tier)
        return tier

    def rename(self, family: Family, speaker: str | None, also: list[PlannedTier]) -> None:
        """Give a family's tiers to another speaker. A code, such as the A of `tx@A`, stays if participants say who."""
        for tier in dict.fromkeys([*self.tiers_of(family), *also]):
            is_ours = tier_names.speech_name(tier.name) is not None
            if _names_speaker(tier.name, family.speaker) or is_ours or not self._has_participants:
                name = _for_owner(tier.name, family.speaker, speaker or _NOBODY)
                if name != tier.name:
                    self._plan.rename(tier, self._plan.free_name(name))
            tier.info = tier.info._replace(speaker=speaker)
        if self._has_participants:
            self._plan.messages.append(f"The participant of “{family.speech.name}” is now {speaker or 'nobody'}.")
        family.speaker = speaker

    def hand_over(self, branch: Branch, family: Family) -> None:
        """Move an annotation and all below it to a family's tiers, if it is on another's."""
        if self._owners[branch.tier] is not family:
            for each in list(branch.walk()):
                each.tier = self._counterpart(each.tier, family)
                each.below = {self._counterpart(tier, family): items for tier, items in each.below.items() if items}

    def _counterpart(self, tier: PlannedTier, family: Family) -> PlannedTier:
        if (tier, family) not in self._counterparts:
            self._counterparts[tier, family] = self._find_counterpart(tier, family)
        return self._counterparts[tier, family]

    def _find_counterpart(self, tier: PlannedTier, family: Family) -> PlannedTier:
        """The tier that has the same part in another family. One is added if there is none."""
        old = self._owners[tier]
        mine = self._frame_tiers(old)
        theirs = self._frame_tiers(family)
        if [each.info.relation for each in mine] != [each.info.relation for each in theirs]:
            raise DoesNotFitError(f"“{old.speech.name}” and “{family.speech.name}” are not built alike")
        if tier in mine:
            return theirs[mine.index(tier)]
        parent = self._counterpart(self.lineage(tier)[-2], family)
        note = next((name for name, each in old.notes.items() if each is tier), None)
        if note in family.notes and self.lineage(family.notes[note])[-2] is parent:
            return family.notes[note]
        role = _for_owner(tier.name, old.speaker, "")
        for child in self._plan.children(parent):
            is_alike = child.info.relation == tier.info.relation and child not in theirs
            if is_alike and _for_owner(child.name, family.speaker, "") == role:
                return child
        owner = family.speech.name.partition("@")[2] or family.speaker or ""
        made = self._copy_tier(tier, _for_owner(tier.name, old.speaker, owner), family.speech.info.speaker, parent)
        self._owners[made] = family
        if note:
            family.notes.setdefault(note, made)
        return made

    def _frame_tiers(self, family: Family) -> list[PlannedTier]:
        """The tiers that lead to a family's texts and words."""
        to_words = self.lineage(family.words) if family.words else []
        return list(dict.fromkeys([*self.lineage(family.speech), *to_words]))


def _has_times_of(child: PlannedTier, parent: PlannedTier) -> bool:
    return {item.span for item in child.source_items()} <= {item.span for item in parent.source_items()}


def _mention_of(speaker: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_]){re.escape(speaker)}(?![^\W_])")


def _names_speaker(name: str, speaker: str | None) -> bool:
    return speaker is not None and bool(_mention_of(speaker).search(name))


def _for_owner(name: str, speaker: str | None, owner: str) -> str:
    """A tier's name, which may give this speaker, as it would be for another owner or for none."""
    role, at_sign, _ = name.partition("@")
    if at_sign and role:
        return f"{role}@{owner}" if owner else role
    if ours := tier_names.speech_name(name):
        return tier_names.tier_name(owner, ours.role)
    if speaker and _names_speaker(name, speaker):
        return _mention_of(speaker).sub(lambda _: owner, name, count=1).strip(" -_") or "speech"
    return f"{name}@{owner}" if owner else name

"""A transcript in the tiers of a project's ELAN template."""

from inspector.backend.base.errors import InspectorError
from inspector.backend.export.in_place.branches import Branch, Forest
from inspector.backend.export.in_place.families import Families, Family
from inspector.backend.export.in_place.fitting import fit
from inspector.backend.export.in_place.notes import name_beside, note_texts
from inspector.backend.export.in_place.outside import with_outside_tiers
from inspector.backend.export.in_place.plan import DoesNotFitError, PlannedTier
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.project_eaf import ProjectEaf
from inspector.backend.export.repair import MILLISECOND, SpeakerTrack, overlap_messages, repair
from inspector.backend.export.review_tiers import additions
from inspector.backend.formats.exchange.tier_kinds import Kind, named_kind
from inspector.backend.text.wording import listed
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tier_names import speaker_splits
from inspector.backend.transcript.tiers import TierInfo


def filled_template(template: ProjectEaf, transcript: Transcript, options: ExportOptions) -> list[PlannedTier]:
    """The template's tiers with the speech, words and notes in them, and copies of them for further speakers."""
    name = template.path.name
    if any(tier.source for tier in template.plan.own):
        raise InspectorError(f"{name} holds annotations. In ELAN, choose Save as Template, or else add tiers to it.")
    try:
        _Filler(template, transcript, options).fill()
    except DoesNotFitError as reason:
        raise InspectorError(f"The transcript does not fit {name}, because {reason}.") from None
    return with_outside_tiers(template.plan.tiers, transcript, MILLISECOND, template.plan.messages)


class _Filler:
    def __init__(self, template: ProjectEaf, transcript: Transcript, options: ExportOptions) -> None:
        self._name = template.path.name
        self._plan = template.plan
        self._transcript = transcript
        self._options = options
        self._chosen = {role: name for role, name in options.tier_names if name != role}
        self._families = Families(self._plan, has_participants=True)
        self._forest = Forest(self._plan)

    def fill(self) -> None:
        messages = self._plan.messages
        for tier in self._speech_tiers():
            speaker = tier.info.speaker or tier.name.partition("@")[2] or None
            self._families.add(Family(speaker, self._families.spine_to(tier), tier, None))
        tracks = repair(self._transcript, MILLISECOND, messages)
        messages += overlap_messages(tracks)
        notes = note_texts(self._transcript, messages)
        if original := additions(self._transcript, self._options, []).original:
            notes[self._options.tier_name("original")] = original
        for track, family in zip(tracks, self._families_for(tracks), strict=True):
            self._fill_family(family, track, notes)
        self._forest.write()
        if self._options.tokens or self._options.confidence:
            messages.append("A template gets no tiers of tokens or confidence.")

    def _speech_tiers(self) -> list[PlannedTier]:
        """The tier that is named or likeliest, and those like it for other speakers."""
        tiers = self._plan.own
        if wanted := self._chosen.get("utterances"):
            found = [tier for tier in tiers if _is_called(tier, wanted)]
        else:
            found = [tier for tier in tiers if named_kind(_role(tier)) is Kind.SPEECH]
            roots = [tier for tier in tiers if tier.info.parent is None]
            if not found and len(set(map(_role, roots))) == 1:
                found = roots
        if not found:
            problem = f"has no tier “{wanted}”" if wanted else "does not show which tier is for the speech"
            names = listed((f"“{tier.name}”" for tier in tiers), 12) or "no tiers"
            raise InspectorError(f"{self._name} {problem}. It has {names}. Give one as the name of the utterances.")
        return [tier for tier in found if _role(tier) == _role(found[0])]

    def _families_for(self, tracks: list[SpeakerTrack]) -> list[Family]:
        """For each track, the tiers that name its speaker, or else some that name nobody, or else new ones."""
        model = self._families.all[0]
        free = list(self._families.all)
        found: dict[int, Family] = {}
        for suits in (_names_speaker, _is_for_anyone):
            for at, track in enumerate(tracks):
                family = next((each for each in free if suits(each, track.speaker)), None)
                if family and at not in found and not track.overlap:
                    found[at] = family
                    free.remove(family)
        for at, track in enumerate(tracks):
            if at not in found:
                found[at] = self._families.copy(model, track.speaker, track.overlap)
        for at, family in found.items():
            if (speaker := tracks[at].speaker) and not _names_speaker(family, speaker):
                for tier in self._families.tiers_of(family):
                    tier.info = tier.info._replace(speaker=speaker)
        return [found[at] for at in range(len(tracks))]

    def _fill_family(self, family: Family, track: SpeakerTrack, notes: dict[str, list[str]]) -> None:
        top = family.spine[0]
        branches = {row: Branch(top, (start, end)) for start, end, row in track.segments.items()}
        numbered = [tier for tier in family.spine[:-1] if _role(tier).lower() in ("ref", "id")]
        stem = self._transcript.original.path.stem
        for row, branch in branches.items():
            branch.reach(family.spine[1:]).text = self._transcript.segments.text(row)
            for tier in numbered:
                branch.reach(self._families.path(top, tier)).text = f"{stem}.{row + 1:03}"
        filled = [family.speech]
        if self._options.words and (words := self._word_tier(family)):
            filled.append(words)
            path = self._families.path(top, words)[:-1]
            for start, end, word in track.words.items():
                holder = branches[int(self._transcript.words.segment[word])].reach(path)
                text = self._transcript.words.text(word)
                holder.below.setdefault(words, []).append(Branch(words, (start, end), text))
        for name, texts in notes.items():
            if rows := [row for row in branches if texts[row]]:
                filled.append(self._note_tier(family, name))
                for row in rows:
                    branches[row].reach(self._families.path(top, filled[-1])).text = texts[row]
        for branch in branches.values():
            fit(branch, set(family.spine), MILLISECOND)
        self._forest.roots[top] = list(branches.values())
        whose = f"{track.speaker}'s speech" if track.speaker else "The speech"
        self._plan.messages.append(f"{whose} is in {listed((f'“{tier.name}”' for tier in filled), 8)}.")

    def _beside_spine(self, family: Family) -> list[PlannedTier]:
        """A family's tiers that hang under an annotation of a whole segment."""
        found = []
        for tier in self._families.tiers_of(family):
            above = self._families.lineage(tier)[:-1]
            is_cut_above = any(each not in family.spine and each.info.relation != "associated" for each in above)
            if tier not in family.spine and not is_cut_above:
                found.append(tier)
        return found

    def _word_tier(self, family: Family) -> PlannedTier | None:
        parts = [tier for tier in self._beside_spine(family) if tier.info.relation != "associated"]
        if wanted := self._chosen.get("words"):
            role = wanted.partition("@")[0]
            if not any(_is_called(tier, role) for tier in parts):
                raise InspectorError(f"{self._name} has no tier “{wanted}” that cuts up “{family.speech.name}”.")
            return next(tier for tier in parts if _is_called(tier, role))
        return next((tier for tier in parts if named_kind(_role(tier)) is Kind.WORDS), None)

    def _note_tier(self, family: Family, name: str) -> PlannedTier:
        for tier in self._beside_spine(family):
            if tier.info.relation == "associated" and _is_called(tier, name):
                return tier
        speech = family.speech
        title = self._plan.free_name(name_beside(speech.name, speech.info.speaker, name))
        return self._plan.add(TierInfo(title, speech.info.speaker, speech.name, "associated"))


def _role(tier: PlannedTier) -> str:
    """A tier's name without its speaker."""
    rests = (rest for label, rest in speaker_splits(tier.name) if label == tier.info.speaker)
    return next(rests, tier.name.partition("@")[0])


def _is_called(tier: PlannedTier, name: str) -> bool:
    return name.removesuffix("@").casefold() in (tier.name.casefold(), _role(tier).casefold())


def _names_speaker(family: Family, speaker: str | None) -> bool:
    return speaker is not None and speaker in (family.speech.info.speaker, family.speech.name.partition("@")[2])


def _is_for_anyone(family: Family, speaker: str | None) -> bool:
    """Whether a speaker can take these tiers without passing for a participant whom the template names."""
    participant = family.speech.info.speaker
    return speaker is None or participant is None or participant.lower() == "unknown"

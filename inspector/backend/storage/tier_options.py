"""The ways in which the user can name the tiers of speech of a file, or of a whole corpus."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from inspector.backend.formats.exchange.eaf import Eaf
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tier_names import speaker_splits
from inspector.backend.transcript.tiers import NamedTier

# Parsing a large EAF once more would double the time that it takes to open.
_TYPE = re.compile(r"""LINGUISTIC_TYPE_REF\s*=\s*(["'])([^<]*?)\1""")


class TierOwner(NamedTuple):
    """What a file tells of whose a tier is."""

    tier: str
    in_name: str  # the `Ana` of `tx@Ana`
    speaker: str
    root: str  # the tier at the top of its parents, or the first with the very times of that one

    def is_same(self, other: "TierOwner") -> bool:
        """Names come first, since a copied template often leaves one participant on everybody's tiers."""
        if self.in_name and other.in_name:
            return self.in_name == other.in_name
        if self.speaker and other.speaker:
            return self.speaker == other.speaker
        return self.root == other.root


class TierOptions(NamedTuple):
    """Each of these names is one that a choice of tiers takes."""

    names: tuple[str, ...] = ()
    speech: tuple[str, ...] = ()  # those of the names that hold the speech now
    roles: tuple[str, ...] = ()  # names without their speaker
    types: tuple[str, ...] = ()  # ELAN's linguistic types
    owners: tuple[TierOwner, ...] = ()

    @classmethod
    def of(cls, transcript: Transcript) -> "TierOptions":
        names = _distinct(tier.name for tier in transcript.tiers)
        speech = _distinct(tier.name for tier in transcript.tiers if tier.is_speech)
        roles = _distinct(map(_without_speaker, transcript.tiers), taken=names)
        document = transcript.source_document
        found = _TYPE.findall(document.xml) if isinstance(document, Eaf) else []
        # A name is tried before a type, so a type that is also a name cannot be chosen as such.
        types = _distinct((html.unescape(name) for _, name in found), taken=(*names, *roles))
        return cls(names, speech, roles, types, tuple(_owners(transcript.tiers)))

    @classmethod
    def of_all(cls, files: Sequence["TierOptions"]) -> "TierOptions":
        """For a corpus, with the names that most files have first."""
        names = _commonest_first(each.names for each in files)
        roles = _commonest_first(each.roles for each in files)
        types = _commonest_first(each.types for each in files)
        owners = tuple(dict.fromkeys(owner for each in files for owner in each.owners))
        return cls(_distinct(names, taken=roles), (), roles, _distinct(types, taken=(*names, *roles)), owners)

    def switched_to(self, name: str, chosen: Sequence[str]) -> tuple[str, ...]:
        """A choice with this tier in the place of its speaker's others, and of names that stand for several."""
        own = [owner for owner in self.owners if owner.tier == name]
        rivals = {other.tier for other in self.owners if any(map(other.is_same, own))}
        return *(each for each in chosen if each in self.names and each not in rivals), name


def _owners(tiers: Sequence[NamedTier]) -> Iterator[TierOwner]:
    by_name = {tier.name: tier for tier in tiers}
    first_with_times: dict[bytes, str] = {}
    for tier in tiers:
        line = {tier.name: tier}  # it and its ancestors
        top = tier
        while top.info.parent in by_name and top.info.parent not in line:
            top = by_name[top.info.parent]
            line[top.name] = top
        speaker = next((each.speaker for each in line.values() if each.speaker), "")
        root = first_with_times.setdefault(top.start.tobytes(), top.name) if len(top) else top.name
        in_name = tier.name.partition("@")[2] or tier.name.rpartition(" - ")[0]
        yield TierOwner(tier.name, in_name.strip(), speaker, root)


def _without_speaker(tier: NamedTier) -> str:
    """`tx` for `tx@Ana` and `Ana - tx`, and for `Ana_tx` if Ana is its speaker. Otherwise it is empty."""
    if "@" in tier.name:
        return tier.name.partition("@")[0].strip()
    if " - " in tier.name:
        return tier.name.rpartition(" - ")[2].strip()
    return next((rest for speaker, rest in speaker_splits(tier.name) if speaker == tier.speaker), "")


def _distinct(names: Iterable[str], taken: Iterable[str] = ()) -> tuple[str, ...]:
    left_out = {"", *taken}
    return tuple(name for name in dict.fromkeys(names) if name not in left_out)


def _commonest_first(lists: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    counts = Counter(name for names in lists for name in names)
    return tuple(name for name, _ in counts.most_common())

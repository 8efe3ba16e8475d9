"""The ways in which the user can name the tiers of speech of a file, or of a whole corpus."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from inspector.backend.formats.exchange.eaf import Eaf
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tier_names import speaker_splits
from inspector.backend.transcript.tiers import NamedTier

# Parsing a large EAF once more would double the time that it takes to open.
_TYPE = re.compile(r"""LINGUISTIC_TYPE_REF\s*=\s*(["'])([^<]*?)\1""")


class TierOptions(NamedTuple):
    """Each of these names is one that a choice of tiers takes."""

    names: tuple[str, ...] = ()
    speech: tuple[str, ...] = ()  # those of the names that hold the speech now
    roles: tuple[str, ...] = ()  # names without their speaker
    types: tuple[str, ...] = ()  # ELAN's linguistic types

    @classmethod
    def of(cls, transcript: Transcript) -> "TierOptions":
        names = _distinct(tier.name for tier in transcript.tiers)
        speech = _distinct(tier.name for tier in transcript.tiers if tier.is_speech)
        roles = _distinct(map(_without_speaker, transcript.tiers), taken=names)
        document = transcript.source_document
        found = _TYPE.findall(document.xml) if isinstance(document, Eaf) else []
        # A name is tried before a type, so a type that is also a name cannot be chosen as such.
        types = _distinct((html.unescape(name) for _, name in found), taken=(*names, *roles))
        return cls(names, speech, roles, types)

    @classmethod
    def of_all(cls, files: Sequence["TierOptions"]) -> "TierOptions":
        """For a corpus, with the names that most files have first."""
        names = _commonest_first(each.names for each in files)
        roles = _commonest_first(each.roles for each in files)
        types = _commonest_first(each.types for each in files)
        return cls(_distinct(names, taken=roles), (), roles, _distinct(types, taken=(*names, *roles)))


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

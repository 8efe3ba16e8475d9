"""What the names of tiers say: whose a tier is, and what it holds.

Our exports name a tier `<owner> - <role>`, as in `Ana - words`. The owner is the speaker, with `overlap 1` added on a
further tier for speech that overlaps their own. Where there is no owner, the role stands alone.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

STATUS = "status"  # the tier of marks
MODEL_PROBABILITY = "model probability"
WORD_TIMES = "word times"  # timed from the sound, beside a project's own tiers, which stay its speech
_SEPARATOR = " - "
_SPEECH = re.compile(r"(?is)(?:(.+) - )?(utterances|words)")
_OVERLAP = re.compile(r"(?:^| )overlap (\d{1,9})$")
_SUPERSEDED = re.compile(r" \(before correction(?: \d+)?\)$")
_ABOUT_WORDS = re.compile(rf"(?s)confidence|{MODEL_PROBABILITY}|tokens(?: as .+ would cut them)?")


class SpeechName(NamedTuple):
    """The parts of a name that our exports give to a tier of speech."""

    owner: str
    role: str  # "utterances" or "words"


def speech_name(name: str) -> SpeechName | None:
    """The parts of a tier's name, if it is one that our exports give to speech."""
    match = _SPEECH.fullmatch(name.strip())
    return SpeechName(match[1] or "", match[2].lower()) if match else None


def is_words(name: str) -> bool:
    """Whether our exports would give this name to a tier of words."""
    parts = speech_name(name)
    return parts is not None and parts.role == "words"


def is_about_words(role: str) -> bool:
    """Whether this is one of the tiers that our exports hang under the words."""
    return bool(_ABOUT_WORDS.fullmatch(role))


def is_word_times(name: str) -> bool:
    """Whether our exports would give this name to a tier that only shows when the words of another were said."""
    return name.rpartition(_SEPARATOR)[2] == WORD_TIMES


def tier_name(owner: str, role: str) -> str:
    """The name that our exports give a tier."""
    return owner + _SEPARATOR + role if owner else role


def role_in(name: str, owner: str) -> str | None:
    """The reverse of `tier_name`, or None if the tier is not this owner's."""
    before, _, role = name.rpartition(_SEPARATOR)
    if not owner:
        return None if before else role
    return name.removeprefix(owner + _SEPARATOR) if name.startswith(owner + _SEPARATOR) else None


def owner_name(speaker: str | None, overlap: int) -> str:
    """The owner of a speaker's first tiers or, where `overlap` is above 0, of further ones."""
    if not overlap:
        return speaker or ""
    return f"{speaker} overlap {overlap}" if speaker else f"overlap {overlap}"


def split_owner(owner: str) -> tuple[str | None, int]:
    """The reverse of `owner_name`."""
    if match := _OVERLAP.search(owner):
        return owner[: match.start()] or None, int(match[1])
    return owner or None, 0


def speaker_splits(name: str) -> Iterator[tuple[str, str]]:
    """Each way to read a name as a speaker and the rest: `Ana - ft`, `ft@Ana`, `Ana_ft` or `ft-Ana`."""
    for separator in (_SEPARATOR, "@", "_", "-"):
        for before, found, after in (name.partition(separator), name.rpartition(separator)):
            if found and before.strip() and after.strip():
                yield before, after
                yield after, before


def superseded_name(name: str, number: int) -> str:
    """The name for a tier that a corrected one replaces. `number` tells several apart."""
    return f"{name} (before correction)" if number == 1 else f"{name} (before correction {number})"


def is_superseded(name: str) -> bool:
    """Whether a name was made by `superseded_name`."""
    return bool(_SUPERSEDED.search(name))

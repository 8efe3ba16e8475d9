"""Reading a source as the user chose, and telling whether two readings of it are the same."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inspector.backend.base.errors import InspectorError
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.storage.read_source import read_source
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import Tier, Timing


class Reading(NamedTuple):
    """A source as it was read."""

    transcript: Transcript
    choice: ReadingChoice  # as much of the user's as applies to this file
    unmet: tuple[str, ...] = ()  # why a part of it could not be followed


def read_as_chosen(
    path: Path, tokenizer: Tokenizer | None, required: ReadingChoice, preferred: ReadingChoice = NO_CHOICE
) -> Reading:
    """A required format or tier that does not fit is an error. A preferred one gives way, and the reading says so."""
    from inspector.backend.formats.registry import is_meant_for  # slow to import

    choice = required.over(preferred)
    if choice.format is None and choice.shared_format:
        is_meant = is_meant_for(SourceFile(path, choice.encoding or None), choice.shared_format)
        choice = replace(choice, format=choice.shared_format if is_meant else None)
    try:
        return _read(path, tokenizer, choice)
    except InspectorError as error:
        refusal = str(error)
        for lesser in _lesser_choices(choice, required):
            try:
                reading = _read(path, tokenizer, lesser)
            except InspectorError:
                continue
            return reading._replace(unmet=(f"{refusal} {_instead(reading, choice)}",))
        raise


def reads_alike(one: Transcript, other: Transcript) -> bool:
    """Whether both have the same text, speakers and stated times. Times that we estimate ourselves do not count."""
    tiers = zip((one.segments, one.words), (other.segments, other.words), strict=True)
    return all(_is_same_tier(*pair) for pair in tiers) and _speakers(one) == _speakers(other)


def speech_tier_names(transcript: Transcript) -> list[str]:
    return [tier.name for tier in transcript.tiers if tier.is_speech]


def _read(path: Path, tokenizer: Tokenizer | None, choice: ReadingChoice) -> Reading:
    transcript = read_source(path, tokenizer, choice.encoding or None, choice.tier, choice.format or None)
    tier = choice.tier if transcript.tiers else None
    return Reading(transcript, ReadingChoice.of(choice.format, tier, choice.encoding))


def _lesser_choices(choice: ReadingChoice, required: ReadingChoice) -> list[ReadingChoice]:
    """The choice without each of its parts that may give way, and without both."""
    tiers = [choice.tier, None] if choice.tier and not required.tier else [choice.tier]
    formats = [choice.format, None] if choice.format and not required.format else [choice.format]
    return [replace(choice, format=format, tier=tier) for format in formats for tier in tiers][1:]


def _instead(reading: Reading, choice: ReadingChoice) -> str:
    if choice.format and not reading.choice.format:
        return f"It is read as {reading.transcript.format} instead."
    names = listed(f"“{name}”" for name in speech_tier_names(reading.transcript))
    return f"The speech is taken from {names or 'no tier'} instead."


def _is_same_tier(one: Tier, other: Tier) -> bool:
    if one.texts() != other.texts():
        return False
    is_stated = (one.timing == Timing.SOURCE) | (other.timing == Timing.SOURCE)
    has_moved = (one.start != other.start) | (one.end != other.end)
    return not np.any(is_stated & has_moved)


def _speakers(transcript: Transcript) -> list[str | None]:
    return list(map(transcript.speaker, range(len(transcript.segments))))

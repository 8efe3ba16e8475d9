"""A transcript laid out for people to read: turns of speech in order of time, with any notes under each segment."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from inspector.backend.export.note_kinds import note_kind
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.safe_text import one_line
from inspector.backend.text.wording import listed
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND, Timing

_NO_SPEAKER = "Speaker undefined"  # as aTrain has it, so that our reader knows it for no name


class Line(NamedTuple):
    """One segment."""

    stamp: str  # such as [00:01:02], or empty if it has no time
    text: str
    notes: list[str]


class Turn(NamedTuple):
    """What one speaker says before another does."""

    recording: str  # its name, on the first turn of each where there are several
    speaker: str  # empty in a transcript without speakers
    lines: list[Line]


def turns(transcript: Transcript, options: ExportOptions, repairs: list[str]) -> Iterator[Turn]:
    """All of the transcript, a recording at a time."""
    tiers = shown_tiers(transcript, options, repairs)
    has_several = len(transcript.spoken_recordings()) > 1
    has_speakers = any(map(transcript.speaker, range(len(transcript.segments))))
    for recording, rows in groupby(in_spoken_order(transcript), transcript.recording):
        heading = one_line(recording or "") if has_several else ""
        for speaker, own in groupby(rows, transcript.speaker):
            name = one_line(speaker or _NO_SPEAKER) if has_speakers else ""
            yield Turn(heading, name, [_line(transcript, row, tiers) for row in own])
            heading = ""


def in_spoken_order(transcript: Transcript) -> list[int]:
    """The segments by recording and start, since a file may have one channel after the other."""
    segments = transcript.segments
    keys = []
    start = 0
    for row in range(len(segments)):
        if segments.timing[row] != Timing.NONE:  # one with no time stays behind its neighbour
            start = int(segments.start[row])
        keys.append((int(segments.recording[row]), start))
    return sorted(range(len(segments)), key=keys.__getitem__)


def shown_tiers(transcript: Transcript, options: ExportOptions, repairs: list[str]) -> list[str]:
    """The tiers of notes that the user wants under the speech."""
    tiers = transcript.note_tiers
    translations = [tier for tier in tiers if options.translations and note_kind(tier).kind == "translation"]
    others = f" Its tiers of notes are {listed(f'“{tier}”' for tier in tiers)}." if tiers else ""
    if options.translations and not translations:
        repairs.append(f"No tier of this file is named as a translation.{others}")
    if missing := [f"“{tier}”" for tier in options.notes if tier not in tiers]:
        repairs.append(f"This file has no tier of notes named {listed(missing, last='or')}.{others}")
    return [tier for tier in tiers if tier in translations or tier in options.notes]


def notes_under(transcript: Transcript, row: int, tiers: list[str]) -> list[str]:
    """A segment's texts on these tiers, each on one line."""
    return [one_line(text) for tier in tiers if (text := transcript.note(row, tier))]


def _line(transcript: Transcript, row: int, tiers: list[str]) -> Line:
    segments = transcript.segments
    stamp = ""
    if segments.timing[row] != Timing.NONE:
        seconds = max(int(segments.start[row]), 0) // SECOND
        stamp = f"[{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}]"
    return Line(stamp, one_line(segments.text(row)), notes_under(transcript, row, tiers))

"""A row of figures for each recording of a corpus, cached by file."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from inspector.backend.analysis.findings.run import RULES, findings_in, speech_for
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.audio import cache
from inspector.backend.audio.link_recording import with_recording
from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.faults import UnexpectedError
from inspector.backend.base.version import VERSION
from inspector.backend.corpus.members import Corpus, Member, finder_for, open_corpus, open_member
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.formats.edition import EDITION
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.reading_choice import NO_CHOICE
from inspector.backend.storage.tier_options import TierOptions
from inspector.backend.transcript.tiers import SECOND


class Summary(msgspec.Struct, frozen=True):
    format: str = ""
    language: str = ""
    duration_us: int = 0
    segments: int = 0
    checked: int = 0
    words: int = 0
    high: int = 0
    medium: int = 0
    has_audio: bool = False
    listened: bool = False  # its findings are final
    note: str = ""  # why it cannot be read, or what its findings lack
    has_warnings: bool = False  # the note begins with something about its corrections, or how it is read
    tiers: TierOptions = TierOptions()

    @property
    def findings_per_hour(self) -> float | None:
        return (self.high + self.medium) * 3600 * SECOND / self.duration_us if self.duration_us else None

    @property
    def progress(self) -> float | None:
        return self.checked / self.segments if self.segments else None


def list_corpus(
    request: OpenRequest, settings: CheckSettings, afresh: bool = False
) -> tuple[Corpus, list[Summary | None]]:
    """With the summaries that still hold. The request's choice of reading is the folder's from now on."""
    if request.choice and os.path.isdir(request.path):  # noqa: PTH112 (Path.is_dir can raise)
        request.store.choices().choose_for_folder(request.path, request.choice)
    request = replace(request, choice=NO_CHOICE)
    corpus = open_corpus(request)
    folder = _folder()
    basis = _basis(settings)
    return corpus, [None if afresh else _cached(member, folder, basis) for member in corpus.members]


def survey(members: Sequence[Member], settings: CheckSettings, listen: bool) -> list[Summary]:
    """Listening takes a hundred times as long as reading, so a corpus is gone through once without it."""
    summaries = []
    finder = finder_for(members)
    basis = _basis(settings)
    for member in members:
        try:
            with progress.listening(lambda *_: None):
                review = open_member(member, finder)
                summary = _summarise(review.transcript, settings, listen, review.warnings())
        except InspectorError as error:
            summary = Summary(listened=True, note=str(error))
        except Exception as error:  # one file must not stop the others
            summary = Summary(listened=True, note=str(UnexpectedError.of(error)))
        summaries.append(summary)
        with suppress(OSError):  # a cache that cannot be written only costs time
            _folder().mkdir(parents=True, exist_ok=True)
            _place(member, _folder()).write_bytes(msgspec.json.encode((basis + member.stamp, summary)))
    return summaries


def _summarise(transcript: Corrected, settings: CheckSettings, listen: bool, warnings: list[str]) -> Summary:
    transcript = with_recording(transcript)
    note = ""
    # An empty transcript has no times either, but all of its speech is missing.
    audio = transcript.audio if transcript.is_timed or not len(transcript.segments) else None
    if transcript.audio and not audio:
        note = "No times, so checked without sound"
    try:
        speech = speech_for(transcript, audio) if audio and listen else {}
    except InspectorError as error:
        speech = {}
        note = f"Checked without sound. {error}"
    if not note and transcript.choice:
        note = transcript.choice.problem
    severities = [finding.severity for finding in findings_in(transcript, speech, settings)]
    return Summary(
        transcript.format,
        transcript.language or "",
        _duration(transcript),
        len(transcript.segments),
        transcript.count("checked"),
        len(transcript.words),
        severities.count("high"),
        severities.count("medium"),
        has_audio=bool(audio),
        listened=listen or not audio,
        note=" ".join([*warnings, note]).strip(),
        has_warnings=bool(warnings),
        tiers=TierOptions.of(transcript),
    )


def _duration(transcript: Corrected) -> int:
    if len(transcript.recordings) < 2:
        return transcript.duration_us or transcript.end_us
    ends = np.zeros(len(transcript.recordings) + 1, np.int64)
    np.maximum.at(ends, transcript.segments.recording, transcript.segments.end)
    return int(ends.sum())


def _folder() -> Path:
    return cache.folder().with_name("corpus")


def _place(member: Member, folder: Path) -> Path:
    return folder / f"{hashlib.sha256(os.fsencode(member.request.path)).hexdigest()[:32]}.json"


def _basis(settings: CheckSettings) -> str:
    """What every summary depends on, beside its own files."""
    return hashlib.sha256(ascii([VERSION, EDITION, RULES, sorted(settings.skip), *settings[1:]]).encode()).hexdigest()


def _cached(member: Member, folder: Path, basis: str) -> Summary | None:
    try:
        stamp, summary = msgspec.json.decode(_place(member, folder).read_bytes(), type=tuple[str, Summary])
    except (OSError, ValueError, msgspec.DecodeError):
        return None
    return summary if stamp == basis + member.stamp else None

"""A row of figures and an agenda for each recording of a corpus, cached by file."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from inspector.backend.analysis.agenda.assessment import assess
from inspector.backend.analysis.agenda.model import Agenda
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.analysis.findings.verdict import Verdict
from inspector.backend.analysis.plan.model import ROW, Plan
from inspector.backend.audio.link_recording import with_recording
from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.faults import UnexpectedError
from inspector.backend.base.folders import cache_folder
from inspector.backend.base.version import VERSION
from inspector.backend.corpus.members import Corpus, Member, finder_for, open_corpus, open_member, with_chosen_recording
from inspector.backend.corpus.same_sound import Coverage, coverage_of
from inspector.backend.corpus.settings.finding import SettingsFinder
from inspector.backend.corpus.text_index import TextIndex, stamp_of
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.formats.edition import EDITION
from inspector.backend.storage.open_review import OpenRequest
from inspector.backend.storage.reading_choice import NO_CHOICE
from inspector.backend.storage.store import Finder
from inspector.backend.storage.tier_options import TierOptions
from inspector.backend.text.wording import counted
from inspector.backend.transcript.tiers import SECOND

_AGENDA = ".agenda"  # beside a file's summary, and read only for a plan


class Summary(msgspec.Struct, frozen=True):
    """One recording's row in the corpus's table."""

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
    verdict: Verdict | None = None

    @property
    def findings_per_hour(self) -> float | None:
        return (self.high + self.medium) * 3600 * SECOND / self.duration_us if self.duration_us else None

    @property
    def progress(self) -> float | None:
        return self.checked / self.segments if self.segments else None


class Planned(NamedTuple):
    """What a plan of the corpus needs of one file."""

    agenda: Agenda = Agenda()
    coverage: Coverage | None = None


class _StoredAgenda(msgspec.Struct):
    stamp: str
    serious: bytes
    stretches: bytes
    recordings: tuple[str, ...]
    listened: bool
    has_scores: bool
    coverage: Coverage | None


def list_corpus(
    request: OpenRequest, settings: CheckSettings, afresh: bool = False
) -> tuple[Corpus, list[Summary | None]]:
    """With the summaries that still hold. The request's choice of reading is the folder's from now on."""
    if request.choice and os.path.isdir(request.path):  # noqa: PTH112 (Path.is_dir can raise)
        request.store.choices().choose_for_folder(request.path, request.choice)
    request = replace(request, choice=NO_CHOICE)
    corpus = open_corpus(request)
    folder = _folder()
    corpora = SettingsFinder()

    def cached(member: Member) -> Summary | None:
        summary = _cached(member, folder, _basis(corpora.in_place_of(settings, member.request.path)))
        return summary and _with_problem(summary, member, corpora)

    return corpus, [None if afresh else cached(member) for member in corpus.members]


def survey(members: Sequence[Member], settings: CheckSettings, listen: bool) -> list[Summary]:
    """Listening takes a hundred times as long as reading, so a corpus is gone through once without it."""
    finder = finder_for(members)
    corpora = SettingsFinder()
    summaries = []
    for member in members:
        own = corpora.in_place_of(settings, member.request.path)
        summaries.append(_with_problem(_surveyed(member, finder, own, _basis(own), listen), member, corpora))
    return summaries


def agendas_of(members: Sequence[Member], settings: CheckSettings) -> Iterator[Planned]:
    """Each file's agenda as the survey left it. One that it has not reached is made from the text alone."""
    finder = finder_for(members)
    corpora = SettingsFinder()
    for member in members:
        own = corpora.in_place_of(settings, member.request.path)
        cached = _cached_agenda(member, _basis(own))
        yield _assessed(member, finder, own, listen=False)[1] if cached is None else cached


def _with_problem(summary: Summary, member: Member, corpora: SettingsFinder) -> Summary:
    """A summary that says so if its corpus's settings could not be used. That is never cached."""
    found = corpora.of(member.request.path)
    problem = found and (found.damage or found.word_list_problem)
    if not problem:
        return summary
    return msgspec.structs.replace(summary, note=f"{problem} {summary.note}".strip(), has_warnings=True)


def _surveyed(member: Member, finder: Finder | None, settings: CheckSettings, basis: str, listen: bool) -> Summary:
    summary, (agenda, coverage) = _assessed(member, finder, settings, listen)
    stamp = basis + member.stamp
    plan = agenda.stretches
    rows = agenda.serious.rows.tobytes(), plan.rows.tobytes()
    stored = _StoredAgenda(stamp, *rows, plan.recordings, agenda.listened, plan.has_scores, coverage)
    place = _place(member, _folder())
    with suppress(OSError, UnicodeError):  # a cache that cannot be written only costs time
        place.parent.mkdir(parents=True, exist_ok=True)
        place.with_suffix(_AGENDA).write_bytes(msgspec.msgpack.encode(stored))
        place.write_bytes(msgspec.json.encode((stamp, summary)))
    return summary


def _assessed(member: Member, finder: Finder | None, settings: CheckSettings, listen: bool) -> tuple[Summary, Planned]:
    try:
        with progress.listening(lambda *_: None):
            stamp = stamp_of(member)
            review = open_member(member, finder)
            TextIndex().add(member, stamp, review, finder)  # so that no search need read the file again
            warnings = review.warnings()
            if conflicts := review.transcript.conflicts:
                warnings.insert(0, f"{counted(len(conflicts), 'conflict')} to settle.")
            return _summarise(with_chosen_recording(member, review.transcript), settings, listen, warnings)
    except InspectorError as error:
        return Summary(listened=True, note=str(error)), Planned()
    except Exception as error:  # one file must not stop the others
        return Summary(listened=True, note=str(UnexpectedError.of(error))), Planned()


def _summarise(
    transcript: Corrected, settings: CheckSettings, listen: bool, warnings: list[str]
) -> tuple[Summary, Planned]:
    from inspector.backend.analysis.findings.run import speech_for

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
    assessment = assess(transcript, speech, settings)
    high, medium, _ = assessment.findings.counts()
    summary = Summary(
        transcript.format,
        transcript.language or "",
        _duration(transcript),
        len(transcript.segments),
        transcript.count("checked"),
        len(transcript.words),
        high,
        medium,
        has_audio=bool(audio),
        listened=listen or not audio,
        note=" ".join([*warnings, note]).strip(),
        has_warnings=bool(warnings),
        tiers=TierOptions.of(transcript),
        verdict=assessment.verdict,
    )
    agenda = assessment.agenda
    return summary, Planned(agenda, coverage_of(transcript, audio, agenda.stretches.has_scores))


def _duration(transcript: Corrected) -> int:
    if len(transcript.recordings) < 2:
        return transcript.duration_us or transcript.end_us
    ends = np.zeros(len(transcript.recordings) + 1, np.int64)
    np.maximum.at(ends, transcript.segments.recording, transcript.segments.end)
    return int(ends.sum())


def _folder() -> Path:
    return cache_folder() / "corpus"


def _place(member: Member, folder: Path) -> Path:
    return folder / f"{hashlib.sha256(os.fsencode(member.request.path)).hexdigest()[:32]}.json"


@lru_cache(maxsize=8)
def _basis(settings: CheckSettings) -> str:
    """What every summary depends on, beside its own files."""
    from inspector.backend.analysis.findings.run import RULES

    parts = [VERSION, EDITION, RULES, ROW.descr, sorted(settings.skip), *settings[1:]]
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _cached(member: Member, folder: Path, basis: str) -> Summary | None:
    try:
        stamp, summary = msgspec.json.decode(_place(member, folder).read_bytes(), type=tuple[str, Summary])
    except (OSError, ValueError):
        return None
    return summary if stamp == basis + member.stamp else None


def _cached_agenda(member: Member, basis: str) -> Planned | None:
    try:
        data = _place(member, _folder()).with_suffix(_AGENDA).read_bytes()
        stored = msgspec.msgpack.decode(data, type=_StoredAgenda)
        serious = Plan(np.frombuffer(stored.serious, ROW), stored.recordings)
        stretches = Plan(np.frombuffer(stored.stretches, ROW), stored.recordings, has_scores=stored.has_scores)
    except (OSError, ValueError):
        return None
    agenda = Agenda(serious, stretches, listened=stored.listened)
    return Planned(agenda, stored.coverage) if stored.stamp == basis + member.stamp else None

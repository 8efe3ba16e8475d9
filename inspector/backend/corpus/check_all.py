"""Checking many transcripts, of which a bad one stops only itself."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from inspector.backend.analysis.agenda.model import MINUTE, Agenda, Stop, agenda_of
from inspector.backend.analysis.agenda.sharing import Shares, within
from inspector.backend.analysis.findings.model import Finding
from inspector.backend.analysis.findings.packed import pack
from inspector.backend.analysis.findings.report import Section, section_of
from inspector.backend.analysis.findings.run import findings_in
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.analysis.findings.speech_lookup import Heard, listen
from inspector.backend.analysis.findings.verdict import Verdict, verdict_of
from inspector.backend.analysis.plan.build import findings_and_plan
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import printable
from inspector.backend.corpus.same_sound import Coverage, coverage_of, repeats
from inspector.backend.corpus.settings.finding import SettingsFinder
from inspector.backend.text.wording import clock, counted
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND


class CheckedFile(NamedTuple):
    """What came of checking one file."""

    file: Path
    findings: Sequence[Finding] = ()
    recordings: Sequence[Path] = ()  # those that were listened to
    warnings: Sequence[str] = ()
    error: str | None = None
    section: Section | None = None  # its part of the report, if one was asked for
    verdict: Verdict | None = None
    agenda: Agenda = Agenda()  # if a plan was asked for
    coverage: Coverage | None = None  # likewise

    @property
    def name(self) -> str:
        return printable(self.file)

    def to_dict(self) -> dict[str, Any]:
        error = self.error and self.error.encode("utf-8", "replace").decode()
        verdict = self.verdict.to_dict() if self.verdict else None
        return {"file": self.name, "audio": list(map(printable, self.recordings)), "error": error, "verdict": verdict}


def check_all(
    files: Sequence[Path],
    read: Callable[[Path], Transcript],
    settings: CheckSettings,
    *,
    audio: Path | None = None,
    with_sound: bool = True,
    with_report: bool = False,
    plan_us: int = 0,
) -> Iterator[CheckedFile]:
    """Each file in turn. Its recording is looked for unless `audio` names it.

    With `plan_us`, each has an agenda for that much listening. A corpus's own settings hold where `settings` has none.
    """
    corpora = SettingsFinder()
    told: set[str] = set()
    for place, file in enumerate(files):
        try:
            own = corpora.under(settings, file)
            transcript = read(file)
            heard = listen(transcript, audio) if with_sound else Heard({}, [], [])
        except InspectorError as error:
            refusal = Section(printable(file), [], [], [f"Not checked: {error}"])
            yield CheckedFile(file, error=str(error), section=refusal if with_report else None)
            continue
        if plan_us:
            findings, plan = findings_and_plan(transcript, heard.speech, own)
            agenda = within([agenda_of(pack(transcript, findings), plan, bool(heard.speech))], plan_us)[0]
            coverage = coverage_of(transcript, next(iter(heard.paths), None), plan.has_scores)
        else:
            findings = findings_in(transcript, heard.speech, own)
            agenda = Agenda()
            coverage = None
        section = section_of(printable(file), transcript, heard.speech, findings, place) if with_report else None
        warnings = [*transcript.warnings, *heard.warnings]
        if corpus := corpora.of(file):
            warnings += [each for each in corpus.warnings if each not in told]
            told.update(corpus.warnings)
        verdict = verdict_of(transcript, findings)
        yield CheckedFile(file, findings, heard.paths, warnings, None, section, verdict, agenda, coverage)


class PlanAcross(NamedTuple):
    """Where to spend some time in the files that were checked."""

    time_us: int
    stops: list[tuple[str, Stop]]  # each with its file: the serious findings, and then the best stretches
    share: float  # of all the errors that are expected
    bases: dict[str, str]  # for each file, what its plan rests on
    notes: list[str]  # about the files that have a weak plan, or none

    @property
    def seconds(self) -> float:
        """How long it takes to hear every stop once."""
        return sum(stop.cost_us for _, stop in self.stops) / SECOND

    @property
    def summary(self) -> str:
        """Its size and worth, on one line."""
        if not self.stops:
            return "There is nothing to plan for in that time."
        places = counted(len(self.stops), "stretch", "stretches")
        return f"{places} · {clock(self.seconds, 0)} of listening · about {self.share:.0%} of the expected errors"

    def to_dict(self) -> dict[str, Any]:
        return {
            "minutes": self.time_us / MINUTE,
            "seconds": self.seconds,
            "share_of_expected_errors": round(self.share, 3),
            "basis": self.bases,
            "stretches": [{"file": name, **stop.to_dict()} for name, stop in self.stops],
        }


def plan_across(results: Sequence[CheckedFile], time_us: int) -> PlanAcross:
    """One plan for files that were each checked with `plan_us`."""
    repeated = repeats([each.coverage for each in results])
    shares = Shares([Agenda() if number in repeated else each.agenda for number, each in enumerate(results)], time_us)
    stops = [(each.name, stop) for number, each in enumerate(results) for stop in shares.of(number)]
    stops.sort(key=lambda each: (not each[1].is_serious, -each[1].stretch.expected_errors / each[1].cost_us))
    bases = {each.name: each.agenda.stretches.basis for each in results if not each.error}
    for number, other in repeated.items():
        bases[results[number].name] = f"Left out of the plan, which has this sound in {results[other].name}."
    noted = (each for number, each in enumerate(results) if number in repeated or not each.agenda.stretches.has_scores)
    notes = [f"{each.name}: {bases[each.name]}" for each in noted if not each.error]
    return PlanAcross(time_us, stops, shares.share_of_errors(), bases, notes)

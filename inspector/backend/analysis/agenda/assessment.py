"""All that checking a transcript gives: its findings, its verdict and where to listen."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from inspector.backend.analysis.agenda.model import Agenda, agenda_of
from inspector.backend.analysis.agenda.profile import ErrorProfile, profile_of
from inspector.backend.analysis.findings.model import Finding
from inspector.backend.analysis.findings.packed import PackedFindings, pack
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.analysis.findings.verdict import Verdict, verdict_of
from inspector.backend.audio.speech import Speech
from inspector.backend.transcript.model import Transcript


class Assessment(NamedTuple):
    """It is all arrays, so that it passes quickly from a worker to the window."""

    findings: PackedFindings = PackedFindings()
    verdict: Verdict | None = None
    agenda: Agenda = Agenda()
    profile: ErrorProfile = ErrorProfile()


def assess(
    transcript: Transcript, speech: Mapping[int, Speech], settings: CheckSettings, others: Sequence[Finding] = ()
) -> Assessment:
    """Check a transcript. `others` are findings from elsewhere, such as where a second recogniser disagrees."""
    from inspector.backend.analysis.plan.build import findings_and_plan

    findings, plan = findings_and_plan(transcript, speech, settings, others)
    packed = pack(transcript, findings)
    return Assessment(packed, verdict_of(transcript, findings), agenda_of(packed, plan, bool(speech)), profile_of(plan))

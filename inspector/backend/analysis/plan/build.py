"""Making the listening plan of a transcript."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.model import Finding
from inspector.backend.analysis.findings.run import findings_from, speech_for
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.analysis.plan.cutting import stretches_of
from inspector.backend.analysis.plan.expected import Expected, between_words, in_words, settled_time, word_scores
from inspector.backend.analysis.plan.model import SHORTEST, Plan, Stretch, errors_per_second
from inspector.backend.analysis.words import places_in_recording
from inspector.backend.audio.speech import Speech, Stretches
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import PathLike
from inspector.backend.text.wording import listed
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND

_WORD = 2 * SECOND // 5  # how long an untimed word is taken to last


def listening_plan(transcript: Transcript, audio: PathLike | None = None) -> list[Stretch]:
    """Where to listen first: stretches that do not overlap, by the errors expected for each second of listening.

    They begin and end between words. Checked segments and typed words are left out. With `audio`, speech that has no
    text counts too. Where the transcript covers several recordings, it is used for the one with its name.

        transcript = open_transcript("talk.json")
        for stretch in listening_plan(transcript, audio="talk.wav")[:20]:
            print(stretch.start, stretch.end, stretch.expected_errors)
    """
    if not isinstance(transcript, Transcript):
        raise InspectorError("listening_plan takes a transcript. Read the file with open_transcript first.")
    speech = speech_for(transcript, Path(audio)) if audio else {}
    return list(findings_and_plan(transcript, speech, CheckSettings())[1])


def findings_and_plan(
    transcript: Transcript, speech: Mapping[int, Speech], settings: CheckSettings, others: Sequence[Finding] = ()
) -> tuple[list[Finding], Plan]:
    """`findings_in` and `plan_of` together, which measures the transcript only once."""
    evidence = Evidence(transcript, speech, settings)
    findings = findings_from(evidence, others)
    return findings, _plan(evidence, findings)


def plan_of(transcript: Transcript, speech: Mapping[int, Speech], findings: Sequence[Finding]) -> Plan:
    """The plan from speech and findings that are at hand. A second recogniser comes in as `disagreement` findings."""
    return _plan(Evidence(transcript, speech, CheckSettings()), findings)


def _plan(evidence: Evidence, findings: Sequence[Finding]) -> Plan:
    scores = word_scores(evidence)
    words = in_words(evidence, scores, findings)
    rows = np.concatenate((_timed(evidence, words, findings), _untimed(evidence, words)))
    rows = rows[np.argsort(-errors_per_second(rows), kind="stable")]
    has_scores = not np.isnan(scores).all()
    by_model = _model_basis(evidence.transcript)
    basis = _basis(evidence, findings, has_scores, by_model)
    return Plan(rows, evidence.transcript.recordings, basis, has_scores or bool(by_model))


def _timed(evidence: Evidence, words: Expected, findings: Sequence[Finding]) -> NDArray[np.void]:
    settled = settled_time(evidence)
    unheard = words.take(np.flatnonzero(evidence.timed & ~evidence.vouched))
    rows = stretches_of(unheard.joined(between_words(evidence, findings, settled)), settled)
    rows["recording"] = evidence.recordings_at(rows["start"])
    offset = evidence.offsets[rows["recording"]]
    rows["start"] -= offset
    rows["end"] -= offset
    rows["timed"] = True
    return rows


def _untimed(evidence: Evidence, words: Expected) -> NDArray[np.void]:
    """Stretches of the words that have no times, cut as if they were spoken at an even pace."""
    chosen = np.flatnonzero(~evidence.timed & ~evidence.vouched)
    follows_break = (np.diff(chosen, prepend=0) > 1) | evidence.opens_recording[chosen]
    start = np.cumsum(np.where(follows_break, 2 * SHORTEST, _WORD))
    rows = stretches_of(words.take(chosen)._replace(start=start, end=start + _WORD), Stretches.none())
    if len(rows):
        places = places_in_recording(evidence.transcript)
        rows["recording"] = evidence.recording[rows["first_word"]]
        rows["start"] = places[rows["first_word"]] * SECOND
        rows["end"] = (places[rows["stop_word"] - 1] + 1) * SECOND
    return rows


def _model_basis(transcript: Transcript) -> str:
    """Whose scores the words have from a local model, and how many of them if not nearly all. Empty if none has."""
    share = np.count_nonzero(~np.isnan(transcript.model_probability)) / max(len(transcript.words), 1)
    if not share:
        return ""
    models = listed(transcript.model_scores.models_of(transcript))
    return f"the scores of the model {models}" + (f" for {max(share, 0.01):.0%} of the words" if share < 0.95 else "")


def _basis(evidence: Evidence, findings: Sequence[Finding], has_scores: bool, by_model: str) -> str:
    """A sentence on what a plan rests on."""
    kinds = {each.kind for each in findings}
    sources = []
    if evidence.is_heard.any():
        sources.append("speech with no text")
    if kinds - {"disagreement"}:
        sources.append("the findings")
    if "disagreement" in kinds:
        sources.append("the other recogniser")
    if by_model:
        sources.insert(0, by_model)
    if has_scores:
        sources.insert(0, "the recogniser's scores")
    if has_scores or by_model:
        return f"The plan rests on {listed(sources)}."
    if sources:
        return f"This file has no scores, so the plan rests only on {listed(sources)}. It cannot see a misheard word."
    order = "puts the quickest speech first" if evidence.transcript.is_timed else "goes through the text"
    return f"This file has no scores and nothing else stands out, so the plan only {order}."

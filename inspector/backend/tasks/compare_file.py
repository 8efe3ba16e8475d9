"""What the window asks a worker for: the open transcript beside another text."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from inspector.backend.analysis.findings.model import Finding
from inspector.backend.analysis.scoring.alignment_layout import Columns, lay_out
from inspector.backend.analysis.scoring.byte_cuts import tokenizer_of
from inspector.backend.analysis.scoring.checked import BIAS_WARNING, checked_words, is_partly_checked
from inspector.backend.analysis.scoring.comparison import HYPOTHESIS, REFERENCE, Comparison
from inspector.backend.analysis.scoring.disagreements import disagreements
from inspector.backend.analysis.scoring.examples import Confusions, Tables, places_in
from inspector.backend.analysis.scoring.rates import Report, commonest
from inspector.backend.base import progress
from inspector.backend.base.errors import TokenizerNeededError
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.storage.open_review import OpenRequest, open_and_remember
from inspector.backend.storage.reading_choice import NO_CHOICE, ReadingChoice
from inspector.backend.storage.store import Store
from inspector.backend.storage.tier_options import TierOptions
from inspector.backend.tokenizer.loading import TokenizerSpec

Mode = Literal["reference", "recogniser", "corrections", "checked"]


class Other(NamedTuple):
    """The file that the open transcript is set beside."""

    path: Path
    store: Store
    choice: ReadingChoice = NO_CHOICE
    reading: int = 0  # changes whenever the user picks the file, which is then read afresh


class OtherReading(NamedTuple):
    """How the other file was read, and how else it could be."""

    source: Path
    choice: ReadingChoice
    tiers: TierOptions


class Request(NamedTuple):
    """What to compare, and how."""

    transcript: Corrected
    mode: Mode | None  # None for a dropped file, which shows what it is
    other: Other | None = None
    keep_punctuation: bool = False
    tokenizer: TokenizerSpec | None = None
    whole: bool = True  # if not, only the findings are wanted
    warnings: tuple[str, ...] = ()  # about the open transcript's corrections


class Beside(NamedTuple):
    """The rates, the two texts word above word, and their confusions."""

    report: Report
    columns: Columns
    tables: Tables  # whose places are columns


class Answer(NamedTuple):
    """A finished comparison, and the findings that a second recogniser gives."""

    mode: Mode
    other_is_corrected: bool = False
    beside: Beside | None = None
    findings: tuple[Finding, ...] = ()
    loose_findings: tuple[Finding, ...] = ()  # the same by time alone, for when an edit has moved the rows
    other_reading: OtherReading | None = None


def set_beside(request: Request) -> Answer:
    mine = request.transcript
    mode = request.mode
    other = None
    other_reading = None
    if mode in ("corrections", "checked") or request.other is None:
        mode, kept = mode or "corrections", checked_words(mine) if mode == "checked" else None
        comparison = Comparison.of(mine, mine.original, request.keep_punctuation, kept)
    else:
        other, other_reading = _read(request.other, request.tokenizer)
        mode = mode or ("recogniser" if _is_recognised(other) else "reference")
        comparison = Comparison.of(other, mine, request.keep_punctuation)
    columns = lay_out(comparison, HYPOTHESIS if other else REFERENCE)
    findings = disagreements(comparison, columns, mine) if mode == "recogniser" else []
    loose = tuple(replace(each, words=range(0)) for each in findings if each.start_us is not None)
    beside = _in_full(comparison, columns, other) if request.whole else None
    if beside:
        beside.report.warnings += request.warnings
    if beside and mode == "checked" and is_partly_checked(mine):
        beside.report.warnings.append(BIAS_WARNING)
    return Answer(mode, bool(other and other.is_touched), beside, tuple(findings), loose, other_reading)


_last: dict[Other, tuple[Corrected, OtherReading]] = {}


def _read(other: Other, tokenizer: TokenizerSpec | None) -> tuple[Corrected, OtherReading]:
    """Kept, since every edit asks again. Bare ids are tried with the open transcript's tokenizer."""
    if other not in _last:
        _last.clear()
        request = OpenRequest(other.path, choice=other.choice, store=other.store)
        try:
            review = open_and_remember(request)
        except TokenizerNeededError:
            if not tokenizer:
                raise
            review = open_and_remember(replace(request, tokenizer=tokenizer))
        reading = OtherReading(review.source, review.choice, TierOptions.of(review.transcript))
        _last[other] = review.transcript_with_warnings(), reading
    return _last[other]


def _is_recognised(transcript: Corrected) -> bool:
    has_scores = not (np.isnan(transcript.words.confidence).all() and np.isnan(transcript.segments.confidence).all())
    return not transcript.is_touched and (has_scores or (transcript.has_own_tokens and len(transcript.tokens) > 0))


def _in_full(comparison: Comparison, columns: Columns, other: Corrected | None) -> Beside:
    progress.report("Comparing the letters")
    report = comparison.report(tokenizer_of(comparison.transcripts[HYPOTHESIS]))
    report.warnings += [f"{other.path.name}: {each}" for each in other.warnings] if other else []
    words = commonest(report.words)
    graphemes = commonest(report.graphemes)
    report.words.clear()
    report.graphemes.clear()
    of_words, of_graphemes = places_in(comparison)
    marks = Confusions.of([each for each in words if each.marks_only], of_words)
    return Beside(
        report, columns, Tables(Confusions.of(words, of_words), Confusions.of(graphemes, of_graphemes), marks)
    )

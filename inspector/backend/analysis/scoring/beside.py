"""What the window asks a worker for: the open transcript beside another text."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from inspector.backend import progress
from inspector.backend.analysis.finding import Finding
from inspector.backend.analysis.scoring.aligning import Alignment
from inspector.backend.analysis.scoring.byte_cuts import tokenizer_of
from inspector.backend.analysis.scoring.checked import checked_words
from inspector.backend.analysis.scoring.columns import Columns, lay_out
from inspector.backend.analysis.scoring.comparison import HYPOTHESIS, REFERENCE, Comparison, confused
from inspector.backend.analysis.scoring.disagreements import disagreements
from inspector.backend.analysis.scoring.report import Confused, Confusion, Report, commonest
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.errors import TokenizerNeededError
from inspector.backend.resuming import OpenRequest, resume
from inspector.backend.tokenizer.loading import TokenizerSpec
from inspector.backend.transcript.tiers import Indexes

Mode = Literal["reference", "recogniser", "corrections", "checked"]


class Other(NamedTuple):
    path: Path
    spare: Path
    encoding: str | None = None
    reading: int = 0  # changes whenever the user picks the file, which is then read afresh


class Request(NamedTuple):
    transcript: Corrected
    mode: Mode | None  # None for a dropped file, which shows what it is
    other: Other | None = None
    keep_punctuation: bool = False
    tokenizer: TokenizerSpec | None = None
    whole: bool = True  # if not, only the findings are wanted


@dataclass(frozen=True, eq=False)
class Confusions:
    """Commonest first. Lists of texts and numbers, because thousands of small objects are slow to hand over."""

    texts: tuple[list[str], list[str]]
    edges: list[int]  # the examples of row `n` are those from `edges[n]` up to `edges[n + 1]`
    columns: Indexes

    def __len__(self) -> int:
        return len(self.edges) - 1

    def __getitem__(self, row: int) -> Confusion:
        return Confusion(self.texts[0][row], self.texts[1][row], self.edges[row + 1] - self.edges[row])

    def examples(self, row: int) -> Indexes:
        return self.columns[self.edges[row] : self.edges[row + 1]]


class Beside(NamedTuple):
    report: Report
    columns: Columns
    words: Confusions
    graphemes: Confusions
    marks: Confusions  # the words that differ in tone or diacritics alone


class Answer(NamedTuple):
    mode: Mode
    other_is_corrected: bool = False
    beside: Beside | None = None
    findings: tuple[Finding, ...] = ()
    loose_findings: tuple[Finding, ...] = ()  # the same by time alone, for when an edit has moved the rows


def set_beside(request: Request) -> Answer:
    mine, mode, other = request.transcript, request.mode, None
    if mode in ("corrections", "checked") or request.other is None:
        mode, kept = mode or "corrections", checked_words(mine) if mode == "checked" else None
        comparison = Comparison.of(mine, mine.original, request.keep_punctuation, kept)
    else:
        other = _read(request.other, request.tokenizer)
        mode = mode or ("recogniser" if _is_recognised(other) else "reference")
        comparison = Comparison.of(other, mine, request.keep_punctuation)
    columns = lay_out(comparison, HYPOTHESIS if other else REFERENCE)
    findings = disagreements(comparison, columns, mine) if mode == "recogniser" else []
    loose = tuple(replace(each, words=range(0)) for each in findings if each.start_us is not None)
    beside = _in_full(comparison, columns, other) if request.whole else None
    return Answer(mode, bool(other and other.is_touched), beside, tuple(findings), loose)


_last: dict[Other, Corrected] = {}


def _read(other: Other, tokenizer: TokenizerSpec | None) -> Corrected:
    """Kept, since every edit asks again. Bare ids are tried with the open transcript's tokenizer."""
    if other not in _last:
        _last.clear()
        request = OpenRequest(other.path, encoding=other.encoding, spare=other.spare)
        try:
            work = resume(request)
        except TokenizerNeededError:
            if not tokenizer:
                raise
            work = resume(replace(request, tokenizer=tokenizer))
        _last[other] = replace(work.transcript, warnings=[*work.problems, *work.transcript.warnings])
    return _last[other]


def _is_recognised(transcript: Corrected) -> bool:
    has_scores = not (np.isnan(transcript.words.confidence).all() and np.isnan(transcript.segments.confidence).all())
    return not transcript.is_touched and (has_scores or (transcript.has_own_tokens and len(transcript.tokens) > 0))


def _in_full(comparison: Comparison, columns: Columns, other: Corrected | None) -> Beside:
    progress.report("Comparing the letters")
    report = comparison.report(tokenizer_of(comparison.transcripts[HYPOTHESIS]))
    report.warnings += [f"{other.path.name}: {each}" for each in other.warnings] if other else []
    words, graphemes = commonest(report.words), commonest(report.graphemes)
    report.words.clear()
    report.graphemes.clear()
    places = np.arange(len(columns), dtype=np.int32)
    return Beside(
        report,
        columns,
        _with_examples(words, comparison.words, places),
        _with_examples(graphemes, comparison.graphemes, comparison.word_columns),
        _with_examples([each for each in words if each.marks_only], comparison.words, places),
    )


def _with_examples(ranked: list[Confusion], alignment: Alignment, word_columns: Indexes) -> Confusions:
    found = defaultdict[Confused, list[int]](list)
    for column, pair in zip(*confused(alignment), strict=True):
        found[pair].append(column)
    columns = np.array([column for each in ranked for column in found[each[:2]]], np.int32)
    texts = [each.reference for each in ranked], [each.hypothesis for each in ranked]
    return Confusions(texts, np.cumsum([0, *(each.times for each in ranked)]).tolist(), word_columns[columns])

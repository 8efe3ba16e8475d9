"""What the Compare page says about a comparison."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication

from inspector.backend.analysis.scoring.rates import Report, percent
from inspector.viewmodels.compare.folders import FolderComparer
from inspector.viewmodels.compare.state import Comparer


def tr(text: str) -> str:
    return QCoreApplication.translate("Compare", text)


class CompareSummary(NamedTuple):
    figures: tuple[tuple[str, str], tuple[str, str]]  # each with its title
    heading: str
    counts: str
    byte_cuts: str
    warnings: list[str]


def hint(comparer: Comparer) -> str:
    """Why there is nothing to show, if there is a reason other than that nothing is chosen."""
    if comparer.folders.is_busy:
        return tr("Scoring the folders…")
    if not comparer.review.file:
        return tr("Open a transcript first. Then set it beside a reference, another recogniser or your corrections.")
    if comparer.is_busy:
        return tr("Comparing…")
    if comparer.mode == "checked" and not comparer.review.transcript.count("checked"):
        return tr("No segment is checked yet. On the Review page, listen, correct, and mark each segment as checked.")
    if comparer.mode == "corrections" and not comparer.review.transcript.is_touched:
        return tr("You have not corrected anything yet. Do that on the Review page, and come back.")
    return (
        tr("Neither text has any words.") if comparer.mode else tr("Choose what to set beside it, or drop a file here.")
    )


def has_result(comparer: Comparer) -> bool:
    if not (comparer.review.file and comparer.beside and len(comparer.beside.columns)):
        return False
    return comparer.mode != "corrections" or comparer.review.transcript.is_touched


def summary(comparer: Comparer) -> CompareSummary:
    assert comparer.beside
    no_tokenizer = tr("The transcript has no tokenizer, so it is not known which words are cut into bytes.")
    return _summary(comparer.beside.report, _heading(comparer), no_tokenizer, comparer.mode == "recogniser")


def folder_summary(folders: FolderComparer) -> CompareSummary:
    assert folders.scores
    request = folders.scores.request
    heading = (
        tr("The recogniser on the segments that you have checked in {}") if request.checked else tr("{} against {}")
    )
    no_tokenizer = tr("No file has a tokenizer, so it is not known which words are cut into bytes.")
    alike = request.hypotheses.name == request.references.name and not request.checked
    names = (each if alike else each.name for each in (request.hypotheses, request.references))
    return _summary(folders.scores.report, heading.format(*names), no_tokenizer)


def _summary(report: Report, heading: str, cuts: str, agrees: bool = False) -> CompareSummary:
    rates = report.total
    words = report.total.words
    titles = (tr("words differ"), tr("characters differ")) if agrees else (tr("word errors"), tr("character errors"))
    counts = (
        tr("The other has {:,} words: {:,} different, {:,} only there, {:,} only here. Tone or diacritics alone: {:,}.")
        if agrees
        else tr("Of {:,} words: {:,} substituted, {:,} deleted, {:,} inserted. Tone or diacritics alone: {:,}.")
    ).format(words.reference_units, words.substitutions, words.deletions, words.insertions, rates.marks_only)
    if report.byte_cuts:
        cuts = report.byte_cuts.sentence(tr("Differences") if agrees else tr("Errors"))
    figures = (percent(words), titles[0]), (percent(rates.characters), titles[1])
    return CompareSummary(figures, heading, counts, cuts if words.reference_units else "", report.warnings)


def _heading(comparer: Comparer) -> str:
    transcript = comparer.review.transcript
    if comparer.mode == "checked":
        text = tr("The recogniser on the segments that you have checked: {:,} of {:,}")
        return text.format(transcript.count("checked"), len(transcript.segments))
    if not comparer.other:
        return tr("The recogniser against your corrections. What you have not corrected counts as right.")
    sides = (transcript.path, transcript.is_touched), (comparer.other.path, comparer.other_is_corrected)
    parts = 2 if transcript.path.name == comparer.other.path.name else 1  # their folders tell them apart
    names = (
        (tr("{} (as corrected)") if corrected else "{}").format(Path(*path.parts[-parts:])) for path, corrected in sides
    )
    text = tr("{} beside {}") if comparer.mode == "recogniser" else tr("{} against {}")
    return text.format(*names)

"""What the Sample pane says."""

from typing import NamedTuple

from PySide6.QtCore import QCoreApplication

from inspector.backend.analysis.findings.labels import isolated
from inspector.backend.analysis.sample.estimate import EstimatedRate
from inspector.backend.analysis.sample.method import interval_text, place_text, progress_text, rate_text
from inspector.backend.text.wording import shortened
from inspector.viewmodels.sample.sampler import Sampler

_EDGE_WORDS = 4


def tr(text: str) -> str:
    return QCoreApplication.translate("Sample", text)


class RateFigure(NamedTuple):
    """One of the two rates."""

    value: str
    title: str
    interval: str


def figures(sampler: Sampler) -> list[RateFigure]:
    """The word and character error rates, once the sample has any words."""
    estimate = sampler.estimate
    if not estimate or estimate.words.error_rate is None:
        return []

    def figure(rate: EstimatedRate, title: str) -> RateFigure:
        if estimate.is_exact:
            return RateFigure(rate_text(rate), title, tr("exact"))
        limits = interval_text(rate)
        return RateFigure(rate_text(rate), title, tr("95%: {}").format(limits) if limits else tr("no interval yet"))

    return [figure(estimate.words, tr("word errors")), figure(estimate.characters, tr("character errors"))]


def progress(sampler: Sampler) -> str:
    return progress_text(sampler.estimate) if sampler.estimate else sampler.problem or tr("Drawing the sample…")


def task(sampler: Sampler, check_key: str) -> str:
    """What the user is to do now."""
    stretch = sampler.current
    if not stretch:
        if sampler.is_walking:
            return tr("Going to the next stretch…")
        if sampler.estimate and sampler.estimate.checked:
            return ""
        return tr(
            "How good is the recogniser here? Hear and correct stretches that are drawn at random, and get its error "
            "rate with a 95% interval."
        )
    place = place_text(stretch)
    words = " ".join(sampler.current_texts()).split()
    if not words:
        return tr("Now {}, which has no text. Type any speech that you hear, then press {}.").format(place, check_key)
    if len(words) > 2 * _EDGE_WORDS:
        words = [*words[:_EDGE_WORDS], "…", *words[-_EDGE_WORDS:]]
    text = isolated("“{}”".format(" ".join(shortened(word, 30) for word in words)))
    return tr("Now {}: {}\nCorrect all of it, add what was skipped, then press {}.").format(place, text, check_key)


def warnings(sampler: Sampler) -> str:
    return "\n".join((*sampler.estimate.errors, *sampler.estimate.warnings)) if sampler.estimate else ""

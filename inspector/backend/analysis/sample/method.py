"""An estimate in words: its figures, its progress, and a statement of method for a paper."""

import math
from typing import TYPE_CHECKING

from inspector.backend.analysis.sample.stretches import Stretch
from inspector.backend.base.version import VERSION
from inspector.backend.text.wording import clock, counted
from inspector.backend.transcript.tiers import SECOND

if TYPE_CHECKING:
    from inspector.backend.analysis.sample.estimate import Estimate, EstimatedRate


def rate_text(rate: "EstimatedRate") -> str:
    """`12.5%`, or a dash while there are no words."""
    return "–" if rate.error_rate is None else f"{rate.error_rate:.1%}"


def interval_text(rate: "EstimatedRate") -> str:
    """`9.8–16.1%`, or nothing while there is no interval."""
    return "" if rate.low is None or rate.high is None else f"{100 * rate.low:.1f}–{rate.high:.1%}"


def place_text(stretch: Stretch) -> str:
    """Where a stretch lies in its file."""
    if stretch.is_timed:
        place = f"{clock(stretch.start_us / SECOND, 1)}–{clock(stretch.end_us / SECOND, 1)}"
    elif len(stretch.segments) == 1:
        place = f"segment {stretch.segments[0] + 1:,}"
    else:
        place = f"segments {stretch.segments[0] + 1:,}–{stretch.segments[-1] + 1:,}"
    return f"{stretch.recording} {place}" if stretch.recording else place


def progress_text(estimate: "Estimate") -> str:
    """How much is checked, and what more would bring."""
    if not estimate.stretches:
        return "There is neither text nor sound to draw a sample from."
    if estimate.is_exact:
        return f"All is checked ({_stretches(estimate.stretches)}), so the rates are exact."
    done = f"{estimate.checked:,} of {_stretches(estimate.stretches)} checked."
    if estimate.needed == estimate.stretches:
        return f"{done} There are too few to sample from, so check them all for the exact rates."
    if estimate.needed == estimate.stretches - estimate.checked:
        return f"{done} That is too few for an interval: check the other {estimate.needed:,} for the exact rates."
    if estimate.needed:
        return f"{done} An interval needs {estimate.needed:,} more with speech."
    halving = math.ceil(4 * estimate.checked / (1 + 3 * estimate.checked / estimate.stretches))
    return f"{done} About {halving:,} in all would halve the interval."


def method_of(estimate: "Estimate") -> str | None:
    """The result and how it was reached. None until there is an interval."""
    words = estimate.words
    characters = estimate.characters
    if words.low is None:
        return None
    said = counted(words.score.reference_units, "word")
    ignored = "case" if estimate.keep_punctuation else "case and punctuation"
    counting = f"Errors were counted with Token Inspector {VERSION}, ignoring {ignored}"
    if estimate.is_exact:
        return (
            f"The recogniser's word error rate was {rate_text(words)} and its character error rate "
            f"{rate_text(characters)}, against a correction by ear of the whole transcript ({said}). {counting}."
        )
    sound = "" if estimate.untimed else f"{_duration(estimate.checked_seconds)}, "
    return (
        f"The recogniser's word error rate was {rate_text(words)} (95% CI {interval_text(words)}) and its character "
        f"error rate {rate_text(characters)} (95% CI {interval_text(characters)}), estimated by correcting by ear a "
        f"simple random sample of {estimate.checked:,} ({sound}{said}) of the {estimate.stretches:,} stretches into "
        f"which {_population(estimate)}. {counting}; the intervals are gamma intervals for a ratio estimator, with "
        "stretches as clusters and a finite population correction."
    )


def _population(estimate: "Estimate") -> str:
    files = "" if estimate.files == 1 else f" in {estimate.files:,} files"
    if estimate.untimed == estimate.stretches:
        return f"the text{files} was divided"
    if estimate.untimed:
        return f"the sound{files} was divided, or the text where it had no times"
    return f"all {_duration(estimate.seconds)} of sound{files} were divided, pauses included"


def _stretches(count: int) -> str:
    return counted(count, "stretch", "stretches")


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:,.1f} hours" if seconds >= 2 * 3600 else f"{seconds / 60:.1f} minutes"

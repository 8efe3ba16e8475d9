"""How findings are put into words, wherever they are shown."""

import re
from collections.abc import Sequence

from inspector.backend.analysis.findings.model import SEVERITIES, Finding
from inspector.backend.analysis.findings.settings import KINDS
from inspector.backend.analysis.plan.model import Stretch
from inspector.backend.text.characters import visible
from inspector.backend.text.wording import clock, shortened
from inspector.backend.transcript.tiers import SECOND

_QUOTED = re.compile(r"(?<=“)[^“”]*(?=”)")


def quoted(text: str) -> str:
    """Text in quotation marks: on one line, shortened, and with unprintable characters made visible."""
    text = shortened(" ".join(text.split()))
    if not text.isprintable():
        text = visible(text, spaces=False, joiners=False)
    return f"“{text}”"


def duration(length: float) -> str:
    """Microseconds as `2.5 s`, `40 s` or `3 min`."""
    seconds = length / SECOND
    if seconds < 10:
        return f"{seconds:.1f} s"
    if seconds < 180:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:,.0f} min"


def isolated(reason: str) -> str:
    """A reason with direction marks for the screen, where a quotation in Arabic would turn the sentence round."""
    return "\u200e" + _QUOTED.sub(lambda match: f"\u2068{match[0]}\u2069", reason)


def title_of(finding: Finding) -> str:
    """The name of its kind, as the user reads it."""
    return KINDS[finding.kind].title


def place_of(finding: Finding | Stretch, with_recording: bool, whole: bool = False) -> str:
    """Where it is: `0:17.0`, with `whole` as `0:17.0–0:21.3`, and in an untimed file as `word 12`."""
    if finding.start is None or finding.end is None:
        place = f"word {finding.words.start + 1:,}" if finding.words else ""
    elif whole:
        place = f"{clock(finding.start, 1)}–{clock(finding.end, 1)}"
    else:
        place = clock(finding.start, 1)
    if with_recording and finding.recording:
        return f"{shortened(finding.recording, 30)} {place}"
    return place


def tally(counts: Sequence[int]) -> str:
    """`1 high · 4 low`, from the number of findings of each severity."""
    parts = [f"{count:,} {name}" for count, name in zip(counts, SEVERITIES, strict=True) if count]
    return " · ".join(parts) or "No findings"

"""How findings are put into words, wherever they are shown."""

import re
from collections.abc import Sequence

from inspector.backend.analysis.findings.model import SEVERITIES, Finding
from inspector.backend.analysis.findings.settings import KINDS
from inspector.backend.text.characters import visible
from inspector.backend.text.wording import clock, shortened
from inspector.backend.transcript.tiers import SECOND

_QUOTED = re.compile(r"(?<=“)[^“”]*(?=”)")


def quoted(text: str) -> str:
    text = shortened(" ".join(text.split()))
    return f"“{text if text.isprintable() else visible(text, spaces=False, joiners=False)}”"


def duration(length: float) -> str:
    seconds = length / SECOND
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s" if seconds < 180 else f"{seconds / 60:,.0f} min"


def isolated(reason: str) -> str:
    """For the screen, where a quotation in Arabic would turn the sentence round."""
    return "\u200e" + _QUOTED.sub(lambda match: f"\u2068{match[0]}\u2069", reason)


def title_of(finding: Finding) -> str:
    return KINDS[finding.kind].title


def place_of(finding: Finding, with_recording: bool, whole: bool = False) -> str:
    if finding.start is None or finding.end is None:
        place = f"word {finding.words.start + 1:,}" if finding.words else ""
    else:
        place = clock(finding.start, 1) + f"–{clock(finding.end, 1)}" * whole
    return f"{shortened(finding.recording, 30)} {place}" if with_recording and finding.recording else place


def tally(counts: Sequence[int]) -> str:
    """From the number of each severity."""
    return (
        " · ".join(f"{count:,} {name}" for count, name in zip(counts, SEVERITIES, strict=True) if count)
        or "No findings"
    )

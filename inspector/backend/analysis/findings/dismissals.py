"""Findings that the user has judged harmless. They are known by kind and place, so they outlast edits."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

from inspector.backend.analysis.findings.model import Finding
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import Change, Dismissal
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NO_ROW, SECOND

_SLACK = SECOND // 100
_MAY_GROW = 0.2  # of its length, at each end: a finding that grows by more is a new one


def dismissal_of(transcript: Transcript, finding: Finding) -> Dismissal:
    """With no times, the recogniser's words count as seconds, since edits do not renumber those."""
    if finding.start_us is not None and finding.end_us is not None:
        return Dismissal(finding.kind, finding.start_us, finding.end_us, finding.recording)
    first, last = (_original_row(transcript, row) for row in (finding.words.start, finding.words.stop - 1))
    return Dismissal(finding.kind, first * SECOND, (last + 1) * SECOND, finding.recording)


def _original_row(transcript: Transcript, word: int) -> int:
    """For a typed word, that of the nearest word before it."""
    rows = transcript.words.row_id
    return next((int(rows[at]) for at in range(min(word, len(rows) - 1), -1, -1) if rows[at] != NO_ROW), NO_ROW)


def dismiss(transcript: Corrected, finding: Finding) -> Change:
    return Change(dismissed=tuple(dict.fromkeys((*transcript.dismissed, dismissal_of(transcript, finding)))))


def not_dismissed(transcript: Transcript, findings: Iterable[Finding]) -> list[Finding]:
    spans = defaultdict[tuple[str, str | None], list[tuple[int, int]]](list)
    for each in sorted(transcript.dismissed if isinstance(transcript, Corrected) else (), key=lambda d: d.start_us):
        spans[each.kind, each.recording].append((each.start_us, each.end_us))
    reach = {key: list(accumulate((end for _, end in own), max)) for key, own in spans.items()}

    def is_dismissed(finding: Finding) -> bool:
        if (key := (finding.kind, finding.recording)) not in spans:
            return False
        place = dismissal_of(transcript, finding)
        slack = _SLACK + (place.end_us - place.start_us) * _MAY_GROW
        earlier = bisect_right(spans[key], place.start_us + slack, key=lambda span: span[0])
        return bool(earlier) and reach[key][earlier - 1] >= place.end_us - slack

    return [each for each in findings if not is_dismissed(each)]

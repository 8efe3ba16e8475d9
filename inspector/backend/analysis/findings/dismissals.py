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

_Key = tuple[str, str | None]  # a kind of finding, and a recording


def dismissal_of(transcript: Transcript, finding: Finding) -> Dismissal:
    """The kind and place by which a finding is remembered.

    With no times, the recogniser's words count as seconds, since edits do not renumber those.
    """
    if finding.start_us is not None and finding.end_us is not None:
        return Dismissal(finding.kind, finding.start_us, finding.end_us, finding.recording)
    first = _original_row(transcript, finding.words.start)
    last = _original_row(transcript, finding.words.stop - 1)
    return Dismissal(finding.kind, first * SECOND, (last + 1) * SECOND, finding.recording)


def _original_row(transcript: Transcript, word: int) -> int:
    """A word's row in the recogniser's output. For a typed word, that of the nearest word before it."""
    rows = transcript.words.row_id
    for at in range(min(word, len(rows) - 1), -1, -1):
        if rows[at] != NO_ROW:
            return int(rows[at])
    return NO_ROW


def dismiss(transcript: Corrected, finding: Finding) -> Change:
    """The change that adds a finding to those dismissed."""
    dismissed = (*transcript.dismissed, dismissal_of(transcript, finding))
    return Change(dismissed=tuple(dict.fromkeys(dismissed)))


def dismissals_in(transcript: Transcript) -> tuple[Dismissal, ...]:
    """What the user has dismissed. Only a review holds any."""
    return transcript.dismissed if isinstance(transcript, Corrected) else ()


def not_dismissed(transcript: Transcript, findings: Iterable[Finding]) -> list[Finding]:
    """The findings that lie within no dismissal of their own kind."""
    starts = defaultdict[_Key, list[int]](list)
    ends = defaultdict[_Key, list[int]](list)
    for each in sorted(dismissals_in(transcript), key=lambda each: each.start_us):
        starts[each.kind, each.recording].append(each.start_us)
        ends[each.kind, each.recording].append(each.end_us)
    latest_end_so_far = {key: list(accumulate(own, max)) for key, own in ends.items()}

    def is_dismissed(finding: Finding) -> bool:
        key = (finding.kind, finding.recording)
        if key not in starts:
            return False
        place = dismissal_of(transcript, finding)
        slack = _SLACK + (place.end_us - place.start_us) * _MAY_GROW
        earlier = bisect_right(starts[key], place.start_us + slack)
        return earlier > 0 and latest_end_so_far[key][earlier - 1] >= place.end_us - slack

    return [each for each in findings if not is_dismissed(each)]

"""Findings as arrays, for the window: unpickling an object for each of 50,000 would stall typing."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from inspector.backend.analysis.findings.model import SEVERITIES, Finding
from inspector.backend.analysis.words import places_in_recording
from inspector.backend.display.lanes import Lane, lane_of
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.selection import WORDS
from inspector.backend.transcript.tiers import NO_ROW, NO_TIME, SECOND, Times

_ROW = np.dtype([(name, np.int64) for name in ("first_byte", "stop_byte", "severity", "recording", "start", "end")])


@dataclass(frozen=True, eq=False)
class PackedFindings:
    """Findings in the queue's order. `data` holds each one pickled, and `rows` what is needed of all at once.

    Its times are on the timeline's axis, which counts words where a file has no times.
    """

    rows: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, _ROW))
    data: NDArray[np.uint8] = field(default_factory=lambda: np.zeros(0, np.uint8))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, row: int) -> Finding:
        first = self.rows["first_byte"][row]
        stop = self.rows["stop_byte"][row]
        found: Finding = pickle.loads(self.data[first:stop].tobytes())  # made by `pack`, and never read from a file
        return found

    def span(self, row: int) -> tuple[int, int]:
        """Where a finding starts and ends on the timeline."""
        return int(self.rows["start"][row]), int(self.rows["end"][row])

    def recording(self, row: int) -> int:
        """The number of a finding's recording, or NO_ROW."""
        return int(self.rows["recording"][row])

    def counts(self) -> list[int]:
        """The number of findings of each severity."""
        return list(np.bincount(self.rows["severity"], minlength=len(SEVERITIES)).tolist())

    def without(self, row: int) -> Self:
        """A copy that lacks one finding."""
        return replace(self, rows=np.delete(self.rows, row))

    def lanes(self, recording: int) -> list[Lane]:
        """A recording's findings as timeline lanes, one for each severity. The lanes' rows are rows here."""
        mine = self.rows["recording"] == recording
        times = (self.rows["start"], self.rows["end"])
        return [
            lane_of("marks", name, WORDS, np.flatnonzero(mine & (self.rows["severity"] == number)), times)
            for number, name in enumerate(SEVERITIES)
        ]


def pack(transcript: Transcript, findings: Sequence[Finding]) -> PackedFindings:
    """These findings, in this order, as arrays."""
    parts = [pickle.dumps(each) for each in findings]
    rows = np.zeros(len(findings), _ROW)
    numbers = {name: number for number, name in enumerate(transcript.recordings)}
    unnamed = 0 if len(numbers) == 1 else NO_ROW
    has_untimed = any(each.start_us is None for each in findings)
    places = places_in_recording(transcript) if has_untimed else np.zeros(0, np.int64)
    spans = [_span(each, places) for each in findings]
    rows["stop_byte"] = np.cumsum(list(map(len, parts)))
    rows["first_byte"][1:] = rows["stop_byte"][:-1]
    rows["severity"] = [SEVERITIES.index(each.severity) for each in findings]
    rows["recording"] = [numbers.get(each.recording or "", unnamed) for each in findings]
    rows["start"], rows["end"] = np.array(spans, np.int64).reshape(-1, 2).T
    return PackedFindings(rows, np.frombuffer(b"".join(parts), np.uint8))


def _span(finding: Finding, places: Times) -> tuple[int, int]:
    if finding.start_us is not None and finding.end_us is not None:
        return finding.start_us, finding.end_us
    if not finding.words or finding.words.stop > len(places):
        return NO_TIME, NO_TIME
    return int(places[finding.words[0]]) * SECOND, (int(places[finding.words[-1]]) + 1) * SECOND

"""A place that deserves a listen, and why."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from inspector.backend.transcript.tiers import SECOND

Severity = Literal["high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low")


class Fix(NamedTuple):
    """The obvious correction. Its rows hold only for the very transcript that was checked."""

    action: Literal["delete", "type", "start", "end", "shorten"]
    words: range = range(0)  # to delete or shorten, or whose edge to move
    time_us: int = 0  # where the edge goes
    text: str = ""  # what a word is shortened to
    keeps_one: bool = False  # copy of a loop


@dataclass(frozen=True)
class Finding:
    kind: str
    severity: Severity
    start_us: int | None  # None in an untimed transcript
    end_us: int | None
    reason: str
    recording: str | None = None
    words: range = range(0)  # the rows that it is about, if any
    fix: Fix | None = None
    weight: float = 0  # orders findings of one severity: roughly the seconds of text that are wrong

    @property
    def start(self) -> float | None:
        return None if self.start_us is None else self.start_us / SECOND

    @property
    def end(self) -> float | None:
        return None if self.end_us is None else self.end_us / SECOND

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("kind", "severity", "start", "end", "reason", "recording")}

"""A place that deserves a listen, and why."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from inspector.backend.transcript.tiers import SECOND

Severity = Literal["high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low")


class Fix(NamedTuple):
    """The obvious correction. Its rows hold only for the very transcript that was checked."""

    action: Literal["delete", "type", "start", "end", "shorten", "respell"]
    words: range = range(0)  # to delete or shorten, or whose edge to move
    time_us: int = 0  # where the edge goes
    text: str = ""  # what a word is shortened to, or the new spelling
    keeps_one: bool = False  # it leaves one copy of a loop
    span: tuple[int, int] = (0, 0)  # what is respelt, in its segment's text


@dataclass(frozen=True)
class Finding:
    """A place in a transcript that deserves a listen, as `check_transcript` gives it.

    `kind` is a name such as "loop" or "no_text", and `reason` is a sentence that gives the evidence. A `severity` of
    "high" means that text is probably invented or missing. `recording` is set where the file names its recordings.

        for finding in check_transcript(transcript, audio="talk.wav"):
            if finding.severity == "high":
                print(finding.start, finding.end, finding.reason)
    """

    kind: str
    severity: Severity
    start_us: int | None  # in microseconds; None in an untimed transcript
    end_us: int | None
    reason: str
    recording: str | None = None
    words: range = range(0)  # the rows that it is about, if any
    fix: Fix | None = None
    weight: float = 0  # orders findings of one severity: roughly the seconds of text that are wrong

    @property
    def start(self) -> float | None:
        """Seconds from the start of the recording, or None in an untimed transcript."""
        return None if self.start_us is None else self.start_us / SECOND

    @property
    def end(self) -> float | None:
        """Where it ends, in the same terms as `start`."""
        return None if self.end_us is None else self.end_us / SECOND

    def to_dict(self) -> dict[str, Any]:
        """The finding as `token-inspector check --json` prints it."""
        return {name: getattr(self, name) for name in ("kind", "severity", "start", "end", "reason", "recording")}


def rank(finding: Finding) -> tuple[int, float, str, int, int, str]:
    """The key that sorts the queue: by severity, then by weight, then by place."""
    place = finding.words.start if finding.start_us is None else finding.start_us
    severity = SEVERITIES.index(finding.severity)
    return severity, -finding.weight, finding.recording or "", place, finding.end_us or 0, finding.kind

"""What went into a dataset, and what did not."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inspector.backend.base.files import printable
from inspector.backend.corpus.dataset.model import LeftOut, Reason
from inspector.backend.corpus.dataset.splitting import Splits, seconds_of, voice_of
from inspector.backend.text.characters import visible
from inspector.backend.text.wording import clock, counted, shortened
from inspector.backend.transcript.tiers import SECOND

REPORT_NAME = "dataset-report.txt"
_HOUR_S = 3600


@dataclass(frozen=True)
class SplitTotal:
    """The size of one split."""

    clips: int
    seconds: float
    speakers: int
    recordings: int


@dataclass(frozen=True)
class DatasetReport:
    """The account of a dataset. Every segment that was read is in a split or among those left out."""

    folder: Path
    splits: dict[str, SplitTotal]
    left_out_totals: dict[Reason, tuple[int, float]]  # segments and seconds
    left_out: list[LeftOut]  # less the unchecked ones, which may be a hundred hours
    warnings: list[str]
    errors: list[str]  # of transcripts that could not be read

    @property
    def seconds(self) -> float:
        return sum(each.seconds for each in self.splits.values())

    @property
    def headline(self) -> str:
        clips = counted(sum(each.clips for each in self.splits.values()), "clip")
        return f"{clips}, {_length(self.seconds)}, in {printable(self.folder)}."

    def split_lines(self) -> list[str]:
        lines = []
        for name, total in self.splits.items():
            parts = [counted(total.clips, "clip"), _length(total.seconds), f"{total.seconds / self.seconds:.0%}"]
            if total.speakers:
                parts.append(counted(total.speakers, "speaker"))
            parts.append(counted(total.recordings, "recording"))
            lines.append(f"{name}: {', '.join(parts)}")
        return lines

    def left_out_lines(self) -> list[str]:
        return [
            f"Left out, {reason}: {counted(count, 'segment')}, {_length(seconds)}"
            for reason, (count, seconds) in self.left_out_totals.items()
        ]

    def as_text(self) -> str:
        """All of it, with a line for each segment that was left out."""
        each_segment = [
            f"{excerpt.transcript}, segment {excerpt.row + 1}, {clock(excerpt.start_us / SECOND)}–"
            f"{clock(excerpt.end_us / SECOND)}, {reason}: {visible(shortened(excerpt.text, 80), spaces=False)}"
            for excerpt, reason in self.left_out
        ]
        parts = [[self.headline], self.split_lines(), self.errors, self.warnings, self.left_out_lines(), each_segment]
        return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"

    def to_dict(self) -> dict[str, Any]:
        return {
            "output": printable(self.folder),
            "hours": self.seconds / _HOUR_S,
            "splits": {name: vars(total) for name, total in self.splits.items()},
            "left_out": {
                reason.name.lower(): {"segments": count, "seconds": seconds}
                for reason, (count, seconds) in self.left_out_totals.items()
            },
            "left_out_segments": [
                {
                    "file": excerpt.transcript,
                    "segment": excerpt.row,
                    "start": excerpt.start_us / SECOND,
                    "end": excerpt.end_us / SECOND,
                    "text": excerpt.text,
                    "reason": reason.name.lower(),
                }
                for excerpt, reason in self.left_out
            ],
            "warnings": self.warnings,
            "errors": self.errors,
        }


def report_of(
    folder: Path, splits: Splits, left_out: list[LeftOut], warnings: list[str], errors: list[str]
) -> DatasetReport:
    """The account of these clips and segments."""
    totals = {
        name: SplitTotal(
            len(clips),
            seconds_of(clips),
            speakers=len({voice_of(clip) for clip in clips if clip.speaker}),
            recordings=len({clip.recording for clip in clips}),
        )
        for name, clips in splits.items()
    }
    by_reason = {}
    for reason in Reason:
        if lengths := [each.excerpt.length_us for each in left_out if each.reason is reason]:
            by_reason[reason] = len(lengths), sum(lengths) / SECOND
    listed = [each for each in left_out if each.reason is not Reason.UNCHECKED]
    listed.sort(key=lambda each: (each.excerpt.transcript, each.excerpt.row))
    return DatasetReport(folder, totals, by_reason, listed, _distinct(warnings), _distinct(errors))


def _distinct(sentences: list[str]) -> list[str]:
    """Each once, and as valid Unicode even if it names a file whose name is not."""
    return [each.encode("utf-8", "replace").decode() for each in dict.fromkeys(sentences)]


def _length(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    return f"{seconds / _HOUR_S:.2f} h ({clock(seconds, 0)})"

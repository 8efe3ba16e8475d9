"""A listening plan: stretches of sound, best first."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from inspector.backend.transcript.tiers import SECOND, Floats, Times

SHORTEST = 2 * SECOND  # nobody can judge less sound than this, so no stretch costs less

Cause = Literal["words", "scores", "no_text", "finding", "disagreement", "model"]
CAUSES: tuple[Cause, ...] = ("words", "scores", "no_text", "finding", "disagreement", "model")
_REASONS: dict[Cause, str] = {
    "words": "Nothing stands out here, but any word may be wrong.",
    "scores": "The recogniser's scores leave room for doubt here.",
    "no_text": "Some of the speech here has no text.",
    "finding": "There is a finding here.",
    "disagreement": "The other recogniser has other words here.",
    "model": "The local model doubts the words here.",
}

# `start` and `end` are on the timeline's axis, which counts words where there are no times.
ROW = np.dtype(
    [
        ("start", np.int64),
        ("end", np.int64),
        ("cost", np.int64),  # microseconds of listening
        ("expected_errors", np.float32),
        ("recording", np.int32),
        ("first_word", np.int32),
        ("stop_word", np.int32),
        ("cause", np.uint8),  # into CAUSES
        ("timed", np.bool_),
    ]
)


class Stretch(NamedTuple):
    """A few seconds that are worth hearing, as `listening_plan` gives them.

    `expected_errors` is roughly how many words in it are wrong, invented or missing. `words` are the rows of its
    words, and `recording` is set where the file names its recordings.

        for stretch in listening_plan(transcript, audio="talk.wav")[:20]:
            print(stretch.start, stretch.end, stretch.expected_errors)
    """

    start_us: int | None  # in microseconds; None in an untimed transcript
    end_us: int | None
    expected_errors: float
    recording: str | None = None
    words: range = range(0)
    cause: Cause = "words"  # what most of its errors are expected from

    @property
    def start(self) -> float | None:
        """Seconds from the start of the recording, or None in an untimed transcript."""
        return None if self.start_us is None else self.start_us / SECOND

    @property
    def end(self) -> float | None:
        """Where it ends, in the same terms as `start`."""
        return None if self.end_us is None else self.end_us / SECOND

    @property
    def reason(self) -> str:
        """Its cause, as a sentence."""
        return _REASONS[self.cause]

    def to_dict(self) -> dict[str, Any]:
        """The stretch as plain values, with times in seconds."""
        return {name: getattr(self, name) for name in ("start", "end", "expected_errors", "recording", "cause")}


@dataclass(frozen=True, eq=False)
class Plan:
    """The stretches of one transcript, best first, as one array: a hundred hours have over 100,000."""

    rows: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, ROW))
    recordings: tuple[str, ...] = ()
    basis: str = ""  # a sentence on what it rests on
    has_scores: bool = True  # if not, the order is weak, and `basis` should be shown

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, row: int) -> Stretch:
        return next(iter(self.take(np.array([row]))))

    def __iter__(self) -> Iterator[Stretch]:
        rows = self.rows
        names = [*self.recordings, None]  # NO_ROW is the last
        columns = (
            np.where(rows["timed"], rows["start"], np.array(None)).tolist(),
            np.where(rows["timed"], rows["end"], np.array(None)).tolist(),
            rows["expected_errors"].astype(float).round(4).tolist(),
            map(names.__getitem__, rows["recording"].tolist()),
            map(range, rows["first_word"].tolist(), rows["stop_word"].tolist()),
            map(CAUSES.__getitem__, rows["cause"].tolist()),
        )
        return map(Stretch._make, zip(*columns, strict=True))

    @property
    def cost_us(self) -> int:
        """How long it takes to hear every stretch once."""
        return int(self.rows["cost"].sum())

    @property
    def expected_errors(self) -> float:
        """The errors that are expected in all its stretches."""
        return float(self.rows["expected_errors"].sum(dtype=float))

    @property
    def errors_per_second(self) -> Floats:
        """For each stretch, what a second of listening is expected to find. It never increases."""
        return errors_per_second(self.rows)

    def span(self, row: int) -> tuple[int, int]:
        """Where a stretch starts and ends on the timeline."""
        return int(self.rows["start"][row]), int(self.rows["end"][row])

    def recording(self, row: int) -> int:
        """The number of a stretch's recording, or NO_ROW."""
        return int(self.rows["recording"][row])

    def take(self, rows: NDArray[Any] | slice) -> Self:
        """The plan with only these stretches, given as numbers, a mask or a slice."""
        return replace(self, rows=self.rows[rows])

    def best(self, minutes: float) -> Self:
        """The best stretches that can be heard in so many minutes."""
        return self.take(slice(count_within(self.rows["cost"], minutes)))


def errors_per_second(rows: NDArray[np.void]) -> Floats:
    """The measure by which stretches are ranked."""
    rates: Floats = rows["expected_errors"].astype(float) * SECOND / rows["cost"]
    return rates


def count_within(costs: Times, minutes: float) -> int:
    """How many stretches, from the first on, can be heard in so many minutes. Any time at all gives one."""
    if not minutes > 0 or not len(costs):
        return 0
    return max(1, int(np.cumsum(costs).searchsorted(minutes * 60 * SECOND, "right")))

"""What a user can choose about training data."""

from dataclasses import dataclass

from inspector.backend.base.errors import InspectorError
from inspector.backend.text.wording import listed

SPLIT_RULES = ("both", "speaker", "recording", "none")
METADATA_FORMATS = ("csv", "jsonl")
LONGEST_LIMIT_S = 600  # a clip is held in memory whole


@dataclass(frozen=True)
class DatasetOptions:
    """The choices for one dataset."""

    split_by: str = "both"  # what must not be in two splits
    validation_percent: float = 10
    test_percent: float = 10
    max_seconds: float = 30  # what Whisper hears at a time
    unchecked: bool = False  # also take the segments that have no mark
    overlaps: bool = False  # also take those in which other speech is heard
    channel: int | None = None  # counted from 1; None mixes them all
    speaker_channels: tuple[tuple[str, int], ...] = ()  # for speakers who have a microphone of their own
    metadata: str = "csv"

    def __post_init__(self) -> None:
        if self.split_by not in SPLIT_RULES:
            raise InspectorError(f"Split by {listed(SPLIT_RULES, last='or')}, not by {self.split_by!r}.")
        if self.metadata not in METADATA_FORMATS:
            raise InspectorError(f"The metadata can be csv or jsonl, not {self.metadata!r}.")
        held_out = (self.validation_percent, self.test_percent)
        if not (min(held_out) >= 0 and sum(held_out) < 100):
            raise InspectorError("Validation and test take 0% or more each, and less than 100% together.")
        if not 0 < self.max_seconds <= LONGEST_LIMIT_S:
            raise InspectorError(f"The longest clip must be above 0 and at most {LONGEST_LIMIT_S} seconds.")
        channels = [self.channel, *dict(self.speaker_channels).values()]
        if any(channel is not None and channel < 1 for channel in channels):
            raise InspectorError("Channels are counted from 1, which is the left one.")

    @property
    def shares(self) -> dict[str, float]:
        """The part of the sound that each split is to get, for those that are wanted."""
        if self.split_by == "none":
            return {"train": 1}
        percents = {
            "train": 100 - self.validation_percent - self.test_percent,
            "test": self.test_percent,
            "validation": self.validation_percent,
        }
        return {split: percent / 100 for split, percent in percents.items() if percent}

    def channel_of(self, speaker: str | None) -> int | None:
        """The channel that a speaker's clips are cut from, counted from 1."""
        return dict(self.speaker_channels).get(speaker or "", self.channel)

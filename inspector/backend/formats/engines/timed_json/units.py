"""What the numbers count in a file that does not say: seconds, unless nobody speaks that slowly."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from inspector.backend.formats.engines.timed_json.entries import Entry
from inspector.backend.formats.engines.timed_json.fields import Stretch
from inspector.backend.tokenizer.whisper_layouts import WINDOW_S

# In seconds to a character. Ordinary speech takes 0.07, and slow Chinese 0.4.
_SLOWEST = 2.0
_FASTEST = 0.01
_UNITS = {100: "hundredths of a second", 1000: "milliseconds"}


def impossible_pace(entries: Sequence[Entry]) -> float | None:
    """The usual time that a character takes, if that cannot be in seconds."""
    timed: list[tuple[float, int]] = []
    for entry, following in pairwise([*entries, Entry()]):
        start = entry.span.start
        end = following.span.start if entry.span.end is None else entry.span.end
        characters = len((entry.text or "").strip())
        if characters and start is not None and end is not None and end > start:
            timed.append((end - start, characters))
    # Whisper spreads one invented word over a whole window of silence.
    if all(length <= WINDOW_S + 1 for length, _ in timed):
        return None
    pace = median(length / characters for length, characters in timed)
    return pace if pace > _SLOWEST else None


def to_seconds(root: Entry, known_unit: int | None, likely_unit: int) -> list[str]:
    """Turn the bare numbers in a tree into seconds, and return the warnings. Units are counts to a second."""
    bare = [entry for entry in root.walk() if entry.span.bare]
    whole = all(time % 1 == 0 for entry in bare for time in entry.span[:2] if time is not None)
    if whole and known_unit:
        _divide(bare, known_unit)
        return []
    pace = impossible_pace(bare)
    if pace is None:
        return []
    if not whole or pace / likely_unit < _FASTEST:
        return ["The times were read as seconds, which makes the speech impossibly slow. They may be in another unit."]
    _divide(bare, likely_unit)
    return [f"As seconds, the times would make the speech impossibly slow, so they were read as {_UNITS[likely_unit]}."]


def _divide(entries: list[Entry], unit: int) -> None:
    for entry in entries:
        start, end = (None if time is None else time / unit for time in entry.span[:2])
        entry.span = Stretch(start, end)

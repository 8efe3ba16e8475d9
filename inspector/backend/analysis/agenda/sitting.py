"""The time that the user has for listening, and what they have heard in it."""

import json
import re

import msgspec

from inspector.backend.analysis.agenda.model import MINUTE, Stop
from inspector.backend.analysis.agenda.spans import Rows, Span, as_rows
from inspector.backend.base.errors import InspectorError

MOST_MINUTES = 6000
_TIME = re.compile(r"(\d{1,6}(?:[.,]\d{1,6})?|[.,]\d{1,6})\s*(?:(h|hours?)|m|mins?|minutes?)?", re.IGNORECASE)


class Sitting(msgspec.Struct):
    """One go at a transcript or a corpus. It holds no text, and outlasts the program."""

    subject: str  # the path of the transcript's source, or of the folder
    time_us: int
    spent_us: int = 0
    errors_heard: float = 0
    heard: dict[str, list[Span]] = {}  # by a file's name in the corpus, with those of earlier sittings

    @property
    def left_us(self) -> int:
        """The time that is not spent yet."""
        return max(self.time_us - self.spent_us, 0)

    def heard_in(self, name: str) -> Rows:
        """What has been heard of one file."""
        return as_rows(self.heard.get(name, ()))

    def hear(self, name: str, stop: Stop) -> None:
        """Spend time on a stop, which then does not come again."""
        self.heard.setdefault(name, []).append(stop.span)
        self.spent_us += stop.cost_us
        self.errors_heard += stop.stretch.expected_errors

    def to_text(self) -> str:
        """As it is kept in the settings. Unlike msgspec, `json` can write a path that is not valid Unicode."""
        return json.dumps(msgspec.structs.asdict(self), separators=(",", ":"))


def sitting_from(text: str) -> Sitting | None:
    """What `to_text` wrote, or None if the text is anything else."""
    try:
        sitting = msgspec.convert(json.loads(text), Sitting)
        for name in sitting.heard:
            sitting.heard_in(name)
    except (ValueError, OverflowError, RecursionError, msgspec.ValidationError):
        return None
    return sitting if 0 < sitting.time_us <= MOST_MINUTES * MINUTE else None


def parse_time(text: str) -> int:
    """Microseconds from minutes as people type them: `30`, `7,5`, `20 min` or `1.5 h`."""
    if match := _TIME.fullmatch(text.strip()):
        minutes = float(match[1].replace(",", ".")) * (60 if match[2] else 1)
        if 0.1 <= minutes <= MOST_MINUTES:
            return round(minutes * MINUTE)
    raise InspectorError(f"“{text}” is no time to plan for. Give minutes from 0.1 to {MOST_MINUTES}, such as 30.")

"""Regular expressions that a user types."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import regex

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_REPEATS
from inspector.backend.base.limits import TIME_LIMIT_S as TIME_LIMIT_S


def compile_pattern(pattern: str, match_case: bool) -> regex.Pattern[str]:
    if _repeats(pattern) > MAX_REPEATS:
        raise InspectorError(f"The regular expression asks for more than the limit of {MAX_REPEATS:,} repeats.")
    try:
        return regex.compile(pattern, regex.MULTILINE | (0 if match_case else regex.IGNORECASE))
    except (regex.error, RecursionError, ValueError, OverflowError) as error:
        raise InspectorError(f"The regular expression is not valid: {error}.") from None


def _repeats(pattern: str) -> float:
    """At most. Compiling writes out every repeat that is demanded, and no timeout applies to it."""
    counts = [(group, max(float(count), 1)) for group, count in regex.findall(r"(\)?)\{([0-9]+)[,}]", pattern)]
    single = max((count for group, count in counts if not group), default=1)
    return single * math.prod(count for group, count in counts if group)


@contextmanager
def time_limited() -> Iterator[None]:
    """Around calls that pass `timeout=TIME_LIMIT_S`."""
    try:
        yield
    except TimeoutError:
        raise InspectorError(f"The regular expression ran for over {TIME_LIMIT_S} seconds. Make it simpler.") from None

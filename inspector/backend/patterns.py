"""Regular expressions that a user types."""

from collections.abc import Iterator
from contextlib import contextmanager

import regex

from inspector.backend.errors import InspectorError

TIME_LIMIT_S = 5


def compile_pattern(pattern: str, match_case: bool) -> regex.Pattern[str]:
    try:
        return regex.compile(pattern, regex.MULTILINE | (0 if match_case else regex.IGNORECASE))
    except (regex.error, RecursionError, ValueError, OverflowError) as error:
        raise InspectorError(f"The regular expression is not valid: {error}.") from None


@contextmanager
def time_limited() -> Iterator[None]:
    """Around calls that pass `timeout=TIME_LIMIT_S`."""
    try:
        yield
    except TimeoutError:
        raise InspectorError(f"The regular expression ran for over {TIME_LIMIT_S} seconds. Make it simpler.") from None

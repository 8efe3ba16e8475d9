"""Small pieces of English that messages share."""

import re
from collections.abc import Iterable


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 5, last: str = "and") -> str:
    """`a, b and c`, cut short after `most` items."""
    names = [str(item) for item in items]
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most:,} more"
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def shortened(text: str, most: int = 40) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def percentage(probability: float) -> str:
    """`31%`, with a decimal near either end, so that nothing that is possible reads as 0% or 100%."""
    if 0 < probability < 0.0005:
        return "<0.1%"
    if 0.9995 <= probability < 1:
        return ">99.9%"
    return f"{probability:.1%}" if 0 < probability < 0.0095 or 0.995 <= probability < 1 else f"{probability:.0%}"


def clock(seconds: float, decimals: int = 2) -> str:
    """`1:02.50`, with hours only where there are any."""
    whole, fraction = divmod(round(abs(seconds) * 10**decimals), 10**decimals)
    minutes, second = divmod(whole, 60)
    hours, minute = divmod(minutes, 60)
    text = f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
    return ("−" if seconds < 0 else "") + text + (f".{fraction:0{decimals}}" if decimals else "")


def parse_clock(text: str) -> float | None:
    """Seconds from `62.5`, `1:02.5` or `0:01:02,500`."""
    match = re.fullmatch(r"(?:(?:(\d{1,6}):)?(\d{1,6}):)?(\d{1,10}(?:[.,]\d*)?)", text.strip(), re.ASCII)
    return int(match[1] or 0) * 3600 + int(match[2] or 0) * 60 + float(match[3].replace(",", ".")) if match else None

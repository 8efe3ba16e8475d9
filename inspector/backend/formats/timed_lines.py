"""Telling text that holds times from prose, so that times never become words unnoticed."""

import re

from inspector.backend.formats.source_file import SourceFile

_TIMED_SHARE = 0.4  # every other line, less a title and some long turns
_FRACTION = r"(?<![\d.,])\d{1,9}[.,]\d{1,17}"
_TIMED = re.compile(
    rf"""(?x) (?<![\d:])\d{{1,3}}:\d\d(?::\d\d|[.,]\d)            # 0:01:02 or 1:02.5, which no verse is
            | \s\s\d{{1,2}}:\d\d$                                 # a name, and the minute at which a turn starts
            | (?<![\d.,])\d{{1,9}}\.\d{{1,17}} (?:[\s,;|>s"–-]{{1,8}}|\W{{1,3}}end\W{{1,3}}) \d{{1,9}}\.\d
            | {_FRACTION} [\t;] \d{{1,9}}[.,]\d
            | ^\d{{1,12}}\t\d{{1,12}}\t | \t\d{{1,12}}\t\d{{3,12}}\t
            | ^\d{{1,12}}\ \d{{4,12}}\ \S+$                       # samples, as in TIMIT and HTK
    """
)


def first_timed_line(source: SourceFile) -> int | None:
    """Its number, if many of the lines hold times."""
    lines = [(at, line) for at, line in enumerate(map(str.strip, source.head.split("\n")[:2000])) if line]
    timed = [at for at, line in lines if _TIMED.search(line[:200])]
    return timed[0] if len(timed) > 1 and len(timed) >= _TIMED_SHARE * len(lines) else None

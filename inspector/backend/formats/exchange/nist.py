"""NIST's CTM, STM and TRN."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_SECONDS
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted, shortened
from inspector.backend.transcript.build.draft import Draft, Segment, Word
from inspector.backend.transcript.build.segments import segments_from
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND

_NUMBER = r"[-+]?(?:\d+(?:\.\d*|,\d+)?|[.,]\d+)(?:[eE][-+]?\d+)?"


class _Kind(NamedTuple):
    line: re.Pattern[str]
    shape: str


class StmStretch(NamedTuple):
    recording: str
    channel: str
    start_us: int
    end_us: int


class Unscored(NamedTuple):
    """What an STM marks as IGNORE_TIME_SEGMENT_IN_SCORING. It has no text, so no segment keeps it."""

    stretches: tuple[StmStretch, ...] = ()
    channels: frozenset[str] = frozenset()


_KINDS = {
    "ctm": _Kind(
        re.compile(rf"(\S+)\s+(\S+)\s+({_NUMBER}|\*)\s+({_NUMBER}|\*)\s+(\S+)((?:\s+\S+){{0,4}})"),
        "recording, channel, start, duration, word",
    ),
    "stm": _Kind(
        re.compile(rf"(\S+)\s+(\S+)\s+(\S+)\s+({_NUMBER})\s+({_NUMBER})(?:\s+(.*))?"),
        "recording, channel, speaker, start, end, text",
    ),
    "trn": _Kind(re.compile(r"(.*)\(([^()\s]+)(?: -?\d+)?\)"), "text, then an id in round brackets"),
}
_LABELS = re.compile(r"^<(?:[^<>\s]*,[^<>\s]*|[A-Z0-9]*|o|_)>\s*")


def _content(lines: list[str]) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(map(str.strip, lines)) if line and not line.startswith(";;"))


def _kind(source: SourceFile) -> str | None:
    """The columns of CTM and STM collide when a word or speaker is a number, so the suffix is asked first."""
    lines = [line for _, line in _content(source.head.split("\n")[:300])]
    counts = {name: sum(bool(kind.line.fullmatch(line)) for line in lines) for name, kind in _KINDS.items()}
    if (named := source.suffix[1:]) in _KINDS and (counts[named] * 2 >= len(lines) or not any(counts.values())):
        return named
    if named in ("csv", "tsv") and not any(kind.line.fullmatch(line) for line in lines[:1] for kind in _KINDS.values()):
        return None  # a table with a header of its own
    if counts["trn"] < 2 or not all(re.search(r"\d\S*\)$", line) for line in lines[2:] or lines):
        counts["trn"] = 0
    if counts["stm"] == counts["ctm"] and all(
        re.fullmatch(_NUMBER, field) for line in lines for field in line.split()[5:6]
    ):
        counts["stm"] = 0
    best = max(("stm", "ctm", "trn"), key=counts.__getitem__)
    return best if counts[best] and counts[best] >= max(len(lines) * 0.9 - 1, len(lines) / 2 + 0.1) else None


def recognises(source: SourceFile) -> bool:
    return source.json.is_null and _kind(source) is not None


def read(source: SourceFile) -> Draft:
    name = _kind(source) or ""
    warnings: list[str] = []
    kind = _KINDS[name]
    rows: list[re.Match[str]] = []
    title: list[tuple[int, str]] = []
    for number, line in _content(source.lines):
        if match := kind.line.fullmatch(line):
            rows.append(match)
        elif rows or len(title) > 2 or (name != "trn" and len(re.findall(rf"\s{_NUMBER}\s", line)) > 1):
            raise source.line_error(
                number, f"“{shortened(line)}” is not a line of {name.upper()}, which has: {kind.shape}."
            )
        else:
            title.append((number, line))
    if title and not rows:
        raise source.line_error(
            title[0][0], f"“{shortened(title[0][1])}” is not a line of {name.upper()}, which has: {kind.shape}."
        )
    if title:
        warnings.append(f"“{shortened(title[0][1])}” at the top was taken for a title, and left out.")
    if name == "trn":
        return Draft.gather(name, [Segment(row[1], recording=row[2]) for row in rows], warnings=warnings)
    if name == "ctm":
        return Draft.gather(name, _ctm(rows, warnings), warnings=warnings)
    segments = [
        Segment(_LABELS.sub("", row[6] or ""), _number(row[4]), _number(row[5]), speaker=row[3], recording=row[1])
        for row in rows
    ]
    return Draft.gather(name, segments, warnings=warnings, source_document=_unscored(rows))


def _unscored(rows: list[re.Match[str]]) -> Unscored:
    def time(text: str) -> int:
        return round(min(max(_number(text) or 0, -MAX_SECONDS), MAX_SECONDS) * SECOND)

    marked = (row for row in rows if _LABELS.sub("", row[6] or "").upper() == "IGNORE_TIME_SEGMENT_IN_SCORING")
    stretches = tuple(StmStretch(row[1], row[2], time(row[4]), time(row[5])) for row in marked)
    return Unscored(stretches, frozenset(row[2] for row in rows))


def unscored_in(transcript: Transcript) -> Unscored:
    """A review file does not keep them, so they are read from its STM again."""
    original = transcript.original
    found = original.source_document
    if original.format == "stm" and found is None:
        with suppress(InspectorError):
            source = SourceFile(original.path)
            found = read(source).source_document if recognises(source) else None
    return found if isinstance(found, Unscored) else Unscored()


def _number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(_NUMBER, text) else None


def _ctm(rows: list[re.Match[str]], warnings: list[str]) -> list[Segment]:
    channels = Counter(recording for recording, _ in {(row[1], row[2]) for row in rows})
    words: list[tuple[str, Word]] = []
    skipping = False
    alternatives = 0
    for row in rows:
        if (mark := row[5].upper()) in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):
            skipping = mark == "<ALT>"
            alternatives = alternatives + (mark == "<ALT_BEGIN>")
        elif not skipping and not (row[5] == "@" and alternatives):
            start = _number(row[3])
            length = _number(row[4])
            rest = row[6].split()
            end = None if start is None or length is None else start + length
            named = len(rest) > 2 and rest[2].lower() not in ("na", "null", "unknown")
            speaker = rest[2] if named else row[2] if channels[row[1]] > 1 else None
            words.append((row[1], Word(row[5], start, end, _number(rest[0]) if rest else None, speaker)))
    if alternatives:
        warnings.append(
            f"The file offers alternatives in {counted(alternatives, 'place')}. The first of each is shown."
        )
    runs = groupby(words, lambda each: each[0])
    return [segment for recording, run in runs for segment in segments_from([word for _, word in run], recording)]

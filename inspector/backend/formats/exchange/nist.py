"""NIST's CTM, STM and TRN."""

import re
from collections import Counter
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_SECONDS
from inspector.backend.formats.line_shape import NUMBER, LineShape, has_fraction, number
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted, shortened
from inspector.backend.transcript.build.draft import Draft, Segment, Word
from inspector.backend.transcript.build.segments import segments_from
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND

_LABELS = re.compile(r"^<(?:[^<>\s]*,[^<>\s]*|[A-Z0-9]*|o|_)>\s*")
_CHANNEL = re.compile(r"[A-Za-z]|\S*\d")
_NO_VALUE = ("na", "<na>", "n/a", "nan", "none", "null", "unknown", "-", "*")
_WORD_KINDS = ("lex", "frag", "fp", "un-lex", "for-lex", "non-lex", "misc", "noscore")
_NEVER_NIST = (".txt", ".csv", ".tsv")  # prose and tables fit the loose lines of STM and TRN by chance
_MOST_CONFIDENCE = 1.01  # Kaldi's sums run a little over 1
_CONFIDENCE = rf"{NUMBER}|-?inf|{'|'.join(map(re.escape, _NO_VALUE))}"


class StmStretch(NamedTuple):
    """A stretch of one channel of one recording."""

    recording: str
    channel: str
    start_us: int
    end_us: int


class Unscored(NamedTuple):
    """What an STM marks as IGNORE_TIME_SEGMENT_IN_SCORING. It has no text, so no segment keeps it."""

    stretches: tuple[StmStretch, ...] = ()
    channels: frozenset[str] = frozenset()


class _Ctm:
    shape = LineShape(
        "CTM",
        "recording, channel, start, duration, one word, and perhaps its confidence",
        re.compile(rf"(\S+)\s+(\S+)\s+({NUMBER}|\*)\s+({NUMBER}|\*)\s+(\S+)(?:\s+((?i:{_CONFIDENCE}))(\s.*)?)?"),
        comment=";;",
    )

    def recognises(self, source: SourceFile) -> bool:
        rows = self.shape.fitting_rows(source)
        if rows is None or source.suffix == ".ctm":
            return rows is not None
        return any(has_fraction(row[3], row[4]) for row in rows) and all(_CHANNEL.fullmatch(row[2]) for row in rows)

    def read(self, source: SourceFile) -> Draft:
        rows, warnings = self.shape.rows(source)
        return Draft.gather("ctm", _ctm(rows, warnings), warnings=warnings)


class _Stm:
    shape = LineShape(
        "STM",
        "recording, channel, speaker, start, end, text",
        re.compile(rf"(\S+)\s+(\S+)\s+(\S+)\s+({NUMBER})\s+({NUMBER})(?:\s+(.*))?"),
        comment=";;",
    )

    def recognises(self, source: SourceFile) -> bool:
        rows = None if source.suffix in _NEVER_NIST else self.shape.fitting_rows(source)
        if rows is None or source.suffix == ".stm":
            return rows is not None
        return any(has_fraction(row[4], row[5]) for row in rows)

    def read(self, source: SourceFile) -> Draft:
        rows, warnings = self.shape.rows(source)
        segments = [
            Segment(_LABELS.sub("", row[6] or ""), number(row[4]), number(row[5]), speaker=row[3], recording=row[1])
            for row in rows
        ]
        return Draft.gather("stm", segments, warnings=warnings, source_document=_unscored(rows))


class _Trn:
    shape = LineShape(
        "TRN", "text, then an id in round brackets", re.compile(r"(.*)\(([^()\s]+)(?: -?\d+)?\)"), comment=";;"
    )

    def recognises(self, source: SourceFile) -> bool:
        rows = None if source.suffix in _NEVER_NIST else self.shape.fitting_rows(source)
        if rows is None or source.suffix == ".trn":
            return rows is not None
        # Lines of prose end in brackets too, as in "(laughs)" or "(1998)".
        return len(rows) > 1 and all(re.search(r"\d", row[2]) and not row[2].isdigit() for row in rows)

    def read(self, source: SourceFile) -> Draft:
        rows, warnings = self.shape.rows(source)
        return Draft.gather("trn", [Segment(row[1], recording=row[2]) for row in rows], warnings=warnings)


CTM = _Ctm()
STM = _Stm()
TRN = _Trn()


def _unscored(rows: list[re.Match[str]]) -> Unscored:
    def time(text: str) -> int:
        return round(min(max(number(text) or 0, -MAX_SECONDS), MAX_SECONDS) * SECOND)

    marked = (row for row in rows if _LABELS.sub("", row[6] or "").upper() == "IGNORE_TIME_SEGMENT_IN_SCORING")
    stretches = tuple(StmStretch(row[1], row[2], time(row[4]), time(row[5])) for row in marked)
    return Unscored(stretches, frozenset(row[2] for row in rows))


def unscored_in(transcript: Transcript) -> Unscored:
    """A review file does not keep them, so they are read from its STM again."""
    original = transcript.original
    found = original.source_document
    if original.format == "stm" and found is None:
        with suppress(InspectorError):
            found = STM.read(SourceFile(original.path)).source_document
    return found if isinstance(found, Unscored) else Unscored()


def _ctm(rows: list[re.Match[str]], warnings: list[str]) -> list[Segment]:
    channels = Counter(recording for recording, _ in {(row[1], row[2]) for row in rows})
    words: list[tuple[str, Word]] = []
    skipping = False
    alternatives = 0
    for row in rows:
        if (mark := row[5].upper()) in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):
            skipping = mark == "<ALT>"
            if mark == "<ALT_BEGIN>":
                alternatives += 1
        elif not skipping and not (row[5] == "@" and alternatives):
            start = number(row[3])
            length = number(row[4])
            end = None if start is None or length is None else start + length
            speaker = _named_speaker(row) or (row[2] if channels[row[1]] > 1 else None)
            words.append((row[1], Word(row[5], start, end, number(row[6] or ""), speaker)))
    if odd := next((row for row in rows if (number(row[6] or "") or 0) > _MOST_CONFIDENCE), None):
        warnings.append(
            f"In “{shortened(f'{odd[5]} {odd[6]}')}”, the number was read as a confidence, though it is over 1. "
            "A word of a CTM cannot hold a space."
        )
    if unread := [field for row in rows for field in _unread_fields(row)]:
        warnings.append(
            f"Left out: {counted(len(unread), 'field')} after the confidence, such as “{shortened(unread[0])}”."
        )
    if alternatives:
        warnings.append(
            f"The file offers alternatives in {counted(alternatives, 'place')}. The first of each is shown."
        )
    runs = groupby(words, lambda each: each[0])
    return [segment for recording, run in runs for segment in segments_from([word for _, word in run], recording)]


def _named_speaker(row: re.Match[str]) -> str | None:
    """After the confidence may come the kind of word, and then its speaker."""
    fields = (row[7] or "").split()
    if len(fields) > 1 and fields[0].lower() in (*_WORD_KINDS, *_NO_VALUE) and fields[1].lower() not in _NO_VALUE:
        return fields[1]
    return None


def _unread_fields(row: re.Match[str]) -> list[str]:
    fields = (row[7] or "").split()
    if _named_speaker(row):
        del fields[1]
    return [field for field in fields if field.lower() not in ("lex", *_NO_VALUE)]

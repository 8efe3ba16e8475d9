"""An utterance with the lines that a linguist wrote about it, as CHAT, Transcriber, FLEx and their like hold it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import check_time
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import listed, parse_clock, shortened
from inspector.backend.transcript.build.draft import Word
from inspector.backend.transcript.build.missing_times import spoken_seconds
from inspector.backend.transcript.build.words import carry_over, letters

SPEECH = "utterances"  # the line of what was said, named as in our exports
AS_WRITTEN = "as written"  # the same with its codes and events, where it has any
_LEAST_ROOM = 0.1  # of the time that a text takes at an ordinary rate
_NUMBER = re.compile(r"\d+(?:\.\d*)?(?:[eE][-+]?\d+)?|\.\d+", re.ASCII)


@dataclass(slots=True)
class Utterance:
    """A speaker's stretch of time, in seconds. One with no line of speech is an annotation that stands alone."""

    speaker: str | None
    start: float | None
    end: float | None
    lines: dict[str, str] = field(default_factory=dict)  # by their name, such as SPEECH or "%mor"
    words: Sequence[Word] = ()  # where the file times any: all the words of the speech
    recording: str | None = None
    estimated: bool = False

    def add_all(self, texts: dict[str, list[str]]) -> None:
        """Add lines by their name. Several texts of one name share a line."""
        for name, found in texts.items():
            if line := " | ".join(filter(None, found)):
                self.lines[name] = line

    def set_speech(self, spoken: str, written: str) -> None:
        """Give it what was said, and keep the transcriber's own text if that has more in it."""
        self.lines[SPEECH] = " ".join(spoken.split()) if letters(spoken) else ""
        if "".join(self.lines[SPEECH].split()) != "".join(written.split()):
            self.lines[AS_WRITTEN] = " ".join(written.split())

    def time_words(self, timed: Sequence[Word]) -> None:
        """Give its words the times of these: one for one if they are as many, and otherwise where they match."""
        texts = split_words(self.lines[SPEECH])
        if len(timed) != len(texts):
            timed = carry_over(timed, " ".join(text.replace(" ", "") for text in texts))
        if any(word.start is not None or word.end is not None for word in timed):
            self.words = [Word(text, word.start, word.end) for text, word in zip(texts, timed, strict=True)]


def split_words(text: str) -> list[str]:
    """The words of a line. Punctuation that stands by itself, as in French, belongs to the word before."""
    groups: list[list[str]] = []
    has_word = False
    for part in text.split():
        is_word = part.isalnum() or bool(letters(part))
        if not groups or (is_word and has_word):
            groups.append([])
        groups[-1].append(part)
        has_word = has_word or is_word
    return [" ".join(group) for group in groups]


def line_name(*parts: str | None) -> str:
    """The name of a line, such as `translation fr`, from those parts that the file gives."""
    return " ".join(" ".join(filter(None, parts)).split())


def seconds(source: SourceFile, value: str | None, per_second: int = 1) -> float | None:
    """A time that a file gives as text, or None if it gives none."""
    value = (value or "").strip()
    if not value:
        return None
    size = value.removeprefix("-")
    found = float(size) if _NUMBER.fullmatch(size) else parse_clock(size)
    if found is None:
        raise InspectorError(f"{source.name} has the time “{shortened(value, 20)}”, which is not a plain number.")
    if ":" not in size:
        found /= per_second
    check_time(found, source.name)
    return found if size == value else -found


def unread(names: Iterable[str]) -> list[str]:
    """The warning about the parts of a file that are neither speech nor tiers, if it has any."""
    distinct = [shortened(name) for name in dict.fromkeys(names)]
    return (
        [f"These details stay in the file, and are not shown or exported: {listed(distinct, 8)}."] if distinct else []
    )


def estimate_missing_times(utterances: list[Utterance]) -> int:
    """Time the utterances that lie between timed ones, and count them. An untimed recording stays untimed."""
    count = 0
    for _, same in groupby(utterances, lambda each: each.recording):
        runs = [list(run) for _, run in groupby(same, _is_timed)]
        if len(runs) == 1 and all(each.start is None for each in runs[0]):
            continue
        for at, run in enumerate(runs):
            if not _is_timed(run[0]):
                earliest = runs[at - 1][-1].end if at else 0
                latest = runs[at + 1][0].start if at + 1 < len(runs) else None
                _lay_out(run, earliest or 0, latest)
                count += len(run)
    return count


def _is_timed(utterance: Utterance) -> bool:
    return utterance.start is not None and utterance.end is not None


def _lay_out(run: list[Utterance], earliest: float, latest: float | None) -> None:
    """Share the time up to `latest` by the lengths of the texts. Where there is no room, they overlap what follows."""
    lengths = [spoken_seconds(each.lines.get(SPEECH, "")) for each in run]
    scale = 1.0 if latest is None else (latest - earliest) / sum(lengths)
    if scale < _LEAST_ROOM:
        scale = 1.0
    time = earliest
    for utterance, length in zip(run, lengths, strict=True):
        if utterance.start is None:
            utterance.start = time if utterance.end is None else min(time, utterance.end)
        if utterance.end is None:
            utterance.end = round(utterance.start + length * scale, 3)
        utterance.estimated = True
        time = utterance.end
    last = run[-1]
    if latest is not None and abs(time - latest) < 0.001 * len(run):  # what rounding has added up to
        last.end = latest

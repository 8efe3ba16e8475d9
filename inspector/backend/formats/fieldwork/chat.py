"""CHAT, the format of CLAN, CHILDES and TalkBank: `@` headers, `*` main lines and `%` dependent tiers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from inspector.backend.formats.fieldwork.chat_words import spoken_words, stretches, without_bullets
from inspector.backend.formats.fieldwork.utterance_tiers import draft_from_utterances
from inspector.backend.formats.fieldwork.utterances import Utterance, unread
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import shortened
from inspector.backend.transcript.build.draft import Draft

_OPENS_FILE = re.compile(r"(?im)^@(?:UTF8[ \t]*$|Begin[ \t]*$|Participants:)")
_MAIN_LINE = re.compile(r"(?m)^\*[^\s:]{1,80}:")
_LINE = re.compile(r"(?s)(@[^:\t]{1,80})(?::|\t|$)(.*)|([*%][^:\t]{1,80}):(.*)")
_OLD_TIMES = re.compile(r'"([^"]*)"[\s_]+(\d{1,12})[\s_]+(\d{1,12})')
# Headers that are read, or that only tell CLAN how to show the file.
_NO_DETAILS = (
    "@utf8", "@begin", "@end", "@languages", "@participants", "@media", "@options", "@pid", "@font", "@window",
    "@color words", "@blank",
)  # fmt: skip


class _Line(NamedTuple):
    """A header, main line or dependent tier, with the lines that continue it."""

    number: int
    name: str  # with its first sign, as in "@Media", "*CHI" or "%mor"
    text: str


def recognises(source: SourceFile) -> bool:
    if source.suffix == ".cha":
        return bool(_OPENS_FILE.search(source.head) or _MAIN_LINE.search(source.head))
    return source.head.lstrip().startswith("@") and bool(_OPENS_FILE.search(source.head[:2000]))


def read(source: SourceFile) -> Draft:
    utterances: list[Utterance] = []
    headers: list[_Line] = []  # those about the whole file
    waiting: list[_Line] = []  # those that stand between utterances, such as the start of an episode
    media: list[str] = []
    for line, dependents in _blocks(source):
        if line.name.startswith("*"):
            utterances.append(_utterance(line, [*dependents, *waiting], media))
            waiting = []
        elif line.name.lower() == "@begin" and utterances:
            raise source.line_error(line.number, "a second transcript begins. Save each in a file of its own.")
        elif line.name.lower() in ("@g", "@bg") or (utterances and line.name.lower() not in _NO_DETAILS):
            waiting.append(line)
        else:
            headers += [line, *dependents]
    values = {line.name.lower(): line.text for line in headers}
    warnings = unread(line.name for line in [*headers, *waiting] if line.name.lower() not in _NO_DETAILS)
    if "@begin" in values and "@end" not in values:
        warnings.append("The file has no @End, so it may be cut off.")
    media.insert(0, re.sub(r"(?i)(,.*| (audio|video))$", "", values.get("@media", "")[:1000]).strip())
    language = re.split(r"[,\s]", values.get("@languages", ""))[0]
    return draft_from_utterances(source, "chat", utterances, warnings, dict.fromkeys(media), language or None)


def _lines(source: SourceFile) -> Iterator[_Line]:
    starts = [number for number, line in enumerate(source.lines) if line[:1].strip()]
    for number in range(starts[0] if starts else 0):
        if source.lines[number].strip():
            raise source.line_error(number, "the first line is indented, which in CHAT continues another line.")
    for start, stop in zip(starts, [*starts[1:], len(source.lines)], strict=False):
        match = _LINE.fullmatch(" ".join(source.lines[start:stop]).strip())
        if not match:
            raise source.line_error(
                start,
                f"“{shortened(source.lines[start])}” is no line of CHAT. Each starts with @, *NAME: or %name:, or "
                "with a tab if it continues the line above.",
            )
        name, text = (part for part in match.groups() if part is not None)
        yield _Line(start, name.strip(), " ".join(text.split()))


def _blocks(source: SourceFile) -> list[tuple[_Line, list[_Line]]]:
    """Each header, and each main line with its dependent tiers."""
    blocks: list[tuple[_Line, list[_Line]]] = []
    owner = None  # the place of the last main line, or before any that of the last header
    for line in _lines(source):
        if not line.name.startswith("%"):
            if owner is None or line.name.startswith("*") or blocks[owner][0].name.startswith("@"):
                owner = len(blocks)
            blocks.append((line, []))
        elif owner is None:
            raise source.line_error(line.number, f"{line.name} has no utterance above it.")
        else:
            blocks[owner][1].append(line)
    return blocks


def _utterance(main: _Line, others: list[_Line], media: list[str]) -> Utterance:
    """An utterance with its tiers. Any recording that its bullets name is added to `media`."""
    parts = stretches(main.text)
    media += [part.media for part in parts if part.media]
    words = spoken_words(parts)
    utterance = Utterance(main.name[1:].strip() or None, parts[0].start, None)
    if len(parts) > 1:
        utterance.end = max(part.end or 0 for part in parts)
    utterance.set_speech(" ".join(word.text for word in words), without_bullets(parts))
    if len(parts) > 2 and any(word.start is not None for word in words):
        utterance.words = words
    texts: dict[str, list[str]] = {}
    for line in others:
        parts = stretches(line.text)
        if line.name.lower() in ("%wor", "%xwor") and len(parts) > 1 and words:
            utterance.time_words(spoken_words(parts, bullets_time_words=True))
            if utterance.start is None:
                utterance.start = parts[0].start
                utterance.end = parts[-2].end
            if sum(word.start is not None for word in utterance.words) == len(parts) - 1:
                continue  # the words have all that it says
        elif line.name.lower() in ("%snd", "%mov") and (times := _OLD_TIMES.search(line.text[:1000])):
            media.append(times[1])
            utterance.start = int(times[2]) / 1000
            utterance.end = int(times[3]) / 1000
            continue
        texts.setdefault(line.name, []).append(without_bullets(parts) or line.name)
    utterance.add_all(texts)
    return utterance

"""SRT and WebVTT. pysubs2 is not used: it drops cues with loose times without a word (all 44 of one real file)."""

import html
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from inspector.backend.formats.engines.whisper_cpp import join_pieces
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted, parse_clock, shortened
from inspector.backend.transcript.build.draft import Draft, Segment, Word

Plain = Callable[[str], str]  # takes the markup out of a cue
WORD_JOINER = "\u2060"  # SRT has no escapes, so our writer breaks what would read as markup with this
_TIMING = re.compile(r"\s*(\d[\d:.,]*)\s*-->\s*(\d[\d:.,]*)(?:\s.*)?")
_BROKEN_TIMING = re.compile(r"\s*-?\d+:\d\S*\s*-+>|\s*\S*\s*-->\s*-?\d+:\d")
_MARKUP = re.compile(r"(?i)</?(?:[bius]|font(?:\s[^<>]*)?|(?:c|v|lang|ruby|rt)(?:[.\s][^<>]*)?)>")
_OVERRIDE = re.compile(r"\{\\[^{}]*\}")  # such as {\an8}: markup in SRT, and text in WebVTT
MARKUP_OPENING = re.compile(r"(?i)(?<=<)(?=/?(?:[biuscv]|font|lang|ruby|rt)[\s.>]|\d+:)|(?<=\{)(?=\\)|(?<=-)(?=>)")
_CLOCK_TAG = re.compile(r"<(\d+:[\d:.]+)>")
_VOICE = re.compile(r"<v(?:\.\S+)?\s+([^<>]+)>")
_HIGHLIGHT = re.compile(r"(?is)<(u|b|font)(?:\s[^<>]*)?>(.*?)</\1>")
_SPEAKER = re.compile(r"\s*(?:\(speaker (\d+|\?)\)|\[(SPEAKER_\d+)\]:)")


class _Cue(NamedTuple):
    start: float
    end: float
    lines: list[str]


def split_speaker(text: str) -> tuple[str | None, str]:
    """The labels that whisper.cpp and WhisperX put in front of a line."""
    match = _SPEAKER.match(text)
    return (match[2] or match[1].strip("?") or None, text[match.end() :]) if match else (None, text)


def _is_vtt(source: SourceFile) -> bool:
    return source.head.lstrip()[:6].upper() == "WEBVTT"


def recognises(source: SourceFile) -> bool:
    return _is_vtt(source) or ("-->" in source.head and any(map(_TIMING.fullmatch, source.head.split("\n")[:200])))


def read(source: SourceFile) -> Draft:
    vtt = _is_vtt(source)
    warnings: list[str] = []
    cues = list(_cues(source, vtt, warnings))

    def plain(text: str) -> str:
        text = _MARKUP.sub("", _CLOCK_TAG.sub("", text))
        return html.unescape(text) if vtt else re.sub(f"(?<=[<{{-]){WORD_JOINER}", "", _OVERRIDE.sub("", text))

    texts = [[" ".join(plain(line).split()) for line in cue.lines] for cue in cues]
    if any(
        a == b and x.lines != y.lines and _HIGHLIGHT.search("\n".join(x.lines + y.lines))
        for (a, x), (b, y) in pairwise(zip(texts, cues, strict=True))
    ):
        segments = list(_highlighted(cues, plain))
    else:
        segments = [
            each
            for cue in (_unrolled(cues, texts) if _is_rolling(cues, texts) else cues)
            for each in _segments(cue, plain)
        ]
    language = re.search(r"(?m)^Language: *(\S+)", source.head[:500]) if vtt else None
    facts = {
        "language": language and language[1],
        "warnings": warnings,
        "words_lead_with_spaces": True,
        "times_some_words": True,
    }
    return Draft.gather("webvtt" if vtt else "srt", join_pieces(segments, needs_spaces=True), **facts)


def _cues(source: SourceFile, vtt: bool, warnings: list[str]) -> Iterator[_Cue]:
    lines = source.lines
    timings = []
    for number, line in enumerate(lines):
        match = _TIMING.fullmatch(line) if ">" in line else None
        start, end = (parse_clock(match[1]), parse_clock(match[2])) if match else (None, None)
        if start is not None and end is not None:
            timings.append((number, start, end))
        elif match or _BROKEN_TIMING.match(line):
            raise source.line_error(
                number, f"“{shortened(line.strip())}” is not a start and an end such as 00:01:02,500 --> 00:01:04,000."
            )
    if (
        not vtt
        and timings
        and (skipped := [line for line in lines[: timings[0][0]] if line.strip() and not line.strip().isdigit()])
    ):
        warnings.append(
            f"{counted(len(skipped), 'line')} before the first cue, from “{shortened(skipped[0])}”, is not part of the "
            "transcript."
        )
    numbered = bool(timings) and any(line.strip().isdigit() for line in lines[: timings[0][0]][-3:])
    for place, ((at, start, end), (following, _, _)) in enumerate(pairwise([*timings, (len(lines), 0, 0)]), 1):
        body = lines[at + 1 : following]
        if following < len(lines):
            body = _without_label(body, place + 1, numbered, vtt)
        blocks = [block.split("\n") for block in re.split(r"\n\s*\n", "\n" + "\n".join(body))]
        kept = (
            block
            for number, block in enumerate(blocks)
            if not (vtt and number and re.match(r"(NOTE|STYLE|REGION)\b", "".join(block[:1])))
        )
        yield _Cue(start, end, [line for block in kept for line in block if line.strip()])


def _without_label(body: list[str], next_place: int, numbered: bool, vtt: bool) -> list[str]:
    """The lines between two timings, less the second cue's number or name. A cue's text may be a number too."""
    last = max((at for at, line in enumerate(body) if line.strip()), default=None)
    if last is None:
        return body
    text = body[last].strip()
    touches_timing = last == len(body) - 1
    stands_alone = last and not body[last - 1].strip()
    if not text.isdigit():
        is_label = vtt and touches_timing and stands_alone
    elif numbered:
        is_label = touches_timing or stands_alone
    else:
        is_label = touches_timing and (stands_alone or (last and text == str(next_place)))
    return body[:last] if is_label else body


def _segments(cue: _Cue, plain: Plain) -> Iterator[Segment]:
    """One for each voice in the cue."""
    before, *rest = _VOICE.split(" ".join([*map(str.rstrip, cue.lines[:-1]), *cue.lines[-1:]]))
    voices = [(None, before), *zip(rest[::2], rest[1::2], strict=True)]
    for voice, marked in [each for each in voices if plain(each[1]).strip()] or voices[:1]:
        speaker, marked = (html.unescape(voice).strip(), marked) if voice else split_speaker(marked)
        yield Segment(plain(marked), cue.start, cue.end, _clocked_words(marked, cue, plain), speaker=speaker)


def _clocked_words(marked: str, cue: _Cue, plain: Plain) -> list[Word]:
    parts = _CLOCK_TAG.split(marked)
    edges = [cue.start, *map(parse_clock, parts[1::2]), cue.end]
    words = []
    gap = ""
    for text, (start, end) in zip(map(plain, parts[::2]), pairwise(edges), strict=True) if len(parts) > 1 else ():
        if found := [Word(each) for each in re.findall(r"\s*\S+", gap + text)]:
            found[0].start = start
            found[-1].end = end
        words += found
        gap = " " * (gap + text)[-1:].isspace()
    return words


def _is_rolling(cues: list[_Cue], texts: list[list[str]]) -> bool:
    """A recogniser's loop repeats whole cues. Rolling captions repeat a line above a new one."""
    rolled = [before[-1:] == lines[:1] and lines[0] != lines[-1] for before, lines in pairwise(texts) if len(lines) > 1]
    has_clocks = any(_CLOCK_TAG.search(line) for cue in cues for line in cue.lines)
    return any(rolled) and (has_clocks or (sum(rolled) > 1 and sum(rolled) * 2 > len(rolled)))


def _unrolled(cues: list[_Cue], texts: list[list[str]]) -> Iterator[_Cue]:
    shown: list[str] = []
    for cue, lines in zip(cues, texts, strict=True):
        kept = [(raw, line) for raw, line in zip(cue.lines, lines, strict=True) if line]
        old = [line for raw, line in kept if not _CLOCK_TAG.search(raw)]
        repeated = max(
            count for count in range(min(len(shown), len(old)) + 1) if shown[len(shown) - count :] == old[:count]
        )
        yield cue._replace(lines=[raw for raw, _ in kept[repeated:]])
        shown = [line for _, line in kept] or shown


def _highlighted(cues: list[_Cue], plain: Plain) -> Iterator[Segment]:
    """The line comes again for each word, with that word marked. A mark that steps back starts a new line."""
    segment = None
    words: list[Word] = []
    reached = -1
    for cue in cues:
        speaker, marked = split_speaker(" ".join(cue.lines))
        text = plain(marked)
        match = _HIGHLIGHT.search(marked)
        place = len(plain(marked[: match.start()])) if match else reached
        if segment is None or text != segment.text or (match and place <= reached):
            yield from filter(None, [segment])
            words = []
            segment = Segment(text, cue.start, cue.end, words, speaker=speaker)
            place = place if match else -1
        if match:
            words.append(Word(" " * (not place or text[place - 1].isspace()) + plain(match[2]), cue.start, cue.end))
            segment.end = cue.end
        reached = place
    yield from filter(None, [segment])

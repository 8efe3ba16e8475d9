"""SRT and WebVTT. pysubs2 is not used: it drops cues with loose times without a word (all 44 of one real file)."""

import html
import re
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from inspector.backend.formats.engines.noscribe_marks import CREDIT, Marks
from inspector.backend.formats.engines.whisper_cpp import join_pieces
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.formats.speaker_labels import SpeakerLabels
from inspector.backend.text.wording import counted, parse_clock, shortened
from inspector.backend.transcript.build.draft import Draft, Segment, Word

Plain = Callable[[str], str]  # takes the markup out of a cue
WORD_JOINER = "\u2060"  # SRT has no escapes, so our writer breaks what would read as markup with this
_TIMING = re.compile(r"\s*(\d[\d:.,]*)\s*-->\s*(\d[\d:.,]*)(?:\s.*)?")
_FULL_CLOCK = r"(\d+:\d\d:\d\d[.,]\d{3})"
# A word processor turns the arrow into a dash.
_RETYPED_TIMING = re.compile(rf"\s*{_FULL_CLOCK}\s*(?:[-–—]{{1,3}} ?(?:>|&gt;)?|[→⟶])\s*{_FULL_CLOCK}\s*")
_BROKEN_TIMING = re.compile(
    rf"\s*-?\d+:\d\S*\s*[-–—]+>|\s*\S*\s*-->\s*-?\d+:\d|\s*{_FULL_CLOCK}\D{{0,8}}{_FULL_CLOCK}\s*$"
)
_NOSCRIBE_VOICE = re.compile(r"<v //|<v (S\d\d)>\1 ?:")
_MARKUP = re.compile(r"(?i)</?(?:[bius]|font(?:\s[^<>]*)?|(?:c|v|lang|ruby|rt)(?:[.\s][^<>]*)?)>")
_OVERRIDE = re.compile(r"\{\\[^{}]*\}")  # such as {\an8}: markup in SRT, and text in WebVTT
MARKUP_OPENING = re.compile(r"(?i)(?<=<)(?=/?(?:[biuscv]|font|lang|ruby|rt)[\s.>]|\d+:)|(?<=\{)(?=\\)|(?<=-)(?=>)")
_CLOCK_TAG = re.compile(r"<(\d+:[\d:.]+)>")
_VOICE = re.compile(r"<v(?:\.\S+)?\s+([^<>]+)>")
_HIGHLIGHT = re.compile(r"(?is)<(u|b|font)(?:\s[^<>]*)?>(.{0,500}?)</\1>")
_MOST_ROLLED_LINES = 8
_PAUSE_S = 0.5


class Cue(NamedTuple):
    """One subtitle: its times and its lines."""

    start: float
    end: float
    lines: list[str]


def _is_vtt(source: SourceFile) -> bool:
    return source.head.lstrip()[:6].upper() == "WEBVTT"


def _timing(line: str) -> re.Match[str] | None:
    return _TIMING.fullmatch(line) if "-->" in line else _RETYPED_TIMING.fullmatch(line)


def recognises(source: SourceFile) -> bool:
    return _is_vtt(source) or any(map(_timing, source.head.split("\n")[:200]))


def read(source: SourceFile) -> Draft:
    vtt = _is_vtt(source)
    warnings: list[str] = []
    cues = list(_cues(source, vtt, warnings))
    header = source.head[:2000].partition("-->")[0] if vtt else ""
    if CREDIT.search(header) or (vtt and _NOSCRIBE_VOICE.search(source.text)):
        return _from_noscribe(cues, warnings)
    draft = draft_from_cues("webvtt" if vtt else "srt", cues, warnings)
    if language := re.search(r"(?m)^Language: *(\S+)", header):
        draft.language = language[1]
    return draft


def draft_from_cues(format: str, cues: list[Cue], warnings: list[str]) -> Draft:
    plain = _plain_vtt if format == "webvtt" else _plain_srt
    texts = [[" ".join(plain(line).split()) for line in cue.lines] for cue in cues]
    if empty := sum(1 for lines in texts if not any(lines)):
        warnings.append(f"Left out: {counted(empty, 'cue')} with no text.")
    without_voice = (lines for cue, lines in zip(cues, texts, strict=True) if not any(map(_VOICE.search, cue.lines)))
    labels = SpeakerLabels(map(" ".join, without_voice))
    warnings += labels.warnings
    if _is_highlighted(cues, texts):
        segments = list(_highlighted(cues, plain, labels))
    else:
        shown_once = _unrolled(cues, texts) if _is_rolling(cues, texts) else cues
        segments = [segment for cue in shown_once for segment in _segments(cue, plain, labels)]
    joined = join_pieces(list(labels.carried_on(segments)), needs_spaces=True)
    return Draft.gather(format, joined, warnings=warnings, words_lead_with_spaces=True, times_some_words=True)


def _without_tags(text: str) -> str:
    return _MARKUP.sub("", _CLOCK_TAG.sub("", text))


def _plain_vtt(text: str) -> str:
    return html.unescape(_without_tags(text))


def _plain_srt(text: str) -> str:
    return re.sub(f"(?<=[<{{-]){WORD_JOINER}", "", _OVERRIDE.sub("", _without_tags(text)))


def _from_noscribe(cues: list[Cue], warnings: list[str]) -> Draft:
    """Its editor writes a label, a clock and each change of style as cues of their own, all with the same times."""
    marks = Marks()
    segments = []
    for (start, end), same in groupby(cues, lambda cue: (cue.start, cue.end)):
        marked = " ".join(line for cue in same for line in cue.lines)
        voice = _VOICE.search(marked)
        text = " ".join(_plain_vtt(marked).split())
        segments += marks.timed_segments(text, html.unescape(voice[1]).strip() if voice else None, start, end)
    return Draft.gather("webvtt", segments, warnings=[*warnings, *marks.warnings])


def _cues(source: SourceFile, vtt: bool, warnings: list[str]) -> Iterator[Cue]:
    lines = source.lines
    timings = []
    for number, line in enumerate(lines):
        match = _timing(line)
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
            if not (vtt and number and re.match(r"(NOTE|STYLE|REGION|WEBVTT)\b", "".join(block[:1])))
        )
        yield Cue(start, end, [line for block in kept for line in block if line.strip()])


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


def _segments(cue: Cue, plain: Plain, labels: SpeakerLabels) -> Iterator[Segment]:
    """One for each speaker in the cue."""
    before, *rest = _VOICE.split("\n".join([*map(str.rstrip, cue.lines[:-1]), *cue.lines[-1:]]))
    turns = _labelled(before.split("\n"), plain, labels)
    for voice, marked in zip(rest[::2], rest[1::2], strict=True):
        turns.append((html.unescape(voice).strip(), marked.replace("\n", " ")))
    for speaker, marked in [turn for turn in turns if plain(turn[1]).strip()] or turns[:1]:
        yield Segment(plain(marked), cue.start, cue.end, _clocked_words(marked, cue, plain), speaker=speaker)


def _labelled(lines: list[str], plain: Plain, labels: SpeakerLabels) -> list[tuple[str | None, str]]:
    """The lines of a cue, joined into a turn for each label."""
    turns: list[tuple[str | None, list[str]]] = []
    for line in lines:
        speaker, said = labels.split(line)
        if "<" in line and not _CLOCK_TAG.search(line) and (inside := labels.split(_without_tags(line)))[0]:
            speaker, said = inside  # the label is in bold, or the line in italics
        if speaker or not turns:
            turns.append((speaker and plain(speaker), []))
        turns[-1][1].append(said)
    return [(speaker, " ".join(said)) for speaker, said in turns]


def _clocked_words(marked: str, cue: Cue, plain: Plain) -> list[Word]:
    parts = _CLOCK_TAG.split(marked)
    edges = [cue.start, *map(parse_clock, parts[1::2]), cue.end]
    words = []
    gap = ""
    for text, (start, end) in zip(map(plain, parts[::2]), pairwise(edges), strict=True) if len(parts) > 1 else ():
        if found := [Word(each) for each in re.findall(r"\s*\S+", gap + text)]:
            found[0].start = start
            found[-1].end = end
        words += found
        gap = " " if (gap + text)[-1:].isspace() else ""
    return words


def _carried_over(shown: list[str], lines: list[str]) -> int:
    """How many lines at the top of a cue stood at the bottom of the one before."""
    most = min(len(shown), len(lines), _MOST_ROLLED_LINES)
    return max(count for count in range(most + 1) if shown[len(shown) - count :] == lines[:count])


def _is_rolling(cues: list[Cue], texts: list[list[str]]) -> bool:
    """A recogniser's loop repeats whole cues. Rolling captions repeat lines above a new one."""
    rolled = [0 < _carried_over(before, lines) < len(lines) for before, lines in pairwise(texts) if len(lines) > 1]
    has_clocks = any(_CLOCK_TAG.search(line) for cue in cues for line in cue.lines)
    return any(rolled) and (has_clocks or rolled.count(True) > max(1, rolled.count(False)))


def _unrolled(cues: list[Cue], texts: list[list[str]]) -> Iterator[Cue]:
    shown: list[str] = []
    for cue, lines in zip(cues, texts, strict=True):
        kept = [(raw, line) for raw, line in zip(cue.lines, lines, strict=True) if line]
        repeated = _carried_over(shown, [line for raw, line in kept if not _CLOCK_TAG.search(raw)])
        yield cue._replace(lines=[raw for raw, _ in kept[repeated:]])
        shown = [line for _, line in kept] or shown


def _is_highlighted(cues: list[Cue], texts: list[list[str]]) -> bool:
    """Whether a mark moves along a line that is repeated. A bold word here and there does not."""
    marked = [
        (text, cue.lines) for cue, text in zip(cues, texts, strict=True) if _HIGHLIGHT.search(" ".join(cue.lines))
    ]
    moves = sum(1 for before, after in pairwise(marked) if before[0] == after[0] and before[1] != after[1])
    return moves > 0 and moves * 8 >= len(cues)


def _highlighted(cues: list[Cue], plain: Plain, labels: SpeakerLabels) -> Iterator[Segment]:
    """The line comes again for each word, with that word marked. A mark that steps back starts a new line."""
    segment = None
    words: list[Word] = []
    reached = -1
    shown_until = 0.0
    for cue in cues:
        speaker, marked = labels.split(" ".join(cue.lines))
        text = plain(marked)
        match = _HIGHLIGHT.search(marked)
        place = len(plain(marked[: match.start()])) if match else reached
        is_said_again = place <= reached if match else cue.start > shown_until + _PAUSE_S
        shown_until = cue.end
        if segment is None or text != segment.text or is_said_again:
            yield from filter(None, [segment])
            words = []
            segment = Segment(text, cue.start, cue.end, words, speaker=speaker)
            place = place if match else -1
        if match:
            space = " " if not place or text[place - 1].isspace() else ""
            words.append(Word(space + plain(match[2]), cue.start, cue.end))
            segment.end = cue.end
        reached = place
    yield from filter(None, [segment])

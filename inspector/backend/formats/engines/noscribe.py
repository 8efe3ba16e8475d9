"""noScribe's HTML and text. Its WebVTT is read with other subtitles."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from inspector.backend.base.limits import check_count
from inspector.backend.formats.engines.noscribe_marks import CLOCK, CREDIT, Marks
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.formats.speaker_labels import SpeakerLabels
from inspector.backend.text.wording import counted, shortened
from inspector.backend.transcript.build.draft import Draft, Segment

_ANCHOR = re.compile(r"""(?i)<a\s[^<>]{0,200}?\b(?:name|href)=["']?#?ts_(\d{1,12})_(\d{1,12})(?:_([^"<>]*?))?["'\s>]""")
_QUOTED_SPEAKER = re.compile(r'"#?ts_\d+_\d+_([^"]*)"')  # a name may hold a space or an apostrophe
# html.parser is not used: it takes quadratic time on damaged markup, and no more is needed than the tags' names.
_TAG = re.compile(r"<(/?[a-zA-Z]\w*+|!)[^<>]*+>")
_BLOCKS = ("p", "div", "li", "h1", "h2", "h3")
_CLOCK_BEFORE_COLON = re.compile(rf"\s?({CLOCK})\s?:")  # older versions write "S01 [00:00:12]:"
_OWN_LABEL = re.compile(r"\s*(S\d\d+) ?:")
_MOST_LINES_ABOVE_CREDIT = 6


@dataclass
class _Passage:
    """The text of an anchor, or of none."""

    span: tuple[float, float] | None = None
    voice: str | None = None
    parts: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(html.unescape("".join(self.parts)).split())


def _is_html(source: SourceFile) -> bool:
    return source.head.lstrip()[:1] == "<" and bool(_ANCHOR.search(source.head))


def _credit_line(source: SourceFile) -> int | None:
    lines = source.head[:3000].lstrip().split("\n")[:_MOST_LINES_ABOVE_CREDIT]
    if lines[0].upper().startswith(("WEBVTT", "<", "{", "[")) or any("-->" in line for line in lines):
        return None
    if not any(CREDIT.search(line) and len(line) < 80 for line in lines):
        return None
    return next((at for at, line in enumerate(source.lines) if CREDIT.search(line)), None)


def recognises(source: SourceFile) -> bool:
    return _is_html(source) or _credit_line(source) is not None


def read(source: SourceFile) -> Draft:
    marks = Marks()
    warnings: list[str] = []
    segments = list(_from_html(source, marks, warnings) if _is_html(source) else _from_text(source, marks))
    return Draft.gather("noscribe", segments, warnings=[*warnings, *marks.warnings])


def _from_text(source: SourceFile, marks: Marks) -> Iterator[Segment]:
    lines = [_label_first(line) for line in _below_header(source)]
    labels = SpeakerLabels(lines)
    for line in lines:
        speaker, said = _split(labels, line)
        yield from marks.segments(said, speaker)


def _below_header(source: SourceFile) -> list[str]:
    """Under the credit stand the recording's name, and then the options in brackets."""
    lines = [line for line in source.lines[(_credit_line(source) or 0) + 1 :] if line.strip()]
    if lines and re.search(r"[:：].*\.\w{2,4}\s*$", lines[0][-300:]) and not _OWN_LABEL.match(lines[0]):
        del lines[0]
    if lines and lines[0].lstrip().startswith("(") and "|" in lines[0]:
        del lines[0]
    return lines


def _label_first(text: str) -> str:
    return _CLOCK_BEFORE_COLON.sub(r": \1", text, count=1)


def _split(labels: SpeakerLabels, text: str) -> tuple[str | None, str]:
    own = _OWN_LABEL.match(text)
    return (own[1], text[own.end() :]) if own else labels.split(text)


def _from_html(source: SourceFile, marks: Marks, warnings: list[str]) -> Iterator[Segment]:
    paragraphs = _paragraphs(source)
    first = next((at for at, passages in enumerate(paragraphs) if any(each.span for each in passages)), 0)
    if stray := _above_the_speech(paragraphs[:first]):
        warnings.append(
            f"Left out: {counted(len(stray), 'paragraph')} above the timed text, from “{shortened(stray[0])}”."
        )
    paragraphs = paragraphs[first:]
    # The editor lets people rename a speaker in the text, and the anchors keep the old name.
    labels = SpeakerLabels(_label_first(passages[0].text) for passages in paragraphs)
    renamed: dict[str, str] = {}
    for passages in paragraphs:
        label, opening = _split(labels, _label_first(passages[0].text))
        if label and passages[0].voice:
            renamed[passages[0].voice] = label
        for passage, text in zip(passages, [opening, *(each.text for each in passages[1:])], strict=True):
            voice = passage.voice or label
            found = marks.timed_segments(text, voice, *passage.span) if passage.span else marks.segments(text, voice)
            for segment in found:
                segment.speaker = renamed.get(str(segment.speaker), segment.speaker)
                yield segment


def _above_the_speech(paragraphs: list[list[_Passage]]) -> list[str]:
    """All but the title and the credit."""
    texts = [passages[0].text for passages in paragraphs[1:]]
    return [text for text in texts if not CREDIT.search(text)]


def _paragraphs(source: SourceFile) -> list[list[_Passage]]:
    """The editor cuts an anchor wherever its style changes, so neighbours with the same times are joined."""
    check_count(source.text.count("<"), "tags", source.name)
    body = re.search(r"(?i)<body\b", source.text)
    reached = body.start() if body else 0
    paragraphs: list[list[_Passage]] = [[_Passage()]]
    for tag in _TAG.finditer(source.text, reached):
        passages = paragraphs[-1]
        # Text that was typed after an anchor belongs to it.
        passages[-1].parts.append(source.text[reached : tag.start()])
        reached = tag.end()
        name = tag[1].lower()
        if name in _BLOCKS:
            paragraphs.append([_Passage()])
        elif name == "br":
            passages[-1].parts.append(" ")
        elif name == "a" and (opened := _opened_by(tag[0])) and opened.span != passages[-1].span:
            if passages[-1].span is None:
                opened.parts = passages.pop().parts
            passages.append(opened)
    paragraphs[-1][-1].parts.append(source.text[reached:].partition("<")[0])
    with_text = ([passage for passage in passages if passage.text] for passages in paragraphs)
    return [passages for passages in with_text if passages]


def _opened_by(tag: str) -> _Passage | None:
    anchor = _ANCHOR.match(tag)
    if not anchor:
        return None
    quoted = _QUOTED_SPEAKER.search(tag)
    voice = html.unescape(quoted[1] if quoted else anchor[3] or "")
    return _Passage((int(anchor[1]) / 1000, int(anchor[2]) / 1000), voice or None)

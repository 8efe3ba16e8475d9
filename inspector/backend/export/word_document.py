"""A transcript to read, as a Word document."""

import io
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any

import regex

from inspector.backend.base import progress
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.reading_copy import Line, turns
from inspector.backend.export.safe_text import NOT_IN_XML, pictured, title_of
from inspector.backend.text.characters import is_right_to_left
from inspector.backend.transcript.model import Transcript

_FONT = "Arial"  # every system has it or a stand-in, with IPA, Arabic and Hebrew
_TIME_COLUMN_PT = 64
_TIME_SIZE_PT = 9
_LINES_PER_REPORT = 200
_GREY = (0x59, 0x59, 0x59)
_STRONG = regex.compile(r"(?P<rtl>[\p{Bidi_Class=R}\p{Bidi_Class=AL}]+)\p{M}*|\p{Bidi_Class=L}+\p{M}*")
_EAST_ASIAN = {"ja": "ja-JP", "zh": "zh-CN", "ko": "ko-KR"}  # they share characters, and draw them differently


def write(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> bytes:
    """A heading for each speaker's turn, and a paragraph for each segment with its time in the margin."""
    document = _Document(title_of(transcript), transcript)
    done = 0
    for turn in turns(transcript, options, repairs):
        if turn.recording:
            document.add("Heading1", turn.recording)
        is_rtl = is_right_to_left(turn.lines[0].text)
        if turn.speaker:
            document.add("Speaker", turn.speaker, is_rtl)
        for line in turn.lines:
            document.add_line(line)
            done += 1
            if done % _LINES_PER_REPORT == 0:
                progress.report(f"Writing {path.name}", done / len(transcript.segments))
    pictured("".join(document.forbidden), NOT_IN_XML, repairs)
    return document.saved()


class _Document:
    """A document that grows at its end. Its look is all in named styles, which the user can change in one place."""

    def __init__(self, title: str, transcript: Transcript) -> None:
        import docx

        self._document = docx.Document()
        self.forbidden: set[str] = set()  # the characters that had to be replaced
        _define_styles(self._document, transcript)
        self._end = self._document.element.body.sectPr
        properties = self._document.core_properties
        properties.author = ""
        properties.comments = ""
        properties.created = properties.modified = datetime.now(UTC)
        self.add("Title", title)

    def add_line(self, line: Line) -> None:
        paragraph = self.add("Speech", line.text, is_right_to_left(line.text), line.stamp)
        for note in line.notes:
            paragraph.get_or_add_pPr().keepNext_val = True
            paragraph = self.add("Translation", note, is_right_to_left(note))

    def add(self, style: str, text: str, is_rtl: bool = False, stamp: str = "") -> Any:
        """Add a paragraph. The library's own way searches the whole document, and all styles, for each one."""
        from docx.oxml.parser import OxmlElement

        paragraph: Any = OxmlElement("w:p")
        self._end.addprevious(paragraph)
        paragraph.style = style
        if is_rtl:
            paragraph.pPr.append(OxmlElement("w:bidi"))
        if stamp:
            run = paragraph.add_r()
            run.text = stamp
            run.style = "Time"
            text = f"\t{text}"
        self.forbidden.update(NOT_IN_XML.findall(text))
        for part, part_is_rtl in _by_direction(pictured(text, NOT_IN_XML, []), is_rtl):
            run = paragraph.add_r()
            run.text = part
            if part_is_rtl:
                run.get_or_add_rPr().get_or_add_rtl()
        return paragraph

    def saved(self) -> bytes:
        file = io.BytesIO()
        self._document.save(file)
        return file.getvalue()


def _by_direction(text: str, is_rtl: bool) -> Iterator[tuple[str, bool]]:
    """The text in runs. Word puts spaces and punctuation in order by their run's direction, not by their neighbours."""
    foreign = []  # the stretches that run against the paragraph
    for against, letters in groupby(_STRONG.finditer(text), lambda letter: bool(letter["rtl"]) != is_rtl):
        if against:
            found = list(letters)
            foreign.append((found[0].start(), found[-1].end()))
    done = 0
    for start, end in foreign:
        if start > done:
            yield text[done:start], is_rtl
        yield text[start:end], not is_rtl
        done = end
    if done < len(text):
        yield text[done:], is_rtl


def _define_styles(document: Any, transcript: Transcript) -> None:
    from docx.enum.style import WD_STYLE_TYPE
    from docx.oxml.ns import qn
    from docx.oxml.parser import OxmlElement
    from docx.shared import Mm, Pt, RGBColor

    page = document.sections[0]
    page.page_width = Mm(210)
    page.page_height = Mm(297)
    page.left_margin = page.right_margin = Mm(25)
    styles = document.styles
    normal = styles["Normal"]
    normal.font.name = _FONT
    normal.element.rPr.rFonts.set(qn("w:cs"), _FONT)
    normal.font.no_proof = True  # or every word of a small language would be underlined
    normal.paragraph_format.space_after = Pt(3)
    if language := _EAST_ASIAN.get(transcript.language or ""):
        normal.element.rPr.append(OxmlElement("w:lang", {qn("w:eastAsia"): language}))
    indent = Pt(_TIME_COLUMN_PT if transcript.is_timed else 0)

    def paragraph_style(name: str) -> Any:
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = normal
        style.quick_style = True
        style.paragraph_format.left_indent = indent
        return style

    paragraph_style("Speech").paragraph_format.first_line_indent = -indent
    speaker = paragraph_style("Speaker")
    speaker.font.bold = speaker.font.cs_bold = True
    speaker.paragraph_format.space_before = Pt(10)
    speaker.paragraph_format.keep_with_next = True
    translation = paragraph_style("Translation")
    translation.font.color.rgb = RGBColor(*_GREY)  # and not italic, in which a looks like IPA's ɑ
    translation.paragraph_format.space_after = Pt(6)
    time = styles.add_style("Time", WD_STYLE_TYPE.CHARACTER)
    time.font.color.rgb = RGBColor(*_GREY)
    time.font.size = Pt(_TIME_SIZE_PT)
    time.element.rPr.append(OxmlElement("w:szCs", {qn("w:val"): str(2 * _TIME_SIZE_PT)}))  # beside right-to-left text

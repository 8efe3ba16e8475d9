"""FLEx's interlinear text, .flextext, ready for glossing."""

import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import regex

from inspector.backend.audio.find_recording import find_recording, origin_us
from inspector.backend.export.eaf import media_url
from inspector.backend.export.note_kinds import LANGUAGE_TAG, note_kind
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.reading_copy import in_spoken_order
from inspector.backend.export.repair import MILLISECOND, repair
from inspector.backend.export.safe_text import NOT_IN_XML, one_line, pictured, title_of
from inspector.backend.text.wording import listed
from inspector.backend.transcript.model import Transcript

_UNLISTED_LANGUAGE = "qaa"
_ITEM_TYPES = {"translation": "gls", "literal": "lit", "note": "note"}
# Apostrophes, hyphens and colons are left in the word, as many orthographies have them for letters.
_PUNCTUATION = regex.compile(r"""([.,;!?¡¿…"“”„«»()\[\]{}—–。、，！？；「」『』（）،؛؟।॥።፣]+)""")


class _NoteItem(NamedTuple):
    """How the texts of a tier of notes are written."""

    tier: str
    type: str
    language: str
    prefix: str = ""


def write(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> bytes:
    """One text, with a paragraph for each segment, since FLEx puts § between phrases that lack a full stop.

    Text and phrases have no guid, so an import never merges over one that has been glossed since.
    """
    language = _language(transcript, options, repairs)
    notes = _note_items(transcript, options, repairs)
    recording = find_recording(transcript, options.recording)
    times = _times(transcript, origin_us(transcript, recording) if recording else 0, repairs)
    # FLEx keeps the times and the speaker only of a phrase that names a medium.
    medium = str(uuid.uuid4()) if recording or times or transcript.speakers else None
    document = Element("document", version="2")
    text = SubElement(document, "interlinear-text")
    _add_item(text, "title", options.translation_language, title_of(transcript))
    paragraphs = SubElement(text, "paragraphs")
    for row in in_spoken_order(transcript):
        phrase = SubElement(SubElement(SubElement(paragraphs, "paragraph"), "phrases"), "phrase")
        if row in times:
            phrase.set("begin-time-offset", str(times[row][0]))
            phrase.set("end-time-offset", str(times[row][1]))
        if speaker := transcript.speaker(row):
            phrase.set("speaker", one_line(speaker))
        if medium:
            phrase.set("media-file", medium)
        _fill(phrase, transcript, row, language, notes)
    languages = SubElement(text, "languages")
    SubElement(languages, "language", lang=language, vernacular="true")
    for other in dict.fromkeys([options.translation_language, *(note.language for note in notes)]):
        if other != language:
            SubElement(languages, "language", lang=other)
    if medium:
        media = SubElement(text, "media-files", {"offset-type": ""})
        SubElement(media, "media", guid=medium, location=_location(transcript, recording, repairs))
    indent(document)
    xml = f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(document, "unicode")}\n'
    return pictured(xml, NOT_IN_XML, repairs).encode()


def stated_language(transcript: Transcript) -> str | None:
    """The file's own language, if it is given as a code."""
    language = (transcript.language or "").replace("_", "-")
    return language if LANGUAGE_TAG.fullmatch(language) else None


def _language(transcript: Transcript, options: ExportOptions, repairs: list[str]) -> str:
    if options.language:
        return options.language
    language = stated_language(transcript) or _UNLISTED_LANGUAGE
    if transcript.format != "flextext":
        repairs.append(
            f"The speech was given the writing system “{language}”. If your FLEx project has another code for it, "
            "name that one."
        )
    return language


def _note_items(transcript: Transcript, options: ExportOptions, repairs: list[str]) -> list[_NoteItem]:
    """A phrase has one free and one literal translation in each language. Any further one is kept as a note."""
    items = []
    taken = set()
    for tier in transcript.note_tiers:
        kind, language = note_kind(tier)
        language = language or options.translation_language
        if kind != "note" and (kind, language) not in taken:
            taken.add((kind, language))
            items.append(_NoteItem(tier, _ITEM_TYPES[kind], language))
        elif plain := regex.fullmatch(rf"(?i:notes?)(?: ({LANGUAGE_TAG.pattern}))?", tier):
            items.append(_NoteItem(tier, "note", plain[1] or language))
        else:
            items.append(_NoteItem(tier, "note", language, prefix=f"{tier}: "))
    if named := [f"“{item.tier}”" for item in items if item.prefix]:
        repairs.append(f"The texts of {listed(named)} became notes, each after the name of its tier.")
    return items


def _times(transcript: Transcript, origin: int, repairs: list[str]) -> dict[int, tuple[int, int]]:
    """Each segment's start and end, in milliseconds of the linked recording."""
    if not transcript.is_timed:
        return {}
    times = {}
    for track in repair(transcript, MILLISECOND, repairs, list_words=False):
        for start, end, row in track.segments.items():
            first = max((start + origin) // MILLISECOND, 0)
            times[row] = first, max((end + origin) // MILLISECOND, first + 1)
    return times


def _location(transcript: Transcript, recording: Path | None, repairs: list[str]) -> str:
    if recording:
        return media_url(recording.absolute())
    name = f"{title_of(transcript)}.wav"
    repairs.append(f"No recording was found. FLEx drops times and speakers without one, so the text names {name}.")
    return name


def _fill(phrase: Element, transcript: Transcript, row: int, language: str, notes: list[_NoteItem]) -> None:
    _add_item(phrase, "txt", language, transcript.segments.text(row))
    words = SubElement(phrase, "words")
    for word in transcript.words_of(row):
        for type, form in _forms(transcript.words.text(word)):
            _add_item(SubElement(words, "word"), type, language, form)
    for note in notes:
        if text := transcript.note(row, note.tier):
            _add_item(phrase, note.type, note.language, note.prefix + text)


def _forms(word: str) -> Iterator[tuple[str, str]]:
    """A word apart from its punctuation, so that `ŋa,` does not enter the lexicon beside `ŋa`."""
    for piece in word.split():
        for part in filter(None, _PUNCTUATION.split(piece)):
            yield "txt" if any(map(str.isalnum, part)) else "punct", part


def _add_item(parent: Element, type: str, language: str, text: str) -> None:
    SubElement(parent, "item", type=type, lang=language).text = one_line(text)

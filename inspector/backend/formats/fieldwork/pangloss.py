"""The XML of the Pangloss Collection: a TEXT of sentences or a WORDLIST, with forms and translations at each level."""

import re
from collections import Counter
from xml.etree.ElementTree import Element

from inspector.backend.formats.exchange.eaf import paths_of
from inspector.backend.formats.fieldwork.interlinear import AnalysedWord, Fields, interlinear_lines
from inspector.backend.formats.fieldwork.utterance_tiers import draft_from_utterances
from inspector.backend.formats.fieldwork.utterances import SPEECH, Utterance, line_name, seconds, unread
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.formats.xml_tree import LANG, parse_xml, root_name, text_of
from inspector.backend.transcript.build.draft import Draft, Word
from inspector.backend.transcript.build.words import join_words

_TEXTS = ("TEXT", "WORDLIST")
_UNIT = re.compile(r"<(?:\w+:)?(?:S|W|FORM|HEADER)[\s/>]")
_OF_SENTENCE = {"FORM": "form", "TRANSL": "translation", "PHON": "pronunciation", "NOTE": "note"}
_OF_WORD = {"FORM": "word forms", "TRANSL": "word glosses", "PHON": "word sounds", "NOTE": "word notes"}
_OF_MORPHEME = {"FORM": "morphemes", "TRANSL": "glosses", "PHON": "morpheme sounds", "NOTE": "morpheme notes"}
_DETAILS = {
    "the times of morphemes": ".//M/AUDIO",
    "areas of pictures": ".//AREA",
    "punctuation elements": ".//PUNC",
    "the recordings of single sentences or words": ".//AUDIO[@file]",
}


def recognises(source: SourceFile) -> bool:
    return root_name(source) in (*_TEXTS, "ARCHIVE") and bool(_UNIT.search(source.head))


def read(source: SourceFile) -> Draft:
    root = parse_xml(source)
    texts = [each for each in root.iter() if each.tag in _TEXTS]
    details = [name for name, path in _DETAILS.items() if root.find(path) is not None]
    units: list[tuple[Element, str | None]] = []  # each with its recording
    for number, text in enumerate(texts, 1):
        own = [child for child in text if child.tag in ("S", "W")]
        if own:
            details += [f"the whole text's {_OF_SENTENCE[each.tag]}" for each in text if each.tag in _OF_SENTENCE]
        recording = (text.get("id") or f"text {number}") if len(texts) > 1 else None
        units += [(unit, recording) for unit in own or [text]]
    kinds = Counter(_kind(form) for unit, _ in units for form in unit.findall("FORM") if text_of(form))
    kind = max(kinds, key=kinds.__getitem__, default=None)
    names = {each.get("personId"): text_of(each) for each in root.iter("SPEAKER")}
    utterances = []
    for unit, recording in units:
        utterance = _utterance(source, unit, kind)
        utterance.speaker = utterance.speaker and (names.get(utterance.speaker) or utterance.speaker)
        utterance.recording = recording
        utterances.append(utterance)
    warnings = unread(details)
    if len(kinds) > 1 and kind and not source.speech_tiers:
        warnings.append(f"The speech is taken from the forms of the kind “{kind}”. The other forms are notes.")
    media = [path for each in root.iter("SOUNDFILE") for path in paths_of(each.get("href", ""))]
    return draft_from_utterances(source, "pangloss", utterances, warnings, media, root.get(LANG))


def _kind(element: Element) -> str | None:
    """What sort of form or translation it is, such as `phono` or `ortho`."""
    return element.get("kindOf") or element.get("type")


def _utterance(source: SourceFile, unit: Element, kind: str | None) -> Utterance:
    """A sentence, or an entry of a word list."""
    form = _form(unit, kind)
    words = unit.findall("W")
    spellings = [_spelling(word, kind) for word in words]
    speech = _spelling(unit, kind) or join_words(spellings)
    utterance = Utterance(unit.get("who", "").strip() or None, *_span(source, unit), {SPEECH: speech})
    timed = [Word(text, *_span(source, word)) for text, word in zip(spellings, words, strict=True)]
    if any(word.start is not None for word in timed):
        utterance.time_words(timed)
        if utterance.start is None and utterance.end is None:
            utterance.start = timed[0].start
            utterance.end = timed[-1].end
    analysed = [AnalysedWord(_fields(word, _OF_WORD), _morphemes(word)) for word in words]
    if morphemes := _morphemes(unit):
        analysed.append(AnalysedWord({}, morphemes))
    lines = _texts(unit, _OF_SENTENCE, but=form) | interlinear_lines(source, analysed)
    utterance.add_all({name: texts for name, texts in lines.items() if texts != [speech] or "forms" not in name})
    return utterance


def _span(source: SourceFile, element: Element) -> tuple[float | None, float | None]:
    audio = element.find("AUDIO")
    if audio is None:
        return None, None
    return seconds(source, audio.get("start")), seconds(source, audio.get("end"))


def _form(element: Element, kind: str | None) -> Element | None:
    """An element's form of the main kind, or failing that its first."""
    forms = [form for form in element.findall("FORM") if text_of(form)]
    return next((form for form in forms if _kind(form) == kind), forms[0] if forms else None)


def _spelling(element: Element, kind: str | None) -> str:
    """An element's form, or else what its morphemes spell."""
    return text_of(_form(element, kind)) or "".join(text_of(_form(each, kind)) for each in element.findall("M"))


def _morphemes(word: Element) -> list[Fields]:
    return [_fields(morpheme, _OF_MORPHEME) for morpheme in word.findall("M")]


def _fields(element: Element, names: dict[str, str]) -> Fields:
    fields = {name: "/".join(filter(None, texts)) for name, texts in _texts(element, names).items()}
    for attribute in ("class", "sclass"):
        fields[f"{'word' if element.tag == 'W' else 'morpheme'} {attribute}"] = element.get(attribute, "").strip()
    return fields


def _texts(element: Element, names: dict[str, str], but: Element | None = None) -> dict[str, list[str]]:
    """An element's forms, translations and notes, by the name of their line."""
    texts: dict[str, list[str]] = {}
    for child in element:
        if child.tag in names and child is not but:
            name = line_name(names[child.tag], _kind(child), child.get(LANG) or child.get("lang"))
            texts.setdefault(name, []).append(line_name(child.get("message"), text_of(child)))
    return texts

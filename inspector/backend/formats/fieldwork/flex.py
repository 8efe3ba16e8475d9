"""FLEx's interlinear text, .flextext: phrases with translations, and words and morphemes with glosses."""

import unicodedata
from collections import Counter
from xml.etree.ElementTree import Element

from inspector.backend.formats.exchange.eaf import paths_of
from inspector.backend.formats.fieldwork.interlinear import AnalysedWord, Fields, interlinear_lines
from inspector.backend.formats.fieldwork.utterance_tiers import draft_from_utterances
from inspector.backend.formats.fieldwork.utterances import SPEECH, Utterance, line_name, seconds, unread
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.formats.xml_tree import parse_xml, root_name, text_of
from inspector.backend.transcript.build.draft import Draft
from inspector.backend.transcript.build.words import join_words, letters

_OF_PHRASE = {"txt": "text", "gls": "translation", "lit": "literal translation", "segnum": "number"}
_OF_WORD = {"txt": "word forms", "gls": "word glosses", "pos": "word categories"}
_OF_MORPHEME = {
    "txt": "morphemes",
    "cf": "lexical entries",
    "gls": "glosses",
    "msa": "grammar",
    "hn": "homograph numbers",
}


def recognises(source: SourceFile) -> bool:
    return root_name(source) in ("document", "interlinear-text") and "<interlinear-text" in source.head


def read(source: SourceFile) -> Draft:
    root = parse_xml(source)
    texts = list(root.iter("interlinear-text"))
    locations = {each.get("guid"): each.get("location", "") for each in root.iter("media")}
    utterances = []
    languages = []
    titles = Counter[str]()
    for text in texts:
        # Some versions of FLEx call a phrase <word>.
        phrases = [phrase for holder in text.findall("paragraphs/paragraph/phrases") for phrase in holder]
        languages.append(_language(phrases))
        title = _distinct(text_of(text.find("item[@type='title']")) or "text", titles) if len(texts) > 1 else None
        has_several_media = len({locations.get(each.get("media-file")) for each in phrases} - {None}) > 1
        recording = title
        for phrase in phrases:
            if has_several_media:
                recording = locations.get(phrase.get("media-file")) or recording
            utterances.append(_utterance(source, phrase, languages[-1]))
            utterances[-1].recording = recording
    details = (item.get("type", "") for text in texts for item in text.findall("item") if text_of(item))
    warnings = unread(name for name in details if name not in ("", "title", "title-abbreviation"))
    media = [path for location in locations.values() for path in paths_of(location)]
    language = languages[0] if len(set(languages)) == 1 else None
    return draft_from_utterances(source, "flextext", utterances, warnings, media, language)


def _distinct(title: str, seen: Counter[str]) -> str:
    seen[title] += 1
    return title if seen[title] == 1 else f"{title} ({seen[title]})"


def _language(phrases: list[Element]) -> str | None:
    """The writing system that most of a text is in."""
    paths = ("item[@type='txt']", "words/word/item[@type='txt']")
    items = (item for phrase in phrases for path in paths for item in phrase.findall(path) if text_of(item))
    counts = Counter(item.get("lang") for item in items)
    return max(counts, key=counts.__getitem__, default=None)


def _utterance(source: SourceFile, phrase: Element, language: str | None) -> Utterance:
    start = seconds(source, phrase.get("begin-time-offset"), 1000)
    end = seconds(source, phrase.get("end-time-offset"), 1000)
    words = phrase.findall("words/word")
    forms = [_form(word, language) for word in words]
    baseline = _form(phrase, language)
    from_words = _sentence([form for form in forms if form is not None])
    # A phrase's own text in another writing system is no reason to leave the main one.
    if baseline is not None and from_words and baseline.get("lang") != language:
        baseline = None
    speech = text_of(baseline) or from_words
    utterance = Utterance(phrase.get("speaker", "").strip() or None, start, end, {SPEECH: speech})
    texts: dict[str, list[str]] = {}
    for item in phrase.findall("item"):
        if item is not baseline:
            texts.setdefault(_name(item, _OF_PHRASE, ""), []).append(text_of(item))
    if letters(from_words) != letters(speech):
        texts["words as analysed"] = [from_words]
    analysed = [
        AnalysedWord(
            _fields(word, _OF_WORD, "word", form),
            [_fields(morph, _OF_MORPHEME, "morpheme") for morph in word.findall("morphemes/morph")],
        )
        for word, form in zip(words, forms, strict=True)
        if form is None or form.get("type") != "punct"
    ]
    utterance.add_all(texts | interlinear_lines(source, analysed))
    return utterance


def _form(element: Element, language: str | None) -> Element | None:
    """The item that spells a phrase or word: in the main writing system if there is one."""
    items = [item for item in element.findall("item") if item.get("type") in ("txt", "punct") and text_of(item)]
    return next((item for item in items if item.get("lang") == language), items[0] if items else None)


def _sentence(forms: list[Element]) -> str:
    """Words and punctuation marks as running text."""
    words: list[list[str]] = []
    is_open = False  # the last mark belongs to the word that follows
    in_quotation = False
    for form in forms:
        text = text_of(form)
        is_mark = form.get("type") == "punct" and not letters(text)
        opens = is_mark and (unicodedata.category(text[0]) in ("Ps", "Pi") or text[0] in "¿¡" or not words)
        if is_mark and '"' in text:
            opens = opens or (text == '"' and not in_quotation)
            in_quotation = not in_quotation
        if not words or not (is_open or (is_mark and not opens)):
            words.append([])
        words[-1].append(text)
        is_open = opens
    return join_words(map("".join, words))


def _fields(element: Element, names: dict[str, str], level: str, form: Element | None = None) -> Fields:
    return {_name(item, names, level): text_of(item) for item in element.findall("item") if item is not form}


def _name(item: Element, names: dict[str, str], level: str) -> str:
    """The line of an item, such as `glosses en`."""
    kind = item.get("type", "")
    if kind == "segnum":
        return names.get(kind, kind)
    return line_name(names.get(kind) or line_name(level, kind or "item"), item.get("lang") or "und")

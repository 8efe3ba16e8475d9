"""Whether a tier of notes is a translation, and into which language, going by its name."""

import re
from typing import Literal, NamedTuple

LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:-[A-Za-z0-9]{1,8})*")  # such as en, tpi or qaa-fonipa-x-kal
_LITERAL = re.compile(r"(?i)\b(?:lit|literal(?: translation)?)\b")
_TRANSLATION = re.compile(
    r"(?i)\b(?:(?:free )?translations?|transl|trad|tradu\w+|terjemahan|vertaling|\w*übersetzung|перевод|翻译|翻訳|"
    r"ft[a-z]?|fe|phrase[ -]gls)\b"
)
_LANGUAGES = {
    "en": ("english", "eng"),
    "es": ("spanish", "español", "castellano"),
    "fr": ("french", "français"),
    "pt": ("portuguese", "português"),
    "ru": ("russian", "русский"),
    "de": ("german", "deutsch"),
    "id": ("indonesian",),
    "tpi": ("tok pisin",),
}
_TAGS = {name: tag for tag, names in _LANGUAGES.items() for name in names}


class NoteKind(NamedTuple):
    """What a tier of notes holds."""

    kind: Literal["translation", "literal", "note"]
    language: str | None = None


def note_kind(tier: str) -> NoteKind:
    """As in `translation`, `ft_es`, `Translation (French)`, `literal translation en` or `English`."""
    name = tier.replace("_", " ").strip()
    if literal := _LITERAL.search(name):
        return NoteKind("literal", _language_beside(literal))
    if translation := _TRANSLATION.search(name):
        return NoteKind("translation", _language_beside(translation))
    if tag := _TAGS.get(name.casefold()):
        return NoteKind("translation", tag)
    return NoteKind("note")


def _language_beside(match: re.Match[str]) -> str | None:
    before = match.string[: match.start()].strip(" -")
    after = match.string[match.end() :].strip(" -()[]:")
    if named := _TAGS.get(after.casefold()) or _TAGS.get(before.casefold()):
        return named
    return after if LANGUAGE_TAG.fullmatch(after) else None

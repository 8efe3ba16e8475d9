"""Turning the text of a settings file into its values, with messages that name the line."""

import difflib
import re
import unicodedata
from pathlib import Path, PureWindowsPath
from typing import Any

from inspector.backend.analysis.findings.settings import SpellingRule
from inspector.backend.base.errors import EncodingNeededError, InspectorError
from inspector.backend.base.files import decode_text, read_bytes
from inspector.backend.corpus.settings.model import CorpusSettings
from inspector.backend.corrections.edits.marks import is_reserved

MAX_BYTES = 2 << 20
MOST_RULES = 1000
MOST_TIERS = 50
_KEYS = CorpusSettings._fields


def read_settings_text(path: Path) -> str:
    """The file's text, without a byte-order mark."""
    data = read_bytes(path, MAX_BYTES)
    try:
        return decode_text(data, str(path))
    except EncodingNeededError as error:
        cause = str(error).partition(" Name the encoding")[0]  # TOML has only one
        raise InspectorError(f"{cause} Save it as UTF-8.") from None


def key_of(written: str) -> str:
    """A key as the program knows it: `Word-List` is `word_list`."""
    return re.sub(r"[\s-]", "_", written.lower())


def composed(text: str) -> str:
    """A setting in NFC, so that it does not matter how an editor saved its accents."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def check_tiers(tiers: tuple[str, ...]) -> None:
    """Refuse names that no tier of notes can have."""
    if len(tiers) > MOST_TIERS:
        raise InspectorError(f"There are more tiers than the limit of {MOST_TIERS}.")
    if reserved := next(filter(is_reserved, tiers), None):
        raise InspectorError(f"An export has a tier named “{reserved}” already. Choose another name.")


class Reader:
    """Reads one settings file. `warnings` tells of keys that look like slips of the pen."""

    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._text = text
        self.warnings: list[str] = []

    def settings(self) -> CorpusSettings:
        """Its values. A fault raises `InspectorError`."""
        values = self._known(self._parsed(), _KEYS)
        return CorpusSettings(
            alphabet=self._letters(values, "alphabet"),
            letters=self._letters(values, "letters"),
            speakers=self._names(values, "speakers"),
            tiers=self._tiers(values),
            word_list=self._word_list(values),
            spelling=self._rules(values.get("spelling", [])),
        )

    def _parsed(self) -> dict[str, Any]:
        import tomllib

        try:
            return tomllib.loads(self._text)
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).rpartition(" (at ")
            number = re.search(r"line (\d+)", place)
            line = int(number[1]) if number else self._text.rstrip().count("\n") + 1
            advice = 'Write each text in straight quotation marks, and each list as ["a", "b"].'
            raise InspectorError(f"{self._path}, line {line}: {cause}. {advice}") from None
        except (RecursionError, ValueError):
            raise InspectorError(f"{self._path} has lists nested too deeply, or a number that is too long.") from None

    def _known(self, table: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
        """A table's values under the keys that have a meaning there."""
        values = {}
        for written, value in table.items():
            key = key_of(written)
            if key in values:
                raise self._fault(key, f"“{key}” is given twice. Remove one.", 1)
            if key in keys:
                values[key] = value
            elif isinstance(value, dict) and (hidden := [each for each in value if key_of(each) in _KEYS]):
                self._warn(hidden[0], f"“{hidden[0]}” is not used under [{written}]. Move it to the top of the file.")
            elif key in _KEYS:
                raise self._fault(key, f"“{written}” stands inside a spelling rule. Move it to the top of the file.")
            elif close := difflib.get_close_matches(key[:100], keys, 1):
                self._warn(written, f"“{written}” is not used. Is it meant to be “{close[0]}”?")
        return values

    def _letters(self, values: dict[str, Any], key: str) -> str:
        value = values.get(key, "")
        return composed(value) if isinstance(value, str) else " ".join(self._names(values, key))

    def _names(self, values: dict[str, Any], key: str) -> tuple[str, ...]:
        value = values.get(key, [])
        if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
            raise self._fault(key, f'“{key}” must be a list of texts, such as ["a", "b"].')
        return tuple(dict.fromkeys(filter(None, map(composed, value))))

    def _tiers(self, values: dict[str, Any]) -> tuple[str, ...]:
        tiers = self._names(values, "tiers")
        try:
            check_tiers(tiers)
        except InspectorError as error:
            raise self._fault("tiers", str(error)) from None
        return tiers

    def _word_list(self, values: dict[str, Any]) -> str | tuple[str, ...]:
        value = values.get("word_list", "")
        if not isinstance(value, str):
            return self._names(values, "word_list")
        if PureWindowsPath(value).anchor:
            raise self._fault("word_list", 'Give the word list\'s path from this folder, such as "words.txt".')
        return unicodedata.normalize("NFC", value).replace("\\", "/")

    def _rules(self, tables: object) -> tuple[SpellingRule, ...]:
        if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
            raise self._fault("spelling", '“spelling” must be a list of rules, such as [{ old = "sh", new = "ʃ" }].')
        if len(tables) > MOST_RULES:
            raise self._fault("spelling", f"There are more spelling rules than the limit of {MOST_RULES:,}.")
        return tuple(self._rule(table, place) for place, table in enumerate(tables))

    def _rule(self, table: dict[str, Any], place: int) -> SpellingRule:
        values = self._known(table, SpellingRule._fields)
        old = values.get("old")
        new = values.get("new")
        whole_words = values.get("whole_words", True)
        if not isinstance(old, str) or not old.strip() or not isinstance(new, str):
            cause = 'A spelling rule needs two texts, as in old = "sh" and new = "ʃ".'
        elif not isinstance(whole_words, bool):
            cause = "“whole_words” must be true or false, with no quotation marks."
        else:
            return SpellingRule(composed(old), composed(new), whole_words)
        line = self._line(r"\[\[\s*spelling\s*\]\]|\{", place, self._line(r"\bspelling\s*[=\]]"))
        raise InspectorError(f"{self._path}, line {line}: {cause}")

    def _fault(self, key: str, cause: str, skipped: int = 0) -> InspectorError:
        return InspectorError(self._at_key(key, cause, skipped))

    def _warn(self, key: str, cause: str) -> None:
        if len(self.warnings) < 10:
            self.warnings.append(self._at_key(key, cause))

    def _at_key(self, key: str, cause: str, skipped: int = 0) -> str:
        name = "[ _-]".join(map(re.escape, key_of(key).split("_")))
        line = self._line(rf"\b{name}[\"']?\s*[=\].]", skipped)
        return f"{self._path}, line {line}: {cause}"

    def _line(self, pattern: str, skipped: int = 0, first: int = 1) -> int:
        """The number of the line on which a pattern is found, after so many earlier finds. tomllib does not say."""
        for number, line in enumerate(self._text.split("\n")[first - 1 :], first):
            if not line.lstrip().startswith("#"):
                skipped -= len(re.findall(pattern, line, re.IGNORECASE))
            if skipped < 0:
                return number
        return first

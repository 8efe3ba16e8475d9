"""Finding the settings file that holds for a transcript: the nearest, in its folder or above."""

import os
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from inspector.backend.analysis.findings.settings import CheckSettings, read_word_list
from inspector.backend.base.errors import InspectorError
from inspector.backend.corpus.settings.model import FILE_NAME, CorpusSettings, SettingsFile
from inspector.backend.corpus.settings.reading import Reader, read_settings_text
from inspector.backend.storage.catalogue import absolute


def nearest_file(folder: Path) -> Path | None:
    """The settings file in this folder, or else in the nearest above it."""
    folder = absolute(folder)
    places = (each / FILE_NAME for each in (folder, *folder.parents))
    return next(filter(os.path.isfile, places), None)


def settings_for(folder: Path) -> SettingsFile | None:
    """The settings that hold in a folder, if it is in a corpus that has any."""
    path = nearest_file(folder)
    return read_settings(path) if path else None


def read_settings(path: Path) -> SettingsFile:
    """A settings file with its word list. What is wrong with either is told in the result, and not raised."""
    try:
        reader = Reader(path, read_settings_text(path))
        settings = reader.settings()
    except InspectorError as error:
        return SettingsFile(path, damage=str(error))
    found = SettingsFile(path, settings, warnings=tuple(reader.warnings))
    try:
        return found._replace(words=_words(path, settings))
    except InspectorError as error:
        return found._replace(word_list_problem=f"The word list that {path} names cannot be used. {error}")


def word_list_path(path: Path, settings: CorpusSettings) -> Path | None:
    """The word list that a settings file names. Copying from a Mac may have decomposed the accents in its name."""
    name = settings.word_list
    if not name or not isinstance(name, str):
        return None
    places = [absolute(path.parent / each) for each in (name, unicodedata.normalize("NFD", name))]
    return next(filter(os.path.isfile, places), places[0])


def word_lists_of(paths: Iterable[Path]) -> set[Path]:
    """The word lists that these settings files name, which are no transcripts."""
    lists = set()
    for path in paths:
        try:
            lists.add(word_list_path(path, Reader(path, read_settings_text(path)).settings()))
        except InspectorError:
            continue  # whatever uses its settings tells of the damage
    return {each for each in lists if each}


def _words(path: Path, settings: CorpusSettings) -> str:
    named = word_list_path(path, settings)
    if not named:
        return "\n".join(settings.word_list)
    if not os.path.isfile(named):  # noqa: PTH113 (Path.is_file can raise)
        raise InspectorError(f"There is no file {named}.")
    return read_word_list(named)


class SettingsFinder:
    """Finds the settings of many transcripts, and reads each settings file once."""

    def __init__(self) -> None:
        self._nearest: dict[Path, Path | None] = {}
        self._read: dict[Path, SettingsFile] = {}

    def of(self, transcript: Path) -> SettingsFile | None:
        """The settings of the corpus that a transcript is in."""
        folder = transcript.parent
        if folder not in self._nearest:
            self._nearest[folder] = nearest_file(folder)
        if not (path := self._nearest[folder]):
            return None
        if path not in self._read:
            self._read[path] = read_settings(path)
        return self._read[path]

    def in_place_of(self, own: CheckSettings, transcript: Path) -> CheckSettings:
        """What the window checks a transcript against: its corpus's settings, or else the user's own."""
        found = self.of(transcript)
        return found.in_place_of(own) if found else own

    def under(self, flags: CheckSettings, transcript: Path) -> CheckSettings:
        """What a command checks a transcript against: its corpus's settings, wherever no flag says otherwise."""
        found = self.of(transcript)
        if not found:
            return flags
        if found.damage:
            raise InspectorError(found.damage)
        if found.word_list_problem and not flags.word_list:
            raise InspectorError(found.word_list_problem)
        theirs = found.in_place_of(flags)
        return theirs._replace(
            alphabet=flags.alphabet or theirs.alphabet, word_list=flags.word_list or theirs.word_list
        )

"""What a corpus's settings file holds."""

from pathlib import Path
from typing import NamedTuple

from inspector.backend.analysis.findings.settings import CheckSettings, SpellingRule

FILE_NAME = "token-inspector.toml"


class CorpusSettings(NamedTuple):
    """The values of a settings file. Each field has the name of its key."""

    alphabet: str = ""  # letters, with spaces between them
    letters: str = ""  # for the palette, written likewise
    speakers: tuple[str, ...] = ()
    tiers: tuple[str, ...] = ()
    word_list: str | tuple[str, ...] = ""  # a path from the file's folder, or the words themselves
    spelling: tuple[SpellingRule, ...] = ()


class SettingsFile(NamedTuple):
    """A corpus's settings file, as far as it could be read."""

    path: Path
    settings: CorpusSettings = CorpusSettings()
    words: str = ""  # those of its word list
    damage: str = ""  # why none of it can be used
    word_list_problem: str = ""
    warnings: tuple[str, ...] = ()

    def in_place_of(self, own: CheckSettings) -> CheckSettings:
        """What its transcripts are checked against. The kinds that the user has switched off stay off."""
        if self.damage:
            return own
        return CheckSettings(own.skip, self.settings.alphabet, self.words, self.settings.spelling)

"""What a user can choose about an export."""

from dataclasses import dataclass, replace
from typing import Literal

from inspector.backend.base.errors import InspectorError
from inspector.backend.export.note_kinds import LANGUAGE_TAG

Level = Literal["segment", "word", "token"]
LEVELS: tuple[Level, ...] = ("segment", "word", "token")
TIER_ROLES = ("utterances", "words", "tokens", "confidence", "original")
_NOT_ABOUT_TIERS = ("level", "recording", "labels", "translations", "notes", "language", "translation_language")


@dataclass(frozen=True)
class ExportOptions:
    """The choices for one export. A format ignores those that it has no use for."""

    level: Level = "segment"  # the rows of a table
    words: bool = True  # the tiers of a TextGrid or EAF, beside the utterances
    tokens: bool = False
    confidence: bool = False
    tier_names: tuple[tuple[str, str], ...] = ()  # a role from TIER_ROLES, and its name
    preset: Literal["mfa"] | None = None
    recording: str | None = None
    original: bool = False  # the recogniser's text beside the corrected one
    labels: bool = False  # speakers in subtitles, and speakers and times in plain text
    translations: bool = False  # under the speech in those, and in a Word document
    notes: tuple[str, ...] = ()  # further tiers to put there, by name
    language: str | None = None  # FLEx's code for the writing system of the speech
    translation_language: str = "en"  # and of the tiers whose names give none

    def __post_init__(self) -> None:
        if self.level not in LEVELS:
            raise InspectorError(f"A table has a row for each segment, word or token, not for each {self.level!r}.")
        if self.preset not in (None, "mfa"):
            raise InspectorError(f"There is no preset {self.preset!r}. Use mfa, for Montreal Forced Aligner.")
        for role, name in self.tier_names:
            if role not in TIER_ROLES or not name.strip():
                raise InspectorError(f"A tier is named as in words=Wörter, for one of: {', '.join(TIER_ROLES)}.")
        for code in (self.translation_language, self.language):
            if code is not None and not LANGUAGE_TAG.fullmatch(code):
                raise InspectorError(f"“{code}” is no code of a writing system, such as en, tpi or qaa-x-kal.")

    @property
    def chooses_tiers(self) -> bool:
        """Whether any choice is about tiers. A TextGrid or EAF source is then laid out afresh, not as it came."""
        usual = ExportOptions()
        return replace(self, **{name: getattr(usual, name) for name in _NOT_ABOUT_TIERS}) != usual

    def tier_name(self, role: str) -> str:
        """The name for one of TIER_ROLES, without its speaker."""
        return dict(self.tier_names).get(role, role)

"""What a user can choose about an export."""

import os
from dataclasses import dataclass, replace
from typing import Literal

from inspector.backend.base.errors import InspectorError
from inspector.backend.export.note_kinds import LANGUAGE_TAG
from inspector.backend.transcript import tier_names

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
    template: str | None = None  # the path of an ELAN template, whose tiers an EAF gets
    add_to: str | None = None  # the path of an EAF, all of which is written with our tiers after its own

    def __post_init__(self) -> None:
        for name in ("template", "add_to"):  # as text, since a review file remembers the options
            if path := getattr(self, name):
                object.__setattr__(self, name, os.fspath(path))
        if self.level not in LEVELS:
            raise InspectorError(f"A table has a row for each segment, word or token, not for each {self.level!r}.")
        if self.preset not in (None, "mfa"):
            raise InspectorError(f"There is no preset {self.preset!r}. Use mfa, for Montreal Forced Aligner.")
        for role, name in self.tier_names:
            if role not in TIER_ROLES or not name.strip():
                raise InspectorError(f"A tier is named as in words=Wörter, for one of: {', '.join(TIER_ROLES)}.")
        if self.template and self.add_to:
            raise InspectorError("An export takes either a template or an EAF to add to, not both.")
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

    def full_tier_name(self, role: str, owner: str, is_only_owner: bool) -> str:
        """The name for an owner's tier: `Ana - words`, or `words@Ana` if it or the utterances were named with an @.

        What was given after the @ stays where the speech has a single owner, and otherwise gives way to each one.
        """
        name = self.tier_name(role)
        base, at_sign, code = name.partition("@") if role in TIER_ROLES else (name, "", "")
        if not at_sign:
            _, at_sign, code = self.tier_name("utterances").partition("@")
        if not at_sign or not base:
            return tier_names.tier_name(owner, name)
        suffix = code if code and (is_only_owner or not owner) else owner
        return f"{base}@{suffix}" if suffix else base

"""The menus in which the user says how a file, or a whole folder, is read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication

from inspector.backend.base.errors import FormatNeededError, InspectorError
from inspector.backend.base.files import ENCODINGS
from inspector.backend.formats.registry import format_choices
from inspector.backend.storage.reading_choice import ReadingChoice
from inspector.backend.storage.tier_options import TierOptions
from inspector.backend.text.wording import shortened
from inspector.viewmodels.common.notices import Offer

Choose = Callable[[ReadingChoice], object]
_MOST_FOR_A_CORPUS = 20  # in each section: its files may have thousands of names between them


def tr(text: str) -> str:
    return QCoreApplication.translate("ReadingMenu", text)


class Entry(NamedTuple):
    text: str
    is_ticked: bool
    choose: Callable[[], object]


class Section(NamedTuple):
    """Entries that belong together, under a heading if it is not empty."""

    heading: str
    entries: list[Entry]


@dataclass(frozen=True)
class ReadingMenu:
    """What can be chosen and what is. Each entry hands `choose` a choice that settles only its own matter."""

    choice: ReadingChoice
    tiers: TierOptions
    choose: Choose
    is_for_corpus: bool = False

    def submenus(self) -> dict[str, list[Section]]:
        """By their titles. One that has no sections is of no use here."""
        return {tr("&Speech"): self.speech(), tr("&Format"): self._formats(), tr("&Encoding"): self._encodings()}

    def speech(self) -> list[Section]:
        tiers = self.tiers
        chosen = self.choice.tier or ()
        if not (tiers.names or tiers.roles or chosen):
            return []
        # A name that stands for several tiers replaces single ones. A corpus may need both, for files that differ.
        groups = chosen if self.is_for_corpus else tuple(name for name in chosen if name not in tiers.names)
        sections = [
            Section("", [self._entry(tr("Automatic"), not chosen, ReadingChoice(tier=()))]),
            self._tier_section(tr("Of every speaker"), tiers.roles, groups),
            self._tier_section(tr("By type"), tiers.types, groups),
            self._tier_section(tr("By name"), tiers.names, tiers.speech or chosen),
        ]
        return [section for section in sections if section.entries]

    def summary(self) -> str:
        """The choice in a few words, or nothing if all is worked out."""
        parts = [*(self.choice.tier or ()), format_choices().get(self._format), self.choice.encoding]
        return shortened(", ".join(filter(None, parts)), 32)

    @property
    def _format(self) -> str:
        return self.choice.format or self.choice.shared_format or ""

    def _tier_section(self, heading: str, names: tuple[str, ...], ticked: tuple[str, ...]) -> Section:
        if self.is_for_corpus:
            names = tuple(name for at, name in enumerate(names) if at < _MOST_FOR_A_CORPUS or name in ticked)
        entries = []
        for name in names:
            toggled = tuple(each for each in ticked if each != name) if name in ticked else (*ticked, name)
            entries.append(self._entry(shortened(name, 60), name in ticked, ReadingChoice(tier=toggled)))
        return Section(heading, entries)

    def _formats(self) -> list[Section]:
        def entry(name: str, title: str) -> Entry:
            return self._entry(title, name == self._format, ReadingChoice(format=name))

        named = [entry(name, title) for name, title in format_choices().items()]
        return [Section("", [entry("", tr("Automatic"))]), Section("", named)]

    def _encodings(self) -> list[Section]:
        used = self.choice.encoding or ""

        def entry(name: str, title: str) -> Entry:
            return self._entry(title, name == used, ReadingChoice(encoding=name))

        named = [entry(name, f"{name} – {use}") for name, use in ENCODINGS.items()]
        if used and used not in ENCODINGS:
            named.append(entry(used, used))
        return [Section("", [entry("", tr("UTF-8, or as the file says"))]), Section("", named)]

    def _entry(self, text: str, is_ticked: bool, choice: ReadingChoice) -> Entry:
        return Entry(text, is_ticked, partial(self.choose, choice))


def format_offers(error: InspectorError | None, choose: Choose) -> list[Offer]:
    """A button for each format that the file may be in, if naming one would mend this error."""
    if not isinstance(error, FormatNeededError):
        return []
    titles = format_choices()
    return [
        (tr("Read as {}").format(titles[name]), partial(choose, ReadingChoice(format=name)))
        for name in error.candidates
    ]

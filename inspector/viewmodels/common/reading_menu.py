"""The menus in which the user says how a file, or a whole folder, is read."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication

from inspector.backend.base.errors import FormatNeededError, InspectorError
from inspector.backend.base.files import ENCODINGS
from inspector.backend.storage.reading_choice import ReadingChoice
from inspector.backend.storage.tier_options import TierOptions
from inspector.backend.text.wording import shortened
from inspector.viewmodels.common.notices import Offer

Choose = Callable[[ReadingChoice], object]
# A corpus's files may have thousands of names between them. Past the commonest, they go into submenus.
_COMMONEST = 5
_MOST_IN_A_SUBMENU = 24


def tr(text: str) -> str:
    return QCoreApplication.translate("ReadingMenu", text)


def _format_titles() -> dict[str, str]:
    from inspector.backend.formats.registry import format_choices  # slow to import

    return format_choices()


class Entry(NamedTuple):
    text: str
    is_ticked: bool
    choose: Callable[[], object]


class Section(NamedTuple):
    """Entries that belong together, under a heading if it is not empty."""

    heading: str
    entries: list[Entry]
    submenus: tuple[tuple[str, "Section"], ...] = ()  # each with its title, below the entries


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
        sections = [
            Section("", [self._entry(tr("Automatic"), not chosen, ReadingChoice(tier=()))]),
            self._tier_section(tr("Of every speaker"), tiers.roles, self._group_entry),
            self._tier_section(tr("By type"), tiers.types, self._group_entry),
            self._tier_section(tr("By name"), tiers.names, self._name_entry),
        ]
        return [section for section in sections if section.entries]

    def summary(self) -> str:
        """The choice in a few words, or nothing if all is worked out."""
        parts = [*(self.choice.tier or ()), _format_titles().get(self._format), self.choice.encoding]
        return shortened(", ".join(filter(None, parts)), 32)

    @property
    def _format(self) -> str:
        return self.choice.format or self.choice.shared_format or ""

    def _tier_section(self, heading: str, names: tuple[str, ...], entry_for: Callable[[str], Entry]) -> Section:
        entries = list(map(entry_for, names))
        if not self.is_for_corpus or len(entries) <= _COMMONEST + 1:
            return Section(heading, entries)
        shown = [entry for at, entry in enumerate(entries) if at < _COMMONEST or entry.is_ticked]
        every = _alphabetical(sorted(entries, key=lambda entry: entry.text.casefold()))
        return Section(heading, shown, ((tr("All {}").format(len(entries)), every),))

    def _group_entry(self, name: str) -> Entry:
        """A name that stands for a tier of every speaker is the whole choice."""
        is_ticked = name in (self.choice.tier or ())
        return self._entry(shortened(name, 60), is_ticked, ReadingChoice(tier=() if is_ticked else (name,)))

    def _name_entry(self, name: str) -> Entry:
        ticked = self.tiers.speech or self.choice.tier or ()
        return Entry(shortened(name, 60), name in ticked, partial(self._toggle, name, ticked))

    def _toggle(self, name: str, ticked: tuple[str, ...]) -> None:
        others = tuple(each for each in ticked if each != name)
        self.choose(ReadingChoice(tier=others if name in ticked else self.tiers.switched_to(name, others)))

    def _formats(self) -> list[Section]:
        def entry(name: str, title: str) -> Entry:
            return self._entry(title, name == self._format, ReadingChoice(format=name))

        named = [entry(name, title) for name, title in _format_titles().items()]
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


def _alphabetical(entries: list[Entry]) -> Section:
    """Sorted entries, in submenus as deep as it takes for each to fit on a screen."""
    if len(entries) <= _MOST_IN_A_SUBMENU:
        return Section("", entries)
    size = max(_MOST_IN_A_SUBMENU, math.ceil(len(entries) / _MOST_IN_A_SUBMENU))
    parts = [entries[at : at + size] for at in range(0, len(entries), size)]
    titles = [f"{shortened(part[0].text, 24)} – {shortened(part[-1].text, 24)}" for part in parts]
    return Section("", [], tuple(zip(titles, map(_alphabetical, parts), strict=True)))


def format_offers(error: InspectorError | None, choose: Choose) -> list[Offer]:
    """A button for each format that the file may be in, if naming one would mend this error."""
    if not isinstance(error, FormatNeededError):
        return []
    titles = _format_titles()
    return [
        (tr("Read as {}").format(titles[name]), partial(choose, ReadingChoice(format=name)))
        for name in error.candidates
    ]

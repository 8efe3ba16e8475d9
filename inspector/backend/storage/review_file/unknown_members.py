"""Keeping what a later release or another program has put in a review file, at any depth."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import Struct

from inspector.backend.storage.review_file.schema import Correction, Revision


@dataclass
class UnknownMembers:
    """The parts of a review file that hold more than our types do."""

    top_level: dict[str, bytes] = field(default_factory=dict)
    _inside: dict[str, tuple[Any, Any]] = field(default_factory=dict)  # a member as plain JSON, and as our type

    def note(self, name: str, stored: msgspec.Raw, known: Any) -> None:
        """Remember a member if we would not write all of it again. Items of a list are added to those noted before."""
        if msgspec.json.format(stored, indent=-1) == msgspec.json.encode(known):
            return
        plain = msgspec.json.decode(stored)
        if name in self._inside and isinstance(known, tuple):
            plain_before, known_before = self._inside[name]
            plain = plain_before + plain
            known = known_before + known
        self._inside[name] = plain, known

    def restored(self, name: str, value: Any) -> Any:
        """A member's new value, with what we did not know in its old one."""
        if name not in self._inside:
            return value
        plain, known = self._inside[name]
        return _grafted(plain, known, value)


def _grafted(plain: Any, known: Any, new: Any) -> Any:
    if new == known:
        return plain
    if isinstance(known, Struct) and isinstance(new, Struct):
        members = {name: value for name, value in plain.items() if name not in known.__struct_fields__}
        for name in msgspec.to_builtins(new):
            value = getattr(new, name)
            members[name] = _grafted(plain[name], getattr(known, name), value) if name in plain else value
        return members
    if isinstance(known, tuple) and isinstance(new, tuple):
        return _grafted_items(plain, known, new)
    return new


def _grafted_items(plain: list[Any], known: tuple[Any, ...], new: tuple[Any, ...]) -> list[Any]:
    """An item is followed to its new place. One that changed is taken to be the one that stood in its place."""
    places = {_identity(item): place for place, item in enumerate(known)}
    kept = {places.get(_identity(item)) for item in new}
    items = []
    for place, item in enumerate(new):
        old = places.get(_identity(item))
        if old is None and place < len(known) and place not in kept and not isinstance(item, Correction | Revision):
            old = place
        items.append(item if old is None else _grafted(plain[old], known[old], item))
    return items


def _identity(item: Any) -> Hashable:
    if isinstance(item, Correction):
        return item.slot
    if isinstance(item, Revision):
        return item.id
    return msgspec.json.encode(item)

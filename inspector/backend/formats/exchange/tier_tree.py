"""A file's tiers with what can be told about each: its parent, its speaker, and what it holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from inspector.backend.formats.exchange.source_tier import Item, SourceTier
from inspector.backend.formats.exchange.tier_kinds import Kind, are_ids, holds_phrases, kind_of, named_kind
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.pause_labels import is_pause
from inspector.backend.transcript.tier_names import speech_name, split_owner


@dataclass(eq=False)
class Node:
    """One tier in its place among the others."""

    tier: SourceTier
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.tier.name

    @cached_property
    def spoken(self) -> list[Item]:
        """Its items, less the empty ones and the pauses."""
        return [item for item in self.tier.items if item.text.strip() and not is_pause(item.text)]

    @cached_property
    def stated_starts(self) -> set[float | None]:
        """The starts of the items whose times the file gives."""
        return {item.start for item in self.tier.items if not item.estimated}

    @cached_property
    def labels(self) -> list[str]:
        return [item.text.strip() for item in self.spoken]

    @cached_property
    def spelling(self) -> str:
        """All its letters, in order."""
        return letters(" ".join(self.labels))

    @cached_property
    def holds_phrases(self) -> bool:
        return holds_phrases(self.labels)

    @cached_property
    def holds_ids(self) -> bool:
        return are_ids(self.labels)

    @cached_property
    def kind(self) -> Kind:
        return kind_of(self.role, self.tier.type, self.labels, is_root=self.parent is None)

    @cached_property
    def role(self) -> str:
        """Its name without its speaker."""
        return self._name_parts[1]

    @cached_property
    def owner(self) -> str | None:
        """The speaker as its name gives them."""
        return self._name_parts[0]

    @cached_property
    def speaker(self) -> str | None:
        """Its participant, or that of a tier above it, or else whom its name gives."""
        participants = (each.tier.speaker for each in (self, *self.ancestors()))
        return next(filter(None, participants), None) or split_owner(self.owner or "")[0]

    @cached_property
    def anchor(self) -> "Node":
        """The tier whose times it has: itself, unless it is tied one to one to another."""
        return next((each for each in (self, *self.ancestors()) if each.tier.info.relation != "associated"), self)

    def ancestors(self) -> Iterator["Node"]:
        """The tiers that it depends on, from its parent up."""
        node = self.parent
        while node:
            yield node
            node = node.parent

    @cached_property
    def _name_parts(self) -> tuple[str | None, str]:
        if ours := speech_name(self.name):
            return ours.owner or None, ours.role
        owner, _, role = self.name.rpartition(" - ")
        if owner and named_kind(role) is not Kind.UNKNOWN:
            return owner, role
        role, _, owner = self.name.partition("@")
        if role and owner:
            return owner, role
        if participant := self.tier.speaker:
            for separator in "_- ":
                role = self.name.removeprefix(participant + separator).removesuffix(separator + participant)
                if role != self.name:
                    return participant, role
        return None, "" if self.name == participant else self.name


def tier_tree(tiers: list[SourceTier]) -> list[Node]:
    """A node for each tier, in the file's order. A parent that is missing, or would close a circle, is left out."""
    nodes = [Node(tier) for tier in tiers]
    by_name = {node.name: node for node in reversed(nodes)}
    for node in nodes:
        parent = by_name.get(node.tier.info.parent) if node.tier.info.parent else None
        if parent and node not in (parent, *parent.ancestors()):
            node.parent = parent
            parent.children.append(node)
    return nodes

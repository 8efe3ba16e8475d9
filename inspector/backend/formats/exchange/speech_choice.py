"""Which tiers hold the speech: those that the user names, or else those that structure and content point to."""

import unicodedata
from collections.abc import Callable, Iterable

from inspector.backend.base.errors import InspectorError
from inspector.backend.formats.exchange.tier_kinds import Kind
from inspector.backend.formats.exchange.tier_timing import Timetable, letters_a_second
from inspector.backend.formats.exchange.tier_tree import Node
from inspector.backend.text.wording import listed, shortened
from inspector.backend.transcript.tier_names import speaker_splits, speech_name, split_owner

_MOST_SHARED_EDGES = 0.7  # speakers share the edges of their overlaps; a translation or a tier of words shares all
_MOST_OVERLAP = 0.3  # of the time of someone who takes turns
_SLOWEST = 0.2  # a speaker's letters a second, against those of the first; headings and phases are far slower
_MINOR = 0.2  # a tier's letters against the longest tier's, below which it is not the first choice


def asked_for(names: Iterable[str], nodes: list[Node], file: str) -> list[Node]:
    """The tiers that the user means, each by a name, a name without its speaker, or a linguistic type."""
    chosen: list[Node] = []
    for name in names:
        found = [node for node in nodes if node.name == name] or _meant_by(_folded(name), nodes)
        if not found:
            raise InspectorError(f"{file} has no tier “{shortened(name)}”. {_on_offer(nodes)}")
        chosen += found
    return list(dict.fromkeys(chosen))


def _meant_by(name: str, nodes: list[Node]) -> list[Node]:
    readings: tuple[Callable[[Node], list[str]], ...] = (
        lambda node: [node.name],
        lambda node: [node.role],
        lambda node: [node.tier.type],
        lambda node: [rest for _, rest in speaker_splits(node.name) if rest not in (node.owner, node.speaker)],
    )
    for reading in readings:
        if name and (found := [node for node in nodes if name in map(_folded, reading(node))]):
            return found
    return []


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip()).casefold()


def _on_offer(nodes: list[Node]) -> str:
    names = listed((f"“{node.name}”" for node in nodes), 30) or "none"
    types = listed((f"“{name}”" for name in dict.fromkeys(node.tier.type for node in nodes) if name), 30)
    return f"It has {names}. Their types are {types}." if types else f"It has {names}."


def named_as_ours(nodes: list[Node]) -> list[Node]:
    """The speech of one of our exports, or nothing for another file. `words` alone is too common a name to tell."""
    found: dict[tuple[str, str], Node] = {}
    for node in nodes:
        if (name := speech_name(node.name)) and not node.tier.points and node.tier.items:
            found.setdefault(name, node)
    utterances = [node for (_, role), node in found.items() if role == "utterances"]
    return list(found.values()) if utterances and not any(map(_numbers_speech, utterances)) else []


def _numbers_speech(node: Node) -> bool:
    """Whether a tier holds only the ids of a transcription under it."""
    return any(child.kind is Kind.SPEECH and child.spoken for child in node.children) and node.holds_ids


def guessed(nodes: list[Node]) -> list[Node]:
    """The likeliest tier, one like it for each further speaker, and the utterances around any that hold words."""
    candidates = _ranked([node for node in nodes if _could_be_speech(node)])
    if not candidates:
        return []
    cast = _Cast(candidates[0])
    for node in candidates[1:]:
        if cast.is_further_speaker(node):
            cast.add(node)
    chosen = {*cast.tiers, *_utterances_around(cast.tiers, candidates)}
    return [node for node in nodes if node in chosen]


def _could_be_speech(node: Node) -> bool:
    """What hangs under speech is its analysis. What hangs under ids or empty annotations may be the speech itself."""
    if node.tier.points or not node.spoken:
        return False
    above = [each.kind for each in node.ancestors() if each.spoken and each.kind is not Kind.IDS]
    if node.kind is Kind.SPEECH:
        return all(kind > Kind.UNKNOWN for kind in above) or _transcribes_codes(node)
    return not above or (node.kind <= Kind.UNKNOWN and all(kind > Kind.UNKNOWN for kind in above))


def _transcribes_codes(node: Node) -> bool:
    """Whether a transcription hangs under short labels of no known kind, such as speakers' names."""
    parent = node.parent
    if parent is None or parent.parent or parent.kind is not Kind.UNKNOWN:
        return False
    return node.holds_phrases and 3 * len(parent.spelling) < len(node.spelling) and not parent.holds_phrases


def _ranked(candidates: list[Node]) -> list[Node]:
    """The likeliest first. The file's order settles only what nothing else does."""
    outranked = {node.parent for node in candidates if node.kind is Kind.SPEECH}
    candidates = [node for node in candidates if node not in outranked]
    longest = {kind: max((len(node.spelling) for node in candidates if node.kind is kind), default=0) for kind in Kind}
    # An aligner's words have the best times. A few target words cut from longer sentences are not the speech.
    are_words_whole = 2 * longest[Kind.WORDS] > longest[Kind.SPEECH]

    of_participants = sum(len(node.spelling) for node in candidates if node.speaker and node.kind is Kind.UNKNOWN)

    def unlikeliness(node: Node) -> tuple[int, ...]:
        is_aligned_words = node.kind is Kind.WORDS and node.parent is None and are_words_whole
        is_minor = len(node.spelling) < _MINOR * longest[node.kind]
        is_aside = not node.speaker and 2 * len(node.spelling) < of_participants  # such as "text on screen"
        return (
            is_aside,
            not is_aligned_words,
            node.kind,
            speech_name(node.name) is None,
            is_minor,
            not node.speaker,
            not node.children,
            not node.holds_phrases,
        )

    return sorted(candidates, key=unlikeliness)


class _Cast:
    """The tiers of speech found so far, one for each speaker."""

    def __init__(self, first: Node) -> None:
        self.tiers: list[Node] = []
        self._first = first
        self._first_rate = letters_a_second(first.spoken)
        self._speakers: set[str | None] = set()
        self._owners: set[str | None] = set()
        self._parents: set[Node | None] = set()
        self._timetable = Timetable(first.spoken)
        self.add(first)

    def add(self, node: Node) -> None:
        self.tiers.append(node)
        self._speakers.add(node.speaker)
        self._owners.add(node.owner)
        self._parents.add(node.parent)
        self._timetable.add_edges(node.spoken)

    def is_further_speaker(self, node: Node) -> bool:
        """Whether a tier holds someone else's speech, and not something about the speech that is already chosen."""
        first = self._first
        if node.role == first.role and node.owner not in self._owners:  # tx@A and tx@B
            return True
        if split_owner(node.name)[1]:  # what an export moved aside, because it overlapped
            return node.kind is first.kind
        if node.speaker and node.speaker in self._speakers:
            return False
        is_same_type = node.tier.type == first.tier.type
        is_alike = node.kind is first.kind
        if node.speaker and first.speaker and is_alike:
            return is_same_type or self._timetable.shared_edges(node.spoken) <= _MOST_SHARED_EDGES
        if node.kind > Kind.UNKNOWN and not self._may_be_terse(node):
            return False
        if node.parent and node.parent in self._parents and not node.speaker:
            return False
        if self._timetable.shared_edges(node.spoken) > _MOST_SHARED_EDGES:
            return False
        takes_turns = self._timetable.overlap(node.spoken) < _MOST_OVERLAP
        if first.speaker and not node.speaker:  # where speakers are named, the other tiers are mostly notes
            is_transcribed = node.holds_phrases or bool(node.children)
            return takes_turns and is_transcribed and (is_alike or node.kind is Kind.UNKNOWN) and self._is_talk(node)
        if node.speaker and is_same_type and first.speaker:
            return True
        if is_alike and is_same_type:
            return takes_turns or self._is_talk(node)
        return takes_turns and (is_same_type or is_alike or bool(node.speaker)) and self._is_talk(node)

    def _may_be_terse(self, node: Node) -> bool:
        """Whether labels that look like codes may be someone who says little but "mhm", or who counts."""
        if node.kind is Kind.DOUBTFUL and node.speaker:
            return True
        return node.kind in (Kind.DOUBTFUL, Kind.IDS) and node.kind is self._first.kind and not node.children

    def _is_talk(self, node: Node) -> bool:
        return letters_a_second(node.spoken) > _SLOWEST * self._first_rate


def _utterances_around(chosen: list[Node], candidates: list[Node]) -> list[Node]:
    """The independent tiers that spell just what a chosen tier of words does, and so say where its sentences end."""
    words = [node for node in chosen if node.kind is Kind.WORDS and node.parent is None]
    others = (node for node in reversed(candidates) if node.parent is None)
    phrases = {node.spelling: node for node in others if node.holds_phrases or node.role == "sentences"}
    return [phrases[node.spelling] for node in words if node.spelling in phrases]

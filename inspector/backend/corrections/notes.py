"""A segment's notes, in the one form that entries keep them in."""

from collections.abc import Iterable, Mapping

Notes = tuple[tuple[str, str], ...]


def as_notes(texts: Mapping[str, str]) -> Notes:
    """Texts by their tier, sorted and without the empty ones, so that the same notes always compare equal."""
    return tuple(sorted((tier, text) for tier, text in texts.items() if text))


def joined_notes(parts: Iterable[Notes]) -> Notes:
    """The notes of several segments as those of one: on each tier, their texts in order."""
    texts: dict[str, list[str]] = {}
    for notes in parts:
        for tier, text in notes:
            texts.setdefault(tier, []).append(text)
    return as_notes({tier: " ".join(pieces) for tier, pieces in texts.items()})


def without_ending(notes: Notes, ending: Notes) -> Notes:
    """The reverse of joining `ending` on, on each tier where it still stands as it was joined."""
    texts = dict(notes)
    for tier, last in ending:
        text = texts.get(tier, "")
        texts[tier] = "" if text == last else text.removesuffix(" " + last)
    return as_notes(texts)

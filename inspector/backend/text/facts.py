"""Labelled facts about something, as the details panes list them."""

from typing import Any, NamedTuple

from inspector.backend.text.characters import character_name, code_point, hex_bytes, visible

MOST_CHARACTERS = 60


class Fact(NamedTuple):
    """One line of a details pane."""

    label: str
    value: str = ""
    help: str = ""
    link: Any = None  # what clicking it leads to
    parts: tuple["Fact", ...] = ()
    is_glyph: bool = False  # the label is the user's text, and not a word of ours
    bar: float | None = None  # a probability, to be drawn before the value


def character_facts(text: str) -> Fact:
    rows = [
        Fact(visible(each), f"{code_point(each)} · {hex_bytes(each.encode())} · {character_name(each)}", is_glyph=True)
        for each in text[:MOST_CHARACTERS]
    ]
    if len(text) > MOST_CHARACTERS:
        rows.append(Fact("…", f"{len(text) - MOST_CHARACTERS:,} more"))
    return Fact("Characters", parts=tuple(rows))

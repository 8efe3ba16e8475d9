"""A tokenizer's files as one of the ways made them."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.text.characters import visible
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.detect_family import recognise
from inspector.backend.tokenizer.families import family_class
from inspector.backend.tokenizer.tokenizer_files import TokenizerFiles

NAME = "The new tokenizer"  # until its folder gives it a name


class NothingToAddError(InspectorError):
    """A tokenizer already writes all of a text."""


class Made(NamedTuple):
    """The files by their names, with what the user should know about them."""

    files: dict[str, bytes]
    notes: tuple[str, ...] = ()

    def load(self) -> Tokenizer:
        """The tokenizer, as it will load from its folder."""
        files = TokenizerFiles(NAME, NAME, Path(), self.files)
        family, reason = recognise(files)
        return family_class(family)(files, {}, reason)


def json_bytes(value: Any, indent: int | None = 2) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=indent).encode()


def quoted(letter: str) -> str:
    """A letter in a sentence, where a lone mark or a comma would be lost."""
    return f"“\u2068{visible(letter)}\u2069”"


def nothing_to_add(name: str, spells_in_bytes: bool = False) -> NothingToAddError:
    """The error for a tokenizer that loses no letter."""
    if not spells_in_bytes:
        return NothingToAddError(f"{name} already has every letter of this text, so there is nothing to add.")
    return NothingToAddError(
        f"{name} spells any letter in bytes, so it loses none and there is nothing to add. Tokens for whole letters "
        "would make its labels shorter, but would keep no contrast that is not kept now, and the model would have to "
        "learn them from nothing in place of bytes that it knows. Train it on your text as it is."
    )


def cannot_mend(name: str, why: str) -> InspectorError:
    """The error for a kind of tokenizer that takes no new letters."""
    return InspectorError(
        f"Letters cannot be added to {name}: {why}. Build a CTC vocabulary or train a SentencePiece model instead."
    )

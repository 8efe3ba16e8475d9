"""The tokenizer families. A new one is a module here and a line in the table."""

from importlib import import_module
from typing import NamedTuple

from inspector.backend.tokenizer.base import Tokenizer


class Family(NamedTuple):
    class_name: str  # ours, in the module named after the family
    upstream_class: str | None = None
    model_type: str | None = None
    needs: tuple[str, ...] = ()  # the files without which `model_type` does not select it


FAMILIES = {
    "whisper": Family("WhisperTokenizer", "WhisperTokenizer", "whisper", ("tokenizer.json",)),
}


def family_class(name: str) -> type[Tokenizer]:
    """Imported on demand, so that a command loads only the library that it uses."""
    found: type[Tokenizer] = getattr(import_module(f"{__name__}.{name}"), FAMILIES[name].class_name)
    return found

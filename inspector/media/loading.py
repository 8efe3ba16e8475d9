"""Loading QtMultimedia, which needs system libraries that may be missing."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QLoggingCategory

from inspector.backend.base.errors import InspectorError

_RULES = "qt.multimedia*=false"  # what goes wrong is told in our own words, once


def load_multimedia() -> None:
    QLoggingCategory.setFilterRules(_RULES)
    try:
        importlib.import_module("PySide6.QtMultimedia")
    except ImportError as error:
        raise InspectorError(
            f"QtMultimedia cannot load ({error}). Install the system libraries that the README lists."
        ) from None


@contextmanager
def quietly() -> Iterator[None]:
    """Qt's warnings about sound servers have no category of their own."""
    QLoggingCategory.setFilterRules(f"{_RULES}\ndefault.warning=false")
    try:
        yield
    finally:
        QLoggingCategory.setFilterRules(_RULES)

"""Loading QtMultimedia, which needs system libraries that may be missing."""

import importlib

from PySide6.QtCore import QLoggingCategory

from inspector.backend.errors import InspectorError


def load_multimedia() -> None:
    # What goes wrong is told in our own words, once.
    QLoggingCategory.setFilterRules("qt.multimedia*=false")
    try:
        importlib.import_module("PySide6.QtMultimedia")
    except ImportError as error:
        raise InspectorError(
            f"QtMultimedia cannot load ({error}). Install the system libraries that the README lists."
        ) from None

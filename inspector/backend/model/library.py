"""CTranslate2, which runs the model. It is the extra `[model]`, so it may be missing."""

from importlib.util import find_spec
from typing import Any

from inspector.backend.base.errors import InspectorError

NOT_INSTALLED = (
    "A local model needs CTranslate2, which is not installed. "
    'In the folder of Token Inspector, run: pip install ".[model]"'
)


def is_installed() -> bool:
    """Whether a model could run here. This imports nothing, so the window may ask."""
    return find_spec("ctranslate2") is not None


def ctranslate2() -> Any:
    """The library, imported on first use."""
    if not is_installed():
        raise InspectorError(NOT_INSTALLED)
    try:
        import ctranslate2
    except (ImportError, OSError) as error:
        raise InspectorError(
            f"CTranslate2, which runs a local model, cannot be loaded ({error}). Reinstall it."
        ) from None
    return ctranslate2

"""What every request to Hugging Face, for a tokenizer or a model, is made under."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from huggingface_hub import constants


@contextmanager
def privately() -> Iterator[None]:
    """Keep the library from making a request of its own, describing this computer, or printing warnings.

    Its settings are global, so they are put back for a program that also uses the library itself.
    """
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    without_telemetry = constants.HF_HUB_DISABLE_TELEMETRY
    without_warning = constants.HF_HUB_DISABLE_SYMLINKS_WARNING
    logger.setLevel(logging.ERROR)
    constants.HF_HUB_DISABLE_SYMLINKS_WARNING = True  # ordinary Windows allows no links, and copies do as well
    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        yield
    finally:
        logger.setLevel(level)
        constants.HF_HUB_DISABLE_TELEMETRY = without_telemetry
        constants.HF_HUB_DISABLE_SYMLINKS_WARNING = without_warning

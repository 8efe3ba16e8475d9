"""Where a transcript's logits are. They are too large to hold, so they are read from the source when needed."""

from pathlib import Path
from typing import NamedTuple

from inspector.backend.base.files import Fingerprint
from inspector.backend.tokenizer.loading import TokenizerSpec


class LogitsFile(NamedTuple):
    """A source that holds logits, and how they were read."""

    path: Path
    seen: Fingerprint | None  # of the file when it was known to hold them; None if it was gone or had changed
    tokenizer: TokenizerSpec
    blank: int
    frame_s: float

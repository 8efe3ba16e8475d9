"""The tokenizer that belongs to a model."""

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.model.files.model_folder import TOKENIZER, ModelFolder
from inspector.backend.tokenizer.families.whisper import WhisperTokenizer
from inspector.backend.tokenizer.loading import load_tokenizer
from inspector.backend.tokenizer.whisper_layouts import LAYOUTS

_STOCK = {layout.size: layout.hub_name for layout in LAYOUTS}


def tokenizer_of(folder: ModelFolder, size: int) -> WhisperTokenizer:
    """The folder's own tokenizer. A training checkpoint has none, and gets Whisper's with that many tokens."""
    if folder.has(TOKENIZER) or (folder.has("vocab.json") and folder.has("merges.txt")):
        with progress.listening(lambda *_: None):  # it would name the cache's folder, which says nothing to the user
            tokenizer = load_tokenizer(folder.path / (TOKENIZER if folder.has(TOKENIZER) else "vocab.json"), "whisper")
    elif size in _STOCK:
        tokenizer = load_tokenizer(_STOCK[size], "whisper")
    else:
        raise InspectorError(
            f"The model {folder.name} has {size:,} tokens of its own, and no {TOKENIZER}. "
            "Save its tokenizer into the same folder."
        )
    assert isinstance(tokenizer, WhisperTokenizer)
    return tokenizer

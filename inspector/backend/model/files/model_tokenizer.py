"""The tokenizer that belongs to a model."""

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.model.files.model_folder import TOKENIZER, ModelFolder
from inspector.backend.tokenizer.families.whisper import WhisperTokenizer
from inspector.backend.tokenizer.loading import load_tokenizer
from inspector.backend.tokenizer.tokenizer_files import TokenizerFiles
from inspector.backend.tokenizer.whisper_layouts import LAYOUTS

_STOCK = {layout.size: layout.hub_name for layout in LAYOUTS}


def tokenizer_of(folder: ModelFolder, size: int) -> WhisperTokenizer:
    """The folder's own tokenizer. A training checkpoint has none, and gets Whisper's with that many tokens."""
    if folder.has(TOKENIZER):
        with progress.listening(lambda *_: None):  # it would name the cache's folder, which says nothing to the user
            tokenizer = load_tokenizer(folder.path / TOKENIZER, "whisper")
    elif folder.has("vocab.json") and folder.has("merges.txt"):
        files = TokenizerFiles(str(folder.path), folder.name, folder.path, {TOKENIZER: _from_merges(folder)})
        tokenizer = WhisperTokenizer(files, {}, "it is the model's")
    elif size in _STOCK:
        tokenizer = load_tokenizer(_STOCK[size], "whisper")
    else:
        raise InspectorError(
            f"The model {folder.name} has {size:,} tokens of its own, and no {TOKENIZER}. "
            "Save its tokenizer into the same folder."
        )
    assert isinstance(tokenizer, WhisperTokenizer)
    return tokenizer


def _from_merges(folder: ModelFolder) -> bytes:
    """A tokenizer.json from the files that transformers' slow tokenizer saves, as most fine-tuning guides use it."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    added = folder.json("added_tokens.json")
    try:
        vocabulary, merges = models.BPE.read_file(str(folder.path / "vocab.json"), str(folder.path / "merges.txt"))
        library = Tokenizer(models.BPE(vocabulary, merges))
        library.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        library.decoder = decoders.ByteLevel()
        for piece in sorted(added, key=added.__getitem__):
            add = library.add_special_tokens if piece.startswith("<|") else library.add_tokens
            add([piece])
    except Exception as error:  # the library has no error class of its own
        raise folder.damaged(f"its vocab.json and merges.txt cannot be read ({error!s:.80})") from None
    if any(library.token_to_id(piece) != id for piece, id in added.items()):
        raise folder.damaged("its added_tokens.json does not follow on from its vocab.json")
    return str(library.to_str()).encode()

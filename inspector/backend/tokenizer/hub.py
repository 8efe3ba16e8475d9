"""Where the files of a tokenizer with a Hugging Face name are: in the installation, in the cache, or still to fetch."""

from contextlib import suppress
from pathlib import Path

from huggingface_hub import constants

from inspector.backend import bundled
from inspector.backend.errors import TokenizerUnavailableError
from inspector.backend.tokenizer.folder import CONFIG, is_vocabulary_file

_refusals: dict[str, str] | None = None


def ask_only_once() -> None:
    """For a process that reads a batch: with no network, each file would otherwise wait out the timeout."""
    global _refusals
    _refusals = _refusals or {}


def cached_folder(name: str) -> Path | None:
    """The model's folder on this computer, if it holds a vocabulary."""
    if folder := bundled.whisper_folder(name):
        return folder
    # The cache's documented layout. The library's own lookup imports its HTTP client, which doubles a command's time.
    model = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    with suppress(OSError, ValueError):
        folder = model / "snapshots" / (model / "refs" / "main").read_text("ascii")
        if any(is_vocabulary_file(path.name) and path.is_file() for path in folder.iterdir()):
            return folder
    return None


def hub_folder(name: str) -> Path:
    """A folder with the model's tokenizer files. The network is used only if this computer lacks them."""
    cached = cached_folder(name)
    if cached and (cached / CONFIG).exists():
        return cached
    from inspector.backend.tokenizer.fetching import download  # slow to import

    try:
        if _refusals and name in _refusals:
            raise TokenizerUnavailableError(_refusals[name])
        return download(name)
    except TokenizerUnavailableError as error:
        if _refusals is not None:
            _refusals[name] = str(error)
        if cached:
            return cached
        raise

"""Where the files of a tokenizer with a Hugging Face name are: in the installation, in the cache, or still to fetch."""

from contextlib import suppress
from pathlib import Path

from inspector.backend.base import bundled
from inspector.backend.base.errors import TokenizerUnavailableError
from inspector.backend.tokenizer.tokenizer_files import CONFIG, is_vocabulary_file

_refusals: dict[str, str] | None = None


def ask_only_once() -> None:
    """For a process that reads a batch: with no network, each file would otherwise wait out the timeout."""
    global _refusals
    _refusals = _refusals or {}


def cached_folder(name: str) -> Path | None:
    """The model's folder on this computer, if it holds a vocabulary and its download was finished."""
    if folder := bundled.whisper_folder(name):
        return folder
    model = _in_cache(name)
    with suppress(OSError, ValueError):
        folder = model / "snapshots" / (model / "refs" / "main").read_text("ascii")
        if any(is_vocabulary_file(path.name) and path.is_file() for path in folder.iterdir()):
            return None if _unfinished(name).exists() else folder
    return None


def hub_folder(name: str) -> Path:
    """A folder with the model's tokenizer files. The network is used only if this computer lacks them."""
    cached = cached_folder(name)
    if cached and (cached / CONFIG).exists():
        return cached
    try:
        return _fetch(name, cached, afresh=False)
    except TokenizerUnavailableError:
        if cached:
            return cached
        raise


def mend(name: str) -> bool:
    """Fetch a damaged copy again. False for a copy that is part of the installation."""
    return not bundled.whisper_folder(name) and bool(_fetch(name, None, afresh=True))


def _fetch(name: str, cached: Path | None, afresh: bool) -> Path:
    from inspector.backend.tokenizer.hub.download import download  # slow to import

    if _refusals and name in _refusals:
        raise TokenizerUnavailableError(_refusals[name])
    if _in_cache(name).parts[0] == "~":  # the library would make a folder called `~` here
        raise TokenizerUnavailableError(
            f"{name} cannot be kept, since this account has no home folder. "
            "Set HF_HOME to a folder of yours, or open a copy of its tokenizer files."
        )
    try:
        return download(name, cached, _unfinished(name), afresh)
    except TokenizerUnavailableError as error:
        if _refusals is not None:
            _refusals[name] = str(error)
        raise


def _in_cache(name: str, *within: str) -> Path:
    """The cache's documented layout. The library's lookup imports its HTTP client, which doubles a command's time."""
    from huggingface_hub import constants  # slow to import

    return Path(constants.HF_HUB_CACHE, *within, f"models--{name.replace('/', '--')}")


def _unfinished(name: str) -> Path:
    """Half of a model's files may load, as another family or without its added tokens."""
    return _in_cache(name, ".locks") / "token-inspector.unfinished"

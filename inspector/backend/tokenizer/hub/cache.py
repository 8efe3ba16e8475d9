"""Where the files of a tokenizer with a Hugging Face name are: in the installation, in the cache, or still to fetch."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

from inspector.backend.base import bundled
from inspector.backend.base.errors import InspectorError, TokenizerUnavailableError
from inspector.backend.tokenizer.file_kinds import CONFIG, is_vocabulary_file
from inspector.backend.tokenizer.hub.names import MAIN, HubName, parse

_COMMIT = re.compile("[0-9a-f]{40}")
_refusals: dict[str, str] | None = None


def ask_only_once() -> None:
    """For a process that reads a batch: with no network, each file would otherwise wait out the timeout."""
    global _refusals
    _refusals = _refusals or {}


def cached_folder(name: str) -> Path | None:
    """The model's folder on this computer, if it holds a vocabulary and its download was finished."""
    if folder := bundled.whisper_folder(name):
        return folder
    with suppress(OSError, ValueError, InspectorError):
        place = _parsed(name)
        commit = place.revision if _COMMIT.fullmatch(place.revision) else _reference(place).read_text("ascii")
        folder = _in_cache(place) / "snapshots" / commit / place.folder
        if any(is_vocabulary_file(path.name) and path.is_file() for path in folder.iterdir()):
            return None if _unfinished(place).exists() else folder
    return None


def hub_folder(name: str, make_sure: bool = False) -> Path:
    """A folder with the model's tokenizer files. The network is used only if this computer may lack some of them."""
    cached = cached_folder(name)
    if cached and (cached / CONFIG).exists() and not make_sure:
        return cached
    try:
        return _fetch(name, cached, afresh=False)
    except TokenizerUnavailableError:
        if cached:
            return cached
        raise


def mend(name: str) -> bool:
    """Fetch a damaged copy again. False for a copy that is part of the installation."""
    return not bundled.whisper_folder(name) and bool(_fetch(name, cached_folder(name), afresh=True))


def _fetch(name: str, cached: Path | None, afresh: bool) -> Path:
    from inspector.backend.tokenizer.hub.download import CachePlaces, download  # slow to import

    place = _parsed(name)
    if _refusals and name in _refusals:
        raise TokenizerUnavailableError(_refusals[name])
    if _in_cache(place).parts[0] == "~":  # the library would make a folder called `~` here
        raise TokenizerUnavailableError(
            f"{name} cannot be kept, since this account has no home folder. "
            "Set HF_HOME to a folder of yours, or open a copy of its tokenizer files."
        )
    try:
        return download(place, CachePlaces(cached, _unfinished(place), _reference(place)), afresh)
    except TokenizerUnavailableError as error:
        if _refusals is not None:
            _refusals[name] = str(error)
        raise


def _parsed(name: str) -> HubName:
    if place := parse(name):
        return place
    raise TokenizerUnavailableError(f"{name} is not a name on Hugging Face. Names look like openai/whisper-tiny.")


def _in_cache(place: HubName, *within: str) -> Path:
    """The cache's documented layout. The library's lookup imports its HTTP client, which doubles a command's time."""
    from huggingface_hub import constants  # slow to import

    return Path(constants.HF_HUB_CACHE, *within, f"models--{place.model.replace('/', '--')}")


def _reference(place: HubName) -> Path:
    return _in_cache(place) / "refs" / place.revision


def _unfinished(place: HubName) -> Path:
    """Half of a model's files may load, as another family or without its added tokens."""
    part = (place.revision, place.folder)
    suffix = "" if part == (MAIN, "") else "-" + hashlib.sha256(repr(part).encode()).hexdigest()[:12]
    return _in_cache(place, ".locks") / f"token-inspector{suffix}.unfinished"

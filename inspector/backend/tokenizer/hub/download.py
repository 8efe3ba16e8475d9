"""Tokenizer files from Hugging Face. This is the program's only use of the network."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import HfApi, constants, errors, hf_hub_download
from tqdm import tqdm

from inspector.backend.base import progress
from inspector.backend.base.errors import TokenizerUnavailableError
from inspector.backend.base.limits import MAX_TOKENIZER_BYTES
from inspector.backend.tokenizer.hub.timeouts import GaveUpError, limited_waiting
from inspector.backend.tokenizer.tokenizer_files import is_tokenizer_file, is_vocabulary_file

# A network's sign-in page comes with status 200, and the library's parser raises whatever it meets first.
_ODD_ANSWER = (ValueError, KeyError, TypeError)


def download(name: str, cached: Path | None, unfinished: Path, afresh: bool) -> Path:
    """Fetch a model's tokenizer files into the cache, and return their folder.

    `cached` is a copy that may lack some of them, and `afresh` fetches even those that are there. The file `unfinished`
    exists for as long as the cache holds only some of the files.
    """
    try:
        wanted = _tokenizer_files(name)
        if cached and not afresh and all((cached / file).exists() for file in wanted):
            return cached
        unfinished.parent.mkdir(parents=True, exist_ok=True)
        unfinished.touch()
        for file in wanted:
            with _privately(), limited_waiting(f"Fetching {name}: {file}"):
                path = hf_hub_download(name, file, token=False, force_download=afresh, tqdm_class=_NoBar)
        unfinished.unlink(missing_ok=True)
    except (GaveUpError, httpx2.HTTPError, httpx2.InvalidURL, OSError, *_ODD_ANSWER) as error:
        raise TokenizerUnavailableError(_explain(name, error, is_damaged=afresh)) from None
    return Path(path).parent


@contextmanager
def _privately() -> Iterator[None]:
    """Keep the library from making a request of its own, describing this computer, or printing warnings.

    Its settings are global, so they are put back for a program that also uses the library itself.
    """
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    without_telemetry = constants.HF_HUB_DISABLE_TELEMETRY
    logger.setLevel(logging.ERROR)
    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        yield
    finally:
        logger.setLevel(level)
        constants.HF_HUB_DISABLE_TELEMETRY = without_telemetry


def _tokenizer_files(name: str) -> list[str]:
    activity = f"Looking for {name} on Hugging Face"
    progress.report(activity)
    with _privately(), limited_waiting(activity):
        listing = HfApi().model_info(name, token=False, files_metadata=True).siblings or []
    small = [entry.rfilename for entry in listing if (entry.size or 0) <= MAX_TOKENIZER_BYTES]
    if not any(map(is_vocabulary_file, small)):
        raise TokenizerUnavailableError(f"{name} has no tokenizer files on Hugging Face. Try the model it is based on.")
    return list(filter(is_tokenizer_file, small))


def _explain(name: str, error: Exception, is_damaged: bool) -> str:
    """The message for a download that failed. `is_damaged` says that it was to replace a damaged copy."""
    if isinstance(error, errors.GatedRepoError):
        return (
            f"{name} is a gated model. Accept its terms at huggingface.co/{name}, "
            "download its tokenizer files there, and open their folder."
        )
    status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
    if status in (401, 403, 404):
        return (
            f"{name} is not a file or folder here, and Hugging Face offers no public model of that name. "
            "Check the spelling; names look like openai/whisper-tiny."
        )
    if isinstance(error, OSError) and error.strerror:  # the network's failures are httpx's, so this is the disk's
        return (
            f"{name} cannot be kept in {constants.HF_HUB_CACHE}: {error.strerror.lower()}. "
            "Make room there, or open a copy of its tokenizer files."
        )
    if isinstance(error, GaveUpError):
        cause = str(error)
        when = "in a few minutes"
    elif status:
        cause = f"Hugging Face answered with error {status}"
        when = "in a few minutes"
    elif isinstance(error, _ODD_ANSWER):
        cause = "the answer was not Hugging Face's, but perhaps a network's sign-in page"
        when = "when online"
    else:
        cause = "Hugging Face cannot be reached"
        when = "when online"
    state = "damaged on" if is_damaged else "not on"
    return f"{name} is {state} this computer, and {cause}. Try again {when}, or open a copy of its tokenizer files."


class _NoBar(tqdm):  # type: ignore[misc]
    """A progress bar that draws nothing, since progress is reported in our own way."""

    def __init__(self, **_: Any) -> None:
        super().__init__(disable=True)


_NoBar.set_lock(threading.RLock())  # its own is a system semaphore, which a killed worker would leak

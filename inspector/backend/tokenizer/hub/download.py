"""Tokenizer files from Hugging Face. This is the program's only use of the network."""

import logging
import threading
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import HfApi, constants, errors, hf_hub_download
from tqdm import tqdm

from inspector.backend.base import progress
from inspector.backend.base.errors import TokenizerUnavailableError
from inspector.backend.base.limits import MAX_TOKENIZER_BYTES
from inspector.backend.tokenizer.hub.timeouts import GaveUpError, impatiently
from inspector.backend.tokenizer.tokenizer_files import is_tokenizer_file, is_vocabulary_file

# A network's sign-in page comes with status 200, and the library's parser raises whatever it meets first.
_ODD_ANSWER = (ValueError, KeyError, TypeError)


def download(name: str, cached: Path | None, unfinished: Path, afresh: bool) -> Path:
    """The file `unfinished` exists for as long as the cache holds only some of the files."""
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    # Or the library would make a request of its own, describe this computer, and send the user's login.
    constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_IMPLICIT_TOKEN = True
    try:
        wanted = _tokenizer_files(name)
        if cached and not afresh and all((cached / file).exists() for file in wanted):
            return cached
        unfinished.parent.mkdir(parents=True, exist_ok=True)
        unfinished.touch()
        for file in wanted:
            with impatiently(f"Fetching {name}: {file}"):
                path = hf_hub_download(name, file, force_download=afresh, tqdm_class=_NoBar)
        unfinished.unlink(missing_ok=True)
    except (GaveUpError, httpx2.HTTPError, httpx2.InvalidURL, OSError, *_ODD_ANSWER) as error:
        raise TokenizerUnavailableError(_explain(name, error, "damaged on" if afresh else "not on")) from None
    return Path(path).parent


def _tokenizer_files(name: str) -> list[str]:
    progress.report(activity := f"Looking for {name} on Hugging Face")
    with impatiently(activity):
        listing = HfApi().model_info(name, files_metadata=True).siblings or []
    small = [entry.rfilename for entry in listing if (entry.size or 0) <= MAX_TOKENIZER_BYTES]
    if not any(map(is_vocabulary_file, small)):
        raise TokenizerUnavailableError(f"{name} has no tokenizer files on Hugging Face. Try the model it is based on.")
    return list(filter(is_tokenizer_file, small))


def _explain(name: str, error: Exception, state: str) -> str:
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
    return f"{name} is {state} this computer, and {cause}. Try again {when}, or open a copy of its tokenizer files."


class _NoBar(tqdm):  # type: ignore[misc]
    def __init__(self, **_: Any) -> None:
        super().__init__(disable=True)


_NoBar.set_lock(threading.RLock())  # its own is a system semaphore, which a killed worker would leak

"""Tokenizer files from Hugging Face. This is the program's only use of the network."""

import logging
import threading
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import HfApi, errors, hf_hub_download
from tqdm import tqdm

from inspector.backend import progress
from inspector.backend.errors import TokenizerUnavailableError
from inspector.backend.tokenizer.folder import CONFIG, MAX_TOKENIZER_BYTES, is_tokenizer_file, is_vocabulary_file

TIMEOUT_S = 8


def download(name: str) -> Path:
    progress.report(f"Looking for {name} on Hugging Face")
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        listing = HfApi().model_info(name, timeout=TIMEOUT_S, files_metadata=True).siblings or []
        small = [entry.rfilename for entry in listing if (entry.size or 0) <= MAX_TOKENIZER_BYTES]
        # The config comes last, so that its presence shows a finished download.
        wanted = sorted(filter(is_tokenizer_file, small), key=lambda file: file == CONFIG)
        paths = [hf_hub_download(name, file, tqdm_class=_reporter(f"Fetching {name}: {file}")) for file in wanted]
    except (httpx2.HTTPError, errors.OfflineModeIsEnabled, OSError) as error:
        raise TokenizerUnavailableError(_explain(name, error)) from None
    if not any(map(is_vocabulary_file, wanted)):
        raise TokenizerUnavailableError(f"{name} has no tokenizer files on Hugging Face. Try the model it is based on.")
    return Path(paths[0]).parent


def _explain(name: str, error: Exception) -> str:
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
    cause = f"Hugging Face answered with error {status}" if status else "Hugging Face cannot be reached"
    return f"{name} is not on this computer, and {cause}. Try again when online, or open a copy of its tokenizer files."


def _reporter(activity: str) -> Any:
    """A progress bar class for huggingface_hub that reports to us and prints nothing."""

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float = 1) -> None:
            self.n += n
            progress.report(activity, self.n / self.total if self.total else None)

    Reporter.set_lock(threading.RLock())  # its own is a system semaphore, which a killed worker would leak
    return Reporter

"""Tokenizer files from Hugging Face. The network's only other use is `model/files/fetch.py`."""

import posixpath
import threading
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import HfApi, constants, errors, hf_hub_download
from tqdm import tqdm

from inspector.backend.base import progress
from inspector.backend.base.errors import TokenizerUnavailableError
from inspector.backend.base.limits import MAX_TOKENIZER_BYTES
from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.file_kinds import CONFIG, is_tokenizer_file, is_vocabulary_file
from inspector.backend.tokenizer.hub.names import MAIN, HubName
from inspector.backend.tokenizer.hub.obstacles import FAILURES, network_fault, setting_at_fault, status_of
from inspector.backend.tokenizer.hub.privacy import privately
from inspector.backend.tokenizer.hub.timeouts import limited_waiting


class CachePlaces(NamedTuple):
    copy: Path | None  # one that loads already, though it may lack some files
    unfinished: Path  # exists while a first download has only some of the files
    reference: Path  # holds the commit that the revision stands for


def download(name: HubName, cache: CachePlaces, afresh: bool) -> Path:
    """Fetch a model's tokenizer files into the cache, and return their folder. `afresh` fetches even those it has.

    A failure leaves a working copy as it was: the revision is pointed at the new commit only once that is whole.
    """
    try:
        commit, wanted = _tokenizer_files(name)
        if cache.copy and not afresh and all((cache.copy / file).exists() for file in wanted):
            return cache.copy
        if not cache.copy:
            cache.unfinished.parent.mkdir(parents=True, exist_ok=True)
            cache.unfinished.touch()
        for file in sorted(wanted, key=lambda file: file == CONFIG):  # a copy that has this one counts as whole
            with privately(), limited_waiting(f"Fetching {name}: {file}"):
                path = hf_hub_download(
                    name.model,
                    name.inside(file),
                    revision=commit,
                    token=False,
                    force_download=afresh,
                    tqdm_class=_NoBar,
                )
        if commit != name.revision:
            cache.reference.parent.mkdir(parents=True, exist_ok=True)
            cache.reference.write_text(commit, "ascii")
        cache.unfinished.unlink(missing_ok=True)
    except FAILURES as error:
        raise TokenizerUnavailableError(_explain(name, error, is_damaged=afresh)) from None
    return Path(path).parent


def _tokenizer_files(name: HubName) -> tuple[str, list[str]]:
    """The commit that the revision stands for, and the names of the files to fetch from its folder."""
    activity = f"Looking for {name} on Hugging Face"
    progress.report(activity)
    revision = None if name.revision == MAIN else name.revision
    with privately(), limited_waiting(activity):
        info = HfApi().model_info(name.model, revision=revision, token=False, files_metadata=True)
    sizes = {entry.rfilename: entry.size or 0 for entry in info.siblings or []}
    small = [posixpath.split(path) for path, size in sizes.items() if size <= MAX_TOKENIZER_BYTES]
    files = [(folder, file) for folder, file in small if is_tokenizer_file(file)]
    folders = sorted({folder for folder, file in files if is_vocabulary_file(file)})
    if name.folder not in folders:
        raise TokenizerUnavailableError(_nothing_there(name, folders, list(sizes)))
    return info.sha or name.revision, [file for folder, file in files if folder == name.folder]


def _nothing_there(name: HubName, folders: list[str], paths: list[str]) -> str:
    if folders:
        others = listed((name._replace(folder=folder, file="") for folder in folders), last="or")
        return f"{name} has no tokenizer files in that folder on Hugging Face. Try {others}."
    if archives := [path for path in paths if path.endswith(".nemo")]:
        return f"{name} keeps its tokenizer with its weights, in {archives[0]}. Download that file, and open it."
    return f"{name} has no tokenizer files on Hugging Face. Try the model it is based on."


def _explain(name: HubName, error: Exception, is_damaged: bool) -> str:
    """The message for a download that failed. `is_damaged` says that it was to replace a damaged copy."""
    if isinstance(error, errors.GatedRepoError):
        return (
            f"{name} is a gated model. Accept its terms at huggingface.co/{name.model}, "
            "download its tokenizer files there, and open their folder."
        )
    if status_of(error) == 404 and name.revision != MAIN:
        return f"Hugging Face has no {name.model} with a branch, tag or commit {name.revision}. Check the spelling."
    if status_of(error) in (401, 403, 404):
        return (
            f"{name} is not a file or folder here, and Hugging Face offers no public model of that name. "
            "Check the spelling; names look like openai/whisper-tiny."
        )
    setting = setting_at_fault(error)
    if not setting and isinstance(error, OSError) and error.strerror:  # the network's failures are httpx's
        return (
            f"{name} cannot be kept in {constants.HF_HUB_CACHE}: {error.strerror.lower()}. "
            "Make room there, or open a copy of its tokenizer files."
        )
    cause, advice = setting or network_fault(error)
    state = "damaged on" if is_damaged else "not on"
    return f"{name} is {state} this computer, and {cause}. {advice}, or open a copy of its tokenizer files."


class _NoBar(tqdm):  # type: ignore[misc]
    """A progress bar that draws nothing, since progress is reported in our own way."""

    def __init__(self, **_: Any) -> None:
        super().__init__(disable=True)


_NoBar.set_lock(threading.RLock())  # its own is a system semaphore, which a killed worker would leak

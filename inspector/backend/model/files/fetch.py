"""A model's files from Hugging Face.

They come in parts, so that a download on a poor connection carries on where it broke off.
"""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx2
from huggingface_hub import HfApi, errors, get_hf_file_metadata, get_session, hf_hub_url, hf_raise_for_status

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import cause_of
from inspector.backend.base.limits import MAX_TOKENIZER_BYTES
from inspector.backend.model.files.model_folder import SMALL_FILES, ModelFolder, check_size, size_text
from inspector.backend.tokenizer.hub.obstacles import FAILURES, network_fault, setting_at_fault
from inspector.backend.tokenizer.hub.privacy import privately
from inspector.backend.tokenizer.hub.timeouts import GaveUpError, limited_waiting

_PART = 32 << 20  # bytes
_SHA256_DIGITS = 64


class HubFile(NamedTuple):
    """One file of a model on Hugging Face."""

    name: str
    url: str
    size: int
    sha256: str | None  # only large files have one


class Offer(NamedTuple):
    """What there is to fetch. The folder already holds the small files."""

    folder: ModelFolder
    weights: list[HubFile]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.weights)


def look_up(name: str, downloads: Path) -> Offer:
    """Fetch a model's settings, to refuse a wrong one before its weights. Each revision has a folder in `downloads`."""
    activity = f"Looking for {name} on Hugging Face"
    progress.report(activity)
    with _explaining(name, downloads):
        with privately(), limited_waiting(activity):
            info = HfApi().model_info(name, token=False)
        files = {each.rfilename for each in info.siblings or []}
        folder = ModelFolder(downloads / hashlib.sha256(str(info.sha).encode()).hexdigest()[:12], name)
        folder.path.mkdir(parents=True, exist_ok=True)
        small = [_described(name, info.sha, each) for each in SMALL_FILES if each in files]
        _download([each for each in small if each.size <= MAX_TOKENIZER_BYTES], folder, activity)
        offer = Offer(folder, [_described(name, info.sha, each) for each in folder.weight_files(files)])
    check_size(name, offer.size)
    return offer


def fetch(offer: Offer) -> None:
    """Add the weights to the offer's folder."""
    folder = offer.folder
    with _explaining(folder.name, folder.path):
        needed = offer.size * 3 // 2 - sum(each.stat().st_size for each in folder.path.iterdir())  # with its conversion
        if shutil.disk_usage(folder.path).free < needed:
            raise InspectorError(f"{folder.name} needs {size_text(needed)} in {folder.path}. Make room there.")
        _download(offer.weights, folder, f"Fetching {folder.name} ({size_text(offer.size)})")


def _described(name: str, revision: str | None, file: str) -> HubFile:
    url = hf_hub_url(name, file, revision=revision)
    with privately(), limited_waiting(f"Looking for {name} on Hugging Face"):
        stated = get_hf_file_metadata(url, token=False)
    if stated.size is None:
        raise GaveUpError(f"Hugging Face does not say how large {file} is")
    return HubFile(file, url, stated.size, stated.etag if len(stated.etag or "") == _SHA256_DIGITS else None)


def _download(files: list[HubFile], folder: ModelFolder, activity: str) -> None:
    report = progress.reporter()
    total = sum(file.size for file in files) or 1
    before = 0
    for file in files:
        if not folder.has(file.name):
            draft = folder.path / f"{file.name}.part"
            for done in _blocks_into(draft, file):
                report(activity, (before + done) / total)
            _check(draft, file)
            draft.replace(folder.path / file.name)
        before += file.size


def _blocks_into(draft: Path, file: HubFile) -> Iterator[int]:
    """Complete a file, yielding its length as it grows."""
    with draft.open("ab") as out:
        while (first := out.tell()) < file.size:
            last = min(first + _PART, file.size) - 1
            headers = {"Range": f"bytes={first}-{last}", "Accept-Encoding": "identity"}
            with (
                privately(),
                progress.listening(lambda *_: None),  # it would count each part from nothing
                limited_waiting("", file.size),
                get_session().stream("GET", file.url, headers=headers, follow_redirects=True) as response,
            ):
                hf_raise_for_status(response)
                if response.status_code != httpx2.codes.PARTIAL_CONTENT:  # a proxy may send the whole file
                    out.truncate(out.seek(0))
                for block in response.iter_bytes():
                    out.write(block)
                    yield min(out.tell(), file.size)
            if out.tell() <= last:
                out.truncate(min(first, out.tell()))  # it may be a network's sign-in page
                raise GaveUpError("the answer was not the file")


def _check(draft: Path, file: HubFile) -> None:
    with draft.open("rb") as data:
        is_whole = draft.stat().st_size == file.size
        if is_whole and file.sha256:
            is_whole = hashlib.file_digest(data, "sha256").hexdigest() == file.sha256
    if not is_whole:
        draft.unlink()
        raise GaveUpError(f"{file.name} arrived damaged")


@contextmanager
def _explaining(name: str, place: Path) -> Iterator[None]:
    try:
        yield
    except errors.GatedRepoError:
        raise InspectorError(
            f"{name} is a gated model. Accept its terms at huggingface.co/{name}, download it, and choose its folder."
        ) from None
    except FAILURES as error:
        raise InspectorError(_failure(name, place, error)) from None


def _failure(name: str, place: Path, error: Exception) -> str:
    if isinstance(error, errors.HfHubHTTPError) and error.response.status_code in (401, 403, 404):
        return (
            f"{name} is not a folder here, and Hugging Face offers no public model of that name. "
            "Check the spelling; names look like openai/whisper-base."
        )
    if setting := setting_at_fault(error):
        return (
            f"The model {name} is not on this computer, and {setting.cause}. "
            f"{setting.advice}, or choose a folder with a copy of it."
        )
    if isinstance(error, OSError) and error.strerror:  # the network's failures are httpx's, so this is the disk's
        return f"The model {name} cannot be kept in {place}: {cause_of(error)}. Make room there, or choose a folder."
    cause, advice = network_fault(error)
    return (
        f"The model {name} is not on this computer, and {cause}. "
        f"{advice}, which carries on from what has arrived, or choose a folder with a copy of it."
    )

"""Finding a model, fetching it when asked, and converting it once into the cache."""

import hashlib
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError, ModelNotHereError
from inspector.backend.base.files import PathLike, cause_of, fingerprint, sync_folder
from inspector.backend.base.folders import cache_folder
from inspector.backend.base.windows import once_free
from inspector.backend.model.files.model_folder import CONFIG, CONVERTED, SMALL_FILES, ModelFolder, check_size
from inspector.backend.tokenizer.hub.names import name_in_cache
from inspector.backend.tokenizer.loading import as_path, hub_name

# The published models that suit a laptop, with the bytes of their weights, to offer with no network.
SUGGESTED = {
    "openai/whisper-tiny": 151_061_672,
    "openai/whisper-base": 290_403_936,
    "openai/whisper-small": 966_995_080,
}
DEFAULT = "openai/whisper-base"

_EDITION = 1  # another number once the same weights would be converted differently
_SEAL = "checksum.txt"


def models_folder() -> Path:
    """Where converted models are kept."""
    return cache_folder() / "models"


def name_of(source: PathLike) -> str:
    """What a model is called in messages and in a review file, which should not give away the user's folders."""
    found = _located(source)
    return found.name if isinstance(found, ModelFolder) else found


def is_here(source: PathLike) -> bool:
    """Whether a model can be loaded without fetching it."""
    if _own_folder(source) is not None:
        return True
    name = name_of(source)
    return bool(fingerprint(_home(name) / _version() / _SEAL) or _in_hub_cache(name))


def check_folder(source: PathLike) -> None:
    """Refuse a folder that plainly holds no Whisper, without reading its weights."""
    if folder := _own_folder(source):
        _weights_of(folder)


def download_size(source: PathLike) -> int:
    """The bytes that loading a model would fetch. Hugging Face is asked unless it is here or a suggested one."""
    if is_here(source):
        return 0
    name = name_of(source)
    if name in SUGGESTED:
        return SUGGESTED[name]
    from inspector.backend.model.files.fetch import look_up  # slow to import

    with _alone_in(_home(name), name) as home:
        return look_up(name, home / "download").size


def state_of(source: PathLike) -> str:
    """A text that changes when a folder's model does, as when it is trained further."""
    folder = _own_folder(source)
    if folder is None:
        return _version()
    files = sorted(each for each in folder.files() if each in SMALL_FILES or each.endswith((".safetensors", ".bin")))
    return _version([(file, (fingerprint(folder.path / file) or ())[:2]) for file in files])


def prepared(source: PathLike, may_fetch: bool) -> ModelFolder:
    """A folder that CTranslate2 can load."""
    name = name_of(source)
    folder = _own_folder(source)
    if folder and _weights_of(folder) == [CONVERTED]:
        return folder
    home = _home(str(folder.path) if folder else name)
    ready = ModelFolder(home / state_of(source), name)
    if _is_sealed(ready.path):
        return ready
    folder = folder or _in_hub_cache(name)
    if not folder and not may_fetch:
        state = "is damaged on" if ready.has(_SEAL) else "is not on"
        with suppress(OSError):
            (ready.path / _SEAL).unlink()  # so that it is offered again
        raise ModelNotHereError(f"The model {name} {state} this computer. Fetch it, or choose a folder.")
    with _alone_in(home, name):
        if not _is_sealed(ready.path):  # another process may have made it meanwhile
            _make(folder or _fetched(name, home / "download"), ready.path)
    return ready


def _own_folder(source: PathLike) -> ModelFolder | None:
    """The folder that the user means, or None for a name on Hugging Face."""
    found = _located(source)
    return found if isinstance(found, ModelFolder) else None


def _located(source: PathLike) -> ModelFolder | str:
    """A folder, or the plain name of a model on Hugging Face, which may have been given as its page's address."""
    if not isinstance(source, str | os.PathLike) or not os.fspath(source):
        raise InspectorError(f"A model is a folder or a Hugging Face name, not {source!r:.60}.")
    path = as_path(source)
    if os.path.isdir(path):  # noqa: PTH112  (Path raises on a name that is too long)
        return ModelFolder(path, name_in_cache(path) or path.name)
    if name := hub_name(source, path):
        if str(name) != name.model:
            raise InspectorError(
                f"{source} is not a folder here, nor a whole model on Hugging Face. "
                "Download a part or a version of one yourself, and choose its folder."
            )
        return name.model
    if fingerprint(path):
        raise InspectorError(
            f"{path.name} is a file, and a model is a folder with config.json and model.safetensors. "
            "Choose such a folder. The single files of whisper.cpp and openai-whisper cannot be used."
        )
    raise InspectorError(f"The model {path} does not exist. It may have been moved, or its drive unplugged.")


def _weights_of(folder: ModelFolder) -> list[str]:
    weights = folder.weight_files(folder.files())
    check_size(folder.name, sum(state.size for file in weights if (state := fingerprint(folder.path / file))))
    return weights


def _in_hub_cache(name: str) -> ModelFolder | None:
    """A whole copy that another program has fetched."""
    from huggingface_hub import try_to_load_from_cache  # slow to import

    with suppress(InspectorError, OSError, ValueError):
        if isinstance(config := try_to_load_from_cache(name, CONFIG), str):
            folder = ModelFolder(Path(config).parent, name)
            _weights_of(folder)
            return folder
    return None


def _fetched(name: str, downloads: Path) -> ModelFolder:
    from inspector.backend.model.files.fetch import fetch, look_up  # slow to import

    offer = look_up(name, downloads)
    fetch(offer)
    return offer.folder


def _make(folder: ModelFolder, ready: Path) -> None:
    """Convert into a draft, which takes its name only when it is whole. Downloads and older versions then go."""
    from inspector.backend.model.files.convert import convert

    draft = ready.with_name("draft")
    for leftover in (draft, ready):
        shutil.rmtree(leftover, ignore_errors=True)
    draft.mkdir()
    try:
        weights = _weights_of(folder)
        if weights == [CONVERTED]:
            for file in folder.files() & {CONVERTED, *SMALL_FILES}:
                shutil.copyfile(folder.path / file, draft / file)
        else:
            convert(folder, weights, draft)
        for path in draft.iterdir():
            with path.open("rb+") as written:
                os.fsync(written.fileno())
        (draft / _SEAL).write_bytes(_checksum(draft))
        once_free(lambda: draft.replace(ready))
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    sync_folder(ready.parent)
    for other in ready.parent.iterdir():
        if other != ready and other.is_dir():
            shutil.rmtree(other, ignore_errors=True)


@contextmanager
def _alone_in(home: Path, name: str) -> Iterator[Path]:
    """Keep other processes from fetching or converting the same model. The lock ends with a process that is killed."""
    from filelock import FileLock, Timeout

    try:
        home.mkdir(parents=True, exist_ok=True)
        lock = FileLock(home / "lock")
        while not lock.is_locked:
            try:
                lock.acquire(timeout=1)
            except Timeout:
                progress.report(f"Waiting for another window that is preparing {name}")
        try:
            yield home
        finally:
            lock.release()
    except OSError as error:
        raise InspectorError(
            f"The model {name} cannot be kept in {home}: {cause_of(error)}. Make room there."
        ) from None


def _home(key: str) -> Path:
    """The cache's folder for one model, given its name or its absolute path."""
    label = re.sub(r"[^A-Za-z0-9.-]+", "-", Path(key).name)[:40]
    return models_folder() / f"{label}-{hashlib.sha256(os.fsencode(key)).hexdigest()[:8]}"


def _version(stamps: object = None) -> str:
    return hashlib.sha256(repr((_EDITION, stamps)).encode()).hexdigest()[:12]


def _is_sealed(folder: Path) -> bool:
    """Whether a converted model is there and unharmed. CTranslate2 would run damaged weights without a word."""
    try:
        return (folder / _SEAL).read_bytes() == _checksum(folder)
    except OSError:
        return False


def _checksum(folder: Path) -> bytes:
    total = 0
    for name in sorted((CONVERTED, *SMALL_FILES)):
        with suppress(FileNotFoundError), (folder / name).open("rb") as file:
            while block := file.read(1 << 20):
                total = zlib.crc32(block, total)
    return b"%08x" % total

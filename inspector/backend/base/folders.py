"""The user's own folders, in which the program keeps what lasts between runs.

None of these functions fails, and none makes its folder. An account with no home folder gets paths under `NOWHERE`,
and so is treated like one whose home is read-only: nothing is found there, and writing fails with an `OSError`.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from platformdirs.api import PlatformDirsABC

# Not the temporary folder: corrections would seem to be saved there, and be gone after a restart.
NOWHERE = Path(os.devnull, "no-home-folder")


def data_folder() -> Path:
    """For what cannot be made again, such as corrections that could not be saved beside their source.

    `TOKEN_INSPECTOR_DATA` names another place.
    """
    if named := os.environ.get("TOKEN_INSPECTOR_DATA"):
        return Path(named)
    return _folder(lambda system: system.user_data_path)


def cache_folder() -> Path:
    """For what can be made again, such as decoded sound. `TOKEN_INSPECTOR_CACHE` names another place."""
    if named := os.environ.get("TOKEN_INSPECTOR_CACHE"):
        return Path(named)
    return _folder(lambda system: system.user_cache_path)


def settings_folder() -> Path:
    """For what the window remembers, which is safe to delete."""
    return _folder(lambda system: system.user_config_path)


def log_folder() -> Path:
    """For the log of the program's own faults."""
    return _folder(lambda system: system.user_log_path)


def documents_folder() -> Path:
    """Where to suggest saving a file that belongs beside no other. The current folder, if there is no home."""
    return _folder(lambda system: system.user_documents_path, otherwise=Path())


def home_folder() -> Path:
    """Like `Path.home()`, but the current folder if there is no home."""
    return _folder(lambda _: Path.home(), otherwise=Path())


def _folder(choose: Callable[["PlatformDirsABC"], Path], otherwise: Path = NOWHERE) -> Path:
    import platformdirs  # not at the top: every worker process imports this module

    try:
        folder = choose(platformdirs.PlatformDirs("token-inspector", appauthor=False))
    except (RuntimeError, OSError):
        return otherwise
    return folder if folder.is_absolute() else otherwise  # older versions leave a `~` that they cannot expand

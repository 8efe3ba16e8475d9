"""Where Windows treats files and programs differently. On other systems, these functions change nothing."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

LONGEST_PATH = 259
RUNNING_MARK = "TokenInspectorIsRunning"  # the installer's AppMutex
_LONGEST_FOLDER = 247
_IS_WINDOWS = sys.platform == "win32"
_PAUSES_S = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8)
_BELOW_NORMAL = 0x4000
_NO_LIMIT = "\\\\?\\"
_IN_USE = (32, 33)  # ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION
_ACCESS_DENIED = 5  # also what replacing an open file gives


def mark_as_running() -> None:
    """Until this process ends, the installer asks for it to be closed before it replaces or removes anything."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.CreateMutexW(None, False, RUNNING_MARK)


def give_way() -> None:
    """Windows' `nice`: this process gets the processor only after those of normal priority."""
    if sys.platform == "win32":
        import ctypes

        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, _BELOW_NORMAL)


def once_free(change: Callable[[], object]) -> None:
    """Replace, rename or delete a file. Windows refuses while anyone has it open.

    Virus scanners, sync programs and our own workers each read a new file for a moment, so this waits up to 2 s.
    """
    for pause in _PAUSES_S if _IS_WINDOWS else ():
        try:
            change()
            return
        except PermissionError:
            time.sleep(pause)
    change()


def unlimited(path: Path) -> Path:
    """A path, spelt so that Windows takes it at any length. It is only for files that users never see."""
    text = os.path.abspath(path)  # noqa: PTH100 (that spelling allows no `..`)
    if not _IS_WINDOWS or len(text) <= LONGEST_PATH or text.startswith(_NO_LIMIT):
        return path
    is_on_server = text.startswith("\\\\")
    return Path(_NO_LIMIT + (f"UNC{text[1:]}" if is_on_server else text))


def hidden_cause(error: Exception) -> str | None:
    """Why a file could not be used, where the words that Windows has for it would mislead."""
    if not (_IS_WINDOWS and isinstance(error, OSError)):
        return None
    code = getattr(error, "winerror", None)
    if code in _IN_USE:
        return "it is open in another program"
    if code == _ACCESS_DENIED and error.filename2:
        return "it is open in another program, or read-only"
    name = error.filename2 or error.filename
    if isinstance(error, FileNotFoundError) and isinstance(name, str | Path) and _is_too_long(Path(name)):
        return f"the path is too long for Windows, which allows {LONGEST_PATH} characters"
    return None


def _is_too_long(path: Path) -> bool:
    whole = Path(os.path.abspath(path))  # noqa: PTH100 (Windows counts it with `..` taken out)
    is_long = len(str(whole)) > LONGEST_PATH or len(str(whole.parent)) > _LONGEST_FOLDER
    return is_long and not _allows_long_paths()


def _allows_long_paths() -> bool:
    """It is a setting of the computer, and off unless an administrator has turned it on."""
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\FileSystem") as key:
                return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
        except OSError:
            return False
    return True

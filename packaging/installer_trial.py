"""Installs the Windows setup program in dist/, smoke-tests what it installed, and uninstalls it.

python packaging/installer_trial.py

It uses the account's own folders and registry, so it is for Wine or a spare Windows. It refuses any other account.
"""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import smoke
from layout import COMMAND, DIST, TITLE
from smoke import expect

assert sys.platform == "win32", __doc__

import winreg  # noqa: E402

FOLDER = Path(os.environ["LOCALAPPDATA"], "Programs", TITLE)
DATA = Path(os.environ["LOCALAPPDATA"], COMMAND)
_SHORTCUT = Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs", f"{TITLE}.lnk")
_DEMO = FOLDER / "_internal" / "inspector" / "resources" / "demo" / "openai-whisper.tiny.words.json"
_RUNNING_MARK = "TokenInspectorIsRunning"
_SYNCHRONIZE = 0x100000
_PATIENCE_S = 180


def silently(program: Path, *options: str) -> int:
    """A question that is suppressed counts as cancelled."""
    command = [str(program), "/VERYSILENT", "/SUPPRESSMSGBOXES", "/NORESTART", *options]
    return subprocess.run(command, timeout=900, check=False).returncode


def install() -> int:
    newest = max(DIST.glob("*-setup.exe"), key=lambda each: each.stat().st_mtime)
    return silently(newest, "/TASKS=path")


def uninstall() -> int:
    return silently(FOLDER / "unins000.exe")


def command(*arguments: str | Path) -> str:
    done = subprocess.run([FOLDER / f"{COMMAND}.exe", *arguments], capture_output=True, encoding="utf-8", check=False)
    expect(not done.returncode, done.stderr)
    return done.stdout


def registered(key: str, name: str = "") -> str | None:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return str(winreg.QueryValueEx(opened, name)[0])
    except FileNotFoundError:
        return None


def traces() -> dict[str, bool]:
    """Which of the things that installing adds are there."""
    opener = registered(r"Software\Classes\TokenInspector.Transcript\shell\open\command")
    offer = registered(r"Software\Classes\.eaf\OpenWithProgids", "TokenInspector.Transcript")
    return {
        "folder": FOLDER.exists(),
        "Start menu": _SHORTCUT.exists(),
        "file types": opener == f'"{FOLDER / TITLE}.exe" open "%1"',
        "Open with": offer is not None,
        "Path": str(FOLDER) in (registered("Environment", "Path") or "").split(";"),
    }


def is_running() -> bool:
    mutex = ctypes.windll.kernel32.OpenMutexW(_SYNCHRONIZE, False, _RUNNING_MARK)
    return bool(mutex and ctypes.windll.kernel32.CloseHandle(mutex))


def wait_until(holds: Callable[[], bool]) -> bool:
    end = time.monotonic() + _PATIENCE_S
    while not holds() and time.monotonic() < end:
        time.sleep(0.2)
    return holds()


def users_files() -> dict[Path, bytes]:
    return {each: each.read_bytes() for each in DATA.rglob("*") if each.is_file()}


def installing() -> None:
    expect(install() == 0, "the setup program failed")
    expect(all(traces().values()), traces())


def the_smoke_test() -> None:
    expect(not smoke.try_program(FOLDER / f"{COMMAND}.exe"), "see above")


def the_window_with_no_console() -> None:
    """The Start menu's program is a second one, which the smoke test does not start."""
    with tempfile.TemporaryDirectory() as scratch:
        picture = Path(scratch, "demo.png")
        status = subprocess.call([FOLDER / f"{TITLE}.exe", "--demo", "--screenshot", picture], timeout=_PATIENCE_S)
        expect(status == 0 and picture.stat().st_size > 10_000, f"it ended with status {status}")


def refusals_while_it_runs() -> None:
    expect(wait_until(lambda: not is_running()), "an earlier run has not ended")
    window = subprocess.Popen([FOLDER / f"{TITLE}.exe", "--demo"])
    try:
        expect(wait_until(is_running), "the program never said that it was running")
        expect(install() != 0, "it was replaced while it ran")
        expect(uninstall() != 0 and _DEMO.exists(), "it was uninstalled while it ran")
    finally:
        window.kill()
    expect(wait_until(lambda: not is_running()), "it still counts as running")


def an_upgrade_keeps_corrections() -> None:
    """Those of the demo, whose own folder is replaced."""
    with tempfile.TemporaryDirectory() as scratch:
        command("export", _DEMO, "-o", sent := Path(scratch, "sent.eaf"))
        sent.write_bytes(sent.read_bytes().replace(b"village", "ḷaqta".encode()))
        review = json.loads(command("merge", _DEMO, sent, "--json"))["review"]
    expect(install() == 0, "the setup program failed")
    words = [each["text"] for each in json.loads(command("show", review, "--json"))["words"]]
    expect("ḷaqta" in words, words)


def uninstalling_leaves_only_the_users_files() -> None:
    before = users_files()
    expect(any("ḷaqta".encode() in each for each in before.values()), f"the corrections are not in {DATA}")
    expect(uninstall() == 0, "the uninstaller failed")
    expect(wait_until(lambda: not any(traces().values())), traces())  # it removes itself after it has returned
    expect(users_files() == before, f"{DATA} has changed")


STEPS = (
    installing,
    the_smoke_test,
    the_window_with_no_console,
    refusals_while_it_runs,
    an_upgrade_keeps_corrections,
    uninstalling_leaves_only_the_users_files,
)


def main() -> int:
    if not any(DIST.glob("*-setup.exe")):
        sys.exit("There is no setup program in dist/. Run: python3 packaging/dev.py freeze")
    if used := next((each for each in (FOLDER, DATA) if each.exists()), None):
        sys.exit(f"This account already has {used}, which the trial would change.")
    return int(not all(smoke.passes(step) for step in STEPS))


if __name__ == "__main__":
    sys.exit(main())

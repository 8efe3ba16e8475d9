"""Sets the project up, then runs the demo, the tests, the linters or the benchmarks, or builds the installers.

python3 packaging/dev.py demo | test | lint | bench   [arguments for the tool]
python3 packaging/dev.py freeze [--help] | smoke [PROGRAM] | screenshots
python3 packaging/dev.py wine [--help]                tests and freezes the Windows version on Linux
sudo python3 packaging/dev.py system                  installs only the system libraries and fonts
"""

from __future__ import annotations  # so that an old Python gets as far as the message about its age

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
INTERPRETER = "Scripts/python.exe" if os.name == "nt" else "bin/python"
PYTHON = VENV / INTERPRETER
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"

# What Qt loads on Linux and does not bring with it, by Debian package.
LIBRARIES = {
    "libdbus-1-3": "libdbus-1.so.3",
    "libegl1": "libEGL.so.1",
    "libfontconfig1": "libfontconfig.so.1",
    "libgl1": "libGL.so.1",
    "libglib2.0-0": "libglib-2.0.so.0",
    "libpulse0": "libpulse.so.0",
    "libva-drm2": "libva-drm.so.2",
    "libva2": "libva.so.2",
    "libx11-xcb1": "libX11-xcb.so.1",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-image0": "libxcb-image.so.0",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-randr0": "libxcb-randr.so.0",
    "libxcb-render-util0": "libxcb-render-util.so.0",
    "libxcb-shape0": "libxcb-shape.so.0",
    "libxcb-xkb1": "libxcb-xkb.so.1",
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
}
FONTS = {"fonts-noto-core": "NotoSansArabic*", "fonts-noto-cjk": "NotoSansCJK*", "fonts-sil-charis": "Charis*"}


def run(*command: str | Path, **environment: str) -> int:
    return subprocess.run(command, cwd=ROOT, env=os.environ | environment, check=False).returncode


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages() -> bool:
    """Whether all are there in the end."""
    if sys.platform != "linux":
        return True
    missing = [package for package, library in LIBRARIES.items() if not loads(library)]
    missing += [package for package, pattern in FONTS.items() if not any(Path("/usr/share/fonts").rglob(pattern))]
    if not missing:
        return True
    install = ["apt-get", "install", "--yes", "--no-install-recommends", *missing]
    if os.geteuid() == 0 and shutil.which("apt-get"):
        print("Installing system packages:", *missing, flush=True)
        run("apt-get", "update", "-qq")
        if not run(*install, "-qq", DEBIAN_FRONTEND="noninteractive"):
            return True
    print(
        "Some system libraries or fonts are missing. On Debian or Ubuntu, run:\n\n    sudo", *install, "\n", flush=True
    )
    return False


def install_into(folder: Path, *wanted: str) -> None:
    python = folder / INTERPRETER
    if not python.exists() or run(python, "-c", "import pip"):
        try:
            venv.create(folder, with_pip=True, clear=True, symlinks=os.name != "nt")
        except (subprocess.CalledProcessError, SystemExit):
            sys.exit(
                "Python cannot make a virtual environment. On Debian or Ubuntu, run: sudo apt-get install python3-venv"
            )
    if run(python, "-m", "pip", "install", "--quiet", "--constraint", CONSTRAINTS, *wanted):
        sys.exit("The installation failed. It needs the internet the first time; pip's own message is above.")


def install_project() -> None:
    """Skipped while the files that decide it are unchanged."""
    inputs = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + os.fsencode(ROOT)
    stamp, digest = VENV / "installed.sha256", hashlib.sha256(inputs).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing the project in .venv. This takes a minute or two, once.", flush=True)
    install_into(VENV, "--editable", ".[dev,model]")
    stamp.write_text(digest)


def demo(arguments: list[str]) -> int:
    has_display = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if has_display and os.environ.get("QT_QPA_PLATFORM") != "offscreen":
        return run(PYTHON, "-m", "inspector", "--demo", *arguments)
    picture = ROOT / "build" / "demo.png"
    picture.parent.mkdir(exist_ok=True)
    print("There is no display, so the demo is saved as a screenshot instead.", flush=True)
    status = run(PYTHON, "-m", "inspector", "--demo", "--screenshot", picture, *arguments, QT_QPA_PLATFORM="offscreen")
    if not status:
        print(picture)
    return status


def test(arguments: list[str]) -> int:
    return run(PYTHON, "-m", "pytest", *(arguments or ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]))


def lint(arguments: list[str]) -> int:
    tools = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
    return max(run(PYTHON.with_name(name + PYTHON.suffix), *flags) for name, *flags in tools)


def bench(arguments: list[str]) -> int:
    return run(PYTHON, "-m", "tests.benchmarks", *arguments)


def freeze(arguments: list[str]) -> int:
    """In an environment of its own, so that no development tool can end up in the build."""
    folder = ROOT / "build" / "freeze" / "venv"
    print("Installing the project and PyInstaller in build/freeze.", flush=True)
    shutil.rmtree(ROOT / "build" / "lib", ignore_errors=True)  # setuptools would bring deleted files back from there
    install_into(folder, ".[freeze,model]")
    return run(folder / INTERPRETER, "packaging/freeze.py", *arguments)


def smoke(arguments: list[str]) -> int:
    return run(sys.executable, "packaging/smoke.py", *(Path(each).absolute() for each in arguments))


def screenshots(arguments: list[str]) -> int:
    return run(PYTHON, "packaging/screenshots.py", QT_QPA_PLATFORM="offscreen")


def wine(arguments: list[str]) -> int:
    return run(sys.executable, "packaging/wine.py", *arguments)


def system(arguments: list[str]) -> int:
    return 0 if install_system_packages() else 1


def main() -> int:
    commands = {each.__name__: each for each in (demo, test, lint, bench, freeze, smoke, screenshots, wine, system)}
    name, *arguments = sys.argv[1:] or [""]
    if name not in commands:
        print(__doc__)
        return 0 if name in ("-h", "--help") else 2
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Python 3.11 or later is needed.")
    if name not in ("smoke", "system"):
        install_system_packages()
    if name not in ("smoke", "system", "freeze", "wine"):
        install_project()
        # An editable install is not compiled, and each worker would compile it again where Python may not cache.
        run(PYTHON, "-m", "compileall", "-qq", "inspector")
    return commands[name](arguments)


if __name__ == "__main__":
    sys.exit(main())

"""Tries the Windows version on Linux: dev.py's own commands, run by a Windows Python under Wine.

python3 packaging/dev.py wine                                                      every step
python3 packaging/dev.py wine setup | test | freeze | smoke | install [arguments]  one of them

Everything is kept in build/wine. It needs micromamba, and Debian's wine, wine64, binutils-mingw-w64-x86-64 and xvfb.
The installer is built and tried only if INNO_SETUP names the folder that holds ISCC.exe. That needs wine32 too.
"""

import filecmp
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from layout import COMMAND, ROOT, TITLE

HOME = ROOT / "build" / "wine"
DRIVE = HOME / "prefix" / "drive_c"
SYSTEM = DRIVE / "windows" / "system32"
PROJECT = DRIVE / "project"  # a copy, so that Windows has its own .venv, build and dist
_IS_SET_UP = HOME / "is-set-up"

_INNO_SETUP = os.environ.get("INNO_SETUP")
_BINUTILS = "x86_64-w64-mingw32-"
_TOOLS = ("wine", "micromamba", "xvfb-run", f"{_BINUTILS}ld")
_FONTS = ("Charis*.ttf", "DejaVuSans*.ttf", "NotoSans-*.ttf", "NotoSansArabic-Regular.ttf", "NotoSansCJK-Regular.ttc")
_TESTS_FOLDER = "ŋə 語"  # so that every test has a space, and letters outside the code page, in its paths
_LARGEST_TOKENIZER_FILE = 20_000_000
_ENVIRONMENT = {
    "WINEPREFIX": str(DRIVE.parent),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree=;mshtml=;winemenubuilder.exe=d;winedbg.exe=d",  # each would open a dialog or a menu
    "WINEPATH": r"C:\python;C:\python\Library\bin;C:\inno",
    "LC_ALL": "C.UTF-8",  # how Wine spells file names on Linux. The code page is 1252 all the same
    "KMP_AFFINITY": "disabled",  # CTranslate2's OpenMP aborts when Wine cannot list the processors' NUMA nodes
    "PIP_COMPILE": "no",  # it takes minutes under Wine, and most modules are never imported
    "PIP_NO_INDEX": "1",
    "PIP_FIND_LINKS": r"C:\wheels",
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_SYMLINKS": "1",  # Wine says that it has made a link, and makes none
    "HF_HUB_CACHE": r"C:\hub",
    "PYTEST_DEBUG_TEMPROOT": rf"C:\{_TESTS_FOLDER}",
}


def run(*command: str | Path) -> None:
    if subprocess.run(command, cwd=HOME, check=False).returncode:
        sys.exit(f"{command[0]} failed. Its own message is above.")


def wine(*command: str, folder: Path = HOME, with_screen: bool = False) -> int:
    """Its output comes through a pipe, since Python under Wine cannot start with a file as a stream."""
    inherited = {name: value for name, value in os.environ.items() if name in ("HOME", "PATH", "USER")}
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24"] if with_screen else []
    with subprocess.Popen(
        [*screen, "wine", *command],
        cwd=folder,
        env=inherited | _ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
    ) as process:
        while process.stdout and (output := process.stdout.read(4096)):
            os.write(sys.stdout.fileno(), output)
    return process.returncode


def configure(*command: str) -> None:
    if wine(*command):
        sys.exit(f"Wine's {command[0]} failed.")


def install_from_conda_forge(folder: Path, *wanted: str) -> None:
    options = ["--yes", "--quiet", "--override-channels", "--channel=conda-forge", "--platform=win-64"]
    run("micromamba", "create", *options, f"--prefix={folder}", *wanted)


def install_python() -> None:
    install_from_conda_forge(DRIVE / "python", "python=3.11")
    shutil.rmtree(DRIVE / "python" / "lib", ignore_errors=True)  # Linux's layout, which would hide Lib
    # NumPy calls crealf, which Wine's own C library lacks.
    shutil.copyfile(DRIVE / "python" / "ucrtbase.dll", SYSTEM / "ucrtbase.dll")
    prefer_own_copy("ucrtbase")


def prefer_own_copy(library: str) -> None:
    configure("reg", "add", r"HKCU\Software\Wine\DllOverrides", "/v", library, "/d", "native,builtin", "/f")


def add_library(name: str, targets: dict[str, str]) -> None:
    """Each of its functions is passed on to another library's, or to `fail`, which returns 0."""
    lines = [f"LIBRARY {name}.dll", "EXPORTS", *(f"{symbol} = {target}" for symbol, target in targets.items())]
    (HOME / f"{name}.def").write_text("\n".join(lines) + "\n")
    (HOME / "fail.s").write_text(".globl fail\nfail: xor %eax, %eax\nret\n")
    run(f"{_BINUTILS}as", "-o", "fail.o", "fail.s")
    run(f"{_BINUTILS}ld", "-shared", "-e", "0", "-o", SYSTEM / f"{name}.dll", "fail.o", f"{name}.def")


def add_missing_libraries() -> None:
    """What Windows 10 has and Wine 8 lacks: random numbers for `tokenizers`, and colour profiles and ICU for Qt."""
    add_library("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
    profiles = ("OpenColorProfileW", "WcsCreateIccProfile", "GetColorProfileFromHandle", "CloseColorProfile")
    add_library("mscms", dict.fromkeys(profiles, "fail"))
    prefer_own_copy("mscms")
    install_from_conda_forge(HOME / "icu", "--no-deps", "icu")
    [library] = (HOME / "icu" / "Library" / "bin").glob("icuuc[0-9]*.dll")
    version = library.stem.removeprefix("icuuc")
    for file in (library, library.with_stem(f"icudt{version}")):
        shutil.copyfile(file, SYSTEM / file.name)
    listing = subprocess.check_output([f"{_BINUTILS}objdump", "-p", library], text=True)
    symbols = re.findall(rf"\] (u\w+)_{version}$", listing, re.MULTILINE)
    add_library("icuuc", {symbol: f"{library.stem}.{symbol}_{version}" for symbol in symbols})


def copy_fonts() -> None:
    for pattern in _FONTS:
        for file in Path("/usr/share/fonts").rglob(pattern):
            shutil.copyfile(file, DRIVE / "windows" / "Fonts" / file.name)


def copy_tokenizers() -> None:
    """Those that are cached here, as plain files: ordinary Windows allows no links."""
    cache = Path(os.environ.get("HF_HUB_CACHE", Path.home() / ".cache" / "huggingface" / "hub"))
    for file in cache.glob("models--*/**/*"):
        if file.is_file() and file.parent.name != "blobs" and file.stat().st_size < _LARGEST_TOKENIZER_FILE:
            _copy(file, DRIVE / "hub" / file.relative_to(cache))


def copy_inno_setup(folder: Path) -> None:
    if not (folder / "ISCC.exe").is_file():
        sys.exit(f"INNO_SETUP names {folder}, which has no ISCC.exe.")
    if not (DRIVE / "windows" / "syswow64" / "kernel32.dll").exists():
        sys.exit("Inno Setup is a 32-bit program. Install wine32, and delete build/wine.")
    shutil.copytree(folder, DRIVE / "inno", dirs_exist_ok=True)


def fetch_wheels() -> None:
    """Linux's pip fetches them, so that nothing under Wine needs the network."""
    pins = ROOT / "packaging" / "constraints.txt"
    fetched = DRIVE / "wheels" / pins.name
    if fetched.exists() and filecmp.cmp(pins, fetched, shallow=False):
        return
    target = ["--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:", "--no-deps"]
    run(sys.executable, "-m", "pip", "download", "--quiet", *target, "-d", fetched.parent, "-r", pins, "setuptools")
    _copy(pins, fetched)


def copy_project() -> None:
    """The files as they are now, committed or not."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    wanted = {Path(name) for name in names if (ROOT / name).is_file()}
    for name in wanted:
        _copy(ROOT / name, PROJECT / name)
    for folder in {name.parts[0] for name in wanted}:
        for file in (PROJECT / folder).rglob("*"):
            if file.is_file() and file.suffix != ".pyc" and file.relative_to(PROJECT) not in wanted:
                file.unlink()


def _copy(file: Path, target: Path) -> None:
    if not (target.exists() and filecmp.cmp(file, target)):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, target)


def set_up() -> None:
    """The slow parts are done once."""
    if missing := [tool for tool in _TOOLS if not shutil.which(tool)]:
        sys.exit(f"These programs were not found: {', '.join(missing)}.\n\n{__doc__}")
    if not _IS_SET_UP.exists():
        print("Setting Wine up in build/wine. This takes a few minutes, once.", flush=True)
        shutil.rmtree(HOME, ignore_errors=True)
        HOME.mkdir(parents=True)
        configure("wineboot", "--init")
        configure("winecfg", "-v", "win10")
        install_python()
        add_missing_libraries()
        copy_fonts()
        _IS_SET_UP.touch()
    (DRIVE / _TESTS_FOLDER).mkdir(exist_ok=True)
    fetch_wheels()
    copy_tokenizers()
    copy_project()
    if _INNO_SETUP:
        copy_inno_setup(Path(_INNO_SETUP))


def python(*arguments: str, with_screen: bool = True) -> int:
    return wine(r"C:\python\python.exe", *arguments, folder=PROJECT, with_screen=with_screen)


def test(*arguments: str) -> int:
    """The tests draw off screen. The frozen program opens real windows."""
    return python("packaging/dev.py", "test", *arguments, with_screen=False)


def freeze(*arguments: str) -> int:
    """It includes the smoke test."""
    return python("packaging/dev.py", "freeze", *arguments, *([] if _INNO_SETUP else ["--no-installers"]))


def smoke(*arguments: str) -> int:
    return python("packaging/dev.py", "smoke", *arguments)


def install() -> int:
    """The trial wants an account that has never had the program."""
    for folder in (COMMAND, f"Programs/{TITLE}"):
        for left in DRIVE.glob(f"users/*/AppData/Local/{folder}"):
            shutil.rmtree(left)
    return python("packaging/installer_trial.py")


def main(step: str = "", *arguments: str) -> int:
    steps: dict[str, Callable[..., int]] = {each.__name__: each for each in (test, freeze, smoke, install)}
    if step not in ("", "setup", *steps) or sys.platform != "linux":
        sys.exit(__doc__)
    set_up()
    if step == "setup":
        return 0
    if step:
        return steps[step](*arguments)
    tested, frozen = test(), freeze()
    installed = install() if _INNO_SETUP and not frozen else 0
    return tested or frozen or installed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""Installs the .deb in a minimal Debian, and smoke-tests it there, so that a missing dependency shows.

sudo python3 packaging/clean_root.py FOLDER [RELEASE]

The base system is kept in FOLDER for the next run, and each run installs into a copy. It needs debootstrap and Xvfb.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import smoke
from layout import COMMAND, DIST

_HOME = "/home/linguist"
_NOBODY = "65534:65534"


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def install(package: Path, root: Path) -> None:
    shutil.copy(package, root / "tmp")
    apt: list[str | Path] = ["chroot", root, "env", "DEBIAN_FRONTEND=noninteractive", "LC_ALL=C", "apt-get", "-qq"]
    run(*apt, "update")
    run(*apt, "install", "--no-install-recommends", f"/tmp/{package.name}")


def missing_libraries(root: Path) -> set[str]:
    """Also those of plugins that the smoke test never loads, such as Wayland's."""
    folder = f"/usr/lib/{COMMAND}/_internal"
    script = f"find {folder} -type f -name '*.so*' ! -name libqgtk3.so | LD_LIBRARY_PATH={folder} xargs ldd"
    listing = subprocess.run(["chroot", root, "sh", "-c", script], capture_output=True, text=True, check=False).stdout
    return {line.split()[0] for line in listing.splitlines() if "not found" in line}


def try_installed(root: Path) -> int:
    variables = [f"{name}={value}" for name, value in smoke.bare_environment(_HOME).items()]
    command = [
        *("unshare", "--net", "--pid", "--kill-child", f"--mount-proc={root}/proc"),
        *("sh", "-c", '"$@"; exit $?', "sh"),  # as process 1, xvfb-run would never hear that its server is ready
        # Xvfb stays outside, since installing it would bring libraries that the package forgot.
        *("xvfb-run", "--auto-servernum", "--server-args=-ac -screen 0 1600x1000x24"),
        *("chroot", f"--userspec={_NOBODY}", str(root)),
        *("sh", "-c", f'cd {_HOME} && exec env -i DISPLAY="$DISPLAY" "$@"', "sh", *variables, f"/usr/bin/{COMMAND}"),
    ]
    trial = smoke.Trial(command, root / _HOME.lstrip("/"), {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"})
    run("chown", "-R", _NOBODY, trial.home)
    return smoke.run_checks(trial)


def main(folder: str, release: str = "bookworm") -> int:
    packages = sorted(DIST.glob("*.deb"), key=lambda each: each.stat().st_mtime)
    if not packages:
        sys.exit("There is no .deb in dist/. Run: python3 packaging/dev.py freeze")
    if not (base := Path(folder).absolute() / release).exists():
        print(f"Fetching a minimal Debian {release}.", flush=True)
        base.parent.mkdir(parents=True, exist_ok=True)
        run("debootstrap", "--variant=minbase", release, draft := base.with_suffix(".part"))
        draft.rename(base)
    with tempfile.TemporaryDirectory(dir=base.parent) as scratch:
        run("cp", "-a", base, root := Path(scratch, "root"))
        install(packages[-1], root)
        if missing := missing_libraries(root):
            print("FAILED  libraries that are missing:", *sorted(missing))
        return int(bool(try_installed(root) or missing))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)

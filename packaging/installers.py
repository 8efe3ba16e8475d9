"""From the frozen folder to the files that users download. Each function returns those that it made."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import desktop
from layout import COMMAND, DIST, FOLDER, ICONS, ROOT, SUMMARY, SVG_ICON, TITLE, WORK, size_of

# Loaded while running, so that no library's header names them.
_LOADED_LATER = "ca-certificates, libva2, libva-drm2"
_RECOMMENDED = "fonts-noto-core, fonts-noto-cjk"
_OPTIONAL_PLUGIN = "libqgtk3.so"  # Qt does without it where GTK is missing


def make(version: str) -> list[Path]:
    makers = {"linux": (portable_archive, debian_package), "win32": (windows_installer,), "darwin": (disk_image,)}
    return [made for maker in makers[sys.platform] for made in maker(version)]


def portable_archive(version: str) -> list[Path]:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    path = DIST / f"{COMMAND}-{version}-linux-{platform.machine()}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(FOLDER, COMMAND, filter=anonymous)
    return [path]


def debian_package(version: str) -> list[Path]:
    if not shutil.which("dpkg-shlibdeps"):
        print("No .deb is made, since that needs Debian or Ubuntu with dpkg-dev.")
        return []
    tree = _emptied(WORK / "deb") / "debian" / COMMAND
    shutil.copytree(FOLDER, tree / "usr/lib" / COMMAND, symlinks=True)
    for name, content in {
        f"applications/{COMMAND}.desktop": desktop.menu_entry().encode(),
        f"mime/packages/{COMMAND}.xml": desktop.mime_types().encode(),
        f"icons/hicolor/scalable/apps/{COMMAND}.svg": SVG_ICON.read_bytes(),
        f"icons/hicolor/256x256/apps/{COMMAND}.png": ICONS["linux"].read_bytes(),
        f"doc/{COMMAND}/copyright": (WORK / "LICENCES.txt").read_bytes(),
    }.items():
        (path := tree / "usr/share" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    for name in ("usr/bin", "DEBIAN"):
        (tree / name).mkdir()
    (tree / "usr/bin" / COMMAND).symlink_to(f"../lib/{COMMAND}/{COMMAND}")
    architecture = _output("dpkg", "--print-architecture")
    (tree / "DEBIAN/control").write_text(f"""\
Package: {COMMAND}
Version: {version}
Architecture: {architecture}
Maintainer: The {TITLE} maintainers
Installed-Size: {size_of(tree) // 1024}
Depends: {_linked_packages(tree)}, {_LOADED_LATER}
Recommends: {_RECOMMENDED}
Section: science
Priority: optional
Description: {SUMMARY}
 Finds invented and missing text in transcripts, plays and corrects them, and
 exports them to ELAN and Praat. It works with no network.
""")
    _output("chmod", "-R", "u=rwX,go=rX", tree)
    path = DIST / f"{COMMAND}_{version}_{architecture}.deb"
    _output("dpkg-deb", "--root-owner-group", "-Zxz", "-z3", "--build", tree, path)
    return [path]


def _linked_packages(tree: Path) -> str:
    """The packages, with versions, that hold what our libraries link to."""
    files = [each for each in tree.rglob("*") if each.is_file() and not each.is_symlink() and _is_elf(each)]
    tree.with_name("control").touch()  # dpkg-shlibdeps expects to run in a source package
    folders = sorted({f"-l{each.parent}" for each in files})
    needed = [each for each in files if each.name != _OPTIONAL_PLUGIN]
    # FFmpeg asks for libbz2 under a second name, which dpkg does not know. Python's own use of it names the package.
    line = _output(
        "dpkg-shlibdeps", "-O", "--warnings=0", "--ignore-missing-info", *folders, *needed, cwd=tree.parents[1]
    )
    return line.removeprefix("shlibs:Depends=")


def _is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def windows_installer(version: str) -> list[Path]:
    places = [os.environ.get(name, "") for name in ("PROGRAMFILES(X86)", "PROGRAMFILES")]
    places.append(os.environ.get("LOCALAPPDATA", "") + "/Programs")
    found = (each for place in places for each in Path(place).glob("Inno Setup*/ISCC.exe"))
    if not (compiler := shutil.which("iscc") or next(found, None)):
        sys.exit(f"The program is in {FOLDER}. Install Inno Setup 6.3 or later to make its installer.")
    (WORK / "file-types.iss").write_text(desktop.registry_lines())
    path = DIST / f"{COMMAND}-{version}-windows-setup.exe"
    values = {"Version": version, "Folder": FOLDER, "Work": WORK}
    definitions = [f"/D{name}={value}" for name, value in values.items()]
    _output(compiler, "/Q", f"/O{DIST}", f"/F{path.stem}", *definitions, ROOT / "packaging" / f"{COMMAND}.iss")
    return [path]


def disk_image(version: str) -> list[Path]:
    volume = _emptied(WORK / "dmg")
    _output("ditto", FOLDER, volume / FOLDER.name)  # keeps the signatures
    (volume / "Applications").symlink_to("/Applications")
    shutil.copy(WORK / "LICENCES.txt", volume)
    path = DIST / f"{COMMAND}-{version}-macos-{platform.machine()}.dmg"
    _output("hdiutil", "create", "-ov", "-format", "UDZO", "-volname", TITLE, "-srcfolder", volume, path)
    return [path]


def _emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def _output(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()

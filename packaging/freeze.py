"""Builds the frozen program and its installers for this system, in dist/. Run it through dev.py."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

import inspector
import installers
import smoke
from inspector.backend.tokenizer.file_kinds import is_tokenizer_file
from inspector.backend.tokenizer.hub.cache import hub_folder
from inspector.backend.tokenizer.whisper_layouts import LAYOUTS
from layout import COMMAND, DIST, FOLDER, ICONS, PROGRAM, ROOT, STAGED, SVG_ICON, WORK, size_of

MOST_BYTES = 420_000_000
_STYLES = ("Regular", "Bold", "Italic", "BoldItalic")
_FONT_FOLDERS = (
    "/usr/share/fonts", "~/.local/share/fonts",
    "/Library/Fonts", "~/Library/Fonts",
    "C:/Windows/Fonts", "~/AppData/Local/Microsoft/Windows/Fonts",
)  # fmt: skip


def stage_whisper() -> None:
    for layout in LAYOUTS:
        (folder := STAGED / "whisper" / layout.hub_name).mkdir(parents=True)
        for file in hub_folder(layout.hub_name).iterdir():
            if is_tokenizer_file(file.name):
                shutil.copyfile(file, folder / file.name)


def stage_font(given: Path | None) -> None:
    folders = [given] if given else [Path(each).expanduser() for each in _FONT_FOLDERS]
    (STAGED / "fonts").mkdir(parents=True)
    for style in _STYLES:
        if not (file := next((each for folder in folders for each in folder.rglob(f"Charis*-{style}.ttf")), None)):
            sys.exit(f"The font Charis SIL {style} was not found. Install it, or name its folder with --fonts.")
        shutil.copyfile(file, STAGED / "fonts" / file.name)


def draw_icon() -> None:
    side = 1024 if sys.platform == "darwin" else 256
    image = QImage(side, side, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(SVG_ICON)).render(painter)
    if not image.save(str(ICONS[sys.platform])):
        sys.exit(f"Qt cannot write {ICONS[sys.platform]}.")


def freeze() -> None:
    spec = ROOT / "packaging" / f"{COMMAND}.spec"
    options = ["--noconfirm", "--clean", "--log-level=WARN", f"--distpath={DIST}", f"--workpath={WORK / 'analysis'}"]
    # Not from the checkout, whose own `inspector` would hide the installed one.
    if subprocess.run([sys.executable, "-m", "PyInstaller", *options, str(spec)], cwd=WORK, check=False).returncode:
        sys.exit("PyInstaller failed. Its own message is above.")
    if sys.platform != "darwin":  # a file added to an .app breaks its signature
        shutil.copy(WORK / "LICENCES.txt", FOLDER)
    if sys.platform == "linux":
        # Only Python's own: stripping breaks the libraries that wheels have patched.
        own = [*FOLDER.rglob("libpython*"), *FOLDER.rglob("lib-dynload/*.so")]
        subprocess.run(["strip", "--strip-debug", *own], check=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="dev.py freeze", description=__doc__)
    parser.add_argument("--fonts", type=Path, metavar="FOLDER", help="where Charis SIL is, if it is not installed")
    parser.add_argument("--no-installers", action="store_true", help="stop after the smoke test")
    arguments = parser.parse_args()
    shutil.rmtree(STAGED, ignore_errors=True)
    stage_font(arguments.fonts)
    try:
        stage_whisper()
    except inspector.InspectorError as error:
        sys.exit(f"The build needs Whisper's tokenizer files. {error}")
    draw_icon()
    print("Freezing. This takes a few minutes.", flush=True)
    freeze()
    print(f"{FOLDER}: {(size := size_of(FOLDER)) / 1e6:.0f} MB", flush=True)
    if size > MOST_BYTES:
        sys.exit(f"That is over the limit of {MOST_BYTES / 1e6:.0f} MB.")
    if smoke.try_program(PROGRAM):
        return 1
    for made in () if arguments.no_installers else installers.make(inspector.__version__):
        print(f"{made}: {made.stat().st_size / 1e6:.0f} MB")
    return 0


if __name__ == "__main__":
    sys.exit(main())

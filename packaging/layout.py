"""The names and places that the steps of a frozen build share."""

import sys
from pathlib import Path

COMMAND, TITLE = "token-inspector", "Token Inspector"
SUMMARY = "Review speech-recogniser output down to its tokens"

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"
WORK = ROOT / "build" / "freeze"
STAGED = WORK / "resources"  # fetched at build time, and added to the package's own
SVG_ICON = ROOT / "resources" / "icons" / "app.svg"
ICONS = {"linux": WORK / "app.png", "win32": WORK / "app.ico", "darwin": WORK / "app.icns"}

FOLDER = DIST / (f"{TITLE}.app" if sys.platform == "darwin" else COMMAND)
PROGRAM = FOLDER / {"win32": f"{COMMAND}.exe", "darwin": f"Contents/MacOS/{COMMAND}"}.get(sys.platform, COMMAND)


def size_of(folder: Path) -> int:
    return sum(each.lstat().st_size for each in folder.rglob("*") if not each.is_dir())

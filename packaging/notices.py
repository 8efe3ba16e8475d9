"""The licences of all that a frozen build holds. A GPL-only or unknown part stops the build."""

import json
import platform
import re
import sys
import sysconfig
from importlib.metadata import distribution, distributions
from pathlib import Path

from contents import Entry, Table
from inspector.backend.base import licences
from inspector.backend.base.licences import LicenceNotice

# Qt's wheels mix LGPL and GPL-only modules under one licence line. Check a module's own before adding it.
_LGPL_QT = re.compile(
    r"Core|Gui|Widgets|Svg|DBus|Network|Concurrent|OpenGL|Multimedia(Widgets)?|FFmpegStub"
    r"|Quick|Qml(Meta|Models|WorkerScript)?|XcbQpa|WaylandClient|WlShellIntegration"
)
# What Python's own installers put beside it, and its LICENSE covers.
_PYTHON = re.compile(r"(?i)(^|/)(lib)?python[\d.]*(\.|/|$)|^libffi-")


def collect(modules: Table, binaries: Table, data: Table, folder: Path) -> Table:
    """Writes the notices into the folder, and returns the entries that put them into the build."""
    entries = [Entry(*each) for each in (*modules, *binaries, *data) if each[2] != "SYMLINK"]
    parts = {name: part for name, part in licences.parts().items() if _holds(entries, part["files"])}
    packages = _packages_of(entries) - {licences.DISTRIBUTION}
    found = licences.with_own_notice(
        [
            _python(),
            # Its bootloader is in the program. PyInstaller's own metadata says this in a sentence.
            licences.package_notice("pyinstaller")._replace(licence="GPL-2.0-or-later WITH Bootloader-exception"),
            *(licences.part_notice(name, part) for name, part in parts.items()),
            *(_with_contained(name) for name in packages - {"pyinstaller"}),
        ]
    )
    if problems := [*unaccounted(entries, [part["files"] for part in parts.values()]), *unusable(found)]:
        sys.exit("\n".join(["These parts cannot be shipped as they are:", *problems]))
    (folder / licences.COLLECTED_NOTICES.name).write_text(json.dumps(found), "utf-8")
    rule = "=" * 79
    text = "\n\n".join(f"{rule}\n{each.name}: {each.licence}\n{rule}\n\n{each.text}" for each in found)
    (folder / "LICENCES.txt").write_text(text + "\n", "utf-8")
    name = licences.COLLECTED_NOTICES.name
    return [(str(Path("inspector/resources/licences", name)), str(folder / name), "DATA")]


def unaccounted(entries: list[Entry], patterns: list[str]) -> list[str]:
    problems = []
    for entry in (each for each in entries if each.kind in ("BINARY", "EXTENSION")):
        module = re.match(r"(?:lib)?Qt6?([A-Z][A-Za-z0-9]*|3D\w*)", Path(entry.path).name)
        if module and not _LGPL_QT.fullmatch(module[1]):
            problems.append(f"{entry.path} is a Qt module that is not known to be LGPL.")
        is_known = entry.is_from_package or entry.kind == "EXTENSION" or _PYTHON.search(entry.path)
        if not is_known and not any(re.search(pattern, entry.path) for pattern in patterns):
            problems.append(f"{entry.source} is not in resources/licences/parts.toml. Describe it, or leave it out.")
    return problems


def unusable(found: list[LicenceNotice]) -> list[str]:
    return [
        *(f"{each.name} is under {each.licence} alone." for each in found if is_gpl_only(each.licence)),
        *(f"{each.name} has no licence, or no text for it." for each in found if not (each.licence and each.text)),
    ]


def is_gpl_only(licence: str) -> bool:
    choices = licence.split(" OR ")
    return all(re.search(r"(?<!L)GPL|GNU General", each) and " WITH " not in each for each in choices)


def _holds(entries: list[Entry], pattern: str) -> bool:
    return any(re.search(pattern, each.path) for each in entries if each.kind != "PYMODULE")


def _packages_of(entries: list[Entry]) -> set[str]:
    sources = {Path(each.source).resolve() for each in entries if each.source}
    return {
        package.name
        for package in distributions()
        if any(Path(str(file.locate())).resolve() in sources for file in package.files or ())
    }


def _with_contained(name: str) -> LicenceNotice:
    """Packages written in Rust list the libraries compiled into them in a bill of materials."""
    notice = licences.package_notice(name)
    bills = [each for each in distribution(name).files or () if each.name.endswith(".cyclonedx.json")]
    lines = {
        f"{part['name']} {part['version']}: {licence['expression']}"
        for bill in bills
        for part in json.loads(bill.read_binary()).get("components", ())
        for licence in part.get("licenses", ())
        if "expression" in licence
    }
    return notice._replace(text="\n".join([notice.text, "\nIt is built from:", *sorted(lines)])) if lines else notice


def _python() -> LicenceNotice:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    text = "".join(file.read_text("utf-8") for place in places for file in place.glob("LICENSE*.txt"))
    return LicenceNotice(f"Python {platform.python_version()}", "PSF-2.0", text)

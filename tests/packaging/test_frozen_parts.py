"""The rules of a frozen build. The build itself is too slow for here, and runs its own smoke test."""

import importlib
from pathlib import Path

import pytest


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "packaging")
    return importlib.import_module


@pytest.mark.parametrize(
    ("licence", "is_refused"),
    [
        ("GPL-3.0-only", True),
        ("GNU General Public License v2", True),
        ("LGPL-3.0-only OR GPL-3.0-only", False),
        ("GPL-3.0-or-later WITH GCC-exception-3.1", False),
        ("MIT", False),
    ],
)
def test_gpl_only_licences_are_told_from_those_with_a_way_out(script, licence, is_refused):
    assert script("notices").is_gpl_only(licence) is is_refused


def test_a_gpl_only_qt_module_or_an_unlisted_library_stops_the_build(script):
    entry = script("contents").Entry
    found = [entry(name, f"/elsewhere/{name}", "BINARY") for name in ("libQt6Charts.so.6", "libreadline.so.8")]
    problems = " ".join(script("notices").unaccounted(found, ["libQt6"]))
    assert "libQt6Charts.so.6 is a Qt module that is not known to be LGPL" in problems
    assert "libreadline.so.8 is not in" in problems


def test_input_methods_are_kept_and_the_virtual_keyboard_is_not(script):
    folder = "PySide6/Qt/plugins/platforminputcontexts"
    names = ["libcomposeplatforminputcontextplugin.so", "libqtvirtualkeyboardplugin.so"]
    table = [(f"{folder}/{name}", name, "BINARY") for name in names]
    assert script("contents").pruned(table) == table[:1]


def test_the_manual_lists_the_system_packages_that_the_set_up_installs(script):
    dev = script("dev")
    listed = (dev.ROOT / "docs" / "installing.md").read_text("utf-8").split()
    assert [each for each in (*dev.LIBRARIES, *dev.FONTS) if each not in listed] == []

import subprocess
import sys
from pathlib import Path

SETTINGS = Path(__file__).parents[1] / "pyproject.toml"
HANGS = """
from PySide6.QtCore import QCoreApplication

def test_waits_for_ever():
    QCoreApplication([]).exec()
"""


def test_a_test_that_hangs_inside_qt_fails_with_its_stack(tmp_path, pytestconfig):
    assert float(pytestconfig.getini("faulthandler_timeout")) > 0
    (tmp_path / "test_hangs.py").write_text(HANGS)
    options = ["-c", SETTINGS, "--rootdir", tmp_path, "-n", "1", "-o", "faulthandler_timeout=1"]
    ended = subprocess.run(
        [sys.executable, "-m", "pytest", *options, "test_hangs.py"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert ended.returncode == 1
    assert "test_hangs.py::test_waits_for_ever" in ended.stdout
    assert "Timeout" in ended.stderr
    assert 'test_hangs.py", line' in ended.stderr

import pytest

from inspector.backend.base import debug, faults
from inspector.backend.base.worker import Worker


@pytest.mark.parametrize("is_on", [False, True])
def test_the_switch_prints_jobs_and_whole_tracebacks(monkeypatch, capfd, is_on):
    monkeypatch.setenv(debug.SWITCH, "1" if is_on else "0")
    worker = Worker()
    with pytest.raises(faults.UnexpectedError) as raised:
        worker.call(int, ("a private word",), lambda *_: None)
    worker.close()
    printed = capfd.readouterr().err
    for part in ("int started", "int ended after", "Traceback", "a private word"):
        assert (part in printed) == is_on
    assert "a private word" not in raised.value.details


def test_the_switch_shows_the_cause_behind_a_message(monkeypatch, in_process, tmp_path):
    monkeypatch.setenv(debug.SWITCH, "1")
    assert "FileNotFoundError" in in_process("fit", "-t", "any", tmp_path / "missing.txt", status=1).err

import multiprocessing
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from inspector import app, open_transcript
from inspector.viewmodels.common.jobs import Queue
from tests.support import written

LINES = "r 1 0 1 one\nr 1 1 1 two\n"


@pytest.fixture
def corrected(user, tmp_path):
    (folder := tmp_path / "Día 1 日本語").mkdir()
    user.drop(path := written(folder, "mi charla.ctm", LINES))
    user.click_item(1, "one")
    user.qtbot.keyClicks(QApplication.focusWidget(), "u")
    user.qtbot.keyClicks(QApplication.focusWidget(), "no")
    user.press("Return")
    return path


def saved_text(source):
    return open_transcript(source.with_suffix(".review.json")).segments.texts()


def start_long_job(user, queue=Queue.BATCH):
    user.session.jobs.submit(queue, "open", time.sleep, 600, done=print, activity="Opening")
    user.qtbot.wait(200)


def test_when_every_worker_dies_the_window_says_so_and_goes_on(user, corrected):
    start_long_job(user)
    for child in multiprocessing.active_children():
        child.kill()
    user.wait()
    assert any("stopped unexpectedly" in each for each in user.banners())
    user.press("Ctrl+W")
    user.drop(corrected)
    assert user.column(user.window.review.transcript, 1) == ["uno two"]


def test_quitting_in_the_middle_of_a_job_keeps_the_work_and_leaves_no_worker(user, corrected):
    start_long_job(user)
    user.press("Ctrl+Q")
    assert (saved_text(corrected), multiprocessing.active_children()) == (["uno two"], [])


def test_a_job_is_cancelled_or_overtaken_by_another_file(user, corrected, tmp_path):
    start_long_job(user)
    user.qtbot.waitUntil(user.window.status.cancel.isVisible)
    user.click(user.window.status.cancel)
    assert user.column(user.window.review.transcript, 1) == ["uno two"]
    start_long_job(user)
    user.drop(written(tmp_path, "other.txt", "three"))
    assert (user.column(user.window.review.transcript, 1), saved_text(corrected)) == (["three"], ["uno two"])


def test_a_runaway_regular_expression_gives_way_to_the_next_search(user, tmp_path):
    user.drop(written(tmp_path, "a.txt", "a" * 60 + "!"))
    user.press("Ctrl+F")
    box = QApplication.focusWidget()
    user.click(user.window.review.search.box.regex)
    user.qtbot.keyClicks(box, "(a|aa|aaa)+(?=b)\\1")
    user.qtbot.wait(400)
    user.type(box, "!")
    user.qtbot.waitUntil(lambda: user.session.search.size() == 1, timeout=30_000)


def test_when_the_drive_goes_the_work_is_kept_elsewhere(user, corrected):
    user.session.save_status.flush()
    user.qtbot.waitUntil(lambda: user.session.save_status.state.phase == "saved", timeout=30_000)
    journal = corrected.with_suffix(".review.journal")  # it goes once the review file is whole
    user.qtbot.waitUntil(lambda: not journal.exists(), timeout=30_000)
    shutil.rmtree(corrected.parent)
    user.click_item(1, "two")
    user.press("Del", "Ctrl+S")
    user.qtbot.waitUntil(lambda: any("Your corrections are in" in each for each in user.banners()), timeout=30_000)
    user.window.close()
    assert open_transcript(
        user.session.preferences.store.fallback_folder / "mi charla.review.json"
    ).segments.texts() == ["uno"]


@pytest.mark.parametrize("damage", ["bytes", "values"])
def test_damaged_settings_read_as_the_defaults(user, corrected, damage):
    user.press("Alt+=", "Ctrl+Shift+G")
    user.window.close()
    path = user.folder / "settings.ini"
    odd = ["-1", "nan", "1e99", "@ByteArray(\\0\\x7f)", "a, b", "@Invalid()", "@Variant(\\0\\0\\0\\x2\\0)"]
    keys = [line.partition("=")[0] for line in path.read_text("utf-8").splitlines()]
    lines = [f"{key}={odd[at % len(odd)]}" if key and key[0] != "[" else key for at, key in enumerate(keys)]
    path.write_bytes(random.Random(0).randbytes(4000) if damage == "bytes" else "\n".join(lines).encode())
    user.start()
    user.drop(corrected)
    assert user.column(user.window.review.transcript, 1) == ["uno two"]
    assert "error" not in user.session.notices.by_key


def test_an_unexpected_exception_is_logged_and_shown_without_the_users_text(user, corrected, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    app.report_faults(user.session)
    user.window.commands["zoom_all"].triggered.connect(lambda: int(user.session.review.transcript.segments.text(0)))
    user.press("Ctrl+0")
    user.accept_offer("Copy details")
    details = QApplication.clipboard().text()
    assert ("ValueError" in details, "test_faults.py" in details, "uno" in details) == (True, True, False)
    assert details in user.session.preferences.log.read_text("utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_worker_outlives_a_program_that_is_killed(qtbot):
    script = "import time; from inspector.backend.base.worker import Worker as W; w = W()\n"
    script += "import os; print(w.call(os.getpid, (), print), flush=True); w.call(time.sleep, (600,), print)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, env=os.environ) as program:
        status = Path("/proc", program.stdout.readline().decode().strip(), "cmdline")
        assert b"spawn" in status.read_bytes()
        program.kill()
    qtbot.waitUntil(lambda: not (status.exists() and status.read_bytes()), timeout=30_000)

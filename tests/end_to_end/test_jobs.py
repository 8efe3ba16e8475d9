import os
import time

import pytest

from inspector.backend.base import progress
from inspector.viewmodels.common.jobs import Jobs, Queue


@pytest.fixture
def jobs(qtbot):
    made = Jobs()
    yield made
    made.close()


def test_a_newer_request_supersedes_an_older(jobs, qtbot):
    results = []
    for number in range(20):
        jobs.submit(Queue.INTERACTIVE, "same", abs, number, done=results.append)
    qtbot.waitUntil(lambda: jobs.is_idle, timeout=30_000)
    assert results == [19]


def test_writes_all_happen_in_order_even_on_closing(jobs, tmp_path):
    for depth in range(1, 4):
        jobs.submit(Queue.WRITES, "same", os.mkdir, tmp_path.joinpath(*"abc"[:depth]), done=bool)
    jobs.cancel("same")
    jobs.close()
    assert (tmp_path / "a/b/c").is_dir()


def test_work_goes_on_after_a_cancel_a_crash_and_a_fault(jobs, qtbot):
    results = []
    jobs.failed.connect(lambda error: results.append(str(error)))
    jobs.submit(Queue.BATCH, "slow", time.sleep, 600, done=results.append, activity="Sleeping")
    qtbot.wait(300)
    jobs.cancel()
    jobs.submit(Queue.BATCH, "crash", os._exit, 1, done=results.append)
    jobs.submit(Queue.BATCH, "fault", int, "private words", done=results.append)
    jobs.submit(Queue.BATCH, "fine", abs, -1, done=results.append)
    qtbot.waitUntil(lambda: jobs.is_idle, timeout=30_000)
    crash, fault, fine = results
    assert ("stopped unexpectedly" in crash, "(ValueError)" in fault, "private" in fault, fine) == (
        True,
        True,
        False,
        1,
    )


def test_a_flood_of_progress_is_told_in_few_steps(jobs, qtbot):
    def report_often():
        for step in range(500):
            progress.report("Counting", step / 500)

    told = []
    jobs.changed.connect(lambda: told.append(jobs.activity))
    jobs.submit(Queue.LISTING, "count", report_often, done=bool)
    qtbot.waitUntil(lambda: jobs.is_idle, timeout=30_000)
    assert len(told) < 100

"""Worker processes. `end_to_end/test_jobs.py` has what the window does with them."""

import os
from types import SimpleNamespace

import pytest

from inspector import InspectorError
from inspector.backend.base import worker


def test_a_process_that_ends_as_it_starts_fails_the_call_though_its_pipe_stays_open(monkeypatch, request):
    context = worker._CONTEXT

    def pipe():
        ours, theirs = context.Pipe()
        if os.name != "nt":  # Windows makes such a copy itself
            copy = os.dup(theirs.fileno())
            request.addfinalizer(lambda: os.close(copy))
        return ours, theirs

    monkeypatch.setattr(worker, "_CONTEXT", SimpleNamespace(Pipe=pipe, Process=context.Process))
    monkeypatch.setattr(worker, "_serve", slice)  # it takes three arguments, and returns at once
    with pytest.raises(InspectorError, match="stopped unexpectedly"):
        worker.Worker().call(len, (bytes(10_000_000),), print)

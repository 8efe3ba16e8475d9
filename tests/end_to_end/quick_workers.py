"""Worker processes that are forked from one with the backend already imported.

A window starts about five workers, and importing the backend in each took most of a test's time. They are still real
processes, and get their jobs through the same pipes. `test_jobs.py` and the tests that run the program start them as
users' computers do.
"""

import multiprocessing
import os
import pkgutil

import inspector.backend.tasks

PRELOADED = [
    __name__,
    "inspector.backend.corpus.survey",
    "inspector.backend.export.registry",
    *(each.name for each in pkgutil.iter_modules(inspector.backend.tasks.__path__, "inspector.backend.tasks.")),
]


def run_in(environment, target, args):
    os.environ.clear()
    os.environ.update(environment)
    target(*args)


class ForkingContext:
    """As much of a multiprocessing context as `Worker` uses."""

    def __init__(self):
        self._context = multiprocessing.get_context("forkserver")
        self._context.set_forkserver_preload(PRELOADED)
        self.Pipe = self._context.Pipe

    def Process(self, target, args, daemon):  # noqa: N802
        # A test sets its folders in the environment, long after the server has started.
        return self._context.Process(target=run_in, args=(dict(os.environ), target, args), daemon=daemon)

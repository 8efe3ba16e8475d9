"""`python -m inspector`, the `token-inspector` command, and the start of a frozen build."""

import atexit
import gc
import multiprocessing
import os
import sys
from pathlib import Path

from inspector.backend.base.windows import mark_as_running


def main() -> None:
    # A windowed program on Windows has no streams, and libraries write to them all the same.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's threads spin as each process starts, and go unused
    multiprocessing.freeze_support()
    if getattr(sys, "frozen", False):
        mark_as_running()
    # Imports make many objects and no cycles, and the search for cycles is a tenth of a short command's time.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    from inspector.cli import run  # not at the top: every worker process imports this module

    run()


if __name__ == "__main__":
    main()

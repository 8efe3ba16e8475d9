"""The one way to run backend work from the window."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from inspector.backend.base import progress
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.faults import UnexpectedError
from inspector.backend.base.worker import Worker, started_or_new

T = TypeVar("T")


class Queue(Enum):
    """Each has its own process or thread, so that none delays another."""

    INTERACTIVE = auto()  # follows typing
    SEARCH = auto()
    BATCH = auto()
    SPEECH = auto()  # listens to a whole recording
    FINDINGS = auto()
    COMPARING = auto()
    WEIGHING = auto()  # reads logits, and holds the open file's tokenizer
    LISTING = auto()  # looks into folders and caches
    SURVEY = auto()  # has a process for each core
    CORPUS = auto()  # searches and counts a whole corpus
    MENDING = auto()  # may train for minutes
    MODEL = auto()  # short questions to a local model, which stays loaded there
    ALIGNING = auto()  # times a whole recording, and fetches a model
    WRITES = auto()  # in order, and never superseded or cancelled
    DECODING = auto()
    PICTURES = auto()
    PLAYING = auto()
    VIDEO = auto()


# These release the GIL, and a process is slow to start.
_THREADED = (Queue.PICTURES, Queue.PLAYING, Queue.VIDEO, Queue.LISTING)
# Their processes yield to others, and end once idle.
_OCCASIONAL = (Queue.DECODING, Queue.SPEECH, Queue.SURVEY, Queue.MENDING, Queue.ALIGNING)
# These yield too, since typing sets them to work, and with two cores they would hold up the next key.
_FOLLOWING_EDITS = (Queue.SEARCH, Queue.FINDINGS, Queue.CORPUS)
_LINGER_S = 2.0
_PROGRESS_MS = 40


class _InThread(Worker):
    """Runs short jobs on the runner's own thread, where they may share objects but cannot be stopped."""

    def start(self, preparation: str | None = None) -> None:
        """There is no process to start."""

    def call(self, function: Callable[..., Any], args: tuple[Any, ...], listener: progress.Listener) -> Any:
        with progress.listening(listener):
            return function(*args)


def _worker_for(queue: Queue) -> Worker:
    if queue in _THREADED:
        return _InThread()
    return started_or_new() if queue is Queue.BATCH else Worker(gentle=queue in _OCCASIONAL + _FOLLOWING_EDITS)


@dataclass(eq=False)
class _Job:
    key: str
    function: Callable[..., Any]
    args: tuple[Any, ...]
    done: Callable[[Any], object]
    failed: Callable[[InspectorError], object]
    runner: "_Runner"
    wanted: bool = True
    activity: str = ""
    fraction: float | None = None


class _Runner:
    """Feeds one worker from its own thread."""

    def __init__(self, queue: Queue, progressed: Callable[..., None], finished: Callable[..., None]) -> None:
        self.queue = queue
        self.worker = _worker_for(queue)
        self.waiting: list[_Job] = []
        self.wake = threading.Condition()
        self.running: _Job | None = None
        self.started = 0.0
        self.stopping = False
        self._progressed = progressed
        self._finished = finished
        self.thread = threading.Thread(target=self._run, daemon=True)
        self.thread.start()

    def stop(self, job: _Job | None) -> None:
        with self.wake:
            if job and self.running is job and not job.wanted:
                self.worker.kill()

    def _run(self) -> None:
        while True:
            if self.queue in _OCCASIONAL and not self._wait(_LINGER_S):
                self.worker.close()
            with self.wake:
                self._wait(None)
                if not self.waiting:
                    break
                self.running = self.waiting.pop(0)
                self.started = time.monotonic()
            self._call(self.running)
        self.worker.close()

    def _wait(self, seconds: float | None) -> bool:
        with self.wake:
            return bool(self.wake.wait_for(lambda: self.waiting or self.stopping, seconds))

    def _call(self, job: _Job) -> None:
        try:
            self.worker.start()
            result = job.wanted and self.worker.call(job.function, job.args, partial(self._progressed, job))
            error = None
        except Exception as failure:
            result = None
            error = failure if isinstance(failure, InspectorError) else UnexpectedError.of(failure)
        with self.wake:
            self.running = None
        self._finished(job, result, error)


class Jobs(QObject):
    """A newer job supersedes an older one with the same key, whose result is then never delivered."""

    STALE_S = 2.0  # a superseded job that has run this long is stopped, and not waited for

    changed = Signal()
    failed = Signal(object)
    _progressed = Signal(object, str, object)
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._runners: dict[tuple[Queue, int], _Runner] = {}
        self._open: dict[_Job, Queue] = {}
        self._closed = False
        # Reports pile up while the window is busy, and the progress bar would paint at once for each of them.
        self._progress_timer = QTimer(self, singleShot=True, interval=_PROGRESS_MS)
        self._progress_timer.timeout.connect(self.changed)
        self._progressed.connect(self._on_progress, Qt.ConnectionType.QueuedConnection)
        self._finished.connect(self._on_finish, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        return not self._open

    @property
    def activity(self) -> tuple[str, float | None, bool] | None:
        """What to tell the user: the work, how much of it is done, and whether it can be cancelled."""
        told = (
            (job.activity, job.fraction, queue is not Queue.WRITES) for job, queue in self._open.items() if job.activity
        )
        return next(told, None)

    def is_free(self, queue: Queue) -> bool:
        return queue not in self._open.values()

    def is_pending(self, key: str) -> bool:
        return any(job.key == key for job in self._open)

    def progress_of(self, key: str) -> tuple[str, float | None] | None:
        """What the job with this key is doing and how much of it is done, if there is one."""
        return next(((job.activity, job.fraction) for job in self._open if job.key == key), None)

    def submit(
        self,
        queue: Queue,
        key: str,
        function: Callable[..., T],
        *args: Any,
        done: Callable[[T], object],
        failed: Callable[[InspectorError], object] | None = None,
        activity: str = "",
        fraction: float | None = None,
        worker_number: int = 0,
    ) -> None:
        """Jobs of one queue run side by side if their worker numbers differ."""
        if self._closed:  # a timer that was still running would start a worker that nobody ends
            return
        self.cancel(key, at_once=False)
        if (queue, worker_number) not in self._runners:
            self._runners[queue, worker_number] = _Runner(queue, self._progressed.emit, self._finished.emit)
        runner = self._runners[queue, worker_number]
        job = _Job(key, function, args, done, failed or self.failed.emit, runner, True, activity, fraction)
        self._open[job] = queue
        with runner.wake:
            runner.waiting.append(job)
            runner.wake.notify()
        self.changed.emit()

    def cancel(self, key: str | None = None, at_once: bool = True) -> None:
        """Drop the jobs with this key, or all that the user has been told about."""
        for job, queue in list(self._open.items()):
            if queue is not Queue.WRITES and (job.key == key if key else job.activity):
                self._drop(job, at_once)
        self.changed.emit()

    def close(self) -> None:
        """Finish what is being written, and stop the rest."""
        self._closed = True
        for job, queue in list(self._open.items()):
            if queue is not Queue.WRITES:
                self._drop(job, at_once=True)
        for runner in self._runners.values():
            runner.stop(runner.running)
            with runner.wake:
                runner.stopping = True
                runner.wake.notify()
        for runner in self._runners.values():
            runner.thread.join()
        self._runners.clear()

    def _drop(self, job: _Job, at_once: bool) -> None:
        runner = job.runner
        job.wanted = False
        del self._open[job]
        with runner.wake:
            if job in runner.waiting:
                runner.waiting.remove(job)
                return
        # A quick job is left to finish, since a new worker takes longer to start.
        if not at_once and (grace := runner.started + self.STALE_S - time.monotonic()) > 0:
            QTimer.singleShot(round(grace * 1000), self, partial(runner.stop, job))
        else:
            runner.stop(job)

    def _on_progress(self, job: _Job, activity: str, fraction: float | None) -> None:
        job.activity = activity
        job.fraction = fraction
        if not self._progress_timer.isActive():
            self._progress_timer.start()

    def _on_finish(self, job: _Job, result: Any, error: InspectorError | None) -> None:
        if self._open.pop(job, None):
            if error:
                job.failed(error)
            else:
                job.done(result)
            self.changed.emit()

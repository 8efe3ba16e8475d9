"""Runs backend functions in another process, since `json` and `tokenizers` hold the GIL for seconds."""

import gc
import io
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pkgutil import resolve_name
from typing import Any

from inspector.backend.base import debug, progress, windows
from inspector.backend.base.errors import InspectorError
from inspector.backend.base.faults import UnexpectedError
from inspector.backend.base.limits import OUT_OF_MEMORY

_CONTEXT = multiprocessing.get_context("spawn")  # a process with Qt's threads cannot be forked safely
_AHEAD: list["Worker"] = []


class Worker:
    """One process, started on first use and again after it dies. `call` blocks, so it belongs on a thread."""

    def __init__(self, gentle: bool = False) -> None:
        """A gentle one gets the processor only when the window and the sound do not need it."""
        self._gentle = gentle
        self._process: BaseProcess | None = None
        self._connection: Any = None
        self._killed = False
        self._has_greeted = False

    def start(self, preparation: str | None = None) -> None:
        """Start the process unless it is running. `preparation`, as `module:function`, runs before any call."""
        if self._process is None or self._killed or not self._process.is_alive():
            self.close()
            self._connection, theirs = _CONTEXT.Pipe()
            process = _CONTEXT.Process(target=_serve, args=(theirs, self._gentle, preparation), daemon=True)
            process.start()
            theirs.close()
            self._process = process
            self._killed = False
            self._has_greeted = False

    def call(self, function: Callable[..., Any], args: tuple[Any, ...], listener: progress.Listener) -> Any:
        """The result of `function(*args)` in the process. Its errors are raised here, as `InspectorError`."""
        self.start()
        try:
            self._await_greeting()
            _send(self._connection, (function, args))
            while (reply := _receive(self._connection))[0] == "progress":
                listener(*reply[1])
        except (EOFError, OSError):
            self.close()
            raise InspectorError(
                "The background work stopped unexpectedly, perhaps on a damaged file or for lack of memory. Try again."
            ) from None
        if reply[0] == "failed":
            raise reply[1]
        return reply[1]

    def _await_greeting(self) -> None:
        """On Windows, a process that ends before it has taken over its end of the pipe leaves that open for ever."""
        if self._process and not self._has_greeted:
            wait([self._connection, self._process.sentinel])
            if not self._connection.poll():
                raise EOFError
            self._has_greeted = self._connection.recv()

    def kill(self) -> None:
        """May be called from any thread. The call in progress then fails."""
        if process := self._process:
            self._killed = True
            process.kill()

    def close(self) -> None:
        """End the process and wait for it. A later call starts another."""
        if process := self._process:
            self._process = None
            process.kill()
            process.join()
            self._connection.close()


def start_ahead(preparation: str) -> None:
    """Lets the worker that opens files get ready on another core while Qt is still being imported."""
    worker = Worker()
    _AHEAD.append(worker)
    worker.start(preparation)


def started_or_new() -> Worker:
    """The worker that `start_ahead` started, or else a new one."""
    return _AHEAD.pop() if _AHEAD else Worker()


def _send(connection: Connection, message: Any) -> None:
    """Arrays travel apart from the pickle, so that neither side copies a whole transcript while holding the GIL."""
    buffers: list[pickle.PickleBuffer] = []
    body = io.BytesIO()
    pickle.dump(message, body, protocol=5, buffer_callback=buffers.append)
    connection.send(len(buffers))
    for part in (body.getbuffer(), *(buffer.raw() for buffer in buffers)):
        connection.send_bytes(part)


def _receive(connection: Connection) -> Any:
    """Only this program's own processes write to the pipe; nothing from a file is ever unpickled."""
    body, *buffers = (connection.recv_bytes() for _ in range(connection.recv() + 1))
    return pickle.loads(body, buffers=buffers)


def _serve(connection: Connection, gentle: bool, preparation: str | None) -> None:
    if gentle and hasattr(os, "nice"):
        os.nice(10)
    elif gentle:
        windows.give_way()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.set_threshold(20_000)  # as for a command: imports and readers make many objects and few cycles
    with suppress(OSError):  # the window may have closed already
        connection.send(True)
    if preparation:
        with suppress(Exception):  # the call that needs the same thing will fail too, and tell the user
            resolve_name(preparation)()
    with suppress(EOFError, OSError), progress.listening(lambda *state: _send(connection, ("progress", state))):
        while True:
            _send(connection, _run(*_receive(connection)))


def _run(function: Callable[..., Any], args: tuple[Any, ...]) -> tuple[str, Any]:
    try:
        with debug.job(function):
            result = function(*args)
        return "done", pickle.PickleBuffer(result) if type(result) is bytes else result  # arrives as bytes, uncopied
    except InspectorError as error:
        debug.trace(error)
        return "failed", error
    except MemoryError:
        return "failed", InspectorError(OUT_OF_MEMORY)
    except Exception as error:
        return "failed", UnexpectedError.of(error)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)

"""Whether PulseAudio is still there.

Once the server has died, Qt goes on listing its devices, and opening one aborts the whole program (seen in 6.12). It
gives no sign of this, so we keep a connection of our own, which breaks when Qt's does.
"""

import ctypes
import functools
import sys
import time
from contextlib import suppress
from ctypes import c_char_p, c_int, c_void_p

_READY = 4
_NO_AUTOSPAWN = 1
_CONNECT_TIMEOUT_S = 0.5
_QT_RECONNECTS_S = 4  # it tries every 3 s
_FUNCTIONS = {
    "pa_mainloop_new": (c_void_p,),
    "pa_mainloop_get_api": (c_void_p, c_void_p),
    "pa_mainloop_iterate": (c_int, c_void_p, c_int, c_void_p),
    "pa_context_new": (c_void_p, c_void_p, c_char_p),
    "pa_context_connect": (c_int, c_void_p, c_char_p, c_int, c_void_p),
    "pa_context_get_state": (c_int, c_void_p),
    "pa_context_disconnect": (None, c_void_p),
    "pa_context_unref": (None, c_void_p),
}


class SoundServer:
    """One for the process, as Qt has one connection."""

    def __init__(self) -> None:
        self._pulse: ctypes.CDLL | None = None
        self._context: int | None = None
        self._is_lost = False
        self._safe_from = 0.0
        if sys.platform == "linux":
            with suppress(OSError):
                self._pulse = ctypes.CDLL("libpulse.so.0")
        if self._pulse:
            for name, (result, *arguments) in _FUNCTIONS.items():
                function = getattr(self._pulse, name)
                function.restype = result
                function.argtypes = arguments
            self._loop = self._pulse.pa_mainloop_new()

    def is_safe(self) -> bool:
        """True also where there never was such a server."""
        if not (pulse := self._pulse):
            return True
        if self._context and self._state(pulse) != _READY:
            self._drop(pulse)
            self._is_lost = True
        if not self._context and self._connect(pulse) and self._is_lost:
            self._is_lost = False
            self._safe_from = time.monotonic() + _QT_RECONNECTS_S
        return not self._is_lost and time.monotonic() >= self._safe_from

    def _connect(self, pulse: ctypes.CDLL) -> bool:
        self._context = pulse.pa_context_new(pulse.pa_mainloop_get_api(self._loop), b"Token Inspector")
        deadline = time.monotonic() + _CONNECT_TIMEOUT_S
        if self._context and pulse.pa_context_connect(self._context, None, _NO_AUTOSPAWN, None) >= 0:
            while (state := self._state(pulse)) < _READY and time.monotonic() < deadline:
                time.sleep(0.001)
            if state == _READY:
                return True
        self._drop(pulse)
        return False

    def _state(self, pulse: ctypes.CDLL) -> int:
        while pulse.pa_mainloop_iterate(self._loop, 0, None) > 0:
            pass
        return int(pulse.pa_context_get_state(self._context))

    def _drop(self, pulse: ctypes.CDLL) -> None:
        if self._context:
            pulse.pa_context_disconnect(self._context)
            pulse.pa_context_unref(self._context)
            self._context = None


@functools.cache
def sound_server() -> SoundServer:
    return SoundServer()

"""How long a download may keep the user waiting.

huggingface_hub is made for unattended jobs: it sleeps out a rate limit five times, retries a silent server for six
minutes, and reports progress every 10 MB. It has no setting for these, so its HTTP client is given hooks for a while.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import httpx2
from huggingface_hub import constants, get_session

from inspector.backend.base import progress
from inspector.backend.base.limits import MAX_TOKENIZER_BYTES

TIMEOUT_S = 8  # of silence; a slow download that keeps moving may take as long as it needs
_TRIES = {"GET": 3, "HEAD": 1}


class GaveUpError(Exception):
    """A request was abandoned. It is of no class that the library would retry, and its message is a clause."""


@contextmanager
def limited_waiting(activity: str, most_bytes: int = 0) -> Iterator[None]:
    """Within this, the library's requests give up early with `GaveUpError`, and report progress as `activity`.

    An answer may be as large as a tokenizer's file, or `most_bytes` if that is more.
    """
    tries = Counter[tuple[str, str]]()

    def before(request: httpx2.Request) -> None:
        key = (request.method, str(request.url))
        tries[key] += 1
        if tries[key] > _TRIES.get(request.method, 1):
            raise GaveUpError("the connection to Hugging Face broke off")
        request.extensions["timeout"] = httpx2.Timeout(TIMEOUT_S).as_dict()

    def after(response: httpx2.Response) -> None:
        if response.status_code == 429:
            raise GaveUpError("Hugging Face has had too many requests from this network (error 429)")
        if response.status_code == 408 or response.is_server_error:
            raise GaveUpError(f"Hugging Face answered with error {response.status_code}")
        response.stream = _ReportingStream(response, activity, max(most_bytes, MAX_TOKENIZER_BYTES))

    hooks = get_session().event_hooks
    without_xet = constants.HF_HUB_DISABLE_XET
    hooks["request"].append(before)
    hooks["response"].append(after)
    constants.HF_HUB_DISABLE_XET = True  # Xet has a client of its own, which the hooks do not reach
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_XET = without_xet
        hooks["request"].remove(before)
        hooks["response"].remove(after)


class _ReportingStream(httpx2.SyncByteStream):
    """The body of a response, which reports its progress and stops at the size limit."""

    def __init__(self, response: httpx2.Response, activity: str, most_bytes: int) -> None:
        self._stream = cast(httpx2.SyncByteStream, response.stream)
        self._activity = activity
        self._most_bytes = most_bytes
        length = response.headers.get("Content-Length", "")
        self._total = int(length) if length.isdecimal() else 0

    def __iter__(self) -> Iterator[bytes]:
        done = 0
        try:
            for block in self._stream:
                done += len(block)
                if done > self._most_bytes:
                    raise GaveUpError(f"its download is larger than the limit of {self._most_bytes >> 20} MB")
                progress.report(self._activity, done / self._total if self._total else None)
                yield block
        except httpx2.TimeoutException:
            raise GaveUpError(f"its download stood still for {TIMEOUT_S} seconds") from None

    def close(self) -> None:
        self._stream.close()

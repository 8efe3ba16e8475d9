"""A file that is being opened, in the forms that readers look at."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from inspector.backend.base.errors import EncodingNeededError, InspectorError
from inspector.backend.base.files import decode_text, read_bytes
from inspector.backend.base.limits import check_count
from inspector.backend.ctc.stored_arrays import NPY, Array, array_from, arrays_in, starts_as_arrays
from inspector.backend.formats.exchange import binary_textgrid
from inspector.backend.formats.json_tree import Json
from inspector.backend.tokenizer.base import Tokenizer

_START_BYTES = 32_768
_STARTS_AS_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{"]|\[\s*-?\d+\s*[,\]])')
_XML_ENCODING = re.compile(rb"""<\?xml[^>]*encoding=["'](?!(?i:utf))([\w-]+)""")
_UNDECODED = re.compile("[\udc80-\udcff]")
_BINARY = {
    "a recording": re.compile(rb"RIFF|fLaC|OggS|ID3|\xff[\xfb\xf3\xf2]|.{4}ftyp|\x1a\x45\xdf\xa3|FORM", re.DOTALL),
    "a picture": re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8"),
    "a PDF document": re.compile(rb"%PDF-"),
    "an archive or an Office document": re.compile(rb"PK\x03\x04|\x1f\x8b|\xd0\xcf\x11\xe0"),
    "a Python pickle, which is never opened because it can run code": re.compile(rb"\x80[\x02-\x05]"),
    "a Praat object other than a TextGrid": re.compile(rb"ooBinaryFile"),
}


def _start_of(path: Path) -> bytes:
    """Nothing, if it cannot be read. A pipe is not opened, as that would wait."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_START_BYTES)
    return b""


class SourceFile:
    """A file's text or arrays, with all else that the user has said of how to read it."""

    def __init__(
        self,
        path: Path,
        encoding: str | None = None,
        tokenizer: Tokenizer | None = None,
        tier: str | Sequence[str] | None = None,
        only_start: bool = False,
        recording_seconds: Callable[[], float | None] = lambda: None,
    ) -> None:
        self.path = path
        self.name = path.name
        self.suffix = path.suffix.lower()
        self.tokenizer = tokenizer
        self._encoding = encoding
        self.speech_tiers = (tier,) if isinstance(tier, str) else tuple(tier or ())
        self.recording_seconds = recording_seconds  # the length of the one beside it, for a file that counts frames
        self.arrays: dict[str, Array] = {}  # those of an `.npy` or `.npz` file, which is not read whole
        self.text = ""
        start = _start_of(path)
        if starts_as_arrays(start):
            self.arrays = arrays_in(path)
        elif (data := start if only_start else read_bytes(path)).startswith(NPY):
            self.arrays = array_from(data, path)
        elif data.startswith(binary_textgrid.START):
            self.text = binary_textgrid.as_text(data, self.name)
        else:
            self.text = self._decode(data)

    def _decode(self, data: bytes) -> str:
        for kind, signature in _BINARY.items():
            if signature.match(data) and (b"\0" in data[:4096] or not data[:4096].isascii()):
                raise InspectorError(f"{self.name} is not a transcript: it looks like {kind}.")
        if not self._encoding and (declared := _XML_ENCODING.match(data)):
            self._encoding = declared[1].decode()
        # Undecodable bytes are kept for now, since whisper.cpp writes half characters on purpose.
        text = decode_text(data, self.name, self._encoding, "surrogateescape")
        if re.match(r"(?s)(\0[^\0]){4}|([^\0]\0){4}", text):
            raise EncodingNeededError(
                f"{self.name} has a zero byte beside each letter, as UTF-16 without a byte-order mark does. "
                "Name its encoding: utf-16le or utf-16be."
            )
        if "\0" in text[:4096]:
            raise InspectorError(f"{self.name} is not a transcript: it holds binary data, not text.")
        return text

    @cached_property
    def has_undecoded_bytes(self) -> bool:
        return not self.text.isascii() and bool(_UNDECODED.search(self.text))

    def require_valid_text(self) -> None:
        if self.has_undecoded_bytes:
            decode_text(read_bytes(self.path), self.name, self._encoding)

    @cached_property
    def json(self) -> Json:
        """Null if the file is not JSON."""
        if _STARTS_AS_JSON.match(self.text) or (
            self.suffix in (".json", ".jsonl") and self.text.lstrip()[:1] in ("{", "[")
        ):
            try:
                return Json.parse(self.text, self.name)
            except InspectorError:
                # A text may start with "[1]", and numpy prints a list without commas.
                if self.suffix in (".json", ".jsonl") or re.match(r"[\s\[]*\{", self.text):
                    raise
        return Json(None, self.name)

    def line_error(self, number: int, problem: str) -> InspectorError:
        return InspectorError(f"{self.name}, line {number + 1}: {problem}")

    @cached_property
    def head(self) -> str:
        """Enough to recognise a format by."""
        return self.text[:200_000].replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def lines(self) -> list[str]:
        """Cut only at line ends: `str.splitlines` also cuts at characters that a label may hold."""
        check_count(max(map(self.text.count, "\r\n")), "lines", self.name)
        return re.split(r"(?:\r\n|\r|\n)\ufeff?", self.text)  # files that were joined each keep their byte-order mark

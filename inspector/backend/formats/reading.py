"""Opening a transcript: recognise the file by its content, read it, and build the tiers."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from inspector.backend import progress
from inspector.backend.errors import InspectorError
from inspector.backend.files import PathLike
from inspector.backend.formats import whisper_cpp, whisper_json
from inspector.backend.formats.source import Source
from inspector.backend.tokenizer.base import Tokenizer
from inspector.backend.tokenizer.loading import load_tokenizer
from inspector.backend.transcript.builder import build
from inspector.backend.transcript.draft import Draft
from inspector.backend.transcript.model import Transcript
from inspector.backend.wording import listed, shortened


class Reader(NamedTuple):
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Draft]
    keeps_bytes: bool = False  # its writer leaves half characters in the file


# The first that recognises a file reads it.
READERS = (
    Reader(whisper_cpp.recognises, whisper_cpp.read, keeps_bytes=True),
    Reader(whisper_json.recognises, whisper_json.read),
)
WHAT_WE_READ = "the JSON of openai-whisper and whisper.cpp"


def open_transcript(
    path: PathLike, tokenizer: Tokenizer | PathLike | None = None, encoding: str | None = None
) -> Transcript:
    """Read a file. A Whisper dump finds its own tokenizer; text is UTF-8 unless marked or named otherwise."""
    path = Path(path)
    progress.report(f"Reading {path.name}")
    if tokenizer is not None and not isinstance(tokenizer, Tokenizer):
        tokenizer = load_tokenizer(tokenizer)
    draft = _read(Source(path, encoding, tokenizer))
    progress.report(f"Matching the words and tokens of {path.name}")
    return build(draft, path)


def _read(source: Source) -> Draft:
    reader = next((reader for reader in READERS if reader.recognises(source)), None)
    if not (reader and reader.keeps_bytes):
        source.require_valid_text()
    if reader is None:
        raise InspectorError(
            f"{source.name} is not a transcript that can be read: {_looks(source)}. We read {WHAT_WE_READ}."
        )
    return reader.read(source)


def _looks(source: Source) -> str:
    if keys := source.json.keys() or source.json[0].keys():
        return f"it is JSON with the fields {listed(map(shortened, keys))}"
    if source.json.is_list:
        return "it is a JSON list of another kind"
    return (
        f"it is text that starts “{shortened(source.text.split(maxsplit=1)[0])}”"
        if source.text.strip()
        else "it is empty"
    )

"""The table of readers, and recognising a file by its content."""

import re
from typing import Protocol

from inspector.backend.base.errors import InspectorError
from inspector.backend.formats.cloud import amazon, assemblyai, azure, deepgram, google, rev, speechmatics
from inspector.backend.formats.engines import (
    ctc_offsets,
    id_dump,
    nemo,
    pipeline,
    pocketsphinx,
    sherpa,
    vosk,
    whisper_cpp,
    whisper_cpp_text,
    whisper_json,
)
from inspector.backend.formats.exchange import eaf, nist, own_json, plain_text, subtitles, tables, textgrid
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import listed, shortened
from inspector.backend.transcript.build.draft import Draft


class FormatReader(Protocol):
    def recognises(self, source: SourceFile) -> bool: ...
    def read(self, source: SourceFile) -> Draft: ...


# The first that recognises a file reads it, so the particular come before the general.
READERS: tuple[FormatReader, ...] = (
    textgrid,
    eaf,
    sherpa,
    own_json,
    nemo,
    whisper_cpp,
    vosk,
    rev,
    amazon,
    deepgram,
    google,
    speechmatics,
    azure,
    assemblyai,
    ctc_offsets,
    pocketsphinx,
    pipeline,
    id_dump,
    whisper_json,
    tables,
    subtitles,
    whisper_cpp_text,
    nist,
    plain_text,
)
WHAT_WE_READ = (
    "the output of Whisper and its relatives, wav2vec2, NeMo, sherpa-onnx, Vosk, pocketsphinx and seven cloud "
    "services, "
    "token ids, TextGrid, EAF, subtitles, CTM, STM, TRN, CSV and .txt"
)
# whisper.cpp cuts characters in two. Its subtitles and tables mend when joined; its JSON may keep a lone byte.
_MAY_CUT_CHARACTERS: tuple[FormatReader, ...] = (subtitles, tables, whisper_cpp_text)
_BROKEN = re.compile("[\ufffd\udc80-\udcff]")


def read_draft(source: SourceFile) -> Draft:
    try:
        reader = next((reader for reader in READERS if reader.recognises(source)), None)
    except InspectorError:
        source.require_valid_text()  # the wrong encoding is the likelier cause
        raise
    if reader and reader in _MAY_CUT_CHARACTERS and source.has_undecoded_bytes:
        draft = reader.read(source)
        texts = filter(None, [*draft.texts, *draft.warnings, draft.language])
        if not any(map(_BROKEN.search, texts)) and not any("?" in name for name in draft.speakers):
            return draft
    if reader is not whisper_cpp:
        source.require_valid_text()
    if reader is None:
        raise InspectorError(
            f"{source.name} is not a transcript that can be read: {_looks(source)}. We read {WHAT_WE_READ}."
        )
    return reader.read(source)


def _looks(source: SourceFile) -> str:
    if source.json.has("model", "added_tokens"):
        return "it is a tokenizer"
    if keys := source.json.keys() or source.json[0].keys():
        return f"it is JSON with the fields {listed(shortened(key.encode(errors='replace').decode()) for key in keys)}"
    if source.json.is_list:
        return "it is a JSON list of another kind"
    if element := re.match(r"(?s)\s*(?:<[?!][^>]*>\s*)*<([\w:.-]+)", source.head):
        return f"it is XML or HTML that starts with <{shortened(element[1])}>"
    first = next((line.strip() for line in source.head.split("\n") if line.strip()), None)
    if first and source.suffix in (".csv", ".tsv"):
        return f"it is a table with no header that names start, end and text; its first line is “{shortened(first)}”"
    return f"it is text that starts “{shortened(first)}”" if first else "it is empty"

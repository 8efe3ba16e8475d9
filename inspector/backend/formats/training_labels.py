"""The labels in a manifest of training data: NeMo's, Hugging Face's, Common Voice's, Kaldi's or LJSpeech's.

Opened as a transcript, a manifest gives its hypothesis. A model is trained on its reference, which is read here.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.media_files import SUFFIXES
from inspector.backend.formats.delimited import DELIMITERS, all_rows, first_rows
from inspector.backend.formats.engines import nemo
from inspector.backend.formats.exchange import tables
from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile

# The likeliest first.
_TEXT_KEYS = ("text", "transcription", "sentence", "transcript", "raw_transcription", "normalized_text", "wrd")
_AUDIO_KEYS = {"file_name", "path", "audio", "file", "filename", "wav", "wav_filename", "audio_path", "audio_filepath"}
_RECORDING = rf"(?i:{'|'.join(map(re.escape, SUFFIXES))})"
_NAMES_RECORDING = re.compile(rf"\w{_RECORDING}\b")
# LJSpeech's `id|text|normalised text`, or a recording and its text with a tab between.
_BARE_LINE = re.compile(rf"(?:[\w./-]*(?:\d|{_RECORDING})\|([^|]*)(?:\|[^|]*)?|[^\t]*{_RECORDING}\t([^\t]*))")
_KALDI_LINE = re.compile(r"\s*(\S*\d\S*)(?:\s+(.*))?")


class Labels(NamedTuple):
    """What a manifest says was spoken."""

    read_as: str
    texts: list[tuple[str, str]]  # each with its place, such as "line 3"
    recordings: Sequence[str] = ()  # of each text, as the manifest names them, if it does


def read_labels(source: SourceFile) -> Labels | None:
    """None if the file is not a manifest."""
    if not source.json.is_null:
        return _from_json(source)
    return _from_table(source) or _from_kaldi(source) or _from_bare_rows(source)


def refuse_list_of_recordings(source: SourceFile) -> None:
    """As plain text, a manifest that we cannot read would have its file names scored as words."""
    lines = [line for line in source.head.split("\n", 50)[:50] if line.strip()]
    if 2 * sum(bool(_NAMES_RECORDING.search(line)) for line in lines) >= max(len(lines), 1):
        raise InspectorError(
            f"{source.name} lists recordings, but does not show which column holds their text. Give it a first row "
            "in which that column is called “text” and the recordings' is called “file_name”."
        )


def _text_key(keys: Iterable[str]) -> str | None:
    present = set(keys)
    return next((key for key in _TEXT_KEYS if key in present), None)


def _from_json(source: SourceFile) -> Labels | None:
    rows = source.json.as_list()
    keys = rows[0].keys()
    key = _text_key(keys)
    is_timed = any(each in keys for each in ("segments", "words", "chunks", "tokens"))
    names_audio = bool(_AUDIO_KEYS.intersection(keys)) and not is_timed
    has_only_texts = source.json.is_list and keys == [key]
    if not key or rows[0][key].is_list or not (names_audio or has_only_texts or nemo.recognises(source)):
        return None
    texts = [(f"entry {number}", row[key].read(str | None) or "") for number, row in enumerate(rows, 1)]
    # A manifest that was only made to be transcribed has nothing under `text`.
    if not any(text.strip() for _, text in texts):
        return None
    audio = next((each for each in keys if each in _AUDIO_KEYS), None)
    return Labels(f"manifest, field {key}", texts, [_recording(row[audio]) for row in rows] if audio else ())


def _recording(value: Json) -> str:
    """A path, or an object that holds one, as Hugging Face saves its audio column."""
    with suppress(InspectorError):
        return (value["path"] if value.has("path") else value).read(str | None) or ""
    return ""


def _from_table(source: SourceFile) -> Labels | None:
    if tables.recognises(source):
        return None
    for delimiter in DELIMITERS:
        # Excel may put `sep=;` above the header.
        header = next((row for row in first_rows(source, delimiter) if not row.cell(0).startswith("sep=")), None)
        titles = [cell.lower() for cell in header.cells] if header else []
        key = _text_key(titles)
        if (
            header
            and key
            and len(titles) > 1
            and (_AUDIO_KEYS.intersection(titles) or source.suffix in (".csv", ".tsv"))
        ):
            column = titles.index(key)
            rows = [row for row in all_rows(source, delimiter) if row.line > header.line]
            texts = [(f"line {row.line + 1}", row.cell(column)) for row in rows]
            audio = next((at for at, title in enumerate(titles) if title in _AUDIO_KEYS), None)
            return Labels(f"manifest, column {key}", texts, () if audio is None else [row.cell(audio) for row in rows])
    return None


def _from_kaldi(source: SourceFile) -> Labels | None:
    """Kaldi's `text` and LibriSpeech's `.trans.txt` start each line with an id of its own."""
    if source.name != "text" and not source.name.lower().endswith(".trans.txt"):
        return None
    matches = [_KALDI_LINE.fullmatch(line) for line in source.lines if line.strip()]
    texts = {match[1]: match[2] or "" for match in matches if match}
    if not texts or len(texts) != len(matches):
        return None
    # An id holds for all the subsets of a recipe, which are folders side by side.
    return Labels("Kaldi text, without its ids", list(texts.items()), [f"../{id}" for id in texts])


def _from_bare_rows(source: SourceFile) -> Labels | None:
    texts = []
    recordings = []
    for number, line in enumerate(source.lines, 1):
        if match := _BARE_LINE.fullmatch(line):
            texts.append((f"line {number}", match[1] or match[2] or ""))
            recordings.append(line.partition("\t" if match[1] is None else "|")[0])
        elif line.strip():
            return None
    has_speech = any(letter.isalpha() for _, text in texts for letter in text)
    return Labels("manifest, second column", texts, recordings) if has_speech else None

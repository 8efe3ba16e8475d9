"""The lists of clips that Hugging Face's audio folder and NeMo read. Texts are written just as they are."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

import msgspec

from inspector.backend.corpus.dataset.model import Clip
from inspector.backend.corpus.dataset.splitting import Splits
from inspector.backend.text.wording import listed

Row = dict[str, str | float]
_NO_SPEAKER = "unknown"
# Hugging Face reads a CSV with pandas, to which these are missing values, whether they are quoted or not.
_MISSING = re.compile(r"N/A|n/a|NA|#N/A|#N/A N/A|#NA|<NA>|NULL|null|-?NaN|-?nan|None|-?1\.#(?:IND|QNAN)")
# It takes a column that has nothing but these for numbers or truth values.
_VALUE = re.compile(r"(?ai)[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|infinity)|true|false")


def manifests(splits: Splits, metadata: str) -> Iterator[tuple[str, bytes]]:
    """Each file's path in the dataset, and its content."""
    has_speakers = any(clip.speaker for clips in splits.values() for clip in clips)
    for name, clips in splits.items():
        rows = [_metadata_row(clip, has_speakers) for clip in clips]
        yield f"{name}/metadata.{metadata}", _as_csv(rows) if metadata == "csv" else _as_lines(rows)
        yield f"nemo_{name}.jsonl", _as_lines(_nemo_row(clip, name, has_speakers) for clip in clips)


def misread_as_csv(splits: Splits) -> list[str]:
    """A sentence, if Hugging Face would take some of the texts in a CSV for something else."""
    misread: list[str] = []
    for clips in splits.values():
        texts = [clip.text for clip in clips]
        misread += texts if all(map(_VALUE.fullmatch, texts)) else filter(_MISSING.fullmatch, texts)
    if not misread:
        return []
    texts_listed = listed(f"“{text}”" for text in dict.fromkeys(misread))
    return [f"In a CSV, Hugging Face does not read {texts_listed} as text. Write the metadata as JSON lines instead."]


def _metadata_row(clip: Clip, has_speakers: bool) -> Row:
    row: Row = {"file_name": clip.file_name, "transcription": clip.text, "duration": round(clip.seconds, 3)}
    if has_speakers:
        row["speaker"] = _speaker(clip)
    return row | {"recording": clip.recording, "recording_start": round(clip.start, 3)}


def _nemo_row(clip: Clip, split: str, has_speakers: bool) -> Row:
    row: Row = {"audio_filepath": f"{split}/{clip.file_name}", "duration": round(clip.seconds, 3), "text": clip.text}
    if has_speakers:
        row["speaker"] = _speaker(clip)
    return row


def _speaker(clip: Clip) -> str:
    """Always something that reads as text, since splits whose columns differ in type cannot be loaded together."""
    name = (clip.speaker or "").strip() or _NO_SPEAKER
    return f"speaker {name}" if _VALUE.fullmatch(name) or _MISSING.fullmatch(name) else name


def _as_csv(rows: list[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def _as_lines(rows: Iterable[Row]) -> bytes:
    return b"".join(msgspec.json.encode(row) + b"\n" for row in rows)

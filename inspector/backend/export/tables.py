"""CSV, TSV and JSON. These can hold any time, so nothing is repaired."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from inspector.backend.base.errors import InspectorError
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.review_tiers import additions
from inspector.backend.export.safe_text import NOT_IN_PRAAT, pictured
from inspector.backend.formats.exchange.table_layout import NOTES_PREFIX
from inspector.backend.text.spreadsheets import table_text
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tier_names import STATUS

_TIMED = ("start_s", "end_s", "timing", "confidence")
_COLUMNS = {"segment": ("text",), "word": ("word",), "token": ("word", "word_number", "id", "piece", "bytes", "kind")}
Row = tuple[Any, ...]
Item = dict[str, Any]  # as in `Transcript.to_dict`


def write_json(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> bytes:
    """What `show --json` prints."""
    return msgspec.json.encode(transcript.to_dict()) + b"\n"


def write_csv(
    transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str], delimiter: str = ","
) -> bytes:
    """A table with a row for each segment, word or token."""
    if options.level == "token" and len(transcript.words) and not len(transcript.tokens):
        raise InspectorError(f"{transcript.path.name} has no tokens to list. Give it a tokenizer, or list its words.")
    if options.level == "token" and not transcript.has_own_tokens:
        repairs.append(f"The tokens show how {transcript.tokenizer} would cut the text. They are not the recogniser's.")
    header: tuple[str, ...] = ("segment", "recording", "speaker", *_TIMED, *_COLUMNS[options.level])
    data = transcript.to_dict()
    rows = _ROWS[options.level](data)
    if options.level == "word" and "model" in data:
        header = (*header, "model_probability")
        rows = ((*row, word.get("model_probability")) for row, word in zip(rows, data["words"], strict=True))
    if columns := _added_columns(transcript, options, repairs):
        header = (*header, *columns)
        rows = _with_columns(rows, list(columns.values()))
    text = table_text(header, rows, delimiter)
    return pictured(text, NOT_IN_PRAAT, repairs).encode("utf-8-sig")  # without the mark, Excel garbles IPA


def write_tsv(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> bytes:
    """The same table as `write_csv` gives, with tabs."""
    return write_csv(transcript, path, options, repairs, "\t")


def _added_columns(transcript: Transcript, options: ExportOptions, repairs: list[str]) -> dict[str, list[str]]:
    """By its heading, each column that has a text for each segment."""
    added = additions(transcript, options, repairs)
    columns = {}
    if added.status is not None:
        columns[STATUS] = added.status
    if added.original is not None and options.level == "segment":
        columns["original"] = added.original
    return columns | {NOTES_PREFIX + name: texts for name, texts in added.notes.items()}


def _with_columns(rows: Iterable[Row], columns: list[list[str]]) -> Iterator[Row]:
    """Each row, which starts with the number of its segment, followed by that segment's texts."""
    for row in rows:
        number = row[0]
        yield *row, *(texts[number - 1] if number else None for texts in columns)


def _shared_cells(data: dict[str, Any], item: Item, segment: int | None) -> Row:
    """The cells that rows of every level start with."""
    timed = item["start"], item["end"], item["timing"], item["confidence"]
    if segment is None:
        return None, None, None, *timed
    owner = data["segments"][segment]
    return segment + 1, owner["recording"], owner["speaker"], *timed


def _segment_rows(data: dict[str, Any]) -> Iterator[Row]:
    for at, segment in enumerate(data["segments"]):
        yield *_shared_cells(data, segment, at), segment["text"]


def _word_rows(data: dict[str, Any]) -> Iterator[Row]:
    for word in data["words"]:
        yield *_shared_cells(data, word, word["segment"]), word["text"]


def _token_rows(data: dict[str, Any]) -> Iterator[Row]:
    """A row for each token, and one for each word that no token spells, so that none is lost."""
    words = data["words"]
    next_word = 0
    for token in data["tokens"]:
        word = token["word"]
        while next_word < len(words) and _comes_before(words, next_word, token):
            yield _unspelt_word(data, next_word)
            next_word += 1
        word_cells = (None, None)
        if word is not None:
            next_word = word + 1
            word_cells = (words[word]["text"], word + 1)
        # With 0x in front, so that a spreadsheet does not take 20 or 6E65 for a number.
        spelt = f"0x{token['bytes']}" if token["bytes"] else None
        cells = _shared_cells(data, token, token["segment"])
        yield *cells, *word_cells, token["id"], token["piece"], spelt, token["kind"]
    for word in range(next_word, len(words)):
        yield _unspelt_word(data, word)


def _comes_before(words: list[Item], word: int, token: Item) -> bool:
    in_earlier_segment: bool = words[word]["segment"] < (token["segment"] or 0)
    return in_earlier_segment or (token["word"] is not None and word < token["word"])


def _unspelt_word(data: dict[str, Any], row: int) -> Row:
    word = data["words"][row]
    return *_shared_cells(data, word, word["segment"]), word["text"], row + 1, None, None, None, None


_ROWS = {"segment": _segment_rows, "word": _word_rows, "token": _token_rows}

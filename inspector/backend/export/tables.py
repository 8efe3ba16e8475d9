"""CSV, TSV and JSON. These can hold any time, so nothing is repaired."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from inspector.backend.base.errors import InspectorError
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.review_tiers import additions
from inspector.backend.export.safe_text import NOT_IN_PRAAT, pictured
from inspector.backend.text.spreadsheets import table_text
from inspector.backend.transcript.model import Transcript

_TIMED = ("start_s", "end_s", "timing", "confidence")
_COLUMNS = {"segment": ("text",), "word": ("word",), "token": ("word", "word_number", "id", "piece", "bytes", "kind")}


def write_json(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> bytes:
    return msgspec.json.encode(transcript.to_dict()) + b"\n"


def write_csv(
    transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str], delimiter: str = ","
) -> bytes:
    if options.level == "token" and len(transcript.words) and not len(transcript.tokens):
        raise InspectorError(f"{transcript.path.name} has no tokens to list. Give it a tokenizer, or list its words.")
    if options.level == "token" and not transcript.has_own_tokens:
        repairs.append(f"The tokens show how {transcript.tokenizer} would cut the text. They are not the recogniser's.")
    header: tuple[str, ...] = ("segment", "recording", "speaker", *_TIMED, *_COLUMNS[options.level])
    rows: Iterable[tuple[Any, ...]] = _rows(transcript.to_dict(), options.level)
    if options.level == "segment":
        added = additions(transcript, options)
        named = {"status": added.status, "original": added.original} | {f"tier: {k}": v for k, v in added.notes.items()}
        columns = {name: texts for name, texts in named.items() if texts is not None}
        header = (*header, *columns)
        rows = ((*row, *more) for row, *more in zip(rows, *columns.values(), strict=True))
    text = table_text(header, rows, delimiter)
    return pictured(text, NOT_IN_PRAAT, repairs).encode("utf-8-sig")  # without the mark, Excel garbles IPA


def write_tsv(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> bytes:
    return write_csv(transcript, path, options, repairs, "\t")


def _rows(data: dict[str, Any], level: str) -> Iterator[tuple[Any, ...]]:
    segments = data["segments"]
    words = data["words"]

    def common(item: dict[str, Any], segment: int | None) -> tuple[Any, ...]:
        owner = (
            (None, None, None)
            if segment is None
            else (segment + 1, segments[segment]["recording"], segments[segment]["speaker"])
        )
        return *owner, item["start"], item["end"], item["timing"], item["confidence"]

    if level == "segment":
        yield from ((*common(each, at), each["text"]) for at, each in enumerate(segments))
    elif level == "word":
        yield from ((*common(each, each["segment"]), each["text"]) for each in words)
    else:
        done = 0  # a word that no token spells gets a row of its own, so that none is lost
        for token in [*data["tokens"], None]:
            word, segment = (token["word"], token["segment"] or 0) if token else (None, len(segments))
            while done < len(words) and (words[done]["segment"] < segment or (word is not None and done < word)):
                yield (
                    *common(words[done], words[done]["segment"]),
                    words[done]["text"],
                    done + 1,
                    None,
                    None,
                    None,
                    None,
                )
                done += 1
            if token:
                done = done if word is None else word + 1
                # With 0x in front, so that a spreadsheet does not take 20 or 6E65 for a number.
                spelt = f"0x{token['bytes']}" if token["bytes"] else None
                named = (None, None) if word is None else (words[word]["text"], word + 1)
                yield *common(token, token["segment"]), *named, token["id"], token["piece"], spelt, token["kind"]

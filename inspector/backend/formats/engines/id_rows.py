"""Rows of ids, however they were saved: JSON, JSON lines, plain text, `.npy` or `.npz`."""

import math
import re
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import check_count
from inspector.backend.ctc.frames import Frames
from inspector.backend.formats.engines import logit_arrays
from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.tokenizer.explain.id_lists import parse_ids

_KEYS = ("sequences", "ids", "input_ids", "token_ids", "predicted_ids", "pred_ids", "labels", "tokens")
_PRINTED = re.compile(
    r"\s*(?:[\w.]*(?:[Tt]ensor|array)\()?[-\d\s,;\[\]]+(?:[.…\d\s,\[\]]+)?(?:(?:dtype|device)=[^\n]*)?\)?\s*"
)
_MOST_HELD = 2_000_000  # numbers; a larger array of floats is logits, and is read in parts
_FEWEST_BARE = 6  # fewer numbers than this, with no tokenizer named, are somebody counting


class GeneratedSegment(Struct):
    """One of the timed segments that `generate()` can return."""

    tokens: list[int]
    start: float | None = None
    end: float | None = None
    token_timestamps: list[float | None] | None = None


class IdRow(NamedTuple):
    """One sequence of ids, with any times that came with it."""

    ids: list[int]
    times: list[float | None] | None = None  # of each id's end, from the start of its window
    segments: list[GeneratedSegment] | None = None


def holds_ids(source: SourceFile) -> bool:
    if source.arrays:
        return True
    if source.json.is_list or source.json.keys():
        first = _member(source.json.as_list()[0])
        for _ in range(2):
            first = first[0] if first[0].is_list else first
        # Past the first item too, so that one bad id is refused by its place and not as a file of another kind.
        return any(each.is_number for each in (first, first[0], first[1])) or (
            source.json[0].is_list and not len(source.json[0])
        )
    if re.match(r"\s*\d+[.,]\d+\t", source.head):
        return False  # Audacity's labels may be numbers too
    if not _PRINTED.fullmatch(source.head[:2000]) or not (numbers := re.findall(r"\d+", source.head[:2000])):
        return False
    return bool(source.tokenizer) or len(numbers) >= _FEWEST_BARE or "[" in source.head or max(map(len, numbers)) == 5


def read_rows(source: SourceFile) -> list[IdRow]:
    if source.arrays:
        return _from_stored(source)
    root = source.json
    if not (root.is_list or root.keys()):
        return _from_text(source)
    holders = list(root.as_list()) if root.as_list()[0].keys() else [root]
    return [row for holder in holders for row in _from_json(holder, source.name)]


def _member(holder: Json) -> Json:
    # `tokens` beside `text` is a Whisper segment.
    keys = [key for key in _KEYS if holder.has(key) and not (key == "tokens" and holder.has("text"))]
    keys += [key for key in logit_arrays.KEYS if holder.has(key) and holder[key][0].is_list]
    return holder[keys[0]] if keys else holder


def _from_json(holder: Json, file: str) -> list[IdRow]:
    found = _member(holder)
    batched = found[0].is_list
    if found[0][0].is_list or (batched and any(isinstance(each, float) for each in found[0].read(list[Any])[:50])):
        try:
            return _from_array(np.array(found.read(Any), float), file)
        except (ValueError, TypeError):
            raise found.refusal("expected rows of numbers, all of one length") from None
    times = holder["token_timestamps"]
    segments = holder["segments"]
    return [
        IdRow(
            row.read(list[int]),
            (times[at] if batched else times).read(list[float | None] | None),
            (segments[at] if batched else segments).read(list[GeneratedSegment] | None),
        )
        for at, row in enumerate(found if batched else [found])
    ]


def _from_text(source: SourceFile) -> list[IdRow]:
    """Brackets make the rows, or else lines do. One number on each line is a single row."""
    check_count(max(map(source.text.count, ", ")), "ids", source.name)
    parts = re.findall(r"\[([^\[\]]*)\]", source.text) or source.lines
    try:
        rows = list(filter(None, map(parse_ids, parts)))
    except InspectorError as error:
        raise InspectorError(f"{source.name}: {error}") from None
    return [IdRow([row[0] for row in rows])] if all(len(row) == 1 for row in rows) else list(map(IdRow, rows))


def _from_stored(source: SourceFile) -> list[IdRow]:
    """Of an archive, the member with a usual name, or else every one."""
    names = [name for name in (*_KEYS, *logit_arrays.KEYS) if name in source.arrays][:1] or list(source.arrays)
    rows = []
    for array in map(source.arrays.__getitem__, names):
        shape = array.shape
        if array.dtype.kind == "f" and len(shape) in (2, 3) and math.prod(shape) > _MOST_HELD:
            check_count(math.prod(shape[:-1]), "ids", source.name)
            items = range(shape[0] if len(shape) == 3 else 1)
            rows += [_best_ids(Frames(array, len(shape) - 2, len(shape) - 1, item)) for item in items]
        else:
            check_count(math.prod(shape), "ids", source.name)
            rows += _from_array(np.asarray(array[...]), source.name)
    return rows


def _best_ids(frames: Frames) -> IdRow:
    blocks = (frames.scores(block.start, block.stop) for block in frames.blocks(0, len(frames)))
    return IdRow([id for block in blocks for id in np.nan_to_num(block, nan=-np.inf).argmax(axis=1).tolist()])


def _from_array(array: np.ndarray, file: str) -> list[IdRow]:
    if array.ndim < 3 and (gaps := ~np.isfinite(array)).any() and (gaps | (array == np.rint(array))).all():
        raise InspectorError(f"{file} has {array[gaps][0]} among its ids. Ids are whole numbers.")
    if (
        array.dtype.kind == "f"
        and array.size
        and not (array.ndim < 3 and (array == np.rint(array)).all() and np.abs(array).max() < 2**53)
    ):
        if array.ndim not in (2, 3):
            raise InspectorError(f"{file} holds fractions of shape {array.shape}, which are neither ids nor logits.")
        array = np.nan_to_num(array, nan=-np.inf).argmax(axis=-1)
    if array.ndim not in (1, 2):
        raise InspectorError(f"{file} holds an array of shape {array.shape}. Ids have one axis, or two in a batch.")
    check_count(array.size, "ids", file)
    return list(map(IdRow, np.atleast_2d(array).astype(np.int64).tolist()))

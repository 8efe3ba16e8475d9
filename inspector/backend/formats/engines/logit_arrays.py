"""Finding a CTC model's logits, log-probabilities or posteriors in an `.npy`, `.npz` or JSON file."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import check_count
from inspector.backend.ctc.frames import Frames, frames_in
from inspector.backend.ctc.stored_arrays import Array
from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile

KEYS = (
    "logits", "ctc_logits", "log_probs", "logprobs", "ctc_log_probs", "log_posteriors", "emissions", "emission",
    "posteriors", "probs", "probabilities", "predictions",
)  # fmt: skip
_PADDING_IDS = (-100, -1)
_MOST_STRAY = 0.05  # the share of a batch of ids that may be no ids at all


def recordings_in(source: SourceFile, widths: Collection[int]) -> dict[str | None, Frames]:
    """The frames of each recording by its name, or nothing if the file holds ids. `widths` fit the tokenizer."""
    arrays = _stored(source) if source.arrays else _in_json(source)
    arrays = {name: array for name, array in arrays.items() if len(array.shape) in (2, 3) and all(array.shape)}
    found = [(name, frames) for name, array in arrays.items() for frames in frames_in(array, widths)]
    check_count(sum(len(frames) for _, frames in found), "frames", source.name)
    if not found or _are_ids(found[0][1], widths):
        return {}
    if len({frames.width for _, frames in found}) > 1:
        raise InspectorError(
            f"{source.name} holds arrays of different widths. Save the logits alone, or under the name “logits”."
        )
    if len(found) == 1:
        return {None: found[0][1]}
    has_names = len(found) == len(arrays)
    return {name if has_names else str(number): frames for number, (name, frames) in enumerate(found, 1)}


def _stored(source: SourceFile) -> dict[str, Array]:
    """The member that is named as logits, or else one for each recording: those of fractions, if there are any."""
    has_ids = any(name.endswith(("ids", "tokens", "labels")) for name in source.arrays)
    if "sequences" in source.arrays:  # the scores of `generate()` are a decoder's
        return {}
    names = [name for name in KEYS if name in source.arrays][:1] or ([] if has_ids else list(source.arrays))
    kinds = "f" if any(source.arrays[name].dtype.kind == "f" for name in names) else "iu"
    return {name: source.arrays[name] for name in names if source.arrays[name].dtype.kind in kinds}


def _in_json(source: SourceFile) -> dict[str, Array]:
    root = source.json
    holders = list(root.as_list()) if root.as_list()[0].keys() else [root]
    members = [each for each in map(_json_member, holders) if each is not None]
    if len(members) < len(holders):
        return {}
    batch = [item for each in members for item in (each if each[0][0].is_list and len(each) == 1 else [each])]
    if len(batch) == 1 and batch[0][0][0].is_list and len({len(item) for item in batch[0]}) > 1:
        batch = list(batch[0])  # recordings of different lengths
    return {str(number): _array(each) for number, each in enumerate(batch, 1)}


def _json_member(holder: Json) -> Json | None:
    """The lists of numbers that an object names as logits, or that a bare list of scores is."""
    if holder.has("sequences"):  # the scores of `generate()` are a decoder's
        return None
    for found in [holder[key] for key in KEYS if holder.has(key)] if holder.keys() else [holder]:
        row = found[0][0] if found[0][0].is_list else found[0]
        if (row[0].is_number or row[1].is_number) and (found is not holder or _are_scores(row.read(list[Any]))):
            return found
    return None


def _are_scores(row: list[Any]) -> bool:
    """Ids are neither fractions nor, but for their padding, negative."""
    below_zero = sum(type(each) is int and each < 0 and each not in _PADDING_IDS for each in row)
    return any(type(each) is float for each in row) or below_zero > max(_MOST_STRAY * len(row), 1)


def _array(lists: Json) -> NDArray[np.float32]:
    """Filled a row at a time, since Python's numbers take eight times the room."""
    shape = (len(lists), len(lists[0]), *([len(lists[0][0])] if lists[0][0].is_list else []))
    parts = lists if len(shape) == 3 else [lists]
    if any(len(part) != shape[-2] for part in parts):
        raise lists.refusal("expected rows of numbers, all of one length")
    rows = []
    for row in (row for part in parts for row in part):
        with np.errstate(over="ignore"):
            rows.append(np.array(row.read(list[float | None]), np.float32))
        if len(rows[-1]) != shape[-1]:
            raise row.refusal(f"expected {shape[-1]} numbers, as in the first row")
    return np.array(rows).reshape(shape)


def _are_ids(frames: Frames, widths: Collection[int]) -> bool:
    """Ids may have been saved as floats, and logits that are quantised or made up are whole numbers."""
    are_integers = frames.array.dtype.kind != "f"
    fits = frames.width in widths
    if len(frames.array.shape) == 3:
        return are_integers and not fits
    sample = frames.sample()
    known = sample[np.isfinite(sample)]
    if (known != np.rint(known)).any():
        return False
    ids = known[~np.isin(known, _PADDING_IDS)]
    if not fits:
        return True
    if not len(ids):
        return are_integers
    if ((ids < 0) | (ids >= max(widths))).mean() > _MOST_STRAY:
        return False
    if are_integers:
        return frames.array.dtype.itemsize > 1 or frames.width <= 256  # a byte cannot hold the ids of more pieces
    return bool(ids.min() >= 0 and ids.max() > 1)

"""Byte-level BPE from files other than a `tokenizer.json`, put into the shape that the tokenizers library runs."""

import base64
import binascii
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_SYMBOLS, check_count, check_ids
from inspector.backend.tokenizer.families.shared import byte_level
from inspector.backend.tokenizer.families.shared.added_tokens import AddedToken
from inspector.backend.tokenizer.tokenizer_files import TokenizerFiles

Definition = dict[str, Any]  # what a `tokenizer.json` holds
MERGES = "merges.txt"
GPT2_PATTERN = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
LONGEST_TOKEN = 1024  # bytes; finding its merges takes time by the square of this


def from_merges(files: TokenizerFiles, vocab: dict[str, int], add_prefix_space: bool) -> Definition:
    """GPT-2's and Whisper's older layout: a `vocab.json` with a `merges.txt`."""
    merges = []
    for number, line in enumerate(files.text(MERGES).splitlines(), 1):
        pair = line.split()
        if not pair or (number == 1 and line.startswith("#version")):
            continue
        if len(pair) != 2 or not all(piece in vocab for piece in (*pair, "".join(pair))):
            raise InspectorError(
                f"Line {number} of {files.describe(MERGES)} is {line!r:.60}, and not two pieces that vocab.json has, "
                "apart and joined. Take both files from the same model."
            )
        merges.append(pair)
    if byte_level.piece_of(b" ") not in vocab or any(piece.endswith("</w>") for _, piece in merges[:1000]):
        raise InspectorError(
            f"{files.name} is not byte-level BPE, the only kind that is known here from a vocab.json and a {MERGES}. "
            "Use its tokenizer.json."
        )
    return _definition({"vocab": vocab, "merges": merges}, _byte_level(add_prefix_space, use_regex=True))


def read_ranks(files: TokenizerFiles, name: str) -> dict[bytes, int]:
    """A tiktoken file, which has a token in Base64 and its rank on each line."""
    text = files.text(name)
    check_count(text.count("\n"), "lines", files.describe(name), MAX_SYMBOLS)
    ranks = {}
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        try:
            token, rank = line.split()
            is_empty = token == "="  # as Whisper's last is
            ranks[b"" if is_empty else base64.b64decode(token, validate=True)] = int(rank)
        except (ValueError, binascii.Error):
            if not ranks:
                raise files.foreign(name, "a tiktoken file") from None
            raise files.damaged(name, f"line {number} is not a token and its rank") from None
    return ranks


def from_ranks(files: TokenizerFiles, name: str, ranks: Mapping[bytes, int], pattern: str) -> Definition:
    """tiktoken joins whichever neighbours make the token of lowest rank, so every way to make a token is a merge."""
    if any(bytes([byte]) not in ranks for byte in range(256)):
        raise files.damaged(name, "it lacks some of the 256 bytes")
    if len(set(ranks.values())) < len(ranks) or min(ranks.values()) < 0:
        raise files.damaged(name, "its tokens do not each have a rank of their own")
    if max(map(len, ranks)) > LONGEST_TOKEN:
        raise InspectorError(f"{files.describe(name)} has a token longer than the limit of {LONGEST_TOKEN:,} bytes.")
    check_ids(ranks.values(), files.name)
    vocab = {byte_level.piece_of(token): ranks[token] for token in sorted(ranks, key=ranks.__getitem__)}
    merges = [
        (piece[:at], piece[at:])
        for piece in vocab
        for at in range(1, len(piece))
        if piece[:at] in vocab and piece[at:] in vocab
    ]
    split = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}
    steps = {"type": "Sequence", "pretokenizers": [split, _byte_level(False, use_regex=False)]}
    return _definition({"vocab": vocab, "merges": merges, "ignore_merges": True}, steps)


def with_added(definition: Definition, tokens: Mapping[int, AddedToken]) -> Definition:
    """The library numbers added tokens itself, on from the vocabulary. Any others keep their ids by joining it."""
    present = {entry["id"]: entry for entry in definition.get("added_tokens", [])}
    entries = {id: {"id": id, **asdict(token)} for id, token in tokens.items()} | present
    model = definition["model"]
    if isinstance(vocab := model.get("vocab"), dict):
        new = {entries[id]["content"]: id for id in sorted(entries) if entries[id]["content"] not in vocab}
        if list(new.values()) != list(range(len(vocab), len(vocab) + len(new))):
            model = model | {"vocab": vocab | new}
    return definition | {"model": model, "added_tokens": [entries[id] for id in sorted(entries)]}


def _byte_level(add_prefix_space: bool, use_regex: bool) -> Definition:
    return {"type": "ByteLevel", "add_prefix_space": add_prefix_space, "trim_offsets": False, "use_regex": use_regex}


def _definition(model: Definition, pre_tokenizer: Definition) -> Definition:
    decoder = _byte_level(False, use_regex=True)
    return {"version": "1.0", "model": {"type": "BPE", **model}, "pre_tokenizer": pre_tokenizer, "decoder": decoder}

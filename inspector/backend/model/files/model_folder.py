"""What a model's folder holds, and whether that is a Whisper that we can use."""

import json
import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import cause_of, fingerprint, read_bytes
from inspector.backend.base.limits import MAX_MODEL_BYTES, MAX_TOKENIZER_BYTES

CONFIG = "config.json"
GENERATION = "generation_config.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"
SHARDS = "model.safetensors.index.json"
CONVERTED = "model.bin"  # CTranslate2's own format, which is no pickle
VOCABULARIES = ("vocabulary.json", "vocabulary.txt")
SMALL_FILES = (CONFIG, GENERATION, TOKENIZER, SHARDS, "vocab.json", "merges.txt", "added_tokens.json", *VOCABULARIES)


@dataclass(frozen=True)
class ModelFolder:
    """A folder of a model's files."""

    path: Path
    name: str  # as the user knows the model

    def files(self) -> set[str]:
        try:
            return {each.name for each in os.scandir(self.path) if each.is_file()}
        except OSError as error:
            raise InspectorError(f"The model {self.name} cannot be read: {cause_of(error)}.") from None

    def has(self, file: str) -> bool:
        return fingerprint(self.path / file) is not None

    def json(self, file: str) -> dict[str, Any]:
        """The object in a JSON file, or an empty one if there is no such file."""
        if not self.has(file):
            return {}
        try:
            value = json.loads(read_bytes(self.path / file, MAX_TOKENIZER_BYTES))
        except (ValueError, RecursionError):
            raise self.damaged(f"{file} is not valid JSON") from None
        if not isinstance(value, dict):
            raise self.damaged(f"{file} does not hold a JSON object")
        return value

    def weight_files(self, files: Collection[str]) -> list[str]:
        """Those of the model's files that hold its weights. The small files must be here, but these need not."""
        kind = self.json(CONFIG).get("model_type", "whisper")
        if kind != "whisper":
            raise InspectorError(
                f"{self.name} is not a Whisper model: its kind is {kind!r:.40}. Choose one such as openai/whisper-base."
            )
        if WEIGHTS in files:
            weights = [WEIGHTS]
        elif SHARDS in files:
            weights = self._shards()
        elif CONVERTED in files:
            weights = [CONVERTED]
        else:
            raise InspectorError(_without_weights(self.name, files))
        if missing := [file for file in (CONFIG, *weights) if file not in files]:
            raise self.damaged(f"{missing[0]} is missing")
        return weights

    def damaged(self, cause: str) -> InspectorError:
        return InspectorError(f"The model {self.name} is damaged: {cause}. Get a fresh copy.")

    def _shards(self) -> list[str]:
        places = self.json(SHARDS).get("weight_map")
        names = list(places.values()) if isinstance(places, dict) else []
        if not names or not all(isinstance(name, str) and Path(name).name == name for name in names):
            raise self.damaged(f"{SHARDS} does not list files of its own folder")
        return sorted(set(names))


def check_size(name: str, size: int) -> None:
    if size > MAX_MODEL_BYTES:
        raise InspectorError(
            f"The model {name} takes {size_text(size)}, past the limit of {size_text(MAX_MODEL_BYTES)}. "
            "No Whisper is that large. Choose another model."
        )


def size_text(size: int) -> str:
    """A number of bytes as Hugging Face shows it."""
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"


def _without_weights(name: str, files: Collection[str]) -> str:
    if "adapter_config.json" in files:
        return f"{name} is only an adapter. Merge it into its base model with PEFT's merge_and_unload, and save that."
    if pickles := sorted(file for file in files if file.startswith("pytorch_model") or file.endswith((".pt", ".ckpt"))):
        return (
            f"{name} has its weights only in {pickles[0]}, a pickle. A pickle can run code, so it is never opened. "
            f"Save the model again as {WEIGHTS}, with save_pretrained in transformers."
        )
    return (
        f"{name} holds no model: it has neither {WEIGHTS} nor CTranslate2's {CONVERTED}. "
        "Choose a folder that has one of them."
    )

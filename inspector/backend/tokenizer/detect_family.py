"""Which family a file or folder belongs to, and why."""

from typing import Any

from inspector.backend.base.errors import InspectorError
from inspector.backend.tokenizer.base import saved_settings
from inspector.backend.tokenizer.families import FAMILIES
from inspector.backend.tokenizer.tokenizer_files import CONFIG, TokenizerFiles


def recognise(files: TokenizerFiles) -> tuple[str, str]:
    """The family, and the reason as a clause."""
    if found := (None if files.opened else _from_settings(files)) or _from_vocabulary(files):
        return found
    if files.opened:
        raise InspectorError(f"{files.name} is only one part of a tokenizer. Open the folder that holds it.")
    if "vocab.json" in files:
        raise InspectorError(f"{files.name} does not say what its vocab.json is for. Name the family, such as ctc.")
    raise InspectorError(f"{files.name} holds no tokenizer: there is no tokenizer.json, vocab.json or .model file.")


def _from_settings(files: TokenizerFiles) -> tuple[str, str] | None:
    saved = saved_settings(files).get("family")
    if isinstance(saved, str) and saved in FAMILIES:
        return saved, "it was saved as that family"
    class_name = _class_name(files.json(CONFIG))
    for name, family in FAMILIES.items():
        if family.upstream_class == class_name.removesuffix("Fast"):
            return name, f"{CONFIG} names the class {class_name}"
    model_type = files.json("config.json").get("model_type")
    for name, family in FAMILIES.items():
        if model_type and family.model_type == model_type and all(file in files for file in family.needs):
            return name, f"config.json gives the model type {model_type}"
    return None


def _class_name(config: dict[str, Any]) -> str:
    match config:
        case {"tokenizer_class": str(name)}:
            return name
        case {"auto_map": {"AutoTokenizer": [str(name), *_]}}:
            return name.rpartition(".")[2]
    return ""


def _from_vocabulary(files: TokenizerFiles) -> tuple[str, str] | None:
    if "tokenizer.json" in files and files.opened in (None, "tokenizer.json"):
        text = files.text("tokenizer.json")
        if '"<|startoftranscript|>"' in text and '"<|notimestamps|>"' in text:
            return "whisper", "its tokenizer.json has Whisper's start and no-timestamps tokens"
        return "tokenizer_json", "it is a tokenizer.json of no more particular family"
    if (model := files.model_name()) and files.opened in (None, model):
        return "sentencepiece", f"{model} is a SentencePiece model of no more particular family"
    return None

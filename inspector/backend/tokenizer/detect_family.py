"""Which family a file or folder belongs to, and why."""

from typing import Any

from inspector.backend.base.errors import InspectorError
from inspector.backend.tokenizer.base import saved_settings
from inspector.backend.tokenizer.families import FAMILIES
from inspector.backend.tokenizer.file_kinds import NEMO_CONFIG, FileKind
from inspector.backend.tokenizer.tokenizer_files import CONFIG, TokenizerFiles


def recognise(files: TokenizerFiles) -> tuple[str, str]:
    """The family, and the reason as a clause."""
    if found := (None if files.opened else _from_settings(files)) or _from_vocabulary(files):
        return found
    if files.opened:
        raise InspectorError(f"{files.name} is only one part of a tokenizer. Open the folder that holds it.")
    if "vocab.json" in files:
        raise InspectorError(f"{files.name} does not say what its vocab.json is for. Name the family, such as ctc.")
    raise InspectorError(f"{files.name} holds no tokenizer: no tokenizer.json, vocab.json, tokens.txt or model.")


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
    """The file that was opened decides. In a folder, it is the first of these kinds."""
    kinds = {files.kinds[files.opened]} if files.opened else set(files.kinds.values())
    if FileKind.TOKENIZER_JSON in kinds:
        text = files.text("tokenizer.json")
        if '"<|startoftranscript|>"' in text and '"<|notimestamps|>"' in text:
            return "whisper", "its tokenizer.json has Whisper's start and no-timestamps tokens"
        return "tokenizer_json", "it is a tokenizer.json of no more particular family"
    if NEMO_CONFIG in files and files.opened in (None, NEMO_CONFIG, files.model_name()):
        return "nemo", f"it has NeMo's {NEMO_CONFIG}"
    if kinds & {FileKind.TABLE, FileKind.MODEL} and (reason := _numbered_by_table(files)):
        return "symbol_table", reason
    if FileKind.MODEL in kinds:
        return "sentencepiece", f"{files.model_name()} is a SentencePiece model of no more particular family"
    return None


def _numbered_by_table(files: TokenizerFiles) -> str | None:
    if not (files.named(FileKind.TABLE) or "vocab.json" in files):
        return None
    from inspector.backend.tokenizer.symbols.pairing import pairings  # imports sentencepiece

    match pairings(files):
        case []:
            return None
        case [(table, str(model))]:
            return f"{table} numbers the pieces of {model}"
        case [(table, None)]:
            return f"{table} lists its symbols"
    return "it has symbol tables"

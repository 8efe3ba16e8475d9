"""Which family a file or folder belongs to, and why."""

from inspector.backend.base.errors import FamilyNeededError, InspectorError
from inspector.backend.tokenizer.base import saved_settings
from inspector.backend.tokenizer.families import FAMILIES
from inspector.backend.tokenizer.file_kinds import CONFIG, NEMO_CONFIG, FileKind
from inspector.backend.tokenizer.tokenizer_files import TokenizerFiles
from inspector.backend.tokenizer.whisper_layouts import ENGLISH, MULTILINGUAL

_OF_BARE_VOCABULARY = ("ctc", "phoneme_ctc", "symbol_table")

Found = tuple[str, str] | None


def recognise(files: TokenizerFiles) -> tuple[str, str]:
    """The family, and the reason as a clause."""
    if found := (_from_settings(files) if files.is_whole_folder else None) or _from_vocabulary(files):
        return found
    if files.opened and files.kinds[files.opened] is FileKind.COMPANION:
        raise InspectorError(f"{files.name} is only one part of a tokenizer. Open the folder that holds it.")
    if "vocab.json" not in files:
        raise InspectorError(
            f"{files.name} holds no tokenizer: there is no tokenizer.json, vocab.json, tokens.txt or model."
        )
    if isinstance(files.json_value("vocab.json"), list):
        return "symbol_table", "its vocab.json is a list of symbols"
    name = files.class_name
    problem = f"names the class {name}, which is unknown here" if name else "does not say what its vocabulary is for"
    raise FamilyNeededError(
        f"{files.name} {problem}. Name the family: ctc for the letters of a model such as wav2vec2, phoneme_ctc for "
        "its phones, or symbol_table for subwords.",
        "family",
        _OF_BARE_VOCABULARY,
    )


def _from_settings(files: TokenizerFiles) -> Found:
    saved = saved_settings(files).get("family")
    if isinstance(saved, str) and saved in FAMILIES:
        return saved, "it was saved as that family"
    class_name = files.class_name
    for name, family in FAMILIES.items():
        if family.upstream_class == class_name.removesuffix("Fast"):
            return name, f"{CONFIG} names the class {class_name}"
    config = files.json("config.json")
    for name, family in FAMILIES.items():
        if not class_name and family.upstream_class and family.upstream_class == config.get("tokenizer_class"):
            return name, f"config.json names the class {family.upstream_class}"
    for name, family in FAMILIES.items():
        has_files = all(file in files for file in family.needs)
        if family.model_type and family.model_type == config.get("model_type") and has_files:
            return name, f"config.json gives the model type {family.model_type}"
    return None


def _from_vocabulary(files: TokenizerFiles) -> Found:
    """The file that was opened decides. In a folder, it is the first of these kinds."""
    kinds = set(files.kinds.values()) if files.is_whole_folder else {files.kinds[files.opened or ""]}
    if FileKind.TOKENIZER_JSON in kinds:
        if _has_whisper_tokens(files.text("tokenizer.json")):
            return "whisper", "its tokenizer.json has Whisper's start and no-timestamps tokens"
        return "tokenizer_json", "it is a tokenizer.json of no more particular family"
    if FileKind.VOCAB_JSON in kinds and "merges.txt" in files:
        texts = (files.text(name) for name in ("vocab.json", "added_tokens.json", CONFIG) if name in files)
        if _has_whisper_tokens("".join(texts)):
            return "whisper", "it has Whisper's start and no-timestamps tokens"
        return "tokenizer_json", "vocab.json and merges.txt together hold what a tokenizer.json would"
    if FileKind.TEKKEN in kinds:
        return "tekken", f"{files.named(FileKind.TEKKEN)[0]} is in Mistral's tekken format"
    if FileKind.RANKS in kinds:
        return _from_ranks(files, files.named(FileKind.RANKS)[0])
    if NEMO_CONFIG in files and files.opened in (None, NEMO_CONFIG, files.model_name()):
        return "nemo", f"it has NeMo's {NEMO_CONFIG}"
    if kinds & {FileKind.TABLE, FileKind.MODEL} and (reason := _numbered_by_table(files)):
        return "symbol_table", reason
    if FileKind.MODEL in kinds:
        return "sentencepiece", f"{files.model_name()} is a SentencePiece model of no more particular family"
    return None


def _has_whisper_tokens(text: str) -> bool:
    return '"<|startoftranscript|>"' in text and '"<|notimestamps|>"' in text


def _from_ranks(files: TokenizerFiles, name: str) -> Found:
    """Whisper's English ranks are GPT-2's, so only the name that sherpa gives them tells them apart."""
    size = len(files.read(name).split()) // 2
    if size == MULTILINGUAL.eot or (size == ENGLISH.eot and name.endswith("tokens.txt")):
        return "whisper", f"{name} has as many ranks as Whisper's vocabulary"
    return "tiktoken", f"{name} is in tiktoken's format"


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

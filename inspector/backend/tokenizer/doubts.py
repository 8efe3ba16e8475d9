"""What lies among a tokenizer's files that could change its ids, and is not used."""

from inspector.backend.text.wording import listed
from inspector.backend.tokenizer.file_kinds import CONFIG, FileKind
from inspector.backend.tokenizer.tokenizer_files import TokenizerFiles

# These add nothing to what their tokenizer.json says.
_PLAIN_CLASSES = (
    "PreTrainedTokenizer", "TokenizersBackend", "BertTokenizer", "DistilBertTokenizer", "GPT2Tokenizer",
    "RobertaTokenizer", "BartTokenizer", "T5Tokenizer", "XLMRobertaTokenizer",
)  # fmt: skip


def doubts(files: TokenizerFiles, family: str) -> list[str]:
    """The warnings for these files when they are read as this family."""
    from inspector.backend.tokenizer.families import FAMILIES  # they all import `base`, which imports this

    warnings = []
    name = files.class_name if files.is_whole_folder else ""
    bare_name = name.removesuffix("Fast")
    is_known = any(each.upstream_class == bare_name for each in FAMILIES.values())
    is_plain = bare_name in _PLAIN_CLASSES and family == "tokenizer_json"
    if name and not is_known and not is_plain:
        warnings.append(
            f"{CONFIG} names the class {name}, which is unknown here. "
            f"The files are read as {family}, and that class may give other ids."
        )
    if unused := _unused_numberings(files, family):
        warnings.append(f"The ids may be meant to come from {listed(unused, last='or')}, which is not used here.")
    if family == "sentencepiece" and any(part.endswith("token_list") for part in files.folder.parts):
        warnings.append(
            "ESPnet numbers these pieces by the token_list in its config.yaml. Put that file beside the model."
        )
    return warnings


def _unused_numberings(files: TokenizerFiles, family: str) -> list[str]:
    if family in ("symbol_table", "nemo"):  # they tell of their own
        return []
    unused = []
    if files.named(FileKind.TABLE):
        from inspector.backend.tokenizer.symbols.pairing import table_names  # imports sentencepiece

        unused = [name for name in table_names(files) if name != "vocab.txt"]  # BERT's repeats its tokenizer.json
    if family == "sentencepiece":
        unused += [name for name in ("vocab.json", "added_tokens.json") if name in files]
        unused += [name for name in files.named(FileKind.MODEL) if not files.opened and _is_other_model(files, name)]
    return unused


def _is_other_model(files: TokenizerFiles, name: str) -> bool:
    return files.contents[name] != files.contents[files.model_name("tokenizer.model") or name]

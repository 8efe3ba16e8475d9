"""NeMo's models: one SentencePiece model, one for each language, or a list of characters. The blank comes last."""

import re
from dataclasses import replace
from typing import Any

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_SYMBOLS, check_count
from inspector.backend.tokenizer.base import Template
from inspector.backend.tokenizer.families.shared.sentencepiece_model import SentencePieceModel, model_in
from inspector.backend.tokenizer.families.symbol_table import SymbolTableTokenizer
from inspector.backend.tokenizer.file_kinds import NEMO_CONFIG, FileKind
from inspector.backend.tokenizer.options import Option
from inspector.backend.tokenizer.symbols.table import SymbolTable

_BLANK = "<blank>"


class NemoTokenizer(SymbolTableTokenizer):
    """The vocabulary that a `.nemo` archive's settings describe."""

    family = "nemo"
    title = "NeMo"
    OPTIONS = (Option("lang", "choice", None, "The language whose model cuts the text, where each has its own."),)

    def _table_and_model(self) -> tuple[SymbolTable, SentencePieceModel | None]:
        self.files.read(NEMO_CONFIG)
        config = self.files.yaml(NEMO_CONFIG)
        self._used = [NEMO_CONFIG]
        models = self._models(config.get("tokenizer"))
        self._choose_language(tuple(models))
        language = self.options["lang"] or ""
        symbols: list[str] = []
        self._own_ids: dict[str, int] = {}
        parts = {name: each.pieces for name, each in models.items()} or {"": self._labels(config)}
        for name, pieces in parts.items():
            if name == language:
                self._own_ids = {piece: id for id, piece in enumerate(pieces, len(symbols))}
            symbols += pieces
            check_count(len(symbols), "pieces", self.name, MAX_SYMBOLS)
        note = ""
        if "transf_decoder" not in config:  # an attention decoder has no blank
            note = f"NeMo puts the blank after the last piece, at {len(symbols)}."
            symbols.append(_BLANK)
        return SymbolTable(dict(enumerate(symbols)), "lines", note), models.get(language)

    def _models(self, settings: Any) -> dict[str, SentencePieceModel]:
        """By language, in the order in which their ids follow each other."""
        match settings:
            case None | "null" | "":
                return {}
            case {"type": "agg", "langs": dict(languages)}:
                return {str(language): self._model_of(each) for language, each in languages.items()}
        return {"": self._model_of(settings)}

    def _model_of(self, settings: Any) -> SentencePieceModel:
        if not isinstance(settings, dict) or settings.get("type", "bpe") not in ("bpe", "BPE"):
            raise InspectorError(
                f"{self.name} has a kind of tokenizer that is not known here. Only SentencePiece's are read from NeMo."
            )
        path = settings.get("model_path")
        name = re.split(r"[:/\\]", path)[-1].lower() if isinstance(path, str) else "tokenizer.model"
        present = self.files.named(FileKind.MODEL)
        if name not in present and len(present) == 1 and not self._used[1:]:
            name = present[0]  # older archives keep the path that it had in training
        if settings.get("special_tokens") not in (None, "null", ""):
            self.warnings.append(f"The special tokens that {NEMO_CONFIG} adds to {name} are left out.")
        self._used.append(name)
        return model_in(self.files, name)

    def _labels(self, config: dict[str, Any]) -> list[str]:
        parts = (config.get("decoder"), config.get("joint"))
        for labels in (*(part.get("vocabulary") for part in parts if isinstance(part, dict)), config.get("labels")):
            if isinstance(labels, list) and labels and all(isinstance(label, str) for label in labels):
                return labels
        raise InspectorError(f"{self.name} has no tokenizer and no labels. It may not be a speech recogniser.")

    def _choose_language(self, languages: tuple[str, ...]) -> None:
        option = self.option_specs["lang"]
        if not any(languages):
            self.option_specs["lang"] = option.ignored()
            self.options["lang"] = None
            return
        self.option_specs["lang"] = replace(option, choices=languages)
        first = next((each for each in languages if each != "spl_tokens"), languages[0])  # those are Canary's prompts
        self.options["lang"] = self._chosen("lang") or first

    def _ids_to_encode_with(self, table: SymbolTable) -> dict[str, int]:
        """Languages have pieces in common, each under an id of its own."""
        specials = {symbol: id for symbol, id in table.ids.items() if symbol.startswith("<") and symbol.endswith(">")}
        return specials | self._own_ids

    def _template(self) -> Template:
        return Template()

"""The tokenizer families. A new one is a module here and a line in the table."""

from importlib import import_module
from typing import NamedTuple

from inspector.backend.tokenizer.base import Tokenizer


class Family(NamedTuple):
    class_name: str  # ours, in the module named after the family
    upstream_class: str | None = None
    model_type: str | None = None
    needs: tuple[str, ...] = ()  # the files without which `model_type` does not select it


FAMILIES = {
    "whisper": Family("WhisperTokenizer", "WhisperTokenizer", "whisper", ("tokenizer.json",)),
    "cohere_asr": Family("CohereAsrTokenizer", "CohereAsrTokenizer", "cohere_asr", ("tokenizer.model",)),
    "speech2text": Family(
        "Speech2TextTokenizer", "Speech2TextTokenizer", "speech_to_text", ("sentencepiece.bpe.model", "vocab.json")
    ),
    "gpt_sw3": Family("GptSw3Tokenizer", "GPTSw3Tokenizer"),
    "sai": Family("SaiTokenizer", "SAITokenizer"),
    "ctc": Family("CtcTokenizer", "Wav2Vec2CTCTokenizer", "wav2vec2", ("vocab.json",)),
    "phoneme_ctc": Family("PhonemeCtcTokenizer", "Wav2Vec2PhonemeCTCTokenizer"),
    "sentencepiece": Family("SentencePieceTokenizer"),
    "symbol_table": Family("SymbolTableTokenizer"),
    "nemo": Family("NemoTokenizer"),
    "tiktoken": Family("TiktokenTokenizer"),
    "tekken": Family("TekkenTokenizer"),
    "tokenizer_json": Family("JsonTokenizer"),
}


def family_class(name: str) -> type[Tokenizer]:
    """Imported on demand, so that a command loads only the library that it uses."""
    found: type[Tokenizer] = getattr(import_module(f"{__name__}.{name}"), FAMILIES[name].class_name)
    return found

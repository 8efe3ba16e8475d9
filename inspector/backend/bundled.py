"""The files that are installed with the program."""

from importlib.resources import files
from pathlib import Path


def resource(*parts: str) -> Path:
    return Path(str(files("inspector.resources")), *parts)


DEMO = resource("demo", "openai-whisper.tiny.words.json")
OFFLINE_DEMO = resource("demo", "whisper-cpp.tiny.full.json")  # its tokens carry their text
DEMO_TEXT = "Ñuqaqa t'antata mikhuni, paytaq saratam tarpun."  # the sentence that the recogniser skipped
DEMO_SAMPLE = f"{DEMO_TEXT}\ntanta tʰanta tʼanta\nkara kʰara kʼara\nqata qʰata qʼata"  # plain, aspirated, ejective
SAMPLE_TOKENIZER = resource("sample-tokenizer")

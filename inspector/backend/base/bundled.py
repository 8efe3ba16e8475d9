"""The files that are installed with the program."""

from importlib.resources import files
from pathlib import Path


def resource(*parts: str) -> Path:
    return Path(str(files("inspector.resources")), *parts)


def whisper_folder(hub_name: str) -> Path | None:
    """The tokenizer files of one of Whisper's layouts. Only a frozen build has them."""
    return next((each for each in resource("whisper").glob("*/*") if each.parts[-2:] == (*hub_name.split("/"),)), None)


def fonts() -> list[Path]:
    """A family that covers IPA. Only a frozen build has it."""
    return sorted(resource("fonts").glob("*.ttf"))


# Installing copies docs/ into the resources. In a checkout it lies beside them.
MANUAL = resource("manual") if resource("manual").is_dir() else resource().parent / "docs"
DEMO = resource("demo", "openai-whisper.tiny.words.json")
OFFLINE_DEMO = resource("demo", "whisper-cpp.tiny.full.json")  # its tokens carry their text
DEMO_TEXT = "Ñuqaqa t'antata mikhuni, paytaq saratam tarpun."  # the sentence that the recogniser skipped
DEMO_SAMPLE = f"{DEMO_TEXT}\ntanta tʰanta tʼanta\nkara kʰara kʼara\nqata qʰata qʼata"  # plain, aspirated, ejective
SAMPLE_TOKENIZER = resource("sample-tokenizer")

"""A transcript in a few lines."""

from collections.abc import Sized

from inspector.backend.text.wording import clock, counted
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import SECOND


def contents(transcript: Transcript, end_us: int | None = None) -> str:
    """What a transcript holds, such as `openai-whisper · en · 0:49 · 7 segments · 75 words · 111 tokens`."""
    parts = [transcript.format, transcript.language]
    if not len(transcript.segments):
        parts.append("no text")
    elif len(transcript.recordings) > 1:
        parts.append(counted(len(transcript.recordings), "recording"))
    else:
        parts.append(clock((end_us or transcript.end_us) / SECOND, 0) if transcript.is_timed else "no times")
    sizes: dict[str, Sized] = {
        "speaker": transcript.speakers,
        "segment": transcript.segments,
        "word": transcript.words,
        "token": transcript.tokens,
        "tier": transcript.tiers,
    }
    return " · ".join(filter(None, [*parts, *(counted(len(each), noun) for noun, each in sizes.items() if len(each))]))


def tokenizer_line(transcript: Transcript) -> str:
    """A sentence on which tokenizer the tokens are read with, and why."""
    choice = transcript.choice
    if choice is None:
        return "The file names no tokenizer." if len(transcript.tokens) else "The file holds no tokens."
    if not choice.available:
        return f"The tokens need {choice.name}, because {choice.reason}."
    if not transcript.has_own_tokens:
        return (
            f"The file holds no tokens. These show how {choice.name} would cut its text, and are not the recogniser's."
        )
    return f"Tokens read with {choice.name}, because {choice.reason}."


def without_findings(transcript: Transcript) -> str:
    """What to say in place of an empty list of findings."""
    if unsure := int(transcript.unsure.sum()):
        return f"No findings, but the recogniser was unsure of {counted(unsure, 'word')}, underlined in the text."
    if len(transcript.model_scores):
        return "No findings. A plan for your listening leads to the words that the local model doubts."
    return "Nothing to look at. A wrong word that the recogniser was sure of is found only by listening."

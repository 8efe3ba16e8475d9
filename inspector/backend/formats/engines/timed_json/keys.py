"""What tools call the fields of timed text. To read another tool's JSON, add its names here.

Names are written without case and separators, so `starttime` stands for `start_time`, `startTime` and `Start time`.
Where an object has several names for one thing, the first in the table wins.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_MILLISECONDS = ("ms", "msec", "millis", "milliseconds")
_SECONDS = ("s", "sec", "secs", "seconds", "insecs")


def _with_units(*names: str) -> tuple[str, ...]:
    return tuple(name + unit for name in names for unit in ("", *_SECONDS, *_MILLISECONDS))


WHOLE_TEXT = ("text", "transcript", "transcription")  # these mark a transcript even where nothing is timed
WORD = ("punctuatedword", "word", "w")
TEXT = (*WHOLE_TEXT, *WORD, "textseg", "sentence", "segment", "utterance", "content", "utf8", "token", "char", "value")
START = _with_units("start", "starttime", "begin", "begintime", "from", "tstart", "t0", "offset", "time", "timestamp")
END = _with_units("end", "stop", "endtime", "stoptime", "to", "tend", "t1")
LENGTH = _with_units("duration", "dur", "dduration", "audioduration")
AFTER_PARENT = ("toffsetms",)  # a start that counts from that of the caption
SPAN = ("timestamp", "timestamps", "time", "segment", "span")  # a start and an end in one field
WORD_SPANS = ("timestamp", "timestamps", "tslist")  # a span for each word, apart from the text
CLOSING_MARK = ("punc", "punctuation")
SPEAKER = ("speakername", "speaker", "speakerlabel", "speakerid", "speakertag", "spk", "spkid")
CHANNEL = ("channel", "channelindex", "channelid")
CONFIDENCE = ("probability", "score", "confidence", "conf", "prob")
LOG_CONFIDENCE = ("logprob",)
RECORDING = ("key", "wavname", "file", "filename", "audio", "audiofile", "audiopath", "path")
LANGUAGE = ("language", "languagecode", "lang", "detectedlanguage")
ERROR = ("error", "errormessage", "errmsg")
TOKENS = ("tokens", "tokentimings", "logprobs")
WORDS = ("words", "wordsegments", "wordtimestamps", "wordtimings", "word", "segs", *TOKENS)
LIKELY_WORDS = ("items", "timestamps")  # unless their texts have spaces
PARTS = (
    *("segments", "sentences", "sentenceinfo", "stampsents", "utterances", "chunks", "events", "captions", "segment"),
    *("transcripts", "transcript", "transcription", "alternatives", "results", "result", "output", "response", "data"),
)


class Tool(NamedTuple):
    """A writer that can be told by its keys."""

    format: str
    signs: tuple[str, ...]  # a file of its has all of these
    per_second: int | None = None  # the unit of its whole numbers, if it has only one


TOOLS = (
    Tool("funasr", ("sentenceinfo",), 1000),
    Tool("funasr", ("stampsents",), 1000),
    Tool("funasr", ("key", "timestamp"), 1000),
    Tool("funasr", ("wavname", "timestamp"), 1000),
    Tool("youtube-json3", ("events", "segs")),
    Tool("elevenlabs", ("languagecode", "languageprobability", "words")),
    Tool("parakeet-cpp", ("words", "w")),
    Tool("parakeet-mlx", ("sentences", "tokens")),
    Tool("qwen3-asr", ("items", "starttime")),
    Tool("vibe", ("start", "stop")),
    Tool("openai-json", ("text", "usage")),
)
ANY_TOOL = Tool("segments-json", ())


@lru_cache(maxsize=1000)
def plain(key: str) -> str:
    """A key as the table spells it."""
    return re.sub(r"[-_ ]", "", key.lower())


def among(keys: Iterable[str], names: tuple[str, ...]) -> list[str]:
    """Those of an object's keys that have one of the names, the best first."""
    return sorted((key for key in keys if plain(key) in names), key=lambda key: names.index(plain(key)))


def stated_unit(key: str) -> int | None:
    """How many of a key's numbers make a second, if its name says."""
    name = plain(key)
    if name.endswith(_MILLISECONDS):
        return 1000
    return 1 if name.endswith(_SECONDS) and name != "timestamps" else None

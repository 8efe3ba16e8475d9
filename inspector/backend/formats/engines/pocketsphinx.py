"""pocketsphinx: the segments of its Python package, or the JSON of its command."""

import re

from msgspec import Struct

from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.draft import Draft, Word
from inspector.backend.transcript.build.segments import segments_from

_FRAME_S = 0.01
_NOT_TEXT = re.compile(r"^</?s>$|^\(NULL\)$|(?<=.)\(\d+\)$")  # markers, and the numbers of pronunciation variants


class _InFrames(Struct):
    word: str
    start_frame: float
    end_frame: float  # inclusive
    prob: float | None = None


class _InSeconds(Struct):
    t: str
    b: float
    d: float
    p: float | None = None


def recognises(source: SourceFile) -> bool:
    first = source.json.as_list()[0]
    return first.has("word", "start_frame") or first.has("b", "d", "t", "w")


def read(source: SourceFile) -> Draft:
    items = source.json.as_list()
    if items[0].has("w"):
        words = [Word(each.t, each.b, each.b + each.d, each.p) for line in items for each in line["w"].each(_InSeconds)]
    else:
        words = [
            Word(each.word, each.start_frame * _FRAME_S, (each.end_frame + 1) * _FRAME_S, each.prob)
            for each in items.each(_InFrames)
        ]
    for word in words:
        word.text = _NOT_TEXT.sub("", word.text)
    return Draft.gather("pocketsphinx", segments_from([word for word in words if word.text not in ("", "<sil>")]))

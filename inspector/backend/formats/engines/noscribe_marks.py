"""What noScribe writes among the words: clocks, pauses, and `//S01: … //` around overlapping speech."""

import re
from itertools import accumulate, pairwise

from inspector.backend.text.wording import counted, parse_clock
from inspector.backend.transcript.build.draft import Segment

# The line under the title, in any of its languages: "Transcribed with noScribe vers. 0.7".
CREDIT = re.compile(r"(?i)noScribe[^\n\d]{0,20}\d+\.\d")
CLOCK = r"\[\d\d:\d\d:\d\d\]"
_PAUSE = re.compile(r"(?i)\(\.+\)|\((?=[^()]{0,40}\d)[^()]{0,40}(?:pau[sz]|пауз|停|休止|ポーズ)[^()]{0,40}\)")
_MARK = re.compile(rf"(?P<clock>{CLOCK}):?|(?<!:)//(?:(?P<overlapping>[^\s:/.,?!]{{1,30}}(?: [A-Z][\w-]{{0,30}})?):)?")


class Marks:
    """Takes the marks out of one file's passages, and counts the pauses that it left out."""

    def __init__(self) -> None:
        self._pauses = 0

    def segments(self, text: str, speaker: str | None) -> list[Segment]:
        """A passage of one speaker's, cut at each clock and wherever another breaks in."""
        text, pauses = _PAUSE.subn(" ", text)
        self._pauses += pauses
        found = []
        segment = Segment(speaker=speaker)
        reached = 0
        for mark in _MARK.finditer(text):
            segment.text = text[reached : mark.start()].strip()
            reached = mark.end()
            if segment.text:
                found.append(segment)
                segment = Segment(speaker=segment.speaker)
            if mark["clock"]:
                segment.start = parse_clock(mark["clock"][1:-1])
            else:
                segment.speaker = mark["overlapping"] or speaker
        segment.text = text[reached:].strip()
        return [*found, segment] if segment.text else found

    def timed_segments(self, text: str, voice: str | None, start: float, end: float) -> list[Segment]:
        """For an anchor or a cue, whose own times are finer than the clocks in it."""
        speaker = (voice or "").removeprefix("//").strip() or None
        text = re.sub(CLOCK, " ", text).strip()
        if speaker and text.startswith(speaker) and text[len(speaker) :].lstrip()[:1] in (":", ""):
            text = text[len(speaker) :].lstrip()
        if voice and voice.startswith("//") and text.find(f"{voice}:") > 0:
            speaker = None  # the cue is a whole paragraph, named after the last who broke into it
        segments = self.segments(text.removeprefix(":"), speaker)
        _share_time(segments, start, end)
        return segments

    @property
    def warnings(self) -> list[str]:
        return [f"Left out, as no words: {counted(self._pauses, 'mark')} of a pause."] if self._pauses else []


def _share_time(segments: list[Segment], start: float, end: float) -> None:
    """Several speakers in one cue get its time by the length of their texts."""
    lengths = list(accumulate((len(segment.text or "") for segment in segments), initial=0))
    for segment, (before, through) in zip(segments, pairwise(lengths), strict=True):
        segment.start = start + (end - start) * before / lengths[-1]
        segment.end = end - (end - start) * (1 - through / lengths[-1])
        segment.estimated = len(segments) > 1

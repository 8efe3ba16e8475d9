"""A NeMo manifest: one utterance to a line."""

from msgspec import Struct

from inspector.backend.formats.engines.timed_json.fields import Fields
from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted, listed, shortened
from inspector.backend.transcript.build.draft import Draft, Segment, Word
from inspector.backend.transcript.build.segments import share_words, with_words

_AUDIO_KEYS = ("audio_filepath", "audio_filename", "audio_file")
_FRAMES_S = (0.08, 0.04, 0.02, 0.01)


class _Stamp(Struct):
    word: str = ""
    segment: str = ""
    start: float | None = None
    end: float | None = None
    start_offset: float = 0
    end_offset: float = 0


def recognises(source: SourceFile) -> bool:
    first = source.json.as_list()[0]
    has_text = any(key == "text" or key.startswith("pred_text") for key in first.keys())  # noqa: SIM118
    return first.has("audio_filepath") or (has_text and any(map(first.has, _AUDIO_KEYS)) and not _is_timed(first))


def _is_timed(line: Json) -> bool:
    """Other tools name their recording in the same way, beside times of their own."""
    return any(map(line.has, ("start", "start_time", "segments", "words", "chunks")))


def read(source: SourceFile) -> Draft:
    lines = list(source.json.as_list())
    warnings: list[str] = []
    text_key = _text_key(lines, warnings)
    frame = _frame_seconds(lines)
    if frame:
        warnings.append(
            f"The file counts frames without saying how long they are. {frame * 1000:.0f} ms fits its durations, so "
            "the times are estimates."
        )
    segments = [each for line in lines for each in _segments(line, text_key, frame or 0)]
    return Draft.gather("nemo", segments, warnings=warnings)


def _text_key(lines: list[Json], warnings: list[str]) -> str:
    """The newest hypothesis. NeMo adds each after those that are there."""
    keys = dict.fromkeys(key for line in lines for key in line.keys() if _is_hypothesis(line, key))  # noqa: SIM118
    if not keys:
        warnings.append("The manifest has no pred_text, so this is its reference text and not a recogniser's output.")
        return "text"
    *others, newest = keys
    if any(line["text"].value for line in lines):
        others.append("text")
    shown = [shortened(key.encode(errors="replace").decode(), 80) for key in (newest, *others)]
    if others:
        warnings.append(f"This is the manifest's {shown[0]}. It also has {listed(shown[1:])}, left out here.")
    if lacking := sum(not line.has(newest) for line in lines):
        warnings.append(f"There is no {shown[0]} on {counted(lacking, 'line')}.")
    return newest


def _is_hypothesis(line: Json, key: str) -> bool:
    return key == "pred_text" or (key.startswith("pred_text") and isinstance(line[key].value, str))


def _stamps(line: Json, level: str) -> list[_Stamp]:
    return list(line[level if line[level].is_list else f"timestamps_{level}"].each(_Stamp))


def _frame_seconds(lines: list[Json]) -> float | None:
    """The longest usual frame with which every utterance's words still fit its audio."""
    lasts = [
        (stamps[-1], line["duration"].number())
        for line in lines
        if (stamps := _stamps(line, "word") or _stamps(line, "segment"))
    ]
    if all(last.start is not None for last, _ in lasts):
        return None
    fitting = (
        frame
        for frame in _FRAMES_S
        if all(last.end_offset * frame <= (length or 1e9) + 2 * frame for last, length in lasts)
    )
    return next(fitting, _FRAMES_S[-1])


def _segments(line: Json, text_key: str, frame: float) -> list[Segment]:
    recording = line[next(filter(line.has, _AUDIO_KEYS), _AUDIO_KEYS[0])].read(str)
    speaker = Fields(line).speaker()
    offset = line["offset"].number()
    duration = line["duration"].number()

    def timed(stamp: _Stamp) -> Word:
        start, end = (
            (stamp.start_offset * frame, stamp.end_offset * frame)
            if stamp.start is None or stamp.end is None
            else (stamp.start, stamp.end)
        )
        return Word(
            stamp.word or stamp.segment, start + (offset or 0), end + (offset or 0), estimated=stamp.start is None
        )

    words = list(map(timed, _stamps(line, "word")))
    if parts := list(map(timed, _stamps(line, "segment"))):
        segments = [Segment(each.text, each.start, each.end, estimated=each.estimated) for each in parts]
        segments = share_words(segments, words)
    else:
        whole = Segment(line[text_key].read(str | None) or "", offset)
        if duration and duration > 0:
            whole.start = offset or 0
            whole.end = whole.start + duration
        segments = with_words(whole, words)
    for segment in segments:
        segment.recording = recording
        segment.speaker = speaker
    return segments

"""A NeMo manifest: one utterance to a line."""

from msgspec import Struct

from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.draft import Draft, Segment, Word
from inspector.backend.transcript.build.segments import share_words, with_words

_FRAMES_S = (0.08, 0.04, 0.02, 0.01)


class _Stamp(Struct):
    word: str = ""
    segment: str = ""
    start: float | None = None
    end: float | None = None
    start_offset: float = 0
    end_offset: float = 0


def recognises(source: SourceFile) -> bool:
    return source.json.as_list()[0].has("audio_filepath")


def read(source: SourceFile) -> Draft:
    lines = list(source.json.as_list())
    warnings: list[str] = []
    hypothesis = next((key for line in lines for key in line.keys() if key.startswith("pred_text")), None)  # noqa: SIM118
    if not hypothesis:
        warnings.append("The manifest has no pred_text, so this is its reference text and not a recogniser's output.")
    frame = _frame_seconds(lines)
    if frame:
        warnings.append(
            f"The file counts frames without saying how long they are. {frame * 1000:.0f} ms fits its durations, so "
            "the times are estimates."
        )
    segments = [each for line in lines for each in _segments(line, hypothesis or "text", frame or 0)]
    return Draft.gather("nemo", segments, warnings=warnings)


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
    recording = line["audio_filepath"].read(str)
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
        return share_words(
            [Segment(each.text, each.start, each.end, recording=recording, estimated=each.estimated) for each in parts],
            words,
        )
    end = offset + duration if offset is not None and duration is not None else None
    return with_words(Segment(line[text_key].read(str | None) or "", offset, end, recording=recording), words)

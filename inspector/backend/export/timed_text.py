"""The formats with a line or a cue for each item: SRT, WebVTT, CTM and plain text."""

import html
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from inspector.backend.export.options import ExportOptions
from inspector.backend.export.reading_copy import Line, Turn, notes_under, shown_tiers, turns
from inspector.backend.export.repair import MILLISECOND, repair
from inspector.backend.export.safe_text import NOT_IN_XML, one_line, pictured
from inspector.backend.text.characters import is_right_to_left
from inspector.backend.text.wording import counted
from inspector.backend.transcript.model import Transcript


def _cues(
    transcript: Transcript, separator: str, options: ExportOptions, repairs: list[str]
) -> Iterator[tuple[str, str, str | None]]:
    """The timing line and the text of each cue, and its speaker unless the text names them."""
    from inspector.backend.formats.exchange.subtitles import WORD_JOINER

    tiers = shown_tiers(transcript, options, repairs)
    tracks = repair(transcript, MILLISECOND, repairs, list_words=False)
    cues = [(*item, track.speaker) for track in tracks for item in track.segments.items()]
    for start, end, row, speaker in sorted(cues, key=lambda cue: cue[:3]):
        text = one_line(transcript.segments.text(row))
        if options.labels and speaker:
            text = _labelled(one_line(speaker), text)
        # A line of notes with an arrow in it could pass for the times of another cue.
        notes = [note.replace("-->", f"--{WORD_JOINER}>") for note in notes_under(transcript, row, tiers)]
        timing = f"{_stamp(start, separator)} --> {_stamp(end, separator)}"
        yield timing, "\n".join([text, *notes]), None if options.labels else speaker


def _labelled(speaker: str, text: str) -> str:
    """A line runs the way of its first letter, so a name that runs the other way gets a line of its own."""
    gap = " " if is_right_to_left(speaker) == is_right_to_left(text) else "\n"
    return f"{speaker}:{gap}{text}"


def _stamp(time: int, separator: str) -> str:
    seconds, milliseconds = divmod(time // MILLISECOND, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{separator}{milliseconds:03}"


def _note_lost_speakers(transcript: Transcript, format: str, repairs: list[str]) -> None:
    if transcript.speakers:
        repairs.append(f"{format} has no place for speakers, so their names were left out.")


def write_srt(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> bytes:
    """SRT subtitles, with a cue for each segment."""
    from inspector.backend.formats.exchange.subtitles import MARKUP_OPENING, WORD_JOINER

    blocks = []
    guarded = 0
    for number, (timing, text, _) in enumerate(_cues(transcript, ",", options, repairs), 1):
        text, count = MARKUP_OPENING.subn(WORD_JOINER, text)
        guarded += count
        blocks.append(f"{number}\n{timing}\n{text}\n\n")
    if guarded:
        repairs.append(
            "SRT has no escapes, so an invisible U+2060 keeps text from reading as markup in "
            f"{counted(guarded, 'place')}."
        )
    if not options.labels:
        _note_lost_speakers(transcript, "SRT", repairs)
    return pictured("".join(blocks), NOT_IN_XML, repairs).encode()


def write_vtt(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> bytes:
    """WebVTT subtitles, with a cue for each segment and its speaker as the voice."""
    blocks = ["WEBVTT\n\n"]
    for timing, text, speaker in _cues(transcript, ".", options, repairs):
        voice = f"<v {html.escape(one_line(speaker), quote=False)}>" if speaker and speaker.strip() else ""
        blocks.append(f"{timing}\n{voice}{html.escape(text, quote=False)}\n\n")
    return pictured("".join(blocks), NOT_IN_XML, repairs).encode()


def write_ctm(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> bytes:
    """NIST's CTM, with a line for each word."""
    lines = []
    for name, part in transcript.by_recording():
        recording = _field(name or transcript.path.stem).lstrip(";") or "_"  # a line that starts with ;; is a comment
        words = part.words
        tracks = repair(part, MILLISECOND, repairs, list_segments=False)
        rows = [(*item, track.speaker) for track in tracks for item in track.words.items()]
        for start, end, row, speaker in sorted(rows, key=lambda each: each[:3]):
            text = _field(words.text(row))
            if text != words.text(row):
                repairs.append(f"CTM parts its columns with spaces, so “{words.text(row)}” became “{text}”.")
            fields = [recording, "1", f"{start / 1e6:.3f}", f"{(end - start) / 1e6:.3f}", text]
            has_confidence = not (np.isnan(words.confidence[row]) or words.pieced[row])
            if has_confidence:
                fields.append(f"{words.confidence[row]:.4g}")
            elif speaker:
                fields.append("NA")
            if speaker:
                fields += ["lex", _field(speaker)]
            lines.append(" ".join(fields) + "\n")
    return pictured("".join(lines), NOT_IN_XML, repairs).encode()


def _field(text: str) -> str:
    return "_".join(text.split()) or "_"


def write_text(transcript: Transcript, path: Path, options: ExportOptions, repairs: list[str]) -> bytes:
    """Plain text, with a line for each segment."""
    if options.labels:
        text = "\n".join(map(_turn_text, turns(transcript, options, repairs)))
    else:
        _note_lost_speakers(transcript, "Plain text", repairs)
        tiers = shown_tiers(transcript, options, repairs)
        text = "".join(
            _line_text(Line("", one_line(said), notes_under(transcript, row, tiers)))
            for row, said in enumerate(transcript.segments.texts())
        )
    return pictured(text, NOT_IN_XML, repairs).encode()


def _turn_text(turn: Turn) -> str:
    """The speaker stands on a line of their own, so that each line of speech runs in its own direction."""
    recording = f"== {turn.recording} ==\n\n" if turn.recording else ""
    speaker = f"{turn.speaker}\n" if turn.speaker else ""
    return recording + speaker + "".join(map(_line_text, turn.lines))


def _line_text(line: Line) -> str:
    stamp = f"{line.stamp} " if line.stamp else ""
    margin = " " * (len(stamp) or 4)
    return f"{stamp}{line.text}\n" + "".join(f"{margin}{note}\n" for note in line.notes)

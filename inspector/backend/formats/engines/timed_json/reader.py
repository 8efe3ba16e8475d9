"""Segments from any JSON that lists timed text: Vibe, ElevenLabs, parakeet, FunASR, Qwen3-ASR, YouTube and the like."""

from collections.abc import Sequence
from itertools import pairwise

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import check_count
from inspector.backend.formats.engines.speakers import Turns, cut_at_speakers, runs_by_channel, word_speakers
from inspector.backend.formats.engines.text_cuts import cut_like
from inspector.backend.formats.engines.timed_json import keys
from inspector.backend.formats.engines.timed_json.entries import Entry, EntryReader, are_words, holds_speech
from inspector.backend.formats.engines.timed_json.fields import Fields
from inspector.backend.formats.engines.timed_json.left_out import mention
from inspector.backend.formats.engines.timed_json.units import to_seconds
from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.characters import UNSPACED
from inspector.backend.text.wording import counted
from inspector.backend.transcript.build.byte_alignment import without_markers
from inspector.backend.transcript.build.draft import Draft, Segment, Token, Word
from inspector.backend.transcript.build.segments import share_words
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.tiers import TokenType


def recognises(source: SourceFile) -> bool:
    return holds_speech(source.json) or Fields(source.json).error() is not None


def read(source: SourceFile) -> Draft:
    reader = EntryReader(source.name)
    root = reader.entry(source.json.parsed())
    check_count(sum(1 for _ in root.walk()), "words", source.name)
    if reader.errors and not any(entry.text for entry in root.walk()):
        raise InspectorError(f"{source.name} holds no transcript, but an error: “{reader.errors[0]}”")
    seen = set(map(keys.plain, reader.keys_seen))
    tool = next((tool for tool in keys.TOOLS if seen.issuperset(tool.signs)), keys.ANY_TOOL)
    warnings = to_seconds(root, tool.per_second, likely_unit=100 if seen & {"stop", "t1"} else 1000)
    _name_speakers(root, reader.names)
    segments = _segments(root, warnings, is_whole=True)
    if "toffsetms" in seen:
        _end_rolling_captions(segments)
    draft = Draft.gather(tool.format, segments, language=reader.language, words_lead_with_spaces=True)
    draft.duration = _duration(source.json, segments)
    draft.times_some_words = "segs" in seen
    for warning in (*warnings, *_losses(reader)):
        draft.warn(warning)
    cut_at_speakers(draft, [speaker for segment in segments for speaker in word_speakers(segment)])
    return draft


def _losses(reader: EntryReader) -> list[str]:
    warnings = mention(reader.left_out)
    if reader.errors:
        warnings.append(f"{counted(len(reader.errors), 'result')} failed, first with “{reader.errors[0]}”")
    if reader.provisional:
        warnings.append(f"The file has {counted(reader.provisional, 'provisional result')}, left out here.")
    if reader.miscounted:
        warnings.append(
            f"In {counted(reader.miscounted, 'result')} the times are more or fewer than the words, "
            "so the words' times are estimated."
        )
    return warnings


def _duration(root: Json, segments: list[Segment]) -> float | None:
    """The recording's length, unless it is so far beyond the speech that it must be in another unit."""
    stated = Fields(root).take(("duration", "audiodurationsecs"), int, float)
    ends = [segment.end for segment in segments] + [segment.words[-1].end for segment in segments if segment.words]
    last = max(filter(None, ends), default=0)
    return float(stated) if stated and 0 < stated < 90 * last else None


def _name_speakers(root: Entry, names: dict[str, str]) -> None:
    """Put names for ids, and make a speaker of each channel where there are several."""
    several_channels = len({entry.channel for entry in root.walk()} - {None}) > 1
    for entry in root.walk():
        entry.speaker = names.get(str(entry.speaker), entry.speaker)
        if several_channels and entry.speaker is None and entry.channel is not None:
            entry.speaker = f"channel {entry.channel}"


def _segments(entry: Entry, warnings: list[str], is_whole: bool) -> list[Segment]:
    """`is_whole` says that the entry is all of a recording or channel, and not one phrase of it."""
    if not entry.words and are_words(entry.parts):
        entry.words = entry.parts
        entry.parts = []
    turns = Turns(turn.as_turn() for turn in entry.turns)
    if entry.parts:
        segments = _from_parts(entry, warnings, is_whole)
    elif is_whole and entry.span.start is None and any(word.span.start is not None for word in entry.words):
        segments = _from_words(entry, turns, warnings)
    else:
        segments = [_phrase(entry)]
    for segment in segments:
        if entry.turns:
            turns.label(segment)
        if segment.speaker is None:
            segment.speaker = entry.speaker
    return segments


def _from_parts(entry: Entry, warnings: list[str], is_whole: bool) -> list[Segment]:
    parts = entry.parts
    if len(parts) == 1 and parts[0].text is None:  # the times are wrapped in an object of their own
        parts[0].text = entry.text
    recordings = _recordings(parts)
    segments = []
    for part, recording in zip(parts, recordings, strict=True):
        stands_alone = recording is not None or part.channel is not None or (is_whole and len(parts) == 1)
        for segment in _segments(part, warnings, stands_alone):
            segment.recording = segment.recording or recording
            segments.append(segment)
    if len(segments) == 1 and segments[0].start is None:
        segments[0].start = entry.span.start
        segments[0].end = entry.span.end
    if entry.words and not any(segment.words for segment in segments):
        segments = share_words(segments, _words(entry))
    spoken = sum(len(letters(each.text or "".join(word.text for word in each.words))) for each in segments)
    if len(letters(without_markers(entry.text or ""))) > 1.1 * spoken:
        warnings.append("The file's whole text says more than its segments do. Only the segments are shown.")
    return segments


def _recordings(parts: list[Entry]) -> Sequence[str | None]:
    """A name for each part if they are results for different recordings, by their names or their clocks."""
    names = [part.recording for part in parts]
    if len(set(names) - {None}) > 1:
        return names
    are_results = all(part.span.start is None and part.speaker is None and part.channel is None for part in parts)
    if are_results:
        starts = [[each.span.start for each in part.walk() if each.span.start is not None] for part in parts]
        if any(following[0] <= before[-1] for before, following in pairwise(filter(None, starts))):
            return [str(number) for number in range(1, len(parts) + 1)]
    return [None] * len(parts)


def _phrase(entry: Entry) -> Segment:
    """One segment, with the words or tokens that the entry lists."""
    segment = Segment(entry.text, entry.span.start, entry.span.end, speaker=entry.speaker, confidence=entry.confidence)
    texts = [word.text or "" for word in entry.words]
    if entry.text is None and any(len(text.split()) > 1 and not each.span.end for text, each in _paired(entry)):
        segment.text = " ".join("".join(texts).split())  # a typed caption, in pieces only where its style changes
        return segment
    segment.words = _words(entry)
    if entry.words_are_tokens and _are_pieces(entry):
        segment.tokens = [
            Token(_token_type(text), word.span.start, word.span.end, word.confidence) for text, word in _paired(entry)
        ]
    return segment


def _paired(entry: Entry) -> list[tuple[str, Entry]]:
    return [(word.text or "", word) for word in entry.words]


def _token_type(piece: str) -> TokenType:
    return TokenType(None, piece.encode(errors="replace").decode(), piece.replace("▁", " ").encode(errors="replace"))


def _are_pieces(entry: Entry) -> bool:
    """Whether the words carry their own spaces, so that one without a space continues the last."""
    texts = [text.replace("▁", " ") for text, _ in _paired(entry)]
    if not entry.words_are_tokens:  # ElevenLabs lists the spaces between its whole words
        texts = [text for text in texts if text.strip()]
    if any(text[:1] == " " for text in texts[1:]):
        return True
    spells_text = "".join(texts).strip() == (entry.text or "").strip()
    return spells_text and (entry.words_are_tokens or not any(map(UNSPACED.search, texts)))


def _words(entry: Entry) -> list[Word]:
    """An entry's words or their pieces. Each that opens a word leads with a space."""
    words = [
        Word(text.replace("▁", " "), word.span.start, word.span.end, word.confidence, word.speaker)
        for text, word in _paired(entry)
    ]
    if not _are_pieces(entry):
        for word in words:
            word.text = " " + word.text
    return words


def _from_words(entry: Entry, turns: Turns, warnings: list[str]) -> list[Segment]:
    """Segments for a result that times only its words. They take their punctuation from its text."""
    if not _are_pieces(entry):
        entry.words = [word for text, word in _paired(entry) if text.strip()]
    words = _words(entry)
    channels = [word.channel for word in entry.words]
    text = without_markers(entry.text or "")
    slices = cut_like(text, [without_markers(word.text) for word in words]) if len(set(channels)) == 1 else None
    if slices:
        for word, written in zip(words, slices, strict=True):
            word.text = " " + written.strip() if word.text[:1] == " " else written
    elif letters(text) and len(set(channels)) == 1:
        warnings.append("The file's whole text differs from its list of words. The words are shown.")
    for word in words:
        if word.speaker is None and entry.turns:
            word.speaker = turns.speaker_during(word.start, word.end)
    return [
        Segment(
            "".join(slices[row] for row in run) if slices else None,
            words=[words[row] for row in run],
            speaker=words[run[0]].speaker,
        )
        for run in runs_by_channel(words, channels, lead_with_spaces=True)
    ]


def _end_rolling_captions(segments: list[Segment]) -> None:
    """YouTube's own captions stay on the screen while the next line is spoken."""
    spoken = [each for each in segments if each.text or any(word.text.strip() for word in each.words)]
    for segment, following in pairwise(spoken):
        if segment.start is not None and segment.end and following.start and following.start > segment.start:
            segment.end = min(segment.end, following.start)

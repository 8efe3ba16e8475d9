"""The transformers pipeline, whose chunks may be segments, words or characters, and say nothing of which."""

from msgspec import Struct

from inspector.backend.formats.engines.ctc_frames import segments_of
from inspector.backend.formats.engines.speakers import Turns
from inspector.backend.formats.engines.timed_json.entries import read_turns, turns_key
from inspector.backend.formats.engines.timed_json.left_out import left_out, mention
from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.characters import UNSPACED
from inspector.backend.text.wording import counted
from inspector.backend.tokenizer.whisper_layouts import WINDOW_S
from inspector.backend.transcript.build.draft import Draft, Segment, Token, Word
from inspector.backend.transcript.build.segments import segments_from
from inspector.backend.transcript.tiers import TokenType

FORMAT = "transformers-pipeline"
_LONGEST_OVERLAP_S = 10


class _Chunk(Struct):
    text: str
    timestamp: tuple[float | None, float | None]
    language: str | None = None
    speaker: str | int | None = None


def _is_chunk(item: Json) -> bool:
    start = item["timestamp"][0]
    return item.has("text") and len(item["timestamp"]) == 2 and (start.is_number or start.is_null)


def recognises(source: SourceFile) -> bool:
    first = source.json.as_list()[0]
    if source.json.is_list and _is_chunk(first):  # saved without the object around them
        return not first.has("words")
    chunks = first["chunks"]
    if len(chunks):
        return _is_chunk(chunks[0])
    results = source.json.as_list()
    return first.has("text") and all(each.keys() == ["text"] or each.has("text", "chunks") for each in results)


def read(source: SourceFile) -> Draft:
    is_bare = _is_chunk(source.json[0])
    results = [source.json] if is_bare else list(source.json.as_list())
    segments: list[Segment] = []
    language = None
    spaces = False
    restarts = 0
    unused: list[str] = []
    for number, result in enumerate(results, 1):
        listed = result if is_bare else result["chunks"]
        chunks = list(listed.each(_Chunk))
        turns = turns_key(result, {"chunks"})
        words = _words(chunks, result[turns] if turns else None)
        restarts += _onto_one_clock(words)
        found = _segments(words) if words else [Segment(result["text"].read(str))]
        for segment in found:
            segment.recording = str(number) if len(results) > 1 else None
        segments += found
        language = language or next((chunk.language for chunk in chunks if chunk.language), None)
        spaces |= any(chunk.text[:1] == " " and chunk.text.strip() for chunk in chunks)
        unused += left_out(result, ("text", "chunks", turns or ""))
        unused += left_out(listed[0], _Chunk.__struct_fields__)
    draft = Draft.gather(FORMAT, segments, language=language, words_lead_with_spaces=spaces, warnings=mention(unused))
    if restarts:
        draft.warn(
            f"The times fall back to zero {counted(restarts, 'time')}, where Whisper began a new window. "
            "The windows were put one after another, so the times after the first are estimates."
        )
    return draft


def _words(chunks: list[_Chunk], listed_turns: Json | None) -> list[Word]:
    """The chunks with their speakers. insanely-fast-whisper lists them a second time to give those."""
    words = [Word(chunk.text, *chunk.timestamp, speaker=chunk.speaker) for chunk in chunks]
    if listed_turns is None:
        return words
    entries = read_turns(listed_turns)
    turns = Turns(entry.as_turn() for entry in entries)
    for at, word in enumerate(words):
        if at < len(entries) and entries[at].span[:2] == (word.start, word.end):
            word.speaker = entries[at].speaker
        elif word.speaker is None:
            word.speaker = turns.speaker_during(word.start, word.end)
    return words


def _onto_one_clock(words: list[Word]) -> int:
    """Some versions count time from the start of each window. Add the windows' offsets, and count the restarts."""
    if any((time or 0) > WINDOW_S + 1 for word in words for time in (word.start, word.end)):
        return 0
    restarts = 0
    offset = 0.0
    reached = 0.0
    resumes = False
    for word in words:
        if not word.text.strip():
            # An empty chunk that runs backwards shows that the next window began where the last speech ended.
            resumes |= word.start is not None and word.end is not None and word.end < word.start
            continue
        if word.start is not None and _opens_window(word.start, reached, resumes):
            offset += reached if resumes else WINDOW_S
            restarts += 1
        resumes = False
        reached = max(word.start or 0, word.end or 0)
        if restarts:
            word.start = None if word.start is None else word.start + offset
            word.end = None if word.end is None else word.end + offset
            word.estimated = True
    return restarts


def _opens_window(start: float, reached: float, resumes: bool) -> bool:
    """Chunks of one window may overlap a little, but never fall back far or to its very start."""
    fall = reached - start
    return fall > _LONGEST_OVERLAP_S or (fall > 0 and resumes) or (fall > 2 and start == 0)


def _segments(words: list[Word]) -> list[Segment]:
    if any(word.text == " " for word in words) and sum(len(word.text) == 1 for word in words) > 0.7 * len(words):
        letters = [Token(TokenType(None, each.text, each.text.encode()), each.start, each.end) for each in words]
        return list(segments_of(letters))
    if sum(len(word.text.split()) > 1 for word in words) > 0.1 * len(words):
        return [_as_segment(word, []) for word in words]
    if sum(len(UNSPACED.findall(word.text)) for word in words) > 4 * len(words):  # phrases, even in word mode
        return [_as_segment(word, [word]) for word in words]
    return segments_from(words, lead_with_spaces=any(word.text[:1] == " " for word in words))


def _as_segment(chunk: Word, words: list[Word]) -> Segment:
    return Segment(chunk.text, chunk.start, chunk.end, words, speaker=chunk.speaker, estimated=chunk.estimated)

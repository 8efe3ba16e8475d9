"""What an export holds, read from the file itself.

A file is read in the same way when it is written and when it comes back. So whatever its format repairs, rounds or
leaves out is the same both times, and any difference is somebody's edit.
"""

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.files import digest_of
from inspector.backend.corrections.edits.marks import RESERVED_TIER_NAMES
from inspector.backend.corrections.entries import Export, ExportedSegment, Label, OutsideTier
from inspector.backend.corrections.notes import as_notes
from inspector.backend.sharing.added_tiers import our_part
from inspector.backend.sharing.work import Work
from inspector.backend.storage.read_source import read_source
from inspector.backend.transcript import tier_names
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tier_links import MARKS, Span, TierLinks
from inspector.backend.transcript.tier_names import STATUS
from inspector.backend.transcript.tiers import NamedTier, Tier, Timing

_STATED = Timing.SOURCE, Timing.EDITED  # times that the file gives, and that were not estimated in reading it


class Held(NamedTuple):
    """All that a file holds."""

    export: Export  # with no id and no corrections yet
    tiers: tuple[OutsideTier, ...]  # those that are neither speech nor notes


def read_back(work: Work, path: Path, like: Export | None = None, encoding: str | None = None) -> Held:
    """Read a file, with its tiers taken as they were in the export that it is `like`."""
    digest = digest_of(path)  # first, so that a file that is saved meanwhile is seen to have changed
    export = Export(str(path), "", digest, options=like.options if like else {})
    if like and like.added_tiers:
        export = replace(export, added_tiers=like.added_tiers, project_tiers=like.project_tiers)
        with our_part(path, like) as part:
            transcript = read_as_exported(work, part, like)
    else:
        transcript = read_as_exported(work, path, like, encoding)
    export = replace(export, format=transcript.format)
    if transcript.source_document is None or not transcript.tiers:
        segments = tuple(_segment(transcript, row) for row in range(len(transcript.segments)))
        return Held(replace(export, segments=segments, note_tiers=(*transcript.note_tiers, STATUS)), ())
    return _from_tiers(work, transcript, export)


def read_as_exported(work: Work, path: Path, like: Export | None, encoding: str | None = None) -> Transcript:
    """A file, with the same tiers as its speech as in the export that it is `like`."""
    transcript = read_source(path, None, encoding, None, None)
    speech = [tier.name for tier in transcript.tiers if tier.is_speech]
    if any(map(tier_names.speech_name, speech)):
        return transcript
    # In the user's own file, the guess at the speech may not be theirs, or may be misled by a new tier.
    known = like.speech_tiers if like else [tier.name for tier in work.transcript.source.tiers if tier.is_speech]
    wanted = [tier.name for tier in transcript.tiers if tier.name in known]
    if not wanted or wanted == speech or (set(wanted) < set(speech) and not work.memory.origin.tier):
        return transcript
    return read_source(path, None, encoding, wanted, None)


def _segment(transcript: Transcript, row: int) -> ExportedSegment:
    segments = transcript.segments
    words = transcript.words
    is_timed = int(segments.timing[row]) != Timing.NONE
    rows = transcript.words_of(row)
    columns = (each[rows.start : rows.stop].tolist() for each in (words.label, words.start, words.end, words.timing))
    stated = (
        (words.labels[label], start, end)
        for label, start, end, timing in zip(*columns, strict=True)
        if timing in _STATED
    )
    return ExportedSegment(
        text=segments.text(row),
        start_us=int(segments.start[row]) if is_timed else None,
        end_us=int(segments.end[row]) if is_timed else None,
        speaker=transcript.speaker(row),
        recording=transcript.recording(row),
        status=transcript.status(row),
        notes=transcript.remark(row).notes,
        words=tuple(stated),
    )


def _from_tiers(work: Work, transcript: Transcript, export: Export) -> Held:
    """A TextGrid or EAF. Its tiers are taken one by one, since an editor lets them drift apart."""
    links = TierLinks(transcript)
    segments = list(_utterances(transcript, links))
    known = {*work.transcript.note_tiers, STATUS}
    spans = set(transcript.segments.spans())
    note_tiers = {
        note.place: note.name
        for note in links.note_tiers
        if note.name in known or _is_new_note_tier(work, transcript.tiers[note.place], spans)
    }
    others = []
    for place, tier in enumerate(transcript.tiers):
        owner, _, role = tier.name.rpartition(" - ")
        if tier.is_speech or place in note_tiers or tier_names.speech_name(tier.name):
            continue
        if role in known and not tier.points and _attach(tier, owner, role, segments):
            note_tiers[place] = role
        elif not tier_names.is_about_words(role) and role not in ("original", "deleted"):
            others.append(_outside_tier(tier))
    names = (name for name in note_tiers.values() if name in known or name not in RESERVED_TIER_NAMES)
    export = replace(
        export,
        segments=tuple(segments),
        speech_tiers=tuple(tier.name for tier in transcript.tiers if tier.is_speech),
        note_tiers=tuple(dict.fromkeys(names)),
        other_tiers={tier.name: digest_of_tier(tier) for tier in others},
    )
    return Held(export, tuple(others))


def _is_new_note_tier(work: Work, tier: NamedTier, segment_spans: set[Span]) -> bool:
    """Whether a tier can become notes. One with times of its own would lose them."""
    if any(each.name == tier.name for each in work.transcript.outside_tiers):
        return False
    return all((start, end) in segment_spans for text, start, end in _labels(tier) if text.strip())


def _utterances(transcript: Transcript, links: TierLinks) -> Iterator[ExportedSegment]:
    """The segments, each with the words that lie in it. Words that have lost their utterance are no segment."""
    names = {tier.name: tier_names.speech_name(tier.name) for tier in transcript.tiers}
    owners = {name.owner for name in names.values() if name and name.role == "utterances"}
    speakers = {tier_names.split_owner(owner)[0] for owner in owners}
    speakers |= {transcript.speaker(row) for row in links.homes}
    words = {
        name.owner: _WordTier(tier) for tier in transcript.tiers if (name := names[tier.name]) and name.role == "words"
    }
    for row in range(len(transcript.segments)):
        segment = _segment(transcript, row)
        if row not in links.homes:
            if segment.speaker not in speakers:
                yield segment
            continue
        tier = transcript.tiers[links.homes[row].place]
        segment = replace(segment, tier=tier.name)
        if (name := names[tier.name]) and name.owner in words:
            text = tier.text(links.homes[row].row).strip()
            segment = replace(segment, text=text, words=words[name.owner].within(segment))
        yield segment


class _WordTier:
    """A tier of words, for finding those whose middle lies in a segment."""

    def __init__(self, tier: NamedTier) -> None:
        self._words = sorted((word for word in _labels(tier) if word[0].strip()), key=lambda word: word[1] + word[2])
        self._middles = [(start + end) / 2 for _, start, end in self._words]

    def within(self, segment: ExportedSegment) -> tuple[Label, ...]:
        first = bisect_left(self._middles, segment.start_us or 0)
        stop = bisect_left(self._middles, segment.end_us or 0)
        return tuple((text.strip(), start, end) for text, start, end in self._words[first:stop])


def _attach(tier: NamedTier, owner: str, name: str, segments: list[ExportedSegment]) -> bool:
    """Give the texts of a tier of notes, some of which no longer lie at a segment, to those that they overlap most."""
    speech = tier_names.tier_name(owner, "utterances")
    places = [place for place, segment in enumerate(segments) if segment.tier == speech]
    starts = [segments[place].start_us or 0 for place in places]
    ends = [segments[place].end_us or 0 for place in places]
    latest_ends = list(accumulate(ends, max))
    for text, start, end in _labels(tier):
        near = range(bisect_right(latest_ends, start), bisect_left(starts, end))
        if not near or not text.strip():
            continue
        place = places[max(near, key=lambda at: min(end, ends[at]) - max(start, starts[at]))]
        segment = segments[place]
        if name != STATUS:
            notes = dict(segment.notes)
            notes[name] = f"{notes.get(name, '')} {text}".strip()
            segments[place] = replace(segment, notes=as_notes(notes))
        elif text.strip().lower() not in MARKS:
            raise InspectorError(f"The tier “{tier.name}” has “{text}”, which is neither “checked” nor “doubtful”.")
        elif segment.status != "doubtful":
            segments[place] = replace(segment, status=MARKS[text.strip().lower()])
    return bool(places)


def _labels(tier: Tier) -> Iterable[Label]:
    rows = zip(tier.texts(), tier.spans(), tier.timing.tolist(), strict=True)
    return [(text, start, end) for text, (start, end), timing in rows if timing != Timing.NONE]


def _outside_tier(tier: NamedTier) -> OutsideTier:
    info = tier.info
    return OutsideTier(info.name, tuple(_labels(tier)), info.speaker, info.parent, info.relation, tier.points)


def digest_of_tier(tier: OutsideTier) -> str:
    """The times of a symbolic tier are its parent's, so they do not count."""
    is_symbolic = tier.relation in ("associated", "symbolic_subdivision")
    items = [text for text, _, _ in tier.items] if is_symbolic else tier.items
    return hashlib.sha256(msgspec.json.encode(items)).hexdigest()[:16]

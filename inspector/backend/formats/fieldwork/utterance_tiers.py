"""From utterances to a draft: a tier for each speaker's each line, named as in our exports."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from inspector.backend.base.errors import InspectorError
from inspector.backend.base.limits import MAX_TIERS, check_count
from inspector.backend.formats.exchange.annotation_tiers import named_tier
from inspector.backend.formats.exchange.source_tier import Item, SourceTier
from inspector.backend.formats.fieldwork.utterances import (
    AS_WRITTEN,
    SPEECH,
    Utterance,
    estimate_missing_times,
    split_words,
)
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.text.wording import counted, listed
from inspector.backend.transcript.build.draft import Draft, Segment, Word
from inspector.backend.transcript.model import Remark
from inspector.backend.transcript.tier_names import owner_name, tier_name
from inspector.backend.transcript.tiers import TierInfo

_WORDS = "words"
_MOST_OVERLAPS = 8  # further sets of tiers for one speaker


class _Key(NamedTuple):
    """Which tier a line goes to."""

    speaker: str | None
    overlap: int  # above 0 for speech that overlaps the speaker's own
    line: str

    @property
    def name(self) -> str:
        return tier_name(owner_name(self.speaker, self.overlap), self.line)


def draft_from_utterances(
    source: SourceFile,
    format: str,
    utterances: list[Utterance],
    warnings: list[str],
    media: Iterable[str] = (),
    language: str | None = None,
) -> Draft:
    """A draft whose segments are the lines of speech, or the lines that the user asked for."""
    if estimated := estimate_missing_times(utterances):
        warnings.append(f"The file lacks a start or end for {counted(estimated, 'utterance')}, so that is estimated.")
    utterances = _with_ties_by_speaker(utterances)
    overlaps = _overlaps(utterances)
    members = _members(utterances, overlaps)
    check_count(len(members), "tiers", source.name, MAX_TIERS)
    speech = _speech(source, list(members))
    # Tiers have one clock, and their items find one another by time. Failing that, segments carry the notes.
    is_one = len({each.recording for each in utterances}) <= 1
    notes_in_tiers = is_one and any(each.start is not None for each in utterances)
    segments = list(_segments(utterances, overlaps, speech, with_notes=not notes_in_tiers))
    tiers = [named_tier(source, _tier(key, found), key in speech) for key, found in members.items()]
    noted = {name for each in segments if each.remark for name, _ in each.remark.notes}
    return Draft.gather(
        format,
        segments,
        language=language,
        warnings=[*warnings, *_about_markup(utterances), *([] if notes_in_tiers else _about_wordless(utterances))],
        tiers=tuple(tiers) if is_one else (),
        note_tiers=tuple(dict.fromkeys(key.line for key in members if key.line in noted)),
        notes_in_tiers=notes_in_tiers,
        named_media=tuple(filter(None, media)) if is_one else (),
        times_some_words=True,
    )


def _with_ties_by_speaker(utterances: list[Utterance]) -> list[Utterance]:
    """The file's order, except that those who start together come in the order of their tiers, as in an EAF."""
    speakers = {name: place for place, name in enumerate(dict.fromkeys(each.speaker for each in utterances))}
    ordered: list[Utterance] = []
    for (_, start), same in groupby(utterances, lambda each: (each.recording, each.start)):
        run = list(same)
        if start is not None:
            run.sort(key=lambda each: speakers[each.speaker])
        ordered += run
    return ordered


def _overlaps(utterances: list[Utterance]) -> list[int]:
    """For each utterance, the first of its speaker's sets of tiers that is free at its time."""
    found = [0] * len(utterances)
    latest: dict[tuple[str | None, str | None, int], tuple[float, float]] = {}
    for at in sorted(range(len(utterances)), key=lambda at: utterances[at].start or 0):
        each = utterances[at]
        if each.start is None or each.end is None or SPEECH not in each.lines:
            continue
        while found[at] < _MOST_OVERLAPS and (span := latest.get((each.recording, each.speaker, found[at]))):
            if each.start > span[0] and each.start >= span[1]:
                break
            found[at] += 1
        latest[each.recording, each.speaker, found[at]] = (each.start, each.end)
    return found


def _members(utterances: list[Utterance], overlaps: list[int]) -> dict[_Key, list[Utterance]]:
    """The utterances of each tier. A speaker's tiers stand together, with the speech first."""
    found: dict[_Key, list[Utterance]] = {}
    speakers: dict[str | None, int] = {}
    for utterance, overlap in zip(utterances, overlaps, strict=True):
        speakers.setdefault(utterance.speaker, len(speakers))
        lines = [*utterance.lines, _WORDS] if _timed(utterance.words) else utterance.lines
        for line in lines:
            found.setdefault(_Key(utterance.speaker, overlap, line), []).append(utterance)
    order = sorted(found, key=lambda key: (speakers[key.speaker], key.overlap, key.line != SPEECH, key.line != _WORDS))
    return {key: found[key] for key in order}


def _speech(source: SourceFile, keys: list[_Key]) -> set[_Key]:
    """The tiers of speech. The user may name a tier, a line of every speaker, or a speaker."""
    spoken = [key for key in keys if key.line in (SPEECH, _WORDS)]
    if not source.speech_tiers:
        return set(spoken)
    chosen: set[_Key] = set()
    for name in source.speech_tiers:
        found = [key for key in keys if name in (key.name, key.line)] or [key for key in spoken if key.speaker == name]
        if not found:
            names = listed((f"“{key.name}”" for key in keys), 12) or "none"
            raise InspectorError(f"{source.name} has no tier “{name}”. It has {names}.")
        chosen.update(found)
    return chosen


def _tier(key: _Key, utterances: list[Utterance]) -> SourceTier:
    parent = key._replace(line=SPEECH).name
    utterances = sorted(utterances, key=lambda each: each.start or 0)
    if key.line == _WORDS:
        items = [Item(word.text, word.start, word.end) for each in utterances for word in _timed(each.words)]
        return SourceTier(TierInfo(key.name, key.speaker, parent, "included"), items)
    items = [Item(each.lines[key.line], each.start, each.end, each.estimated) for each in utterances]
    if key.line != SPEECH and all(SPEECH in each.lines for each in utterances):
        return SourceTier(TierInfo(key.name, key.speaker, parent, "associated"), items)
    return SourceTier(TierInfo(key.name, key.speaker), items)


def _timed(words: Iterable[Word]) -> list[Word]:
    return [word for word in words if word.start is not None and word.end is not None]


def _segments(
    utterances: list[Utterance], overlaps: list[int], speech: set[_Key], with_notes: bool
) -> Iterator[Segment]:
    for utterance, overlap in zip(utterances, overlaps, strict=True):
        chosen = [line for line in utterance.lines if _Key(utterance.speaker, overlap, line) in speech]
        if utterance.words and not chosen and _Key(utterance.speaker, overlap, _WORDS) in speech:
            chosen = [SPEECH]
        remark = None
        if with_notes:
            notes = {line: text for line, text in utterance.lines.items() if line != SPEECH and line not in chosen}
            remark = Remark.of(None, notes)
        for line in chosen:
            if text := utterance.lines[line]:
                yield Segment(
                    text,
                    utterance.start,
                    utterance.end,
                    words=utterance.words if line == SPEECH and utterance.words else _words(text, utterance),
                    speaker=utterance.speaker,
                    recording=utterance.recording,
                    estimated=utterance.estimated,
                    remark=remark,
                )


def _words(text: str, utterance: Utterance) -> list[Word]:
    texts = split_words(text)
    if len(texts) == 1:
        return [Word(text, utterance.start, utterance.end, estimated=utterance.estimated)]
    return list(map(Word, texts))


def _about_markup(utterances: list[Utterance]) -> list[str]:
    marked = sum(AS_WRITTEN in each.lines for each in utterances)
    if not marked:
        return []
    return [f"Codes, pauses and events are no words. For {counted(marked, 'utterance')}, “{AS_WRITTEN}” keeps them."]


def _about_wordless(utterances: list[Utterance]) -> list[str]:
    wordless = sum(any(each.lines.values()) and not each.lines.get(SPEECH) for each in utterances)
    if not wordless:
        return []
    return [f"Notes that have no speech to belong to are not exported: {wordless:,} in all."]

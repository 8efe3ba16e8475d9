"""An export that has come back, together with the version of it that it was made from."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.entries import Export, ExportedSegment, OutsideTier, Snapshot
from inspector.backend.corrections.merge.passages import Passage
from inspector.backend.export.options import ExportOptions
from inspector.backend.export.registry import FORMATS, export
from inspector.backend.sharing.added_tiers import added_export_like
from inspector.backend.sharing.kinship import share_text, share_times
from inspector.backend.sharing.reading_back import read_back
from inspector.backend.sharing.unread import as_read
from inspector.backend.sharing.versions import distance, versions
from inspector.backend.sharing.work import Work
from inspector.backend.text.wording import counted

# By how much another version must be nearer than the last one at that path. One segment typed back is only an edit.
_CLEARLY_NEARER = 3
_FEWEST_TO_MISS = 8  # segments
_OUR_JSON = "token-inspector"


class Returned(NamedTuple):
    """A file as it was and as it is."""

    base: Export
    now: Export
    old: list[Passage]
    new: list[Passage]
    changed_tiers: tuple[OutsideTier, ...]  # new ones too, of those that are neither speech nor notes
    overruled: list[ExportedSegment]  # where the tier of words disagrees with the utterance

    @property
    def removed_tiers(self) -> list[str]:
        return [name for name in self.base.other_tiers if name not in self.now.other_tiers]

    @property
    def new_note_tiers(self) -> list[str]:
        return [name for name in self.now.note_tiers if name not in self.base.note_tiers]


def returned(work: Work, path: Path, author: str | None = None, encoding: str | None = None) -> Returned:
    """Read an export and find its base. One that is damaged, or is not an export of this transcript, is refused."""
    last = work.last_seen_at(path)
    last = last and as_read(work, last)
    now, tiers = read_back(work, path, last or added_export_like(work, path), encoding)
    base = _base(work, path, now, last)
    old, new, overruled = versions(base, now, author)
    if not (share_times(old, new) or share_text(old, new)):
        raise InspectorError(f"{path.name} is not an export of {work.name}: their texts and times are different.")
    if any(each.tier for each in base.segments) and not any(each.tier for each in now.segments):
        raise InspectorError(
            f"{path.name} now reads as single words, with no tier of utterances, and cannot be merged."
        )
    if len(old) >= _FEWEST_TO_MISS and 4 * len(new) < len(old):
        raise InspectorError(
            f"{path.name} has only {counted(len(new), 'segment')} of {len(old):,}. It may be cut off, or an excerpt."
        )
    changed = tuple(tier for tier in tiers if now.other_tiers[tier.name] != base.other_tiers.get(tier.name))
    recording = base.options.get("recording")
    old = in_our_recordings(work, old, path, recording)
    new = in_our_recordings(work, new, path, recording)
    return Returned(base, now, old, new, changed, overruled)


def in_our_recordings(work: Work, passages: list[Passage], path: Path, only: object = None) -> list[Passage]:
    """Another file's segments, with our names for their recordings. `only` is the one that it is known to hold."""
    ours = work.transcript.source.recordings
    if only in ours or len(ours) < 2:
        name = str(only) if only in ours else next(iter(ours), None)
        if len({each.entry.recording for each in passages}) < 2:
            return [each._replace(entry=replace(each.entry, recording=name)) for each in passages]
    if any(each.entry.recording not in ours for each in passages):
        raise InspectorError(f"{path.name} does not name the same recordings as {work.name}.")
    return passages


def _base(work: Work, path: Path, now: Export, last: Export | None) -> Export:
    """The version that a file is nearest to. A file may have been renamed, or saved from another export."""
    if last is None or not _can_be_base(last, now):
        return min([*_known(work, now), *_uncorrected(work, path, now)], key=lambda each: distance(each, now))
    to_beat = distance(last, now) - _CLEARLY_NEARER
    if to_beat < 0:
        return last
    known = _known(work, now, last)
    plain_texts = set(work.transcript.source.segments.labels)
    if 2 * sum(segment.text not in plain_texts for segment in now.segments) <= to_beat:  # or it cannot be nearer
        known += _uncorrected(work, path, now)
    nearest = min(known, key=lambda each: distance(each, now))
    return nearest if distance(nearest, now) <= to_beat else last


def _known(work: Work, now: Export, last: Export | None = None) -> list[Export]:
    """The remembered versions that a file may have come from, the newest first. `last` has been read already."""
    found = []
    for each in (*work.corrections.outside.exports[::-1], *work.memory.exports[::-1]):
        if each.unread and last and (each.id, each.sha256) == (last.id, last.sha256):
            found.append(last)
        elif _can_be_base(each, now) and (read := as_read(work, each)):
            found.append(read)
    return found


def _can_be_base(export: Export, now: Export) -> bool:
    return export.corrections is not None and export.format == now.format


def _uncorrected(work: Work, path: Path, now: Export) -> list[Export]:
    """What an export of the recogniser's text holds, for each recording if the format has room for only one."""
    format = FORMATS.get("json" if now.format == _OUR_JSON else path.suffix.lower().removeprefix("."))
    format = FORMATS.get(now.format, format)
    if not format or (format is FORMATS["json"] and now.format != _OUR_JSON):
        raise InspectorError(
            f"{path.name} is neither an export nor a review file. To carry corrections from one run of a recogniser to "
            "another, merge the old run's review file into the new run."
        )
    original = Corrected.untouched(work.transcript.source)
    names = original.spoken_recordings()
    found = []
    with tempfile.TemporaryDirectory() as folder:
        for recording in names if format.one_recording and len(names) > 1 else [None]:
            draft = Path(folder) / f"uncorrected{format.suffix}"
            export(original, draft, format, ExportOptions(recording=recording), overwrite=True)
            found.append(
                replace(read_back(work, draft).export, options={"recording": recording}, corrections=Snapshot())
            )
    return found

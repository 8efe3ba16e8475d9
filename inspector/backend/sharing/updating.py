"""Bringing an exported EAF up to date from within, once its other tiers have been worked on in ELAN.

A review keeps such tiers only as timed texts. Written afresh from those, glosses would lose their parents.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.document import corrected
from inspector.backend.corrections.entries import Corrections, Export
from inspector.backend.corrections.merge.passages import Passage, foreign
from inspector.backend.corrections.merge.three_way import Merger
from inspector.backend.export.options import ExportOptions
from inspector.backend.formats.exchange.eaf import Eaf
from inspector.backend.sharing.outside_changes import unmerged_changes
from inspector.backend.sharing.reading_back import digest_of_tier, read_as_exported
from inspector.backend.sharing.work import Work


def updated_export(work: Work, path: Path, last: Export, options: ExportOptions) -> Corrected | None:
    """The EAF at a path, with what was corrected here since it was `last` seen. None if it is to be written afresh."""
    outside = work.transcript.outside_tiers
    is_worked_on = any(tier.name in last.other_tiers for tier in outside)
    if not is_worked_on or last.corrections is None or not _keeps_layout(work, last, options):
        return None
    if unmerged_changes(work, path):  # the user has chosen to overwrite them
        return None
    file = read_as_exported(work, path, last)
    ours = Merger(work.transcript)
    theirs = Merger(Corrected.untouched(file))
    old = ours.passages(last.corrections.corrections())
    speakers = _speakers_there(old, theirs.passages(Corrections()))
    new = ours.passages(work.corrections)
    edits = theirs.translated(_moved(old, speakers), _moved(new, speakers), Corrections())
    result = corrected(file, edits)
    if _texts(result) != _texts(work.transcript):
        return None
    from_elsewhere = tuple(tier for tier in outside if last.other_tiers.get(tier.name) != digest_of_tier(tier))
    return replace(result, outside_tiers=from_elsewhere, audio=work.transcript.audio)


def _keeps_layout(work: Work, last: Export, options: ExportOptions) -> bool:
    """Whether the file has a project's tiers, from a template or from the source, and no others are asked for."""
    if options.add_to or options.recording is not None:
        return False
    if template := last.options.get("template"):
        return not options.template or Path(options.template).name == Path(template).name
    had_own_tiers = set(last.speech_tiers) & {tier.name for tier in work.transcript.source.tiers}
    return isinstance(work.transcript.source_document, Eaf) and bool(had_own_tiers) and not options.chooses_tiers


def _speakers_there(ours: list[Passage], theirs: list[Passage]) -> dict[str | None, str | None]:
    """The file's name for each of our speakers. A template's participant stands in for speech that has none."""
    by_text = {each.entry.text: each.entry.speaker for each in theirs}
    votes = defaultdict[str | None, Counter[str | None]](Counter)
    for each in ours:
        if each.entry.text in by_text:
            votes[each.entry.speaker][by_text[each.entry.text]] += 1
    return {speaker: names.most_common(1)[0][0] for speaker, names in votes.items() if speaker not in names}


def _moved(passages: list[Passage], speakers: dict[str | None, str | None]) -> list[Passage]:
    """Our segments as those of the file."""
    entries = (foreign(each.entry) for each in passages)
    return [
        Passage(structs.replace(entry, speaker=speakers.get(entry.speaker, entry.speaker), recording=None))
        for entry in entries
    ]


def _texts(transcript: Corrected) -> list[str]:
    return sorted(filter(None, ("".join(text.split()) for text in transcript.segments.texts())))

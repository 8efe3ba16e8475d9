"""Another copy of the corrections, as corrections to our own original, and what it has in common with ours."""

import filecmp
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from inspector.backend.audio.find_recording import find_recording
from inspector.backend.base.errors import InspectorError
from inspector.backend.corrections.entries import Ancestry, Corrections, MergedCopy
from inspector.backend.corrections.merge.passages import Passage, foreign, passages, plain_entries
from inspector.backend.corrections.merge.three_way import Merger
from inspector.backend.sharing.kinship import share_text
from inspector.backend.sharing.returned import in_our_recordings
from inspector.backend.sharing.work import Work
from inspector.backend.storage.open_review import OpenRequest, open_as_saved
from inspector.backend.storage.review_file.decoding import refusing_damage
from inspector.backend.storage.review_file.fit_check import check_fit
from inspector.backend.storage.review_file.history import common_ancestor, contains
from inspector.backend.storage.review_file.journal import read_journal
from inspector.backend.storage.review_file.load import read_original, read_saved
from inspector.backend.storage.review_file.names import is_journal_name
from inspector.backend.storage.review_file.original_columns import original_digest
from inspector.backend.storage.review_file.saved import SavedReview
from inspector.backend.transcript.model import Transcript


class OtherCopy(NamedTuple):
    """A colleague's review file, a conflicted copy, or the review of another run of the recogniser."""

    ancestry: Ancestry
    base: Corrections
    corrections: Corrections


def other_copy(work: Work, merger: Merger, path: Path) -> OtherCopy:
    """Read a review file or a journal. One that is damaged, or is about another recording, is refused."""
    saved, original, ancestry = _read(path)
    with refusing_damage(path):
        check_fit(original, saved.corrections)
    ours = work.transcript.source
    if original_digest(original) == original_digest(ours) and _says_the_same(original, ours):
        return OtherCopy(ancestry, _base(work, saved, ancestry), saved.corrections)
    merged = _latest([*work.corrections.outside.copies], work, ancestry)
    base = merged.corrections.corrections() if merged else Corrections()
    carried = _carried(work, merger, saved, original, path)
    carried.model_scores = saved.corrections.model_scores  # they hold wherever a word has the same text and times
    return OtherCopy(ancestry, base, carried)


def _read(path: Path) -> tuple[SavedReview, Transcript, Ancestry]:
    if is_journal_name(path) and (journal := read_journal(path)):
        review = open_as_saved(OpenRequest(path))
        return review.saved, review.transcript.source, {journal.id: 1}
    saved = read_saved(path)
    return saved, read_original(saved), saved.history.ancestry


def _says_the_same(one: Transcript, other: Transcript) -> bool:
    """Whether two readings with the same text and times agree in the rest that corrections build on."""
    return (
        one.words.texts() == other.words.texts()
        and one.recordings == other.recordings
        and one.remarks == other.remarks
        and one.speakers == other.speakers
    )


def _base(work: Work, theirs: SavedReview, ancestry: Ancestry) -> Corrections:
    """The latest corrections that both copies have: as one merged them from the other, or as they were when copied."""
    memory = work.memory
    my_counts = {each.id: each.count for each in memory.history.revisions}
    shared = {each.id: min(each.count, my_counts[each.id]) for each in theirs.history.revisions if each.id in my_counts}
    copies = [*work.corrections.outside.copies, *theirs.corrections.outside.copies]
    if merged := _latest([each for each in copies if contains(each.ancestry, shared)], work, ancestry):
        return merged.corrections.corrections()
    return common_ancestor((memory.corrections, memory.history), (theirs.corrections, theirs.history))


def _latest(copies: list[MergedCopy], work: Work, theirs: Ancestry) -> MergedCopy | None:
    """Of the merged copies that both sides contain, the one with the most changes."""
    shared = [
        each for each in copies if contains(work.memory.ancestry, each.ancestry) and contains(theirs, each.ancestry)
    ]
    return max(shared, key=lambda each: sum(each.ancestry.values()), default=None)


def _carried(work: Work, merger: Merger, saved: SavedReview, original: Transcript, path: Path) -> Corrections:
    """Corrections to another original, made to ours by time and text. A checked segment is carried whole."""
    plain = plain_entries(original)
    old = [Passage(foreign(entry)) for entry in plain]
    new = [
        Passage(foreign(entry), is_vouched=entry.status == "checked" and slot in saved.corrections.slots)
        for entry, slot, _ in passages(plain, saved.corrections)
    ]
    if saved.source.sha256 != work.memory.origin.sha256:
        ours = merger.passages(Corrections())
        if not (share_text(old, ours) or share_text(new, ours) or _is_our_recording(work, saved.audio)):
            raise InspectorError(
                f"{path.name} corrects {original.path.name}, which is not about the same recording as {work.name}: "
                "their texts and times are different."
            )
    start = Corrections(tiers=saved.corrections.tiers, dismissed=saved.corrections.dismissed)
    carried = merger.translated(in_our_recordings(work, old, path), in_our_recordings(work, new, path), start)
    # Their segments belong to the other original, so only the two texts of a conflict come along.
    carried.conflicts = tuple(
        replace(each, slots=None, my_segments=(), their_segments=()) for each in saved.corrections.conflicts
    )
    carried.outside = saved.corrections.outside
    return carried


def _is_our_recording(work: Work, audio: Path | None) -> bool:
    """Two runs on a language that the recogniser hardly knows may have little text in common."""
    ours = audio and find_recording(work.transcript)
    try:
        return bool(audio and ours and filecmp.cmp(audio, ours, shallow=False))
    except (OSError, ValueError):
        return False

"""Reading a review file, with its journal replayed."""

from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from inspector.backend.base.files import read_text
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.document import corrected
from inspector.backend.storage.review_file.decoding import refusing_damage, version_of
from inspector.backend.storage.review_file.fit_check import check_fit
from inspector.backend.storage.review_file.history import History, stamp_of
from inspector.backend.storage.review_file.journal import Journal, read_journal
from inspector.backend.storage.review_file.names import followed, journal_of
from inspector.backend.storage.review_file.original_columns import decode_original
from inspector.backend.storage.review_file.saved import Fingerprints, SavedReview
from inspector.backend.storage.review_file.schema import Contents, JournalHeadV1, Update
from inspector.backend.transcript.model import Transcript


def read_saved(path: Path) -> SavedReview:
    """The corrections in a review file and its journal. The original is not decoded yet."""
    seen = Fingerprints.of(path)
    journal = read_journal(journal_of(path))  # first, or a window that compacts it meanwhile would hide it from us
    with refusing_damage(path):
        text = read_text(path)
        version_of(text, path)
        contents = msgspec.json.decode(text, type=Contents)
        saved = _from_contents(path, contents, msgspec.json.decode(text, type=dict[str, msgspec.Raw]))
    # Version 1 gave a file the same stamp at several writings, so only a journal that was begun on it is surely newer.
    if journal and isinstance(journal.head, JournalHeadV1) and journal.head.extends == contents.stamp:
        journal.replay(saved)
        journal = None
    if contents.version == 1 or contents.stamp != stamp_of(saved.corrections):
        saved.history.record_unknown(saved.corrections)
    if journal:
        _bring_in(journal, saved)
    saved.disk.seen = seen
    saved.disk.ancestry = saved.history.ancestry
    return saved


def read_original(saved: SavedReview) -> Transcript:
    """The recogniser's output as the review file holds it."""
    assert saved.original is not None, "only asked of what was read from a review file"
    with refusing_damage(saved.path):
        return decode_original(msgspec.Raw(saved.original.data), saved.source_path)


def with_corrections(original: Transcript, saved: SavedReview) -> Corrected:
    with refusing_damage(saved.path):
        check_fit(original, saved.corrections)
    return replace(corrected(original, saved.corrections), audio=saved.audio)


def _from_contents(path: Path, contents: Contents, members: dict[str, msgspec.Raw]) -> SavedReview:
    saved = SavedReview(
        path,
        contents.source,
        history=History.of(contents.history),
        audio=followed(contents.audio, path.parent) if contents.audio else None,
        exports=contents.exports,
        alternatives=contents.alternatives,
        original=np.frombuffer(contents.original, np.uint8),
    )
    whole = Update(
        corrections=contents.corrections,
        tiers=contents.tiers,
        dismissed=contents.dismissed,
        conflicts=contents.conflicts,
        heard=contents.heard,
    )
    saved.corrections.update(replace(whole.change(), outside=contents.outside, model_scores=contents.model_scores))
    for name, stored in members.items():
        if name not in Contents.__struct_fields__:
            saved.unknown.top_level[name] = bytes(stored)
        elif name != "original":
            saved.unknown.note(name, stored, getattr(contents, name))
    return saved


def _bring_in(journal: Journal, saved: SavedReview) -> None:
    """A journal is replayed only from the very state that the file is in. A backup may have left any other."""
    done = journal.lines_in(saved.history.ancestry)
    if done is None:
        saved.disk.journal_is_foreign = journal.adds_to(saved)
    else:
        journal.replay(saved, done)

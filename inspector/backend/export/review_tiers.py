"""What a review adds to an export: the user's own tiers, the marks, and the recogniser's text."""

from typing import NamedTuple

import numpy as np

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.revert import replaced_at
from inspector.backend.export.options import ExportOptions
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tiers import NamedTier, Tier, TierInfo


class Additions(NamedTuple):
    notes: dict[str, list[str]]  # by the name of the tier, a text for each segment
    status: list[str] | None = None
    original: list[str] | None = None
    deleted: NamedTier | None = None  # the recogniser's segments of which nothing is left


def is_corrected(transcript: Transcript) -> bool:
    return isinstance(transcript, Corrected) and transcript.is_touched


def additions(transcript: Transcript, options: ExportOptions) -> Additions:
    if not isinstance(transcript, Corrected):
        return Additions({}, original=transcript.segments.texts() if options.original else None)
    rows = range(len(transcript.segments))
    found = Additions({tier: [transcript.note(row, tier) for row in rows] for tier in transcript.note_tiers})
    if transcript.segments.status.any():
        found = found._replace(status=[transcript.status(row) or "" for row in rows])
    return _with_original(found, transcript) if options.original else found


def _with_original(found: Additions, transcript: Corrected) -> Additions:
    source = transcript.source
    texts: list[str] = []
    done = 0
    shown = np.zeros(len(source.segments), bool)
    for row, entry in enumerate(transcript.segments.entry):
        segment = transcript.slot(row) // 2
        words = replaced_at(transcript, transcript.words_of(row)) if entry and entry.text else source.words_of(segment)
        words = range(max(words.start, done), words.stop)  # the halves of a split segment both border on a change
        whole = bool(words) and words == source.words_of(segment)
        texts.append(source.segments.text(segment) if whole else join_words(map(source.words.text, words)))
        shown[source.words.segment[words.start : words.stop]] = True
        done = max(done, words.stop)
    here = np.isin(source.segments.recording, transcript.segments.recording) | (len(source.recordings) < 2)
    gone: Tier = source.segments.take(here & ~shown)
    deleted = NamedTier(**gone.timed_columns(), label=gone.label, labels=gone.labels, info=TierInfo("deleted"))
    return found._replace(original=texts, deleted=deleted if len(deleted) else None)

"""What goes into an export beside the speech: the notes, the marks, and the recogniser's text."""

from typing import NamedTuple

import numpy as np

from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits.revert import replaced_at
from inspector.backend.export.options import ExportOptions
from inspector.backend.transcript.build.words import join_words
from inspector.backend.transcript.model import Transcript
from inspector.backend.transcript.tier_names import STATUS
from inspector.backend.transcript.tiers import NamedTier, TierInfo


class Additions(NamedTuple):
    """Each list has a text for each segment, and is None where there is nothing to write."""

    notes: dict[str, list[str]]  # by the name of the tier
    status: list[str] | None = None
    original: list[str] | None = None
    deleted: NamedTier | None = None  # the recogniser's segments of which nothing is left


def additions(transcript: Transcript, options: ExportOptions, repairs: list[str]) -> Additions:
    """All that is to be written beside a transcript's speech."""
    marks: list[str] = [transcript.status(row) or "" for row in range(len(transcript.segments))]
    found = Additions(note_columns(transcript, repairs), status=marks if any(marks) else None)
    # An export of ours that was opened again has the recogniser's text among its notes.
    if not options.original or options.tier_name("original") in transcript.source_note_tiers:
        return found
    if isinstance(transcript, Corrected):
        return _with_original(found, transcript)
    return found._replace(original=transcript.segments.texts())


def note_columns(transcript: Transcript, repairs: list[str]) -> dict[str, list[str]]:
    """For each tier of notes, by the name to write it under, every segment's text."""
    rows = range(len(transcript.segments))
    columns = {}
    for tier in transcript.note_tiers:
        name = tier
        if tier == STATUS:  # an earlier release let users choose this name
            name = f"{STATUS} notes"
            repairs.append(f"The tier “{tier}” became “{name}”, because “{STATUS}” is the tier of marks.")
        columns[name] = [transcript.note(row, tier) for row in rows]
    return columns


def _with_original(found: Additions, transcript: Corrected) -> Additions:
    source = transcript.source
    texts: list[str] = []
    done = 0
    shown = np.zeros(len(source.segments), bool)
    for row, entry in enumerate(transcript.segments.entry):
        segment = int(transcript.segments.row_id[row])
        is_rewritten = entry and entry.text
        words = replaced_at(transcript, transcript.words_of(row)) if is_rewritten else source.words_of(segment)
        words = range(max(words.start, done), words.stop)  # the halves of a split segment both border on a change
        whole = bool(words) and words == source.words_of(segment)
        texts.append(source.segments.text(segment) if whole else join_words(map(source.words.text, words)))
        shown[source.words.segment[words.start : words.stop]] = True
        done = max(done, words.stop)
    gone = ~shown
    if len(source.recordings) > 1:  # only one of them may be exported
        gone &= np.isin(source.segments.recording, transcript.segments.recording)
    segments = source.segments.take(gone)
    deleted = NamedTier(
        **segments.timed_columns(), label=segments.label, labels=segments.labels, info=TierInfo("deleted")
    )
    return found._replace(original=texts, deleted=deleted if len(deleted) else None)

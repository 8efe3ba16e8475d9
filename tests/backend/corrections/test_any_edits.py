"""Any sequence of edits keeps the tiers consistent, undoes to the original, and survives saving."""

import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import inspector
from inspector.backend.base import bundled
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.document import Document, corrected
from inspector.backend.corrections.edits import marks, structure
from inspector.backend.corrections.edits.boundaries import move_edge
from inspector.backend.corrections.edits.revert import revert
from inspector.backend.corrections.edits.text import retype
from inspector.backend.corrections.entries import Corrections
from inspector.backend.display.lane_updates import updated_lanes
from inspector.backend.display.lanes import build_lanes
from inspector.backend.storage.open_review import OpenRequest, open_review
from inspector.backend.storage.store import Store
from inspector.backend.transcript.model import Remark
from inspector.backend.transcript.selection import Selection, tier_of
from inspector.backend.transcript.tiers import NO_ROW
from tests.support import RECORDINGS, written

SOURCES = {
    "talk.json": bundled.OFFLINE_DEMO.read_bytes(),
    "japanese.json": (RECORDINGS / "ja/whisper-cpp.tiny.full.json").read_bytes(),
    "subtitles.srt": (RECORDINGS / "en-silence-long/openai-whisper.tiny.srt").read_bytes(),
    "untimed.txt": "ọmọ ẹ̀kọ́\nkò sí\nمرحبا بالعالم\n",
    "two.stm": "a 1 Ana 0 2 one two\na 1 Ben 1 3 three four\na 1 Ana 3 3 five\nb 1 Ben 5 4 six seven\n",
    "turns.stm": "a 1 Ana 0 9 one two\na 1 Ana 2 3 and\na 1 Ben 1 3 o p\na 1 Ana 4 5 five six\na 1 Ben 9 12 ten\n",
    "silence.jsonl": "",
}
NUMBERS = st.integers(0, 10_000)
TEXTS = st.text(" aẹ́̀ʰ.,語。م\n\xa0😀", max_size=8) | st.text(max_size=3)
NAMES = st.sampled_from(["Ana", "Ben", "Ñusta", ""])
STATUSES = st.sampled_from([None, "checked", "doubtful"])
REMARKS = st.builds(Remark, STATUSES, st.sampled_from([(), (("ft", "a b"),), (("ft", "b"), ("gloss", "c"))]))


def columns(transcript):
    return transcript.to_dict(), transcript.unsure.tolist(), sorted(transcript.speakers), transcript.own_tiers


def lane_contents(lanes):
    return [
        (
            lane.role,
            lane.owner,
            sorted(zip(*(each.tolist() for each in (lane.start, lane.rows, lane.end, lane.is_flagged)), strict=True)),
        )
        for lane in lanes.lanes
    ]


has_text = precondition(lambda self: len(self.transcript.segments))


class Correcting(RuleBasedStateMachine):
    @initialize(name=st.sampled_from(list(SOURCES)))
    def open(self, name):
        self.scratch = tempfile.TemporaryDirectory()
        folder = Path(self.scratch.name)
        self.request = OpenRequest(written(folder, name, SOURCES[name]), store=Store(folder / "data"))
        review = open_review(self.request)
        self.document = review.document
        self.untouched = review.transcript
        self.writer = review.writer()
        self.lanes = build_lanes(self.transcript)

    @property
    def transcript(self):
        return self.document.transcript

    def follow(self, outcome):
        if outcome:
            self.writer.save()
            self.lanes = updated_lanes(self.lanes, self.transcript, outcome.splice)

    def edit(self, function, *arguments, run=None):
        with suppress(inspector.InspectorError):
            self.follow(self.document.edit("step", lambda found: function(found, *arguments), run))

    def row(self, number):
        return number % len(self.transcript.segments)

    def selection(self, tier, number, length):
        size = len(tier_of(self.transcript, tier))
        return size and Selection(tier, number % size, min(number % size + length, size - 1))

    @has_text
    @rule(row=NUMBERS, at=NUMBERS, length=st.integers(0, 20), texts=st.lists(TEXTS, min_size=1, max_size=3))
    def type(self, row, at, length, texts):
        row, run = self.row(row), object()
        old = self.transcript.segments.text(row)
        at %= len(old) + 1
        for text in texts:
            self.edit(retype, row, old[:at] + text + old[at + length :], run=run)

    @has_text
    @rule(row=NUMBERS, at=NUMBERS)
    def split(self, row, at):
        self.edit(structure.split_segment, self.row(row), at % len(self.transcript.segments.text(self.row(row))))

    @has_text
    @rule(row=NUMBERS, more=st.integers(1, 2))
    def merge(self, row, more):
        self.edit(structure.merge_segments, self.row(row), self.row(row) + more)

    @rule(start=st.integers(0, 60_000_000), length=st.integers(1, 5_000_000), text=TEXTS)
    def insert(self, start, length, text):
        row = structure.row_for(self.transcript, start, self.lanes.recording)
        span = (start, start + length) if self.lanes.timed else None
        self.edit(structure.insert_segment, row, span, self.lanes.recording, text)

    @has_text
    @rule(row=NUMBERS, length=st.integers(0, 9))
    def delete_segments(self, row, length):
        self.edit(structure.delete_segments, self.selection("segments", row, length // 3).rows)

    @has_text
    @rule(word=NUMBERS, length=st.integers(0, 6), edit=st.sampled_from([structure.delete_words, structure.merge_words]))
    def change_words(self, word, length, edit):
        self.edit(edit, self.selection("words", word, length).rows)

    @has_text
    @rule(
        tier=st.sampled_from(["segments", "words"]),
        at=NUMBERS,
        side=st.sampled_from(["start", "end"]),
        by=st.integers(-3_000_000, 3_000_000),
    )
    def drag(self, tier, at, side, by):
        item = self.selection(tier, at, 0)
        self.edit(move_edge, item, side, int(getattr(tier_of(self.transcript, tier), side)[item.first]) + by)

    @rule(tier=st.sampled_from(["segments", "words", "tokens", "original"]), at=NUMBERS, length=st.integers(0, 3))
    def go_back(self, tier, at, length):
        if selection := self.selection(tier, at, length):
            self.edit(revert, selection)
            if tier == "original":
                assert not self.transcript.replaced[selection.rows].any()

    @has_text
    @rule(row=NUMBERS, name=NAMES, status=STATUSES, everywhere=st.booleans())
    def mark(self, row, name, status, everywhere):
        self.edit(marks.set_status, [self.row(row)], status)
        if everywhere:
            self.edit(marks.rename_speaker, self.transcript.speaker(self.row(row)), name)
        else:
            self.edit(marks.set_speaker, [self.row(row)], name)

    @has_text
    @rule(row=NUMBERS, name=NAMES, text=TEXTS, then=st.sampled_from(["keep", "keep", "rename", "remove"]))
    def annotate(self, row, name, text, then):
        self.edit(marks.add_tier, name)
        for tier in self.transcript.own_tiers[:1]:
            self.edit(marks.set_note, self.row(row), tier, text)
            if then != "keep":
                self.edit(*((marks.remove_tier, tier) if then == "remove" else (marks.rename_tier, tier, name)))

    @rule(name=NAMES)
    def hand_over(self, name):
        self.document.author = name or None

    @rule(back=st.booleans())
    def step(self, back):
        self.follow(self.document.undo() if back else self.document.redo())

    @rule(compacted=st.booleans())
    def reopen(self, compacted):
        self.writer.save(compacted)
        assert columns(open_review(self.request).transcript) == columns(self.transcript)
        if self.writer.state.path.exists():
            reopened = inspector.open_transcript(self.writer.state.path)
            assert reopened.to_dict() == self.transcript.without_replaced_tokens().to_dict()
            assert reopened.original.to_dict() == self.untouched.original.to_dict()

    @invariant()
    def tiers_are_consistent(self):
        transcript = self.transcript
        segments, words, tokens = transcript.segments, transcript.words, transcript.tokens
        for row in range(len(segments)):
            spelt = "".join(map(words.text, transcript.words_of(row)))
            assert "".join(segments.text(row).split()) == "".join(spelt.split()) != ""
        linked = tokens.word != NO_ROW
        assert (np.diff(tokens.segment) >= 0).all()
        assert (words.segment[tokens.word[linked]] == tokens.segment[linked]).all()
        assert (words.row_id[tokens.word[linked]] == transcript.original.tokens.word[linked]).all()
        assert (np.diff(words.row_id[words.row_id != NO_ROW]) > 0).all()

    @invariant()
    def step_by_step_equals_all_at_once(self):
        whole = corrected(self.transcript.original, self.document.corrections)
        assert columns(self.transcript) == columns(whole)
        assert self.transcript.replaced.tolist() == [
            row not in whole.words.row_id for row in range(len(whole.original.words))
        ]
        assert lane_contents(self.lanes) == lane_contents(build_lanes(whole, self.lanes.recording))
        assert all((lane.reach == np.maximum.accumulate(lane.end)).all() for lane in self.lanes.lanes)

    def teardown(self):
        if hasattr(self, "document"):
            with self.scratch:
                exported = 0
                for recording in self.transcript.spoken_recordings() or [None][: len(self.transcript.words)]:
                    out = Path(self.scratch.name, "out.eaf")
                    inspector.export_transcript(
                        self.transcript, out, overwrite=True, recording=recording, original=True
                    )
                    exported += len(inspector.open_transcript(out).words)
                assert exported == len(self.transcript.words)
                while self.document.undo():
                    pass
                assert columns(self.transcript) == columns(self.untouched)
                assert not self.document.corrections.slots


class CorrectingWithRemarks(Correcting):
    """The same edits, in memory, to sources that have notes and marks of their own."""

    @initialize(name=st.sampled_from(list(SOURCES)), remarks=st.lists(REMARKS, min_size=7, max_size=7))
    def open(self, name, remarks):
        with tempfile.TemporaryDirectory() as folder:
            source = inspector.open_transcript(written(Path(folder), name, SOURCES[name]))
        remarks = dict(enumerate(remarks[: len(source.segments)]))
        self.untouched = Corrected.untouched(replace(source, remarks=remarks, source_note_tiers=("ft", "gloss")))
        self.document = Document(self.untouched, Corrections())
        self.lanes = build_lanes(self.transcript)

    def follow(self, outcome):
        if outcome:
            self.lanes = updated_lanes(self.lanes, self.transcript, outcome.splice)

    reopen = None

    def notes(self, tier):
        return " ".join(self.transcript.note(row, tier) for row in range(len(self.transcript.segments))).split()

    @has_text
    @rule(row=NUMBERS, tier=st.sampled_from(["ft", "gloss"]), text=st.sampled_from(["", "b", "a b", "mine"]))
    def type_in_a_sources_tier(self, row, tier, text):
        self.edit(marks.set_note, self.row(row), tier, text)
        assert self.transcript.note(self.row(row), tier) == text

    @has_text
    @rule(row=NUMBERS, at=NUMBERS)
    def splitting_and_merging_keep_every_note(self, row, at):
        before = self.notes("ft")
        self.split(row, at)
        self.merge(at, 1)
        assert self.notes("ft") == before

    @invariant()
    def untouched_segments_show_the_sources_remarks(self):
        transcript = self.transcript
        for row, entry in enumerate(transcript.segments.entry):
            told = entry or transcript.source.remark(transcript.segments.row_id[row])
            assert transcript.status(row) == told.status
            assert transcript.notes(row) == dict(told.notes)
            assert told.status != "checked" or not transcript.unsure[transcript.words_of(row)].any()

    @invariant()
    def every_slot_is_canonical(self):
        for slot, entries in self.document.corrections.slots.items():
            assert self.transcript.canonical(slot, entries) == entries

    def teardown(self):
        if hasattr(self, "document"):
            while self.document.undo():
                pass
            assert columns(self.transcript) == columns(self.untouched)
            assert not self.document.corrections.slots


TestCorrecting = Correcting.TestCase
TestCorrecting.settings = settings(stateful_step_count=25)
TestCorrectingWithRemarks = CorrectingWithRemarks.TestCase
TestCorrectingWithRemarks.settings = settings(stateful_step_count=25)

"""Timing words from the sound alone."""

import json
import shutil

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

import inspector
from inspector.backend.alignment.best_path import word_frames
from inspector.backend.alignment.letter_kinds import Kind, kinds_in
from inspector.backend.alignment.retiming import retime
from inspector.backend.alignment.sound_costs import Costs
from inspector.backend.alignment.sound_timer import SoundTimer
from inspector.backend.audio.samples import Recording, probe
from inspector.backend.base import bundled
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.document import Document
from inspector.backend.corrections.edits import marks
from inspector.backend.corrections.edits.boundaries import move_edge
from inspector.backend.corrections.edits.proposal import place_for, take_proposal
from inspector.backend.corrections.edits.segment_times import set_times
from inspector.backend.corrections.edits.text import retype
from inspector.backend.corrections.entries import Corrections
from inspector.backend.corrections.new_times import NewTimes, take_times
from inspector.backend.transcript.selection import Selection
from tests.support import written

AUDIO = bundled.DEMO.with_name("audio.flac")
DEMO = inspector.open_transcript(bundled.OFFLINE_DEMO)
ENDS = [
    word["end"]
    for segment in json.loads(AUDIO.with_name("openai-whisper.base.words.json").read_bytes())["segments"]
    for word in segment["words"]
    if word["word"] != " Allente"  # with the next, it is one word of the other dump
]
SECOND = 10**6


@pytest.fixture
def table(tmp_path):
    """The demo's first two sentences as one row, with its recording beside it."""
    shutil.copy(AUDIO, tmp_path / "talk.flac")
    text = " ".join(DEMO.segments.texts()[:2])
    return written(
        tmp_path, "talk.tsv", f"start_s\tend_s\tspeaker\ttext\n0\t{DEMO.segments.seconds(1)[1]}\tAna\t{text}\n"
    )


def pause_of(transcript):
    """The word after the longest pause, and the pause's length in seconds."""
    gaps = transcript.words.start[1:] - transcript.words.end[:-1]
    return int(gaps.argmax()) + 1, gaps.max() / SECOND


def test_words_land_near_the_recognisers_times_and_the_pause_between_the_sentences(table):
    shares = inspector.open_transcript(table)
    aligned = inspector.align_transcript(shares, AUDIO)

    def near(transcript):
        return np.mean(abs(transcript.words.end / SECOND - ENDS[: len(shares.words)]) < 0.15)

    assert near(aligned) > 0.8 > 0.5 > near(shares)
    assert pause_of(aligned)[0] == len(DEMO.words_of(0))
    assert aligned.to_dict()["segments"][0].items() >= shares.to_dict()["segments"][0].items()


def test_marks_notes_and_the_recognisers_own_times_stay(table):
    with inspector.open_review(table) as review:
        review.mark(0, "doubtful")
        review.set_note(0, "ft", "hola")
    aligned = inspector.align_transcript(inspector.open_transcript(review.path), AUDIO)
    assert (aligned.status(0), aligned.note(0, "ft"), aligned.speaker(0)) == ("doubtful", "hola", "Ana")
    assert inspector.align_transcript(DEMO, AUDIO).words.spans() == DEMO.words.spans()


def test_a_script_times_a_wholly_retyped_sentence_from_the_recording_beside_it(table):
    with inspector.open_review(table) as review:
        review.set_text(0, review.transcript.segments.text(0).upper().replace(" ", "", 1))
        assert pause_of(review.transcript)[0] == len(DEMO.words_of(0)) - 1
        assert (review.undo(), review.undo()) == (True, False)


def test_moving_a_segments_edge_leaves_its_timed_words_where_they_are(table):
    aligned = inspector.align_transcript(inspector.open_transcript(table), AUDIO)
    later = int(aligned.segments.end[0]) + SECOND
    for change in (move_edge(aligned, Selection.of("segments", 0), "end", later), set_times(aligned, 0, 0, later)):
        assert applied(aligned, change)[0].words.spans() == aligned.words.spans()


@pytest.mark.parametrize(("name", "added"), [("utterances", "Ana - words"), ("tx@Ana", "Ana - word times")])
@pytest.mark.parametrize("suffix", [".eaf", ".TextGrid"])
def test_a_file_with_only_utterances_gains_a_tier_for_the_times(table, name, added, suffix):
    source, out = table.with_suffix(suffix), table.with_name(f"out{suffix}")
    inspector.export_transcript(inspector.open_transcript(table), source, words=False, tier_names={"utterances": name})
    aligned = inspector.align_transcript(inspector.open_transcript(source), AUDIO)
    inspector.export_transcript(aligned, out)
    again = inspector.open_transcript(out)
    assert (again.tiers[-1].name, again.tiers[-1].spans()) == (added, aligned.words.spans())
    assert (again.segments.texts(), again.note_tiers) == (aligned.segments.texts(), ())


def test_a_word_changed_in_an_earlier_export_takes_the_new_times(table):
    with inspector.open_review(table) as review:
        review.export(sent := table.with_suffix(".eaf"))
        timer = SoundTimer(Recording(AUDIO, probe(AUDIO)))
        review._document.edit("timing", lambda found: retime(found, [0], timer))
        timed = review.transcript.words.spans()
        sent.write_text(sent.read_text("utf-8").replace("second recording", "third recording"), "utf-8")
        assert review.merge(sent) == []
        assert (review.transcript.words.text(3), review.transcript.words.spans()) == ("third", timed)


def test_silence_and_sound_that_is_not_there_move_nothing(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.zeros(16_000), 8_000)
    shares = inspector.open_transcript(written(tmp_path, "a.stm", "a 1 Ana 0 900000 one two\na 1 Ana 5 6 three four\n"))
    aligned = inspector.align_transcript(shares, tmp_path / "a.wav")
    assert aligned.words.spans() == shares.words.spans()
    assert "a.wav ends before the last 1 segment" in aligned.warnings[-1]
    with pytest.raises(inspector.InspectorError, match="has no times"):
        inspector.align_transcript(inspector.open_transcript(written(tmp_path, "a.txt", "one two")), AUDIO)


@pytest.mark.parametrize(
    ("word", "kinds"),
    [("ẹ̀kọ́", "VOV"), ("ma55", "SV"), ("tʰa˥", "OV"), ("Шум,", "SVS"), ("雨", "UV"), ("7", "UUUU"), ("—", "U")],
)
def test_tones_and_punctuation_take_no_time(word, kinds):
    assert "".join(kind.name[0] for kind in kinds_in(word)) == kinds


def test_a_long_text_is_followed_to_its_end():
    speech = np.tile(np.repeat([1.0, 0.0], [40, 20]), 150)
    costs = Costs(np.tile(1.3 - speech, (len(Kind), 1)), 0.2 + 1.4 * speech, speech)
    assert word_frames(["كتاب"] * 150, costs) == [(60 * at, 60 * at + 40) for at in range(150)]


class Wild:
    """A timer that gives whatever times it was made with."""

    recognises = True

    def __init__(self, *times):
        self.times = times

    def time_words(self, utterances):
        return (np.resize(self.times, (len(each.words), 2)).tolist() for each in utterances)


@settings(max_examples=25)
@given(st.lists(st.integers(-SECOND, 9 * SECOND), min_size=1, max_size=9), st.integers(0, 5))
def test_no_timer_can_move_edges_or_set_times_or_put_words_out_of_order(times, word):
    before = Corrected.untouched(DEMO)
    before = applied(before, move_edge(before, Selection.of("words", word), "end", int(DEMO.words.end[word]) + 999))[0]
    after = applied(before, retime(before, [0], Wild(*times)))[0]
    assert after.segments.spans() == before.segments.spans()
    assert after.full_entry(0).words[word] == before.full_entry(0).words[word]
    start, end = after.segments.spans()[0]
    edges = [start, *np.ravel(after.words.spans()[: len(after.words_of(0))]), end]
    assert edges == sorted(edges)


def retyped_with_later_times():
    document = Document(Corrected.untouched(DEMO), Corrections())
    document.edit("typing", lambda found: retype(found, 0, "kay huk"), run=1)
    typed = document.transcript
    timed = applied(typed, retime(typed, [0], Wild(SECOND, 2 * SECOND, 2 * SECOND, 3 * SECOND)))[0]
    return document, NewTimes(typed.slot(0), typed.stored_entry(0), timed.stored_entry(0))


def test_later_times_belong_to_the_typing_whatever_was_done_since():
    document, times = retyped_with_later_times()
    document.edit("marking", lambda found: marks.set_status(found, [0], "checked"))
    document.edit("note", lambda found: marks.type_note(found, 0, "ft", "a"), run=2)
    document.amend(times)
    document.edit("note", lambda found: marks.type_note(found, 0, "ft", "ab"), run=2)
    assert (document.transcript.status(0), document.transcript.note(0, "ft")) == ("checked", "ab")
    for _ in range(3):
        assert document.transcript.words.seconds(0) == (1, 2)
        document.undo()
    assert (document.done, document.corrections.slots) == ([], {})
    document.redo()
    assert document.transcript.words.seconds(0) == (1, 2)


def test_times_for_a_text_that_has_changed_are_dropped():
    document, times = retyped_with_later_times()
    document.edit("typing", lambda found: retype(found, 0, "kay hukta"), run=1)
    assert document.amend(times) is None
    assert not take_times(document.transcript, [times])


def test_a_proposal_replaces_the_recognisers_words_in_a_stretch_and_never_the_users():
    before = Corrected.untouched(DEMO)
    span = (int(DEMO.words.start[1]), int(DEMO.words.end[2]))
    place = place_for(before, span, -1, range(0))
    after = applied(before, take_proposal(before, place, "kay huk"))[0]
    assert place.text.split() == DEMO.words.texts()[1:3]
    assert after.words.texts() == [DEMO.words.text(0), "kay", "huk", *DEMO.words.texts()[3:]]
    with pytest.raises(inspector.InspectorError, match="that you have corrected"):
        place_for(after, span, -1, range(0))


def test_the_command_writes_word_times_and_never_over_its_source(table, in_process):
    source = table.read_bytes()
    told = json.loads(in_process("align", table, "-o", table.with_name("out.ctm"), "--json").out)
    assert told["moved"] == len(inspector.open_transcript(told["output"]).words)
    assert "never replaced" in in_process("align", table, "-o", table, "--overwrite", status=1).err
    assert table.read_bytes() == source

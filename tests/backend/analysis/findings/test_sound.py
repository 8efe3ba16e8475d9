"""What is found with the recording."""

import numpy as np
import pytest
import soundfile

import inspector
from inspector.backend.analysis.findings.dismissals import dismiss
from inspector.backend.analysis.findings.fixes import apply_fix
from inspector.backend.audio import cache
from inspector.backend.audio.speech import find_speech
from inspector.backend.base import bundled, progress
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits import marks, structure, text
from tests.backend.analysis.findings.made import (
    DEMO_AUDIO,
    FIRST,
    PHRASE,
    RATE,
    brief,
    checked,
    dump,
    rain,
    segment,
    silence,
    sound,
    spliced,
)
from tests.support import written


def opened(path):
    return Corrected.untouched(inspector.open_transcript(path))


def test_case_9_the_skipped_sentence_is_found_and_the_noise_is_not():
    first, *others = checked(bundled.DEMO, DEMO_AUDIO)
    assert (first.kind, first.severity) == ("no_text", "high")
    assert (first.start, first.end) == pytest.approx((17.06, 21.4), abs=0.3)
    assert all(each.severity == "low" and not 30 < each.end < 44 for each in others)
    unheard = checked(bundled.DEMO)
    assert {each.severity for each in unheard} == {"low"}
    assert (16.02, 22.26) in [pytest.approx((each.start, each.end), abs=0.1) for each in unheard if each.kind == "gap"]


def test_a_sentence_stretched_over_a_skipped_one_leads_the_queue():
    first = checked(bundled.OFFLINE_DEMO, DEMO_AUDIO)[0]
    assert first.kind == "no_text"
    assert first.start < 19 < first.end


def test_case_10_the_acoustic_edge_is_offered_and_not_applied(tmp_path):
    audio = spliced(tmp_path, silence(3.29), sound(0.55))
    rest = segment(FIRST.partition(" ")[2], 3.78, 6.7)
    words = [{"word": " This", "start": 2.3, "end": 3.78}, *rest["words"]]
    transcript = opened(dump(tmp_path, {"text": FIRST, "start": 2.3, "end": 6.7, "words": words}))
    [found] = inspector.check_transcript(transcript, audio)
    assert (found.kind, found.start, found.end) == ("mistimed", 2.3, 3.78)
    assert transcript.words.seconds(0) == (2.3, 3.78)
    after = applied(transcript, apply_fix(transcript, found.fix))[0]
    assert after.words.seconds(0) == pytest.approx((3.29, 3.78), abs=0.06)
    assert inspector.check_transcript(after, audio) == []


@pytest.mark.parametrize("filler", [silence, rain])
@pytest.mark.parametrize("gain", [1, 0.005])
def test_invented_text_is_one_finding_however_quiet_the_recording(tmp_path, filler, gain):
    audio = spliced(tmp_path, sound() * gain, filler(10) * gain)
    invented = segment(PHRASE, 3.3, 8), segment("and swam", 8, 10)
    [found] = checked(dump(tmp_path, segment(FIRST, 0, 3.3), *invented, segment("(rain falls)", 11, 13)), audio)
    assert (found.kind, found.severity, found.start, found.end) == ("no_speech", "high", 3.3, 10)


def test_text_spread_over_a_pause_is_mistimed_and_not_invented(tmp_path):
    audio = spliced(tmp_path, rain(10), sound())
    for spread in (segment(FIRST, 0, 13.5), {"text": FIRST, "start": 0, "end": 13.5}):
        transcript = opened(dump(tmp_path, spread))
        [found] = inspector.check_transcript(transcript, audio)
        assert (found.kind, found.severity) == ("mistimed", "medium")
        after = applied(transcript, apply_fix(transcript, found.fix))[0]
        assert after.words.seconds(0)[0] == after.segments.seconds(0)[0] == pytest.approx(10, abs=0.15)
        assert inspector.check_transcript(after, audio) == []


def test_a_label_or_an_empty_file_does_not_stand_for_speech(tmp_path):
    audio = spliced(tmp_path, sound())
    for path in (
        dump(tmp_path, segment("[Music]", 0, 3.5)),
        written(tmp_path, "none.json", {"text": "", "segments": []}),
    ):
        assert brief(checked(path, audio)) == [("no_text", "high")]


def test_text_after_the_end_of_the_recording(tmp_path):
    path = dump(tmp_path, segment(FIRST, 0, 3.5), segment(PHRASE, 9, 12))
    [found] = checked(path, spliced(tmp_path, sound()))
    assert (found.severity, found.start) == ("high", 9)
    assert "after the end of the recording" in found.reason


def test_a_loop_spares_the_sentence_that_was_really_said(tmp_path):
    path = dump(tmp_path, *(segment(FIRST, 3.5 * at, 3.5 * at + 3.5) for at in range(4)))
    [loop] = checked(path, spliced(tmp_path, sound(), silence(11)))
    assert (loop.kind, loop.start, loop.end) == ("loop", 3.5, 14)


def test_what_the_user_typed_checked_or_dismissed_is_left_alone(tmp_path):
    audio = spliced(tmp_path, silence(10))
    transcript = opened(dump(tmp_path, segment(PHRASE, 2, 5)))
    [found] = inspector.check_transcript(transcript, audio)
    for change in (
        marks.set_status(transcript, [0], "checked"),
        text.retype(transcript, 0, PHRASE.replace("baskets", "nets")),
        dismiss(transcript, found),
    ):
        assert inspector.check_transcript(applied(transcript, change)[0], audio) == []
    typed = applied(transcript, structure.insert_segment(transcript, 1, (7_000_000, 9_000_000), text="whispered"))[0]
    assert inspector.check_transcript(typed, audio) == [found]


def test_the_recording_goes_to_the_one_with_its_name(tmp_path):
    path = written(tmp_path, "all.stm", f"one 1 A 0 3 {PHRASE}\ntwo 1 A 1 4 {PHRASE}")
    [found] = checked(path, spliced(tmp_path, silence(5), name="two.wav"))
    assert (found.kind, found.recording, found.start, found.end) == ("no_speech", "two", 1, 4)
    with pytest.raises(inspector.InspectorError, match="has the name of none"):
        checked(path, spliced(tmp_path, silence(5), name="three.wav"))


def test_speech_is_heard_at_another_rate_and_in_opposite_phase(tmp_path):
    mono = np.concatenate([silence(2), sound(), silence(2)]).repeat(3)
    soundfile.write(tmp_path / "two.flac", np.column_stack([mono, -mono]), 3 * RATE)
    found = find_speech(tmp_path / "two.flac", origin_us=1_000_000)
    edges = found.stretches.start[0], found.stretches.end[-1], found.end_us
    assert edges == pytest.approx((1e6, 4.5e6, 6.5e6), abs=2e5)


def test_a_recording_is_listened_to_again_only_if_it_or_its_cache_changed(tmp_path):
    def listened():
        told = []
        with progress.listening(lambda *state: told.append(state)):
            return len(find_speech(audio).stretches), bool(told)

    audio = spliced(tmp_path, sound())
    assert [listened(), listened()] == [(1, True), (1, False)]
    next(cache.folder().with_name("speech").glob(cache.place_for(audio).stem + "*")).write_bytes(b"damaged")
    assert listened() == (1, True)
    spliced(tmp_path, silence(2))
    assert listened() == (0, True)


def test_a_bad_recording_is_refused_with_its_name(tmp_path):
    for audio in (tmp_path / "gone.wav", written(tmp_path, "text.wav", "no sound"), tmp_path):
        with pytest.raises(inspector.InspectorError, match=audio.name):
            checked(bundled.DEMO, audio)

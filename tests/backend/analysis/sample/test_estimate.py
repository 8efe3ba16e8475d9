"""Drawing a sample, checking it, and the rates that come of it."""

import json
import shutil
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import inspector
from inspector import InspectorError, estimate_error_rate, open_review
from inspector.backend.analysis.sample.stretches import SoundEnd, stretches_of
from inspector.backend.analysis.sample.tally import tally
from tests.backend.analysis.sample.made import every_stretch, stm, talk_with_sound
from tests.support import written


def in_time(stretches):
    return sorted(stretches, key=lambda each: (each.start_us, each.segments))


def check(path, stretches, wrong=False):
    """With `wrong`, one of the four words in each segment is corrected."""
    with open_review(path) as review:
        for stretch in stretches:
            for row in stretch.segments if wrong else ():
                review.set_text(row, f"w{row} bà ka ŋa")
            review.mark_stretch(stretch)


def counts(estimate):
    score = estimate.words.score
    return score.correct, score.substitutions, score.deletions, score.insertions


def test_the_stretches_cover_long_pauses_and_the_sound_after_the_last_text(tmp_path):
    talk = talk_with_sound(tmp_path, 0, 80)
    talk.write_text("talk 1 A 20 24 a\ntalk 1 A 25 29 b\ntalk 1 A 31 35 c\ntalk 1 B 34 44 d\n")
    found = [(each.start, each.end, each.segments) for each in in_time(every_stretch(talk))]
    assert found == [
        (0, 10, ()),
        (10, 19.8, ()),
        (19.8, 30.8, (0, 1)),
        (30.8, 47, (2, 3)),
        (47, 57, ()),
        (57, 67, ()),
        (67, 77, ()),
        (77, 80, ()),
    ]


@given(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 40)), min_size=1, max_size=15))
def test_any_segments_are_each_in_one_stretch_and_no_sound_is_in_none(tmp_path_factory, spans):
    lines = "".join(f"talk 1 A {start} {start + length} a b\n" for start, length in spans)
    talk = inspector.open_transcript(written(tmp_path_factory.mktemp("any"), "talk.stm", lines))
    stretches = stretches_of(talk, talk.path, {"talk": SoundEnd(350_000_000, True)})
    assert sorted(row for each in stretches for row in each.segments) == list(range(len(spans)))
    assert (stretches[0].start, stretches[-1].end) == (0, 350)
    assert all(one.start < other.start <= one.end for one, other in pairwise(stretches))


def test_the_order_stays_as_it_is_so_that_samples_that_were_begun_can_go_on(tmp_path):
    order = [each.segments[0] for each in every_stretch(written(tmp_path, "talk.stm", stm(10)))]
    assert order == [4, 6, 0, 2, 5, 8, 1, 9, 3, 7]


def test_an_interval_comes_with_the_twentieth_stretch_that_has_speech(tmp_path):
    talk = talk_with_sound(tmp_path, 60, 720)
    spoken = [at for at, each in enumerate(every_stretch(talk)) if each.segments]
    check(talk, every_stretch(talk)[: spoken[19]], wrong=True)
    early = estimate_error_rate(talk)
    assert (early.needed, early.words.error_rate, early.words.low, early.method) == (1, 0.25, None, None)
    check(talk, early.to_check[:1])
    found = estimate_error_rate(talk)
    assert (found.needed, counts(found)) == (0, (61, 19, 0, 0))
    assert found.words.low < 19 / 80 < found.words.high
    assert found.characters.low < found.characters.error_rate < found.characters.high < found.words.high
    assert "word error rate was 23.8% (95% CI " in found.method
    assert "all 12.0 minutes of sound" in found.method


def test_neither_checked_segments_nor_stretches_out_of_turn_join_the_sample(tmp_path):
    talk = written(tmp_path, "talk.stm", stm(30))
    first, *later = every_stretch(talk)
    check(talk, later[:5], wrong=True)
    with open_review(talk) as review:
        review.mark(first.segments[0], "checked")
    assert (estimate_error_rate(talk).checked, every_stretch(talk)[:2]) == (0, (first, later[5]))
    check(talk, [first])
    assert estimate_error_rate(talk).checked == 6


def test_skipped_speech_and_invented_text_count(tmp_path):
    talk = talk_with_sound(tmp_path, 2, 60)
    with open_review(talk) as review:
        review.insert(40, 44, "all this was skipped")
        review.delete(0)
    check(talk, every_stretch(talk))
    found = estimate_error_rate(talk)
    assert (counts(found), found.words.low, found.words.high) == ((4, 0, 4, 4), 1, 1)
    assert "of the whole transcript (8 words)" in found.method


@pytest.mark.parametrize(("stretch", "expected"), [(0, (4, 0, 1, 0)), (1, (3, 1, 2, 0)), (2, (3, 0, 0, 1))])
def test_words_stay_in_their_stretch_through_joins_splits_and_insertions(tmp_path, stretch, expected):
    talk = written(tmp_path, "talk.stm", stm(3))
    stretches = in_time(every_stretch(talk))
    with open_review(talk) as review:
        review.mark_stretch(stretches[stretch])
        review.set_text(0, "w0 bá ka ŋa more")
        review.join(0)
        review.set_text(0, "w0 bá ka ŋa more w1 pa ka ŋa")
        review.split(0, 7)
        review.set_text(2, "w2 ka ŋa")
        review.insert(21, 23, "two words")
        found = tally(review.transcript)
    assert found.stretches == stretches
    score = found.counts[stretch].words
    assert (score.correct, score.substitutions, score.deletions, score.insertions) == expected


def test_marking_a_stretch_keeps_doubts_and_leaves_a_segment_that_runs_past_it(tmp_path):
    talk = written(tmp_path, "talk.stm", stm(4, step=9))
    first, second = in_time(every_stretch(talk))
    with open_review(talk) as review:
        review.join(1)
        review.mark(2, "doubtful")
        review.mark_stretch(first)
        review.mark_stretch(second)
        assert [review.transcript.status(row) for row in range(3)] == ["checked", None, "doubtful"]
        assert "doubtful is taken as it stands, in 1 stretch" in estimate_error_rate(review.transcript).warnings[-1]
        review.undo()
        assert every_stretch(review.transcript) == (second,)


def test_a_file_with_no_times_is_sampled_by_its_text_and_says_so(tmp_path):
    talk = written(tmp_path, "talk.txt", "".join(f"line {at} has just ten words in it, no more\n" for at in range(7)))
    stretches = in_time(every_stretch(talk))
    assert [(each.start, each.segments) for each in stretches] == [(None, (0, 1, 2)), (None, (3, 4, 5)), (None, (6,))]
    with open_review(talk) as review:
        review.join(2)
        review.set_text(0, "line 0 had just ten words in it, no more at all")
    check(talk, stretches)
    found = estimate_error_rate(talk)
    assert counts(found) == (69, 1, 2, 0)
    assert "the text is sampled and not the sound" in found.warnings[0]


def test_each_recording_of_a_file_has_its_own_stretches(tmp_path):
    talk = written(tmp_path, "both.stm", stm(2, "a") + stm(2, "b"))
    check(talk, [each for each in every_stretch(talk) if each.recording == "a"])
    assert {(each.recording, each.segments) for each in every_stretch(talk)} == {("b", (2,)), ("b", (3,))}


def test_a_corpus_has_one_sample_which_goes_with_its_folder(tmp_path):
    folder = tmp_path / "field"
    folder.mkdir()
    for name, count in (("one", 20), ("two", 25)):
        talk_with_sound(folder, count, 330, name)
    drawn = every_stretch(folder)[:35]
    assert {each.path.name for each in drawn[:10]} == {"one.stm", "two.stm"}
    for name in ("one", "two"):
        check(folder / f"{name}.stm", [each for each in drawn if each.path.stem == name], wrong=name == "one")
    here = estimate_error_rate(folder)
    there = estimate_error_rate(shutil.move(folder, tmp_path / "a colleague's"))
    assert (there.checked, there.files, there.words, there.method) == (35, 2, here.words, here.method)
    assert there.words.score.errors == sum(each.path.stem == "one" for each in drawn if each.segments)
    assert estimate_error_rate(tmp_path / "a colleague's" / "one.stm").words.error_rate == 0.25


def test_merging_a_colleagues_copy_brings_in_the_stretches_that_they_checked(tmp_path):
    mine = written(tmp_path, "talk.stm", stm(6))
    (tmp_path / "theirs").mkdir()
    theirs = shutil.copy(mine, tmp_path / "theirs")
    order = every_stretch(mine)
    check(mine, order[:2])
    check(theirs, order[2:4], wrong=True)
    with open_review(mine) as review:
        review.merge(tmp_path / "theirs" / "talk.review.json")
    assert counts(estimate_error_rate(mine)) == (14, 2, 0, 0)


def test_what_was_heard_stays_in_the_sample_when_the_recording_is_gone(tmp_path):
    talk = talk_with_sound(tmp_path, 2, 60)
    check(talk, every_stretch(talk))
    before = estimate_error_rate(talk)
    talk.with_suffix(".wav").unlink()
    after = estimate_error_rate(talk)
    assert (after.checked, after.stretches, before.warnings) == (before.checked, 6, ())
    assert "recording of talk.stm is missing" in after.warnings[0]


def test_mistakes_get_a_clear_error(tmp_path):
    one = written(tmp_path, "one.stm", stm(2))
    far = written(tmp_path, "far.stm", "a 1 A 900000000 900000001 late\n")
    with pytest.raises(InspectorError, match="past 2,000 hours"):
        estimate_error_rate(far)
    with pytest.raises(InspectorError, match=r"in one\.stm, and not in two\.stm"):
        open_review(written(tmp_path, "two.stm", stm(3))).mark_stretch(every_stretch(one)[0])
    with pytest.raises(InspectorError, match="not a list"):
        estimate_error_rate([one])
    with pytest.raises(InspectorError, match=r"missing\.json"):
        estimate_error_rate(tmp_path / "missing.json")


def test_the_command_gives_what_the_function_does_and_names_a_file_that_it_leaves_out(tmp_path, in_process):
    folder = tmp_path / "field"
    folder.mkdir()
    talk = talk_with_sound(folder, 40, 477)
    assert "0 of 40 stretches checked. An interval needs 20 more" in in_process("estimate", talk).out
    check(talk, every_stretch(talk)[:25], wrong=True)
    found = estimate_error_rate(talk, ahead=5)
    assert found.method in in_process("estimate", talk).out
    assert json.loads(in_process("estimate", talk, "--json").out) == found.to_dict()
    written(folder, "broken.json", "{")
    printed = in_process("estimate", folder, "--json", status=1)
    assert json.loads(printed.out)["words"] == found.words.to_dict()
    assert "broken is left out" in printed.err


def test_scoring_checked_segments_warns_of_bias_until_all_are_checked(tmp_path, in_process):
    talk = written(tmp_path, "talk.stm", stm(2))
    for row, is_biased in ((0, True), (1, False)):
        with open_review(talk) as review:
            review.mark(row, "checked")
        assert ("biased sample" in in_process("score", review.path, talk, "--checked").err) == is_biased

"""The listening plan."""

import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inspector
from inspector.backend.analysis.findings.dismissals import dismiss
from inspector.backend.analysis.findings.model import Finding
from inspector.backend.analysis.plan.across import best_across
from inspector.backend.analysis.plan.build import plan_of
from inspector.backend.audio.speech import Speech, Stretches
from inspector.backend.base import bundled
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits import marks, text
from inspector.backend.transcript.tiers import NO_ROW, SECOND
from tests.backend.analysis.findings.made import DEMO_AUDIO, PHRASE, dump, segment
from tests.support import written

OTHER = "then my uncle lit a fire on shore"


def opened(path):
    return Corrected.untouched(inspector.open_transcript(path))


def scored(folder, scores, name="talk.ctm"):
    """A word every half second, each with its score."""
    lines = (f"talk 1 {at / 2} 0.5 wor{'abcdefg'[at % 7]}{'hijkl'[at % 5]} {score}" for at, score in enumerate(scores))
    return opened(written(folder, name, "\n".join(lines)))


def heard(*spans):
    start, end = (np.array(spans) * SECOND).astype(np.int64).T
    return {NO_ROW: Speech(Stretches(start, end), 60 * SECOND)}


def test_the_demo_starts_with_its_skipped_sentence():
    first = inspector.listening_plan(inspector.open_transcript(bundled.DEMO), DEMO_AUDIO)[0]
    assert 17 <= first.start < first.end <= 21.7
    assert (first.cause, first.words) == ("no_text", range(0))
    assert first.expected_errors > 3


def test_doubts_in_a_row_come_before_a_lone_lower_score(tmp_path):
    scores = [0.99] * 40
    scores[5] = 0.2
    scores[21:24] = [0.5] * 3
    first, second, *_ = inspector.listening_plan(scored(tmp_path, scores))
    assert {21, 22, 23} <= set(first.words)
    assert 5 in second.words


def test_a_word_stretched_over_other_speech_comes_first(tmp_path):
    transcript = opened(dump(tmp_path, segment(PHRASE, 0, 2.5), segment("so", 2.5, 4.5), segment(OTHER, 4.5, 6.5)))
    first = plan_of(transcript, heard((0, 6.5)), [])[0]
    assert 8 in first.words
    assert first.cause == "no_text"


@pytest.mark.parametrize("words", [range(30, 32), range(0)])
def test_a_second_recogniser_counts_by_rows_or_by_time(tmp_path, words):
    other = Finding("disagreement", "low", 15 * SECOND, 16 * SECOND, "", "talk", words)
    plan = plan_of(scored(tmp_path, [0.9] * 40), {}, [other])
    assert {30, 31} <= set(plan[0].words)
    assert plan[0].cause == "disagreement"
    assert plan.basis == "The plan rests on the recogniser's scores and the other recogniser."


def test_what_is_checked_or_typed_drops_out_and_is_not_played_across(tmp_path):
    transcript = opened(dump(tmp_path, segment(PHRASE, 0, 4), segment("well", 4, 4.3), segment(OTHER, 4.3, 8)))
    transcript = applied(transcript, marks.set_status(transcript, [1], "checked"))[0]
    transcript = applied(transcript, text.retype(transcript, 0, PHRASE.replace("baskets", "nets")))[0]
    plan = plan_of(transcript, heard((0, 8)), [])
    assert sorted(row for each in plan for row in each.words) == [0, 1, 2, 4, 5, 6, 7, *range(9, 17)]
    assert not any(each.start < time < each.end for each in plan for time in (1.75, 4.15))
    assert not plan_of(applied(transcript, marks.set_status(transcript, [0, 2], "checked"))[0], heard((0, 8)), [])


def test_speech_that_was_dismissed_drops_out(tmp_path):
    transcript = opened(dump(tmp_path, segment(PHRASE, 0, 3)))
    speech = heard((0, 3), (10, 14))
    assert plan_of(transcript, speech, [])[0].start >= 10
    dismissed = applied(transcript, dismiss(transcript, Finding("no_text", "high", 10 * SECOND, 14 * SECOND, "")))[0]
    assert max(each.end for each in plan_of(dismissed, speech, [])) == 3


def test_an_untimed_file_is_planned_by_its_words(tmp_path):
    plan = plan_of(opened(written(tmp_path, "talk.txt", f"{PHRASE}\n{OTHER}")), {}, [])
    assert sorted(row for each in plan for row in each.words) == list(range(16))
    assert {(each.start, each.end) for each in plan} == {(None, None)}
    assert plan.span(0) == (plan[0].words.start * SECOND, plan[0].words.stop * SECOND)
    assert not plan.has_scores
    assert plan.basis.startswith("This file has no scores")


def test_recordings_keep_their_own_clocks(tmp_path):
    path = written(tmp_path, "all.ctm", "one 1 0 0.5 river 0.9\ntwo 1 0.2 0.5 stone 0.1\n")
    found = [(each.recording, each.start, each.end) for each in inspector.listening_plan(opened(path))]
    assert found == [("two", 0.2, 0.7), ("one", 0, 0.5)]


def test_an_empty_file_has_an_empty_plan_and_a_path_is_refused(tmp_path):
    path = written(tmp_path, "none.json", {"text": "", "segments": []})
    assert inspector.listening_plan(inspector.open_transcript(path)) == []
    with pytest.raises(inspector.InspectorError, match="open_transcript first"):
        inspector.listening_plan(path)


def test_captions_that_overlap_without_end_are_still_cut(tmp_path):
    lines = (f"talk 1 {at} 1.5 word 0.9" for at in range(60))
    plan = inspector.listening_plan(opened(written(tmp_path, "talk.ctm", "\n".join(lines))))
    assert max(each.end - each.start for each in plan) <= 9


def test_the_best_minutes_of_one_plan_and_of_several(tmp_path):
    good, bad = (plan_of(scored(tmp_path, [score] * 40, f"{score}.ctm"), {}, []) for score in (0.95, 0.6))
    assert 4 * SECOND <= good.best(0.1).cost_us <= 6 * SECOND
    assert (len(good.best(0)), len(good.best(0.001)), len(good.best(60))) == (0, 1, len(good))
    picks = best_across([good, good.best(0), pickle.loads(pickle.dumps(bad))], (bad.cost_us + 2.5 * SECOND) / 60e6)
    assert picks.plan.tolist() == [2] * len(bad) + [0]
    assert picks.row.tolist() == [*range(len(bad)), 0]
    assert picks.expected_errors == pytest.approx(bad.expected_errors + good[0].expected_errors, abs=1e-3)
    assert not len(best_across([], 5).row)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30), st.floats(0, 1)), min_size=1, max_size=40))
def test_stretches_are_ranked_do_not_overlap_and_part_no_word(tmp_path_factory, words):
    ends = np.cumsum([pause + length for pause, length, _ in words])
    lines = [
        f"talk 1 {(end - length) / 10} {length / 10} word {score:.3f}"
        for end, (_, length, score) in zip(ends, words, strict=True)
    ]
    transcript = opened(written(tmp_path_factory.mktemp("plan"), "talk.ctm", "\n".join(lines)))
    plan = plan_of(transcript, {0: heard((1, 9), (12, 30))[NO_ROW]}, [])
    assert (np.diff(plan.errors_per_second) <= 0).all()
    edges = [time for span in sorted(map(plan.span, range(len(plan)))) for time in span]
    assert edges == sorted(edges)
    assert all(each.end > each.start for each in plan)
    assert not any(start < edge < end for edge, (start, end) in itertools.product(edges, transcript.words.spans()))
    assert sorted(row for each in plan for row in each.words) == list(range(len(words)))

"""A recogniser that failed, the verdict on a file, and spans to type afresh."""

import numpy as np
import pytest

import inspector
from inspector.backend.analysis.findings.model import Finding
from inspector.backend.analysis.findings.typing_spans import is_worth_cutting, spans_to_type
from inspector.backend.analysis.findings.verdict import verdict_of
from inspector.backend.audio.speech import Stretches
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.corrections.edits import marks
from inspector.backend.transcript.tiers import SECOND
from tests.backend.analysis.findings.made import FIRST, PHRASE, brief, checked, dump, segment
from tests.support import written

NONSENSE = "salida mantra dove керо tessa mia bellu panta rei"


def window(text, start, sure=0.9, avg_logprob=-0.3, temperature=0.0):
    return segment(text, start, start + 4, sure, seek=start * 100, avg_logprob=avg_logprob, temperature=temperature)


def verdict(path, findings=()):
    found = verdict_of(inspector.open_transcript(path), findings)
    return found and found.advice


@pytest.mark.parametrize(
    ("scores", "clue"),
    [({"temperature": 0.8}, "temperature of 0.8"), ({"avg_logprob": -0.9}, "-0.90"), ({"sure": 0.3}, "30%")],
)
def test_a_failed_window_is_one_finding_without_its_small_ones(tmp_path, scores, clue):
    path = dump(tmp_path, window(FIRST, 0), window(NONSENSE, 4, **scores), window(PHRASE, 8))
    [found] = checked(path)
    assert (found.kind, found.severity, found.start, found.end, found.fix) == ("failed_decoding", "medium", 4, 8, None)
    assert clue in found.reason
    assert ("script_change", "low") in brief(checked(path, skip=["failed_decoding"]))


def test_a_mild_retry_or_a_last_scrap_is_no_failure(tmp_path):
    path = dump(tmp_path, window(FIRST, 0, temperature=0.2), window(PHRASE, 4), window("all done", 8, avg_logprob=-1.2))
    assert checked(path) == []


def test_an_engine_without_windows_is_judged_by_its_words(tmp_path):
    path = dump(tmp_path, segment(FIRST, 0, 4, sure=0.3), segment(PHRASE, 4, 8, sure=0.3))
    assert brief(checked(path)) == [("failed_decoding", "medium")]


def test_the_verdict_follows_the_greater_part(tmp_path):
    bad = [window(NONSENSE, 0, avg_logprob=-1.2), window(FIRST, 4, avg_logprob=-1.2)]
    assert verdict(dump(tmp_path, *bad, window(PHRASE, 8))) == "retype"
    mostly_good = dump(tmp_path, bad[0], window(FIRST, 4), window(PHRASE, 8))
    assert verdict(mostly_good) == "correct"
    assert verdict(mostly_good, [Finding("no_text", "high", 12 * SECOND, 72 * SECOND, "", weight=50)]) == "retype"


def test_there_is_no_verdict_without_scores_or_once_all_is_checked(tmp_path):
    assert verdict(written(tmp_path, "talk.txt", PHRASE)) is None
    assert verdict(written(tmp_path, "none.json", {"text": "", "segments": []})) is None
    transcript = Corrected.untouched(inspector.open_transcript(dump(tmp_path, window(NONSENSE, 0, avg_logprob=-2))))
    done = applied(transcript, marks.set_status(transcript, [0], "checked"))[0]
    assert verdict_of(transcript, []).advice == "retype"
    assert verdict_of(done, []) is None
    assert inspector.check_transcript(done) == []


def test_checking_the_good_part_does_not_condemn_the_file(tmp_path):
    path = dump(tmp_path, window(NONSENSE, 0, avg_logprob=-1.2), window(FIRST, 4), window(PHRASE, 8))
    transcript = Corrected.untouched(inspector.open_transcript(path))
    nearly_done = applied(transcript, marks.set_status(transcript, [1, 2], "checked"))[0]
    assert verdict_of(nearly_done, []) == verdict_of(transcript, []) == ("correct", 9 / 27)


def cut(bursts, start, end):
    speech = Stretches(*np.rint(np.array(bursts) * SECOND).astype(np.int64).T)
    return [(low / SECOND, high / SECOND) for low, high in spans_to_type(speech, start * SECOND, end * SECOND)]


def test_a_stretch_is_cut_at_its_longest_pauses():
    bursts = [(0, 3), (3.2, 5), (5.6, 8), (8.2, 10), (13, 14), (19, 25)]
    assert cut(bursts, 1, 20) == [(1, 5.1), (5.5, 10.1), (12.9, 14.1), (18.9, 20)]
    assert cut(bursts, 15, 18) == []


def test_speech_with_no_pause_is_cut_into_equal_parts():
    assert cut([(0, 15)], 0, 15) == [(0, 5), (5, 10), (10, 15)]


def test_only_long_stretches_without_usable_text_are_worth_cutting():
    assert is_worth_cutting(Finding("no_text", "high", 0, 20 * SECOND, ""))
    assert not is_worth_cutting(Finding("no_text", "high", 0, 3 * SECOND, ""))
    assert not is_worth_cutting(Finding("no_text", "high", 0, 20 * SECOND, "", words=range(3)))
    assert not is_worth_cutting(Finding("failed_decoding", "medium", None, None, "", words=range(90)))

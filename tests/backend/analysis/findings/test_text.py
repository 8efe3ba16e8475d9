"""What is found with no recording."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import inspector
from inspector.backend.analysis.findings.fixes import apply_fix
from inspector.backend.analysis.findings.run import CHECKS
from inspector.backend.analysis.findings.settings import KINDS
from inspector.backend.base import bundled
from inspector.backend.corrections.apply import applied
from inspector.backend.corrections.corrected import Corrected
from inspector.backend.transcript.model import Remark
from tests.backend.analysis.findings.made import DEMO_AUDIO, PHRASE, brief, checked, dump, segment
from tests.support import RECORDINGS, stand_in, written


def fixed(path, kind):
    transcript = Corrected.untouched(inspector.open_transcript(path))
    finding = next(each for each in inspector.check_transcript(transcript) if each.kind == kind)
    return applied(transcript, apply_fix(transcript, finding.fix))[0]


@pytest.mark.parametrize("in_one_segment", [False, True])
@pytest.mark.parametrize("audio", [None, DEMO_AUDIO])
def test_case_8_a_confident_loop_is_one_finding(tmp_path, in_one_segment, audio):
    copies = [segment(PHRASE, 3 * at, 3 * at + 3) for at in range(10)]
    path = dump(tmp_path, *([segment(" ".join([PHRASE] * 10), 0, 30)] if in_one_segment else copies))
    [loop] = [each for each in checked(path, audio) if each.start < 30]
    assert (loop.kind, loop.severity, loop.start, loop.end) == ("loop", "high", 0, 30)
    assert "10 times" in loop.reason
    assert fixed(path, "loop").segments.texts() == [PHRASE]


@pytest.mark.parametrize(
    "text",
    [
        "No, no, no",
        "very, very",
        "um",
        "no no no no no",
        "pole pole pole pole",
        "I do not know I do not know I do not know",
        "ẹ̀kọ́ ẹ́kọ̀ ẹ̀kọ̀ ẹ́kọ́ ẹkọ ẹ̀kọ ẹkọ́ ẹ́kọ ẹkọ̀ ẹ̄kọ̄",
        "はいはいはい、そうですそうです。",
        "เด็กๆ ชอบกินขนมมากๆ มากๆ",
        "[Music] " * 12,
        "1000000000000000000000000",
    ],
)
def test_case_8_repetition_in_speech_is_no_finding(tmp_path, text):
    assert checked(dump(tmp_path, segment(text.strip(), 0, 8))) == []


def test_two_speakers_who_repeat_each_other_are_no_loop(tmp_path):
    turns = [segment(PHRASE, 3 * at, 3 * at + 3, speaker="AB"[at % 2]) for at in range(6)]
    assert checked(dump(tmp_path, *turns)) == []


def test_a_loop_leaves_out_the_good_sentence_that_ends_like_it(tmp_path):
    copies = [segment(PHRASE, 3 * at, 3 * at + 3) for at in range(1, 6)]
    path = dump(tmp_path, segment("They live by the river", 0, 3), *copies, segment("We slept there", 18, 20))
    assert [(each.start, each.end) for each in checked(path)] == [(3, 18)]
    assert fixed(path, "loop").segments.texts() == ["They live by the river", PHRASE, "We slept there"]


def test_a_loop_inside_text_with_no_spaces(tmp_path):
    path = dump(tmp_path, {"text": "今日は" + "川へ行きました" * 6 + "ね。", "start": 0, "end": 20})
    assert brief(checked(path)) == [("loop", "high")]
    assert fixed(path, "loop").segments.texts() == ["今日は川へ行きましたね。"]


def test_a_loop_in_a_file_with_no_times(tmp_path):
    [loop] = checked(written(tmp_path, "talk.txt", f"Good morning.\n{(PHRASE + ' ') * 5}"))
    assert (loop.kind, loop.start, loop.end, loop.words) == ("loop", None, None, range(2, 42))


def test_recordings_of_one_file_are_checked_apart(tmp_path):
    lines = [f"take{at} 1 A 0 3 {PHRASE}" for at in range(8)] + ["take7 1 A 20 22 and then we ate"]
    [gap] = checked(written(tmp_path, "all.stm", "\n".join(lines)))
    assert (gap.kind, gap.recording, gap.start, gap.end) == ("gap", "take7", 3, 20)


@pytest.mark.parametrize(
    "credit", ["Subtitles by the Amara.org community", "ご視聴ありがとうございました", "Продолжение следует..."]
)
def test_a_credit_needs_other_evidence(tmp_path, credit):
    assert checked(dump(tmp_path, segment(PHRASE, 0, 3), segment(credit, 3, 5.5))) == []
    found = checked(dump(tmp_path, segment(PHRASE, 0, 3), segment(credit, 30, 32.5)))
    assert brief(found) == [("stock_phrase", "high"), ("gap", "low")]


def test_a_lone_thank_you_is_speech(tmp_path):
    assert brief(checked(dump(tmp_path, segment(PHRASE, 0, 3), segment("Thank you.", 10, 11)))) == [("gap", "low")]


def test_an_impossible_rate_is_high_when_it_echoes(tmp_path):
    before = segment(PHRASE, 0, 3)
    assert brief(checked(dump(tmp_path, before, segment(PHRASE, 3, 3.1)))) == [("too_fast", "high")]
    other = segment("and nobody was waiting for us there", 3, 3.1)
    assert brief(checked(dump(tmp_path, before, other))) == [("too_fast", "medium")]


def test_times_that_run_backwards(tmp_path):
    rows = [("one", 2, 3), ("two", 5, 4), ("three", 6, 7), ("four", 1, 2)]
    found = checked(dump(tmp_path, *({"text": text, "start": start, "end": end} for text, start, end in rows)))
    assert [(each.kind, each.start, each.end) for each in found] == [("bad_time", 1, 2), ("bad_time", 4, 5)]


def test_broken_characters_and_ids_that_do_not_fit(tmp_path):
    tokenizer = inspector.load_tokenizer(stand_in("whisper"))
    ids = {text: tokenizer.encode(f" {text}").ids for text in ("bread", "maize", "rain", "sun")}
    rows = [("bread", ids["bread"]), ("wheat", ids["maize"]), ("rain", [*ids["rain"], 999_999]), ("s\ufffdn", None)]
    segments = [
        {"text": f" {text}", "start": at, "end": at + 1, **({"tokens": own} if own else {})}
        for at, (text, own) in enumerate(rows)
    ]
    found = inspector.check_transcript(inspector.open_transcript(dump(tmp_path, *segments), tokenizer))
    assert sorted((each.start, each.kind) for each in found) == [
        (1, "token_mismatch"),
        (2, "unknown_token"),
        (3, "broken_character"),
    ]
    assert "“maize”" in found[-1].reason
    assert "999999" in found[0].reason


@pytest.mark.parametrize(("steps", "kinds"), [(1500, []), (1501, ["unknown_token"])])
def test_whispers_vocabulary_ends_with_the_timestamp_for_30_seconds(tmp_path, steps, kinds):
    tokenizer = inspector.load_tokenizer(stand_in("whisper"))
    ids = [*tokenizer.encode(" rain").ids, tokenizer.timestamp_begin + steps]
    path = dump(tmp_path, {"text": " rain", "start": 0, "end": 1, "tokens": ids})
    assert [each.kind for each in inspector.check_transcript(inspector.open_transcript(path, tokenizer))] == kinds


def test_unsure_is_judged_against_the_rest(tmp_path):
    def unsure(usual):
        scores = [0.25 if at == 7 else usual + at / 1000 for at in range(30)]
        path = dump(tmp_path, *(segment(f"word{at}", at, at + 1, sure) for at, sure in enumerate(scores)))
        return [each.start for each in checked(path) if each.kind == "unsure"]

    assert (unsure(0.9), unsure(0.3)) == ([7], [])


def test_a_change_of_script_is_low_and_ipa_is_none(tmp_path):
    [found] = checked(dump(tmp_path, segment(f"{PHRASE} θaβa привет {PHRASE[::-1]}", 0, 8)))
    assert (found.kind, found.severity) == ("script_change", "low")
    assert found.reason.startswith("“привет” has Cyrillic letters")


def test_letters_and_words_outside_the_users_lists(tmp_path):
    path = dump(tmp_path, segment("Chaka, ca ŋá ka haka 12 [Music] k’a", 0, 8))
    letters = checked(path, alphabet="a ch k k' ŋ ◌́")
    assert [each.reason for each in letters] == [
        "“ca” has “c”, which the alphabet does not.",
        "“haka” has “h”, which the alphabet does not.",
    ]
    words = checked(path, word_list=["chaka", "ŋa\u0301", "ka", "haka", "k'a"])
    assert [each.reason for each in words] == ["“ca” is not in the word list."]


def test_kinds_can_be_switched_off():
    assert {each.kind for each in checked(bundled.DEMO)} == {"gap", "unsure"}
    assert {each.kind for each in checked(bundled.DEMO, skip=["unsure"])} == {"gap"}
    with pytest.raises(inspector.InspectorError, match="no kind of finding named 'loops'"):
        checked(bundled.DEMO, skip=["loops"])
    assert set(KINDS) - set(CHECKS) == {"disagreement"}


def test_real_dumps_have_high_findings_only_where_they_loop():
    paths = [*RECORDINGS.glob("ja/*"), *RECORDINGS.glob("*-synth/*"), *RECORDINGS.glob("jfk/*whisper*")]
    high = {(path.name, *each) for path in paths for each in brief(checked(path), "high")}
    assert high == {("openai-whisper.base.words-noguards.json", "loop", "high")}


TIMES = st.none() | st.sampled_from([-3, 0, 0.5, 1, 4, 17.5, 31, 35, 60, 10**8])
TEXTS = st.lists(st.sampled_from([PHRASE, "no", "[Music]", "Thank you.", "…", "я", "\ufffd", "は" * 30]), max_size=7)


@given(rows=st.lists(st.tuples(TEXTS, TIMES, TIMES, st.booleans()), max_size=6), hears=st.booleans())
def test_any_times_and_texts_give_sound_findings_and_fixes(tmp_path, rows, hears):
    segments = [
        segment(" ".join(texts), start, end)
        if has_words and None not in (start, end)
        else {"text": " ".join(texts), "start": start, "end": end}
        for texts, start, end, has_words in rows
    ]
    transcript = Corrected.untouched(inspector.open_transcript(dump(tmp_path, segment("so", 0, 1), *segments)))
    for finding in inspector.check_transcript(transcript, DEMO_AUDIO if hears else None, alphabet="a b"):
        assert 0 <= finding.start <= finding.end
        assert json.loads(json.dumps(finding.to_dict()))["reason"].endswith(".")
        if finding.fix and finding.fix.action != "type":
            assert applied(transcript, apply_fix(transcript, finding.fix))[0].to_dict() != transcript.to_dict()


def test_removing_a_loop_changes_no_finding_elsewhere(whisper):
    before = Corrected.untouched(
        inspector.open_transcript(RECORDINGS / "ar-synth/openai-whisper.base.words-noguards.json")
    )
    loop, *others = inspector.check_transcript(before)
    after, _ = applied(before, apply_fix(before, loop.fix))
    assert (loop.kind, len(others)) == ("loop", 3)
    assert {each.reason for each in others} <= {each.reason for each in inspector.check_transcript(after)}


@pytest.mark.parametrize(("status", "expected"), [("checked", []), ("doubtful", [("loop", "high")])])
def test_a_segment_that_its_own_file_marks_as_checked_is_not_taken_for_a_loop(tmp_path, status, expected):
    transcript = inspector.open_transcript(dump(tmp_path, segment(f"{PHRASE} " * 5, 0, 15)))
    marked = replace(transcript, remarks={0: Remark(status)})
    assert brief(inspector.check_transcript(marked)) == expected

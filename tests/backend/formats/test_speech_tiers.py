"""Which tiers of a TextGrid or EAF are read as the speech."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector import InspectorError, open_transcript
from inspector.backend.formats.exchange.trigraphs import as_label, from_trigraphs
from tests.backend.formats.annotation_files import ANA, BEN, FLEX, TOOLBOX, WORDS, at, eaf, grid, tier
from tests.support import read, spans, texts, written

PHONES = at(*"DIrIvaroz", step=0.083, length=0.083)
FRENCH = at("le fleuve a monté", "avant la récolte")
TURNS = [("the river rose", "Ana"), ("which year", "Ben"), ("before the harvest", "Ana"), ("I remember that", "Ben")]


def speech(path, **options):
    return {each.name for each in open_transcript(path, **options).tiers if each.is_speech}


def turns(path, **options):
    return [(each["text"], each["speaker"]) for each in read(path, **options)["segments"]]


@pytest.mark.parametrize(
    ("tiers", "expected"),
    [
        ({"Ana": ANA, "Ben": BEN, "comments": at("a dog barks", start=1)}, {"Ana", "Ben"}),
        ({"Ana": ANA, "Ben": [(0.2, 0.6, "oh yes")]}, {"Ana", "Ben"}),
        ({"MB": ANA, "FT": BEN}, {"MB", "FT"}),
        ({"phone": PHONES, "word": WORDS}, {"word"}),
        ({"MAU": PHONES, "KAN-MAU": WORDS, "ORT-MAU": WORDS}, {"ORT-MAU"}),
        ({"A - phone": PHONES, "A - word": WORDS, "B - word": WORDS}, {"A - word", "B - word"}),
        ({"ortho": ANA, "words": WORDS, "spk": at("L1", "L2")}, {"ortho", "words"}),
        ({"sentence": ANA, "word": WORDS[1:2]}, {"sentence"}),
        ({"Free translation": FRENCH, "Kabyle": ANA, "ids": at("s1", "s2")}, {"Kabyle"}),
        ({"French": FRENCH, "Kabyle": ANA}, {"Kabyle"}),
        ({"A-Spch": ANA, "B-Spch": BEN, "A-RGU": [(0, 5, "right hand unit")]}, {"A-Spch", "B-Spch"}),
        ({"Ana": ANA, "noises": at("a door", start=2), "x": at("(cough)", start=3)}, {"Ana"}),
        ({"Ana": ANA, "scene": [(0, 60, "intro")]}, {"Ana"}),
        ({"tx": at("ma55 ma21", "ni214 hao214"), "ft": FRENCH}, {"tx"}),
        ({"RH-IDgloss": at("RIVER", "RISE"), "Translation": FRENCH}, {"RH-IDgloss"}),
    ],
)
def test_the_speech_is_found_in_any_order(tmp_path, tiers, expected):
    for order in permutations(tiers):
        assert speech(written(tmp_path, "a.TextGrid", grid({name: tiers[name] for name in order}))) == expected


def test_speech_under_ids_has_their_times_and_speakers(tmp_path):
    path = written(tmp_path, "a.eaf", TOOLBOX)
    got = read(path)
    assert turns(path) == TURNS
    assert [(each["start"], each["timing"]) for each in got["segments"]] == [(time, "source") for time in (0, 2, 4, 6)]
    assert got["warnings"] == ["The speech is taken from “tx@A” and “tx@B”. Other tiers can be chosen instead."]
    assert open_transcript(path).notes(1) == {"ft": "quelle année"}


def test_words_under_sentence_numbers_make_those_sentences(tmp_path):
    transcript = open_transcript(written(tmp_path, "a.eaf", FLEX))
    assert spans(transcript.to_dict()["segments"]) == [("the river rose", 0, 1), ("before the harvest", 4, 5)]
    assert list(transcript.notes(1).values()) == ["avant la récolte"]


def test_an_untimed_child_named_words_leaves_the_sentences_alone(tmp_path):
    made = eaf(
        tier("Elder", at("It rose.", "Yes, then.")), tier("E - Words", [["it", "rose"], ["yes", "then"]], "Elder")
    )
    assert texts(read(written(tmp_path, "a.eaf", made))["segments"]) == ["It rose.", "Yes, then."]


def test_a_sibling_times_the_words_whatever_marks_and_pauses_it_holds(tmp_path):
    words = at("s'", "il", "<p:>", "pleut .", step=0.25, length=0.25)
    made = eaf(tier("ref", at("t_01")), tier("tx", ["S'il «pleut» ."], "ref"), tier("wd", words, "ref"))
    assert spans(read(written(tmp_path, "a.eaf", made))["words"]) == [
        ("S'", 0, 0.25),
        ("il", 0.25, 0.5),
        ("«pleut» .", 0.75, 1),
    ]


def test_a_speaker_needs_no_participant_where_another_has_one(tmp_path):
    made = eaf(
        tier("CHI", ANA, speaker="Lily", type="CHI"), tier("MOT", BEN, type="MOT"), tier("x", at("bang", start=3))
    )
    assert speech(written(tmp_path, "a.eaf", made)) == {"CHI", "MOT"}


@pytest.mark.parametrize(
    ("tiers", "expected"),
    [
        ([tier("Text on screen", at("the end", start=9)), tier("Ana", ANA, speaker="Ana")], {"Ana"}),
        ([tier("Phrase", ANA, speaker="Ana"), tier("Interviewer", BEN)], {"Phrase", "Interviewer"}),
        ([tier("A", ANA, type="words"), tier("B", at("mhm", start=2), type="words")], {"A", "B"}),
        ([tier("Utterances", at("u1", "u2")), tier("tx", ["it rose", "oh yes"], "Utterances")], {"tx"}),
        (
            [
                tier("CHI", at("0.", "0."), speaker="CHI", type="transcription"),
                tier("vcm@CHI", ["C", "N"], "CHI"),
                tier("FA1", BEN, speaker="FA1", type="transcription"),
            ],
            {"CHI", "FA1"},
        ),
    ],
)
def test_participants_and_types_count_beside_names(tmp_path, tiers, expected):
    assert speech(written(tmp_path, "a.eaf", eaf(*tiers))) == expected


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("tx@A", {"tx@A"}),
        ("TX@a", {"tx@A"}),
        ("ft", {"ft@A", "ft@B"}),
        ("Translation", {"ft@A", "ft@B"}),
        (["tx", "tx@B"], {"tx@A", "tx@B"}),
    ],
)
def test_tiers_are_chosen_by_name_or_type(tmp_path, asked, expected):
    assert speech(written(tmp_path, "a.eaf", TOOLBOX), tier=asked) == expected


def test_a_choice_keeps_the_speakers_and_a_wrong_one_lists_what_there_is(tmp_path):
    path = written(tmp_path, "a.eaf", TOOLBOX)
    assert turns(path, tier="text") == TURNS
    with pytest.raises(InspectorError, match=r"no tier “A”\. It has “ref@A”, .*“tx@B”\. Their types are “ref”, "):
        read(path, tier="A")


@pytest.mark.parametrize("pause", ["sp", "SIL", "_", "<p:>", "%ignore%"])
def test_a_pause_label_is_no_word(tmp_path, pause):
    got = read(written(tmp_path, "a.TextGrid", grid({"words": at("one", pause, "two", step=1)})))
    assert spans(got["words"]) == [("one", 0, 1), ("two", 2, 3)]
    assert got["warnings"] == [f"Labels that mark a pause are not read as words: “{pause}”."]


def test_the_same_letters_in_running_text_are_a_word(tmp_path):
    tiers = {"utterances": [(0, 2, "onu sil")], "words": at("onu", "sil", "sil", step=1)}
    assert spans(read(written(tmp_path, "a.TextGrid", grid(tiers)))["words"]) == [("onu", 0, 1), ("sil", 1, 2)]


def test_trigraphs_are_read_as_praat_shows_them(tmp_path):
    made = grid({"tx": at(r"\shi\ngi a\~^\:f 5\% ", r"P\ a\zz")})
    assert texts(read(written(tmp_path, "a.TextGrid", made))["segments"]) == ["ʃiŋi a\u0303ː 5%", r"P\ a\zz"]


@given(st.text("\\bsh% ʃ"))
def test_any_text_has_a_label_that_reads_as_it(text):
    assert from_trigraphs(as_label(text)) == text


CHRONOLOGICAL = """"Praat chronological TextGrid text file"
0 3   ! Time domain.
2   ! Number of tiers.
"IntervalTier" "tx" 0 3
"TextTier" "tone" 0 3

! tx:
1 0 1
"one"
2 0.5
"H"
1 1 3! a comment needs no space
"two"
"""


def test_a_chronological_textgrid(tmp_path):
    tiers = read(written(tmp_path, "a.TextGrid", CHRONOLOGICAL))["tiers"]
    assert [spans(each["items"]) for each in tiers] == [[("one", 0, 1), ("two", 1, 3)], [("H", 0.5, 0.5)]]
    with pytest.raises(InspectorError, match="line 10: 3 stands where the number of a tier should"):
        read(written(tmp_path, "b.TextGrid", CHRONOLOGICAL.replace("2 0.5", "3 0.5")))

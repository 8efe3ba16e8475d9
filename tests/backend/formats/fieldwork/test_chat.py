import pytest

import inspector
from inspector import InspectorError
from tests.backend.formats.fieldwork.samples import chat
from tests.support import read, spans, texts, written


def opened(folder, body, **options):
    return read(written(folder, "a.cha", chat(body)), **options)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("&-um <I like> [/] I like (.) beans . [+ id]", "um I like I like beans."),
        ("he goed [: went] [* m:+ed] 0to school +...", "he goed school..."),
        ("+< &=laughs (be)cause &+fr &*Bo:mhm it is@s:eng +//?", "cause fr it is?"),
        ("ice+cream for Santa_Claus ‡ no:: , ba^nana !", "ice cream for Santa Claus no, banana!"),
        ("⌈ ↑yes ⌉2 (1.5) °ok°→", "yes ok"),
        ("[- eng] xxx ma˥˩@u don't well-known.", "xxx ma˥˩ don't well-known."),
        ("好 吗 ？", "好 吗？"),
    ],
)
def test_codes_are_no_words_and_stay_in_a_note(tmp_path, line, said):
    [segment] = opened(tmp_path, f"*Ana:\t{line} ~0_9000~\n")["segments"]
    assert segment["text"] == said
    assert segment.get("notes", {}).get("as written", line) == line
    assert ("notes" in segment) == (said != "好 吗？")


def test_an_utterance_with_no_words_is_no_segment_and_stays_on_its_tier(tmp_path):
    found = opened(tmp_path, "*Bo:\t0 [=! cries] . ~0_900~\n*Bo:\tha . ~900_1000~\n")
    assert texts(found["segments"]) == ["ha."]
    assert spans(found["tiers"][1]["items"]) == [("0 [=! cries] .", 0, 0.9)]


def test_the_tier_wor_times_the_words(tmp_path):
    found = opened(tmp_path, "*Ana:\t&-um ha [/] ha . ~0_900~\n%wor:\tum ~0_200~ ha ha ~600_900~ .\n")
    assert [word["timing"] for word in found["words"]] == ["source", "estimated", "source"]
    assert spans(found["words"])[::2] == [("um", 0, 0.2), ("ha.", 0.6, 0.9)]


@pytest.mark.parametrize(
    "lines",
    [
        "ha tʰa ~500_900~\n\tkʷa . ~1000_1400~",
        'ha tʰa kʷa . ~%snd:"day"_500_1400~',
        'ha tʰa kʷa .\n%snd:\t"day" 500 1400',
        "ha tʰa kʷa . •500_1400•",
        "ha tʰa kʷa .\n\t500_1400",
        "ha tʰa kʷa . ~500_1400-~",
    ],
)
def test_every_kind_of_bullet(tmp_path, lines):
    assert spans(opened(tmp_path, f"*Ana:\t{lines}\n")["segments"]) == [("ha tʰa kʷa.", 0.5, 1.4)]


def test_an_utterance_without_a_bullet_lies_between_its_neighbours(tmp_path):
    found = opened(tmp_path, "*Ana:\tha . ~0_1000~\n*Bo:\tkʷa .\n%eng:\tyes\n*Ana:\ttʰa . ~2000_3000~\n")
    middle = found["segments"][1]
    assert (middle["start"], middle["end"], middle["timing"]) == (1, 2, "estimated")
    assert middle["notes"] == {"%eng": "yes"}


def test_headers_are_notes_or_are_mentioned(tmp_path):
    found = opened(tmp_path, "@Date:\t01-JAN-2020\n@G:\tpicnic\n*Ana:\tha .\n@Comment:\tlater\n*Bo:\tkʷa .\n")
    assert [each["notes"] for each in found["segments"]] == [{"@G": "picnic"}, {"@Comment": "later"}]
    assert "@Date" in found["warnings"][0]


def test_a_line_or_a_speaker_can_be_chosen(tmp_path):
    body = "*Ana:\tha .\n%pho:\txa\n*Bo:\tqua .\n%pho:\tkʷa\n"
    assert texts(opened(tmp_path, body, tier="%pho")["segments"]) == ["xa", "kʷa"]
    assert texts(opened(tmp_path, body, tier="Bo")["segments"]) == ["qua."]


@pytest.mark.parametrize(
    ("body", "message"),
    [("*Ana:\tha\ntʰa .\n", "line 8: “tʰa .” is no line of CHAT"), ("*Ana:\tha .\n@Begin\n", "second transcript")],
)
def test_what_does_not_fit_is_named(tmp_path, body, message):
    with pytest.raises(InspectorError, match=message):
        opened(tmp_path, body)


def test_a_file_that_is_cut_off_is_mentioned(tmp_path):
    found = read(written(tmp_path, "a.txt", chat("*Ana:\tha .\n").removesuffix("@End\n")))
    assert found["warnings"] == ["The file has no @End, so it may be cut off."]


def test_prose_that_starts_with_an_at_sign_is_text(tmp_path):
    assert read(written(tmp_path, "a.txt", "@ana hello\n*Bo: yes\n"))["format"] == "text"


def test_an_export_counts_only_what_was_corrected_and_links_the_named_recording(tmp_path):
    lines = ["@Begin", "@Media:\tday1, audio", "*CHI:\thi . \x15100_500\x15", "%wor:\thi \x15100_500\x15 ."]
    source = written(tmp_path, "a.cha", "\n".join([*lines, "*CHI:\tone of two . \x151000_2500\x15", "@End"]))
    with inspector.open_review(source) as review:
        review.set_text(1, "one or two.")
    assert inspector.export_transcript(review.transcript, tmp_path / "a.eaf") == [
        "1 annotation corrected in “CHI - utterances”.",
        "3 words added to “CHI - words”, where there were none.",
        "The recording was not found. It is linked as day1.wav, and ELAN will ask where that is.",
    ]
    assert 'RELATIVE_MEDIA_URL="./day1.wav"' in (tmp_path / "a.eaf").read_text(encoding="utf-8")

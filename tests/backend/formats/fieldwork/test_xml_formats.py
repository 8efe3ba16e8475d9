import pytest

from inspector import InspectorError
from tests.backend.formats.fieldwork.samples import exb, flex_words, flextext, item, pangloss, trs
from tests.support import read, spans, texts, written


def tiers(found):
    return {tier["name"]: spans(tier["items"]) for tier in found["tiers"]}


def test_transcriber_turns_with_two_speakers_and_events(tmp_path):
    turns = """<Turn speaker="s1" startTime="0" endTime="1"><Sync time="0"/>ça va ? <Comment desc="low"/></Turn>
    <Turn speaker="s2 s1" startTime="1" endTime="4"><Sync time="1"/><Who nb="1"/>oui<Who nb="2"/>bon
    <Sync time="2"/><Event desc="rire" extent="begin"/><Sync time="3"/><Who nb="1"/>{toux} non</Turn>"""
    found = read(written(tmp_path, "a.trs", trs(turns)))
    assert spans(found["segments"]) == [("ça va ?", 0, 1), ("bon", 1, 2), ("oui", 1, 2), ("non", 3, 4)]
    assert [each["speaker"] for each in found["segments"]] == ["Ana", "Ana", "Bo", "Bo"]
    assert texts(found["words"])[:3] == ["ça", "va ?", "bon"]
    assert tiers(found)["Ana - as written"] == [("ça va ? {low}", 0, 1), ("[rire-]", 2, 3)]
    assert tiers(found)["topic"] == [("the flood", 0, 9)]


def test_a_time_that_is_no_number_is_refused(tmp_path):
    with pytest.raises(InspectorError, match="“soon”, which is not a plain number"):
        read(written(tmp_path, "a.trs", trs('<Turn startTime="soon" endTime="1">ha</Turn>')))


def test_exmaralda_mends_what_an_overlap_cut(tmp_path):
    events = [(0, 1, "the har"), (1, 2, "vest "), (2, 3, "(.) ((coughs "), (3, 4, "twice)) [came] "), (4, 5, "• in ")]
    found = read(written(tmp_path, "a.exb", exb(range(6), ("A", "v", "t", *events))))
    assert spans(found["segments"]) == [("the harvest", 0, 2), ("came", 2, 4), ("in", 4, 5)]


@pytest.mark.parametrize("mark", ["|", ". "])
def test_exmaralda_joins_events_up_to_the_mark_that_ends_an_utterance(tmp_path, mark):
    events = [(0, 1, "this is a "), (1, 2, "test"), (2, 3, f" file{mark}"), (3, 4, f"that is all{mark}")]
    found = read(written(tmp_path, "a.exb", exb([0, 1, 3, 4, 5], ("A", "v", "t", *events))))
    end = mark.strip()
    assert spans(found["segments"]) == [(f"this is a test file{end}", 0, 4), (f"that is all{end}", 4, 5)]
    assert spans(found["words"])[3] == ("test", 1, 3)


def test_exmaralda_with_an_event_for_each_word_is_read_by_sentence(tmp_path):
    speech = ("A", "tx", "t", (0, 1, "ha "), (1, 2, "tʰa. "), (2, 3, "kʷa "), (3, 4, "ma. "))
    glosses = ("A", "ge", "a", (0, 1, "1SG"), (1, 2, "go"), (2, 3, "2SG"), (3, 4, "stay"))
    translation = ("A", "fe", "a", (0, 2, "I go."), (2, 4, "You stay."))
    tags = ("A", "tag", "a", (1, 2, "verb"))
    found = read(written(tmp_path, "a.exb", exb([0, 0.4, 2, None, 4], translation, speech, glosses, tags)))
    assert spans(found["segments"]) == [("ha tʰa.", 0, 2), ("kʷa ma.", 2, 4)]
    assert found["segments"][1]["notes"] == {"fe": "You stay.", "ge": "2SG stay"}
    assert spans(found["words"])[:2] == [("ha", 0, 0.4), ("tʰa.", 0.4, 2)]
    assert tiers(found)["Ana - tag"] == [("verb", 0.4, 2)]


def test_exmaralda_tags_on_a_tier_of_type_t_are_no_speech(tmp_path):
    content = exb([0, 1], ("", "tok", "t", (0, 1, "is")), ("", "POS", "t", (0, 1, "VBZ")))
    [segment] = read(written(tmp_path, "a.exb", content))["segments"]
    assert (segment["text"], segment["notes"]) == ("is", {"POS": "VBZ"})


@pytest.mark.parametrize(("times", "timing"), [([None] * 4, "none"), ([0, None, None, 3], "estimated")])
def test_exmaralda_follows_the_timeline_where_it_lacks_times(tmp_path, times, timing):
    content = exb(times, ("A", "v", "t", (0, 1, "one "), (2, 3, "three ")), ("B", "v", "t", (1, 2, "two ")))
    segments = read(written(tmp_path, "a.exb", content))["segments"]
    assert texts(segments) == ["one", "two", "three"]
    assert {each["timing"] for each in segments} == {timing}


def test_exmaralda_event_off_the_timeline(tmp_path):
    with pytest.raises(InspectorError, match="“T7”, which is not on the timeline"):
        read(written(tmp_path, "a.exb", exb([0, 1], ("A", "v", "t", (0, 7, "ha")))))


def test_flex_words_make_a_sentence_and_glosses_line_up(tmp_path):
    morphs = [("tʰa", "go out"), ("-ku", "PST")]
    analysis = "".join(f"<morph>{item('txt', form)}{item('gls', gloss, 'en')}</morph>" for form, gloss in morphs)
    words = flex_words("ha", ",", "“", ("tʰaku", f"<morphemes>{analysis}</morphemes>"), "!”", '"', "ma", '"')
    notes = item("note", "one", "en") + item("note", "two", "en")
    [segment] = read(written(tmp_path, "a.flextext", flextext(f"<phrase>{words}{notes}</phrase>")))["segments"]
    assert segment["text"] == 'ha, “tʰaku!” "ma"'
    assert segment["notes"] == {
        "morphemes qaa": "*** tʰa-ku ***",
        "glosses en": "*** {go out}-PST ***",
        "note en": "one | two",
    }


def test_flex_takes_the_main_writing_system(tmp_path):
    phrase = f"<phrase>{item('txt', 'ха', 'qaa-Cyrl')}{flex_words('ha', 'ma')}</phrase>"
    [segment] = read(written(tmp_path, "a.flextext", flextext(phrase)))["segments"]
    assert (segment["text"], segment["notes"]) == ("ha ma", {"text qaa-Cyrl": "ха"})


def test_each_text_of_a_flex_export_is_a_recording(tmp_path):
    phrase = f'<phrase begin-time-offset="0" end-time-offset="900">{item("txt", "ha")}{item("gls", "I", "en")}</phrase>'
    segments = read(written(tmp_path, "a.flextext", flextext(phrase, phrase)))["segments"]
    assert [each["recording"] for each in segments] == ["Flood", "Flood (2)"]
    assert [each["notes"] for each in segments] == [{"translation en": "I"}] * 2


def test_pangloss_forms_notes_and_word_times(tmp_path):
    sentence = """<NOTE message="told twice"/><S><AUDIO start="0" end="2"/>
    <FORM kindOf="phono">pot˥ <FOREIGN>ja</FOREIGN> |</FORM><FORM kindOf="ortho">pwod yaa</FORM>
    <NOTE xml:lang="en" message="checked"/>
    <W><AUDIO start="0.1" end="0.9"/><FORM kindOf="ortho">pwod</FORM></W>
    <W><AUDIO start="1" end="1.8"/>
    <M><FORM>j</FORM><TRANSL>x</TRANSL></M><M><FORM>a</FORM><TRANSL>y</TRANSL></M></W></S>"""
    path = written(tmp_path, "a.xml", pangloss(sentence))
    found = read(path)
    assert spans(found["words"]) == [("pot˥", 0.1, 0.9), ("ja |", 1, 1.8)]
    notes = found["segments"][0]["notes"]
    assert (notes["form ortho"], notes["note en"], notes["glosses"]) == ("pwod yaa", "checked", "*** x-y")
    assert "the whole text's note" in found["warnings"][0]
    assert texts(read(path, tier="form ortho")["segments"]) == ["pwod yaa"]


def test_a_pangloss_word_list(tmp_path):
    entry = '<W><AUDIO start="1" end="2"/><FORM>lɑ˧</FORM><TRANSL xml:lang="fr">tigre</TRANSL></W>'
    found = read(written(tmp_path, "a.xml", pangloss(entry, "WORDLIST")))
    assert spans(found["words"]) == [("lɑ˧", 1, 2)]
    assert found["segments"][0]["notes"] == {"translation fr": "tigre"}

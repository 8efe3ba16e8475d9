import csv

import pytest

from inspector import InspectorError, fit_tokenizers, load_tokenizer
from inspector.backend.fit.sample import read_sample
from tests.support import WAV2VEC2, XLMR, published, stand_in


def only(text, tokenizer, **options):
    return fit_tokenizers(text, [tokenizer], **options).to_dict()["tokenizers"][0]


def fates(fit):
    return {each["grapheme"]: (each["fate"], each["becomes"]) for each in fit["graphemes"]}


def test_xlm_r_rewrites_superscripts_and_so_merges_words():
    fit = only("tʰa kʷa ma⁵⁵ ⁿda tha", published(XLMR))
    collapses = {tuple(each["forms"]): each["attested"] for each in fit["collapses"]}
    assert fates(fit)["ʷ"] == ("rewritten", "w")
    assert collapses["tʰa", "tha"] is True
    assert collapses["kʷa", "kwa"] is False
    assert fit["round_trip_share"] == 0.2
    assert "rewrites" in fit["verdict"]


def test_whisper_loses_nothing_but_tells_nfc_from_nfd(whisper):
    fit = only("a ʰ n̄ é", whisper, kind="text")
    assert {letter: fate for letter, (fate, _) in fates(fit).items()} == {
        "a": "whole",
        "ʰ": "bytes",
        "n̄": "bytes",
        "é": "whole",
    }
    assert (fit["round_trip_share"], fit["unknown_share"], fit["collapses"], fit["nfc_nfd_differ"]) == (1, 0, [], True)


def test_tokens_per_word_are_those_of_running_text(whisper):
    text = "the weaving patterns of Ollantaytambo"
    assert only(text, whisper)["tokens_per_word"] == len(whisper.encode(" " + text)) / 5


def test_unknown_letters_collapse_and_an_upper_case_vocabulary_is_pointed_out():
    tokenizer = published(WAV2VEC2)
    assert "do_lower_case" in only("a cat", tokenizer)["verdict"]
    fit = only("baɛ baɔ ba", tokenizer.with_options(do_lower_case=True))
    assert [(each["forms"], each["cause"]) for each in fit["collapses"]] == [
        (["ɛ", "ɔ"], "unknown"),
        (["baɛ", "baɔ"], "unknown"),
    ]


def test_a_deleted_character_is_dropped():
    assert fates(only("soft\u00adhyphen", load_tokenizer(stand_in("gpt_sw3"))))["\u00ad"] == ("dropped", "")


def test_letters_of_several_characters_count_as_one():
    assert list(read_sample("a, b, kʷ, ngb").letters) == ["a", "b", "kʷ", "ngb"]
    assert read_sample("ngba kʷa ngba.", alphabet="kʷ ngb ts").letters == {"ngb": 2, "a": 3, "kʷ": 1, ".": 1, "ts": 0}
    assert read_sample("taa\ttʰ aː t\nkwa\tkʷ a t\n").words == {"tʰaːt": 1, "kʷat": 1}


def test_reports_name_their_sample_and_keep_text_as_text(tmp_path):
    report = fit_tokenizers("a<script>b =1+1 ʰa", [stand_in("whisper")], name="story.txt")
    report.save(tmp_path / "fit.html")
    report.save(tmp_path / "fit.csv")
    page, rows = (
        (tmp_path / "fit.html").read_text("utf-8"),
        list(csv.DictReader((tmp_path / "fit.csv").read_text("utf-8-sig").splitlines())),
    )
    assert "a&lt;script&gt;b" in page
    assert "<script" not in page
    assert "http" not in page
    assert "story.txt" in page
    assert rows[0]["result"].startswith("story.txt")
    assert {"'=", "ʰ"} <= {row["item"] for row in rows}


def test_a_sample_with_no_words_is_refused():
    with pytest.raises(InspectorError, match="no words"):
        fit_tokenizers(" . ", [stand_in("whisper")])

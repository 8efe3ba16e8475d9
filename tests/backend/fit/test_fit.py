import csv
import hashlib
import unicodedata

import pytest
import tokenizers
from tokenizers.models import WordPiece

import inspector
from inspector import InspectorError, fit_tokenizers, load_tokenizer
from inspector.backend.fit.sample import read_sample
from tests.support import WAV2VEC2, XLMR, published, stand_in, written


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


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_tone_loss_in_either_form_is_in_the_verdict(form):
    text = unicodedata.normalize(form, "ẹ̀tọ́ ẹ́tọ̀ ẹtọ ni")
    verdict = unicodedata.normalize("NFC", only(text, published(XLMR), kind="text")["verdict"])
    assert "decomposed (NFD), in 2 of 3 accented words: ẹ̀tọ́, ẹ́tọ̀ and ẹtọ get the same ids" in verdict
    assert "nothing lost" not in verdict
    assert "nothing lost" in only(text, published(XLMR), kind="text", nfc=True)["verdict"]


def ctc(folder, letters):
    vocabulary = {piece: id for id, piece in enumerate(["<pad>", "<unk>", "|", *letters])}
    return load_tokenizer(written(folder, "vocab.json", vocabulary), family="ctc")


def test_a_form_that_would_be_unknown_is_pointed_out(tmp_path):
    assert "decomposed (NFD), it cannot write 1 of 1" in only("bé ab", ctc(tmp_path, "abé"))["verdict"]


def test_unknown_tokens_never_stand_beside_every_letter(tmp_path):
    model = WordPiece({"[UNK]": 0, "a": 1, "b": 2, "##a": 3}, unk_token="[UNK]")  # which has b only at a word's start
    library = tokenizers.Tokenizer(model)
    library.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    library.decoder = tokenizers.decoders.WordPiece()
    fit = only("ba ba ab", written(tmp_path, "tokenizer.json", library.to_str()))
    assert fit["unknown_share"] > 0
    assert "gives the unknown token in ab" in fit["verdict"]


def test_the_worst_words_are_the_lost_and_then_the_longest(tmp_path):
    fit = only("ab ʘa abab ǃa ǃa", ctc(tmp_path, "ab"))
    assert [(each["word"], each["occurrences"], each["fate"]) for each in fit["worst_words"]] == [
        ("ǃa", 2, "unknown"),
        ("ʘa", 1, "unknown"),
        ("abab", 1, "split"),
        ("ab", 1, "split"),
    ]


def test_labels_are_too_long_from_one_token_past_the_models_limit(whisper):
    room = 448 - len(whisper.encode("", add_special_tokens=True))
    fit = only("\n\n".join(" ".join(["the"] * count) for count in (room, room + 1)), whisper)
    assert fit["label_limit"] == 448
    assert [(each["place"], each["tokens"]) for each in fit["too_long"]] == [("line 3", 449)]


def test_a_report_can_be_cited(tmp_path):
    path = written(tmp_path, "train.json", {"audio_filepath": "a.wav", "text": "Ẹ̀tọ́ ni"})
    report = inspector.fit_files(path, [ctc(tmp_path / "ctc", "ni")], lower_case=True)
    assert "ẹ̀" in report.graphemes
    hashes = [hashlib.sha256(each.read_bytes()).hexdigest() for each in (path, tmp_path / "ctc/vocab.json")]
    for name in ("fit.csv", "fit.html"):
        report.save(tmp_path / name)
        saved = (tmp_path / name).read_text("utf-8")
        assert all(each in saved for each in (*hashes, inspector.__version__, report.citation.date, "lower_case=true"))
    assert report.to_dict()["citation"]["files"][0]["sha256"] == hashes[0]


def test_the_dotted_circle_under_a_mark_is_no_letter_of_the_alphabet():
    assert read_sample("ba ba", alphabet="a b ◌́").letters == {"b": 2, "a": 2, "\u0301": 0}
    assert list(read_sample("a b gb ◌́ ◌ʰ").letters) == ["a", "b", "gb", "\u0301", "ʰ"]

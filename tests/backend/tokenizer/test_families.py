"""The places where we point out, or depart from, what upstream does."""

import json
import shutil

import pytest

from inspector import InspectorError, load_tokenizer
from inspector.backend.tokenizer.explain import inspection
from inspector.backend.tokenizer.explain.id_lists import parse_ids
from inspector.backend.tokenizer.loading import TokenizerSpec, spec_of
from tests.support import WAV2VEC2, WHISPER, WHISPER_V3, XLMR, published, stand_in, written


def copy_of(name, folder, **config):
    shutil.copytree(stand_in(name), folder, dirs_exist_ok=True)
    path = folder / "tokenizer_config.json"
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | config))
    return folder


def test_two_byte_tokens_are_grouped_under_their_letter(whisper):
    found = inspection.inspect_ids(TokenizerSpec(WHISPER), "83 134 108 64")
    assert found.table.texts == ("tʰa",)
    assert [row[2:4] for row in inspection.table_rows(found.table)] == [
        ("74", "t"),
        ("CA", "ʰ"),
        ("B0", "ʰ"),
        ("61", "a"),
    ]
    assert found.warnings == []


def test_the_same_ids_mean_other_things_in_large_v3(whisper):
    ids = [50359, 50360, 50364, 50365]
    assert published(WHISPER_V3).decode(ids) == "<|translate|><|transcribe|><|notimestamps|><|0.00|>"
    assert whisper.decode(ids) == "<|transcribe|><|startoflm|><|0.00|><|0.02|>"


def test_a_token_added_past_the_timestamps_is_text(whisper, tmp_path):
    file = json.loads(whisper.files.text("tokenizer.json"))
    file["added_tokens"].append(file["added_tokens"][-1] | {"id": 51865, "content": "kʷ", "special": False})
    tuned = load_tokenizer(written(tmp_path, "tokenizer.json", file))
    assert tuned.decode_with_timestamps([50364, 51865, 50414]) == "<|0.00|>kʷ<|1.00|>"
    assert tuned.decode([50364, 51865, 50414], skip_special_tokens=True) == "kʷ"


def test_a_broken_character_loses_no_later_token(whisper):
    ids = [*whisper.encode("😀").ids[:-1], *whisper.encode(" one two").ids]
    assert whisper.split_words(ids)[0] == ["\ufffd", " one", " two"]


def test_a_language_that_the_file_lacks_is_a_warning(whisper):
    cantonese = whisper.with_options(language="yue")
    assert cantonese.sot_sequence == [50258, 50359]
    assert "<|yue|>" in cantonese.warnings[0]


def test_the_normaliser_is_named_when_it_erases_a_contrast():
    model = load_tokenizer(published(XLMR).files.folder / "sentencepiece.bpe.model")
    trip = inspection.trace(spec_of(model), "tʰa kʷa ma⁵⁵ ⁿda")
    assert trip.stages[1].name == "After the normaliser (nmt_nfkc)"
    assert "".join(text for text, mark in trip.stages[1].runs if mark != "removed") == "tha kwa ma55 nda"
    assert "“kʷa” and “kwa”" in trip.verdict
    assert "fairseq" in model.warnings[0]


def test_ctc_ids_read_as_labels_or_as_frames():
    tokenizer, ids = published(WAV2VEC2), [6, 7, 7, 26, 26, 7]
    assert (tokenizer.with_options(group_tokens=False).decode(ids), tokenizer.decode(ids)) == ("TAAKKA", "TAKA")
    assert tokenizer.frame_seconds == 0.02


def test_gpt_sw3_says_which_step_removed_a_no_break_space():
    trip = inspection.trace(TokenizerSpec(str(stand_in("gpt_sw3"))), "10\u00a0km")
    assert trip.verdict.startswith("The text comes back changed: preprocessing removes “‹U+00A0›”.")


def test_the_round_trip_covers_the_second_text():
    spec = TokenizerSpec(str(stand_in("ctc_nested")))
    assert "The second text comes back changed" in inspection.trace(spec, "", "ʘ").verdict


def test_gpt_sw3s_list_of_spaces_can_be_replaced():
    assert load_tokenizer(stand_in("gpt_sw3"), whitespaces="„").preprocess("„a\ufffc") == " a\ufffc"


def test_the_7b_rule_is_reported():
    assert "gpt-sw3-7b" in load_tokenizer(stand_in("gpt-sw3-7b")).notes[0]
    assert load_tokenizer(stand_in("gpt_sw3")).notes == []


def test_speech2text_warns_when_its_language_id_is_another_piece():
    assert "<lang:it>" in load_tokenizer(stand_in("speech2text_legacy")).warnings[0]
    with pytest.raises(InspectorError, match="Use pt, fr, ru, nl, ro, it, es or de"):
        load_tokenizer(stand_in("speech2text_legacy"), tgt_lang="sv")


def test_sai_marks_its_template_and_counts_the_models_own_unknown():
    tokenizer = load_tokenizer(stand_in("sai_bare"))
    encoding = tokenizer.encode("ᚠ", add_special_tokens=True)
    assert encoding.special_tokens_mask == [1, 0, 0, 1]
    assert encoding.ids[2] in tokenizer.unknown_ids - {tokenizer.special_ids["unk"]}


def test_ids_out_of_range_are_flagged_and_the_rest_is_decoded():
    tokenizer = load_tokenizer(stand_in("cohere_asr"))
    found = inspection.inspect_ids(spec_of(tokenizer), str([-100, *tokenizer.encode("the").ids, 99999]))
    assert found.table.texts == ("the",)
    assert "-100 and 99999" in found.warnings[0]


def test_sampling_is_the_users_choice_and_not_the_files(tmp_path):
    sampling, text = (
        {"enable_sampling": True, "nbest_size": -1, "alpha": 0.3},
        "the quick brown fox jumps over the lazy dog",
    )
    from_file = load_tokenizer(copy_of("gpt_sw3", tmp_path, sp_model_kwargs=sampling))
    asked = load_tokenizer(tmp_path, sp_model_kwargs=sampling)
    assert "sampling" in from_file.warnings[0]
    assert len({tuple(from_file.encode(text).ids) for _ in range(20)}) == 1
    assert len({tuple(asked.encode(text).ids) for _ in range(20)}) > 1


def test_a_nested_vocabulary_asks_for_its_language(tmp_path):
    with pytest.raises(InspectorError, match=r"Set target_lang to .*ipa"):
        load_tokenizer(copy_of("ctc_nested", tmp_path, target_lang=None))


def test_python_in_a_folder_is_never_run(tmp_path):
    written(copy_of("sai", tmp_path), "tokenization_sai.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert load_tokenizer(tmp_path).family == "sai"
    assert not (tmp_path / "ran").exists()


def test_saving_never_touches_the_source_and_honours_a_prefix(tmp_path):
    tokenizer = load_tokenizer(copy_of("sai", tmp_path))
    with pytest.raises(InspectorError, match="where this tokenizer came from"):
        tokenizer.save(tmp_path)
    tokenizer.save(tmp_path / "out", "v2")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        "v2-tokenizer.model",
        "v2-tokenizer_config.json",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("tokenizer.json", '{"model": ', "is damaged"),
        ("a.model", b"\n\x0e\n\x05<u", "is damaged"),
        ("a.model", b"", "is damaged"),
        ("vocab.json", "{}", "Name the family"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, content, message):
    with pytest.raises(InspectorError, match=f"{name}.* {message}"):
        load_tokenizer(written(tmp_path, name, content))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colour": 1}, "no option 'colour'"),
        ({"split_special_tokens": "yes"}, "true or false"),
        ({"family": "whisper"}, "has no tokenizer.json"),
        ({"family": "bpe"}, "no tokenizer family"),
    ],
)
def test_wrong_options_say_what_is_valid(options, message):
    with pytest.raises(InspectorError, match=message):
        load_tokenizer(stand_in("sai"), **options)


@pytest.mark.parametrize(
    "text",
    [
        "1 -2 30",
        "[1, -2, 30]",
        "(1,-2,30,)\n",
        "tensor([[  1,  -2,\n  30]], device='cuda:0')",
        "array([ 1, -2, 30], dtype=int32)",
        "[[ 1 -2]\n [30]]",
        "[np.int64(1), np.int64(-2), np.int64(30)]",
        "<tf.Tensor: shape=(1, 3), dtype=int32, numpy=array([[1, -2, 30]], dtype=int32)>",
        "{'input_ids': tensor([[1, -2, 30]]), 'attention_mask': tensor([[1, 1, 1]])}",
    ],
)
def test_ids_are_read_as_people_paste_them(text):
    assert parse_ids(text) == [1, -2, 30]


@pytest.mark.parametrize(
    ("text", "message"), [("1 2.5", "Item 2 .*2.5"), ("1 two", "two"), ("tensor([1, ..., 9])", "tolist")]
)
def test_a_wrong_id_list_names_the_item(text, message):
    with pytest.raises(InspectorError, match=message):
        parse_ids(text)

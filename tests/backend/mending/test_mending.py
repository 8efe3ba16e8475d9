import contextlib
import io
import json
import unicodedata

import pytest
import sentencepiece
import tokenizers
from tokenizers import decoders, models, normalizers, pre_tokenizers

import inspector
from inspector.backend.mending.material import hold_out
from tests.support import published, stand_in, toned_text, written, written_folders

TEXT = toned_text()
LETTERS = "abcdefghijklmnopqrstuvwxyz."
PLAIN = "the black rabbit took a bite."
TONES = "lẹ̀tọ́ lẹ́tọ̀ lẹtọ́ tʰa gbá ʼí"


def nfc(text):
    return unicodedata.normalize("NFC", text)


def nfd(text):
    return unicodedata.normalize("NFD", text)


def saved(mended, folder):
    mended.save(folder / "new")
    return inspector.load_tokenizer(folder / "new")


def assert_writes_tones(tokenizer):
    for form in (nfc, nfd):
        assert nfc(tokenizer.decode_labels(tokenizer.encode(form(TONES)).ids)) == nfc(TONES)


def assert_keeps_ids(old, new):
    assert old.get_vocab().items() <= new.get_vocab().items()
    assert new.encode(PLAIN, PLAIN, True).ids == old.encode(PLAIN, PLAIN, True).ids


def from_library(folder, model, normaliser, splitter, decoder):
    library = tokenizers.Tokenizer(model)
    library.normalizer, library.pre_tokenizer, library.decoder = normaliser, splitter, decoder
    library.add_special_tokens(["[UNK]", "<mask>"])  # the second is numbered after the vocabulary
    return inspector.load_tokenizer(written(folder / "old", "tokenizer.json", library.to_str()).parent)


def numbered(pieces):
    return {piece: id for id, piece in enumerate(pieces)}


def uncased_bert(folder):
    model = models.WordPiece(numbered(["[UNK]", *LETTERS, *(f"##{each}" for each in LETTERS)]), unk_token="[UNK]")
    parts = normalizers.BertNormalizer(lowercase=True), pre_tokenizers.BertPreTokenizer(), decoders.WordPiece()
    return from_library(folder, model, *parts)


def stripping_unigram(folder):
    model = models.Unigram([(piece, -3.0) for piece in ("[UNK]", "▁", "▁the", *LETTERS)], 0)
    stripping = normalizers.Sequence([normalizers.NFKD(), normalizers.StripAccents(), normalizers.Replace("ʼ", "")])
    return from_library(folder, model, stripping, pre_tokenizers.Metaspace(), decoders.Metaspace())


def bpe_with_word_ends(folder):
    pieces = numbered(["[UNK]", *LETTERS, *(f"{each}</w>" for each in LETTERS), "th"])
    model = models.BPE(pieces, [("t", "h")], unk_token="[UNK]", end_of_word_suffix="</w>")
    return from_library(folder, model, None, pre_tokenizers.WhitespaceSplit(), decoders.BPEDecoder())


def bare_model(folder, kind="unigram", **options):
    """With a few of NFKC's rules, since all of them take a second to compile."""
    rules = written(folder, "rules.tsv", "2B0\t68\n65 323\t1EB9\n6F 323\t1ECD\n61 301\tE1\n69 301\tED\n")
    model = io.BytesIO()
    with contextlib.chdir(folder):  # on Windows, SentencePiece opens no path with letters outside the code page
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([PLAIN, "a little bit of the rabbit"] * 5),
            model_writer=model,
            model_type=kind,
            vocab_size=40,
            hard_vocab_limit=False,
            normalization_rule_tsv=rules.name,
            minloglevel=2,
        )
    return inspector.load_tokenizer(written(folder / "old", "tokenizer.model", model.getvalue()), **options)


def small_letter_ctc(folder):
    vocabulary = numbered(["<pad>", "<unk>", "|", *LETTERS])  # <s> and </s> come after it, as in most fine-tunes
    config = {"tokenizer_class": "Wav2Vec2CTCTokenizer"}
    written_folders(folder, old={"vocab.json": vocabulary, "tokenizer_config.json": config})
    return inspector.load_tokenizer(folder / "old")


OLD = {
    "WordPiece that strips accents": uncased_bert,
    "unigram that strips accents": stripping_unigram,
    "BPE with word ends": bpe_with_word_ends,
    "SentencePiece": bare_model,
    "SentencePiece BPE": lambda folder: bare_model(folder, "bpe"),
    "SentencePiece with fairseq's ids": lambda folder: bare_model(folder, id_map="fairseq"),
    "CTC": small_letter_ctc,
}


@pytest.mark.parametrize("kind", OLD)
def test_added_letters_are_written_in_both_forms_and_move_no_id(kind, tmp_path):
    old = OLD[kind](tmp_path)
    mended = inspector.add_letters(TEXT, old)
    new = saved(mended, tmp_path)
    assert_keeps_ids(old, new)
    assert_writes_tones(new)
    assert min(mended.added.values()) == max(old.get_vocab().values()) + 1
    assert mended.before.round_trip_share < 0.5
    assert mended.after.round_trip_share == 1
    assert not any("differently" in note for note in mended.notes)
    with pytest.raises(inspector.InspectorError, match="nothing to add"):
        inspector.add_letters(TEXT, new)


def test_speech2text_gets_its_letters_in_the_model_and_in_the_file_that_numbers_them(tmp_path):
    old = inspector.load_tokenizer(stand_in("speech2text"), do_upper_case=False)
    new = saved(inspector.add_letters(TEXT.replace("ʰ", ""), old), tmp_path)
    assert old.get_vocab().items() <= new.get_vocab().items()
    assert new.decode(new.encode(nfd("lẹ̀tọ́ ʼí")).ids) == nfc("lẹ̀tọ́ ʼí")


def test_t5_stops_dropping_the_second_mark_of_a_decomposed_letter(tmp_path):
    old = published("google-t5/t5-small")
    new = saved(inspector.add_letters(TEXT.replace("ʰ", ""), old), tmp_path)
    assert_keeps_ids(old, new)
    assert new.encode(nfd("ẹ̀tọ́")).ids == new.encode(nfc("ẹ̀tọ́")).ids != new.encode(nfd("ẹ́tọ̀")).ids
    assert new.decode(new.encode("ﬁ").ids) == "fi"  # rules that harm no letter of the text stay
    # T5's own class would put its old normaliser back.
    assert json.loads((tmp_path / "new" / "tokenizer_config.json").read_text("utf-8"))["tokenizer_class"].startswith(
        "PreTr"
    )


def test_a_vocabulary_of_capitals_gets_capitals_and_takes_any_case(tmp_path):
    old = small_letter_ctc(tmp_path)
    written(tmp_path / "old", "vocab.json", numbered(["<pad>", "<unk>", "|", *LETTERS.upper()]))
    mended = inspector.add_letters(TEXT, old.files.source)
    assert "Ẹ" in mended.added
    assert not any(piece.islower() for piece in mended.added if piece != "ʰ")
    assert mended.is_lower_cased
    assert_writes_tones(saved(mended, tmp_path))


def test_a_vocabulary_of_phones_gets_whole_phones(tmp_path):
    config = {"tokenizer_class": "Wav2Vec2PhonemeCTCTokenizer", "do_phonemize": False}
    written_folders(
        tmp_path, old={"vocab.json": numbered(["<pad>", "<unk>", "t", "a"]), "tokenizer_config.json": config}
    )
    mended = inspector.add_letters(["t a tʰ aː " * times for times in range(1, 14)], tmp_path / "old")
    assert mended.added == {"aː": 6, "tʰ": 7}
    assert saved(mended, tmp_path).encode("tʰ a").ids == [7, 3]
    with pytest.raises(inspector.InspectorError, match="spaces between them"):
        inspector.add_letters(TEXT, tmp_path / "old")


def test_kinds_that_take_no_letters_say_why(tmp_path):
    with pytest.raises(inspector.InspectorError, match=r"in bytes, so it loses none.*labels shorter"):
        inspector.add_letters(TEXT, stand_in("whisper"))
    words = from_library(tmp_path, models.WordLevel({"[UNK]": 0}, "[UNK]"), None, pre_tokenizers.Whitespace(), None)
    with pytest.raises(inspector.InspectorError, match="whole words"):
        inspector.add_letters(TEXT, words)


def test_a_ctc_vocabulary_has_one_token_for_each_letter_and_keeps_the_spaces_beside_it(tmp_path):
    new = saved(inspector.build_ctc_vocabulary(TEXT, alphabet="gb tʰ kp"), tmp_path)
    assert new.encode(nfc("gbẹ̀ tʰọ́ kpa")).pieces == ["gb", nfc("ẹ̀"), "|", "tʰ", nfc("ọ́"), "|", "kp", "a"]
    assert new.special_ids["pad"] == 0
    assert "." not in new.get_vocab()
    assert_writes_tones(new)
    assert "." in inspector.build_ctc_vocabulary(TEXT, keep_punctuation=True).added
    assert "gb" in inspector.build_ctc_vocabulary(TEXT, alphabet="gb").added


def test_a_click_typed_as_a_bar_is_not_taken_for_a_space():
    new = inspector.build_ctc_vocabulary(TEXT.replace("k", "|")).tokenizer()
    assert new.decode_labels(new.encode("|a |i").ids) == "|a |i"


def test_a_corpus_gives_its_alphabet_and_its_likely_typos(tmp_path):
    settings = 'alphabet = "a b gb i k l o ẹ ọ ṣ t tʰ ʼ ◌́ ◌̀"'
    written_folders(tmp_path, corpus={"a.txt": f"{TEXT}\nṭí bá\n", "token-inspector.toml": settings})
    mended = inspector.build_ctc_vocabulary(tmp_path / "corpus")
    assert [(each.letter, each.reason) for each in mended.suspects] == [
        ("ṭ", "rare, not in the alphabet"),
        ("r", "not in the alphabet"),
    ]
    assert mended.suspects[0].example == "ṭí"
    assert {"gb", "ṭ"} <= mended.added.keys()
    cleaned = inspector.build_ctc_vocabulary(tmp_path / "corpus", leave_out_rare=True)
    assert mended.added.keys() - cleaned.added.keys() == {"ṭ"}
    assert [each.letter for each in inspector.build_ctc_vocabulary(f"{TEXT} 児童", alphabet="gb kp").suspects] == []


def test_a_pronouncing_dictionary_gives_its_phones():
    lines = [
        f"word{at}\t{' '.join(phones)}" for at, phones in enumerate(["tʰ", "aː", "ŋ", "i"] * n for n in range(1, 14))
    ]
    assert list(inspector.build_ctc_vocabulary(lines).added)[5:] == ["i", "ŋ", "aː", "tʰ"]


def test_a_trained_model_never_parts_a_letter_from_its_marks(tmp_path):
    mended = inspector.train_sentencepiece(nfd(TEXT), size=80, alphabet="ń")
    new = saved(mended, tmp_path)
    assert new.total_size == 80
    assert_writes_tones(new)
    encoding = new.encode(nfd(f"{TONES} ń {TEXT}"))
    assert not any(unicodedata.combining(piece[0]) for piece in encoding.pieces)
    assert not new.unknown_ids.intersection(encoding.ids)
    model = sentencepiece.SentencePieceProcessor(model_proto=(tmp_path / "new" / "tokenizer.model").read_bytes())
    assert model.encode(nfd(TONES)) == model.encode(nfc(TONES)) == new.encode(TONES).ids
    with pytest.raises(inspector.InspectorError, match="A size of 10 is too small"):
        inspector.train_sentencepiece(TEXT, size=10)


def test_the_held_out_text_is_not_seen_by_the_trial_but_is_by_what_is_saved():
    lines = TEXT.splitlines()
    kept, held_out = hold_out([*lines, *map(nfd, lines)])
    assert len(held_out) == 16
    assert set(map(nfc, kept)).isdisjoint(map(nfc, held_out))
    marked = next(text for line in lines if (text := f"{line} ŋa") in hold_out([*lines, text])[1])
    mended = inspector.build_ctc_vocabulary([*lines, marked])
    assert mended.after.letters["ŋ"].is_lost
    assert "ŋ" in mended.added
    assert any("“\u2068ŋ\u2069”" in note for note in mended.notes)


@pytest.mark.parametrize(
    ("make", "text", "told"),
    [
        (inspector.build_ctc_vocabulary, "", "0 letters in 0 different utterances"),
        (inspector.build_ctc_vocabulary, "ba ba\n" * 500, "4 letters in 1 different utterance"),
        (inspector.train_sentencepiece, toned_text(20), "at least 3,000 letters"),
    ],
    ids=["none", "repeats", "short"],
)
def test_too_little_text_is_refused(make, text, told):
    with pytest.raises(inspector.InspectorError, match=f"too little text.*{told}"):
        make(text)


def test_a_text_on_one_line_still_has_a_part_held_out():
    assert inspector.build_ctc_vocabulary(TEXT.replace("\n", " ")).held_out_utterances == 1


def test_a_folder_with_anything_in_it_is_never_written_to(tmp_path):
    old = small_letter_ctc(tmp_path)
    before = {path: path.read_bytes() for path in (tmp_path / "old").iterdir()}
    mended = inspector.add_letters(TEXT, old)
    for taken in (tmp_path / "old", tmp_path / "old" / "vocab.json"):
        with pytest.raises(inspector.InspectorError, match="never replaced"):
            mended.save(taken)
    assert {path: path.read_bytes() for path in (tmp_path / "old").iterdir()} == before
    mended.save(tmp_path / "new")
    assert "must be trained" in (tmp_path / "new" / "README.md").read_text(encoding="utf-8")


def test_a_null_character_is_refused_with_its_place():
    with pytest.raises(inspector.InspectorError, match=r"null character .* in “a‹U\+0000›b”"):
        inspector.train_sentencepiece(f"{TEXT}\nba a\0b ba")

"""The files that speech toolkits ship: symbol tables, NeMo's archives, ranks and merges."""

import base64
import functools
import io
import json
import pickle
import shutil
import tarfile

import pytest
import sentencepiece

from inspector import InspectorError, load_tokenizer, open_transcript
from inspector.backend.base.errors import FamilyNeededError, OptionNeededError
from inspector.backend.tasks.open_file import tokenizer_source
from inspector.backend.tokenizer import nemo_archive
from inspector.backend.tokenizer.base import PieceKind
from inspector.backend.tokenizer.families.shared.byte_level import piece_of
from inspector.backend.tokenizer.families.tiktoken import ENCODINGS
from tests.support import public, stand_in, written

TEXT = "the quick fox"
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n"
BYTES = [bytes([byte]) for byte in range(256)]
SUBWORDS = [*BYTES, b"th", b"he", b"the", b" the"]


@functools.cache
def model(text="the quick brown fox jumps over the lazy dog"):
    data = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([text]), model_writer=data, model_type="bpe", vocab_size=50, minloglevel=2
    )
    return data.getvalue()


def pieces(data):
    processor = sentencepiece.SentencePieceProcessor(model_proto=data)
    return processor.id_to_piece(list(range(processor.get_piece_size())))


def cut(text, data):
    return sentencepiece.SentencePieceProcessor(model_proto=data).encode(text, out_type=str)


def numbered(symbols, first=0):
    return "".join(f"{symbol} {id}\n" for id, symbol in enumerate(symbols, first))


def archive(folder, members, mode="w"):
    with tarfile.open(folder / "asr.nemo", mode) as tar:
        for name, data in members.items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return folder / "asr.nemo"


@pytest.fixture
def kept(tmp_path_factory):
    """Loads a tokenizer, and gives it back only if it is the same once saved, and in another process."""

    def load(source, **options):
        tokenizer = load_tokenizer(source, **options)
        tokenizer.save(folder := tmp_path_factory.mktemp("saved"))
        for copy in (load_tokenizer(folder), pickle.loads(pickle.dumps(tokenizer))):
            assert (copy.family, copy.special_ids) == (tokenizer.family, tokenizer.special_ids)
            assert copy.get_vocab() == tokenizer.get_vocab()
            assert copy.encode(TEXT, add_special_tokens=True) == tokenizer.encode(TEXT, add_special_tokens=True)
        return tokenizer

    return load


@pytest.mark.parametrize(
    ("name", "spell", "before"),
    [
        ("units.txt", lambda units: numbered(["<blank>", "<unk>", *units]), 2),
        ("bpe50_units.txt", lambda units: numbered(["<unk>", *units], first=1), 2),
        ("tokens.txt", lambda units: "\r\n".join(["\ufeff<blank>", "<unk>", *units, ""]), 2),
        ("dict.yo.txt", lambda units: "".join(f"{each} 1\n" for each in units), 4),
        ("config.yaml", lambda units: "token_list:\n" + "".join(f"- {each}\n" for each in ["no", *units]), 1),
        ("vocab.json", lambda units: {each: id for id, each in enumerate(["<unk>", *units])}, 1),
        ("my list.txt", lambda units: numbered(["<blk>", *units]), 1),
    ],
)
def test_a_table_replaces_the_numbering_of_the_model_beside_it(tmp_path, kept, name, spell, before):
    units = sorted(pieces(model())[3:])
    written(tmp_path, "cutter", model())
    written(tmp_path, name, spell(units))
    written(tmp_path, "words.txt", numbered(["<eps>", "the", "fox"]))
    ids = [before + units.index(piece) for piece in cut(TEXT, model())]
    for opened in ("", "cutter", name):
        tokenizer = kept(tmp_path / opened)
        assert (tokenizer.encode(TEXT).ids, tokenizer.decode(ids), tokenizer.warnings) == (ids, TEXT, [])
    assert "".join(TEXT[start:end] for start, end in tokenizer.encode(TEXT).offsets) == TEXT
    assert name in load_tokenizer(tmp_path, "sentencepiece").warnings[0]


def test_a_published_espnet_model():
    tokenizer = load_tokenizer(public("toolkits/espnet"), upper=True)
    assert (tokenizer.encode("the world").ids, tokenizer.total_size) == ([4575, 4996], 5049)


@pytest.mark.parametrize(
    ("name", "content", "text", "ids"),
    [
        ("tokens.txt", "<blank>\n<unk>\n<space>\na\nkp\nk\n", "kpa ka", [4, 3, 2, 5, 3]),
        ("tokens.txt", "  0\na 1\n\u3000 2\n<blk> 3\n", "a a", [1, 0, 1]),
        ("dict.ltr.txt", "| 90\nE 50\nT 50\n", "TE E", [6, 5, 4, 5]),
        ("words.txt", "<eps>\t0\nẹja\t2\nomi\t1\n#0\t3\n", "ẹja omi", [2, 1]),
        ("phones", "0 <eps>\n1 tʰ\n2 aː\n", "tʰ aː", [1, 2]),
        ("tokens.json", ["<blank>", "th@@", "e", "你", "好"], "the 你", [1, 2, 3]),
        ("vocab.txt", "[PAD]\n[UNK]\nth\n##e\n", "the th", [2, 3, 2]),
        ("bpe.vocab", "<unk>\t0\n▁a\t-0\nb\t-1.5\n▁\t-2\n", "ab b", [1, 2, 3, 2]),
    ],
)
def test_a_table_alone(tmp_path, kept, name, content, text, ids):
    tokenizer = kept(written(tmp_path, name, content))
    assert (tokenizer.encode(text).ids, tokenizer.decode(ids)) == (ids, text)
    assert set(tokenizer.encode("ж").ids) & tokenizer.unknown_ids
    dump = written(tmp_path / "dumps", "tokens.json", ids)
    assert [word["text"] for word in open_transcript(dump, tokenizer).to_dict()["words"]] == text.split()


def test_chinese_characters_beside_an_english_model_stand_alone(tmp_path):
    units = ["<blank>", "<unk>", *pieces(model())[3:], "你", "好"]
    written(tmp_path, "train.bpemodel", model())
    encoding = load_tokenizer(written(tmp_path, "units.txt", numbered(units))).encode("你好 the")
    assert (encoding.pieces, encoding.offsets[:2]) == (["你", "好", *cut("the", model())], [(0, 1), (1, 2)])


def test_tables_that_disagree_are_asked_about_and_one_that_does_not_fit_is_named(tmp_path):
    written(tmp_path, "tokens.txt", numbered(["<eps>", "<blk>", "a"]))
    written(tmp_path, "units.txt", numbered(["<blk>", "a"]))
    with pytest.raises(OptionNeededError, match=r"tokens\.txt or units\.txt"):
        load_tokenizer(tmp_path)
    assert load_tokenizer(tmp_path, table="units.txt").encode("a").ids == [1]
    written(tmp_path, "bpe.model", model())
    assert "tokens.txt or units.txt" in load_tokenizer(tmp_path).warnings[0]
    dump = written(tmp_path / "dumps", "ids.json", [5, 6])
    assert "tokens.txt or units.txt" in open_transcript(dump, tmp_path).warnings[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("tokens.txt", "a 0\nb 1\nc 1\n", "Line 3 .* gives the id 1"),
        ("tokens.txt", "a 0\nb 1\nc\n", "Line 3 "),
        ("tokens.txt", "<blank>\n\na\n", "Line 2 .* is empty"),
        ("tokens.txt", "a,0\nb,1\n", "commas"),
        ("tokens.txt", "é 0\nb 1\n".encode("cp1252"), "Save it as UTF-8"),
        ("tokens.txt", "\t0\n\t1\n", "line 1 is"),
        ("ids.txt", "400\n370\n", "only numbers"),
        ("notes.txt", "We met at noon.\n", "not a tokenizer's file"),
        ("talk.json", {"text": "hi"}, "not a tokenizer"),
        ("word2vec.model", b"\x80\x04binary", "not a SentencePiece model"),
        ("tokenizer.json", "<!DOCTYPE html><html>", "web page"),
        ("asr.nemo", b"PK\x03\x04", "not a NeMo archive"),
        *(
            (name, POINTER, "Git LFS pointer")
            for name in ("a.model", "tokens.txt", "vocab.json", "a.nemo", "a.tiktoken")
        ),
    ],
)
def test_a_file_that_is_not_damaged_is_not_called_so(tmp_path, name, content, message):
    with pytest.raises(InspectorError, match=message) as refusal:
        load_tokenizer(written(tmp_path, name, content))
    assert "damaged" not in str(refusal.value)


@pytest.mark.parametrize("mode", ["w", "w:gz"])
def test_a_nemo_archive(tmp_path, kept, mode):
    settings = b"tokenizer: {type: bpe, model_path: 'nemo:0f_tokenizer.model', special_tokens: null}"
    members = {"model_weights.ckpt": b"\x80\x04", "model_config.yaml": settings, "0f_tokenizer.model": model()}
    path = archive(tmp_path, members, mode)
    for tokenizer in (kept(path), kept(tmp_path)):
        assert (tokenizer.encode(TEXT).pieces, tokenizer.blank_id, tokenizer.warnings) == (cut(TEXT, model()), 50, [])
    assert list(tmp_path.iterdir()) == [path]
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(InspectorError, match="cut short"):
        load_tokenizer(path)


def test_nemo_with_a_model_for_each_language_or_with_letters(tmp_path, kept):
    other = model("el veloz murcielago hindu comia feliz the")
    settings = b"tokenizer: {type: agg, langs: {es: {model_path: b.model}, no: {model_path: a.model}}}"
    path = archive(tmp_path, {"model_config.yaml": settings, "a.model": model(), "b.model": other})
    ids = [50 + pieces(model()).index(piece) for piece in cut(TEXT, model())]
    assert (kept(path, lang="no").encode(TEXT).ids, load_tokenizer(path).decode(ids)) == (ids, TEXT)
    letters = kept(archive(tmp_path, {"model_config.yaml": b"labels: [' ', n, y]"}))
    assert (letters.encode("y n").ids, letters.blank_id) == ([2, 0, 1], 3)


@pytest.mark.parametrize("limit", ["MAX_ARCHIVE_BYTES", "MAX_ARCHIVE_MEMBERS", "MAX_TOKENIZER_BYTES"])
def test_an_archive_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(nemo_archive, limit, 1)
    with pytest.raises(InspectorError, match="than the limit"):
        load_tokenizer(archive(tmp_path, {"weights": b"12", "model_config.yaml": b"labels: [a]"}, "w:gz"))


def test_tiktoken_and_tekken(tmp_path, kept):
    spelt = [base64.b64encode(token).decode() for token in SUBWORDS]
    ranks = written(tmp_path / "ranks", "tokenizer.model", numbered(spelt))
    with pytest.raises(OptionNeededError, match="Set encoding"):
        load_tokenizer(ranks)
    encoding = kept(ranks, encoding="gpt2").encode("then the é")
    assert (encoding.ids, encoding.offsets[-2:]) == ([258, 110, 259, 32, 0xC3, 0xA9], [(9, 10), (9, 10)])
    config = {"pattern": r" ?\w+|\W", "default_vocab_size": 279, "default_num_special_tokens": 20}
    vocab = [{"rank": rank, "token_bytes": token} for rank, token in enumerate(spelt)]
    tekken = kept(written(tmp_path, "tekken.json", {"config": config, "vocab": vocab}))
    assert tekken.encode("<s> the", add_special_tokens=True).ids == [1, 80, 135, 82, 52, 278, 2]


@pytest.mark.parametrize("keeps_tokenizer_json", [False, True])
def test_a_whisper_fine_tune_with_a_language_of_its_own(tmp_path, kept, keeps_tokenizer_json):
    original = load_tokenizer(stand_in("whisper"))
    stated = json.loads((stand_in("whisper") / "tokenizer.json").read_bytes())
    merges = (each if isinstance(each, str) else " ".join(each) for each in stated["model"]["merges"])
    tag = original.total_size
    written(tmp_path, "vocab.json", stated["model"]["vocab"])
    written(tmp_path, "merges.txt", "\n".join(["#version: 0.2", *merges]))
    added = {each["content"]: each["id"] for each in stated["added_tokens"]}
    written(tmp_path, "added_tokens.json", added | {"<|nv|>": tag})
    if keeps_tokenizer_json:
        shutil.copy(stand_in("whisper") / "tokenizer.json", tmp_path)
        assert kept(tmp_path / "tokenizer.json").piece_to_id("<|nv|>") == tag
    tokenizer = kept(tmp_path, language="nv")
    assert (tokenizer.sot_sequence[1], tokenizer.piece_kind(tag)) == (tag, PieceKind.LANGUAGE)
    assert tokenizer.encode("yáʼátʼééh the").ids == original.encode("yáʼátʼééh the").ids
    ids = tokenizer.encode(TEXT, add_special_tokens=True).ids
    assert tokenizer.decode(ids, skip_special_tokens=True) == TEXT
    opened = open_transcript(written(tmp_path / "dumps", "ids.json", ids), tmp_path).to_dict()
    assert ([word["text"] for word in opened["words"]], opened["warnings"]) == (TEXT.split(), [])


def test_merges_of_another_vocabulary_are_refused(tmp_path):
    written(tmp_path, "vocab.json", {piece_of(token): id for id, token in enumerate(SUBWORDS)})
    written(tmp_path, "merges.txt", "t h\nq u\n")
    with pytest.raises(InspectorError, match=r"Line 2 of merges\.txt"):
        load_tokenizer(tmp_path)


def test_phones_and_classes(tmp_path, kept):
    written(tmp_path, "vocab.json", {"<pad>": 0, "<s>": 1, "</s>": 2, "<unk>": 3, "t": 4, "tʰ": 5, "a": 6, "|": 7})
    written(tmp_path, "tokenizer_config.json", {"tokenizer_class": "LabTokenizer"})
    with pytest.raises(FamilyNeededError, match="LabTokenizer, which is unknown"):
        load_tokenizer(tmp_path)
    assert "LabTokenizer, which is unknown" in load_tokenizer(tmp_path, "ctc").warnings[0]
    written(tmp_path, "tokenizer_config.json", {"tokenizer_class": "Wav2Vec2PhonemeCTCTokenizer"})
    phones = kept(tmp_path)
    encoding = phones.encode(" tʰ  a ta")
    assert (encoding.ids, encoding.offsets) == ([5, 6, 3], [(1, 3), (5, 6), (7, 9)])
    frames = [5, 5, 0, 6, 7, 4, 0, 4]
    worded = kept(tmp_path, word_delimiter_token="|")
    assert (worded.decode(frames), worded.word_offsets(frames)) == ("tʰ a t t", [("tʰa", 0, 4), ("tt", 5, 8)])
    dump = written(tmp_path / "dumps", "ids.json", [5, 0, 6, 6])
    for tokenizer, words in ((phones, "tʰ a"), (phones.with_options(group_tokens=False), "tʰ a a"), (worded, "tʰa")):
        assert [word["text"] for word in open_transcript(dump, tokenizer).to_dict()["words"]] == words.split()


@pytest.mark.parametrize(
    ("name", "content", "is_tokenizer"),
    [
        ("tokens.txt", "<blk> 0\na 1\n", True),
        ("asr.nemo", "", True),
        ("base.tiktoken", "", True),
        ("words.txt", "<eps> 0\na 1\n", True),
        ("words.txt", "we met at noon\nand left\n", False),
        ("tokens.txt", "50258 50259\n400 370\n", False),
        ("tokens.json", "[50258, 50259]", False),
        ("config.yaml", "speaker: A\n", False),
    ],
)
def test_what_opens_as_a_tokenizer(tmp_path, name, content, is_tokenizer):
    assert bool(tokenizer_source(written(tmp_path, name, content))) == bool(tokenizer_source(tmp_path)) == is_tokenizer
    if name.endswith(".txt"):
        written(tmp_path, "talk.wav", "")
        assert tokenizer_source(tmp_path) is None  # a corpus stays one


def words_in(folder, ids, tokenizer):
    return open_transcript(written(folder / "dumps", "ids.json", ids), tokenizer).to_dict()["words"]


def test_icefalls_byte_level_subwords_are_turned_back_into_text(tmp_path, kept):
    spelt = "ƈŠşja nũœ ƌœŌ"  # as icefall's byte_encode writes it
    text = "ẹja ní 学"
    data = model(f"{spelt} the quick brown fox jumps over a lazy dog {spelt}")
    ids = [pieces(data).index(piece) for piece in cut(spelt, data)]
    table = written(tmp_path / "lang", "tokens.txt", numbered(pieces(data)))
    alone = kept(table)
    assert (alone.decode(ids), alone.decode(alone.encode(text).ids)) == (text, text)
    assert [word["text"] for word in words_in(tmp_path, ids, alone)] == text.split()
    written(tmp_path / "lang", "any.model", data)
    encoding = kept(table).encode(text)
    assert (encoding.ids, encoding.offsets[-1][1]) == (ids, len(text))


def test_latvian_is_not_taken_for_bytes(tmp_path):
    table = written(tmp_path, "tokens.txt", numbered(["<blk>", "▁ž", "ūš", "ana", "▁tā", "aš"]))
    assert load_tokenizer(table).decode([4, 1, 2, 3]) == "tā žūšana"


def test_a_table_alone_falls_back_to_its_bytes(tmp_path):
    tokenizer = load_tokenizer(written(tmp_path, "tokens.txt", numbered(["<unk>", "<0xC5>", "<0x8B>", "▁a", "a"])))
    assert (tokenizer.encode("aŋaж").ids, tokenizer.encode("aŋ").offsets) == ([3, 1, 2, 4, 0], [(0, 1), (1, 2), (1, 2)])


def test_kaldis_short_words_stay_apart_and_its_silence_is_no_word(tmp_path):
    table = written(tmp_path, "words.txt", numbered(["<eps>", "!SIL", "a", "ó", "ń", "#0"]))
    assert [word["text"] for word in words_in(tmp_path, [1, 3, 4, 2, 1], table)] == ["ó", "ń", "a"]


def test_kaldis_phones_make_words_by_their_places(tmp_path, kept):
    symbols = ["<eps>", "SIL", *(f"{phone}_{place}" for phone in ("a", "gb", "g") for place in "BEIS"), "#0"]
    tokenizer = kept(written(tmp_path, "phones.txt", numbered(symbols)))
    encoding = tokenizer.encode("agba a")
    assert (encoding.pieces, tokenizer.warnings) == (["a_B", "gb_I", "a_E", "a_S"], [])
    assert [word["text"] for word in words_in(tmp_path, [1, *encoding.ids], tokenizer)] == ["SIL", "agba", "a"]


def test_the_frames_of_a_fairseq_model_last_20_ms(tmp_path):
    table = written(tmp_path, "dict.ltr.txt", "| 90\nE 50\nT 40\n")
    (word,) = words_in(tmp_path, [0] * 50 + [6, 6, 0, 5, 5, 4, 0], table)
    assert (word["text"], word["start"], word["end"]) == ("TE", 1.0, 1.1)


def test_the_blank_of_a_bare_vocabulary_is_found_or_asked_for(tmp_path, kept):
    vocabulary = written(tmp_path, "vocab.json", {"a": 0, "ẹ": 1, "|": 2, "[UNK]": 3, "[PAD]": 4})
    tokenizer = kept(vocabulary, family="ctc")
    assert (tokenizer.decode([4, 0, 0, 4, 0, 2, 1, 4]), tokenizer.encode("az").ids) == ("aa ẹ", [0, 3])
    assert load_tokenizer(vocabulary, "ctc", pad_token="|").special_ids["pad"] == 2
    written(tmp_path, "vocab.json", {"_": 0, "a": 1, "|": 2})
    assert "Set pad_token" in load_tokenizer(vocabulary, "ctc").warnings[0]
    assert load_tokenizer(vocabulary, "ctc", pad_token="_").warnings == []


def test_the_special_ids_of_llama_and_qwen():
    llama, qwen = (ENCODINGS[name].specials for name in ("llama3", "qwen"))
    assert (llama["<|eot_id|>"], llama["<|reserved_special_token_250|>"]) == (128009, 128255)
    assert (qwen["<|im_end|>"], qwen["<|extra_204|>"]) == (151645, 151850)

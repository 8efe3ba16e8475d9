"""What holds in every family, for any text and any ids."""

import functools
import pickle
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

import inspector
from inspector.backend.base.limits import MAX_ID
from inspector.backend.text.characters import inside_character
from inspector.backend.tokenizer.explain import inspection
from inspector.backend.tokenizer.explain.side_by_side import side_by_side
from inspector.backend.tokenizer.loading import spec_of
from tests.support import stand_in

SET_UPS = {
    "whisper": ("whisper", None, {"language": "yo", "task": "translate"}),
    "cohere_asr": ("cohere_asr", None, {"add_prefix_space": True}),
    "speech2text": ("speech2text_legacy", None, {"tgt_lang": "ru", "do_lower_case": True}),
    "gpt_sw3": ("gpt-sw3-7b", None, {"do_lower_case": True}),
    "sai": ("sai_bare", None, {}),
    "ctc": ("ctc_nested", None, {"target_lang": "ipa", "do_lower_case": True}),
    "sentencepiece": ("gpt_sw3", "sentencepiece", {"id_map": "fairseq"}),
    "tokenizer_json": ("cohere_asr", "tokenizer_json", {"split_special_tokens": True}),
}
AWKWARD = [
    "<s>",
    "<pad>",
    "<|endoftext|>",
    "<|0.00|>",
    "umm",
    "[cough]",
    "<gap>",
    " ",
    "\u00a0",
    "İ",
    "ß",
    "ẹ̀",
    "e\u0301",
    "ﬁ",
    "😀",
]
TEXTS = st.lists(st.text(max_size=6) | st.sampled_from(AWKWARD), max_size=8).map("".join)
IDS = st.lists(st.integers(-2, 1000) | st.integers(-(10**17), 10**17), max_size=30)
every_family = pytest.mark.parametrize("family", SET_UPS)


@functools.cache
def tokenizer_of(family):
    name, chosen, options = SET_UPS[family]
    return inspector.load_tokenizer(stand_in(name), chosen, **options)


@every_family
@given(text=TEXTS, pair=TEXTS)
def test_offsets_stay_inside_their_text(family, text, pair):
    tokenizer = tokenizer_of(family)
    encoding = tokenizer.encode(text, pair, add_special_tokens=True)
    assert tokenizer.family == family
    assert {len(column) for column in encoding.to_dict().values()} == {len(encoding)}
    for (start, end), sequence in zip(encoding.offsets, encoding.sequence_ids, strict=True):
        assert 0 <= start <= end <= len({0: text, 1: pair, None: ""}[sequence])


@every_family
@given(text=TEXTS)
def test_the_encode_page_can_show_any_text(family, text):
    tokenizer = tokenizer_of(family)
    spec, ids = spec_of(tokenizer), tokenizer.encode(text).ids
    assert inspection.inspect_text(spec, text, None, False).table.ids() == ids
    assert inspection.trace(spec, text).unchanged == (tokenizer.decode_labels(ids) == text)
    assert "".join(side_by_side([spec, spec_of(tokenizer_of("whisper"))], text).stretches) == text


@every_family
@given(ids=IDS, skip=st.booleans())
def test_any_ids_decode(family, ids, skip):
    tokenizer = tokenizer_of(family)
    assert isinstance(tokenizer.decode(ids, skip), str)
    ids = [id for id in ids if abs(id) <= MAX_ID]  # larger ones cannot be pasted
    table = inspection.inspect_ids(spec_of(tokenizer), str(ids), skip).table
    assert table.ids() == ids
    assert ((table.low >= 0) & (table.low <= table.high) & (table.high <= len(table.texts[0]))).all()


@given(ids=IDS, language=st.sampled_from(["en", "ja"]))
def test_whispers_words_add_up(ids, language):
    tokenizer = tokenizer_of("whisper").with_options(language=language)
    words, groups = tokenizer.split_words(ids)
    assert "".join(words) == tokenizer.decode_with_timestamps(ids)
    assert list(chain.from_iterable(groups)) == ids


@given(
    st.lists(
        st.sampled_from([0x41, 0x80, 0x90, 0xA0, 0xBF, 0xC0, 0xC2, 0xE0, 0xE1, 0xED, 0xF0, 0xF4, 0xFF]), max_size=12
    ).map(bytes)
)
def test_characters_begin_where_pythons_decoder_has_them(data):
    assert (~inside_character(data)).sum() == len(data.decode("utf-8", "replace"))


@given(
    st.text(st.sampled_from("aeo \u00a0\u2003\r\u0301\u0323\u0344\u1100\u1161\u11a8\u212b\u0b47\u0b3e"), max_size=10)
)
def test_tracing_offsets_does_not_change_gpt_sw3s_preprocessing(text):
    tokenizer = inspector.load_tokenizer(stand_in("gpt_sw3"))
    assert tokenizer.encode(text).ids == tokenizer.encode_fast(text)


@every_family
def test_saved_and_pickled_copies_are_the_same(family, tmp_path):
    tokenizer = tokenizer_of(family)
    tokenizer.save(tmp_path)
    text = "".join(AWKWARD) + " Hello tʰa"
    for copy in (inspector.load_tokenizer(tmp_path), pickle.loads(pickle.dumps(tokenizer))):
        assert (copy.family, copy.options, copy.special_ids) == (family, tokenizer.options, tokenizer.special_ids)
        assert copy.get_vocab() == tokenizer.get_vocab()
        assert copy.encode(text, "b", True) == tokenizer.encode(text, "b", True)


@every_family
def test_lookups_agree_with_the_vocabulary(family):
    tokenizer = tokenizer_of(family)
    vocabulary = tokenizer.get_vocab()
    assert len(vocabulary) == tokenizer.total_size
    assert all(
        tokenizer.piece_to_id(piece) == id and tokenizer.id_to_piece(id) == piece for piece, id in vocabulary.items()
    )
    assert tokenizer.id_to_piece(-100) is None


@every_family
@given(texts=st.lists(TEXTS, max_size=3))
def test_the_quick_path_gives_the_ids_of_encode(family, texts):
    tokenizer = tokenizer_of(family)
    assert tokenizer.ids_of_each(texts) == [tokenizer.encode(text).ids for text in texts]


@given(text=TEXTS)
def test_the_quick_path_of_ctc_follows_its_case_option(text):
    tokenizer = tokenizer_of("ctc").with_options(do_lower_case=True)
    texts = [text, text.upper(), f"ß {text}<PAD>"]
    assert tokenizer.ids_of_each(texts) == [tokenizer.encode(each).ids for each in texts]

from hypothesis import given
from hypothesis import strategies as st

from inspector import load_tokenizer
from tests.support import stand_in

SAMPLE = load_tokenizer(stand_in("whisper"))


def test_tokens_that_share_a_character_make_one_unit(whisper):
    assert whisper.split_units([83, 134, 108, 64]) == (["t", "ʰ", "a"], [[83], [134, 108], [64]])


def test_a_timestamp_and_half_a_character_are_units_of_their_own():
    half = SAMPLE.encode("𐐷").ids[0]
    (letter,) = SAMPLE.encode("a").ids
    texts, ids = SAMPLE.split_units([SAMPLE.timestamp_begin + 50, half, letter])
    assert texts == ["<|1.00|>", "\ufffd", "a"]
    assert ids == [[SAMPLE.timestamp_begin + 50], [half], [letter]]


@given(st.text())
def test_units_add_up_and_none_could_be_shorter(text):
    ids = SAMPLE.encode(text).ids
    texts, groups = SAMPLE.split_units(ids)
    assert "".join(texts) == text
    assert [id for group in groups for id in group] == ids
    for unit, group in zip(texts, groups, strict=True):
        assert SAMPLE.decode(group) == unit
        for cut in range(1, len(group)):
            assert SAMPLE.decode(group[:cut]) + SAMPLE.decode(group[cut:]) != unit

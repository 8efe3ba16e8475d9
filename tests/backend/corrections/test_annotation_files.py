"""Correcting a file that came from ELAN or Praat."""

import pytest
from praatio import textgrid

from inspector import export_transcript
from inspector.backend.corrections.edits.structure import merge_segments
from tests.backend.formats.test_exchange import EAF
from tests.support import read, texts, written

TIERS = {"Ana": ["ɛ́ one", "two"], "Ben": ["three", "four"], "gloss": ["1SG", "NUM"]}


@pytest.fixture
def grid(tmp_path):
    made = textgrid.Textgrid()
    for shift, (name, labels) in enumerate(TIERS.items()):
        made.addTier(
            textgrid.IntervalTier(name, [(shift + at * 4, shift + at * 4 + 1, labels[at]) for at in (0, 1)], 0, 9)
        )
    made.save(str(tmp_path / "a.TextGrid"), "long_textgrid", includeBlankSpaces=True)
    return tmp_path / "a.TextGrid"


def exported_tiers(desk, path):
    export_transcript(desk.transcript, path)
    return {tier["name"]: texts(tier["items"]) for tier in read(path)["tiers"]}


def test_text_goes_back_into_the_tier_that_it_came_from(opened, tmp_path):
    desk = opened(written(tmp_path, "a.eaf", EAF)).type(1, "twelve & <more>")
    tiers = exported_tiers(desk, tmp_path / "out.eaf")
    assert tiers == {"tx": ["ɛ́ one", "twelve & <more>"], "wd": ["ɛ́", "one"], "mb": ["o", "ne"]}


def test_each_chosen_tier_is_a_speaker_and_takes_its_own_corrections(opened, grid, tmp_path):
    desk = opened(grid, tier=("Ana", "Ben"))
    desk.type(desk.texts.index("four"), "for")
    assert set(desk.transcript.speakers) == {"Ana", "Ben"}
    assert exported_tiers(desk, tmp_path / "out.TextGrid") == TIERS | {"Ben": ["three", "for"]}
    desk.autosave.close()
    assert sorted(opened(grid).texts) == ["for", "three", "two", "ɛ́ one"]


def test_a_merge_goes_into_the_files_own_tier(opened, grid, tmp_path):
    tiers = exported_tiers(opened(grid, tier="Ana").edit(merge_segments, 0, 1), tmp_path / "out.TextGrid")
    assert tiers == TIERS | {"Ana": ["ɛ́ one two"]}

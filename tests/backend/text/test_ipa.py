import pytest

from inspector.backend.text import ipa


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("velar nasal", "ŋ"),
        ("nasal", "\u0303"),
        ("ejective", "ʼ"),
        ("falling", "\u0302"),
        ("downstep", "ꜜ"),
        ("Glottal stop", "ʔ"),
        ("labialized", "ʷ"),
        ("open-mid back rounded", "ɔ"),
        ("open e", "ɛ"),
        ("schwa", "ə"),
    ],
)
def test_a_letter_is_found_by_the_ipas_name_or_unicodes(query, first):
    assert ipa.found_by(query)[0] == first


def test_a_users_letters_are_found_and_listed_too():
    assert ipa.found_by("dot below e", ["ẹ"]) == ["ẹ"]
    assert ipa.chart_with(["ẹ"], "Mine")[-1].letter == "ẹ"


def test_letters_stand_under_their_place_and_beside_their_manner():
    cells = {(cell.row, cell.column): cell for cell in ipa.chart()}
    assert len(cells) == len(ipa.chart())
    for letter, heading, beside, above in (("ɬ", 0, "Lateral fricative", "Alveolar"), ("ɯ", 1, "Close", "Back")):
        cell = next(each for each in cells.values() if each.letter == letter)
        assert cells[cell.row, ipa.HEADING_COLUMNS[heading]].name == beside
        assert cells[0, cell.column].name == above

"""Which chosen tiers a further one replaces."""

import pytest

import inspector
from inspector.backend.storage.tier_options import TierOptions
from tests.support import written
from tests.tiered import story

NAMES = {"tx@Ana": "first", "ft@Ana": "French", "tx@Ben": "second", "ft@Ben": "Français"}


def switched(tmp_path, xml, name, chosen):
    return TierOptions.of(inspector.open_transcript(written(tmp_path, "a.eaf", xml))).switched_to(name, chosen)


@pytest.mark.parametrize("participant", ["Ben", "Ana"])
def test_a_tier_replaces_its_speakers_and_any_group(tmp_path, participant):
    xml = story().replace('PARTICIPANT="Ben"', f'PARTICIPANT="{participant}"')
    assert switched(tmp_path, xml, "ft@Ana", ("tx@Ana", "tx@Ben")) == ("tx@Ben", "ft@Ana")
    assert switched(tmp_path, xml, "ft@Ana", ("tx",)) == ("ft@Ana",)


@pytest.mark.parametrize("attribute", ["PARTICIPANT", "ANNOTATOR"])
def test_tiers_with_plain_names_go_by_participant_or_parent(tmp_path, attribute):
    xml = story().replace("PARTICIPANT", attribute)
    for old, new in NAMES.items():
        xml = xml.replace(old, new)
    assert switched(tmp_path, xml, "French", ("first", "second")) == ("second", "French")

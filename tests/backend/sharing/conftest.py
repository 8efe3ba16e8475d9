import pytest

import inspector
from tests.backend.sharing.editing_outside import talk


@pytest.fixture
def review(tmp_path):
    with inspector.open_review(talk(tmp_path)) as review:
        yield review


@pytest.fixture
def eaf(review, tmp_path):
    review.export(tmp_path / "talk.eaf")
    return tmp_path / "talk.eaf"

import pickle

import pytest

from inspector.backend.corrections.entries import Conflict, Corrections, Entry, EntryWord
from inspector.backend.storage.review_file.history import stamp_of


@pytest.mark.parametrize(
    "corrections",
    [
        Corrections(conflicts=(Conflict(0, 1, "mine", "theirs"),)),
        Corrections({1: (Entry("untimed", words=(EntryWord("untimed"),)),)}),
    ],
)
def test_corrections_from_a_worker_have_the_same_stamp(corrections):
    """With another, their file would seem to have been changed by a stranger, and lose its history."""
    assert stamp_of(pickle.loads(pickle.dumps(corrections))) == stamp_of(corrections)

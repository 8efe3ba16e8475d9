"""A CTC model's logits in the window."""

import numpy as np

from inspector.backend.analysis.right_spelling.answer import TITLE
from tests.logits import letters_tokenizer, posteriors


def test_see_the_runner_up_in_the_heat_map_correct_the_word_and_learn_how_likely_that_was(user, tmp_path):
    frames = [*"_" * 20, "A", "|", *"_" * 9, {"C": 0.7, "B": 0.3}, *"___A___T_|", *"_" * 9, *"S__A__T", *"_" * 20]
    np.save(source := tmp_path / "a.npy", posteriors(*frames))
    user.drop(source, letters_tokenizer(tmp_path))
    track = user.window.review.timeline.heat_map
    assert track.isVisible()
    assert [label for label, _ in track.picture.latest.at(630_000)] == ["C", "B"]

    user.click_item(1, "CAT")
    user.press("B", "A", "T", "Return")
    user.click_item(1, "bat")
    right, written, _, tokenizer = user.facts(user.window.review.details.facts)[TITLE]
    assert (right, written) == (("bat", "30% · right"), ("CAT", "70% · written"))
    assert "BAT" in tokenizer[1]

    source.unlink()
    user.press("Ctrl+=")
    assert "a.npy, which cannot be found" in track.picture.problem
    user.window.commands["heat_map"].trigger()
    assert not track.isVisible()
